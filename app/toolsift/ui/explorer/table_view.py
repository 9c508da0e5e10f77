"""The ranking table's view: its column widths, which rows to repaint, and the line at the cut."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QAccessible, QPainter, QPaintEvent, QPen, QResizeEvent

from toolsift.ui.explorer.columns import (
    COLUMNS,
    SOURCE,
    TableColumn,
    TableFacts,
)
from toolsift.ui.explorer.row_painter import RowPainter
from toolsift.ui.explorer.table_model import RankingModel
from toolsift.ui.theme import colours
from toolsift.ui.widgets.table import PADDING, ModelIndex, Table

# A column that shares the spare width wants this much, and gets at least half of it.
_WANTED_WIDTH = "0" * 32
_LOOKS_KEPT = 500


class RankingView(Table):
    """The ranking table. It fits the columns to its width, and draws a line at the cut.

    Painting is most of a keystroke's cost. So it paints whole rows itself, which spares Qt's work for each cell, and
    only those rows whose look has changed.
    """

    def __init__(self, model: RankingModel) -> None:
        super().__init__("Ranking")
        self.setObjectName("ranking")
        self.setModel(model)
        self._model = model
        self._painter = RowPainter(self.fontMetrics())
        # By row: how each is painted, or is about to be.
        self._looks: dict[int, object] = {}
        header = self.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        # How many rows lie above the cut, or 0 where the rows are in no order that has one.
        self.rows_above_cut = 0
        self._facts: TableFacts | None = None

    def show_columns(self, facts: TableFacts) -> None:
        if facts != self._facts:
            self._facts = facts
            self._fit_columns()

    def _fit_columns(self) -> None:
        if self._facts is None:
            return
        widths = self._column_widths(self._facts)
        for at, column in enumerate(COLUMNS):
            self.setColumnHidden(at, column not in widths)
            if column in widths:
                self.setColumnWidth(at, widths[column])

    def _column_widths(self, facts: TableFacts) -> dict[TableColumn, int]:
        """Of the columns to show. Those with no width of their own share what the others leave."""
        metrics = self.fontMetrics()
        shown = [column for column in COLUMNS if column.is_shown(facts)]
        sharing = [column for column in shown if not column.widest]
        fixed = [column for column in shown if column.widest]
        widths = {column: metrics.horizontalAdvance(column.widest) + 2 * PADDING + 1 for column in fixed}
        spare = self.viewport().width() - sum(widths.values())
        wanted = metrics.horizontalAdvance(_WANTED_WIDTH)

        # The detail pane has these too, so they give way before the name does.
        component_columns = [column for column in fixed if column.component]
        for expendable in ([SOURCE], component_columns):
            if facts.has_prompt and spare < wanted * len(sharing):
                for column in expendable:
                    spare += widths.pop(column, 0)

        for column in sharing:
            widths[column] = max(spare // len(sharing), wanted // 2)
        return widths

    def resizeEvent(self, event: QResizeEvent) -> None:
        current = self.currentIndex()
        was_in_sight = current.isValid() and 0 <= self.rowViewportPosition(current.row()) < event.oldSize().height()
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_columns()
        if was_in_sight and event.size().height() < event.oldSize().height():
            self.scrollTo(current)

    def dataChanged(self, first: ModelIndex, last: ModelIndex, roles: Sequence[int] = ()) -> None:
        """Qt would repaint every row. Only a screen reader needs that, to hear of the change."""
        earlier, self._looks = self._looks, {}
        if QAccessible.isActive():
            super().dataChanged(first, last, roles)
        elif self.isVisible():
            self._update_changed_rows(earlier)

    def _update_changed_rows(self, earlier_looks: dict[int, object]) -> None:
        viewport = self.viewport()
        columns = list(self._cells())
        for at in self._rows_in(viewport.rect()):
            self._looks[at] = self._look(at, columns)
            if self._looks[at] != earlier_looks.get(at):
                viewport.update(self._row_area(at))

    def _look(self, at: int, columns: list[TableColumn]) -> object:
        return self._painter.look(self._model.row(at), columns), at == self.rows_above_cut

    def _rows_in(self, area: QRect) -> range:
        first = self.rowAt(area.top())
        last = self.rowAt(area.bottom())
        if first < 0:
            return range(0)
        return range(first, self._model.rowCount() if last < 0 else last + 1)

    def _row_area(self, at: int) -> QRect:
        return QRect(0, self.rowViewportPosition(at), self.viewport().width(), self.rowHeight(at))

    def _cells(self) -> dict[TableColumn, tuple[int, int]]:
        """The left edge and the width of each column on show."""
        shown = (at for at in range(len(COLUMNS)) if not self.isColumnHidden(at))
        return {COLUMNS[at]: (self.columnViewportPosition(at), self.columnWidth(at)) for at in shown}

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._model.rowCount():
            super().paintEvent(event)
            return
        self._painter.prepare(self.fontMetrics())
        if len(self._looks) > _LOOKS_KEPT:
            self._looks = {}
        cells = self._cells()
        columns = list(cells)
        region = event.region()
        with QPainter(self.viewport()) as painter:
            for at in self._rows_in(event.rect()):
                area = self._row_area(at)
                if not region.intersects(area):
                    continue
                self._paint_row(painter, area, at, cells)
                if at not in self._looks:
                    self._looks[at] = self._look(at, columns)

    def _paint_row(self, painter: QPainter, area: QRect, at: int, cells: dict[TableColumn, tuple[int, int]]) -> None:
        scheme = colours()
        row = self._model.row(at)
        if self.selectionModel().isSelected(self._model.index(at, 0)):
            painter.fillRect(area, scheme.selection)
        top, height = area.top(), area.height()
        for column, (left, width) in cells.items():
            self._painter.paint(painter, QRect(left, top, width, height), row, column)
        if at and at == self.rows_above_cut:
            painter.setPen(QPen(scheme.accent, 1, Qt.PenStyle.DashLine))
            painter.drawLine(area.topLeft(), area.topRight())
