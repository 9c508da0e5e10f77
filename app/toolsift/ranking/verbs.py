"""The verb-gate host, reproduced exactly: a prompt's intents, a tool's verb, and how the two fit."""

from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.ranking.analysis import ascii_words_only
from toolsift.ranking.arrays import Codes, Floats, Mask, patched
from toolsift.ranking.profile import VerbRules
from toolsift.text.wording import joined, quoted


class Verb(IntEnum):
    """A kind of action. A prompt's intents and a tool's verb are each one of these."""

    NEUTRAL = 0
    CREATE = 1
    SEND = 2
    READ = 3
    LIST = 4
    UPDATE = 5
    DELETE = 6
    MERGE = 7

    @property
    def label(self) -> str:
        return self.name.capitalize()


class Cue(NamedTuple):
    """The word that gave a prompt an intent, or a tool its verb."""

    verb: Verb
    word: str
    start: int


def _by_word(words: dict[Verb, str]) -> dict[str, Verb]:
    return {word: verb for verb, listed in words.items() for word in listed.split()}


PROMPT_WORDS = _by_word(
    {
        Verb.CREATE: "create make new add start write post draft",
        Verb.SEND: "send reply forward notify",
        Verb.READ: "read get fetch show view see retrieve",
        Verb.LIST: "list search find lookup browse",
        Verb.UPDATE: "update edit modify change rename move set",
        Verb.DELETE: "delete remove drop archive unsubscribe",
        Verb.MERGE: "merge accept approve",
    }
)
NAME_SEGMENTS = _by_word(
    {
        Verb.CREATE: "create add new post draft start insert",
        Verb.SEND: "send reply forward notify",
        Verb.READ: "get fetch show read retrieve describe check",
        Verb.LIST: "list search find browse count query",
        Verb.UPDATE: "update edit modify rename move set patch upsert",
        Verb.DELETE: "delete remove drop archive unsubscribe",
        Verb.MERGE: "merge approve accept dismiss",
    }
)
SENDING_NOUNS = frozenset({"email", "message", "dm"})
_CUE_WORDS = SENDING_NOUNS.union(PROMPT_WORDS)
_OVERRULE_NOUNS = frozenset({Verb.READ, Verb.LIST, Verb.UPDATE, Verb.DELETE, Verb.MERGE})
_SEGMENTS_TRIED = 3


def verb_cues_of(prompt: str) -> list[Cue]:
    """The first word that causes each intent, in the order of the verbs."""
    spaced = f" {ascii_words_only(prompt).lower()} "
    cues: dict[Verb, Cue] = {}
    noun = None
    for start, word in sorted((spaced.index(f" {word} "), word) for word in _CUE_WORDS.intersection(spaced.split())):
        as_typed = prompt[start : start + len(word)]
        if verb := PROMPT_WORDS.get(word):
            cues.setdefault(verb, Cue(verb, as_typed, start))
        elif noun is None:
            noun = Cue(Verb.SEND, as_typed, start)
    if noun and _OVERRULE_NOUNS.isdisjoint(cues):
        cues.setdefault(Verb.SEND, noun)
    return sorted(cues.values())


def verb_of(name: str) -> Cue:
    start = 0
    for segment in name.split("_", _SEGMENTS_TRIED)[:_SEGMENTS_TRIED]:
        # Only ASCII case is ignored: lower() would also turn the Kelvin sign into a k.
        word = segment.lower() if segment.isascii() else ""
        if verb := NAME_SEGMENTS.get(word) or NAME_SEGMENTS.get(word.removesuffix("s")):
            return Cue(verb, segment, start)
        start += len(segment) + 1
    return Cue(Verb.NEUTRAL, "", 0)


class Fit(IntEnum):
    """How a tool's verb stands to the prompt's intents."""

    NONE = 0
    EXACT = 1
    ACCEPTED = 2
    CONFLICT = 3


def tool_verbs(catalogue: DraftedCatalogue) -> Codes:
    base = catalogue.base
    verbs = base.derived("verbs", lambda: np.array([verb_of(tool.name).verb for tool in base], np.uint8))
    drafted = {slot: verb_of(draft.tool.name).verb for slot, draft in catalogue.shipping_by_slot.items()}
    return patched(verbs, catalogue.slot_count, drafted)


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
                return f"{verb.label} is what the prompt wants"
            case Fit.ACCEPTED:
                return f"{verb.label} is close to List, which the prompt wants"
            case Fit.CONFLICT:
                wanted = joined(each.label for each in sorted(self._intents))
                return f"the prompt wants to {wanted}, not to {verb.label}"
        return "its name has no verb" if verb is Verb.NEUTRAL else "the prompt has no verb that this host knows"


def conflict_reason(name: str, cues: list[Cue]) -> str:
    own = verb_of(name)
    asked = joined(f"{cue.verb.label} ({quoted(cue.word)})" for cue in cues)
    return f"its name says {own.verb.label}, but the prompt wants to {asked}"
