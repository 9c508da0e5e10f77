"""What every scorer has in common."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence

import numpy as np

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.ranking.arrays import Floats, Ints
from toolsift.ranking.explanation import Explanation, product
from toolsift.ranking.index import Index, Weighting
from toolsift.ranking.postings import Counts
from toolsift.ranking.profile import FieldName, Profile
from toolsift.ranking.query import Query


class Scorer(ABC):
    def __init__(self, catalogue: DraftedCatalogue, profile: Profile) -> None:
        self.profile = profile
        self.field_weights = np.array(list(profile.fields.values()), np.float64)
        weighting = Weighting((type(self), *profile.fields.values()), self.weigh, self.field_weights)
        self.index = Index(catalogue, profile, weighting)

    @staticmethod
    @abstractmethod
    def weigh(counts: Counts, field_weights: Floats) -> Floats:
        """A term's weight in a tool, from its count in each field."""

    def scores(self, query: Query) -> Floats:
        """A new array, which the caller may add to."""
        postings = [self.index.postings(term) for term in query.terms]
        return self._summed([slots for slots, _ in postings], [weights for _, weights in postings])

    @abstractmethod
    def series(self, query: Query) -> list[str]:
        """The labels of the components that a score can have."""

    @abstractmethod
    def series_of(self, query: Query, field: FieldName, term: str) -> int: ...

    @abstractmethod
    def explain(self, query: Query, slot: int) -> list[Explanation]:
        """A node for each component."""

    def component_values(self, query: Query, label: str) -> Floats:
        """One component of every tool's score. Slow beside `scores`, and meant for sorting by it."""
        values = np.zeros(self.index.catalogue.slots)
        for slot in self.scores(query).nonzero()[0].tolist():
            values[slot] = sum(part.value for part in self.explain(query, slot) if part.label == label)
        return values

    def _summed(self, slots: Sequence[Ints], values: Sequence[Floats]) -> Floats:
        scores = np.zeros(self.index.catalogue.slots)
        # A term at a time, as hosts add them, so that even the last bit agrees with theirs.
        for holders, gains in zip(slots, values, strict=True):
            np.add.at(scores, holders, gains)
        return scores


class TermScorer(Scorer):
    """A score with a component for each of the prompt's terms."""

    def series(self, query: Query) -> list[str]:
        return [query.spelling(term) for term in query.known_terms]

    def series_of(self, query: Query, field: FieldName, term: str) -> int:
        return query.known_terms.index(term)

    def explain(self, query: Query, slot: int) -> list[Explanation]:
        repeats, parts = Counter(query.terms), []
        for series, term in enumerate(query.known_terms):
            counts = self.index.counts(term, slot)
            if counts and (weight := float(self.weigh(np.array([counts]), self.field_weights)[0])):
                factors = self.factors(term, slot, weight)
                if repeats[term] > 1:
                    factors.append(Explanation("times in the prompt", repeats[term]))
                parts.append(product(query.spelling(term), factors, series))
        return parts

    @abstractmethod
    def factors(self, term: str, slot: int, weight: float) -> list[Explanation]: ...
