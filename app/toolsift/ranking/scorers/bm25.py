"""BM25: a word counts more the rarer it is, the more often the tool has it, and the shorter the tool's text."""

import math
from functools import cached_property

import numpy as np

from toolsift.ranking.arrays import Floats
from toolsift.ranking.explanation import Explanation
from toolsift.ranking.postings import Counts
from toolsift.ranking.query import Query
from toolsift.ranking.scorers.base import TermScorer
from toolsift.text.wording import number


class Bm25(TermScorer):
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
        average = math.fsum(self.index.field_lengths * self.field_weights) / max(len(self.index.catalogue), 1)
        return max(average, self.profile.scorer.least_average_length) or 1.0

    @cached_property
    def _damping(self) -> Floats:
        rules = self.profile.scorer
        damping = rules.k1 * ((1 - rules.b) + (rules.b * self.lengths) / self.average_length)
        return np.maximum(damping, np.finfo(np.float64).tiny)

    def rarity(self, term: str, holders: int) -> float:
        return math.log(1 + (len(self.index.catalogue) - holders + 0.5) / (holders + 0.5))

    def scores(self, query: Query) -> Floats:
        slots, gains = [], []
        for term in query.terms:
            holders, frequency = self.index.postings(term)
            if len(holders):
                slots.append(holders)
                gains.append(self._gain(self.rarity(term, len(holders)), frequency, self._damping[holders]))
        return self._summed(slots, gains)

    def _gain(self, rarity: float, frequency: Floats, damping: Floats) -> Floats:
        """The three forms are equal on paper. Their last bits differ, and those decide near-ties."""
        rules, divisor = self.profile.scorer, frequency + damping
        if rules.form == "B":
            return ((rarity * frequency) * (rules.k1 + 1)) / divisor
        if rules.form == "C":
            return (rarity * (frequency * (rules.k1 + 1))) / divisor
        return rarity * ((frequency * (rules.k1 + 1)) / divisor)

    def factors(self, term: str, slot: int, weight: float) -> list[Explanation]:
        """Taken from `_gain` itself: what it gives at the average length, and what this length makes of that."""
        damping = np.array([self.profile.scorer.k1, self._damping[slot]])
        at_average, here = self._gain(1, np.array([weight, weight]), damping).tolist()
        length = f"length: {self.lengths[slot]:,.0f} words, average {self.average_length:,.0f}"
        return [
            Explanation(self._rarity_label(term), self.rarity(term, self.index.tools_with(term))),
            Explanation(f"frequency: {number(weight)}× in this tool", at_average),
            Explanation(length, here / at_average),
        ]

    def _rarity_label(self, term: str) -> str:
        return f"rarity: in {self.index.tools_with(term):,} of {len(self.index.catalogue):,} tools"
