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
    # A quote at the start of a cell would be taken off on pasting, and lay bare whatever follows it.
    lines = ("\t".join(as_text_cell(" ".join(cell.split()), also='"') for cell in row) for row in rows)
    copy_text("\n".join(lines))


def selected_rows(view: QTableView) -> list[int]:
    # By ranges: asking for the selected indexes of a large table takes seconds.
    selection = view.selectionModel().selection()
    ranges = (selection.at(at) for at in range(selection.count()))
    return sorted({row for each in ranges for row in range(each.top(), each.bottom() + 1)})


def copy_selected_rows(view: QTableView) -> None:
    model, rows = view.model(), selected_rows(view)
    columns = [column for column in range(model.columnCount()) if not view.isColumnHidden(column)]
    titles = [[str(model.headerData(column, Qt.Orientation.Horizontal)) for column in columns]]
    cells = [[str(model.index(row, column).data() or "") for column in columns] for row in rows]
    if rows:
        copy_cells(titles + cells if len(rows) > 1 else cells)


class Table(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        rows, header = self.verticalHeader(), self.horizontalHeader()
        rows.hide()
        rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        rows.setMinimumSectionSize(1)
        rows.setDefaultSectionSize(self.fontMetrics().height() + 5)
        header.setMinimumSectionSize(16)
        header.setHighlightSections(False)
        self.placeholder = ""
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
        return next((action for keys, action in self.keys.items() if event.matches(keys)), None)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.model().rowCount():
            with QPainter(self.viewport()) as painter:
                painter.setPen(colours().muted)
                centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(40, 0, -40, 0), centred, self.placeholder)
