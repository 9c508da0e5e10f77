"""Text to terms. Splitting runs once per text, and everything else once per distinct word."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from toolsift.ranking.profile import TextRules

ASCII_WORD = re.compile(r"[A-Za-z0-9]+")


class Token(NamedTuple):
    start: int
    end: int
    # Empty for a stop word.
    term: str


class Analyser:
    def __init__(self, rules: TextRules) -> None:
        self._stop_words = rules.stop_words
        self._pattern = ASCII_WORD

    def words(self, text: str) -> list[str]:
        return self._pattern.findall(text)

    def normalised(self, words: Sequence[str]) -> list[str]:
        """Each word's term, or an empty string for a stop word."""
        return ["" if word in self._stop_words else word for word in map(str.lower, words)]

    def terms(self, text: str) -> list[str]:
        return [term for term in self.normalised(self.words(text)) if term]

    def tokens(self, text: str) -> Iterator[Token]:
        """The terms with their places in the text, for marking."""
        matches = list(self._pattern.finditer(text))
        for match, term in zip(matches, self.normalised([match[0] for match in matches]), strict=True):
            yield Token(*match.span(), term)


@cache
def analyser_for(rules: TextRules) -> Analyser:
    return Analyser(rules)
