"""How every table looks and behaves: whole rows, copying, and a sentence when it is empty."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from toolsift.io.csv_text import as_text_cell
from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import showable

PADDING = 6


def copy_text(text: str) -> None:
    QGuiApplication.clipboard().setText(showable(text))


def copy_cells(rows: Iterable[Sequence[str]]) -> None:
    """As tab-separated lines, in which a spreadsheet finds no formula."""
    lines = []
    for row in rows:
        one_line_cells = [" ".join(cell.split()) for cell in row]
        # A quote at the start of a cell would be taken off on pasting, and lay bare whatever follows it.
        lines.append("\t".join(as_text_cell(cell, also='"') for cell in one_line_cells))
    copy_text("\n".join(lines))


def selected_rows(view: QTableView) -> list[int]:
    # By ranges: asking for the selected indexes of a large table takes seconds.
    selection = view.selectionModel().selection()
    rows: set[int] = set()
    for at in range(selection.count()):
        selected = selection.at(at)
        rows.update(range(selected.top(), selected.bottom() + 1))
    return sorted(rows)


def copy_selected_rows(view: QTableView) -> None:
    """Their visible columns, under the titles if there are several rows."""
    rows = selected_rows(view)
    if not rows:
        return
    model = view.model()
    columns = [column for column in range(model.columnCount()) if not view.isColumnHidden(column)]
    lines = []
    if len(rows) > 1:
        lines.append([str(model.headerData(column, Qt.Orientation.Horizontal)) for column in columns])
    for row in rows:
        lines.append([str(model.index(row, column).data() or "") for column in columns])
    copy_cells(lines)


class Table(QTableView):
    """The base of every table. It selects whole rows, copies them, and shows `placeholder` while it is empty."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        rows = self.verticalHeader()
        rows.hide()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setMinimumSectionSize(1)
        rows.setDefaultSectionSize(self.fontMetrics().height() + 5)
        header = self.horizontalHeader()
        header.setMinimumSectionSize(16)
        header.setHighlightSections(False)
        self.placeholder = ""
        # Shortcuts that are this table's own while it has the focus.
        self.keys: dict[QKeySequence.StandardKey, Callable[[], object]] = {}

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if action := self._action_for(event):
            action()
        else:
            super().keyPressEvent(event)

    def event(self, event: QEvent) -> bool:
        # Claims its keys before the window's menus can.
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent) and self._action_for(event):
            event.accept()
            return True
        return super().event(event)

    def _action_for(self, event: QKeyEvent) -> Callable[[], object] | None:
        if event.matches(QKeySequence.StandardKey.Copy):
            return partial(copy_selected_rows, self)
        for keys, action in self.keys.items():
            if event.matches(keys):
                return action
        return None

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.model().rowCount():
            with QPainter(self.viewport()) as painter:
                painter.setPen(colours().muted)
                centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(40, 0, -40, 0), centred, self.placeholder)
