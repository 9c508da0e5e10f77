"""Keeps the selected tool's row in sight, at an edge of the table, while it is scrolled or filtered away."""

from PySide6.QtCore import QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from toolsift.ui.explorer.columns import ToolRow
from toolsift.ui.explorer.table_view import RankingView
from toolsift.ui.theme import colours


class HeldRow(QWidget):
    """One row, painted as the table paints it. It lies over the table's first or last line, and moves none."""

    clicked = Signal()

    def __init__(self, table: RankingView) -> None:
        super().__init__(table)
        self.setAccessibleName("The selected tool, while its row is out of sight")
        self.setToolTip("The selected tool. Click to go to its row.")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.hide()
        self._table = table
        self.row: ToolRow | None = None
        self._look: object = None

    def hold(self, row: ToolRow | None) -> None:
        self.row = row
        self.setVisible(row is not None)
        if row is None:
            return
        area = self._table.viewport().geometry()
        scroll_bar = self._table.verticalScrollBar()
        is_above = 0 <= self._table.currentIndex().row() < scroll_bar.value()
        # At the end of a long table, the last line could not be scrolled out from under it.
        if not (is_above or scroll_bar.value() == scroll_bar.maximum() > 0):
            area.setTop(area.bottom() - self._table.line_height - 3)
        area.setHeight(self._table.line_height + 4)
        self.setGeometry(area)
        look = self._table.look_of(row)
        if look != self._look:
            self._look = look
            self.setAccessibleDescription(row.tool.name)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.row is None:
            return
        area = QRect(QPoint(0, 2), QSize(self.width(), self._table.line_height))
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), colours().selection)
            for edge in (0, self.height() - 1):
                painter.fillRect(0, edge, self.width(), 1, colours().outline)
            self._table.paint_elsewhere(painter, area, self.row)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()
