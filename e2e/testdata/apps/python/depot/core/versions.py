from packaging import specifiers
from packaging.requirements import InvalidRequirement, Requirement
from packaging.version import LegacyVersion, Version, parse

from .models import Release, Subscription


def is_standard(release: Release) -> bool:
    return not isinstance(parse(release.version), LegacyVersion)


def newest(releases: list[Release]) -> Release:
    usable = [release for release in releases if is_standard(release) and not release.yanked]
    return max(usable, key=lambda release: Version(release.version))


def in_range(text: str, release: Release) -> bool:
    try:
        return specifiers.SpecifierSet(text).contains(release.version, prereleases=True)
    except specifiers.InvalidSpecifier:
        return specifiers.LegacySpecifier(text).contains(release.version)


def is_wanted(subscription: Subscription, release: Release) -> bool:
    for line in subscription.requirements:
        try:
            requirement = Requirement(line)
        except InvalidRequirement:
            continue
        if requirement.name == release.project and in_range(str(requirement.specifier), release):
            return not Version(release.version).is_prerelease
    return False
