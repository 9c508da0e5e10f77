"""Ctrl+K: finds any command, tool or case by a few of its letters."""

import heapq
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QWidget

from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import label, named
from toolsift.ui.widgets.icons import icon
from toolsift.ui.widgets.layouts import column
from toolsift.ui.widgets.table import RIGHT, Cell, Grid, Heading

_MOST_OF_A_KIND = 50
_WIDTH = "0" * 84
_LINES = 14
_HEADINGS = (Heading("Kind", "Command"), Heading("Name", share=1), Heading("Detail", "0" * 22, align=RIGHT))
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Findable(NamedTuple):
    """One kind of thing to find. The functions take a position in `names`."""

    kind: str
    names: Sequence[str]
    detail: Callable[[int], str]
    open: Callable[[int], object]


class _Match(NamedTuple):
    # 0 for the very name, 1 for a name with every word at the start of one of its own, and else 2.
    distance: int
    # Positions among the kinds, and in that kind's names.
    kind_at: int
    length: int
    at: int


def _as_words(text: str) -> str:
    """With a space before each word, however a name joins them."""
    return " " + text.casefold().replace("_", " ").replace("-", " ")


def _matches(kind_at: int, names: Iterable[str], text: str) -> Iterator[_Match]:
    typed = _as_words(text.strip())
    words = typed.split()
    longest = max(words, key=len, default="")
    for at, name in enumerate(names):
        # The first test alone is quick, and rules out nearly all.
        if longest in name and all(word in name for word in words):
            distance = 1 if all(f" {word}" in name for word in words) else 2
            yield _Match(0 if name == typed else distance, kind_at, len(name) if words else 0, at)


class QuickFind(QFrame):
    """A field over its matches, the closest first. It closes before it opens one."""

    def __init__(self, window: QWidget, kinds: Sequence[Findable]) -> None:
        super().__init__(window, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("role", "popup")
        self._kinds = kinds
        self._matches: list[_Match] = []
        self.field = named(QLineEdit(placeholderText="Find a command, a tool or a case"), "Find")
        self.field.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self.grid = Grid("Matches")
        self.grid.horizontalHeader().hide()
        self.grid.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.grid.setSelectionMode(Grid.SelectionMode.SingleSelection)
        self.grid.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        self.grid.empty.say("No command, tool or case has those words.")
        self.setLayout(
            column(self.field, (self.grid, 1), label("↑ ↓ to choose · Enter to open · Esc to close", "muted"), margin=8)
        )
        self.resize(self.fontMetrics().horizontalAdvance(_WIDTH), (self.fontMetrics().height() + 9) * (_LINES + 3))
        self.move(window.mapToGlobal(QPoint((window.width() - self.width()) // 2, window.height() // 8)))
        self.field.textChanged.connect(self._find)
        self.field.returnPressed.connect(self._open)
        self.field.installEventFilter(self)
        self.grid.clicked.connect(self._open)
        self._find("")
        self.field.setFocus()

    @cached_property
    def _searched(self) -> list[list[str]]:
        return [list(map(_as_words, kind.names)) for kind in self._kinds]

    def _find(self, text: str) -> None:
        names = self._searched if text.strip() else [kind.names[:_MOST_OF_A_KIND] for kind in self._kinds]
        by_kind = (_matches(kind_at, of_kind, text) for kind_at, of_kind in enumerate(names))
        self._matches = sorted(match for matches in by_kind for match in heapq.nsmallest(_MOST_OF_A_KIND, matches))
        rows = [self._cells(match) for match in self._matches]
        self.grid.show_rows(_HEADINGS, rows, 0 if rows else None)
        self.grid.scrollToTop()

    def _cells(self, match: _Match) -> list[Cell]:
        kind = self._kinds[match.kind_at]
        muted = colours().muted
        return [Cell(kind.kind, muted), Cell(kind.names[match.at]), Cell(kind.detail(match.at), muted)]

    def _open(self) -> None:
        if self.grid.current_row is not None:
            match = self._matches[self.grid.current_row]
            self.close()
            self._kinds[match.kind_at].open(match.at)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and event.key() in _LIST_KEYS:
            self.grid.keyPressEvent(event)
            return True
        return False
