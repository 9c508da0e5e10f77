"""Where an unexpected exception ends up: the work is kept, the user is told, and a log is written."""

import contextlib
import platform
import sys
import traceback
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from pathlib import Path, PurePath
from types import TracebackType

from toolsift import __version__
from toolsift.ui.widgets.notice import Notice

_LONGEST_LOG = 200_000


def log_path() -> Path:
    from platformdirs import user_log_path

    return user_log_path("toolsift") / "errors.log"


def entry_for(error: BaseException) -> str:
    """Types and places only. A message or a variable can hold a key, or the user's own text."""
    versions = f"Toolsift {__version__}, Python {platform.python_version()}, {sys.platform}"
    lines = [f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} {versions}"]
    chain: list[BaseException] = []
    cause: BaseException | None = error
    while cause is not None and cause not in chain:
        chain.append(cause)
        cause = cause.__cause__ or cause.__context__
    for each in chain:
        lines.append(type(each).__qualname__)
        for frame in traceback.extract_tb(each.__traceback__):
            lines.append(f"  {'/'.join(PurePath(frame.filename).parts[-3:])}:{frame.lineno} in {frame.name}")
    return "\n".join(lines) + "\n\n"


def _logged(entry: str) -> str:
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
def error_boundary(notice: Notice, keep_work: Callable[[], bool]) -> Iterator[None]:
    def handle(kind: type[BaseException], error: BaseException, _: TracebackType | None) -> None:
        entry, is_kept = entry_for(error), False
        # The fault may be in the very code that keeps the work.
        with contextlib.suppress(Exception):
            is_kept = keep_work()
        if sys.stderr:
            sys.stderr.write(entry)
        kept = "Your work is safe" if is_kept else "Save your work now"
        notice.fail(f"Something went wrong inside Toolsift ({kind.__name__}). {kept}. {_logged(entry)}")

    earlier, sys.excepthook = sys.excepthook, handle
    try:
        yield
    finally:
        sys.excepthook = earlier
