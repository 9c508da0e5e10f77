"""Leaks: words of a "not for …" clause, which attract the very prompts that the clause sends elsewhere."""

from toolsift.ranking.selection import Selection
from toolsift.text.diff import Span
from toolsift.text.english import FUNCTION_WORDS, exclusion_clauses


def leaks(selection: Selection, slot: int) -> list[Span]:
    """Where the prompt matches the description inside a clause that says what the tool is not for."""
    description = selection.catalogue.tool(slot).description
    spans = []
    for start, end in exclusion_clauses(description):
        clause = description[start:end]
        for mark in selection.marks(clause, "description"):
            if clause[mark.start : mark.end].lower() not in FUNCTION_WORDS:
                spans.append((start + mark.start, start + mark.end))
    return spans


def leaked_words(selection: Selection, slot: int) -> list[str]:
    """The prompt's words that the tool has nowhere but in such clauses."""
    index = selection.scorer.index
    description = selection.catalogue.tool(slot).description
    terms = [term for start, end in leaks(selection, slot) for term in index.analyser.terms(description[start:end])]
    return [
        selection.query.spelling(term)
        for term in dict.fromkeys(terms)
        if sum(index.counts(term, slot) or ()) == terms.count(term)
    ]
