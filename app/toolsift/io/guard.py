"""The one way in which Toolsift writes a file."""

import contextlib
import hashlib
import logging
import os
import secrets
import shutil
import stat
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from toolsift.errors import FileChangedError, ToolsiftError

log = logging.getLogger(__name__)

# Stands for whatever file the shell has redirected, also on systems where this path does not lead to it.
STANDARD_INPUT = Path("/dev/stdin").absolute()
_WAITS_FOR_A_HELD_FILE = (0.02, 0.05, 0.1, 0.3, 0.5)


class _Input(NamedTuple):
    role: str
    # None if it is not known, or the path is not a regular file.
    digest: str | None


class WriteGuard:
    """Knows which files have been read, and writes files without destroying one of them.

    Each input has a role, such as "the suite". Only a write in the same role may replace it, and only while
    the file is as it was read. Files are compared by identity, so a link or another spelling is the same file.
    """

    def __init__(self, other_inputs: Callable[[], Mapping[Path, str]] = dict) -> None:
        """`other_inputs` gives the files that come and go, such as the open sources, each with its role."""
        self._other_inputs = other_inputs
        self._inputs: dict[Path, _Input] = {}

    def add_input(self, path: Path, role: str, digest: str | None = None) -> None:
        self._inputs[path.absolute()] = _Input(role, digest)

    @contextlib.contextmanager
    def reading(self, path: Path, role: str) -> Iterator[None]:
        """Make the file an input if the block, which reads it, succeeds."""
        # First, so that a change during the read counts as a change since it.
        digest = file_digest(path)
        yield
        self.add_input(path, role, digest)

    def digest_when_read(self, path: Path) -> str | None:
        known = self._inputs.get(path.absolute())
        return known.digest if known else None

    def check(self, path: Path, role: str = "", *, overwrite: bool = False) -> None:
        """Raise if `write` would refuse. `overwrite` is the user's consent to lose someone else's change."""
        inputs = [(each, _Input(its_role, None)) for each, its_role in self._other_inputs().items()]
        inputs += self._inputs.items()
        replaced = [known for each, known in inputs if is_same_file(each, path)]
        for known in replaced:
            if known.role != role:
                raise ToolsiftError(f"Cannot write {path}: it is {known.role}, and would be lost. Choose another file.")
        for known in replaced:
            if known.digest and not overwrite:
                require_unchanged(path, known.digest)

    def write(self, path: Path, content: str | bytes, role: str = "", *, overwrite: bool = False) -> None:
        """Replace the file in one step. With a role, it is an input from then on."""
        self.check(path, role, overwrite=overwrite)
        data = encoded(content) if isinstance(content, str) else content
        spellings = [each for each in self._inputs if is_same_file(each, path)]
        try:
            _replace(path, data)
        except OSError as error:
            raise ToolsiftError(f"Cannot write {path}: {(error.strerror or str(error)).lower()}.") from error
        log.debug("Wrote a file of %d bytes", len(data))
        if role and role not in self._other_inputs().values():
            for each in [*spellings, path]:
                self.add_input(each, role, file_digest(each))


def encoded(text: str) -> bytes:
    # Half of a surrogate pair becomes its escape, which JSON reads back as it was.
    return text.encode("utf-8", "backslashreplace")


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def file_digest(path: Path) -> str | None:
    """None if there is no regular file to read. Reading a pipe would use it up."""
    try:
        if not path.is_file():
            return None
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return None


def require_unchanged(path: Path, digest: str) -> None:
    """A file that has been deleted passes, since it holds nobody's work."""
    if file_digest(path) not in (digest, None):
        raise FileChangedError(f"{path} has changed since it was read, so nothing was written.")


def is_same_file(first: Path, second: Path) -> bool:
    """Devices never count: a terminal can be both the input and the output."""
    try:
        status = os.fstat(0) if first == STANDARD_INPUT else first.stat()
        if not (stat.S_ISREG(status.st_mode) and os.path.samestat(status, second.stat())):
            return False
        # Some network drives give every file the number 0.
        return bool(status.st_ino) or first.resolve() == second.resolve()
    except (OSError, ValueError):
        return False


def check_can_write_in(folder: Path) -> None:
    """Raises OSError. On Windows, `tempfile` takes a refusal for a name that is in use, and tries others for ever."""
    probe = _partial_file_in(folder)
    probe.touch(exist_ok=False)
    probe.unlink()


def _partial_file_in(folder: Path) -> Path:
    return folder / f".{secrets.token_hex(6)}.toolsift-partial"


def _replace(path: Path, data: bytes) -> None:
    """A crash cannot leave half a file. The permissions stay, and so does any link that leads to it."""
    if path.exists() and not path.is_file():
        path.write_bytes(data)  # A pipe or a device cannot be replaced.
        return
    target = path.resolve()
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError("it is read-only")
    partial = _partial_file_in(target.parent)
    try:
        with partial.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, partial)
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        _move_over(partial, target)
    finally:
        with contextlib.suppress(OSError):
            partial.unlink()


def _move_over(partial: Path, target: Path) -> None:
    """Windows refuses while any program has either open, as a virus scanner often has for a moment."""
    for seconds in _WAITS_FOR_A_HELD_FILE if sys.platform == "win32" else ():
        with contextlib.suppress(PermissionError):
            partial.replace(target)
            return
        time.sleep(seconds)
    partial.replace(target)
