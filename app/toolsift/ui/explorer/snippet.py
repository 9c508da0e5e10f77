"""The part of a description to show in the table: where it matches best, or else its start."""

import re
from functools import lru_cache
from itertools import islice

from toolsift.ranking.explanation import Mark
from toolsift.ranking.registration import readable_start
from toolsift.ranking.selection import Selection

# All in characters. Marking a whole description for each row would double the cost of a keystroke, so a pattern finds
# the likely place, and the host's own matching marks only what is seen of it.
_SEARCHED = 1000
_SHOWN = 240
# What a narrow column shows, and how much of that goes before the first match.
_SEEN_AT_ONCE = 32
_LEAD = 10
_MOST_PLACES_TRIED = 12
_MOST_TERMS = 40


class Snippet:
    """One line of a tool's description."""

    def __init__(self, selection: Selection, slot: int) -> None:
        readable = readable_start(selection.catalogue.tool(slot).description[:_SEARCHED], selection.profile.loading)
        text = " ".join(readable.split())
        terms = tuple(selection.query.known_terms[:_MOST_TERMS])
        self._selection = selection
        self._may_match = bool(terms and selection.scores[slot])
        start = _best_start(text, _pattern(terms)) if self._may_match else 0
        self._ellipsis = "…" if start else ""
        self._words = text[start : start + _SHOWN]
        self._marks: dict[int, list[Mark]] = {}
        self.text = self._ellipsis + self._words

    def marks(self, seen: int) -> list[Mark]:
        """Those that start in the first `seen` characters."""
        if self._may_match and seen not in self._marks:
            shift = len(self._ellipsis)
            # To a space, since part of a word might match where the whole does not.
            end = self._words.find(" ", max(seen - shift - 1, 0))
            found = self._selection.marks(self._words if end < 0 else self._words[:end], "description")
            self._marks[seen] = [Mark(mark.start + shift, mark.end + shift, mark.series) for mark in found]
        return self._marks.get(seen, [])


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
    if space < 0:
        space = text.rfind(" ", 0, first.start())
    is_last_word = space > 0 and text.find(" ", space + 1) < 0
    return (text.rfind(" ", 0, space) if is_last_word else space) + 1
