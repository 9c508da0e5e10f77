"""Brings what the words scored to the scale of a cosine, in the explanation as in the score."""

import copy
import math
from dataclasses import replace

from toolsift.ranking.arrays import Floats
from toolsift.ranking.explanation import Evidence, Explanation, product
from toolsift.ranking.postings import Counts
from toolsift.ranking.profile import FieldName
from toolsift.ranking.query import Query
from toolsift.ranking.scorers.base import Scorer
from toolsift.ranking.selection import Scoring

_LABEL = "share for words, over the best word score"


def scale(scoring: Scoring, factor: float) -> None:
    """With a factor of 0, nothing is left of the words."""

    def scaled(evidence: Evidence) -> Evidence:
        return evidence._replace(
            values=evidence.values * factor, factors=lambda slot: [*evidence.factors(slot), Explanation(_LABEL, factor)]
        )

    if not factor:
        scoring.scores[:] = 0
        scoring.evidence, scoring.named, scoring.first, scoring.fit = [], None, None, None
        return
    scoring.scores *= factor
    scoring.evidence = [scaled(each) for each in scoring.evidence]
    if scoring.named and math.isfinite(scoring.named.score):
        scoring.named = scoring.named._replace(score=scoring.named.score * factor)
    if scoring.fit:
        scoring.fit = copy.copy(scoring.fit)
        scoring.fit.bonus = scoring.fit.bonus * factor


def _times(part: Explanation, factor: float) -> Explanation:
    if part.operator == "sum":
        return replace(part, value=part.value * factor, children=tuple(_times(each, factor) for each in part.children))
    factors = part.children or (replace(part, series=None),)
    return product(part.label, [*factors, Explanation(_LABEL, factor)], part.series)


class ScaledScorer(Scorer):
    """A scorer as one prompt's selection sees it."""

    def __init__(self, scorer: Scorer, factor: float, evidence: list[Evidence]) -> None:
        self.profile, self.field_weights, self.index = scorer.profile, scorer.field_weights, scorer.index
        self._scorer, self._factor, self._evidence = scorer, factor, evidence

    @staticmethod
    def weigh(counts: Counts, field_weights: Floats) -> Floats:
        raise NotImplementedError("The index was weighed by the scorer within.")

    def scores(self, query: Query) -> Floats:
        return self._scorer.scores(query) * self._factor

    def series(self, query: Query) -> list[str]:
        return self._scorer.series(query)

    def series_of(self, query: Query, field: FieldName, term: str) -> int:
        return self._scorer.series_of(query, field, term)

    def explain(self, query: Query, slot: int) -> list[Explanation]:
        return [_times(part, self._factor) for part in self._scorer.explain(query, slot)] if self._factor else []

    def component_values(self, query: Query, label: str) -> Floats:
        values = next((each.values for each in self._evidence if each.label == label), None)
        return self._scorer.component_values(query, label) * self._factor if values is None else values
