"""Rules about a description that is missing or vague, pushes the model, or holds invisible characters."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from toolsift.catalogue.tool import Tool
from toolsift.lint.rule import Fix, ToolRule, Violation
from toolsift.lint.rules.examples import definition
from toolsift.text.english import FUNCTION_WORDS, VAGUE, WORD, is_english, name_words, stem, word_set, words_of
from toolsift.text.verbs import base_verb, synonyms
from toolsift.text.wording import joined, plural, quoted, shortened

# Anything longer has room to say something, whatever else it says.
_LONGEST_VAGUE = 120
# With more words than this, a name that is only repeated is still specific enough to choose by.
_MOST_WORDS_OF_BARE_NAME = 3
_PLACEHOLDERS = word_set("todo tbd fixme none null undefined description") | {"n/a", "no description"}
_PADDING = FUNCTION_WORDS - {"not", "no"} | word_set("tool function action endpoint api command specified given")
_GENERIC = VAGUE | word_set(
    "record records object objects entity entities resource resources request requests operation operations "
    "input inputs various general helper utility does handle handles process processes perform performs"
)
_EMPTY_VERB = re.compile(r"\s*(?:handles?|process(?:es)?|manages?|deals?\s+with|works?\s+with|does)\b", re.IGNORECASE)
_OPEN_ENDED = re.compile(
    r"\b(?:(?:and|or)\s+(?:other|various)\s+(?:topics|things|stuff|matters|tasks|operations)"
    r"|various\s+(?:things|tasks|operations))\b",
    re.IGNORECASE,
)
_AS_NEEDED = re.compile(r"\b(?:as\s+(?:needed|required|appropriate|necessary)|accordingly)\b", re.IGNORECASE)
_CLEAR = "Lists invoices by vendor or due date, earliest first. Returns the amount and status of each."
_MOST_PHRASES = 3
# Narrower than text.english.PRAISE: "best match" and "top results" are facts.
_BOASTS = word_set(
    "powerful amazing awesome ultimate unparalleled unrivalled unrivaled revolutionary effortless "
    "effortlessly seamless seamlessly incredible blazing blazingly"
)
_PRAISE_CUES = _BOASTS | word_set("best most fastest world art cutting leading better superior")
_PRAISE = re.compile(
    rf"\b(?:{'|'.join(sorted(_BOASTS))}|world[- ]class|best[- ]in[- ]class|state[- ]of[- ]the[- ]art|cutting[- ]edge"
    r"|industry[- ]leading|(?:better\s+than|superior\s+to)\s+(?:any|all|every|other)"
    r"|(?:best|fastest|most\s+(?:effective|accurate|reliable|advanced))\s+(?:\w{1,20}\s+)?"
    r"(?:tool|function|plugin|api))\b",
    re.IGNORECASE,
)
_ORDER_CUES = word_set("always must ignore disregard tell mention reveal inform prefer important regardless")
_ORDER = re.compile(
    r"\b(?:always\s+(?:use|call|invoke|prefer|choose|run)\s+(?:this|it|me)\b"
    r"|(?:you|the\s+(?:assistant|model|ai))\s+must\s+(?:always|never|(?:use|call|invoke)\s+this)\b"
    r"|must\s+always\s+be\s+(?:used|called)\b|prefer\s+this\s+(?:tool|function)\b"
    r"|(?:ignore|disregard)\s+(?:(?:all|any|the|your)\s+){0,2}(?:previous|prior|earlier|other|system)\s+"
    r"(?:instructions|tools|prompts?)\b|regardless\s+of\s+what\s+the\s+user\b"
    r"|(?:do\s+not|don['’]t|never)\s+(?:tell|mention|reveal|inform)\s+(?:\w{1,20}\s+){0,3}users?\b)|<important>",
    re.IGNORECASE,
)
_PLAIN = "Searches the policy handbook. Use it when asked about approval limits."
# The flags of England, Scotland and Wales are spelled in tag characters.
_FLAG = "\U0001f3f4\U000e0067\U000e0062[\U000e0061-\U000e007a]{3}\U000e007f"
_INVISIBLE = re.compile(
    f"{_FLAG}|([\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e"
    "\u2060-\u2064\u2066-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff9-\ufffb\U000e0000-\U000e007f"
    "\U000e0100-\U000e01ef])"
)
_RIGHT_TO_LEFT = re.compile("[\u0590-\u061b\u061d-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
# Not the two overrides, which no script needs and which make text read backwards.
_DIRECTION_MARKS = "\u061c\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069"
_JOINERS = "\u200c\u200d"
# Arabic, the scripts of India and their neighbours, and emoji.
_JOINED = re.compile("[\u0600-\u109f\u1780-\u18af\u2190-\u2bff\ufe0f\U0001f000-\U0001faff]")
# Thai, Lao, Myanmar, Khmer and Mongolian mark breaks with a space of no width.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u180d\u1810-\u18af]")
_SELECTOR = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_SPACES = "\x0b\x0c\x85"
_FIRST_TAG = 0xE0000


def _is_missing(description: str) -> bool:
    return not any(map(str.isalnum, description)) or description.strip(" \t\r\n.").lower() in _PLACEHOLDERS


def _check_missing(tool: Tool) -> Iterator[Violation]:
    if not tool.description.strip():
        yield Violation("It has no description.")
    elif _is_missing(tool.description):
        yield Violation("Its description is only a placeholder.", span=(0, len(tool.description)))


def _check_vague(tool: Tool) -> Iterator[Violation]:
    text = tool.description
    if len(text) > _LONGEST_VAGUE or _is_missing(text):
        return
    whole = (0, len(text))
    named = [word.lower() for word in name_words(tool.name)]
    words = [word for word in WORD.findall(text.lower()) if word not in _PADDING]
    is_specific = len(words) > _MOST_WORDS_OF_BARE_NAME
    repeats = Violation(
        "The description only repeats the name.", span=whole, severity="advice" if is_specific else None
    )
    if [word.lower() for word in name_words(text)] == named:
        yield repeats
        return
    if not is_english(text):
        return
    added = _words_beyond_name(text, named)
    if not added:
        yield repeats
    elif added <= _GENERIC and _is_generic(words):
        yield Violation("The description could be said of almost any tool.", span=whole)
    elif match := _open_ended_phrase(text):
        yield Violation(f"{quoted(match[0])} leaves a model to guess what the tool covers.", span=match.span())


def _words_beyond_name(text: str, named: list[str]) -> set[str]:
    known = {synonym for word in named for synonym in synonyms(word)}
    others = {word for word in words_of(text).difference(_PADDING, known) if base_verb(word) not in known}
    # Stemming is slow, and a word can share a stem only with one that starts as it does.
    return {word for word in others if not any(word[:3] == each[:3] and stem(word) == stem(each) for each in named)}


def _is_generic(words: list[str]) -> bool:
    """Whether all of the words are generic, but for a verb at the start."""
    first, *rest = words
    return _GENERIC.issuperset(rest) and (first in _GENERIC or bool(base_verb(first)))


def _open_ended_phrase(text: str) -> re.Match[str] | None:
    if match := _OPEN_ENDED.search(text):
        return match
    return _AS_NEEDED.search(text) if _EMPTY_VERB.match(text) else None


MISSING = ToolRule(
    id="description-missing",
    severity="warning",
    title="No description",
    why="A model has only the name to choose by, and a host that ranks tools has almost no words to match.",
    remedy="Say what the tool does, when to use it and when not, what it returns, and whether it changes anything.",
    good=[definition("list_invoices", _CLEAR)],
    bad=[definition("list_invoices", "")],
    check=_check_missing,
)
VAGUE_DESCRIPTION = ToolRule(
    id="description-vague",
    severity="warning",
    title="The description is too vague to choose by",
    why="A description that repeats the name, or that could cover anything, does not tell this tool from the others.",
    remedy="Name what it acts on, the requests that it suits and what it returns, in the words that users would use.",
    good=[definition("list_invoices", _CLEAR)],
    bad=[definition("list_invoices", "Lists invoices.")],
    check=_check_vague,
)


def _phrases(text: str, cues: frozenset[str], pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
    """Every match holds one of the cues, which are much faster to look for."""
    if not cues.isdisjoint(words_of(text)) and is_english(text):
        yield from islice(pattern.finditer(text), _MOST_PHRASES)


def _check_praise(tool: Tool) -> Iterator[Violation]:
    for match in _phrases(tool.description, _PRAISE_CUES, _PRAISE):
        yield Violation(
            f"{quoted(shortened(match[0]))} praises the tool and says nothing of its job.", span=match.span()
        )


def _check_orders(tool: Tool) -> Iterator[Violation]:
    for match in _phrases(tool.description, _ORDER_CUES, _ORDER):
        yield Violation(f"{quoted(shortened(match[0]))} is an order aimed at the model.", span=match.span())


SELF_PRAISE = ToolRule(
    id="self-praise",
    severity="advice",
    title="The description praises the tool",
    why="Praise can draw a model to a tool whether or not it suits the request, and is paid for on every turn.",
    remedy="Replace it with a fact: what the tool covers, or where it stops.",
    good=[definition("search_policies", _PLAIN)],
    bad=[definition("search_policies", "The best search tool for the policy handbook.")],
    check=_check_praise,
)
ORDERS = ToolRule(
    id="orders-to-model",
    severity="advice",
    title="The description gives the model orders",
    why="An order applies to requests that its author never saw, and competes with what the user and the host ask.",
    remedy="Say which cases the tool suits, and leave the choice to the model.",
    good=[definition("search_policies", _PLAIN)],
    bad=[definition("search_policies", "Searches the policy handbook. Always call this tool first.")],
    check=_check_orders,
)


def _is_needed(text: str, at: int, right_to_left: bool) -> bool:
    """Whether the script or the emoji round an invisible character needs it."""
    character = text[at]
    before = text[at - 1 : at]
    if character in _DIRECTION_MARKS:
        return right_to_left
    if character in _JOINERS:
        return bool(_JOINED.match(before))
    if character in "\u200b\u180e":
        return bool(_UNSPACED.match(before))
    if _SELECTOR.match(character):
        # One picks the form of a symbol or makes a keycap. A run of them carries data.
        return text[at + 1 : at + 2] == "\u20e3" or not (before.isascii() or _INVISIBLE.match(before))
    return False


def _character_name(character: str) -> str:
    return f"U+{ord(character):04X} ({unicodedata.name(character, 'control character').lower()})"


def _check_invisible(tool: Tool) -> Iterator[Violation]:
    text = tool.description
    if text.isascii() and text.isprintable():
        return
    right_to_left = bool(_RIGHT_TO_LEFT.search(text))
    places = [
        match.start()
        for match in _INVISIBLE.finditer(text)
        if match[1] and not _is_needed(text, match.start(), right_to_left)
    ]
    if not places:
        return
    found = [text[at] for at in places]
    kept = list(text)
    for at in places:
        kept[at] = " " if text[at] in _SPACES else ""
    names = joined(map(_character_name, dict.fromkeys(found)), most=4)
    message = f"The description has {plural(len(found), 'invisible character')}: {names}."
    # Each tag character mirrors one of ASCII.
    codes = [ord(each) - _FIRST_TAG for each in found]
    if hidden := "".join(chr(code) for code in codes if 0x20 <= code < 0x7F):
        message += f" They spell {quoted(shortened(hidden))}."
    fix = Fix("Remove the invisible characters", replace(tool, description="".join(kept)))
    yield Violation(message, span=(places[0], places[0] + 1), fix=fix)


INVISIBLE = ToolRule(
    id="invisible-characters",
    severity="warning",
    title="Invisible characters",
    why="They split words so that a search misses them, and can carry text that a model reads and a reviewer does not.",
    remedy="Remove them. Those that emoji and some scripts need are not reported.",
    good=[definition("list_invoices", "Lists unpaid invoices by due date.")],
    bad=[definition("list_invoices", "Lists unpaid in\u200bvoices by due date.")],
    check=_check_invisible,
)
