"""A patch for code, with what became of each edit."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from toolsift.catalogue.tool import ToolKey
from toolsift.code.place import may_be_built
from toolsift.errors import ToolsiftError
from toolsift.shipping.field_edits import FieldEdit
from toolsift.shipping.file_change import FileChange
from toolsift.text.wording import joined


class SharedEdit(NamedTuple):
    """An edit to a text that others use too, which is made only if the author agrees."""

    edit: FieldEdit
    sharers: Sequence[str]
    is_agreed: bool


@dataclass(frozen=True)
class CodePatch:
    """The changes to the code, and what became of each edit."""

    changes: Sequence[FileChange] = ()
    placed: Sequence[FieldEdit] = ()
    shared: Sequence[SharedEdit] = ()
    unplaced: Sequence[FieldEdit] = ()
    # The other tools' fields that the author has agreed to change.
    sharers: Sequence[tuple[ToolKey, str]] = ()
    # Every file that was searched. A patch must not be written over one of them.
    files: Sequence[Path] = ()
    # What a diff's names start from.
    folder: Path = Path()

    @classmethod
    def joined(cls, patches: Sequence["CodePatch"], unplaced: Sequence[FieldEdit] = ()) -> "CodePatch":
        """Those of several folders, and edits that have none."""
        changes = [each for patch in patches for each in patch.changes]
        if len({each.path.resolve() for each in changes}) < len(changes):
            raise ToolsiftError("One source’s code folder is inside another’s. Give them both the same folder.")
        folders = [patch.folder.absolute() for patch in patches if patch.changes]
        if len({folder.drive.lower() for folder in folders}) > 1:
            raise ToolsiftError("The code folders are on different drives. Ship one source at a time.")
        return cls(
            changes,
            [each for patch in patches for each in patch.placed],
            [each for patch in patches for each in patch.shared],
            [*(each for patch in patches for each in patch.unplaced), *unplaced],
            [each for patch in patches for each in patch.sharers],
            [each for patch in patches for each in patch.files],
            Path(os.path.commonpath(folders)) if folders else Path(),
        )

    @cached_property
    def diff_bytes(self) -> bytes:
        """For `git apply`, with each file's lines in its own encoding."""
        return b"".join(each.diff(self.folder) for each in self.changes)

    @property
    def diff(self) -> str:
        return self.diff_bytes.decode(errors="replace")

    @property
    def cautions(self) -> list[str]:
        built = dict.fromkeys(each.place.file for each in self.placed if each.place and may_be_built(each.place.file))
        return (
            [f"A build may write over {joined(built, most=2)}. If so, choose the folder of the source."]
            if built
            else []
        )

    @property
    def rest(self) -> list[FieldEdit]:
        """All that is not in the patch, each with its reason."""
        return [*(each.edit for each in self.shared if not each.is_agreed), *self.unplaced]

    @cached_property
    def rest_once_written(self) -> list[FieldEdit]:
        """The same, at the lines to which the changes move them."""
        return list(map(self._moved, self.rest))

    def _moved(self, edit: FieldEdit) -> FieldEdit:
        for change in self.changes:
            if edit.place and change.path.absolute().as_posix().endswith(f"/{edit.place.file}"):
                return edit._replace(place=edit.place._replace(line=change.line_after(edit.place.line)))
        return edit
