import logging

import structlog
from structlog.contextvars import bind_contextvars, merge_contextvars


def configure(verbose: bool) -> None:
    structlog.configure(
        processors=[
            merge_contextvars,
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso", utc=True),
            structlog.dev.ConsoleRenderer(colors=verbose),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(logging.DEBUG if verbose else logging.INFO),
        cache_logger_on_first_use=True,
    )


def start_request(path: str) -> None:
    bind_contextvars(path=path)


log = structlog.get_logger("depot")
