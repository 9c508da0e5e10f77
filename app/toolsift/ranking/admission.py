"""Rules that remove a tool whatever its score."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from toolsift.ranking.arrays import Mask
from toolsift.ranking.index import Index
from toolsift.ranking.query import Query
from toolsift.text.wording import quoted

_TERMS_BEFORE_COVERAGE = 4


class Admission(NamedTuple):
    passes: Mask
    # A clause that says why one tool did not pass.
    reason: Callable[[int], str]
    # Whether other words in the description could get a tool through.
    reads_description: bool


def rarest_word(query: Query, index: Index, exempt: Mask) -> Admission:
    """A tool must hold the prompt's rarest term, even one that no tool holds."""
    term = min(query.terms, key=index.tools_with)
    holders, _ = index.postings(term)
    passes = exempt.copy()
    passes[holders] = True

    def reason(_: int) -> str:
        word = quoted(query.spelling(term))
        return f"it lacks {word}, the prompt’s rarest word" if len(holders) else f"no tool has {word}, so none passes"

    return Admission(passes, reason, True)


def half_the_words(query: Query, index: Index, exempt: Mask) -> Admission | None:
    """Of a long prompt's known terms, a tool must hold half."""
    terms = query.known_terms
    if len(terms) < _TERMS_BEFORE_COVERAGE:
        return None
    needed = -(-len(terms) // 2)
    held = np.bincount(np.concatenate([index.postings(term)[0] for term in terms]), minlength=len(exempt))
    return Admission(
        (held >= needed) | exempt,
        lambda slot: f"it has {held[slot]} of the prompt’s {len(terms)} known words, and needs {needed}",
        True,
    )
