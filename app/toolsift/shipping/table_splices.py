"""Changes cells in CSV and TSV."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from toolsift.catalogue.readers.syntax.parsed import Parsed, Span
from toolsift.io.json_text import compact
from toolsift.shipping.changes import GONE, Change, Obstacle, Splice, line_end

_FORMULA_STARTS = ("=", "+", "-", "@")


class TableText:
    def __init__(self, text: str, parsed: Parsed, encoding: str) -> None:
        self.text, self.parsed, self.eol = text, parsed, line_end(text)
        self._cell = re.compile(rf' *+"(?:[^"]++|"")*+"|[^{re.escape(parsed.delimiter)}\r\n]*+')

    def splices(self, changes: Iterable[Change]) -> Iterator[Splice]:
        rows: dict[int, dict[str | int, Any]] = defaultdict(dict)
        for pointer, value in changes:
            row = int(pointer[0])
            if value is GONE and len(pointer) == 1:
                yield Splice(self.parsed.records[row].start, self.parsed.records[row].end, "")
            else:
                rows[row] |= {pointer[1]: value} if pointer[1:] else value
        for row, values in rows.items():
            if missing := [key for key in values if key not in self.parsed.columns]:
                raise Obstacle(f"the table has no column for its {missing[0]}")
            yield from (
                self._edit(self.parsed.records[row], values) if row < len(self.parsed.records) else self._add(values)
            )

    def _edit(self, row: Span, values: dict[str | int, Any]) -> Iterator[Splice]:
        cells = self._cells(row)
        by_index = {self.parsed.columns.index(str(key)): value for key, value in values.items()}
        for at in range(max(by_index) + 1):
            if at >= len(cells):
                yield Splice(cells[-1].end, cells[-1].end, self.parsed.delimiter + self._written(by_index.get(at, "")))
            elif at in by_index:
                start, end, old = cells[at]
                padding = old[: len(old) - len(old.lstrip(" "))]
                new = self._written(by_index[at], quoted=old.lstrip(" ").startswith('"'))
                yield Splice(start, end, padding + new + old[len(padding) :][len(old.strip(" ")) :])

    def _add(self, values: dict[str | int, Any]) -> Iterator[Splice]:
        last = self.parsed.records[-1]
        quoted = all(cell.text.startswith('"') for cell in self._cells(last))
        row = self.parsed.delimiter.join(
            self._written(values.get(key, ""), quoted=quoted) for key in self.parsed.columns
        )
        yield Splice(last.end, last.end, row + self.eol if self.text[last.end - 1] in "\r\n" else self.eol + row)

    def _cells(self, row: Span) -> list[Splice]:
        cells, at = [], row.start
        while cell := self._cell.match(self.text, at, row.end):
            cells.append(Splice(*cell.span(), cell[0]))
            if not self.text.startswith(self.parsed.delimiter, cell.end()):
                break
            at = cell.end() + 1
        return cells

    def _written(self, value: Any, *, quoted: bool = False) -> str:
        text = "" if value is GONE else value if isinstance(value, str) else compact(value)
        if text != text.strip() or "\r" in text:
            raise Obstacle("a cell cannot keep a carriage return, or space at its start or end")
        if text.startswith(_FORMULA_STARTS):
            # A spreadsheet takes this for text, and Toolsift trims the space when it reads.
            text, quoted = f" {text}", True
        if quoted or any(character in text for character in '"\n,;\t' + self.parsed.delimiter):
            return '"' + text.replace('"', '""') + '"'
        return text
