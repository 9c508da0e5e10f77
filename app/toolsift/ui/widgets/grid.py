"""A plain table for any view: it is given a function from a row and a column to a cell."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QFocusEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from toolsift.ranking.explanation import Component
from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import showable, tooltip
from toolsift.ui.widgets.score_bar import paint_score_bar
from toolsift.ui.widgets.table import PADDING, Table

Index = QModelIndex | QPersistentModelIndex
LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
CENTRE = Qt.AlignmentFlag.AlignCenter
RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight

_DISPLAY, _EDIT = Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.EditRole
_TOOLTIP = Qt.ItemDataRole.ToolTipRole
_ROOT = QModelIndex()


class Cell(NamedTuple):
    text: str
    ink: QColor | None = None
    ground: QColor | None = None
    explanation: str = ""
    # A stacked bar, in shares of the cell's width.
    bar: Sequence[Component] = ()


class Heading(NamedTuple):
    title: str
    # Text as wide as the column must be. A column with a share also takes that much of what is left.
    widest: str = ""
    share: int = 0
    align: Qt.AlignmentFlag = LEFT
    explanation: str = ""
    editable: bool = False


class GridModel(QAbstractTableModel):
    # With the row, the column and the text that was entered.
    entered = Signal(int, int, str)

    def __init__(self, grid: "Grid") -> None:
        super().__init__(grid)
        self.headings: Sequence[Heading] = ()
        self.rows = 0
        self.cell: Callable[[int, int], Cell] = lambda row, column: Cell("")

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self.rows

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _EDIT, _TOOLTIP) or not index.isValid():
            return None
        cell = self.cell(index.row(), index.column())
        return tooltip(cell.explanation or cell.text) if role == _TOOLTIP else showable(cell.text)

    def flags(self, index: Index) -> Qt.ItemFlag:
        editable = index.isValid() and self.headings[index.column()].editable
        return super().flags(index) | (Qt.ItemFlag.ItemIsEditable if editable else Qt.ItemFlag.NoItemFlags)

    def setData(self, index: Index, value: Any, role: int = _EDIT) -> bool:
        # A line edit has no line breaks, so a cell that was only looked at must not count as changed.
        if role == _EDIT and str(value).split() != self.data(index).split():
            self.entered.emit(index.row(), index.column(), value)
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal or not 0 <= section < len(self.headings):
            return None
        heading = self.headings[section]
        by_role: dict[int, Any] = {
            _DISPLAY: showable(heading.title),
            _TOOLTIP: tooltip(heading.explanation),
            Qt.ItemDataRole.TextAlignmentRole: heading.align,
        }
        return by_role.get(role)


class CellDelegate(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, scheme, area = index.model(), colours(), option.rect
        assert isinstance(model, GridModel)
        cell, heading = model.cell(index.row(), index.column()), model.headings[index.column()]
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, scheme.selection)
        if cell.ground:
            painter.fillRect(area.adjusted(2, 2, -2, -2), cell.ground)
        if cell.bar:
            paint_score_bar(painter, QRectF(area.adjusted(PADDING, 6, -PADDING, -6)), cell.bar, 1, scheme)
        if heading.editable and option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(scheme.accent)
            painter.drawRect(area.adjusted(0, 0, -1, -1))
        painter.setPen(cell.ink or scheme.text)
        text, area = showable(" ".join(cell.text[:400].split())), area.adjusted(PADDING, 0, -PADDING, 0)
        painter.drawText(
            area, heading.align, option.fontMetrics.elidedText(text, Qt.TextElideMode.ElideRight, area.width())
        )


class Grid(Table):
    # The user moved to this row. Showing new contents never emits it.
    picked = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.contents = GridModel(self)
        self.setModel(self.contents)
        self.setItemDelegate(CellDelegate(self))
        self._showing = False
        self.selectionModel().currentRowChanged.connect(self._pick)

    def show_cells(
        self, headings: Sequence[Heading], rows: int, cell: Callable[[int, int], Cell], current: int | None = None
    ) -> None:
        model, column, place = self.contents, max(self.currentIndex().column(), 0), self.verticalScrollBar().value()
        self._showing = True
        if (headings, rows) == (model.headings, model.rows):
            model.cell = cell
            self.viewport().update()
        else:
            model.beginResetModel()
            model.headings, model.rows, model.cell = headings, rows, cell
            model.endResetModel()
            self._fit_columns()
            self.verticalScrollBar().setValue(place)
        if current != self.current_row:
            index = _ROOT if current is None else model.index(current, min(column, len(headings) - 1))
            flags = QItemSelectionModel.SelectionFlag
            self.selectionModel().setCurrentIndex(index, flags.ClearAndSelect | flags.Rows)
        self._showing = False

    def show_rows(
        self, headings: Sequence[Heading], rows: Sequence[Sequence[Cell]], current: int | None = None
    ) -> None:
        self.show_cells(headings, len(rows), lambda row, column: rows[row][column], current)

    @property
    def current_row(self) -> int | None:
        return self.currentIndex().row() if self.currentIndex().isValid() else None

    def _pick(self, index: QModelIndex) -> None:
        if index.isValid() and not self._showing:
            self.picked.emit(index.row())

    def focusInEvent(self, event: QFocusEvent) -> None:
        # Qt makes the first row current as a table gains the focus, which is no choice of the user's.
        self._showing = True
        super().focusInEvent(event)
        self._showing = False

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_columns()

    def _fit_columns(self) -> None:
        headings, metrics = self.contents.headings, self.fontMetrics()
        widths = [
            max(map(metrics.horizontalAdvance, (each.widest, *each.title.split("\n")))) + 2 * PADDING + 2
            for each in headings
        ]
        spare, shares = max(self.viewport().width() - sum(widths), 0), sum(each.share for each in headings) or 1
        for at, (heading, width) in enumerate(zip(headings, widths, strict=True)):
            self.setColumnWidth(at, width + spare * heading.share // shares)
