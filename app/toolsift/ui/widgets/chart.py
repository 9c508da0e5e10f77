"""Two small charts: a line chart, and a score as a stacked bar with one colour for each component."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from toolsift.ranking.explanation import Component
from toolsift.ui.theme import Colours, bold, colours

_GRID_LINES = 4
_CENTRE = Qt.AlignmentFlag.AlignCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


class Curve(NamedTuple):
    """One line of a `Chart`. A baseline is drawn faint and dashed."""

    label: str
    # For x = 1, 2, 3…
    values: Sequence[float]
    is_baseline: bool = False


class Chart(QWidget):
    """A line chart over x = 1, 2, 3… Its y axis ends at `highest`, or else at the highest value."""

    def __init__(self, title: str, x_title: str, format_value: Callable[[float], str], highest: float = 0) -> None:
        super().__init__()
        self.setAccessibleName(title)
        self._title = title
        self._x_title = x_title
        self._format_value = format_value
        self._highest = highest
        self.curves: Sequence[Curve] = ()
        self._marked = 0
        self._marked_title = ""

    def show_curves(self, curves: Sequence[Curve], marked: int, marked_title: str) -> None:
        """`marked` is the x whose values are spelled out, after `marked_title`."""
        self.curves = [curve for curve in curves if curve.values]
        self._marked = marked
        self._marked_title = marked_title
        self.setAccessibleDescription(self._legend())
        self.update()

    def _legend(self) -> str:
        at = self._marked - 1
        curves = [curve for curve in self.curves if at < len(curve.values)]
        values = [self._format_value(curve.values[at]) for curve in curves]
        if len(curves) > 1:
            labels = [f"{curve.label} (dashed)" if curve.is_baseline else curve.label for curve in curves]
            values = [f"{value} {label}" for value, label in zip(values, labels, strict=True)]
        return f"{self._marked_title}: {', '.join(values)}" if values else ""

    def paintEvent(self, event: QPaintEvent) -> None:
        scheme = colours()
        line_height = self.fontMetrics().height()
        plot = QRectF(self.rect()).adjusted(line_height * 3.2, line_height * 3.8, -line_height, -line_height * 2.6)
        with QPainter(self) as painter:
            painter.setPen(scheme.muted)
            legend_area = QRectF(4, line_height * 1.3, self.width() - 8, line_height * 2)
            painter.drawText(legend_area, Qt.TextFlag.TextWordWrap, self._legend())
            if self.curves:
                below = QRectF(plot.left(), plot.bottom() + line_height * 1.3, plot.width(), line_height)
                painter.drawText(below, _CENTRE, self._x_title)
                self._paint_plot(painter, plot, line_height)
            painter.setPen(scheme.text)
            painter.setFont(bold(self.font()))
            painter.drawText(QPointF(4, line_height), self._title)

    def _paint_plot(self, painter: QPainter, plot: QRectF, line_height: int) -> None:
        scheme = colours()
        last_x = max(len(curve.values) for curve in self.curves)
        highest_value = max(max(curve.values) for curve in self.curves)
        last_y = self._highest or highest_value or 1

        def point(x: float, y: float) -> QPointF:
            from_left = plot.width() * (x - 1) / max(last_x - 1, 1)
            from_bottom = plot.height() * y / last_y
            return QPointF(plot.left() + from_left, plot.bottom() - from_bottom)

        for step in range(_GRID_LINES + 1):
            y = last_y * step / _GRID_LINES
            painter.setPen(scheme.border)
            painter.drawLine(point(1, y), point(last_x, y))
            label_area = QRectF(0, point(1, y).y() - line_height / 2, plot.left() - 6, line_height)
            painter.setPen(scheme.muted)
            painter.drawText(label_area, _RIGHT, self._format_value(y))
        for x in (1, *range(5, last_x + 1, 5)):
            label_area = QRectF(point(x, 0).x() - line_height, plot.bottom() + 3, line_height * 2, line_height)
            painter.drawText(label_area, _CENTRE, str(x))
        if self._marked <= last_x:
            painter.setPen(QPen(scheme.faint, 1, Qt.PenStyle.DotLine))
            painter.drawLine(point(self._marked, 0), point(self._marked, last_y))

        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for curve in self.curves:
            if curve.is_baseline:
                painter.setPen(QPen(scheme.faint, 1.5, Qt.PenStyle.DashLine))
            else:
                painter.setPen(QPen(scheme.series(0), 2))
            painter.drawPolyline([point(x, y) for x, y in enumerate(curve.values, 1)])


def paint_score_bar(
    painter: QPainter, area: QRectF, parts: Sequence[Component], scale: float, scheme: Colours, *, dim: bool = False
) -> None:
    """`scale` is the score that fills the area. A penalty is hatched over the stretch that it takes back."""
    gains = [part for part in parts if part.value > 0]
    values = [scale if math.isinf(part.value) else part.value for part in gains]
    pixels_per_point = area.width() / max(scale, sum(values), 1e-9)
    left = area.left()
    for part, value in zip(gains, values, strict=True):
        colour = scheme.series_dimmed(part.series) if dim else scheme.series(part.series)
        width = value * pixels_per_point
        painter.fillRect(QRectF(left, area.top(), max(width - 1, 1), area.height()), colour)
        left += width

    penalty = -sum(part.value for part in parts if part.value < 0)
    penalty_width = min(penalty * pixels_per_point, left - area.left())
    if penalty_width > 0:
        hatched = QRectF(left - penalty_width, area.top(), penalty_width, area.height())
        painter.fillRect(hatched, scheme.bad_tint)
        painter.fillRect(hatched, QBrush(scheme.bad, Qt.BrushStyle.BDiagPattern))
