"""`Table`, which is how every table looks and behaves, and `Grid`, a table that any view can fill with cells."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import (
    QAbstractItemModel,
    QAbstractTableModel,
    QEvent,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QResizeEvent,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from toolsift.io.csv_text import as_text_cell
from toolsift.ranking.explanation import Component
from toolsift.ui.theme import colours
from toolsift.ui.widgets.chart import paint_score_bar
from toolsift.ui.widgets.controls import showable, tooltip_markup
from toolsift.ui.widgets.empty_state import EmptyState
from toolsift.ui.widgets.shortcuts import matches, take_item_key

PADDING = 6
ModelIndex = QModelIndex | QPersistentModelIndex
LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
CENTRE = Qt.AlignmentFlag.AlignCenter
RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight

_DISPLAY = Qt.ItemDataRole.DisplayRole
_EDIT = Qt.ItemDataRole.EditRole
_TOOLTIP = Qt.ItemDataRole.ToolTipRole
_ALIGNMENT = Qt.ItemDataRole.TextAlignmentRole
_ROOT = QModelIndex()
_LONGEST_CELL = 400
# Qt's QWIDGETSIZE_MAX, which PySide lacks.
_ANY_HEIGHT = 2**24 - 1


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


def selected_ranges(view: QTableView) -> list[range]:
    """Of rows. Asking for the selected indexes of a large table takes seconds."""
    selection = view.selectionModel().selection()
    return [range(each.top(), each.bottom() + 1) for each in map(selection.at, range(selection.count()))]


def selected_rows(view: QTableView) -> list[int]:
    return sorted(set().union(*selected_ranges(view)))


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
    """The base of every table. It selects whole rows, copies them, and shows `empty` while it has none."""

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
        self.empty = EmptyState(self.viewport())
        # Shortcuts that are this table's own while it has the focus.
        self.keys: dict[QKeySequence.StandardKey, Callable[[], object]] = {}

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if action := self._action_for(event):
            action()
        elif not take_item_key(self, event):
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
            if matches(event, keys):
                return action
        return None

    def setModel(self, model: QAbstractItemModel | None) -> None:
        assert model is not None
        super().setModel(model)
        for signal in (model.modelReset, model.rowsInserted, model.rowsRemoved):
            signal.connect(self._show_or_hide_empty_state)
        self._show_or_hide_empty_state()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.empty.setGeometry(self.viewport().rect())

    def _show_or_hide_empty_state(self) -> None:
        # Scrolling moves the viewport's children.
        self.empty.move(0, 0)
        self.empty.setVisible(not self.model().rowCount())


class Cell(NamedTuple):
    """What one cell of a `Grid` shows. Without a tooltip of its own, it has its text as one."""

    text: str
    foreground: QColor | None = None
    background: QColor | None = None
    # Or what gives it, where that is too slow to do for each cell that is painted.
    tooltip: str | Callable[[], str] = ""
    # A stacked bar, in shares of the cell's width.
    bar: Sequence[Component] = ()


class Heading(NamedTuple):
    """One column of a `Grid`: its title, width and alignment, and whether its cells can be edited."""

    title: str
    # Text as wide as the column must be. A column with a share also takes that much of what is left.
    widest: str = ""
    share: int = 0
    align: Qt.AlignmentFlag = LEFT
    tooltip: str = ""
    editable: bool = False


class GridModel(QAbstractTableModel):
    """A `Grid`'s model. It stores no cells: it calls `cell` for each, and only reports an edit."""

    # With the row, the column and the text that was entered.
    entered = Signal(int, int, str)

    def __init__(self, grid: "Grid") -> None:
        super().__init__(grid)
        self.headings: Sequence[Heading] = ()
        self.rows = 0
        self.cell: Callable[[int, int], Cell] = lambda row, column: Cell("")

    def rowCount(self, parent: ModelIndex = _ROOT) -> int:
        return 0 if parent.isValid() else self.rows

    def columnCount(self, parent: ModelIndex = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def data(self, index: ModelIndex, role: int = _DISPLAY) -> Any:
        if role not in (_DISPLAY, _EDIT, _TOOLTIP) or not index.isValid():
            return None
        cell = self.cell(index.row(), index.column())
        if role == _TOOLTIP:
            return tooltip_markup((cell.tooltip() if callable(cell.tooltip) else cell.tooltip) or cell.text)
        return showable(cell.text)

    def flags(self, index: ModelIndex) -> Qt.ItemFlag:
        flags = super().flags(index)
        if index.isValid() and self.headings[index.column()].editable:
            flags |= Qt.ItemFlag.ItemIsEditable
        return flags

    def setData(self, index: ModelIndex, value: Any, role: int = _EDIT) -> bool:
        # A line edit has no line breaks, so a cell that was only looked at must not count as changed.
        if role == _EDIT and str(value).split() != self.data(index).split():
            self.entered.emit(index.row(), index.column(), value)
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal or not 0 <= section < len(self.headings):
            return None
        heading = self.headings[section]
        if role == _DISPLAY:
            return showable(heading.title)
        if role == _TOOLTIP:
            return tooltip_markup(heading.tooltip)
        if role == _ALIGNMENT:
            return heading.align
        return None


class CellDelegate(QStyledItemDelegate):
    """Paints a `Cell` of a `GridModel`."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        model = index.model()
        assert isinstance(model, GridModel)
        cell = model.cell(index.row(), index.column())
        heading = model.headings[index.column()]
        scheme = colours()
        area = option.rect
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(area, scheme.selection)
        if cell.background:
            painter.fillRect(area.adjusted(2, 2, -2, -2), cell.background)
        if cell.bar:
            paint_score_bar(painter, QRectF(area.adjusted(PADDING, 6, -PADDING, -6)), cell.bar, 1, scheme)
        if heading.editable and option.state & QStyle.StateFlag.State_HasFocus:
            painter.setPen(scheme.accent)
            painter.drawRect(area.adjusted(0, 0, -1, -1))
        self.paint_text(painter, option, cell, heading)

    def paint_text(self, painter: QPainter, option: QStyleOptionViewItem, cell: Cell, heading: Heading) -> None:
        painter.setPen(cell.foreground or colours().text)
        one_line = showable(" ".join(cell.text[:_LONGEST_CELL].split()))
        text_area = option.rect.adjusted(PADDING, 0, -PADDING, 0)
        elided = option.fontMetrics.elidedText(one_line, Qt.TextElideMode.ElideRight, text_area.width())
        painter.drawText(text_area, heading.align, elided)


class Grid(Table):
    """A table that any view can fill, from headings and a function that gives the `Cell` at a row and a column."""

    # The user moved to this row. Showing new contents never emits it.
    picked = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.contents = GridModel(self)
        self.setModel(self.contents)
        self.setItemDelegate(CellDelegate(self))
        self._is_updating = False
        self.selectionModel().currentRowChanged.connect(self._pick)

    def show_cells(
        self, headings: Sequence[Heading], rows: int, cell: Callable[[int, int], Cell], current: int | None = None
    ) -> None:
        model = self.contents
        column = max(self.currentIndex().column(), 0)
        scroll_position = self.verticalScrollBar().value()
        self._is_updating = True
        if (headings, rows) == (model.headings, model.rows):
            model.cell = cell
            self.viewport().update()
        else:
            model.beginResetModel()
            model.headings = headings
            model.rows = rows
            model.cell = cell
            model.endResetModel()
            self._fit_columns()
            self.verticalScrollBar().setValue(scroll_position)
        if current != self.current_row:
            index = _ROOT if current is None else model.index(current, min(column, len(headings) - 1))
            flags = QItemSelectionModel.SelectionFlag
            is_by_row = self.selectionBehavior() == QAbstractItemView.SelectionBehavior.SelectRows
            self.selectionModel().setCurrentIndex(index, flags.ClearAndSelect | (flags.Rows if is_by_row else flags(0)))
        self._is_updating = False

    def show_rows(
        self, headings: Sequence[Heading], rows: Sequence[Sequence[Cell]], current: int | None = None
    ) -> None:
        self.show_cells(headings, len(rows), lambda row, column: rows[row][column], current)

    def fit_height(self, most: int) -> None:
        """As tall as its rows, up to a limit, so that what they mean can come straight under them."""
        needed = self.horizontalHeader().sizeHint().height() + self.verticalHeader().length() + 2
        self.setMaximumHeight(min(needed, most) if self.contents.rows else _ANY_HEIGHT)

    @property
    def current_row(self) -> int | None:
        return self.currentIndex().row() if self.currentIndex().isValid() else None

    def _pick(self, index: QModelIndex) -> None:
        if index.isValid() and not self._is_updating:
            self.picked.emit(index.row())

    def focusInEvent(self, event: QFocusEvent) -> None:
        # Qt makes the first row current as a table gains the focus, which is no choice of the user's.
        self._is_updating = True
        super().focusInEvent(event)
        self._is_updating = False

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_columns()

    def _fit_columns(self) -> None:
        headings = self.contents.headings
        widths = [self._least_width(heading) for heading in headings]
        spare = max(self.viewport().width() - sum(widths), 0)
        all_shares = sum(heading.share for heading in headings) or 1
        for at, heading in enumerate(headings):
            self.setColumnWidth(at, widths[at] + spare * heading.share // all_shares)

    def _least_width(self, heading: Heading) -> int:
        texts = [heading.widest, *heading.title.split("\n")]
        text_width = max(self.fontMetrics().horizontalAdvance(text) for text in texts)
        return text_width + 2 * PADDING + 2
