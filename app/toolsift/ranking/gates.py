"""Gates: rules that remove a tool whatever its score. A profile's [admission] table turns these on."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from toolsift.ranking.arrays import Mask
from toolsift.ranking.index import ToolIndex
from toolsift.ranking.query import Query
from toolsift.text.wording import joined, quoted

_FEWEST_TERMS_FOR_HALF = 4


class GateResult(NamedTuple):
    """What one gate decided about every tool, for one prompt."""

    passes: Mask
    # Why one tool did not pass, as a clause to follow "the host drops it because".
    reason: Callable[[int], str]
    # Whether other words in the description could get a tool through.
    reads_description: bool


def rarest_word(query: Query, index: ToolIndex, exempt: Mask) -> GateResult:
    """A tool must hold the prompt's rarest term, even one that no tool holds."""
    term = min(query.terms, key=index.tools_with)
    slots, _ = index.postings(term)
    passes = exempt.copy()
    passes[slots] = True

    def reason(_: int) -> str:
        word = quoted(query.spelling(term))
        if not len(slots):
            return f"a tool must have the {query.noun}’s rarest word, and no tool has {word}"
        return f"it lacks {word}, the {query.noun}’s rarest word"

    return GateResult(passes, reason, reads_description=True)


def required_words(query: Query, index: ToolIndex, exempt: Mask) -> GateResult:
    """A tool must match each word that the search marks as required."""
    terms = query.required_terms
    matched = np.bincount(np.concatenate([index.postings(term)[0] for term in terms]), minlength=len(exempt))

    def reason(slot: int) -> str:
        lacking = joined(quoted(term) for term in terms if not index.holds(term, slot))
        return f"it lacks {lacking}, which the {query.noun} marks as required"

    return GateResult((matched == len(terms)) | exempt, reason, reads_description=True)


def half_the_words(query: Query, index: ToolIndex, exempt: Mask) -> GateResult | None:
    """Of a long prompt's known terms, a tool must hold half."""
    terms = query.known_terms
    if len(terms) < _FEWEST_TERMS_FOR_HALF:
        return None
    needed = math.ceil(len(terms) / 2)
    matched = np.bincount(np.concatenate([index.postings(term)[0] for term in terms]), minlength=len(exempt))

    def reason(slot: int) -> str:
        return f"it has {matched[slot]} of the {query.noun}’s {len(terms)} words that any tool has, and needs {needed}"

    return GateResult((matched >= needed) | exempt, reason, reads_description=True)
