"""Words that belong to another tool."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any

from toolsift.advice.english import FUNCTION_WORDS, VAGUE, WORD, name_words
from toolsift.advice.leaks import pointing_away
from toolsift.catalogue.tool import Tool
from toolsift.lint.neighbourhood import LookUp, NeighbourRule, Notes
from toolsift.lint.rule import Violation
from toolsift.lint.twins import sense
from toolsift.text.wording import joined, quoted, shortened

# An input that says which parent to work in rightly speaks of that parent.
_IDENTIFIES = re.compile(r"\b(?:name|id|identifier)\b", re.IGNORECASE)
# Any text may use these in passing, as in "a list of ids".
_VERBS = "get list search create add update delete set send post put patch run connect include check start stop write"


@cache
def _verbs() -> frozenset[str]:
    return frozenset(map(sense, _VERBS.split()))


@lru_cache(maxsize=1 << 16)
def _topic(word: str) -> str:
    """A word's sense, if it could be what a tool is about."""
    word = word.lower()
    return "" if len(word) < 3 or word in FUNCTION_WORDS or word in VAGUE else sense(word)


# Catalogues repeat the descriptions of inputs a great deal.
@lru_cache(maxsize=1 << 12)
def _topics(text: str) -> frozenset[str]:
    return frozenset(filter(None, map(_topic, name_words(text))))


def _subjects(tool: Tool) -> Notes:
    return {(tool.source, topic): tool.name for topic in _topics(tool.name) - _verbs()}


def _attracting(tool: Tool, notes: Notes, look_up: LookUp) -> Iterator[Violation]:
    text = tool.description
    if not (clauses := pointing_away(text)):
        return
    edges = [0, *(edge for clause in clauses for edge in clause), len(text)]
    rest = " ".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    own = _topics(tool.name) | _topics(rest) | {"call", "see", "instead"}
    for start, end in clauses:
        foreign = {_topic(word): word for word in WORD.findall(text[start:end]) if _topic(word) not in own}
        rivals = {each.slot: each for topic in foreign if topic for each in look_up((tool.source, topic))}
        # A rival's whole name must be in the text, or any shared word would make one.
        whole = [each for each in rivals.values() if _topics(each.note) - own <= foreign.keys()]
        if whole:
            rival = min(whole, key=lambda each: (-len(_topics(each.note) & foreign.keys()), each.slot))
            words = joined((quoted(word) for topic, word in foreign.items() if topic in _topics(rival.note)), most=4)
            message = f"Only this clause says {words}, so a keyword search may send it prompts meant for {rival.note}."
            yield Violation(message, span=(start, end), related=rival.key)


def _input_texts(tool: Tool) -> Notes:
    """The descriptions of inputs that speak of what the tool's name does."""
    named = _topics(tool.name) - _verbs()
    texts = (text for text in tool.parameters.values() if text.count(" ") >= 2)
    return {(tool.source, text): tool.name for text in texts if named & _topics(text) and not _IDENTIFIES.search(text)}


def _pasted(tool: Tool, notes: Notes, look_up: LookUp) -> Iterator[Violation]:
    named = _topics(tool.name)
    for parameter, text in tool.parameters.items():
        if text.count(" ") < 2:
            continue
        for other in look_up((tool.source, text)):
            theirs, mine = _topics(other.note) - named, named - _topics(other.note)
            # Siblings that differ by one word, where the text has the other's word and this tool never does.
            if len(theirs) != 1 or len(mine) != 1 or not theirs <= _topics(text) or mine <= _topics(text):
                continue
            if not theirs & (_verbs() | _topics(tool.description) | _topics(parameter)):
                word = next(word for word in name_words(text) if _topic(word) in theirs)
                message = f"{quoted(shortened(text))} looks pasted from {other.note}: it speaks of {quoted(word)}."
                yield Violation(message, f"input_schema.properties.{parameter}.description", related=other.key)
                break


def _tool(name: str, description: str, shop: str = "") -> dict[str, Any]:
    inputs = {"properties": {"shop": {"type": "string", "description": shop}}} if shop else {}
    return {"name": name, "description": description, "inputSchema": {"type": "object", **inputs}}


_REFUNDS = _tool("search_refunds", "Searches refunds.", "Limit refunds to this shop")

RIVAL_WORDS = NeighbourRule(
    id="rival-words",
    severity="advice",
    title="A “not for …” clause attracts another tool's prompts",
    why="A model understands “not for refunds”, but a keyword search sees only “refunds”, and ranks the tool for it.",
    remedy="Where the host searches by keyword, say what the tool is for, and leave out the other tool's words.",
    good=[_tool("search_orders", "Searches orders. Only for purchases."), _REFUNDS],
    bad=[_tool("search_orders", "Searches orders. Not for refunds."), _REFUNDS],
    notes=_subjects,
    check=_attracting,
)

PASTED_INPUT = NeighbourRule(
    id="pasted-input",
    severity="advice",
    title="An input's description looks pasted from another tool",
    why="It describes the other tool's input, so a model may fill it in wrongly, and a search may match it wrongly.",
    remedy="Reword it for this tool.",
    good=[_tool("search_orders", "Searches orders.", "Limit orders to this shop"), _REFUNDS],
    bad=[_tool("search_orders", "Searches orders.", "Limit refunds to this shop"), _REFUNDS],
    notes=_input_texts,
    check=_pasted,
)
