"""A line of short texts and coloured chips, painted in one go so that it can change on every keystroke."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from toolsift.ui.theme import bold, colours
from toolsift.ui.widgets.controls import showable, tooltip_markup

_PADDING = 6
_GAP = 5


class Chip(NamedTuple):
    """A short text in a `ChipLine`. With a background it is drawn as a rounded label."""

    text: str
    foreground: QColor
    background: QColor | None = None
    tooltip: str = ""
    strong: bool = False
    # Extra room before it, to set a new group apart.
    indent: int = 0
    # What a click on it gives to `ChipLine.clicked`.
    target: object = None


class ChipLine(QWidget):
    """One line of chips. Those that do not fit are elided, with their text in a tooltip."""

    clicked = Signal(object)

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

    def placed(self) -> Iterator[tuple[Chip, QRect]]:
        """The chips that fit, and then one that stands for the rest."""
        metrics = self.fontMetrics()
        bold_metrics = QFontMetrics(bold(self.font()))
        ellipsis_width = metrics.horizontalAdvance("…") + _GAP
        left = 0
        for at, chip in enumerate(self._chips):
            chip_metrics = bold_metrics if chip.strong else metrics
            width = chip_metrics.horizontalAdvance(showable(chip.text)) + 1
            if chip.background:
                width += 2 * _PADDING
            left += chip.indent
            room = self.width() - left
            is_last = at == len(self._chips) - 1
            needed = width if is_last else width + ellipsis_width
            if needed > room:
                rest = " ".join(each.text for each in self._chips[at:])
                elided = metrics.elidedText(showable(rest), Qt.TextElideMode.ElideRight, room)
                yield Chip(elided, colours().muted, tooltip=rest), QRect(left, 0, room, self.height())
                return
            yield chip, QRect(left, 0, width, self.height())
            left += width + _GAP

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for chip, area in self.placed():
                if chip.background:
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(chip.background)
                    painter.drawRoundedRect(area, 4, 4)
                painter.setPen(chip.foreground)
                painter.setFont(bold(self.font()) if chip.strong else self.font())
                text_area = area.adjusted(_PADDING, 0, 0, 0) if chip.background else area
                painter.drawText(text_area, Qt.AlignmentFlag.AlignVCenter, showable(chip.text))

    def _chip_at(self, point: QPoint) -> Chip | None:
        return next((chip for chip, area in self.placed() if area.contains(point)), None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        chip = self._chip_at(event.position().toPoint())
        if chip and chip.target is not None:
            self.clicked.emit(chip.target)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            chip = self._chip_at(event.pos())
            QToolTip.showText(event.globalPos(), tooltip_markup(chip.tooltip if chip else ""), self)
            return True
        return super().event(event)
