"""Keeps the SDK and its HTTP library from logging on our connections: their lines quote URLs, headers and output."""

import logging
from contextvars import ContextVar

import httpcore2  # noqa: F401  (Otherwise loaded on first use, when its loggers would be missed.)

# "client" is the logger of the SDK's session.
_LIBRARIES = ("mcp", "client", "httpx2", "httpcore2")

_ours = ContextVar("ours", default=False)


def silence_libraries() -> None:
    """For this task and those that it starts. A program that embeds Toolsift keeps the logs of its own connections."""
    _ours.set(True)
    for name in list(logging.root.manager.loggerDict):
        if name.partition(".")[0] in _LIBRARIES:
            logging.getLogger(name).addFilter(_is_theirs)


def _is_theirs(_: logging.LogRecord) -> bool:
    return not _ours.get()
