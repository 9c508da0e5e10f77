"""The ways in which a word can match a text on a host that gives points. A [[points]] table prices each.

Each is written twice: over one text, for drafts and marks, and over the index of a whole field.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from toolsift.ranking.analysis import Analyser, Token
from toolsift.ranking.arrays import Ints
from toolsift.ranking.index import Postings
from toolsift.ranking.vocabulary import WORD_CHARACTERS, Vocabulary

Span = tuple[int, int]
_NO_SLOTS: Ints = np.zeros(0, np.intp)


class FieldWords:
    """One field of an undrafted catalogue, split into words. Each method gives slots, perhaps with repeats."""

    def __init__(self, analyser: Analyser, texts: Sequence[str]) -> None:
        self._texts = texts
        self._postings = Postings(analyser, [texts], len(texts))
        self._vocabulary = Vocabulary(self._postings.terms)

    @cached_property
    def _slots_by_text(self) -> dict[str, list[int]]:
        slots: dict[str, list[int]] = {}
        for slot, text in enumerate(self._texts):
            slots.setdefault(text.lower(), []).append(slot)
        return slots

    def whole(self, word: str) -> Ints:
        slots = self._slots_by_text.get(word)
        return np.array(slots, np.intp) if slots else _NO_SLOTS

    def equal(self, word: str) -> Ints:
        return self._postings.slots[self._postings.rows(word)]

    def prefix(self, word: str) -> Ints:
        longer = self._postings.slots_with_any(self._vocabulary.starting_with(word))
        starts = (word[:end] for end in range(1, min(len(word), self._postings.longest_term + 1)))
        terms = self._postings.terms
        return np.concatenate([longer, *(self.equal(start) for start in starts if start in terms)])

    def inside(self, word: str) -> Ints:
        return self._postings.slots_with_any(self._vocabulary.containing(word))

    def bounded(self, word: str) -> Ints:
        return self._postings.slots_with_any(self._vocabulary.holding_between_boundaries(word))


def _equal_span(word: str, piece: str) -> Span | None:
    return (0, len(piece)) if piece == word else None


def _prefix_span(word: str, piece: str) -> Span | None:
    return (0, min(len(word), len(piece))) if piece.startswith(word) or word.startswith(piece) else None


def _inside_span(word: str, piece: str) -> Span | None:
    start = piece.find(word)
    return None if start < 0 else (start, start + len(word))


def _bounded_span(word: str, piece: str) -> Span | None:
    start = piece.find(word)
    while start >= 0:
        end = start + len(word)
        if _is_boundary(piece, start) and _is_boundary(piece, end):
            return start, end
        start = piece.find(word, start + 1)
    return None


def _is_boundary(text: str, at: int) -> bool:
    return (text[at - 1 : at] in WORD_CHARACTERS) != (text[at : at + 1] in WORD_CHARACTERS)


class MatchKind(NamedTuple):
    """One way to match. A piece is one of a text's words in lowercase, or for `is_of_whole_text`, all of it."""

    label: str
    slots: Callable[[FieldWords, str], Ints]
    span: Callable[[str, str], Span | None]
    is_of_whole_text: bool = False
    # How many of the word's first letters a matching piece must hold, if not all. Most pieces fail that quick test.
    letters_needed: int | None = None

    def forms(self, word: str, *, plurals: bool) -> list[str]:
        """The word, and with `plurals`, what is left without a plural ending."""
        if not (plurals and word.endswith("s")):
            return [word]
        singulars = [word.removesuffix(end) for end in ("s", "es") if word.endswith(end) and len(word) > len(end) + 1]
        # Wherever a longer form is inside a text, the shortest is too.
        return singulars[-1:] if singulars and self.span is _inside_span else [word, *singulars]


# By their keys in a [[points]] table.
MATCH_KINDS = {
    "whole": MatchKind("all of it", FieldWords.whole, _equal_span, is_of_whole_text=True),
    "equal": MatchKind("same word", FieldWords.equal, _equal_span),
    "prefix": MatchKind("same start", FieldWords.prefix, _prefix_span, letters_needed=1),
    "inside": MatchKind("inside", FieldWords.inside, _inside_span),
    "bounded": MatchKind("as a word", FieldWords.bounded, _bounded_span),
}


# A way to split a text, and a way to match its pieces.
Matcher = tuple[Analyser, MatchKind]


@lru_cache(256)  # The window marks the same names again for each key in a draft.
def marked_words(text: str, matchers: tuple[Matcher, ...], terms: frozenset[str], *, plurals: bool) -> list[Token]:
    """Where the terms match a text. Of two places that overlap, the earlier and then the longer stays."""
    found = {token for matcher in matchers for token in _places(text, *matcher, terms, plurals=plurals)}
    apart: list[Token] = []
    for token in sorted(found, key=lambda token: (token.start, -token.end, token.term)):
        if not apart or token.start >= apart[-1].end:
            apart.append(token)
    return apart


def _places(text: str, analyser: Analyser, kind: MatchKind, terms: frozenset[str], *, plurals: bool) -> Iterator[Token]:
    lowered = text.lower()
    for term in terms:
        for form in kind.forms(term, plurals=plurals):
            needed = form[: kind.letters_needed]
            if needed not in lowered:
                continue
            pieces = [Token(0, len(text), lowered)] if kind.is_of_whole_text else analyser.cached_tokens(text)
            for start, end, piece in pieces:
                if needed in piece and (span := kind.span(form, piece)):
                    is_aligned = len(piece) == end - start
                    yield Token(start + span[0], start + span[1], term) if is_aligned else Token(start, end, term)
