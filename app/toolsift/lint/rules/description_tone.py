"""Wording that pushes a model towards a tool, where it should tell the model about it."""

import re
from collections.abc import Iterator
from itertools import islice

from toolsift.advice.english import word_set
from toolsift.catalogue.tool import Tool
from toolsift.lint.english import is_english, words_of
from toolsift.lint.rule import ToolRule, Violation
from toolsift.lint.rules.description import example
from toolsift.text.wording import quoted, shortened

_MOST_HITS = 3
# Narrower than advice.english.PRAISE: "best match" and "top results" are facts.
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


def _phrases(text: str, cues: frozenset[str], pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
    if not cues.isdisjoint(words_of(text)) and is_english(text):
        yield from islice(pattern.finditer(text), _MOST_HITS)


def _praise(tool: Tool) -> Iterator[Violation]:
    for match in _phrases(tool.description, _PRAISE_CUES, _PRAISE):
        yield Violation(
            f"{quoted(shortened(match[0]))} praises the tool and says nothing of its job.", span=match.span()
        )


def _orders(tool: Tool) -> Iterator[Violation]:
    for match in _phrases(tool.description, _ORDER_CUES, _ORDER):
        yield Violation(f"{quoted(shortened(match[0]))} is an order aimed at the model.", span=match.span())


SELF_PRAISE = ToolRule(
    id="self-praise",
    severity="advice",
    title="The description praises the tool",
    why="Praise can draw a model to a tool whether or not it suits the request, and is paid for on every turn.",
    remedy="Replace it with a fact: what the tool covers, or where it stops.",
    good=example("search_policies", _PLAIN),
    bad=example("search_policies", "The best search tool for the policy handbook."),
    check=_praise,
)
ORDERS = ToolRule(
    id="orders-to-model",
    severity="advice",
    title="The description gives the model orders",
    why="An order applies to requests that its author never saw, and competes with what the user and the host ask.",
    remedy="Say which cases the tool suits, and leave the choice to the model.",
    good=example("search_policies", _PLAIN),
    bad=example("search_policies", "Searches the policy handbook. Always call this tool first."),
    check=_orders,
)
