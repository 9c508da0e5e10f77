"""What a whole search earns beyond its single words, as a profile's [phrases] table sets it, and the coverage gate."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache, reduce

import numpy as np

from toolsift.ranking.arrays import Codes, Ints, Mask, span_starting_with
from toolsift.ranking.explanation import Boost, DenseBoost, Explanation, product, total
from toolsift.ranking.fields import FIELDS
from toolsift.ranking.gates import GateResult
from toolsift.ranking.points import PointIndex
from toolsift.ranking.profile import FieldName, PhraseRules, Profile
from toolsift.ranking.query import Query
from toolsift.ranking.selection import Scoring
from toolsift.text import javascript
from toolsift.text.wording import plural, quoted

_CAPITAL_IN_WORD = re.compile(r"[A-Z](?<=[a-z0-9].)")
_SEPARATORS = re.compile(r"[_./:-]+")
_WORD = re.compile(r"[a-z0-9]+")
# How a search can match a field, as codes. A higher one is a closer match.
_NO_MATCH, _INSIDE, _STARTS, _EQUAL = range(4)
_MATCH_LABELS = ("", "the search is inside it", "the search starts it", "the search is all of it")
# A search with no more words than this must be matched in full.
_SHORT_SEARCH = 2
_MOST_READ_UNSIFTED = 200


def plain_form(text: str) -> str:
    """In lowercase, with a space for each separator and before each capital inside a word."""
    spaced = _CAPITAL_IN_WORD.sub(lambda match: f" {match[0]}", text)
    return javascript.trim(_SEPARATORS.sub(" ", spaced).lower())


# Each key in a draft makes a new ranker, for which the other drafts are as they were.
_kept_plain_form = lru_cache(4096)(plain_form)


def _first_word(plain: str) -> str:
    match = _WORD.search(plain)
    return match[0] if match else ""


def _match(phrase: str, plain: str) -> int:
    if plain.startswith(phrase):
        return _EQUAL if plain == phrase else _STARTS
    return _INSIDE if phrase in plain else _NO_MATCH


class _PlainTexts:
    """One field of an undrafted catalogue in plain form, by slot and sorted."""

    def __init__(self, texts: list[str]) -> None:
        self.by_slot = list(map(plain_form, texts))
        order = sorted(range(len(texts)), key=self.by_slot.__getitem__)
        self._slots = np.array(order, np.intp)
        self._sorted = [self.by_slot[slot] for slot in order]

    def starting_with(self, phrase: str) -> Ints:
        return self._slots[span_starting_with(self._sorted, phrase)]

    def equal_to(self, phrase: str) -> Ints:
        return self._slots[bisect_left(self._sorted, phrase) : bisect_right(self._sorted, phrase)]

    @cached_property
    def by_first_word(self) -> dict[str, Ints]:
        slots: dict[str, list[int]] = {}
        for slot, plain in enumerate(self.by_slot):
            slots.setdefault(_first_word(plain), []).append(slot)
        return {word: np.array(each, np.intp) for word, each in slots.items()}


class PhraseScorer:
    """Adds the phrase points and the bonuses to each search's scores, and gates on coverage. A Ranker makes one."""

    def __init__(self, index: PointIndex, profile: Profile, rules: PhraseRules) -> None:
        self._index = index
        self._rules = rules
        self._weights = {field: weight for field, weight in profile.fields.items() if weight}
        self._name_fields = [field for field in rules.name_fields if field in self._weights]
        self._points = np.array([0, rules.inside, rules.starts, rules.equal])
        self._size = index.catalogue.slot_count
        changed = index.registry.changed
        self._changed_slots = np.array(list(changed), np.intp)
        self._changed = {
            field: [_kept_plain_form(index.text(slot, field)) for slot in changed] for field in self._weights
        }
        self._changed_first_words: dict[str, list[int]] = {}
        for field in self._name_fields:
            for slot, plain in zip(changed, self._changed[field], strict=True):
                self._changed_first_words.setdefault(_first_word(plain), []).append(slot)

    def _originals(self, field: FieldName) -> _PlainTexts:
        index = self._index
        return index.registry.derived(("plain forms", field), lambda: _PlainTexts(index.original_texts(field)))

    def apply(self, scoring: Scoring, query: Query) -> None:
        if not self._weights:
            return
        phrase = plain_form(query.prompt)
        terms = list(dict.fromkeys(query.terms))
        matched = np.bincount(np.concatenate([self._index.postings(term)[0] for term in terms]), minlength=self._size)
        # Only a tool with every word can have the phrase.
        candidates = (matched == len(terms)).nonzero()[0]
        matches = {field: self._matches(field, phrase, terms, candidates) for field in self._weights}
        scoring.add(self._phrase_points(matches, candidates))
        scoring.add(self._coverage_bonus(matched, len(query.terms)))
        scoring.add(self._name_bonus(matches, query.terms[0]))
        has_phrase = reduce(np.bitwise_or, matches.values()) > 0
        scoring.gates.append(self._coverage_gate(matched, len(query.terms), len(terms), has_phrase))

    def _matches(self, field: FieldName, phrase: str, terms: list[str], candidates: Ints) -> Codes:
        """How the phrase matches the field of each tool."""
        matches = np.zeros(self._size, np.uint8)
        if not len(candidates):
            return matches
        originals = self._originals(field)
        if terms == [phrase]:
            matches[self._index.originals_containing(phrase, field)] = _INSIDE
        else:
            texts = originals.by_slot
            matches[[slot for slot in self._narrowed(candidates, terms, field) if phrase in texts[slot]]] = _INSIDE
        matches[originals.starting_with(phrase)] = _STARTS
        matches[originals.equal_to(phrase)] = _EQUAL
        matches[self._changed_slots] = [_match(phrase, plain) for plain in self._changed[field]]
        return matches

    def _narrowed(self, candidates: Ints, terms: list[str], field: FieldName) -> list[int]:
        """The undrafted candidates whose field is worth reading. Of many, only those with the longest word are."""
        candidates = candidates[self._index.registry.is_unchanged[candidates]]
        if len(candidates) > _MOST_READ_UNSIFTED:
            has_word = np.zeros(self._size, bool)
            has_word[self._index.originals_containing(max(terms, key=len), field)] = True
            candidates = candidates[has_word[candidates]]
        slots: list[int] = candidates.tolist()
        return slots

    def _phrase_points(self, matches: dict[FieldName, Codes], candidates: Ints) -> Boost:
        values = np.zeros(self._size)
        values[candidates] = sum(
            self._points.take(codes[candidates]) * self._weights[field] for field, codes in matches.items()
        )

        def parts(slot: int) -> Iterator[Explanation]:
            for field, codes in matches.items():
                if code := int(codes[slot]):
                    points = Explanation(_MATCH_LABELS[code], float(self._points[code]))
                    label = f"{FIELDS[field].label}: {_MATCH_LABELS[code]}"
                    yield product(label, [points, Explanation("weight", self._weights[field])])

        return DenseBoost("phrase", values, lambda slot: [_listed(list(parts(slot)))])

    def _coverage_bonus(self, matched: Ints, word_count: int) -> Boost:
        rules = self._rules
        shares = np.arange(word_count + 1) / word_count
        bonuses = np.floor(rules.coverage * shares + 0.5)
        bonuses[-1] = rules.full_coverage
        values = bonuses.take(matched)

        def factors(slot: int) -> list[Explanation]:
            return [Explanation(f"it matches {matched[slot]} of {plural(word_count, 'word')}", float(values[slot]))]

        return DenseBoost("coverage", values, factors)

    def _name_bonus(self, matches: dict[FieldName, Codes], first_word: str) -> Boost:
        rules = self._rules
        opens_name = np.zeros(self._size, bool)
        is_name = np.zeros(self._size, bool)
        for field in self._name_fields:
            opens_name[self._originals(field).by_first_word.get(first_word, [])] = True
            is_name |= matches[field] == _EQUAL
        opens_name[self._changed_slots] = False
        opens_name[self._changed_first_words.get(first_word, [])] = True
        values = np.zeros(self._size)
        values[opens_name.nonzero()] = rules.first_word
        values[is_name.nonzero()] += rules.whole_name

        def factors(slot: int) -> list[Explanation]:
            parts = []
            if opens_name[slot]:
                parts.append(Explanation(f"a name starts with {quoted(first_word)}", rules.first_word))
            if is_name[slot]:
                parts.append(Explanation("the search is a whole name", rules.whole_name))
            return [_listed(parts)]

        return DenseBoost("name bonus", values, factors)

    def _coverage_gate(self, matched: Ints, word_count: int, distinct_count: int, has_phrase: Mask) -> GateResult:
        """A repeated word is matched once, and yet counts each time against the share."""
        share = self._rules.least_coverage
        if share and word_count <= _SHORT_SEARCH:
            share = 1
        needed = int(np.count_nonzero(np.arange(word_count + 1) / word_count < share))
        repeats = ", where a repeated word matches only once" if distinct_count < word_count else ""

        def reason(slot: int) -> str:
            return f"it matches {matched[slot]} of the search’s {word_count} words{repeats}, and needs {needed}"

        return GateResult((matched >= needed) | (matched == 0) | has_phrase, reason, reads_description=True)


def _listed(parts: list[Explanation]) -> Explanation:
    return total("; ".join(part.label for part in parts), parts)
