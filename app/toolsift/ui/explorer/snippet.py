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
_AS_SPACES = str.maketrans("\n\r\t\v\f\u2028\u2029", " " * 7)


class Snippet(NamedTuple):
    """One line of a text, with the marks that fall in it."""

    text: str
    marks: list[Mark]


def snippet(selection: Selection, slot: int) -> Snippet:
    text = selection.catalogue.tool(slot).description
    terms = tuple(selection.query.known_terms[:_MOST_TERMS])
    if not (terms and selection.scores[slot]):
        return Snippet(" ".join(text[:_SHOWN].split()), [])
    start = _best_start(readable_start(text[:_SEARCHED], selection.profile.loading), _pattern(terms))
    shown = ("…" if start else "") + text[start : start + _SHOWN].translate(_AS_SPACES)
    # Up to a space, since half of a word might match where the whole does not.
    end = shown.find(" ", _MARKED)
    return Snippet(shown, selection.marks(shown if end < 0 else shown[:end], "description"))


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
    return first.start() if space < 0 else space + 1
