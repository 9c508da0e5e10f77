"""Puts a profile's parts together over a catalogue."""

import math
from functools import cached_property

import numpy as np

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.errors import ToolsiftError
from toolsift.ranking.admission import Admission, half_the_words, rarest_word
from toolsift.ranking.arrays import Codes, Mask
from toolsift.ranking.naming import Named, Names
from toolsift.ranking.ordering import catalogue_places, name_places
from toolsift.ranking.profile import Profile, VerbRules
from toolsift.ranking.query import Query
from toolsift.ranking.scorers.base import Scorer
from toolsift.ranking.scorers.bm25 import Bm25
from toolsift.ranking.scorers.overlap import FieldOverlap, WordOverlap
from toolsift.ranking.scorers.weighted import WeightedBm25
from toolsift.ranking.selection import Scoring, Selection
from toolsift.ranking.semantic.meaning import Meaning
from toolsift.ranking.semantic.queue import EmbeddingQueue
from toolsift.ranking.sift.evidence import Witness
from toolsift.ranking.verb_gate import Fit, VerbFit, conflict_reason, tool_verbs
from toolsift.ranking.verbs import Verb, intents_of

_FITS_KEPT = 24


def _scorer(kind: str) -> type[Scorer]:
    if kind == "okapi":
        from toolsift.ranking.scorers.okapi import Okapi

        return Okapi
    if kind == "weighted-bm25":
        return WeightedBm25
    scorers: dict[str, type[Scorer]] = {"field-overlap": FieldOverlap, "word-overlap": WordOverlap, "bm25": Bm25}
    return scorers[kind]


class Ranker:
    """Cheap to make: the index belongs to the catalogue, and only drafted tools are analysed anew.

    The queue matters only to a profile that uses embeddings. Without one, the ranker waits for the model.
    With one, it ranks by the vectors that are in memory and queues the rest.
    """

    def __init__(self, catalogue: DraftedCatalogue, profile: Profile, queue: EmbeddingQueue | None = None) -> None:
        self.catalogue = catalogue
        self.profile = profile
        self.queue = queue
        self.scorer = _scorer(profile.scorer.kind)(catalogue, profile)
        self._places = name_places(catalogue) if profile.ties == "name" else catalogue_places(catalogue)
        self._fits: dict[frozenset[Verb], VerbFit] = {}
        self._meaning = Meaning(catalogue, profile.meaning, queue) if profile.meaning else None

    def with_catalogue(self, catalogue: DraftedCatalogue) -> "Ranker":
        """A ranker with the same profile and queue."""
        return Ranker(catalogue, self.profile, self.queue)

    @cached_property
    def verbs(self) -> Codes:
        return tool_verbs(self.catalogue)

    @cached_property
    def _names(self) -> Names:
        return Names(self.catalogue, self.profile.registered_name)

    @cached_property
    def _witness(self) -> Witness:
        return Witness(self.scorer.index, self.profile)

    def select(self, prompt: str, top: int | None = None) -> Selection:
        if top is not None and top < 1:
            raise ToolsiftError(f"The number of tools to send must be at least 1, not {top}.")
        query = Query(prompt, self.profile.query, self.scorer.index)
        scoring = Scoring(self.scorer.scores(query))
        if self.profile.evidence:
            self._witness.add_to(scoring, query, self.profile.evidence)
        if self.profile.verbs:
            self._apply_verbs(scoring, prompt, self.profile.verbs)
        if query.terms:
            self._apply_names(scoring, prompt.strip().lower())
            self._apply_word_rules(scoring, query)
        scorer = self._meaning.fuse(scoring, self.scorer, prompt) if self._meaning else self.scorer
        return Selection(scorer, query, top or self.profile.top, scoring, self._places, self.queue)

    def _apply_verbs(self, scoring: Scoring, prompt: str, rules: VerbRules) -> None:
        intents = scoring.intents = intents_of(prompt)
        fit = scoring.fit = self._fit(frozenset([cue.verb for cue in intents]), rules)
        if not intents:
            return
        tool = self.catalogue.tool
        if rules.gate:
            scoring.admissions.append(
                Admission(fit.passes, lambda slot: conflict_reason(tool(slot).name, intents), False)
            )
        if self.profile.admission.require_match:
            # A tool with no bonus either has no score, and is not what this rule removes.
            passes: Mask = np.logical_or(scoring.scores > 0, fit.bonus <= 0)
            scoring.admissions.append(Admission(passes, lambda _: "it scores on its verb alone", True))
        scoring.scores += fit.bonus
        scoring.first = fit.fits == int(Fit.EXACT) if rules.exact_first else None

    def _fit(self, intents: frozenset[Verb], rules: VerbRules) -> VerbFit:
        if intents not in self._fits:
            if len(self._fits) == _FITS_KEPT:
                self._fits.clear()
            self._fits[intents] = VerbFit(self.verbs, intents, rules)
        return self._fits[intents]

    def _apply_names(self, scoring: Scoring, text: str) -> None:
        rules = self.profile.names
        if rules.exact_first and (slots := self._names.equal_to(text)):
            scoring.named = Named(slots, math.inf, "exact name")
        elif rules.substring_score and scoring.scores.max(initial=0) <= 0:
            scoring.named = Named(self._names.containing(text), rules.substring_score, "part of the name")
        if scoring.named:
            scoring.scores[scoring.named.slots] = scoring.named.score
            if scoring.first is not None:
                scoring.first[scoring.named.slots] = True

    def _apply_word_rules(self, scoring: Scoring, query: Query) -> None:
        rules, index = self.profile.admission, self.scorer.index
        if not (rules.rarest_word or rules.half_the_words):
            return
        # A tool with no score is not one that these rules removed.
        exempt: Mask = scoring.scores <= 0
        if scoring.named:
            exempt[scoring.named.slots] = True
        if rules.rarest_word:
            scoring.admissions.append(rarest_word(query, index, exempt))
        if rules.half_the_words and (admission := half_the_words(query, index, exempt)):
            scoring.admissions.append(admission)
