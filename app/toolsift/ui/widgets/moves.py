"""A tool's place in a ranking, and its move between two, in a few characters."""

from typing import NamedTuple

from PySide6.QtGui import QColor

from toolsift.ranking.selection import Selection
from toolsift.ui.theme import Colours


def rank_in(selection: Selection, slot: int) -> int:
    """0 for a tool with no rank, or one that this selection's catalogue does not have."""
    return int(selection.ranks[slot]) if slot < selection.catalogue.slots else 0


class RankMove(NamedTuple):
    """A tool's rank in two rankings. 0 is no rank."""

    before: int
    after: int

    @property
    def direction(self) -> int:
        """1 for up, -1 for down and 0 for no move."""
        if self.before == self.after:
            return 0
        if not self.after:
            return -1
        if not self.before:
            return 1
        return 1 if self.after < self.before else -1

    @property
    def text(self) -> str:
        if self.before == self.after:
            return ""
        if not self.after:
            return "▼out"
        if not self.before:
            return "▲in"
        arrow = "▲" if self.after < self.before else "▼"
        return f"{arrow}{abs(self.before - self.after)}"

    def colour(self, scheme: Colours) -> QColor:
        if self.before == self.after:
            return scheme.faint
        return scheme.good if self.direction > 0 else scheme.bad
