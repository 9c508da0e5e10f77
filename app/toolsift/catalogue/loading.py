"""Opens files, folders and standard input."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.readers.reading import read_text
from toolsift.catalogue.source import ConfiguredServer, FileAddress, Problem, Source
from toolsift.errors import ToolsiftError
from toolsift.io import files

_NOT_AN_AUTHORS = frozenset({"node_modules", "__pycache__"})


@dataclass
class Loaded:
    sources: list[Source] = field(default_factory=list)
    # Named by a client's configuration, and not started.
    servers: list[ConfiguredServer] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)

    def extend(self, other: "Loaded") -> None:
        self.sources += other.sources
        self.servers += other.servers
        self.skipped += other.skipped

    def named(self, name: str) -> "Loaded":
        """Several sources cannot share the name, so each has it as a prefix."""
        if not name:
            return self
        if len(self.sources) + len(self.servers) == 1:
            sources = [source.renamed(name) for source in self.sources]
            return Loaded(sources, [replace(server, name=name) for server in self.servers], self.skipped)
        return replace(self, sources=[source.renamed(f"{name}-{source.name}") for source in self.sources])


def load_text(text: str, name: str, location: str) -> Loaded:
    with files.reading(location):
        reading = read_text(text, name, location)
    return Loaded(list(reading.sources), list(reading.servers))


def load_standard_input() -> Loaded:
    with files.reading("standard input"):
        text = files.decode(files.read_stream(sys.stdin.buffer)).text
    return load_text(text, "stdin", "standard input")


def load_file(path: Path) -> Loaded:
    with files.reading(path):
        text = files.read_text(path)
    loaded, address = load_text(text, path.stem, str(path)), FileAddress(path.absolute())
    return replace(loaded, sources=[replace(source, address=address) for source in loaded.sources])


def load_path(path: Path) -> Loaded:
    with files.reading(path):
        is_folder = path.is_dir()
    return _load_folder(path) if is_folder else load_file(path)


def _load_folder(folder: Path) -> Loaded:
    loaded = Loaded()
    for path in _files_within(folder, loaded.skipped):
        try:
            loaded.extend(load_file(path))
        except ToolsiftError as error:
            loaded.skipped.append(Problem(path.stem, f"Skipped. {error}"))
    if not loaded.sources and not loaded.servers:
        cause = loaded.skipped[0].message.removeprefix("Skipped.") if loaded.skipped else " It has no files."
        raise ToolsiftError(f"No file in {folder} holds tools.{cause}")
    return loaded


def _files_within(folder: Path, skipped: list[Problem]) -> Iterator[Path]:
    """In alphabetical order, whatever the file system's."""
    try:
        with files.reading(folder):
            paths = sorted(folder.iterdir(), key=lambda path: (path.name.casefold(), path.name))
            kinds = [(path, path.is_file(), path.is_dir() and not path.is_symlink()) for path in paths]
    except ToolsiftError as error:
        skipped.append(Problem(folder.name, f"Skipped. {error}"))
        return
    for path, is_file, is_folder in kinds:
        if path.name.startswith(".") or path.name in _NOT_AN_AUTHORS:
            continue
        if is_file:
            yield path
        elif is_folder:
            yield from _files_within(path, skipped)
        else:
            skipped.append(Problem(path.stem, f"Skipped {path}: it is neither a file nor a real folder."))


def load_catalogue(paths: Iterable[Path]) -> Catalogue:
    loads = [load_path(path) for path in paths]
    return Catalogue((s for each in loads for s in each.sources), (p for each in loads for p in each.skipped))
