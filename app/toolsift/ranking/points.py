"""Scoring by points: each word earns the best price that it can in each of a profile's [[points]] tables."""

from collections.abc import Collection, Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from toolsift.ranking.analysis import Analyser, Token, analyser_for
from toolsift.ranking.arrays import Codes, Floats, Ints
from toolsift.ranking.explanation import Explanation, total
from toolsift.ranking.fields import shows
from toolsift.ranking.index import ToolIndex
from toolsift.ranking.profile import FieldName, Profile, TextRules
from toolsift.ranking.query import Query
from toolsift.ranking.registry import Registry
from toolsift.ranking.scorers import Scorer
from toolsift.ranking.word_matches import MATCH_KINDS, FieldWords, MatchKind
from toolsift.text.wording import quoted

_WORDS_KEPT = 512
_PRICE_LISTS_KEPT = 3


class Price(NamedTuple):
    """What one way of matching one field earns, with the field's weight."""

    field: FieldName
    analyser: Analyser
    kind: MatchKind
    points: float

    def pieces(self, text: str) -> Iterable[Token]:
        if self.kind.is_of_whole_text:
            return [Token(0, len(text), text.lower())]
        tokens: tuple[Token, ...] = self.analyser.cached_tokens(text)
        return tokens


class WordMatches(NamedTuple):
    """The tools in which one word earns points, by ascending slot."""

    slots: Ints
    # A row for each table: the position of the price earned there, from 1, or 0 for none.
    prices: Codes
    points: Floats


def _prices_by_table(profile: Profile) -> tuple[tuple[Price, ...], ...]:
    """Each table's prices, the highest first."""
    tables = []
    for rule in profile.points:
        analyser = analyser_for(TextRules(words=rule.words or profile.text.words))
        prices = [
            Price(field, analyser, kind, getattr(rule, key) * profile.fields[field])
            for key, kind in MATCH_KINDS.items()
            for field in rule.fields
        ]
        tables.append(tuple(sorted((price for price in prices if price.points), key=lambda price: -price.points)))
    return tuple(tables)


def _forms(word: str, kind: MatchKind, *, plurals: bool) -> list[str]:
    """The word, and with `plurals`, what is left without a plural ending."""
    forms = [word]
    if plurals:
        forms += [word.removesuffix(end) for end in ("s", "es") if word.endswith(end) and len(word) > len(end) + 1]
    # Wherever a longer form is inside a text, the shortest is too.
    return forms[-1:] if kind is MATCH_KINDS["inside"] else forms


class _OriginalPoints:
    """What each word earns in an undrafted catalogue. It is shared by every ranker with the same prices."""

    def __init__(self, index: "PointIndex", *, plurals: bool) -> None:
        self._size = len(index.catalogue.base)
        self._plurals = plurals
        self._tables = [
            [(price, index.field_words(price.field, price.analyser)) for price in table] for table in index.tables
        ]
        self._points = [np.array([0, *(price.points for price in table)]) for table in index.tables]
        self.matches = lru_cache(_WORDS_KEPT)(self._matches)

    def _matches(self, word: str) -> WordMatches:
        prices = np.zeros((len(self._tables), self._size), np.uint8)
        found = cache(lambda words, kind, form: kind.slots(words, form))
        for row, table in zip(prices, self._tables, strict=True):
            # The lowest first, so that a higher one replaces it.
            for position, (price, words) in reversed(list(enumerate(table, 1))):
                for form in _forms(word, price.kind, plurals=self._plurals):
                    row[found(words, price.kind, form)] = position
        slots = (np.bitwise_or.reduce(prices) > 0).nonzero()[0]
        prices = prices.take(slots, axis=1)
        return WordMatches(slots, prices, self.points_for(prices))

    def points_for(self, prices: Codes) -> Floats:
        points = np.zeros(prices.shape[1])
        for row, table_points in zip(prices, self._points, strict=True):
            points += table_points.take(row)
        return points


class PointIndex(ToolIndex):
    """Finds a word in, or inside, the words of every tool. A term's weight in a tool is the points that it earns."""

    def __init__(self, registry: Registry, profile: Profile) -> None:
        super().__init__(registry, profile)
        self.tables = _prices_by_table(profile)
        self._plurals = profile.scorer.plurals
        kept: dict[object, _OriginalPoints] = registry.derived("points", dict)
        key = (self.tables, self._plurals)
        if key not in kept:
            if len(kept) >= _PRICE_LISTS_KEPT:  # Trying weight after weight must not keep the words of each.
                kept.clear()
            kept[key] = _OriginalPoints(self, plurals=self._plurals)
        self._originals = kept[key]
        self._changed = [slot for slot in registry.changed if registry.is_searched[slot]]
        self._changed_pieces: dict[tuple[int, Price], set[str]] = {}
        self._recent: dict[str, WordMatches] = {}

    def field_words(self, field: FieldName, analyser: Analyser) -> FieldWords:
        key = ("field words", field, analyser)
        return self.registry.derived(key, lambda: FieldWords(analyser, self.original_texts(field)))

    def originals_containing(self, term: str, field: FieldName) -> Ints:
        """The slots, with repeats, whose field has the term inside a word before any draft."""
        return self.field_words(field, self.analyser).inside(term)

    def forget_old_words(self) -> None:
        """Called between searches, so that one search keeps all of its words however many it has."""
        if len(self._recent) > _WORDS_KEPT:
            self._recent.clear()

    def _matches(self, term: str) -> WordMatches:
        if term not in self._recent:
            matches = self._originals.matches(term)
            self._recent[term] = self._with_changes(matches, term) if self.registry.changed else matches
        return self._recent[term]

    def _with_changes(self, originals: WordMatches, term: str) -> WordMatches:
        earned = {slot: positions for slot in self._changed if any(positions := self._prices_in(slot, term))}
        new_slots = np.array(list(earned), np.intp)
        new_prices = np.array(list(earned.values()), np.uint8).reshape(-1, len(self.tables)).T
        slots = np.concatenate((originals.slots, new_slots))
        is_current = np.concatenate((self.registry.is_unchanged[originals.slots], np.ones(len(earned), bool)))
        kept = is_current.nonzero()[0]
        kept = kept[slots[kept].argsort(kind="stable")]
        prices = np.concatenate((originals.prices, new_prices), axis=1).take(kept, axis=1)
        points = np.concatenate((originals.points, self._originals.points_for(new_prices)))
        return WordMatches(slots[kept], prices, points[kept])

    def _prices_in(self, slot: int, term: str) -> list[int]:
        """What the index would hold for a changed tool, from its texts."""
        return [
            next((position for position, price in enumerate(table, 1) if self._earns(slot, term, price)), 0)
            for table in self.tables
        ]

    def _earns(self, slot: int, term: str, price: Price) -> bool:
        if (slot, price) not in self._changed_pieces:
            self._changed_pieces[slot, price] = {piece.term for piece in price.pieces(self.text(slot, price.field))}
        pieces = self._changed_pieces[slot, price]
        span = price.kind.span
        return any(span(form, piece) for form in _forms(term, price.kind, plurals=self._plurals) for piece in pieces)

    def postings(self, term: str) -> tuple[Ints, Floats]:
        matches = self._matches(term)
        return matches.slots, matches.points

    def holds(self, term: str, slot: int) -> bool:
        return bool(self.earned(term, slot))

    def earned(self, term: str, slot: int) -> dict[int, Price]:
        """The price that the term earns in one tool, by the position of each table in which it earns one."""
        slots, prices, _ = self._matches(term)
        at = int(slots.searchsorted(slot))
        if at == len(slots) or slots[at] != slot:
            return {}
        positions = prices[:, at].tolist()
        return {table: self.tables[table][position - 1] for table, position in enumerate(positions) if position}

    def matches_in(self, text: str, field: FieldName, terms: Collection[str]) -> list[Token]:
        found: set[Token] = set()
        for price in self._prices_showing(field):
            forms = [(form, term) for term in terms for form in _forms(term, price.kind, plurals=self._plurals)]
            found.update(_spans(text, price, forms))
        # Of two that overlap, the earlier and then the longer stays.
        apart: list[Token] = []
        for token in sorted(found, key=lambda token: (token.start, -token.end, token.term)):
            if not apart or token.start >= apart[-1].end:
                apart.append(token)
        return apart

    def _prices_showing(self, field: FieldName) -> Iterable[Price]:
        """Without those that would mark the same words twice."""
        prices = (price for table in self.tables for price in table if shows(price.field, field))
        return {(price.analyser, price.kind): price for price in prices}.values()


def _spans(text: str, price: Price, forms: list[tuple[str, str]]) -> Iterator[Token]:
    span = price.kind.span
    for start, end, piece in price.pieces(text):
        for form, term in forms:
            if found := span(form, piece):
                is_aligned = len(piece) == end - start
                yield Token(start + found[0], start + found[1], term) if is_aligned else Token(start, end, term)


class PointScorer(Scorer):
    """A component for each [[points]] table. Rarity, frequency and length count for nothing."""

    index: PointIndex

    def __init__(self, registry: Registry, profile: Profile) -> None:
        super().__init__(PointIndex(registry, profile), profile)

    def scores(self, query: Query) -> Floats:
        self.index.forget_old_words()
        return super().scores(query)

    def series(self, query: Query) -> list[str]:
        return [rule.label for rule in self.profile.points]

    def series_of(self, query: Query, field: FieldName, term: str) -> int:
        """The first table that can mark part of the field."""
        for at, table in enumerate(self.index.tables):
            if any(shows(price.field, field) and not price.kind.is_of_whole_text for price in table):
                return at
        return 0

    def explain(self, query: Query, slot: int) -> list[Explanation]:
        words: dict[int, list[Explanation]] = {}
        for term in query.terms:
            for table, price in self.index.earned(term, slot).items():
                words.setdefault(table, []).append(Explanation(f"{quoted(term)} ({price.kind.label})", price.points))
        return [total(self.profile.points[table].label, words[table], series=table) for table in sorted(words)]
