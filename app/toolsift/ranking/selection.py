"""The Selection: what a host does with one prompt."""

import dataclasses
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np

from toolsift.ranking.arrays import Codes, Floats, Ints, Mask
from toolsift.ranking.direct import DirectMatch
from toolsift.ranking.explanation import Boost, Component, Explanation, Mark, product
from toolsift.ranking.fields import reads
from toolsift.ranking.gates import GateResult
from toolsift.ranking.ordering import TieOrder, best, ordered
from toolsift.ranking.profile import FieldName
from toolsift.ranking.query import Query
from toolsift.ranking.registration import readable_start
from toolsift.ranking.scorers import Scorer
from toolsift.ranking.semantic.queue import EmbeddingQueue
from toolsift.ranking.verbs import Cue, VerbFit, verb_of

_ABOVE_ANY_SCORE = 1e12
# Puts a score above all that are not multiplied by it. A power of two, so that no bit of the score is lost.
_LIFT = 2.0**200


class Stage(IntEnum):
    """How far a tool got. Every slot is at exactly one."""

    SENT = 0
    BELOW_CUT = 1
    NO_SCORE = 2
    GATED = 3
    # By a draft, so that it is no longer part of the catalogue.
    REMOVED = 4

    @property
    def id(self) -> str:
        return self.name.lower().replace("_", "-")

    @property
    def label(self) -> str:
        return ("Sent", "Below the cut", "No score", "Gated out", "Removed")[self]


_STAGES: list[Stage] = list(Stage)


class NameMatch(NamedTuple):
    """Tools whose score comes from their whole name, in place of any other score."""

    slots: list[int]
    score: float
    label: str


@dataclasses.dataclass(slots=True)
class Scoring:
    """One prompt's scores while a Ranker works them out. Each of its steps changes this in place."""

    scores: Floats
    gates: list[GateResult] = dataclasses.field(default_factory=list)
    verb_cues: Sequence[Cue] = ()
    fit: VerbFit | None = None
    # Tools that come before all others that score.
    ranked_first: Mask | None = None
    name_match: NameMatch | None = None
    boosts: list[Boost] = dataclasses.field(default_factory=list)
    # Tools that come before even those, since the prompt is their name.
    leaders: list[int] = dataclasses.field(default_factory=list)
    direct: DirectMatch | None = None
    # Whether the host returns every tool that it searches, though none has a score.
    admits_all: bool = False

    def add(self, boost: Boost) -> None:
        self.boosts.append(boost)
        boost.add_to(self.scores)


def _sort_scores(scoring: Scoring) -> Floats:
    """What tools are ordered by: the score, lifted above all others for those that are ranked first.

    They are finite, so that multiplying by a mask is safe. That is several times faster than selecting by it.
    """
    scores = scoring.scores
    if scoring.name_match:
        scores = np.minimum(scores, _ABOVE_ANY_SCORE)
    if scoring.ranked_first is not None:
        is_lifted = scoring.ranked_first & (scores > 0)
        scores = scores + is_lifted * scores * _LIFT
    if scoring.leaders:
        scores = scores.copy()
        scores[scoring.leaders] *= _LIFT**2
    return scores


class Selection:
    """What `Ranker.select` answers: every tool's score and stage for one prompt, and the tools that are sent.

    `sent` is worked out at once, and the rest when it is first asked for.
    """

    def __init__(
        self,
        scorer: Scorer,
        query: Query,
        top: int,
        scoring: Scoring,
        tie_order: TieOrder,
        queue: EmbeddingQueue | None,
    ) -> None:
        self.scorer = scorer
        self.catalogue = scorer.index.catalogue
        self.registry = scorer.index.registry
        self.profile = scorer.profile
        # That of the ranker which made this, for any ranker that is derived from it.
        self.queue = queue
        self.query = query
        self.top = top
        self.scores = scoring.scores
        self.verb_cues = scoring.verb_cues
        self.fit = scoring.fit
        self._name_match = scoring.name_match
        self.boosts = scoring.boosts
        self._tie_order = tie_order
        self._gates = scoring.gates
        self._reads: dict[FieldName, bool] = {}
        # The tools that the host sends before any search. They are not in `sent` unless the search names them.
        self.up_front = self.registry.up_front
        # Set if the search asks for tools by name, and is not scored.
        self.direct = scoring.direct
        self.leaders = scoring.leaders
        self.admits_all = scoring.admits_all
        self._ranked_first = scoring.ranked_first
        if not self.direct and self.registry.searched_count < len(self.scores):
            self.scores[~self.registry.is_searched] = 0
        self._sort_scores: Floats = (
            self.registry.is_searched.astype(float) if self.admits_all else _sort_scores(scoring)
        )
        # Which tools pass every gate, if there are any, and the sort scores with the others at 0.
        self._passes_gates: Mask | None = None
        self._gated_scores = self._sort_scores
        if self._gates:
            self._passes_gates = reduce(np.logical_and, [each.passes for each in self._gates])
            self._gated_scores = self._sort_scores * self._passes_gates
        self.sent: list[int] = best(self._gated_scores, top, tie_order).tolist()

    @property
    def is_blank(self) -> bool:
        return not self.query.prompt.strip()

    @property
    def fallback(self) -> bool:
        """Whether the host distrusts so thin a result, and sends the whole catalogue instead."""
        return len(self.sent) < self.profile.send_all_below

    def is_sent(self, slot: int) -> bool:
        """Whether the model gets the tool, from this search or before any."""
        return slot in self.up_front or slot in self.sent

    def why_dropped(self, slot: int) -> str:
        """A clause if the host never loads the tool, and else empty."""
        return self.registry.dropped.get(slot, "")

    @cached_property
    def stages(self) -> Codes:
        stages = np.where(self._gated_scores > 0, np.uint8(Stage.BELOW_CUT), np.uint8(Stage.NO_SCORE))
        if self._passes_gates is not None:
            stages[~self._passes_gates] = Stage.GATED
        stages[list(self.registry.dropped)] = Stage.GATED
        stages[[*self.sent, *self.up_front]] = Stage.SENT
        stages[self.catalogue.removed] = Stage.REMOVED
        return stages

    def stage(self, slot: int) -> Stage:
        return _STAGES[int(self.stages[slot])]

    @cached_property
    def counts(self) -> dict[Stage, int]:
        return {stage: int(np.count_nonzero(self.stages == int(stage))) for stage in Stage}

    @property
    def gated(self) -> int:
        return self.counts[Stage.GATED]

    @cached_property
    def ranked(self) -> Ints:
        """Every tool that has a rank, sent or below the cut, best first."""
        return ordered(self._gated_scores > 0, self._sort_scores, self._tie_order)

    @cached_property
    def order(self) -> Ints:
        """Every slot: by stage, and best first within each."""
        is_only_up_front = self.stages == int(Stage.SENT)
        is_only_up_front[self.sent] = False
        ranked = self.ranked[: len(self.sent)], self._tie_order.among(is_only_up_front), self.ranked[len(self.sent) :]
        later = (Stage.NO_SCORE, Stage.GATED, Stage.REMOVED)
        rest = [ordered(self.stages == int(stage), self._sort_scores, self._tie_order) for stage in later]
        return np.concatenate([*ranked, *rest])

    @cached_property
    def ranks(self) -> Ints:
        """From 1, and 0 for a tool that has none."""
        ranks = np.zeros(self.catalogue.slot_count, np.intp)
        ranks[self.ranked] = np.arange(1, len(self.ranked) + 1)
        return ranks

    def rank(self, slot: int) -> int | None:
        return self._rank_by(self._gated_scores, slot)

    def ungated_rank(self, slot: int) -> int | None:
        """The rank that the tool would have if no rule removed any tool."""
        return self._rank_by(self._sort_scores, slot)

    def _rank_by(self, sort_scores: Floats, slot: int) -> int | None:
        own = sort_scores[slot]
        if own <= 0:
            return None
        places = self._tie_order.places
        ties = sort_scores == own
        ties_ahead = ties[:slot] if places is None else ties & (places < places[slot])
        return int(1 + np.count_nonzero(sort_scores > own) + np.count_nonzero(ties_ahead))

    def failed_gate(self, slot: int) -> GateResult | None:
        """The first gate that removed the tool. None for one that is dropped on loading, which meets no gate."""
        if self.why_dropped(slot):
            return None
        return next((gate for gate in self._gates if not gate.passes[slot]), None)

    @cached_property
    def series(self) -> list[str]:
        """The label of each component that a score can have. A component's position here picks its colour."""
        labels = self.scorer.series(self.query) + [boost.label for boost in self.boosts]
        if self._name_match and self._name_match.slots:
            labels.append(self._name_match.label)
        if self.fit:
            labels.append("verb")
        return labels

    @property
    def verb_series(self) -> int:
        """The verb bonus's position in `series`, which picks its colour."""
        return len(self.series) - 1

    def is_ranked_first(self, slot: int) -> bool:
        """Whether it is in the class that comes before all other tools, whatever their scores."""
        return self._ranked_first is not None and bool(self._ranked_first[slot])

    @cached_property
    def _named_slots(self) -> frozenset[int]:
        return frozenset(self._name_match.slots if self._name_match else ())

    def name_match(self, slot: int) -> NameMatch | None:
        """The rule that scored the tool by its whole name, if one did."""
        return self._name_match if slot in self._named_slots else None

    def explain(self, slot: int) -> Explanation:
        parts = self._parts(slot, lambda boost, series: product(boost.label, boost.factors(slot), series))
        if self.fit and self._has_own_score(slot):
            bonus = Explanation(self.fit.label(slot), float(self.fit.bonus[slot]))
            parts.append(Explanation("verb", bonus.value, "sum", (bonus,), self.verb_series))
        return Explanation("score", float(self.scores[slot]), "sum", tuple(parts))

    def components(self, slot: int) -> list[Component]:
        """The top level of `explain`. Every row on screen asks, so no boost's or verb's reasons are worked out."""
        parts = self._parts(
            slot, lambda boost, series: Explanation(boost.label, float(boost.values[slot]), series=series)
        )
        components = [Component(part.label, part.value, part.series or 0) for part in parts]
        if self.fit and self._has_own_score(slot):
            components.append(Component("verb", self.fit.bonus.item(slot), self.verb_series))
        return components

    def _has_own_score(self, slot: int) -> bool:
        return slot not in self._named_slots and self.registry.is_searched.item(slot)

    def _parts(self, slot: int, explain_boost: Callable[[Boost, int], Explanation]) -> list[Explanation]:
        """All but the verb's."""
        if not self._has_own_score(slot):
            match = self.name_match(slot)
            return [Explanation(match.label, match.score, series=self.series.index(match.label))] if match else []
        parts = self.scorer.explain(self.query, slot)
        for series, each in enumerate(self.boosts, self._scorer_series_count):
            if each.values[slot]:
                parts.append(explain_boost(each, series))
        return parts

    @cached_property
    def _scorer_series_count(self) -> int:
        return len(self.scorer.series(self.query))

    def component_values(self, label: str) -> Floats:
        """One component of every tool's score."""
        for each in self.boosts:
            if each.label == label:
                return each.values
        values = self.fit.bonus if label == "verb" and self.fit else self.scorer.component_values(self.query, label)
        if self._name_match:
            values = values.copy()
            values[self._name_match.slots] = self._name_match.score if label == self._name_match.label else 0
        return values

    @cached_property
    def highest_score(self) -> float:
        """What a full bar stands for."""
        return float(self.scores.max(initial=0, where=np.isfinite(self.scores))) or 1.0

    def matched_terms(self, slot: int) -> list[str]:
        return [term for term in self.query.known_terms if self.scorer.index.holds(term, slot)]

    def on_verb_alone(self, slot: int) -> bool:
        if self.fit is None or self.scores[slot] <= 0:
            return False
        return not self.matched_terms(slot) and not self.name_match(slot)

    def marks(self, text: str, field: FieldName) -> list[Mark]:
        """The words of a tool's text that match, if the profile reads that field at all."""
        if field not in self._reads:
            self._reads[field] = reads(self.profile, field)
        if not self._reads[field] or not self.query.terms:
            return []
        if field in ("description", "search_hint"):
            text = readable_start(text, self.profile.loading)
        tokens = self.scorer.index.matches_in(text, field, self._known_terms)
        return [Mark(start, end, self.scorer.series_of(self.query, field, term)) for start, end, term in tokens]

    @cached_property
    def _known_terms(self) -> frozenset[str]:
        return frozenset(self.query.known_terms)

    def name_marks(self, slot: int) -> list[Mark]:
        """The matched words of the name, and its verb where that earns something and is not one of them."""
        name = self.catalogue.tool(slot).name
        marks = self.marks(name, "name") if self.registry.is_searched[slot] else []
        if self.fit and self.fit.bonus[slot] > 0:
            cue = verb_of(name)
            if all(mark.start != cue.start for mark in marks):
                marks.append(Mark(cue.start, cue.start + len(cue.word), self.verb_series))
        return sorted(marks)

    @cached_property
    def sent_tokens(self) -> int:
        """An estimate for what the ranker chose and what is sent up front, whether or not the host then falls back."""
        return sum(self.catalogue.tool(slot).estimated_tokens for slot in self.up_front.union(self.sent))
