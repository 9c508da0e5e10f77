"""CSV and TSV as spreadsheets save them and people type them, as a list with an object for each row."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import accumulate, islice
from typing import NamedTuple

from toolsift import limits
from toolsift.catalogue.readers.syntax.parsed import Note, Parsed, Span, Syntax
from toolsift.errors import ReadError

DELIMITERS = ",;\t|"
_MOST_TITLE_ROWS = 100
_MOST_REREADS = 10
_LONGEST_HEADER = 20_000
# The headings that give each field, best first, as bare letters.
_HEADINGS = {
    "name": ("toolname", "functionname", "name", "tool", "function", "operationid"),
    "description": ("tooldescription", "functiondescription", "description", "desc", "summary"),
    "inputSchema": ("inputschema", "schema", "jsonschema"),
    "parameters": ("parameters", "inputs", "arguments"),
    "title": ("title",),
}
_RULE = re.compile(r":?-{3,}:?")


class Header(NamedTuple):
    # Among the lines of the text, and as an offset.
    row: int
    start: int
    delimiter: str
    columns: tuple[str, ...]


def find_header(text: str) -> Header | None:
    """The first row with a name column and a description column."""
    start = 0
    for row, line in enumerate(islice(io.StringIO(text, newline=""), _MOST_TITLE_ROWS)):
        for delimiter in DELIMITERS if len(line) < _LONGEST_HEADER else "":
            columns = _columns(_cells(line, delimiter))
            if "name" in columns and "description" in columns:
                return Header(row, start, delimiter, columns)
        start += len(line)
    return None


def _columns(headings: list[str]) -> tuple[str, ...]:
    columns = [heading.strip() for heading in headings]
    letters = [re.sub(r"\(.*\)|[\s_*:.\ufeff-]", "", heading.lower()) for heading in columns]
    for field, spellings in _HEADINGS.items():
        if found := [letters.index(spelling) for spelling in spellings if spelling in letters]:
            columns = [f"{column} ({at + 1})" if column == field else column for at, column in enumerate(columns)]
            columns[found[0]] = field
    return tuple(columns)


def _cells(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line.rstrip("\r\n")], delimiter=delimiter, skipinitialspace=True), [])


def parse_table(text: str, header: Header) -> Parsed:
    csv.field_size_limit(limits.FILE_BYTES)
    lines = list(io.StringIO(text, newline=""))
    offsets = [0, *accumulate(map(len, lines))]
    delimiter, columns = header.delimiter, header.columns
    headings = [cell.strip() for cell in _cells(lines[header.row], delimiter)]
    width = max(at for at, column in enumerate(columns, 1) if column)
    records, spans, notes = [], [], []
    for first, after, cells in _rows(lines, header.row + 1, delimiter):
        if cells is None:
            cells = lines[first].split("\t") if delimiter == "\t" else _cells(lines[first], delimiter)
            notes.append(Note(first + 1, "has a stray quotation mark, so its cells may be misread"))
        cells = [cell.replace("\r\n", "\n").replace("\r", "\n").strip() for cell in cells]
        if cells == headings or all(not cell or _RULE.fullmatch(cell) for cell in cells):
            continue
        if any(cells[width:]):
            notes.append(Note(first + 1, "has cells past the last heading, which were skipped"))
        records.append({column: cell for column, cell in zip(columns, cells, strict=False) if column and cell})
        spans.append(Span(offsets[first], offsets[after], first + 1))
    above = (cell for line in lines[: header.row] if not line.startswith("sep=") for cell in _cells(line, delimiter))
    title = " ".join(" ".join(above).split())
    span = Span(header.start, len(text), header.row + 1)
    syntax: Syntax = "TSV" if delimiter == "\t" else "CSV"
    return Parsed(records, syntax, span, tuple(spans), tuple(notes), delimiter, columns, title)


def _rows(lines: list[str], first: int, delimiter: str) -> Iterator[tuple[int, int, list[str] | None]]:
    """Each row's lines and cells. Bad quoting gives None for one line, and cannot swallow the rows after it."""
    reread = 0
    while first < len(lines):
        rest = map(lines.__getitem__, range(first, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells, length = next(reader), reader.line_num
        except csv.Error:
            cells, length = None, 1
            reread += reader.line_num
            if reread > _MOST_REREADS * len(lines):
                raise ReadError("too many of its quotation marks are never closed.", first + 1) from None
        yield first, first + length, cells
        first += length
