"""Tables as records: CSV, the sheets of a workbook, and tables in Markdown."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from toolsift.catalogue.source import unused_name
from toolsift.errors import ReadError
from toolsift.importing.records import Record, RecordReader, field_rank
from toolsift.io import csv_text
from toolsift.io.files import check_no_conflict
from toolsift.io.spreadsheets import Sheet
from toolsift.suite.files import table_rows

if TYPE_CHECKING:
    from markdown_it.token import Token

# A row's number or line, and its cells.
_NumberedRow = tuple[int, list[str]]
_LINE_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_NUMBERED_COLUMN = re.compile(r"(prompt|search|query)[ _#]*\d+", re.IGNORECASE)
_MARKED = re.compile(r'["“][^"“”]++["”]|`[^`]++`|\*{1,2}[^*]++\*{1,2}')


def csv_header(text: str, reader: RecordReader) -> csv_text.CsvHeader | None:
    """The row that is most like a header, at the delimiter that makes it so."""
    rows = list(csv_text.header_candidates(text))
    header = max(rows, key=lambda row: _header_score(row.headings, reader), default=None)
    if header and not any(map(reader.names_prompt, header.headings)):
        for row in rows[: len(csv_text.DELIMITERS)]:
            if implied := _implied_headings(row.headings, reader):
                return row._replace(line_index=-1, headings=implied)
    return header


def _implied_headings(cells: Sequence[str], reader: RecordReader) -> list[str]:
    """For a first row that is already a case: a prompt and a tool, in either order."""
    kinds = ["tool" if " " not in cell.strip() and reader.is_tool(cell.strip()) else "prompt" for cell in cells]
    return kinds if sorted(kinds) == ["prompt", "tool"] and not reader.chosen else []


def _header_score(cells: Sequence[str], reader: RecordReader) -> tuple[bool, bool, int]:
    """Title rows have fewer cells. Among equals the first wins, so that a row of values never does."""
    names_prompt = any(reader.names_prompt(cell.rstrip(" _#0123456789")) for cell in cells)
    names_tool = any(field_rank("expected", cell) is not None for cell in cells)
    short_cells = sum(0 < len(cell.split()) <= 4 for cell in cells)
    is_whole = names_prompt and (names_tool or short_cells > 1)
    return is_whole, names_prompt, min(short_cells, 2) if not is_whole else names_tool


def csv_records(text: str, header: csv_text.CsvHeader) -> list[Record]:
    check_no_conflict(text[: header.offset])
    delimiter = header.delimiter if len(header.headings) > 1 else "\t"
    rows = list(table_rows(text, header.line_index + 1, delimiter))
    for line, cells in rows:
        if any(cell.strip() for cell in cells[len(header.headings) :]):
            raise ReadError("it has more cells than there are headings. Put quotes around a cell with a comma.", line)
    return _records(header.headings, rows, "line {}".format)


def sheet_records(sheet: Sheet, reader: RecordReader) -> list[Record]:
    rows = list(enumerate(sheet.rows, 1))
    if not rows:
        return []
    start, headings = max(rows[: csv_text.MOST_TITLE_ROWS], key=lambda row: _header_score(row[1], reader))
    if not any(map(reader.names_prompt, headings)) and (implied := _implied_headings(sheet.rows[0], reader)):
        start, headings = 0, implied
    records = _records(headings, rows[start:], lambda number: f"sheet {sheet.name}, row {number}")
    return under_title(records, sheet.name, reader)


def markdown_tables(text: str, reader: RecordReader) -> Iterator[list[Record]]:
    """The records of each table. One with no column of tools takes the tool that the heading above it names."""
    from markdown_it import MarkdownIt

    lines = text.split("\n")
    title = ""
    rows: list[_NumberedRow] = []
    tokens = MarkdownIt("commonmark", {"html": False}).enable("table").disable("code").parse(text)
    for before, token in pairwise(tokens):
        if token.type == "tr_open":
            rows.append(((token.map or [0])[0] + 1, []))
        elif before.type in ("th_open", "td_open"):
            rows[-1][1].append(_cell_text(token))
        elif before.type in ("heading_open", "paragraph_open"):
            plain = _cell_text(token).rstrip(":")
            title = plain if before.type == "heading_open" or reader.is_tool(plain) else title
        elif token.type == "table_close":
            # A sentence straight under a table is a row to Markdown.
            body = [row for row in rows[1:] if "|" in "".join(lines[row[0] - 1 : row[0]])]
            yield under_title(_records(rows[0][1], body, "line {}".format), title, reader)
            rows = []


def _cell_text(inline: "Token") -> str:
    """Marks count only around whole items, since a prompt's own asterisks are seldom escaped."""
    from markdown_it.common.utils import unescapeAll

    text = _LINE_BREAK.sub("\n", inline.content).strip()
    if not _MARKED.sub("", text).strip(",;\n "):
        text = "\n".join(match[0].strip('*`"“”') for match in _MARKED.finditer(text))
    return unescapeAll(text)


def _records(headings: list[str], rows: Iterable[_NumberedRow], place: Callable[[int], str]) -> list[Record]:
    keys: list[str] = []
    for number, heading in enumerate(headings, 1):
        keys.append(unused_name(" ".join(heading.lstrip("\ufeff").split()) or f"column {number}", keys, " "))
    return [
        Record(_row_values(keys, cells), place(number))
        for number, cells in rows
        if cells != headings and any(cell.strip() for cell in cells)
    ]


def _row_values(keys: list[str], cells: list[str]) -> dict[str, Any]:
    """Columns such as "Search 1" and "Search 2" become one list."""
    values: dict[str, Any] = {}
    for key, cell in zip(keys, [*cells, *[""] * len(keys)], strict=False):
        if numbered := _NUMBERED_COLUMN.fullmatch(key):
            earlier = values.get(numbered[1], [])
            values[numbered[1]] = list(filter(None, [*(earlier if isinstance(earlier, list) else [earlier]), cell]))
        else:
            values[key] = cell
    return values


def under_title(records: list[Record], title: str, reader: RecordReader) -> list[Record]:
    """Records that name no tool take the one that their title names."""
    has_tools = any(field_rank("expected", key) is not None for record in records[:1] for key in record.values)
    if has_tools or not reader.is_tool(title):
        return records
    return [Record(values | {"tool": title}, place) for values, place in records]
