"""Undo and redo. Not Qt's own stack: from Python, that keeps every command that it merges or drops alive."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from toolsift.catalogue.tool import ToolKey
from toolsift.project.workspace import Workspace

_CHANGES_KEPT = 200


class Change(NamedTuple):
    label: str
    old: Workspace
    new: Workspace
    # The tool to select when it is undone or redone.
    about: ToolKey | None
    # Changes to one tool that follow each other with the same burst undo as one.
    burst: Hashable


class History:
    def __init__(self, restore: Callable[[Workspace, ToolKey | None], None]) -> None:
        self._restore = restore
        self.done: list[Change] = []
        self.undone: list[Change] = []

    def make(self, change: Change) -> None:
        last = self.done[-1] if self.done and not self.undone else None
        if last and change.burst is not None and (last.about, last.burst) == (change.about, change.burst):
            self.done[-1] = last._replace(new=change.new)
        else:
            self.done = [*self.done[1 - _CHANGES_KEPT :], change]
        self.undone = []
        self._restore(change.new, change.about)

    def undo(self) -> None:
        if self.done:
            self.undone.append(change := self.done.pop())
            self._restore(change.old, change.about)

    def redo(self) -> None:
        if self.undone:
            self.done.append(change := self.undone.pop())
            self._restore(change.new, change.about)

    def clear(self) -> None:
        self.done, self.undone = [], []

    def rewrite(self, newer: Callable[[Workspace], Workspace]) -> None:
        for changes in (self.done, self.undone):
            changes[:] = [change._replace(old=newer(change.old), new=newer(change.new)) for change in changes]
