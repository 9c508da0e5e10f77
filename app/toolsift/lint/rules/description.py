"""Descriptions that give a model nothing to choose by."""

import re
from collections.abc import Iterator
from typing import Any

from toolsift.advice.actions import action, synonyms
from toolsift.advice.english import FUNCTION_WORDS, VAGUE, WORD, name_words, root, word_set
from toolsift.catalogue.tool import Tool
from toolsift.lint.english import is_english, words_of
from toolsift.lint.rule import ToolRule, Violation
from toolsift.text.wording import quoted

# Anything longer has room to say something, whatever else it says.
_SHORT = 120
# With more words than this, a name that is only repeated is still specific enough to choose by.
_BARE = 3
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


def example(name: str, description: str, /, **inputs: str) -> list[dict[str, Any]]:
    """A catalogue of one tool, with a text input for each `name="its description"`."""
    properties = {key: {"type": "string", "description": text} for key, text in inputs.items()}
    return [{"name": name, "description": description, "inputSchema": {"type": "object", "properties": properties}}]


def _is_missing(description: str) -> bool:
    return not any(map(str.isalnum, description)) or description.strip(" \t\r\n.").lower() in _PLACEHOLDERS


def _missing(tool: Tool) -> Iterator[Violation]:
    if not tool.description.strip():
        yield Violation("It has no description.")
    elif _is_missing(tool.description):
        yield Violation("Its description is only a placeholder.", span=(0, len(tool.description)))


def _vague(tool: Tool) -> Iterator[Violation]:
    text = tool.description
    if len(text) > _SHORT or _is_missing(text):
        return
    whole, named = (0, len(text)), [word.lower() for word in name_words(tool.name)]
    said = [word for word in WORD.findall(text.lower()) if word not in _PADDING]
    repeats = Violation(
        "The description only repeats the name.", span=whole, severity="advice" if len(said) > _BARE else None
    )
    if [word.lower() for word in name_words(text)] == named:
        yield repeats
    elif not is_english(text):
        return
    elif not (added := _beyond_name(text, named)):
        yield repeats
    elif added <= _GENERIC and _GENERIC.issuperset(said[1:]) and (said[0] in _GENERIC or action(said[0])):
        yield Violation("The description could be said of almost any tool.", span=whole)
    elif match := _OPEN_ENDED.search(text) or (_EMPTY_VERB.match(text) and _AS_NEEDED.search(text)):
        yield Violation(f"{quoted(match[0])} leaves a model to guess what the tool covers.", span=match.span())


def _beyond_name(text: str, named: list[str]) -> set[str]:
    known = {*named, *(verb for word in named for verb in synonyms(word))}
    others = {word for word in words_of(text).difference(_PADDING, known) if action(word) not in known}
    # Stemming is slow, and a word can share a root only with one that starts as it does.
    return {word for word in others if not any(word[:3] == each[:3] and root(word) == root(each) for each in named)}


MISSING = ToolRule(
    id="description-missing",
    severity="warning",
    title="No description",
    why="A model has only the name to choose by, and a host that ranks tools has almost no words to match.",
    remedy="Say what the tool does, when to use it and when not, what it returns, and whether it changes anything.",
    good=example("list_invoices", _CLEAR),
    bad=example("list_invoices", ""),
    check=_missing,
)
VAGUE_DESCRIPTION = ToolRule(
    id="description-vague",
    severity="warning",
    title="The description is too vague to choose by",
    why="A description that repeats the name, or that could cover anything, does not tell this tool from the others.",
    remedy="Name what it acts on, the requests that it suits and what it returns, in the words that users would use.",
    good=example("list_invoices", _CLEAR),
    bad=example("list_invoices", "Lists invoices."),
    check=_vague,
)
