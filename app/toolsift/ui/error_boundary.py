"""Where an unexpected exception ends up: the work is kept, the user is told, and a log is written."""

import contextlib
import platform
import sys
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from types import TracebackType

from toolsift import __version__
from toolsift.runtime.log import describe_exception

_LONGEST_LOG = 200_000


def log_path() -> Path:
    from platformdirs import user_log_path

    return user_log_path("toolsift") / "errors.log"


def entry_for(error: BaseException) -> str:
    versions = f"Toolsift {__version__}, Python {platform.python_version()}, {sys.platform}"
    return f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} {versions}\n{describe_exception(error)}\n\n"


def _write_to_log(entry: str) -> str:
    """Gives a sentence that tells the user where the entry is."""
    path = log_path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        is_long = path.exists() and path.stat().st_size > _LONGEST_LOG
        with path.open("w" if is_long else "a", encoding="utf-8") as log:
            log.write(entry)
    except OSError:
        return "The log could not be written."
    return f"The details are in {path}."


@contextlib.contextmanager
def error_boundary(tell: Callable[[str], object], keep_work: Callable[[], bool]) -> Iterator[None]:
    """While it is open, an uncaught exception calls `keep_work`, which says whether it succeeded, and `tell`."""

    def handle(kind: type[BaseException], error: BaseException, _: TracebackType | None) -> None:
        entry = entry_for(error)
        is_kept = False
        # The fault may be in the very code that keeps the work.
        with contextlib.suppress(Exception):
            is_kept = keep_work()
        if sys.stderr:
            sys.stderr.write(entry)
        kept = "Your work is safe" if is_kept else "Save your work now"
        where = _write_to_log(entry)
        tell(f"Something went wrong inside Toolsift ({kind.__name__}). {kept}. {where}")

    earlier = sys.excepthook
    sys.excepthook = handle
    try:
        yield
    finally:
        sys.excepthook = earlier
