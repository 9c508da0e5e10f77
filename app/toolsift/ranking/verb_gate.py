"""How each tool's verb fits a prompt: its bonus, and whether it gets through the gate."""

from enum import IntEnum
from functools import cached_property

import numpy as np

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.ranking.arrays import Codes, Floats, Mask, patched
from toolsift.ranking.profile import VerbRules
from toolsift.ranking.verbs import Cue, Verb, verb_of
from toolsift.text.wording import joined, quoted


class Fit(IntEnum):
    """How a tool's verb stands to the prompt's intents."""

    NONE = 0
    EXACT = 1
    ACCEPTED = 2
    CONFLICT = 3


def tool_verbs(catalogue: DraftedCatalogue) -> Codes:
    base = catalogue.base
    verbs = base.derived("verbs", lambda: np.array([verb_of(tool.name).verb for tool in base], np.uint8))
    drafted = {slot: verb_of(draft.tool.name).verb for slot, draft in catalogue.changes.items()}
    return patched(verbs, catalogue.slots, drafted)


class VerbFit:
    """Every tool's fit, bonus and gate verdict for one set of intents. Few sets occur, so a Ranker keeps them."""

    def __init__(self, verbs: Codes, intents: frozenset[Verb], rules: VerbRules) -> None:
        self._verbs = verbs
        self._intents = intents
        keeps_read = rules.list_accepts_read and Verb.LIST in intents
        self.also_accepted = {Verb.READ} - intents if keeps_read else set()
        self._fit_of_verb = np.array([self._fit(verb) for verb in Verb], np.uint8)
        self._bonus_of_fit = np.array([0, rules.exact, rules.accepted, rules.conflict], np.float64)

    def _fit(self, verb: Verb) -> Fit:
        if verb is Verb.NEUTRAL or not self._intents:
            return Fit.NONE
        if verb in self._intents:
            return Fit.EXACT
        return Fit.ACCEPTED if verb in self.also_accepted else Fit.CONFLICT

    @cached_property
    def fits(self) -> Codes:
        return self._fit_of_verb.take(self._verbs)

    @cached_property
    def bonus(self) -> Floats:
        return self._bonus_of_fit.take(self.fits)

    @cached_property
    def passes(self) -> Mask:
        return np.asarray(self.fits != int(Fit.CONFLICT))

    def label(self, slot: int) -> str:
        verb = Verb(self._verbs[slot])
        match Fit(self.fits[slot]):
            case Fit.EXACT:
                return f"{verb.label} is the prompt’s intent"
            case Fit.ACCEPTED:
                return f"{verb.label} is accepted by List"
            case Fit.CONFLICT:
                return f"{verb.label} conflicts with {joined(each.label for each in sorted(self._intents))}"
        return "its name has no verb" if verb is Verb.NEUTRAL else "the prompt has no intent"


def conflict_reason(name: str, intents: list[Cue]) -> str:
    own = verb_of(name)
    asked = joined(f"{quoted(cue.word)} asks for {cue.verb.label}" for cue in intents)
    return f"its verb is {own.verb.label}, but {asked}"
