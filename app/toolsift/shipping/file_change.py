"""Writes several files as one change: all of them or none."""

import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from toolsift.errors import FileChangedError, ToolsiftError
from toolsift.io.files import Decoded
from toolsift.io.guard import WriteGuard, digest_of, file_digest
from toolsift.shipping.splices import exact_diff, line_after
from toolsift.text.wording import joined


class FileChange(NamedTuple):
    """A file's bytes as they were read, and as they are to be."""

    path: Path
    old: bytes
    new: bytes

    @classmethod
    def of(cls, path: Path, old: Decoded, text: str) -> "FileChange":
        return cls(path, old.mark + old.text.encode(old.encoding, "replace"), old.mark + text.encode(old.encoding))

    def diff(self, folder: Path) -> bytes:
        name = self.path.absolute().relative_to(folder.absolute()).as_posix()
        return exact_diff(name, *self._texts()).encode(errors="surrogateescape")

    def line_after(self, line: int) -> int:
        return line_after(*self._texts(), line)

    def _texts(self) -> tuple[str, str]:
        return self.old.decode(errors="surrogateescape"), self.new.decode(errors="surrogateescape")

    def reversed(self) -> "FileChange":
        return FileChange(self.path, self.new, self.old)


def write_all(changes: Sequence[FileChange]) -> None:
    """If one file cannot be written, those before it are put back."""
    if changed := [each.path.name for each in changes if file_digest(each.path) != digest_of(each.old)]:
        raise FileChangedError(f"Nothing was written, since {joined(changed, most=4)} changed in the meantime.")
    # A guard of its own: these files are meant to be replaced, even one that starts a server.
    guard, written = WriteGuard(), []
    try:
        for change in changes:
            guard.write(change.path, change.new)
            written.append(change)
    except BaseException as error:
        for change in written[:]:
            with contextlib.suppress(ToolsiftError):
                guard.write(change.path, change.old)
                written.remove(change)
        if not isinstance(error, ToolsiftError):
            raise
        left = (
            f"{joined(str(each.path) for each in written)} could not be put back."
            if written
            else "No file was changed."
        )
        raise ToolsiftError(f"{error} {left}") from error
