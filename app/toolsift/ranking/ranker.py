"""The Ranker, which runs a profile's scorer, boosts, gates and embeddings in turn."""

import math
from functools import cached_property

import numpy as np

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.errors import ToolsiftError
from toolsift.ranking.arrays import Codes, Mask
from toolsift.ranking.boosts import Booster
from toolsift.ranking.gates import GateResult, half_the_words, rarest_word
from toolsift.ranking.index import NameIndex
from toolsift.ranking.ordering import catalogue_order, name_order
from toolsift.ranking.profile import Profile, VerbRules
from toolsift.ranking.query import Query
from toolsift.ranking.scorers import SCORERS
from toolsift.ranking.selection import NameMatch, Scoring, Selection
from toolsift.ranking.semantic.fusion import CosineFusion
from toolsift.ranking.semantic.queue import EmbeddingQueue
from toolsift.ranking.verbs import Fit, Verb, VerbFit, conflict_reason, tool_verbs, verb_cues_of

_FITS_KEPT = 24


class Ranker:
    """Ranks prompts over one catalogue as one profile says.

    It is cheap to make: the index belongs to the catalogue, and only drafted tools are analysed anew.

    The queue matters only to a profile that uses embeddings. Without one, the ranker waits for the model.
    With one, it ranks by the vectors that are in memory and queues the rest.
    """

    def __init__(self, catalogue: DraftedCatalogue, profile: Profile, queue: EmbeddingQueue | None = None) -> None:
        self.catalogue = catalogue
        self.profile = profile
        self.queue = queue
        self.scorer = SCORERS[profile.scorer.kind](catalogue, profile)
        self._tie_order = name_order(catalogue) if profile.ties == "name" else catalogue_order(catalogue)
        self._fits: dict[frozenset[Verb], VerbFit] = {}
        self._fusion = CosineFusion(catalogue, profile.meaning, queue) if profile.meaning else None

    def with_catalogue(self, catalogue: DraftedCatalogue) -> "Ranker":
        """A ranker with the same profile and queue."""
        return Ranker(catalogue, self.profile, self.queue)

    @cached_property
    def verbs(self) -> Codes:
        return tool_verbs(self.catalogue)

    @cached_property
    def _names(self) -> NameIndex:
        return NameIndex(self.catalogue, self.profile.registered_name)

    @cached_property
    def _booster(self) -> Booster:
        return Booster(self.scorer.index, self.profile)

    def select(self, prompt: str, top: int | None = None) -> Selection:
        if top is not None and top < 1:
            raise ToolsiftError(f"The number of tools to send must be at least 1, not {top}.")
        query = Query(prompt, self.profile.query, self.scorer.index)
        scoring = Scoring(self.scorer.scores(query))
        if self.profile.evidence:
            self._booster.add_boosts(scoring, query, self.profile.evidence)
        if self.profile.verbs:
            self._apply_verbs(scoring, prompt, self.profile.verbs)
        if query.terms:
            self._apply_names(scoring, prompt.strip().lower())
            self._apply_word_rules(scoring, query)
        scorer = self._fusion.fuse(scoring, self.scorer, prompt) if self._fusion else self.scorer
        return Selection(scorer, query, top or self.profile.top, scoring, self._tie_order, self.queue)

    def _apply_verbs(self, scoring: Scoring, prompt: str, rules: VerbRules) -> None:
        cues = verb_cues_of(prompt)
        fit = self._fit(frozenset([cue.verb for cue in cues]), rules)
        scoring.verb_cues = cues
        scoring.fit = fit
        if not cues:
            return
        tool = self.catalogue.tool
        if rules.gate:
            scoring.gates.append(
                GateResult(fit.passes, lambda slot: conflict_reason(tool(slot).name, cues), reads_description=False)
            )
        if self.profile.admission.require_match:
            # A tool with no bonus either has no score, and is not what this rule removes.
            passes: Mask = np.logical_or(scoring.scores > 0, fit.bonus <= 0)
            scoring.gates.append(GateResult(passes, lambda _: "it scores on its verb alone", reads_description=True))
        scoring.scores += fit.bonus
        if rules.exact_first:
            scoring.ranked_first = fit.fits == int(Fit.EXACT)

    def _fit(self, intents: frozenset[Verb], rules: VerbRules) -> VerbFit:
        if intents not in self._fits:
            if len(self._fits) == _FITS_KEPT:
                self._fits.clear()
            self._fits[intents] = VerbFit(self.verbs, intents, rules)
        return self._fits[intents]

    def _apply_names(self, scoring: Scoring, text: str) -> None:
        rules = self.profile.names
        if rules.exact_first and (slots := self._names.equal_to(text)):
            scoring.name_match = NameMatch(slots, math.inf, "exact name")
        elif rules.substring_score and scoring.scores.max(initial=0) <= 0:
            scoring.name_match = NameMatch(self._names.containing(text), rules.substring_score, "part of the name")
        if scoring.name_match:
            scoring.scores[scoring.name_match.slots] = scoring.name_match.score
            if scoring.ranked_first is not None:
                scoring.ranked_first[scoring.name_match.slots] = True

    def _apply_word_rules(self, scoring: Scoring, query: Query) -> None:
        rules = self.profile.admission
        index = self.scorer.index
        if not (rules.rarest_word or rules.half_the_words):
            return
        # A tool with no score is not one that these rules removed.
        exempt: Mask = scoring.scores <= 0
        if scoring.name_match:
            exempt[scoring.name_match.slots] = True
        if rules.rarest_word:
            scoring.gates.append(rarest_word(query, index, exempt))
        if rules.half_the_words and (admission := half_the_words(query, index, exempt)):
            scoring.gates.append(admission)
