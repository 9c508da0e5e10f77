"""The ways that hosts cut text into words."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from typing import Any, Literal

SplitName = Literal["ascii", "unicode", "unicode-by-script", "camel-case", "unicode-words", "any-script"]

ASCII_WORD = re.compile(r"[A-Za-z0-9]+")
_CHUNK = re.compile(r"\S+")
_IDEOGRAPH = re.compile(r"[\u3400-\u4dbf\u4e00-\u9fff]")
_LATIN = r"0-9a-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u02af\u1e00-\u1eff"
# Thai, Lao, Tibetan, Burmese, Khmer, kana and Han, and Hangul, which joins particles to its words.
_UNSPACED = r"\u0e00-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U000323af"
_UNSPACED_LETTER = re.compile(f"[{_UNSPACED}]")
# In a word's shape: a plural such as IDs, a run of capitals, or an ordinary word.
_CASED_PART = re.compile(r"A{2,}s(?![as])|A+(?![as])|A?[as]+")


class Splitter:
    """Prepares a text, and finds the words in that. `wide` is for the `regex` module, where `re` cannot say it."""

    def __init__(self, pattern: str, prepare: Callable[[str], str] = str, wide: str = "") -> None:
        self._source, self._wide_source = pattern, wide
        self._prepare = prepare

    @cached_property
    def _plain(self) -> re.Pattern[str]:
        return re.compile(self._source)

    @cached_property
    def _wide(self) -> Any:
        import regex

        return regex.compile(self._wide_source, regex.VERSION1)

    def _pattern(self, text: str) -> Any:
        return self._wide if self._wide_source and not text.isascii() else self._plain

    def words(self, text: str) -> list[str]:
        text = self._prepare(text)
        words: list[str] = self._pattern(text).findall(text)
        return words

    def placed_words(self, text: str) -> Iterator[tuple[int, int, str]]:
        """Where preparing changes a stretch's length, each of its words is placed on all of it."""
        chunks = [(0, text)] if text.isascii() else [(match.start(), match[0]) for match in _CHUNK.finditer(text)]
        for start, chunk in chunks:
            prepared = self._prepare(chunk)
            for match in self._pattern(prepared).finditer(prepared):
                span = match.span() if len(prepared) == len(chunk) else (0, len(chunk))
                yield start + span[0], start + span[1], match[0]


class AnyScript(Splitter):
    """Also splits at case changes, and reads a script without spaces as overlapping pairs of characters."""

    def words(self, text: str) -> list[str]:
        words = []
        for word in super().words(text):
            if word.isascii() and (word.islower() or word.istitle() or word.isupper()):
                words.append(word)
            else:
                words += [word[start:end] for start, end in _pieces(word)]
        return words

    def placed_words(self, text: str) -> Iterator[tuple[int, int, str]]:
        for at, until, word in super().placed_words(text):
            for start, end in _pieces(word):
                span = (at + start, at + end) if until - at == len(word) else (at, until)
                yield *span, word[start:end]


@lru_cache(4096)
def _pieces(word: str) -> tuple[tuple[int, int], ...]:
    if _UNSPACED_LETTER.match(word):
        return tuple((at, min(at + 2, len(word))) for at in range(max(len(word) - 1, 1)))
    shape = "".join("A" if letter.isupper() else "s" if letter == "s" else "a" for letter in word)
    parts = tuple(match.span() for match in _CASED_PART.finditer(shape))
    # Two parts may be one word, as GitHub is, which others write without the capital.
    return ((0, len(word)), *parts) if len(parts) == 2 else parts


def _composed(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _transliterated(text: str) -> str:
    if text.isascii():
        return text.lower()
    from anyascii import anyascii

    # Codex's table ends each Chinese syllable with a space, where anyascii runs them together.
    return anyascii(_IDEOGRAPH.sub(r"\g<0> ", text)).lower()


SPLITTERS: dict[SplitName, Splitter] = {
    "ascii": Splitter(ASCII_WORD.pattern),
    "unicode": Splitter(r"[^\W_]{2,}", _folded),
    "unicode-by-script": Splitter(rf"[{_LATIN}]+|[^\W_{_LATIN}]+", str.casefold),
    "camel-case": Splitter(
        r"[A-Z]*[a-z0-9]+|[A-Z]+",
        wide=r"[\p{Alphabetic}\p{N}](?:(?!(?<=[\p{Lowercase}\p{N}])\p{Uppercase})[\p{Alphabetic}\p{N}])*",
    ),
    "any-script": AnyScript(
        r"[A-Za-z]+|[0-9]+",
        _composed,
        wide=rf"[[\p{{L}}\p{{M}}]&&[{_UNSPACED}]]+|[[\p{{L}}\p{{M}}]--[{_UNSPACED}]]+|\p{{N}}+",
    ),
    # Unicode's word boundaries (UAX 29), as they come out on ASCII.
    "unicode-words": Splitter(
        r"(?<!\w)_*[a-z0-9]\w*(?:(?:(?<=[a-z])[.':](?=[a-z])|(?<=[0-9])[.',;](?=[0-9]))\w+)*", _transliterated
    ),
}
