"""Sets up logging. Toolsift's own messages hold counts, durations, types and places in the code.

They never hold users' text, paths or keys. Other libraries' messages may, so those are never shown.
"""

import logging
import sys
import traceback
from pathlib import PurePath

_FORMAT = "%(relativeCreated)7.0f ms %(levelname)-5s %(name)s: %(message)s"
_log = logging.getLogger("toolsift")


def configure(*, verbose: bool) -> None:
    """With `verbose`, every message goes to standard error. Without it, none does."""
    _log.handlers.clear()
    _log.setLevel(logging.DEBUG if verbose else logging.WARNING)
    handler = logging.StreamHandler() if verbose and sys.stderr else logging.NullHandler()
    handler.setFormatter(logging.Formatter(_FORMAT))
    _log.addHandler(handler)


def describe_exception(error: BaseException) -> str:
    """A traceback of types and places only. A message or a variable can hold a key, or the user's own text."""
    lines = []
    seen: list[BaseException] = []
    cause: BaseException | None = error
    while cause is not None and cause not in seen:
        seen.append(cause)
        lines.append(type(cause).__qualname__)
        for frame in traceback.extract_tb(cause.__traceback__):
            file = "/".join(PurePath(frame.filename).parts[-3:])
            lines.append(f"  {file}:{frame.lineno} in {frame.name}")
        cause = cause.__cause__ or cause.__context__
    return "\n".join(lines)
