"""The part of a description to show in the table: where it matches best, or else its start."""

import re
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from toolsift.ranking.explanation import Mark
from toolsift.ranking.registration import readable_start
from toolsift.ranking.selection import Selection

# All in characters. Marking a whole description for each row would double the cost of a keystroke, so a pattern finds
# the likely place, and the host's own matching marks only what is seen of it.
_SEARCHED = 1000
_SHOWN = 240
_MARKED = 72
# What a narrow column shows, and how much of that goes before the first match.
_SEEN_AT_ONCE = 32
_LEAD = 10
_MOST_PLACES_TRIED = 12
_MOST_TERMS = 40


class Snippet(NamedTuple):
    """One line of a text, with the marks that fall in it."""

    text: str
    marks: list[Mark]


def snippet(selection: Selection, slot: int) -> Snippet:
    readable = readable_start(selection.catalogue.tool(slot).description[:_SEARCHED], selection.profile.loading)
    text = " ".join(readable.split())
    terms = tuple(selection.query.known_terms[:_MOST_TERMS])
    if not (terms and selection.scores[slot]):
        return Snippet(text[:_SHOWN], [])
    start = _best_start(text, _pattern(terms))
    shown = text[start : start + _SHOWN]
    # From a space to a space, since part of a word might match where the whole does not.
    end = shown.find(" ", _MARKED)
    marks = selection.marks(shown if end < 0 else shown[:end], "description")
    if not start:
        return Snippet(shown, marks)
    return Snippet(f"…{shown}", [Mark(mark.start + 1, mark.end + 1, mark.series) for mark in marks])


@lru_cache(4)
def _pattern(terms: tuple[str, ...]) -> re.Pattern[str]:
    """For words that start as a term does. A stem may end otherwise than its word: "queri" is of "query"."""
    starts = (re.escape(term[:-1] if len(term) > 4 else term) for term in terms)
    return re.compile(rf"(?<![^\W_])(?:{'|'.join(starts)})", re.IGNORECASE)


def _best_start(text: str, pattern: re.Pattern[str]) -> int:
    """A word or two before the place from which most of the terms are seen."""
    found = list(islice(pattern.finditer(text), _MOST_PLACES_TRIED))

    def terms_seen(first: re.Match[str]) -> int:
        return len({each[0].lower() for each in found if 0 <= each.start() - first.start() < _SEEN_AT_ONCE})

    first = max(found, key=terms_seen, default=None)
    if first is None or first.end() <= 2 * _LEAD:
        return 0
    space = text.find(" ", max(first.start() - _LEAD, 0), first.start())
    return (text.rfind(" ", 0, first.start()) if space < 0 else space) + 1
