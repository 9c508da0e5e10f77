"""Paths as a project file holds them, so that they lead to the same files in another clone."""

import os
from dataclasses import dataclass
from pathlib import Path

_FOLDER = "${projectFolder}"


@dataclass(frozen=True)
class Places:
    # None keeps paths absolute, for a file that never leaves this machine.
    folder: Path | None = None

    @classmethod
    def beside(cls, project: Path) -> "Places":
        return cls(Path(os.path.realpath(project)).parent)

    def stored(self, path: Path) -> str:
        path = path.absolute()
        if self.folder is None:
            return path.as_posix()
        # A link within the project is kept as a link, since another clone's may lead elsewhere.
        if ".." in path.parts or not path.is_relative_to(self.folder):
            path = Path(os.path.realpath(path)) if path.is_dir() else Path(os.path.realpath(path.parent), path.name)
        try:
            return Path(os.path.relpath(path, self.folder)).as_posix()
        except ValueError:  # It is on another drive.
            return path.as_posix()

    def found(self, stored: str) -> Path:
        return Path(stored) if self.folder is None else Path(os.path.normpath(self.folder / stored))

    def stored_folder(self, folder: str) -> str:
        """A server with no folder runs in the current one, which will be another next time."""
        return folder if folder.startswith(("$", "~")) else self.stored(Path(folder))

    def found_folder(self, stored: str) -> str:
        return stored if stored.startswith(("$", "~")) else str(self.found(stored))

    def stored_word(self, word: str) -> str:
        """A word of a command cannot simply be made relative: only its program knows what it would be relative to."""
        if self.folder is None or self.folder == self.folder.parent or not Path(word).is_relative_to(self.folder):
            return word
        return _FOLDER + word.removeprefix(str(self.folder)).replace(os.sep, "/")

    def found_word(self, word: str) -> str:
        return word if self.folder is None else word.replace(_FOLDER, str(self.folder))
