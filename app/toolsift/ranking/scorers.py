"""The scorers: each way that the terms which a prompt and a tool share become a score."""

import copy
import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from toolsift.ranking.arrays import Floats, Ints
from toolsift.ranking.explanation import Explanation, product, total
from toolsift.ranking.fields import FIELDS, shows
from toolsift.ranking.index import Counts, Index, ToolIndex, Weighting
from toolsift.ranking.profile import FieldName, Profile
from toolsift.ranking.query import Query
from toolsift.ranking.registry import Registry
from toolsift.text.wording import number, quoted

# One tool's number, or one for each of many.
Numbers = TypeVar("Numbers", float, Floats)

_FEW_TOOLS = 2000


class Scorer(ABC):
    """Scores a query against an index, and explains one tool's score. A subclass is one `scorer.kind`."""

    def __init__(self, index: ToolIndex, profile: Profile) -> None:
        self.index = index
        self.profile = profile

    def scores(self, query: Query) -> Floats:
        """A new array, which the caller may add to."""
        postings = [self.index.postings(term) for term in query.terms]
        return self._summed([slots for slots, _ in postings], [weights for _, weights in postings])

    @abstractmethod
    def series(self, query: Query) -> list[str]:
        """The labels of the components that a score can have."""

    @abstractmethod
    def series_of(self, query: Query, field: FieldName, term: str) -> int:
        """The position in `series` of the component that a match of the term in the field adds to."""

    @abstractmethod
    def explain(self, query: Query, slot: int) -> list[Explanation]:
        """A node for each component."""

    def component_values(self, query: Query, label: str) -> Floats:
        """One component of every tool's score. Slow beside `scores`, and meant for sorting by it."""
        values = np.zeros(self.index.catalogue.slot_count)
        for slot in self.scores(query).nonzero()[0].tolist():
            values[slot] = sum(part.value for part in self.explain(query, slot) if part.label == label)
        return values

    def _summed(self, slots: Sequence[Ints], values: Sequence[Floats]) -> Floats:
        scores = np.zeros(self.index.catalogue.slot_count)
        if slots and len(scores) <= _FEW_TOOLS:
            # There the calls cost more than the sums. The order stays the same.
            slots, values = [np.concatenate(slots)], [np.concatenate(values)]
        # A term at a time, as hosts add them, so that even the last bit agrees with theirs.
        for term_slots, term_scores in zip(slots, values, strict=True):
            np.add.at(scores, term_slots, term_scores)
        return scores


class CountScorer(Scorer):
    """A score that comes from how often each field of a tool holds each term."""

    index: Index

    def __init__(self, registry: Registry, profile: Profile) -> None:
        self.field_weights = np.array(list(profile.fields.values()), np.float64)
        weighting = Weighting((type(self), *profile.fields.values()), self.weigh, self.field_weights)
        super().__init__(Index(registry, profile, weighting), profile)

    @staticmethod
    @abstractmethod
    def weigh(counts: Counts, field_weights: Floats) -> Floats:
        """A term's weight in a tool, from its count in each field."""


class TermScorer(CountScorer):
    """A score with a component for each of the prompt's terms."""

    def series(self, query: Query) -> list[str]:
        return [query.spelling(term) for term in query.known_terms]

    def series_of(self, query: Query, field: FieldName, term: str) -> int:
        return query.known_terms.index(term)

    def explain(self, query: Query, slot: int) -> list[Explanation]:
        repeats = query.repeats
        parts = []
        for series, term in enumerate(query.known_terms):
            counts = self.index.counts(term, slot)
            weight = self.frequency(counts) if counts else 0
            if weight:
                factors = self.factors(term, slot, weight)
                if repeats[term] > 1:
                    factors.append(Explanation(f"times in the {self.profile.ranked_text}", repeats[term]))
                if synonym := query.synonyms.get(term):
                    factors.append(Explanation(f"a synonym for {quoted(synonym.trigger)}", query.weight(term)))
                parts.append(product(query.spelling(term), factors, series))
        return parts

    def frequency(self, counts: list[int]) -> float:
        """A term's weight in one tool, from its count in each field."""
        key = tuple(counts)
        if key not in self._weights:
            self._weights[key] = float(self.weigh(np.array([counts]), self.field_weights)[0])
        return self._weights[key]

    @cached_property
    def _weights(self) -> dict[tuple[int, ...], float]:
        """By a term's count in each field. The rows on screen repeat the same few."""
        return {}

    @abstractmethod
    def factors(self, term: str, slot: int, weight: float) -> list[Explanation]:
        """Those whose product is what the term gives the tool."""


class FieldOverlap(CountScorer):
    """Each field that holds a term adds that field's weight, however often it holds it."""

    @staticmethod
    def weigh(counts: Counts, field_weights: Floats) -> Floats:
        return np.asarray(((counts > 0) * field_weights).sum(axis=1))

    def series(self, query: Query) -> list[str]:
        return [FIELDS[field].label for field in self.index.fields]

    def series_of(self, query: Query, field: FieldName, term: str) -> int:
        fields = self.index.fields
        return fields.index(field if field in fields else next(each for each in fields if shows(each, field)))

    def explain(self, query: Query, slot: int) -> list[Explanation]:
        matches = [(term, counts) for term in query.terms if (counts := self.index.counts(term, slot))]
        parts = []
        for column, (field, weight) in enumerate(self.profile.fields.items()):
            words = [Explanation(quoted(query.spelling(term)), weight) for term, counts in matches if counts[column]]
            parts.append(total(FIELDS[field].label, words, series=column))
        return parts


class WordOverlap(TermScorer):
    """A term counts once, at the weight of the best field that holds it."""

    @staticmethod
    def weigh(counts: Counts, field_weights: Floats) -> Floats:
        return np.asarray(((counts > 0) * field_weights).max(axis=1))

    def factors(self, term: str, slot: int, weight: float) -> list[Explanation]:
        return [Explanation("present: rarity and repeats do not count", weight)]


class Bm25(TermScorer):
    """BM25: a word counts more the rarer it is, the more often the tool has it, and the shorter the tool's text."""

    @staticmethod
    def weigh(counts: Counts, field_weights: Floats) -> Floats:
        # A column at a time: a matrix product may round one row differently from the same row among many.
        frequencies = np.zeros(len(counts))
        for column, weight in enumerate(field_weights):
            frequencies += counts[:, column] * weight
        return frequencies

    @property
    def lengths(self) -> Floats:
        return self.index.weighted_lengths

    @cached_property
    def average_length(self) -> float:
        average = math.fsum(self.index.field_lengths * self.field_weights) / max(self.index.registry.searched_count, 1)
        return max(average, self.profile.scorer.least_average_length) or 1.0

    @cached_property
    def _length_norms(self) -> Floats:
        rules = self.profile.scorer
        if rules.form == "D":
            length_shares = rules.b * (self.lengths / self.average_length)
        else:
            length_shares = (rules.b * self.lengths) / self.average_length
        norms = rules.k1 * ((1 - rules.b) + length_shares)
        return np.maximum(norms, np.finfo(np.float64).tiny)

    def idf(self, term: str, tool_count: float) -> float:
        """The inverse document frequency of a term that so many tools hold. Explanations call it rarity."""
        return math.log(1 + (self.index.registry.searched_count - tool_count + 0.5) / (tool_count + 0.5))

    def scores(self, query: Query) -> Floats:
        all_slots = []
        all_scores = []
        for term in query.terms:
            slots, frequencies = self.index.postings(term)
            if len(slots):
                all_slots.append(slots)
                idf = self.idf(term, len(slots))
                all_scores.append(self._formula(idf, frequencies, self._length_norms[slots], query.weight(term)))
        return self._summed(all_slots, all_scores)

    def _formula(self, idf: float, frequencies: Numbers, length_norms: Numbers, weight: float = 1) -> Numbers:
        """The forms are equal on paper. Their last bits differ, and those decide near-ties."""
        rules = self.profile.scorer
        divisor = frequencies + length_norms
        if rules.form == "D" or weight != 1:
            return (weight * (idf * (frequencies * (rules.k1 + 1)))) / divisor
        if rules.form == "B":
            return ((idf * frequencies) * (rules.k1 + 1)) / divisor
        if rules.form == "C":
            return (idf * (frequencies * (rules.k1 + 1))) / divisor
        return idf * ((frequencies * (rules.k1 + 1)) / divisor)

    def factors(self, term: str, slot: int, weight: float) -> list[Explanation]:
        k1 = self.profile.scorer.k1
        length = f"length: {self.lengths.item(slot):,.0f} words, average {self.average_length:,.0f}"
        if term not in self._rarities:
            self._rarities[term] = Explanation(self._idf_label(term), self.idf(term, self.index.tools_with(term)))
        return [
            self._rarities[term],
            Explanation(f"frequency: {number(weight)}× in this tool", weight * (k1 + 1) / (weight + k1)),
            Explanation(length, (weight + k1) / (weight + self._length_norms.item(slot))),
        ]

    @cached_property
    def _rarities(self) -> dict[str, Explanation]:
        """Only for terms that some tool holds, so it never outgrows the index."""
        return {}

    def _idf_label(self, term: str) -> str:
        return f"rarity: in {self.index.tools_with(term):,} of {self.index.registry.searched_count:,} tools"


class WeightedBm25(Bm25):
    """BM25 for whole prompts: a term's weight depends on its place, its repeats and whether it is a light word."""

    @cached_property
    def _term_scores(self) -> dict[str, tuple[Ints, Floats]]:
        """Only for terms that some tool holds, so it never outgrows the index."""
        return {}

    @cached_property
    def _light_terms(self) -> frozenset[str]:
        return frozenset(self.index.analyser.normalised(list(self.profile.query.light_words)))

    def idf(self, term: str, tool_count: float) -> float:
        # A tool that has the word only in a minor field counts in part. Hundredths add up alike in any order.
        _, frequencies = self.index.postings(term)
        hundredths = np.rint(np.minimum(frequencies, 1) * 100)
        plain_idf = super().idf(term, float(hundredths.sum()) / 100)
        return math.pow(plain_idf, self.profile.scorer.rarity_power)

    def _query_weights(self, query: Query) -> dict[str, float]:
        rules = self.profile.query
        light_terms = self._light_terms
        weights = {}
        for position, (term, repeats) in enumerate(query.repeats.items()):
            weight = repeats**rules.repeat_power / (1 + rules.fade * position)
            weights[term] = weight * rules.light_weight if term in light_terms else weight
        return weights

    def term_scores(self, term: str) -> tuple[Ints, Floats] | None:
        """The slots that hold the term and what it gives each, or None if none does."""
        if term not in self._term_scores:
            slots, frequencies = self.index.postings(term)
            if not len(slots):
                return None
            scores = self._formula(self.idf(term, len(slots)), frequencies, self._length_norms[slots])
            self._term_scores[term] = slots, scores
        return self._term_scores[term]

    def scores(self, query: Query) -> Floats:
        scores = np.zeros(self.index.catalogue.slot_count)
        for term, weight in self._query_weights(query).items():
            if found := self.term_scores(term):
                slots, term_scores = found
                np.add.at(scores, slots, term_scores if weight == 1 else term_scores * weight)
        return scores

    def explain(self, query: Query, slot: int) -> list[Explanation]:
        weights = self._query_weights(query)
        parts = []
        for series, term in enumerate(query.known_terms):
            if counts := self.index.counts(term, slot):
                factors = self.factors(term, slot, self.frequency(counts))
                if weights[term] != 1:
                    why = "a word that any prompt may have" if term in self._light_terms else "its place and repeats"
                    factors.append(Explanation(f"weight in the {self.profile.ranked_text}: {why}", weights[term]))
                parts.append(product(query.spelling(term), factors, series))
        return parts


class Okapi(Bm25):
    """rank-bm25's BM25Okapi, as many home-made hosts call it. The index only says which tools to ask it about."""

    def _terms(self, texts: Iterable[str]) -> list[str]:
        """From the text of each of one tool's fields."""
        terms: list[str] = []
        for text, repeats in zip(texts, self.profile.fields.values(), strict=True):
            terms += self.index.analyser.terms(text) * int(repeats)
        return terms

    def _index_undrafted(self) -> tuple[Any, Counter[str]]:
        """The library's index, and how many tools hold each term."""
        from rank_bm25 import BM25Okapi

        corpus = list(map(self._terms, zip(*map(self.index.original_texts, self.index.fields), strict=True)))
        if any(corpus):
            library = BM25Okapi(corpus)
        else:
            # It divides by zero for a corpus with no terms, so that is built with a stand-in and emptied.
            library = BM25Okapi([["none"]])
            library.doc_freqs = [{} for _ in corpus]
            library.doc_len = [0] * len(corpus)
        return library, Counter(term for frequencies in library.doc_freqs for term in frequencies)

    @cached_property
    def _library(self) -> Any:
        """A copy of the library's index, with the drafted tools' counts swapped in.

        The library cannot update a document, and indexing again would stall every keystroke. So this sets its
        undocumented attributes and calls its private `_calc_idf`. Its version is pinned, and
        tests/ranking/test_host_rankings.py fails if the result is not that of indexing again.
        """
        registry = self.index.registry
        catalogue = registry.catalogue
        key = ("okapi", self.index.postings_key, *self.profile.fields.values())
        undrafted, undrafted_tool_counts = registry.derived(key, self._index_undrafted)
        library = copy.copy(undrafted)
        tool_counts = undrafted_tool_counts.copy()
        library.doc_freqs = undrafted.doc_freqs + [{} for _ in catalogue.added]
        library.doc_len = np.array(undrafted.doc_len + [0 for _ in catalogue.added])
        for slot in registry.changed:
            terms = self._terms(self.index.text(slot, field) for field in self.index.fields)
            tool_counts.subtract(library.doc_freqs[slot].keys())
            tool_counts.update(set(terms))
            library.doc_freqs[slot] = Counter(terms)
            library.doc_len[slot] = len(terms)
        library.k1 = self.profile.scorer.k1
        library.b = self.profile.scorer.b
        library.corpus_size = registry.searched_count
        library.avgdl = self.average_length
        library.idf = {}
        # Sorted, so that the rounding of the mean IDF does not depend on the order of the edits.
        if in_use := {term: count for term, count in tool_counts.most_common() if count > 0}:
            library._calc_idf(in_use)
        return library

    def idf(self, term: str, tool_count: float) -> float:
        return float(self._library.idf.get(term, 0))

    def scores(self, query: Query) -> Floats:
        slots = {term: self.index.postings(term)[0] for term in query.known_terms}
        scores = {term: np.array(self._library.get_batch_scores([term], slots[term].tolist())) for term in slots}
        terms = [term for term in query.terms if term in slots]
        return self._summed([slots[term] for term in terms], [scores[term] for term in terms])

    def _idf_label(self, term: str) -> str:
        label = super()._idf_label(term)
        half = self.index.registry.searched_count / 2
        if self.index.tools_with(term) == half:
            return f"{label}, exactly half, which rank-bm25 weighs at zero"
        if self.index.tools_with(term) > half:
            return f"{label}, over half, so rank-bm25 uses a quarter of the mean rarity, which can be negative"
        return label
