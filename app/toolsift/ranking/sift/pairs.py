"""Neighbouring words, which tell "storage account" from a text that has both somewhere."""

from itertools import pairwise

import numpy as np

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.ranking.explanation import Evidence, Explanation
from toolsift.ranking.profile import Profile
from toolsift.ranking.query import Query
from toolsift.ranking.scorers.weighted import WeightedBm25


class Pairs:
    """A second index whose terms are pairs, so that drafts are laid over it as over the first."""

    def __init__(self, catalogue: DraftedCatalogue, profile: Profile) -> None:
        fields = {field: profile.fields.get(field, 0) for field in ("name", "description")}
        text = profile.text.model_copy(update={"pairs": True})
        self._scorer = WeightedBm25(catalogue, profile.model_copy(update={"fields": fields, "text": text}))

    def evidence(self, query: Query, weight: float) -> Evidence:
        pairs = {f"{first} {second}": (first, second) for first, second in pairwise(query.terms)}
        values = np.zeros(self._scorer.index.catalogue.slots)
        for pair in pairs:
            if found := self._scorer.gains(pair):
                np.add.at(values, found[0], found[1] * weight)

        def factors(slot: int) -> list[Explanation]:
            held = [terms for pair, terms in pairs.items() if self._scorer.index.counts(pair, slot)]
            label = ", ".join(" ".join(map(query.spelling, terms)) for terms in held)
            return [Explanation(f"BM25 of {label}", float(values[slot]) / weight), Explanation("weight", weight)]

        return Evidence("word pairs", values, factors)
