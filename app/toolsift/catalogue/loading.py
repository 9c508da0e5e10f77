"""Opens files, folders and standard input."""

import sys
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.file_loading import LoadResult, load_file, with_encoding_noted
from toolsift.catalogue.folder_loading import load_folder
from toolsift.catalogue.readers.documents import parse_sources, read_parsed
from toolsift.catalogue.readers.file_cache import FileCache, parse_bytes
from toolsift.catalogue.source import FileAddress, Naming, Source
from toolsift.errors import ReadError
from toolsift.io import files
from toolsift.io.guard import STANDARD_INPUT


def load_text(text: str, name: str, location: str) -> LoadResult:
    with files.reading(location):
        return LoadResult(*parse_sources(text, name, location)).without_configurations()


def load_standard_input(naming: Naming = "ids") -> LoadResult:
    with files.reading("standard input"):
        decoded, parsed = parse_bytes(files.read_stream(sys.stdin.buffer), "standard input")
        sources, servers = read_parsed(parsed, "stdin", "standard input", naming=naming)
    loaded = LoadResult(with_encoding_noted(sources, decoded), servers, other_files=[STANDARD_INPUT])
    return loaded.without_configurations()


def load_path(path: Path, naming: Naming = "ids") -> LoadResult:
    with files.reading(path):
        is_folder = path.is_dir()
    return (load_folder(path, naming) if is_folder else load_file(path, naming)).without_configurations()


def load_again(address: FileAddress, cache: FileCache | None = None) -> list[Source]:
    """The sources that are at an address now."""
    path = address.path
    with files.reading(path):
        is_folder = path.is_dir()
        # Reading a pipe or a device might never end.
        if path.exists() and not (is_folder or path.is_file()):
            raise ReadError("it is not a file.")
    if is_folder:
        return [source for source in load_folder(path, cache=cache).sources if source.address == address]
    sources = load_file(path, address.naming, address.found_in, cache).sources
    return [replace(source, address=address) for source in sources]


def load_catalogue(paths: Iterable[Path]) -> Catalogue:
    loaded = LoadResult()
    for path in paths:
        loaded.extend(load_path(path))
    return Catalogue(loaded.sources, loaded.skipped)
