"""A tool's place in a ranking, and its move between two, in a few characters."""

from typing import NamedTuple

from PySide6.QtGui import QColor

from toolsift.ranking.selection import Selection
from toolsift.ui.theme import Colours


def rank_in(selection: Selection, slot: int) -> int:
    """0 for a tool with no rank, or one that this selection's catalogue does not have."""
    return int(selection.ranks[slot]) if slot < selection.catalogue.slots else 0


class RankMove(NamedTuple):
    before: int
    after: int

    @property
    def direction(self) -> int:
        if self.before == self.after:
            return 0
        return 1 if self.after and (not self.before or self.after < self.before) else -1

    @property
    def text(self) -> str:
        if not self.direction:
            return ""
        if self.before and self.after:
            return f"{'▲' if self.direction > 0 else '▼'}{abs(self.before - self.after)}"
        return "▲in" if self.after else "▼out"

    def colour(self, scheme: Colours) -> QColor:
        return {1: scheme.good, -1: scheme.bad, 0: scheme.faint}[self.direction]
