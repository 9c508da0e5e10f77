"""A small line chart over whole numbers."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from toolsift.ui.theme import bold, colours

_GRID_LINES = 4


class Curve(NamedTuple):
    label: str
    # For x = 1, 2, 3…
    values: Sequence[float]
    is_baseline: bool = False


class Chart(QWidget):
    def __init__(self, title: str, across: str, shown_as: Callable[[float], str], highest: float = 0) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self._title, self._across, self._shown_as, self._highest = title, across, shown_as, highest
        self.curves: Sequence[Curve] = ()
        self._marked = 0
        self.placeholder = ""

    def show_curves(self, curves: Sequence[Curve], marked: int) -> None:
        """`marked` is the x whose values are spelled out."""
        self.curves, self._marked = [curve for curve in curves if curve.values], marked
        self.setAccessibleDescription(self._legend())
        self.update()

    def _legend(self) -> str:
        at = self._marked - 1
        values = [f"{each.label} {self._shown_as(each.values[at])}" for each in self.curves if at < len(each.values)]
        return f"At {self._marked}: {', '.join(values)}" if values else ""

    def paintEvent(self, event: QPaintEvent) -> None:
        scheme, line = colours(), self.fontMetrics().height()
        plot = QRectF(self.rect()).adjusted(line * 3.2, line * 3, -line, -line * 2.6)
        with QPainter(self) as painter:
            painter.setPen(scheme.muted)
            painter.drawText(QPointF(4, line * 2.1), self._legend())
            if self.curves:
                below = QRectF(plot.left(), plot.bottom() + line * 1.3, plot.width(), line)
                painter.drawText(below, Qt.AlignmentFlag.AlignCenter, self._across)
                self._paint_plot(painter, plot, line)
            else:
                painter.drawText(plot, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self.placeholder)
            painter.setPen(scheme.text)
            painter.setFont(bold(self.font()))
            painter.drawText(QPointF(4, line), self._title)

    def _paint_plot(self, painter: QPainter, plot: QRectF, line: int) -> None:
        scheme, count = colours(), max(len(curve.values) for curve in self.curves)
        highest = self._highest or max(max(curve.values) for curve in self.curves) or 1

        def point(x: float, y: float) -> QPointF:
            return QPointF(
                plot.left() + plot.width() * (x - 1) / max(count - 1, 1), plot.bottom() - plot.height() * y / highest
            )

        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        for value in (highest * step / _GRID_LINES for step in range(_GRID_LINES + 1)):
            painter.setPen(scheme.border)
            painter.drawLine(point(1, value), point(count, value))
            painter.setPen(scheme.muted)
            painter.drawText(
                QRectF(0, point(1, value).y() - line / 2, plot.left() - 6, line), right, self._shown_as(value)
            )
        for x in (1, *range(5, count + 1, 5)):
            painter.drawText(
                QRectF(point(x, 0).x() - line, plot.bottom() + 3, line * 2, line), Qt.AlignmentFlag.AlignCenter, str(x)
            )
        if self._marked <= count:
            painter.setPen(QPen(scheme.faint, 1, Qt.PenStyle.DotLine))
            painter.drawLine(point(self._marked, 0), point(self._marked, highest))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for curve in self.curves:
            painter.setPen(
                QPen(scheme.faint, 1.5, Qt.PenStyle.DashLine) if curve.is_baseline else QPen(scheme.series(0), 2)
            )
            painter.drawPolyline([point(x, y) for x, y in enumerate(curve.values, 1)])
