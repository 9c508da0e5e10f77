"""Which sentence of a description answers each question that a model has. A heuristic, for English only."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from toolsift.text.diff import Span
from toolsift.text.english import WORD, exclusion_clauses, is_english, sentence_spans
from toolsift.text.verbs import WRITING_VERBS, base_verb

# It runs on every keystroke, and an answer later than this is of no use to a model.
# A key changes one sentence, so what was found in the others is kept.
_SENTENCES_KEPT = 256
_CHARACTERS_READ = 10_000
_WHEN = re.compile(
    r"\b(?:use|used|call|invoke)\s+(?:(?:it|this)\s+)?(?:(?:tool|action|function|command|endpoint)\s+)?(?:only\s+)?"
    r"(?:when|whenever|if|for|to|after|before)\b|\b(?:useful|helpful|suitable|suited|ideal|intended|best)\s+"
    r"(?:for|when|if|to)\b|\bwhen\s+(?:asked|to\s+use|you\s+(?:need|want)|(?:the|a)\s+user)\b|\buse\s+cases?\b",
    re.IGNORECASE,
)
_WHEN_NOT = re.compile(r"\b(?:when\s+not\s+to|avoid\s+(?:using|calling|it|this))\b", re.IGNORECASE)
_CONDITION = re.compile(
    r"\b(?:use|used|call|choose|pick|best|useful)\b[^.]{0,40}?\b(?:when|whenever|if|unless|only|for|after|before)\b"
    r"|\b(?:prefer\w*|instead|rather\s+than|otherwise|when\s+to\s+use)\b",
    re.IGNORECASE,
)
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
_USE_TO = re.compile(r"use\s+(?:(?:it|this)\s+)?(?:\w+\s+)?to\b", re.IGNORECASE)
_ASIDE = re.compile(r"(?:use|call|note|it\s+changes|requires|deprecated|important|warning)\b", re.IGNORECASE)


class Answer(NamedTuple):
    """One question of the checklist, and where the description answers it."""

    label: str
    question: str
    # The sentence that answers, if any does.
    span: Span | None


def checklist(description: str) -> list[Answer] | None:
    """The five questions in order, or None for text that is not English."""
    if not is_english(description):
        return None
    text = description[:_CHARACTERS_READ]
    sentences = {(start, end): text[start:end] for start, end in sentence_spans(text)}
    # "Do not use it when" holds "use it when", and "does not return" holds no result.
    affirmed = {span: _before_refusal(sentence) for span, sentence in sentences.items()}
    job = _first(span for span, sentence in affirmed.items() if _states_job(sentence))
    effects = _matching(_EFFECTS, sentences)
    if not effects and job and _opens_with_writing_verb(sentences[job]):
        effects = job
    refusal = _first(span for span in sentences if affirmed[span] != sentences[span])
    return [
        Answer("what it does", "What does it do?", job),
        Answer("when to use it", "Which requests does it suit?", _matching(_WHEN, affirmed)),
        Answer("when not to", "Which requests does it not suit?", refusal),
        Answer("its result", "What does it return?", _matching(_RESULT, affirmed)),
        Answer("its effects", "Does it change anything?", effects),
    ]


def says_when(description: str) -> bool:
    """Whether it says when to choose the tool, or when not to. "Use this to …" only says what it does."""
    text = description[:_CHARACTERS_READ]
    return bool(exclusion_clauses(text) or _WHEN_NOT.search(text) or _CONDITION.search(text))


def _first(spans: Iterable[Span]) -> Span | None:
    return next(iter(spans), None)


def _matching(pattern: re.Pattern[str], sentences: dict[Span, str]) -> Span | None:
    return _first(span for span, sentence in sentences.items() if _says(pattern, sentence))


@lru_cache(_SENTENCES_KEPT * 3)
def _says(pattern: re.Pattern[str], sentence: str) -> bool:
    return pattern.search(sentence) is not None


@lru_cache(_SENTENCES_KEPT)
def _before_refusal(sentence: str) -> str:
    starts = [start for start, _ in exclusion_clauses(sentence)]
    if refusal := _WHEN_NOT.search(sentence):
        starts.append(refusal.start())
    return sentence[: min(starts, default=len(sentence))]


def _opens_with_writing_verb(sentence: str) -> bool:
    first_word = re.match(r"\w+", sentence)
    return first_word is not None and base_verb(first_word[0]) in WRITING_VERBS


def _states_job(sentence: str) -> bool:
    words = WORD.findall(sentence)
    if len(words) < 2 or (_ASIDE.match(sentence) and not _USE_TO.match(sentence)):
        return False
    return len(words) > 2 or bool(base_verb(words[0])) or words[0].endswith("s")
