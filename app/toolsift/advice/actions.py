"""What a tool really does, so that no edit says that it does something else."""

from functools import cache

from toolsift.advice.english import WORD, name_words, root, word_set
from toolsift.catalogue.tool import Tool
from toolsift.ranking.verbs import NAME_SEGMENTS, PROMPT_WORDS, Verb

_LOOKING = frozenset({Verb.READ, Verb.LIST})
_SHOWING = word_set("get show view see fetch retrieve display")
# Narrower than a host's kinds of verb, where archiving is deleting and moving is updating.
_SYNONYMS = (
    word_set("create make add"),
    word_set("update edit modify change"),
    word_set("delete remove erase"),
    word_set("search find lookup"),
    word_set("list browse enumerate"),
    _SHOWING,
)
_OTHER_ACTIONS = word_set(
    "restart reboot stop kill terminate cancel destroy purge wipe clear reset revoke disable enable deploy install "
    "uninstall upload download execute run publish import export restore assign grant block ban pay buy transfer "
    "close open append generate configure scale migrate rotate copy submit invite share save summarize"
)
_ACTIONS = _OTHER_ACTIONS.union(PROMPT_WORDS, NAME_SEGMENTS, *_SYNONYMS) - {"new"}
_ARTICLES = frozenset({"a", "an", "the"})
_LEADS_TO_A_VERB = frozenset({"to", "that", "which", "for", "tool", "command"})
_OPENING_WORDS = 6


def action(word: str) -> str:
    """The plain form of a verb, or an empty string for any other word."""
    word = word.lower()
    forms = (word, word.removesuffix("s"), word.removesuffix("es"))
    return next((form for form in forms if form in _ACTIONS), "")


@cache
def _action_roots() -> frozenset[str]:
    return frozenset(map(root, _ACTIONS))


def implies_action(word: str) -> bool:
    """True of "deleting" and "deletion" too."""
    return bool(action(word)) or root(word) in _action_roots()


def _opening_verb(description: str) -> str:
    words = WORD.findall(description[:200])[:_OPENING_WORDS]
    is_in_noun_phrase = False
    for at, word in enumerate(words):
        # A capital in the middle of a sentence marks a product, and "an unsent draft" is a thing.
        if not is_in_noun_phrase and (not at or word.islower()) and (verb := action(word)):
            return verb
        if word.lower() in _ARTICLES or word in _LEADS_TO_A_VERB:
            is_in_noun_phrase = word.lower() in _ARTICLES
    return ""


def _agree(first: str, second: str) -> bool:
    kinds = {NAME_SEGMENTS.get(first), NAME_SEGMENTS.get(second)}
    return second in synonyms(first) or kinds <= _LOOKING or (len(kinds) == 1 and None not in kinds)


def name_verb(tool: Tool) -> str:
    """The word of the name that says what the tool does. Empty where the name and the description leave doubt."""
    words = name_words(tool.name)
    verbs = [word for word in words if action(word)]
    if opening := _opening_verb(tool.description):
        verbs = [word for word in verbs if _agree(action(word), opening)]
    if len(verbs) > 1:
        later = set(WORD.findall(tool.description)[1:])
        verbs = [word for word in verbs if word.capitalize() not in later or word == words[-1]]
    return verbs[0] if len(verbs) == 1 or (verbs and opening) else ""


def synonyms(verb: str) -> frozenset[str]:
    return next((group for group in _SYNONYMS if verb in group), frozenset({verb}))


def true_verbs(tool: Tool) -> frozenset[str]:
    """The verbs that can be said of the tool."""
    own = {action(name_verb(tool)), _opening_verb(tool.description)} - {""}
    shows = any(NAME_SEGMENTS.get(verb) in _LOOKING for verb in own)
    return frozenset().union(*map(synonyms, own), _SHOWING if shows else ())
