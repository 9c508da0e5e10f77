"""How the words that a prompt and a tool share become a score."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.ranking.arrays import Floats, Ints
from toolsift.ranking.explanation import Explanation, total
from toolsift.ranking.fields import FIELDS
from toolsift.ranking.index import Index, Weighting
from toolsift.ranking.postings import Counts
from toolsift.ranking.profile import FieldName, Profile
from toolsift.ranking.query import Query
from toolsift.wording import quoted


class Scorer(ABC):
    def __init__(self, catalogue: DraftedCatalogue, profile: Profile) -> None:
        self.profile = profile
        self.field_weights = np.array(list(profile.fields.values()), np.float64)
        weighting = Weighting((type(self), *profile.fields.values()), self.weigh)
        self.index = Index(catalogue, profile, weighting)

    @abstractmethod
    def weigh(self, counts: Counts) -> Floats:
        """A term's weight in a tool, from its count in each field."""

    @abstractmethod
    def scores(self, query: Query) -> Floats:
        """A new array, which the caller may add to."""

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
        if slots:
            # This adds in the order given, as hosts do, so even the last bit agrees with theirs.
            np.add.at(scores, np.concatenate(slots), np.concatenate(values))
        return scores


class FieldOverlap(Scorer):
    """Each field that holds a term adds that field's weight, however often it holds it."""

    def weigh(self, counts: Counts) -> Floats:
        return np.asarray(((counts > 0) * self.field_weights).sum(axis=1))

    def scores(self, query: Query) -> Floats:
        postings = [self.index.postings(term) for term in query.terms]
        return self._summed([slots for slots, _ in postings], [weights for _, weights in postings])

    def series(self, query: Query) -> list[str]:
        return [FIELDS[field].label for field in self.index.fields]

    def series_of(self, query: Query, field: FieldName, term: str) -> int:
        return self.index.fields.index(field)

    def explain(self, query: Query, slot: int) -> list[Explanation]:
        held = [(term, counts) for term in query.terms if (counts := self.index.counts(term, slot))]
        return [
            total(
                FIELDS[field].label,
                [Explanation(quoted(query.spelling(term)), weight) for term, counts in held if counts[column]],
                series=column,
            )
            for column, (field, weight) in enumerate(self.profile.fields.items())
        ]


SCORERS: dict[str, type[Scorer]] = {"field-overlap": FieldOverlap}
