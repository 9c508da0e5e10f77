"""Reads any text that holds tools, or names the servers that have them."""

import logging
from dataclasses import replace
from typing import NamedTuple

from toolsift.catalogue.readers.configurations import read_servers, server_lists
from toolsift.catalogue.readers.documents import defines_tools, read_document
from toolsift.catalogue.readers.syntax.detection import parse_text
from toolsift.catalogue.source import ConfiguredServer, Source
from toolsift.errors import ReadError

log = logging.getLogger(__name__)


class TextContents(NamedTuple):
    """What `read_text` found: sources of tools, or the servers of a client's configuration."""

    sources: list[Source]
    servers: list[ConfiguredServer]


def read_text(text: str, name: str, location: str = "") -> TextContents:
    """A configuration gives no sources, except an empty one to carry the problems if entries were skipped."""
    parsed = parse_text(text)
    log.debug("Parsed %d characters as %s, with %d problems", len(text), parsed.syntax, len(parsed.problems))
    syntax_problems = [str(problem) for problem in parsed.problems]
    lists = list(server_lists(parsed.document))
    if lists and not defines_tools(parsed.document):
        servers, server_problems = read_servers(lists, location)
        problems = (*syntax_problems, *server_problems)
        carrier = Source(name, (), location, format="Client configuration", problems=problems)
        return TextContents([carrier] if problems else [], servers)
    record_lines = [record.line for record in parsed.records]
    table_format = parsed.syntax if parsed.columns else ""
    try:
        sources = read_document(parsed.document, name, location, record_lines=record_lines, table_format=table_format)
    except ReadError as error:
        if not syntax_problems:
            raise
        raise ReadError(f"{error.cause} {syntax_problems[0]}") from error
    if parsed.syntax == "JSON Lines":
        sources = [replace(source, format=f"{source.format} (JSON Lines)") for source in sources]
    first = sources[0]
    sources[0] = replace(first, title=first.title or parsed.title, problems=(*syntax_problems, *first.problems))
    return TextContents(sources, [])
