"""BM25 for whole prompts, in which not every word matters as much as the next."""

import math
from collections import Counter
from functools import cached_property

import numpy as np

from toolsift.ranking.arrays import Floats, Ints
from toolsift.ranking.explanation import Explanation, product
from toolsift.ranking.query import Query
from toolsift.ranking.scorers.bm25 import Bm25


class WeightedBm25(Bm25):
    @cached_property
    def _gains(self) -> dict[str, tuple[Ints, Floats]]:
        """Only for terms that some tool holds, so it never outgrows the index."""
        return {}

    @cached_property
    def _light_terms(self) -> frozenset[str]:
        return frozenset(self.index.analyser.normalised(list(self.profile.query.light_words)))

    def rarity(self, term: str, holders: int) -> float:
        # A tool that has the word only in a minor field counts in part. Hundredths add up alike in any order.
        held = float(np.rint(np.minimum(self.index.postings(term)[1], 1) * 100).sum()) / 100
        plain = math.log(1 + (len(self.index.catalogue) - held + 0.5) / (held + 0.5))
        return math.pow(plain, self.profile.scorer.rarity_power)

    def _emphases(self, query: Query) -> dict[str, float]:
        rules, light, emphases = self.profile.query, self._light_terms, {}
        for place, (term, repeats) in enumerate(Counter(query.terms).items()):
            emphasis = repeats**rules.repeat_power / (1 + rules.fade * place)
            emphases[term] = emphasis * rules.light_weight if term in light else emphasis
        return emphases

    def gains(self, term: str) -> tuple[Ints, Floats] | None:
        """The slots that hold the term and what each gains by it, if any does."""
        if term not in self._gains:
            holders, frequency = self.index.postings(term)
            if not len(holders):
                return None
            self._gains[term] = holders, self._gain(self.rarity(term, len(holders)), frequency, self._damping[holders])
        return self._gains[term]

    def scores(self, query: Query) -> Floats:
        scores = np.zeros(self.index.catalogue.slots)
        for term, emphasis in self._emphases(query).items():
            if found := self.gains(term):
                np.add.at(scores, found[0], found[1] * emphasis)
        return scores

    def explain(self, query: Query, slot: int) -> list[Explanation]:
        emphases, parts = self._emphases(query), []
        for series, term in enumerate(query.known_terms):
            if counts := self.index.counts(term, slot):
                factors = self.factors(term, slot, float(self.weigh(np.array([counts]), self.field_weights)[0]))
                if emphases[term] != 1:
                    why = "a word of any request" if term in self._light_terms else "its place and repeats"
                    factors.append(Explanation(f"weight in the prompt: {why}", emphases[term]))
                parts.append(product(query.spelling(term), factors, series))
        return parts
