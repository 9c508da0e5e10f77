"""Opens and saves `NAME.toolsift`."""

import hashlib
import re
from dataclasses import dataclass, field
from pathlib import Path

from toolsift import limits
from toolsift.errors import ReadError, ToolsiftError
from toolsift.io import files
from toolsift.io.json_text import check_nesting, parse_json, pretty
from toolsift.project.format import SUFFIX
from toolsift.project.places import Places
from toolsift.project.project import Project
from toolsift.project.reading import project_from
from toolsift.project.writing import document_of

_CONFLICT_MARKER = re.compile(r"^(?:<{7}|={7}|>{7})", re.MULTILINE)


@dataclass(frozen=True)
class Opened:
    project: Project
    path: Path
    # A hash of the bytes that were read, to tell later whether someone else has changed the file.
    stamp: str
    problems: list[str] = field(default_factory=list)
    # The cause for each source, by name, that is empty because its file could not be read.
    unreadable: dict[str, str] = field(default_factory=dict)


def is_project(path: str | Path) -> bool:
    path = Path(path)
    try:
        return path.suffix.lower() == SUFFIX and not path.is_dir()
    except OSError:
        return True


def load_project(path: Path) -> Opened:
    with files.reading(path):
        data = files.read_bytes(path)
        project, unreadable = project_from(_parsed(files.decode(data).text), Places.beside(path))
    return Opened(project, path.absolute(), _stamp(data), list(dict.fromkeys(unreadable.values())), unreadable)


def save_project(path: Path, project: Project) -> str:
    """Replace the file in one step, and give its new stamp."""
    text = pretty(document_of(project, Places.beside(path))) + "\n"
    # Half of a surrogate pair becomes its escape, which JSON reads back as it was.
    data = text.encode("utf-8", "backslashreplace")
    try:
        check_nesting(text)
        if len(data) > limits.FILE_BYTES:
            raise ReadError(f"{limits.FILE_TOO_LARGE}.")
    except ReadError as error:
        raise ToolsiftError(f"Cannot write {path}, since it could not be opened again: {error}") from error
    files.write_bytes(path, data)
    return _stamp(data)


def stamp_of(path: Path) -> str | None:
    """None if there is no file to read."""
    try:
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError:
        return None


def _stamp(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _parsed(text: str) -> object:
    try:
        return parse_json(text)
    except ReadError as error:
        if marker := _CONFLICT_MARKER.search(text):
            line = text.count("\n", 0, marker.start()) + 1
            raise ReadError("it has a merge conflict. Resolve that first.", line) from error
        raise
