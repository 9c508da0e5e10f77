"""A line of short texts and coloured chips, painted in one go so that it can change on every keystroke."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QRect, QSize, Qt
from PySide6.QtGui import QColor, QFontMetrics, QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from toolsift.ui.theme import bold, colours
from toolsift.ui.widgets.controls import showable, tooltip

_PADDING = 6
_GAP = 5


class Chip(NamedTuple):
    text: str
    ink: QColor
    ground: QColor | None = None
    explanation: str = ""
    strong: bool = False
    # Extra room before it, to set a new group apart.
    indent: int = 0


class ChipLine(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._chips: Sequence[Chip] = ()

    def text(self) -> str:
        return " ".join(chip.text for chip in self._chips)

    def show_chips(self, chips: Sequence[Chip]) -> None:
        if chips != self._chips:
            self._chips = chips
            self.setAccessibleDescription(self.text())
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().height() + 6)

    def _placed(self) -> Iterator[tuple[Chip, QRect]]:
        """The chips that fit, and then one that stands for the rest."""
        metrics, strong = self.fontMetrics(), QFontMetrics(bold(self.font()))
        spare = metrics.horizontalAdvance("…") + _GAP
        left = 0
        for at, chip in enumerate(self._chips):
            width = (strong if chip.strong else metrics).horizontalAdvance(showable(chip.text)) + 1
            width += 2 * _PADDING if chip.ground else 0
            left += chip.indent
            if left + width > self.width() - (spare if at < len(self._chips) - 1 else 0):
                rest = " ".join(each.text for each in self._chips[at:])
                text = metrics.elidedText(showable(rest), Qt.TextElideMode.ElideRight, self.width() - left)
                yield Chip(text, colours().muted, explanation=rest), QRect(left, 0, self.width() - left, self.height())
                return
            yield chip, QRect(left, 0, width, self.height())
            left += width + _GAP

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for chip, area in self._placed():
                if chip.ground:
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(chip.ground)
                    painter.drawRoundedRect(area, 4, 4)
                painter.setPen(chip.ink)
                painter.setFont(bold(self.font()) if chip.strong else self.font())
                inside = area.adjusted(_PADDING if chip.ground else 0, 0, 0, 0)
                painter.drawText(inside, Qt.AlignmentFlag.AlignVCenter, showable(chip.text))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            under = (chip.explanation for chip, area in self._placed() if area.contains(event.pos()))
            QToolTip.showText(event.globalPos(), tooltip(next(under, "")), self)
            return True
        return super().event(event)
