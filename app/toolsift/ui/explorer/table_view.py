"""The table itself: its columns' widths, the line at the cut."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QResizeEvent

from toolsift.ui.explorer.columns import COLUMNS, Showing
from toolsift.ui.explorer.table_delegate import RankingDelegate
from toolsift.ui.explorer.table_model import RankingModel
from toolsift.ui.theme import colours
from toolsift.ui.widgets.table import PADDING, Table

_LEAST_NAME = "0" * 32


class RankingView(Table):
    def __init__(self, model: RankingModel) -> None:
        super().__init__("Ranking")
        self.setObjectName("ranking")
        self.setModel(model)
        self._delegate = RankingDelegate(model, self)
        self.setItemDelegate(self._delegate)
        header = self.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        # How many rows lie above the cut, or 0 where the rows are in no order that has one.
        self.rows_above_cut = 0
        self._showing: Showing | None = None

    def show_columns(self, showing: Showing) -> None:
        if showing != self._showing:
            self._showing = showing
            self._fit_columns()

    def _fit_columns(self) -> None:
        if self._showing is None:
            return
        metrics = self.fontMetrics()
        widths = {
            column: column.widest and metrics.horizontalAdvance(column.widest) + 2 * PADDING + 1
            for column in COLUMNS
            if column.shown(self._showing)
        }
        spare = self.viewport().width() - sum(width or 0 for width in widths.values())
        least = metrics.horizontalAdvance(_LEAST_NAME) * sum(not width for width in widths.values())
        # The detail pane has these too, so they give way before the name does.
        for expendable in ([c for c in widths if c.title == "Source"], [c for c in widths if c.part]):
            if spare < least and self._showing.ranking:
                spare += sum(widths.pop(column) or 0 for column in expendable)
        sharing = [column for column, width in widths.items() if not width]
        for column in sharing:
            share = 1 if len(sharing) == 1 else 0.5
            widths[column] = max(int(spare * share), least // len(sharing) // 2)
        for at, column in enumerate(COLUMNS):
            self.setColumnHidden(at, column not in widths)
            if column in widths:
                self.setColumnWidth(at, int(widths[column]))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_columns()

    def paintEvent(self, event: QPaintEvent) -> None:
        self._delegate.prepare(self.fontMetrics())
        super().paintEvent(event)
        if 0 < self.rows_above_cut < self.model().rowCount():
            with QPainter(self.viewport()) as painter:
                line = self.rowViewportPosition(self.rows_above_cut)
                painter.setPen(QPen(colours().accent, 1, Qt.PenStyle.DashLine))
                painter.drawLine(0, line, self.viewport().width(), line)
