"""Reads any text that holds tools, or names the servers that have them."""

from dataclasses import replace
from typing import NamedTuple

from toolsift.catalogue.readers.configurations import read_servers, server_lists
from toolsift.catalogue.readers.documents import has_tools, read_sources
from toolsift.catalogue.readers.syntax.detection import parse_text
from toolsift.catalogue.readers.syntax.parsed import Parsed
from toolsift.catalogue.source import ConfiguredServer, Source
from toolsift.errors import ReadError


class Reading(NamedTuple):
    sources: list[Source]
    servers: list[ConfiguredServer]


def read_text(text: str, name: str, location: str = "") -> Reading:
    """A configuration gives no sources, except an empty one to carry the problems if entries were skipped."""
    parsed = parse_text(text)
    notes = [str(note) for note in parsed.notes]
    lists = list(server_lists(parsed.document))
    if lists and not has_tools(parsed.document):
        servers, problems = read_servers(lists, location)
        skipped = Source(name, (), location, format="Client configuration", problems=(*notes, *problems))
        return Reading([skipped] if skipped.problems else [], servers)
    try:
        first, *others = _sources(parsed, name, location)
    except ReadError as error:
        if not notes:
            raise
        raise ReadError(f"{error.cause} {notes[0]}") from error
    return Reading([replace(first, title=first.title or parsed.title, problems=(*notes, *first.problems)), *others], [])


def _sources(parsed: Parsed, name: str, location: str) -> list[Source]:
    lines = [record.line for record in parsed.records]
    sources = read_sources(parsed.document, name, location, lines, parsed.syntax if parsed.columns else "")
    if parsed.syntax == "JSON Lines":
        return [replace(source, format=f"{source.format} (JSON Lines)") for source in sources]
    return sources
