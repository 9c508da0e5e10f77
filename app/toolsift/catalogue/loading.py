"""Opens what the user names as a SOURCE."""

import os
from collections.abc import Iterable
from pathlib import Path

from toolsift import files
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.readers.documents import read_document
from toolsift.catalogue.source import Source
from toolsift.jsontext import parse_json


def load_file(path: Path, name: str = "") -> list[Source]:
    with files.reading(path):
        return read_document(parse_json(files.read_text(path)), name or path.stem, str(path))


def load_argument(argument: str | Path) -> list[Source]:
    """Open `SOURCE` or `NAME=SOURCE`. A file that exists wins, even with `=` in its name."""
    name, equals, rest = str(argument).partition("=")
    if equals and name and isinstance(argument, str) and not files.exists(argument):
        # Path.expanduser raises for an unknown user, where a shell leaves the text as it is.
        return load_file(Path(os.path.expanduser(rest)), name)  # noqa: PTH111
    return load_file(Path(argument))


def load_catalogue(arguments: Iterable[str | Path]) -> Catalogue:
    return Catalogue(source for argument in arguments for source in load_argument(argument))
