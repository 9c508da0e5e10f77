"""The ranking table's view: which rows to repaint, and the lines between the stages."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QAccessible, QPainter, QPaintEvent, QPen, QResizeEvent

from toolsift.catalogue.catalogue import Catalogue
from toolsift.ui.explorer.column_widths import column_widths, usual_name_width
from toolsift.ui.explorer.columns import COLUMNS, TableFacts, ToolRow
from toolsift.ui.explorer.row_painter import Cells, RowPainter
from toolsift.ui.explorer.table_model import RankingModel
from toolsift.ui.theme import colours
from toolsift.ui.widgets.table import LEFT, PADDING, ModelIndex, Table, selected_ranges

_LOOKS_KEPT = 500
_FADING = 0.55


class RankingView(Table):
    """The ranking table. It fits the columns to its width, and names each stage where it starts.

    Painting is most of a keystroke's cost. So it paints whole rows itself, which spares Qt's work for each cell, and
    only those rows whose look has changed.
    """

    # Other rows or columns may be in sight.
    viewport_changed = Signal()

    def __init__(self, model: RankingModel) -> None:
        super().__init__("Ranking")
        self.setObjectName("ranking")
        self.setModel(model)
        # Or every widget behind it would be painted first, for each row that changes.
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._model = model
        self._painter = RowPainter(self.fontMetrics())
        # By row: how each is painted, or is about to be.
        self._looks: dict[int, object] = {}
        header = self.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        # By row: the line of text above it. Such a row is twice as high, so that a row is still a tool.
        self.dividers: Mapping[int, str] = {}
        self._facts: TableFacts | None = None
        self._catalogue: Catalogue | None = None
        self._name_width = 0
        self.is_outdated = False
        self.verticalScrollBar().valueChanged.connect(self.viewport_changed)

    def set_outdated(self, is_outdated: bool) -> None:
        """It is faded while it shows the last ranking, and the next waits for its index."""
        if is_outdated != self.is_outdated:
            self.is_outdated = is_outdated
            self.viewport().update()

    def show_columns(self, facts: TableFacts, catalogue: Catalogue) -> None:
        if facts == self._facts and catalogue is self._catalogue:
            return
        self._facts = facts
        self._catalogue = catalogue
        self._name_width = usual_name_width(self.fontMetrics(), catalogue.tools)
        self._fit_columns()

    def _fit_columns(self) -> None:
        if self._facts is None:
            return
        # With room for the scroll bar even while there is none, so that its coming and going moves no column.
        room = self.maximumViewportSize().width() - self.verticalScrollBar().sizeHint().width()
        widths = column_widths(self._facts, self.fontMetrics(), room, self._name_width)
        for at, column in enumerate(COLUMNS):
            self.setColumnHidden(at, column not in widths)
            if column in widths:
                self.setColumnWidth(at, widths[column])

    def show_dividers(self, dividers: Mapping[int, str]) -> None:
        """The model must already have these rows."""
        rows = self.verticalHeader()
        for at in self.dividers.keys() - dividers.keys():
            rows.resizeSection(at, self.line_height)
        for at in dividers:
            rows.resizeSection(at, 2 * self.line_height)
        changed = [at for at, _ in self.dividers.items() ^ dividers.items() if at < self._model.rowCount()]
        self.dividers = dividers
        if changed and (top := self.rowViewportPosition(min(changed))) < self.viewport().height():
            # Qt moves the rows below only in the event loop's next turn, after this change has been painted.
            self.viewport().update(self.viewport().rect().adjusted(0, max(top, 0), 0, 0))

    def is_in_sight(self, at: int) -> bool:
        """Whether all of the row is."""
        top = self.rowViewportPosition(at)
        return top >= 0 and top + self.rowHeight(at) <= self.viewport().height()

    @property
    def line_height(self) -> int:
        return self.verticalHeader().defaultSectionSize()

    def resizeEvent(self, event: QResizeEvent) -> None:
        current = self.currentIndex()
        was_in_sight = current.isValid() and 0 <= self.rowViewportPosition(current.row()) < event.oldSize().height()
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_columns()
        if was_in_sight and event.size().height() < event.oldSize().height():
            self.scrollTo(current)
        self.viewport_changed.emit()

    def dataChanged(self, first: ModelIndex, last: ModelIndex, roles: Sequence[int] = ()) -> None:
        """Qt would repaint every row. Only a screen reader needs that, to hear of the change."""
        earlier, self._looks = self._looks, {}
        if QAccessible.isActive():
            super().dataChanged(first, last, roles)
        elif self.isVisible():
            self._update_changed_rows(earlier)

    def _update_changed_rows(self, earlier_looks: dict[int, object]) -> None:
        viewport = self.viewport()
        cells = self._cells()
        rows = self._rows_in(viewport.rect())
        self._looks = {at: self._look(at, cells) for at in rows}
        for has_changed, run in groupby(rows, key=lambda at: self._looks[at] != earlier_looks.get(at)):
            if has_changed:
                changed = list(run)
                viewport.update(self._row_area(changed[0]).united(self._row_area(changed[-1])))

    def _look(self, at: int, cells: Cells) -> object:
        return self._painter.look(self._model.row(at), cells)

    def _rows_in(self, area: QRect) -> range:
        first = self.rowAt(area.top())
        last = self.rowAt(area.bottom())
        if first < 0:
            return range(0)
        return range(first, self._model.rowCount() if last < 0 else last + 1)

    def _row_area(self, at: int) -> QRect:
        return QRect(0, self.rowViewportPosition(at), self.viewport().width(), self.rowHeight(at))

    def _cells(self) -> Cells:
        shown = (at for at in range(len(COLUMNS)) if not self.isColumnHidden(at))
        return {
            COLUMNS[at]: (self.columnViewportPosition(at) + PADDING, self.columnWidth(at) - 2 * PADDING) for at in shown
        }

    def paintEvent(self, event: QPaintEvent) -> None:
        self._painter.prepare(self.fontMetrics())
        if len(self._looks) > _LOOKS_KEPT:
            self._looks = {}
        cells = self._cells()
        region = event.region()
        selected = selected_ranges(self)
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), colours().base)
            for at in self._rows_in(event.rect()):
                area = self._row_area(at)
                if not region.intersects(area):
                    continue
                self._paint_row(painter, area, at, cells, is_selected=any(at in rows for rows in selected))
                if at not in self._looks:
                    self._looks[at] = self._look(at, cells)
            if self.is_outdated:
                painter.setOpacity(_FADING)
                painter.fillRect(event.rect(), colours().base)

    def _paint_row(self, painter: QPainter, area: QRect, at: int, cells: Cells, *, is_selected: bool) -> None:
        if text := self.dividers.get(at):
            self._paint_divider(painter, QRect(area.left(), area.top(), area.width(), self.line_height), text)
            area = area.adjusted(0, self.line_height, 0, 0)
        if is_selected:
            painter.fillRect(area, colours().selection)
        self._paint_cells(painter, area, self._model.row(at), cells)

    def _paint_cells(self, painter: QPainter, area: QRect, row: ToolRow, cells: Cells) -> None:
        top, height = area.top(), area.height()
        for column, (left, width) in cells.items():
            self._painter.paint(painter, QRect(left, top, width, height), row, column)

    def _paint_divider(self, painter: QPainter, area: QRect, text: str) -> None:
        accent = colours().accent
        area = area.adjusted(2 * PADDING, 0, -PADDING, 0)
        text = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, area.width())
        painter.setPen(accent)
        painter.drawText(area, LEFT, text)
        line_start = area.left() + self.fontMetrics().horizontalAdvance(text) + PADDING
        if line_start < area.right():
            painter.setPen(QPen(accent, 1, Qt.PenStyle.DashLine))
            painter.drawLine(line_start, area.center().y() + 1, area.right(), area.center().y() + 1)

    def look_of(self, row: ToolRow) -> object:
        """Equal for two rows that `paint_elsewhere` would paint alike."""
        cells = self._cells()
        return self._painter.look(row, cells), cells

    def paint_elsewhere(self, painter: QPainter, area: QRect, row: ToolRow) -> None:
        """On another widget, in line with this table's columns."""
        self._painter.prepare(self.fontMetrics())
        self._paint_cells(painter, area, row, self._cells())
