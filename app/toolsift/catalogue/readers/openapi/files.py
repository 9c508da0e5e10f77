"""Joins a specification in several files into one document, in which every `$ref` is local. Nothing is fetched."""

import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from toolsift.catalogue.readers.file_cache import FileCache
from toolsift.catalogue.schema import reference_of, reference_to
from toolsift.catalogue.tool import Pointer
from toolsift.errors import ReadError
from toolsift.io.files import can_be_path

# The key of the document under which the other files are.
FILES_KEY = "x-files-read"
NEVER_FETCHED = "is outside this file and is never fetched"

_OUTWARD_REFERENCE = re.compile(r"""\$ref["']?\s*+:\s*+["']?+[^#]""")
_HAS_SCHEME = re.compile(r"[A-Za-z][\w+.-]*:|//")


class SpecFiles(dict[str, Any]):
    """The documents of a specification's other files, by relative path.

    Each is read when a `$ref` first leads to it, since most of a large specification's files are about responses.
    """

    def __init__(self, root: Path, cache: FileCache, opened_folder: Path | None = None) -> None:
        super().__init__()
        self._root = root
        self._cache = cache
        self._boundary = _repository_of(root) or Path(os.path.realpath(opened_folder or root.parent))
        # Every file that a `$ref` has named, whether or not it could be read.
        self._paths: dict[str, Path] = {}
        self._asked_for: dict[str, None] = {}
        # Why a `$ref` leads nowhere, as a clause.
        self._faults: dict[str, str] = {}
        self.problems: list[str] = []

    def joined(self) -> Any:
        """The specification's own document, with these under `FILES_KEY` if it needs any."""
        decoded, parsed = self._cache.get(self._root)
        if not _OUTWARD_REFERENCE.search(decoded.text):
            return parsed.document
        return self._with_local_references(parsed.document, self._root, {}) | {FILES_KEY: self}

    def __contains__(self, name: object) -> bool:
        if isinstance(name, str) and name in self._paths and name not in self._asked_for:
            self._read(name)
        return super().__contains__(name)

    def read_all(self) -> None:
        while unread := [name for name in self._paths if name not in self._asked_for]:
            for name in unread:
                self._read(name)

    @property
    def paths(self) -> tuple[Path, ...]:
        """The files that were needed, with those that are missing or broken and may be mended."""
        return tuple(self._paths[name] for name in self._asked_for)

    def place(self, pointer: Pointer) -> tuple[Path, Pointer]:
        """The file that a pointer leads into, and the pointer within that."""
        if pointer[:1] == (FILES_KEY,):
            return self._paths[str(pointer[1])], pointer[2:]
        return self._root, pointer

    def explain(self, reference: str) -> tuple[str, str]:
        """A `$ref` that leads to no object as its author would write it, and why it does not, if that is known."""
        prefix = f"#/{FILES_KEY}/"
        if not reference.startswith(prefix):
            return reference, self._faults.get(reference, "")
        step, _, fragment = reference.removeprefix(prefix).partition("/")
        name = unquote(step).replace("~1", "/").replace("~0", "~")
        return f"{name}#/{fragment}" if fragment else name, self._faults.get(name, "")

    def _read(self, name: str) -> None:
        self._asked_for[name] = None
        path = self._paths[name]
        try:
            # Reading a pipe might never end.
            if not path.is_file():
                self._faults[name] = "does not exist"
                self.problems.append(f"{name} is referred to, and does not exist.")
                return
            parsed = self._cache.get(path).parsed
        except (ReadError, OSError) as error:
            self._faults[name] = "cannot be read"
            self.problems.append(f"Cannot read {name}: {getattr(error, 'strerror', error)}")
            return
        self.problems += [f"In {name}: {problem}" for problem in parsed.problems]
        self[name] = self._with_local_references(parsed.document, path, {})

    def _with_local_references(self, value: Any, file: Path, copies: dict[int, Any]) -> Any:
        """A copy. What YAML's aliases share stays shared."""
        if not isinstance(value, dict | list):
            return value
        if id(value) not in copies:
            if isinstance(value, list):
                copies[id(value)] = [self._with_local_references(each, file, copies) for each in value]
            else:
                copy = {key: self._with_local_references(each, file, copies) for key, each in value.items()}
                if reference := reference_of(value):
                    copy["$ref"] = self._local(reference, file)
                copies[id(value)] = copy
        return copies[id(value)]

    def _local(self, reference: str, file: Path) -> str:
        address, _, fragment = reference.partition("#")
        if _HAS_SCHEME.match(address) or not can_be_path(unquote(address)) or fragment[:1] not in ("", "/"):
            return reference
        path = Path(os.path.normpath(file.parent / unquote(address).replace("\\", "/"))) if address else file
        if path == Path(os.path.normpath(self._root)):
            return f"#{fragment}"
        is_on_another_drive = path.absolute().drive.lower() != self._root.absolute().drive.lower()
        name = (path if is_on_another_drive else Path(os.path.relpath(path, self._root.parent))).as_posix()
        if is_on_another_drive or (name not in self._paths and not self._is_in_bounds(path, name)):
            self._faults[reference] = f"is hidden or outside {self._boundary}, and so is not read"
            return reference
        self._paths[name] = path
        return reference_to((FILES_KEY, name)).replace("%", "%25") + fragment

    def _is_in_bounds(self, path: Path, name: str) -> bool:
        """What a specification refers to goes into reports and to models, so it may not reach a user's other files."""
        is_hidden = any(step.startswith(".") and step != ".." for step in name.split("/"))
        return not is_hidden and Path(os.path.realpath(path)).is_relative_to(self._boundary)


def _repository_of(path: Path) -> Path | None:
    return next((each for each in Path(os.path.realpath(path)).parents if (each / ".git").exists()), None)
