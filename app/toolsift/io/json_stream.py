"""Reads the objects of a JSON text that is too large to hold, one at a time, and steps over those that are damaged."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, TextIO

_CHUNK_CHARACTERS = 2**17
# An error this near the end of what has been read may be a token that goes on in the next chunk.
_LONGEST_TOKEN = 64
_NOT_A_SEPARATOR = re.compile(r"[^\s,\[\]\ufeff]")
_NEXT_ITEM = re.compile(r"[^\s,]")
_LINE_OF_OBJECT = re.compile(r"[\r\n][ \t]{0,4}(?=\{)")


class JsonStream:
    """Holds one chunk and one object. `on_chunk` is called at each read, and may raise to stop."""

    def __init__(self, text: TextIO, on_chunk: Callable[[], object] = lambda: None) -> None:
        self._text = text
        self._on_chunk = on_chunk
        self._decode = json.JSONDecoder().raw_decode
        self._buffer = ""
        self._at = 0
        # The line breaks before `_counted_to` in the buffer.
        self._lines = 0
        self._counted_to = 0
        self.damaged = 0
        self.first_damaged_line = 0

    def objects(self) -> Iterator[dict[str, Any]]:
        """Those at the top: of JSON Lines, of a series as `jq` prints it, or of one list."""
        while self._seek(_NOT_A_SEPARATOR):
            if (found := self._object()) is not None:
                yield found
            elif not self._seek(_LINE_OF_OBJECT):
                return

    def items_under(self, *keys: str) -> Iterator[dict[str, Any]]:
        """The objects of every list that has one of these keys, at any depth."""
        # Inside a text the quotation marks are escaped, so this cannot match there.
        opening = re.compile(rf'"(?:{"|".join(keys)})"\s{{0,8}}:\s{{0,24}}\[')
        while self._seek(opening, past=True):
            while self._seek(_NEXT_ITEM) and self._buffer[self._at] != "]" and (found := self._object()) is not None:
                yield found

    def _seek(self, pattern: re.Pattern[str], *, past: bool = False) -> bool:
        while not (match := pattern.search(self._buffer, self._at)):
            self._at = max(self._at, len(self._buffer) - _LONGEST_TOKEN)
            if not self._read_more():
                return False
        self._at = match.end() if past else match.start()
        return True

    def _object(self) -> dict[str, Any] | None:
        while self._buffer[self._at] == "{":
            try:
                found, self._at = self._decode(self._buffer, self._at)
                return dict(found)
            except json.JSONDecodeError as error:
                may_go_on = error.msg.startswith("Unterminated") or error.pos > len(self._buffer) - _LONGEST_TOKEN
                if not (may_go_on and self._read_more()):
                    break
            except (RecursionError, ValueError):
                break
        self.damaged += 1
        self.first_damaged_line = self.first_damaged_line or self._line()
        return None

    def _line(self) -> int:
        self._lines += self._buffer.count("\n", self._counted_to, self._at)
        self._counted_to = self._at
        return self._lines + 1

    def _read_more(self) -> bool:
        # As much again as is held, so that a long object is parsed only a few times.
        chunk = self._text.read(max(_CHUNK_CHARACTERS, len(self._buffer) - self._at))
        self._on_chunk()
        if chunk:
            self._line()
            self._buffer = self._buffer[self._at :] + chunk
            self._at = self._counted_to = 0
        return bool(chunk)
