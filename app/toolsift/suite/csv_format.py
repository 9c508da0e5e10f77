"""Suites as spreadsheets save them, and as they arrive on the clipboard."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from toolsift import limits
from toolsift.catalogue.readers.syntax.tables import DELIMITERS
from toolsift.errors import ReadError, ToolsiftError
from toolsift.io.csv_text import as_text_cell, from_text_cell
from toolsift.io.json_text import compact
from toolsift.suite.case import Case
from toolsift.suite.fields import FIELDS, LISTS, check_expectation, field_for, fields_for, items_in, record_of

_MOST_TITLE_ROWS = 100
_LONGEST_HEADER = 20_000
_RULE = re.compile(r":?-{3,}:?")
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")

Records = Iterator[tuple[int, dict[str, str]]]


class Header(NamedTuple):
    row: int
    delimiter: str
    headings: list[str]


def find_header(text: str, *, lenient: bool) -> Header | None:
    """The first row that names the prompt and another field. A lenient search settles for any one field."""
    partial = None
    for row, line in enumerate(islice(io.StringIO(text, newline=""), _MOST_TITLE_ROWS)):
        for delimiter in DELIMITERS if len(line) < _LONGEST_HEADER else "":
            headings = next(csv.reader([line.rstrip("\r\n")], delimiter=delimiter, skipinitialspace=True), [])
            fields = set(filter(None, map(field_for, headings)))
            if "prompt" in fields and len(fields) > 1:
                return Header(row, delimiter, headings)
            if not partial and fields and (lenient or (row == 0 and "prompt" in fields)):
                partial = Header(row, delimiter, headings)
    return partial


def _rows(lines: list[str], first: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(limits.FILE_BYTES)
    while first < len(lines):
        rest = map(lines.__getitem__, range(first, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            cells, length = next(reader), reader.line_num
        except csv.Error:
            # Text between tabs is often unquoted. Elsewhere, only spaces after a closing mark are safe to forgive.
            if delimiter == "\t":
                cells, length = lines[first].rstrip("\r\n").split("\t"), 1
            elif reader.line_num == 1 and lines[first].count('"') % 2 == 0:
                cells, length = next(csv.reader([lines[first]], delimiter=delimiter, skipinitialspace=True)), 1
            else:
                raise ReadError("a quotation mark is stray or never closed.", first + 1) from None
        if any(cell.strip() and not _RULE.fullmatch(cell.strip()) for cell in cells):
            yield first + 1, list(map(from_text_cell, cells))
        first += length


def table_records(text: str, header: Header, *, needs_expected: bool) -> Records:
    try:
        fields = fields_for(header.headings)
        if "prompt" not in fields:
            raise ReadError("there is no column called prompt.")
        if needs_expected:
            check_expectation(fields)
        elif "expected" not in fields:
            # A paste is shown before it is trusted, so it may guess.
            names = (heading.strip().lower() for heading in header.headings)
            tools = next((at for at, name in enumerate(names) if name in ("tool", "tools")), None)
            fields = ["expected" if at == tools else field for at, field in enumerate(fields)]
    except ReadError as error:
        raise ReadError(error.cause, header.row + 1) from error
    for line, cells in _rows(list(io.StringIO(text, newline="")), header.row + 1, header.delimiter):
        if any(cell.strip() for cell in cells[len(fields) :]):
            raise ReadError("it has more cells than there are headings. Put quotes around a cell with a comma.", line)
        padded = cells + [""] * len(fields)
        record = {field: cell for field, cell in zip(fields, padded, strict=False) if field}
        if cells != header.headings and any(cell.strip() for cell in record.values()):
            yield line, record


def headless_records(text: str) -> Records:
    """A column of prompts, with any tools in the columns after it."""
    lines = list(io.StringIO(text, newline=""))
    for line, (prompt, *tools) in _rows(lines, 0, "\t"):
        yield line, {"prompt": prompt.strip(), "expected": "\n".join(tools)}


def _cell(field: str, value: Any) -> str:
    if field == "outranks":
        names = [name for pair in value for name in pair]
        is_plain = all(re.fullmatch(r"[\w./:-]+", name) for name in names)
        return "; ".join(f"{winner} > {loser}" for winner, loser in value) if is_plain else compact(value)
    if field in LISTS:
        plain = "; ".join(value)
        is_plain = not plain.lstrip().startswith("[") and tuple(items_in(field, plain)) == value
        return plain if is_plain else compact(value)
    return compact(value) if field == "results" else str(value)


def table_text(cases: Sequence[Case]) -> str:
    records = list(map(record_of, cases))
    used = {"id", "prompt", "expected"}.union(*records)
    columns = [field for field in FIELDS if field in used]
    stream = io.StringIO(newline="")
    # Without the mark, Excel reads UTF-8 as a local code page.
    stream.write(f"\ufeff{','.join(columns)}\r\n")
    # Every cell is quoted, so that leading spaces survive and no spreadsheet splits one at a semicolon.
    writer = csv.writer(stream, quoting=csv.QUOTE_ALL)
    for record in records:
        cells = [as_text_cell(_cell(field, record[field])) if field in record else "" for field in columns]
        if any(map(_NOT_TEXT.search, cells)):
            raise ToolsiftError(f"Case {record['id']} has a character that CSV cannot hold. Save it as .jsonl.")
        writer.writerow(cells)
    return stream.getvalue()
