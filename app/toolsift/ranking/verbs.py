"""The verb-gate host's own reading of a prompt's intents and a tool's verb, reproduced exactly."""

from enum import IntEnum
from typing import NamedTuple

from toolsift.ranking.analysis import ASCII_WORD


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
_OVERRULE_NOUNS = frozenset({Verb.READ, Verb.LIST, Verb.UPDATE, Verb.DELETE, Verb.MERGE})
_SEGMENTS_TRIED = 3


def intents_of(prompt: str) -> list[Cue]:
    """The first word that causes each intent, in the order of the verbs."""
    cues: dict[Verb, Cue] = {}
    noun = None
    for match in ASCII_WORD.finditer(prompt):
        word = match[0].lower()
        if (verb := PROMPT_WORDS.get(word)) and verb not in cues:
            cues[verb] = Cue(verb, match[0], match.start())
        elif noun is None and word in SENDING_NOUNS:
            noun = Cue(Verb.SEND, match[0], match.start())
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
