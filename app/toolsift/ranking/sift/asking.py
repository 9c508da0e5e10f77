"""What a prompt asks for. A word is its verb only where a verb can stand, so "the new draft" asks for nothing."""

import re
from typing import NamedTuple

from toolsift.ranking.verbs import NAME_SEGMENTS, PROMPT_WORDS, Cue, Verb

_MORE = {
    Verb.CREATE: "generate book schedule upload register build",
    Verb.SEND: "share invite respond",
    Verb.READ: "display pull open",
    Verb.LIST: "look locate dig hunt",
    Verb.UPDATE: "replace adjust assign mark",
    Verb.DELETE: "cancel erase trash clear revoke",
}
VERBS = NAME_SEGMENTS | PROMPT_WORDS | {word: verb for verb, words in _MORE.items() for word in words.split()}
LOOKING = frozenset({Verb.READ, Verb.LIST})
_QUESTIONS = "what which who whom whose when where why how is are was were do does did has have any anything anyone"
_ASKS = frozenset(_QUESTIONS.split())
# Asking to be told is asking to look, though no tool's name says so.
_TELLS = frozenset({"tell", "give", "summarize", "summarise"})
# What stands before a verb, if anything does.
_LEAD_INS = frozenset({"", "please", "you", "to", "and", "then", "me", "i", "we", "just", "also", "now", "kindly", "s"})
# These open a prompt as often as nouns or adjectives, and are then followed by no determiner.
_OFTEN_NOUNS = frozenset({"new", "draft", "post", "book", "schedule", "archive", "change", "share", "open", "start"})
_NOUN_FOLLOWS = re.compile(r"\s+(?:\w+s\s+)?(?:about|from|by|of|on|that|with|mentioning)\b", re.IGNORECASE)
# "I need the receipt" looks for it, and "I need to pay" does not.
_WANTS_A_THING = re.compile(r"(?:need|want)\s+(?:the|my|our|that|those|all|any)\b", re.IGNORECASE)
_PIECE = re.compile(r"([A-Za-z]+)|[.,;:!?\n]")
# A request says what it wants early.
_CHARACTERS_READ = 300


class Asking(NamedTuple):
    cue: Cue | None
    # Whether it wants something found, by its verb or by being a question.
    looks: bool


def asking(prompt: str) -> Asking:
    before, asks = "", False
    for match in _PIECE.finditer(prompt, 0, _CHARACTERS_READ):
        word = (match[1] or "").lower()
        if before in _LEAD_INS:
            if (verb := VERBS.get(word)) and not _is_noun(word, prompt, match.end()):
                # "What did I post?" is about an act, and does not ask for one.
                return Asking(Cue(verb, match[0], match.start()), asks or verb in LOOKING)
            asks = asks or word in _TELLS or (not before and word in _ASKS) or word in _OFTEN_NOUNS
            asks = asks or _WANTS_A_THING.match(prompt, match.start()) is not None
        before = word
    return Asking(None, asks or prompt.rstrip().endswith(("?", "？", "؟")))


def _is_noun(word: str, prompt: str, end: int) -> bool:
    return word in _OFTEN_NOUNS and _NOUN_FOLLOWS.match(prompt, end) is not None
