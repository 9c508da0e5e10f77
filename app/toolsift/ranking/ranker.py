"""Puts a profile's parts together over a catalogue."""

from functools import cached_property

import numpy as np

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.errors import ToolsiftError
from toolsift.ranking.admission import Admission
from toolsift.ranking.arrays import Codes, Floats, Mask
from toolsift.ranking.ordering import catalogue_places
from toolsift.ranking.profile import Profile, VerbRules
from toolsift.ranking.query import Query
from toolsift.ranking.scorers import SCORERS
from toolsift.ranking.selection import Selection
from toolsift.ranking.verb_gate import Fit, VerbFit, conflict_reason, tool_verbs
from toolsift.ranking.verbs import Cue, Verb, intents_of

_FITS_KEPT = 24


class Ranker:
    """Cheap to make: the index belongs to the catalogue, and only drafted tools are analysed anew."""

    def __init__(self, catalogue: DraftedCatalogue, profile: Profile) -> None:
        self.catalogue = catalogue
        self.profile = profile
        self.scorer = SCORERS[profile.scorer.kind](catalogue, profile)
        self._places = catalogue_places(catalogue)
        self._fits: dict[frozenset[Verb], VerbFit] = {}

    @cached_property
    def verbs(self) -> Codes:
        return tool_verbs(self.catalogue)

    def select(self, prompt: str, top: int | None = None) -> Selection:
        if top is not None and top < 1:
            raise ToolsiftError(f"The number of tools to send must be at least 1, not {top}.")
        query = Query(prompt, self.profile.query, self.scorer.index)
        scores = self.scorer.scores(query)
        intents: list[Cue] = []
        admissions: list[Admission] = []
        fit, first = None, None
        if rules := self.profile.verbs:
            intents = intents_of(prompt)
            fit = self._fit(frozenset([cue.verb for cue in intents]), rules)
            if intents:
                admissions += self._verb_admissions(rules, fit, intents, scores)
                scores += fit.bonus
                first = fit.fits == int(Fit.EXACT) if rules.exact_first else None
        return Selection(
            self.scorer, query, top or self.profile.top, scores, self._places, admissions, intents, fit, first
        )

    def _fit(self, intents: frozenset[Verb], rules: VerbRules) -> VerbFit:
        if intents not in self._fits:
            if len(self._fits) == _FITS_KEPT:
                self._fits.clear()
            self._fits[intents] = VerbFit(self.verbs, intents, rules)
        return self._fits[intents]

    def _verb_admissions(
        self, rules: VerbRules, fit: VerbFit, intents: list[Cue], word_scores: Floats
    ) -> list[Admission]:
        catalogue, admissions = self.catalogue, []
        if rules.gate:
            admissions.append(
                Admission(fit.passes, lambda slot: conflict_reason(catalogue.tool(slot).name, intents), False)
            )
        if self.profile.admission.require_match:
            # A tool with no bonus either has no score, and is not what this rule removes.
            passes: Mask = np.logical_or(word_scores > 0, fit.bonus <= 0)
            admissions.append(Admission(passes, lambda _: "it scores on its verb alone", True))
        return admissions
