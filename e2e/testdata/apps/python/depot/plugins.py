from collections.abc import Callable

import importlib_metadata as metadata

from .core import Release

Hook = Callable[[Release], None]


def hooks() -> list[Hook]:
    points = metadata.entry_points(group="depot.hooks")
    return [point.load() for point in points]


def exporters() -> dict[str, str]:
    points = metadata.distribution("depot").entry_points
    return {point.name: point.value for point in points.select(group="depot.exporters")}


def own_version() -> str:
    try:
        return str(metadata.version("depot"))
    except metadata.PackageNotFoundError:
        return "unknown"
