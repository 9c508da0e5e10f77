"""Finds a string inside the distinct words of a text field, without reading any tool's text."""

import string
from collections.abc import Iterable

import numpy as np

from toolsift.ranking.arrays import Ints, Mask

# No word holds it, since every splitter breaks at white space.
_EDGE = b"\n"
_BYTES_AT_ONCE = 8
WORD_CHARACTERS = frozenset(string.ascii_letters + string.digits + "_")
_IS_WORD_BYTE: Mask = np.array([chr(byte) in WORD_CHARACTERS for byte in range(256)])


def _encoded(text: str) -> bytes:
    return text.encode(errors="surrogatepass")


class Vocabulary:
    """Words laid end to end as bytes, with the places of each pair of bytes. A word's id is its position."""

    def __init__(self, words: Iterable[str]) -> None:
        self._bytes = np.frombuffer(_encoded("\n".join(["", *words, "", ""])), np.uint8)
        self._word_ids = np.cumsum(self._bytes == _EDGE[0], dtype=np.int32) - 1
        pairs = self._bytes[:-1].astype(np.uint16) << 8 | self._bytes[1:]
        self._places = pairs.argsort(kind="stable").astype(np.int32)
        self._pair_starts = np.concatenate(([0], np.bincount(pairs, minlength=1 << 16).cumsum())).astype(np.int32)

    def containing(self, text: str) -> Ints:
        """The ids of the words that hold the text, with repeats."""
        return self._ids(self._find(_encoded(text)))

    def starting_with(self, text: str) -> Ints:
        return self._ids(self._find(_EDGE + _encoded(text)))

    def holding_between_boundaries(self, text: str) -> Ints:
        """As a regular expression's \\b on ASCII has it: at each end, a word character on exactly one side."""
        wanted = _encoded(text)
        starts = self._find(wanted)
        opens = _IS_WORD_BYTE[self._bytes[starts - 1]] != _IS_WORD_BYTE[wanted[0]]
        closes = _IS_WORD_BYTE[self._bytes[starts + len(wanted)]] != _IS_WORD_BYTE[wanted[-1]]
        return self._ids(starts[opens & closes])

    def _ids(self, places: Ints) -> Ints:
        return self._word_ids[places].astype(np.intp)

    def _find(self, wanted: bytes) -> Ints:
        """The offset of each occurrence."""
        first_pair = wanted[0] << 8 | (wanted[1] if len(wanted) > 1 else 0)
        pair_count = 1 if len(wanted) > 1 else 256
        starts = self._places[self._pair_starts[first_pair] : self._pair_starts[first_pair + pair_count]]
        places = starts.astype(np.intp)
        rest = np.frombuffer(wanted[2:], np.uint8)
        # A few bytes at a time, so that a long word costs little once no place is left.
        for offset in range(0, len(rest), _BYTES_AT_ONCE):
            if not len(places):
                break
            part = rest[offset : offset + _BYTES_AT_ONCE, None]
            found = self._bytes.take(np.arange(offset + 2, offset + 2 + len(part))[:, None] + places, mode="clip")
            places = places[(found == part).all(axis=0)]
        return places
