"""Words that attract the very prompts that their sentence sends elsewhere."""

import re

from toolsift.advice.english import FUNCTION_WORDS
from toolsift.ranking.selection import Selection

Span = tuple[int, int]

_SENTENCE = re.compile(r"[^\s.!?](?:[^.!?\n]|[.!?](?=\S))*")
_REFUSAL = re.compile(
    r"\b(?:not\s+(?:(?:meant|intended|suitable|used|to\s+be\s+used)\s+)?for"
    r"|(?:do\s+not|don['’]t|never)\s+(?:use|call)|(?:should|must)\s+not\s+be\s+used"
    r"|(?:does\s+not|doesn['’]t|cannot|can['’]t)\s+(?:support|handle|cover|work|include|return|list|search)"
    r"|unlike)\b",
    re.IGNORECASE,
)
_REFERRAL = re.compile(
    r"\b(?:use|see|call|try|prefer)\b[^;]{1,80}?\binstead\b(?!\s+of)|\binstead,?\s+(?:use|call)\b"
    r"|\bsee\s+(?:also\s+)?[`'\"]?[a-z0-9]+_\w"
    r"|^(?:for|to)\b[^;]{1,120}?\b(?:use|see|call)\s+(?:the\s+)?[`'\"]?[a-z0-9]+_\w",
    re.IGNORECASE,
)
_CUE = re.compile(r"not|n['’]t|never|unlike|instead|see|use|call")


def pointing_away(description: str) -> list[Span]:
    """The clauses that say what the tool is not for, or which tool to use in its place."""
    clauses = []
    for sentence in _SENTENCE.finditer(description):
        text, starts = sentence[0].rstrip(), []
        if not _CUE.search(text.lower()):
            continue
        end = len(text)
        if refusal := _REFUSAL.search(text):
            starts.append(refusal.start())
            # After "Unlike the other," the sentence is about this tool again.
            if refusal[0].lower() == "unlike" and (comma := text.find(",", refusal.end())) > 0:
                end = comma
        if referral := _REFERRAL.search(text):
            clause = text[text.rfind(";", 0, referral.start()) + 1 :].lstrip()
            starts.append(len(text) - len(clause))
            end = len(text)
        if starts:
            clauses.append((sentence.start() + min(starts), sentence.start() + end))
    return clauses


def leaks(selection: Selection, slot: int) -> list[Span]:
    """Where the prompt matches the description inside such a clause."""
    description = selection.catalogue.tool(slot).description
    return [
        (start + mark.start, start + mark.end)
        for start, end in pointing_away(description)
        for mark in selection.marks(description[start:end], "description")
        if description[start + mark.start : start + mark.end].lower() not in FUNCTION_WORDS
    ]


def leaked_words(selection: Selection, slot: int) -> list[str]:
    """The prompt's words that the tool has nowhere but in such clauses."""
    index, description = selection.scorer.index, selection.catalogue.tool(slot).description
    terms = [term for start, end in leaks(selection, slot) for term in index.analyser.terms(description[start:end])]
    return [
        selection.query.spelling(term)
        for term in dict.fromkeys(terms)
        if sum(index.counts(term, slot) or ()) == terms.count(term)
    ]
