"""Opens files, folders and standard input."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.readers.documents import parse_sources
from toolsift.catalogue.source import ConfiguredServer, FileAddress, Problem, Source
from toolsift.errors import ToolsiftError
from toolsift.io import files

_SKIPPED_FOLDERS = frozenset({"node_modules", "__pycache__"})


@dataclass
class LoadResult:
    """What one or more files held."""

    sources: list[Source] = field(default_factory=list)
    # Named by a client's configuration, and not started.
    servers: list[ConfiguredServer] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)
    # Files that were read but are no source's address, such as a client's configuration.
    other_files: list[Path] = field(default_factory=list)

    def extend(self, other: "LoadResult") -> None:
        self.sources += other.sources
        self.servers += other.servers
        self.skipped += other.skipped
        self.other_files += other.other_files

    def named(self, name: str) -> "LoadResult":
        """Several sources cannot share the name, so each has it as a prefix."""
        if not name:
            return self
        if len(self.sources) + len(self.servers) == 1:
            sources = [source.renamed(name) for source in self.sources]
            return replace(self, sources=sources, servers=[replace(server, name=name) for server in self.servers])
        return replace(self, sources=[source.renamed(f"{name}-{source.name}") for source in self.sources])


def load_text(text: str, name: str, location: str) -> LoadResult:
    with files.reading(location):
        reading = parse_sources(text, name, location)
    return LoadResult(list(reading.sources), list(reading.servers))


def load_standard_input() -> LoadResult:
    with files.reading("standard input"):
        text = files.decode(files.read_stream(sys.stdin.buffer)).text
    # The shell may have redirected it from a file.
    return replace(load_text(text, "stdin", "standard input"), other_files=[Path("/dev/stdin")])


def load_file(path: Path) -> LoadResult:
    with files.reading(path):
        text = files.read_text(path)
    loaded = load_text(text, path.stem, str(path))
    sources = [replace(source, address=FileAddress(path.absolute())) for source in loaded.sources]
    return replace(loaded, sources=sources, other_files=[] if sources else [path])


def load_path(path: Path) -> LoadResult:
    with files.reading(path):
        is_folder = path.is_dir()
    return _load_folder(path) if is_folder else load_file(path)


def _load_folder(folder: Path) -> LoadResult:
    loaded = LoadResult()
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
        if path.name.startswith(".") or path.name in _SKIPPED_FOLDERS:
            continue
        if is_file:
            yield path
        elif is_folder:
            yield from _files_within(path, skipped)
        else:
            skipped.append(Problem(path.stem, f"Skipped {path}: it is neither a file nor a real folder."))


def load_catalogue(paths: Iterable[Path]) -> Catalogue:
    loaded = LoadResult()
    for path in paths:
        loaded.extend(load_path(path))
    return Catalogue(loaded.sources, loaded.skipped)
