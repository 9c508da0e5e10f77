"""What differs between two texts."""

import difflib
import re
from collections.abc import Sequence
from typing import NamedTuple

Span = tuple[int, int]

# Scripts without spaces are compared a character at a time.
_PIECE = re.compile(r"[\u2e80-\ua4cf]|[^\W\u2e80-\ua4cf]+|\S")
# Matching is quadratic at worst, so beyond this the whole stretch counts as changed.
_MOST_PAIRS = 4_000_000


class WordDiff(NamedTuple):
    """The spans of the old text that are gone, and those of the new text that are new."""

    removed: list[Span]
    added: list[Span]


def common_ends(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """How much the two share at the start, and then at the end."""
    shorter = min(len(old), len(new))
    start = next((at for at in range(shorter) if old[at] != new[at]), shorter)
    end = next((at for at in range(shorter - start) if old[-1 - at] != new[-1 - at]), shorter - start)
    return start, end


def word_diff(old: str, new: str) -> WordDiff:
    diff = WordDiff([], [])
    if old == new:
        return diff
    # Only the stretch between the shared ends is split, from white space to white space so that no word is cut.
    shared_start, shared_end = common_ends(old, new)
    first = old.rfind(" ", 0, shared_start) + 1
    space = old.find(" ", len(old) - shared_end)
    kept = 0 if space < 0 else len(old) - space
    before = list(_PIECE.finditer(old, first, len(old) - kept))
    after = list(_PIECE.finditer(new, first, len(new) - kept))
    start, end = common_ends([piece[0] for piece in before], [piece[0] for piece in after])
    before, after = before[start : len(before) - end], after[start : len(after) - end]
    changes = [(0, len(before), 0, len(after))]
    if len(before) * len(after) <= _MOST_PAIRS:
        matcher = difflib.SequenceMatcher(None, [piece[0] for piece in before], [piece[0] for piece in after])
        changes = [opcode[1:] for opcode in matcher.get_opcodes() if opcode[0] != "equal"]
    for old_from, old_to, new_from, new_to in changes:
        if old_to > old_from:
            diff.removed.append((before[old_from].start(), before[old_to - 1].end()))
        if new_to > new_from:
            diff.added.append((after[new_from].start(), after[new_to - 1].end()))
    return diff
