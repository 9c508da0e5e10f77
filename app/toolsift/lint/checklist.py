"""Which sentence of a description answers each question that a model has. A heuristic, for English only."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from toolsift.advice.actions import action
from toolsift.advice.english import WORD
from toolsift.advice.leaks import pointing_away
from toolsift.lint.english import Span, is_english, sentences

# It runs on every keystroke, and an answer later than this is of no use to a model.
_CHARACTERS_READ = 10_000
_WHEN = re.compile(
    r"\b(?:use|used|call|invoke)\s+(?:(?:it|this)\s+)?(?:(?:tool|action|function|command|endpoint)\s+)?(?:only\s+)?"
    r"(?:when|whenever|if|for|to|after|before)\b|\b(?:useful|helpful|suitable|suited|ideal|intended|best)\s+"
    r"(?:for|when|if|to)\b|\bwhen\s+(?:asked|to\s+use|you\s+(?:need|want)|(?:the|a)\s+user)\b|\buse\s+cases?\b",
    re.IGNORECASE,
)
_WHEN_NOT = re.compile(r"\b(?:when\s+not\s+to|avoid\s+(?:using|calling|it|this))\b", re.IGNORECASE)
_RESULT = re.compile(
    r"\b(?:returns|returning|(?:will|and)\s+return|(?:is|are)\s+returned|outputs|yields|responds\s+with|gives\s+back"
    r"|(?:results?|response|output)\s+(?:is|are|has|includes?|contains?|holds?))\b|^(?:return\b|(?:output|result)s?:)",
    re.IGNORECASE,
)
_EFFECTS = re.compile(
    r"\b(?:read[- ]only(?!\s+(?:fields?|propert))|side[- ]effects?|(?:changes|modifies|writes)\s+nothing|no\s+changes"
    r"|(?:not|never|without|doesn['’]t)\s+(?:chang|modif|alter|writ|delet)\w{1,5}|irreversibl[ey]|permanently"
    r"|destructive|be\s+undone|(?:it|this)\s+(?:changes|modifies|writes|overwrites|deletes|creates))\b",
    re.IGNORECASE,
)
# To open with one of these is to say that something changes.
_CHANGING = re.compile(
    r"(?:create|add|insert|update|edit|modif(?:y|ie)|change|rename|move|set|delete|remove|archive|send|post|write"
    r"|upload|merge|approve|cancel|publish|replace|overwrite|revoke|enable|disable)s?\b",
    re.IGNORECASE,
)
_USE_TO = re.compile(r"use\s+(?:(?:it|this)\s+)?(?:\w+\s+)?to\b", re.IGNORECASE)
_ASIDE = re.compile(r"(?:use|call|note|it\s+changes|requires|deprecated|important|warning)\b", re.IGNORECASE)


class Answer(NamedTuple):
    label: str
    question: str
    # The sentence that answers, if any does.
    span: Span | None


def checklist(description: str) -> list[Answer] | None:
    """The five questions in order, or None for text that is not English."""
    if not is_english(description):
        return None
    text = description[:_CHARACTERS_READ]
    said = {span: text[slice(*span)] for span in sentences(text)}
    # "Do not use it when" holds "use it when", and "does not return" holds no result.
    affirmed = {span: _before_refusal(sentence) for span, sentence in said.items()}
    job = _first(span for span, sentence in affirmed.items() if _states_job(sentence))
    effects = _matching(_EFFECTS, said) or (job if job and _CHANGING.match(said[job]) else None)
    refusal = _first(span for span in said if affirmed[span] != said[span])
    return [
        Answer("Job", "What does it do?", job),
        Answer("When", "Which cases does it suit?", _matching(_WHEN, affirmed)),
        Answer("When not", "Which cases does it not suit?", refusal),
        Answer("Result", "What does it return?", _matching(_RESULT, affirmed)),
        Answer("Effects", "Does it change anything?", effects),
    ]


def _first(spans: Iterable[Span]) -> Span | None:
    return next(iter(spans), None)


def _matching(pattern: re.Pattern[str], said: dict[Span, str]) -> Span | None:
    return _first(span for span, sentence in said.items() if pattern.search(sentence))


def _before_refusal(sentence: str) -> str:
    starts = [start for start, _ in pointing_away(sentence)]
    if refusal := _WHEN_NOT.search(sentence):
        starts.append(refusal.start())
    return sentence[: min(starts, default=len(sentence))]


def _states_job(sentence: str) -> bool:
    words = WORD.findall(sentence)
    if len(words) < 2 or (_ASIDE.match(sentence) and not _USE_TO.match(sentence)):
        return False
    return len(words) > 2 or bool(action(words[0])) or words[0].endswith("s")
