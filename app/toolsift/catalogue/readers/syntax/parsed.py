"""A document, with what it takes to find it again in its text."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

Syntax = Literal["JSON", "JSON Lines", "JSON in a string", "YAML", "Python", "CSV", "TSV", "Markdown"]


class Span(NamedTuple):
    """Offsets in the whole text, and the line of the first."""

    start: int
    end: int
    line: int = 1


class Note(NamedTuple):
    line: int
    # What follows "Line 7" in a sentence.
    predicate: str

    def __str__(self) -> str:
        return f"Line {self.line} {self.predicate}."


@dataclass(frozen=True)
class Parsed:
    document: Any
    # "Markdown" is for several fenced blocks. A single one has its own syntax.
    syntax: Syntax
    span: Span
    # Where each item is, if the document is a list made of rows, lines, events or blocks.
    records: tuple[Span, ...] = ()
    notes: tuple[Note, ...] = ()
    # Of a table: what parts its cells, each column's key in the records, and the rows above its header.
    delimiter: str = ""
    columns: tuple[str, ...] = ()
    title: str = ""


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def whole_characters(text: str) -> str:
    """Join an emoji that was escaped as two halves, as a JSON parser does."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
