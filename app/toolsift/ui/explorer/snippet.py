"""The part of a description to show in the table: where it matches best, or else its start."""

from collections.abc import Sequence
from typing import NamedTuple

from toolsift.ranking.explanation import Mark

# In characters: how much is kept, how much a narrow column shows, and how much goes before the first match.
_LENGTH = 160
_SEEN_AT_ONCE = 32
_LEAD = 10
_MOST_MARKS_TRIED = 12
_AS_SPACES = str.maketrans("\n\r\t\v\f\u2028\u2029", " " * 7)


class Snippet(NamedTuple):
    """One line of a text, with the marks that fall in it."""

    text: str
    marks: list[Mark]


def snippet(text: str, marks: Sequence[Mark]) -> Snippet:
    """`marks` are in order."""
    if not marks:
        return Snippet(" ".join(text[:_LENGTH].split()), [])

    def words_seen_from(at: int) -> int:
        end = marks[at].start + _SEEN_AT_ONCE
        return len({text[mark.start : mark.end].lower() for mark in marks[at : at + 6] if mark.end <= end})

    first = marks[max(range(min(len(marks), _MOST_MARKS_TRIED)), key=words_seen_from)]
    start = 0
    if first.end > 2 * _LEAD:
        space = text.find(" ", max(first.start - _LEAD, 0), first.start)
        start = first.start if space < 0 else space + 1
    prefix = "…" if start else ""
    end = start + _LENGTH
    shift = len(prefix) - start
    inside = [mark for mark in marks if start <= mark.start and mark.end <= end]
    moved = [Mark(mark.start + shift, mark.end + shift, mark.series) for mark in inside]
    return Snippet(prefix + text[start:end].translate(_AS_SPACES), moved)
