"""Scorers that only ask whether a word is there."""

import numpy as np

from toolsift.ranking.arrays import Floats
from toolsift.ranking.explanation import Explanation, total
from toolsift.ranking.fields import FIELDS
from toolsift.ranking.postings import Counts
from toolsift.ranking.profile import FieldName
from toolsift.ranking.query import Query
from toolsift.ranking.scorers.base import Scorer, TermScorer
from toolsift.text.wording import quoted


class FieldOverlap(Scorer):
    """Each field that holds a term adds that field's weight, however often it holds it."""

    @staticmethod
    def weigh(counts: Counts, field_weights: Floats) -> Floats:
        return np.asarray(((counts > 0) * field_weights).sum(axis=1))

    def series(self, query: Query) -> list[str]:
        return [FIELDS[field].label for field in self.index.fields]

    def series_of(self, query: Query, field: FieldName, term: str) -> int:
        return self.index.fields.index(field if field in self.index.fields else "registered_name")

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


class WordOverlap(TermScorer):
    """A term counts once, at the weight of the best field that holds it."""

    @staticmethod
    def weigh(counts: Counts, field_weights: Floats) -> Floats:
        return np.asarray(((counts > 0) * field_weights).max(axis=1))

    def factors(self, term: str, slot: int, weight: float) -> list[Explanation]:
        return [Explanation("present: rarity and repeats do not count", weight)]
