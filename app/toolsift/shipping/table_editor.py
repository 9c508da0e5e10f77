"""Changes cells and rows in CSV and TSV."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from toolsift.catalogue.readers.syntax.parsed import ParsedText, Span
from toolsift.io.csv_text import cell_ranges, starts_formula, written_cell
from toolsift.io.json_text import compact
from toolsift.shipping.splices import AppendValue, RemoveValue, SetValue, Splice, ValueChange, WriteError, newline_of


class TableEditor:
    """Turns changes to values into splices of one table. A pointer is a row's index, and then a column's name."""

    def __init__(self, text: str, parsed: ParsedText) -> None:
        self._text = text
        self._parsed = parsed
        self._newline = newline_of(text)

    def splices(self, changes: Iterable[ValueChange]) -> Iterator[Splice]:
        edited_rows: dict[Span, dict[str, Any]] = defaultdict(dict)
        removed_rows: set[Span] = set()
        new_rows = []
        for change in changes:
            match change:
                case SetValue((int(index), str(column)), value):
                    edited_rows[self._parsed.records[index]][column] = value
                case RemoveValue((int(index),)):
                    removed_rows.add(self._parsed.records[index])
                case AppendValue(value=value):
                    new_rows.append(value)
                case _:
                    raise WriteError("a table has only rows and cells")
        for row in removed_rows:
            yield Splice(row.start, row.end, "")
        for row, values in edited_rows.items():
            yield from self._edit_row(row, values)
        for values in new_rows:
            yield self._add_row(values, removed_rows)

    def _edit_row(self, row: Span, values: dict[str, Any]) -> Iterator[Splice]:
        self._require_columns(values)
        cells = cell_ranges(self._text, row.start, row.end, self._parsed.delimiter)
        by_index = {self._parsed.columns.index(column): value for column, value in values.items()}
        for index in range(max(by_index) + 1):
            if index >= len(cells):  # The row is shorter than the header.
                _, end = cells[-1]
                yield Splice(end, end, self._parsed.delimiter + self._cell(by_index.get(index, "")))
            elif index in by_index:
                yield self._edit_cell(*cells[index], by_index[index])

    def _edit_cell(self, start: int, end: int, value: Any) -> Splice:
        """The spaces around the cell stay."""
        old = self._text[start:end].lstrip(" ")
        content_start = end - len(old)
        content_end = content_start + len(old.rstrip(" "))
        return Splice(content_start, content_end, self._cell(value, quoted=old.startswith('"')))

    def _add_row(self, values: dict[str, Any], removed_rows: set[Span]) -> Splice:
        self._require_columns(values)
        end = self._parsed.span.end
        quoted = is_last_removed = False
        if self._parsed.records:
            last = self._parsed.records[-1]
            end = last.end
            cells = cell_ranges(self._text, last.start, last.end, self._parsed.delimiter)
            quoted = all(self._text.startswith('"', start) for start, _ in cells)
            is_last_removed = last in removed_rows
        new_cells = (self._cell(values.get(column, ""), quoted=quoted) for column in self._parsed.columns)
        row = self._parsed.delimiter.join(new_cells)
        is_at_line_start = self._text[end - 1] in "\r\n" or is_last_removed
        return Splice(end, end, row + self._newline if is_at_line_start else self._newline + row)

    def _require_columns(self, values: dict[str, Any]) -> None:
        for column in values:
            if column not in self._parsed.columns:
                raise WriteError(f"the table has no column for its {column}")

    def _cell(self, value: Any, *, quoted: bool = False) -> str:
        text = value if isinstance(value, str) else compact(value)
        if text != text.strip() or "\r" in text:
            raise WriteError("a cell cannot keep a carriage return, or space at its start or end")
        if starts_formula(text):
            # A space makes it text to a spreadsheet. Unlike an apostrophe, it is trimmed when the tools are read.
            text = f" {text}"
            quoted = True
        return written_cell(text, self._parsed.delimiter, always_quoted=quoted)
