"""A score as a stacked bar, with one colour for each component."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QBrush, QPainter

from toolsift.ranking.explanation import Component
from toolsift.ui.theme import Colours, mixed


def paint_score_bar(
    painter: QPainter, area: QRectF, parts: Sequence[Component], scale: float, scheme: Colours, *, dim: bool = False
) -> None:
    """`scale` is the score that fills the area. A penalty is hatched over the stretch that it takes back."""
    gains = [(scale if math.isinf(part.value) else part.value, part.series) for part in parts if part.value > 0]
    unit = area.width() / max(scale, sum(value for value, _ in gains), 1e-9)
    left = area.left()
    for value, series in gains:
        colour = mixed(scheme.series(series), scheme.base, 0.45) if dim else scheme.series(series)
        painter.fillRect(QRectF(left, area.top(), max(value * unit - 1, 1), area.height()), colour)
        left += value * unit
    penalty = min(-sum(part.value for part in parts if part.value < 0) * unit, left - area.left())
    if penalty > 0:
        taken = QRectF(left - penalty, area.top(), penalty, area.height())
        painter.fillRect(taken, scheme.bad_tint)
        painter.fillRect(taken, QBrush(scheme.bad, Qt.BrushStyle.BDiagPattern))
