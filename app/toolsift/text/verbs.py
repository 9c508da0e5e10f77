"""The verbs of tools and prompts, and how to find them. The verb-gate host's own tables are in ranking/verbs.py."""

import re
from functools import cache
from typing import Literal

from toolsift.text.english import WORD, name_words, stem, word_set

VerbKind = Literal["create", "send", "read", "list", "update", "delete", "merge"]

# `sift` ranks by these and by OFTEN_NOUNS, so a change to either changes released rankings.
_VERBS_BY_KIND: dict[VerbKind, str] = {
    "create": "create make new add start write post draft insert generate book schedule upload register build",
    "send": "send reply forward notify share invite respond",
    "read": "read get fetch show view see retrieve describe check display pull open",
    "list": "list search find lookup browse count query look locate dig hunt",
    "update": "update edit modify change rename move set patch upsert replace adjust assign mark",
    "delete": "delete remove drop archive unsubscribe cancel erase trash clear revoke",
    "merge": "merge accept approve dismiss",
}
VERB_KINDS: dict[str, VerbKind] = {verb: kind for kind, verbs in _VERBS_BY_KIND.items() for verb in verbs.split()}
_VERBS_OF_NO_KIND = word_set(
    "restart reboot stop kill terminate destroy purge wipe reset disable enable deploy install uninstall download "
    "execute run publish import export restore grant block ban pay buy transfer close append configure scale migrate "
    "rotate copy submit save summarize enumerate obtain overwrite return"
)
# Narrower than the kinds, by which archiving is deleting and moving is updating. The first stands for its group.
_SYNONYM_GROUPS = (
    "get fetch retrieve read show view see display obtain return",
    "list browse enumerate",
    "search find lookup query",
    "create make add",
    "update edit modify change",
    "delete remove erase",
    "run execute",
)
_SYNONYMS = {verb: tuple(group.split()) for group in _SYNONYM_GROUPS for verb in group.split()}
# The other words for a verb that are common enough to turn up in a search.
USUAL_SYNONYMS: dict[str, tuple[str, ...]] = {
    "get": ("fetch", "read"),
    **dict.fromkeys(("fetch", "retrieve", "read", "show", "view", "describe", "list"), ("get",)),
    "search": ("find",),
    **dict.fromkeys(("find", "lookup", "query"), ("search",)),
    "create": ("add",),
    **dict.fromkeys(("add", "insert", "make"), ("create",)),
    "update": ("edit",),
    **dict.fromkeys(("edit", "modify", "change", "patch"), ("update",)),
    "delete": ("remove",),
    **dict.fromkeys(("remove", "erase", "destroy"), ("delete",)),
    "run": ("execute",),
    "execute": ("run",),
}
# Not synonyms, but so near in meaning that a name alone does not say which of two tools is wanted.
_OVERLAPPING_GROUPS = (
    *_SYNONYM_GROUPS,
    "save store keep persist preserve retain rescue salvage",
    "stop halt kill terminate abort",
    "start begin launch",
    "check verify validate inspect examine",
    "copy duplicate clone",
    "clear purge wipe flush",
)
OVERLAPPING_VERBS = {verb: group.split()[0] for group in _OVERLAPPING_GROUPS for verb in group.split()}

READING_VERBS = word_set(
    "get fetch retrieve read show view see display obtain describe check list browse enumerate search find lookup "
    "query count"
)
WRITING_VERBS = word_set(
    "create add insert upsert update edit modify change rename move set patch write overwrite replace delete remove "
    "drop archive purge wipe destroy erase send reply post publish upload merge approve cancel revoke reset transfer "
    "pay enable disable"
)
# As part of a name, one of these is very likely its verb.
NAME_VERBS = word_set("get fetch retrieve read list search find create add update edit rename set delete remove send")
# Any text may use these in passing, as in "a list of ids", so they are never what a tool is about.
COMMON_VERBS = NAME_VERBS | word_set("post put patch run connect include check start stop write")

# Even as a prompt's first word, these are as often nouns or adjectives.
OFTEN_NOUNS = word_set("new draft post book schedule archive change share open start")
# These are also the things that tools act on.
ALSO_NOUNS = OFTEN_NOUNS | word_set("reply check count query list search view update set patch merge transfer")
# In a name or a description these seldom say what the tool does: "pull request", "Returns the id", "location".
_SELDOM_ACTIONS = word_set("new book schedule build pull look locate dig hunt mark trash return")
_ACTIONS = _VERBS_OF_NO_KIND.union(VERB_KINDS) - _SELDOM_ACTIONS

# Seldom nouns, so that one which opens a search is its verb. They say too little to be of any kind.
OTHER_VERBS = word_set(
    "activate analyze analyse apply attach authorize book build calculate collect combine compare compress compute "
    "confirm convert decode decrypt detach detect determine discard discover encode encrypt estimate evaluate examine "
    "explain explore extract follow identify improve inspect invoke join learn leave locate look manage monitor mute "
    "optimize organize parse pause play predict prepare recommend recover reimburse reject remind render reopen "
    "reschedule reserve resize resolve retry revert rewrite scrape solve subscribe suggest track transcribe translate "
    "unassign unblock understand undo unlock validate verify visualize watch listen"
)

# A verb is likely after one of these, and all but certain after a subject.
VERB_LINKS = word_set("to and then")
VERB_SUBJECTS = word_set("i we you please")
# The empty string stands for the start of a clause, and "s" for the end of "let's".
_BEFORE_A_REQUEST = VERB_LINKS | VERB_SUBJECTS | {"", "me", "just", "also", "now", "kindly", "s"}
_AFTER_A_NOUN = re.compile(r"\s+(?:\w+s\s+)?(?:about|from|by|of|on|that|with|mentioning)\b", re.IGNORECASE)
_WORD_OR_PUNCTUATION = re.compile(r"([A-Za-z]+)|[.,;:!?\n]")
# A request says what it wants early.
_PROMPT_CHARACTERS_READ = 300

_ARTICLES = word_set("a an the")
_ENDS_A_NOUN_PHRASE = word_set("to that which for tool command")
# Such as "[Requires login]" or "Deprecated:".
_LEADING_TAG = re.compile(r"\s*(?:\[[^\]\n]{1,40}\]|\([^)\n]{1,40}\)|\w+:)")
_OPENING_WORDS = 6
_OPENING_CHARACTERS = 200


def uninflected_forms(word: str) -> tuple[str, ...]:
    """What a word in lower case may be the present tense of, itself first."""
    return word, word.removesuffix("s"), word.removesuffix("es")


def base_verb(word: str) -> str:
    """The plain form of a verb that can say what a tool does, or an empty string for any other word."""
    word = word.lower()
    if word.endswith("ies"):
        word = word.removesuffix("ies") + "y"
    return next((form for form in uninflected_forms(word) if form in _ACTIONS), "")


@cache
def _action_stems() -> frozenset[str]:
    return frozenset(map(stem, _ACTIONS))


def implies_action(word: str) -> bool:
    """True of "deleting" and "deletion" too."""
    return bool(base_verb(word)) or stem(word) in _action_stems()


def synonyms(verb: str) -> tuple[str, ...]:
    """The verb's group, itself included, with the most usual first."""
    return _SYNONYMS.get(verb, (verb,))


@cache
def synonym_stems() -> dict[str, str]:
    """From the stem of each verb that has synonyms to the stem of the most usual one."""
    return {stem(verb): stem(group[0]) for verb, group in _SYNONYMS.items()}


def opening_verb(description: str) -> str:
    """The plain form of the verb that a description opens with, or an empty string."""
    opening = description[:_OPENING_CHARACTERS]
    verb = _first_verb(opening)
    if not verb and (tag := _LEADING_TAG.match(opening)):
        return _first_verb(opening[tag.end() :])
    return verb


def _first_verb(text: str) -> str:
    is_in_noun_phrase = False
    for position, word in enumerate(WORD.findall(text)[:_OPENING_WORDS]):
        # A capital in the middle of a sentence marks a product, and "an unsent draft" is a thing.
        may_be_verb = not is_in_noun_phrase and (position == 0 or word.islower())
        if may_be_verb and (verb := base_verb(word)):
            return verb
        if word.lower() in _ARTICLES:
            is_in_noun_phrase = True
        elif word in _ENDS_A_NOUN_PHRASE:
            is_in_noun_phrase = False
    return ""


def name_verb(name: str, description: str) -> str:
    """The word of a tool's name that says what it does. Empty where the name and the description leave doubt."""
    words = name_words(name)
    verbs = [word for word in words if base_verb(word)]
    opening = opening_verb(description)
    if opening:
        verbs = [word for word in verbs if verbs_agree(base_verb(word), opening)]
    if len(verbs) > 1:
        # One that the description capitalises is part of a product's name.
        later_words = set(WORD.findall(description)[1:])
        verbs = [word for word in verbs if word.capitalize() not in later_words or word == words[-1]]
    if len(verbs) == 1 or (verbs and opening):
        return verbs[0]
    return ""


def verbs_agree(first: str, second: str) -> bool:
    """Whether two verbs could be said of one tool."""
    if second in synonyms(first):
        return True
    if first in READING_VERBS or second in READING_VERBS:
        return first in READING_VERBS and second in READING_VERBS
    return first in VERB_KINDS and VERB_KINDS[first] == VERB_KINDS.get(second)


def true_verbs(name: str, description: str) -> frozenset[str]:
    """The verbs that can truthfully be said of a tool."""
    own = {base_verb(name_verb(name, description)), opening_verb(description)}
    if not own.isdisjoint(READING_VERBS):
        own.add("get")
    return _ACTIONS.intersection(synonym for verb in own for synonym in synonyms(verb))


def prompt_verb(prompt: str) -> re.Match[str] | None:
    """Its first of VERB_KINDS. A word is the verb only where a verb can stand, so "the new draft" has none."""
    previous = ""
    for match in _WORD_OR_PUNCTUATION.finditer(prompt, 0, _PROMPT_CHARACTERS_READ):
        word = (match[1] or "").lower()
        is_noun = word in OFTEN_NOUNS and _AFTER_A_NOUN.match(prompt, match.end()) is not None
        if previous in _BEFORE_A_REQUEST and word in VERB_KINDS and not is_noun:
            return match
        previous = word
    return None
