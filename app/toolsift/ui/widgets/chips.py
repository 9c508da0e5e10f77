"""A line of short texts and coloured chips, painted in one go so that it can change on every keystroke."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFontMetrics, QHelpEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from toolsift.ui.theme import bold, colours
from toolsift.ui.widgets.controls import showable, tooltip_markup

_PADDING = 6
_GAP = 5
_LINE_GAP = 2
# Characters. The stub of a word says less than an ellipsis alone.
_FEWEST_WORTH_SHOWING = 12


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
    """A line of chips, or up to `most_lines`. Those that do not fit are elided, with their text in a tooltip."""

    clicked = Signal(object)

    def __init__(self, name: str, most_lines: int = 1) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._chips: Sequence[Chip] = ()
        self._most_lines = most_lines
        self._lines = 1
        self._last_placed: tuple[object, list[tuple[Chip, QRect]]] = (None, [])

    def text(self) -> str:
        return " ".join(chip.text for chip in self._chips)

    def show_chips(self, chips: Sequence[Chip]) -> None:
        if chips != self._chips:
            self._chips = chips
            self.setAccessibleDescription(self.text())
            self._fit_lines()
            self.update()

    @property
    def _line_height(self) -> int:
        return self.fontMetrics().height() + 6

    def sizeHint(self) -> QSize:
        return QSize(0, self._lines * (self._line_height + _LINE_GAP) - _LINE_GAP)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_lines()

    def _fit_lines(self) -> None:
        if self._most_lines > 1:
            lines = len({area.top() for _, area in self.placed()}) or 1
            if lines != self._lines:
                self._lines = lines
                self.updateGeometry()

    def placed(self) -> list[tuple[Chip, QRect]]:
        """The chips that fit, and then one that stands for the rest."""
        inputs = self._chips, self.width(), self.font()
        if inputs != self._last_placed[0]:
            self._last_placed = inputs, list(self._place())
        return self._last_placed[1]

    def _place(self) -> Iterator[tuple[Chip, QRect]]:
        metrics = self.fontMetrics()
        bold_metrics = QFontMetrics(bold(self.font()))
        ellipsis_width = metrics.horizontalAdvance("…") + _GAP
        height = self._line_height
        left = top = 0
        lines_left = self._most_lines - 1
        for at, chip in enumerate(self._chips):
            chip_metrics = bold_metrics if chip.strong else metrics
            width = chip_metrics.horizontalAdvance(showable(chip.text)) + 1
            if chip.background:
                width += 2 * _PADDING
            left += chip.indent
            # A group's title says nothing without some of what follows it.
            is_title = chip.strong and not chip.background and at < len(self._chips) - 1
            following = metrics.averageCharWidth() * _FEWEST_WORTH_SHOWING if is_title else 0
            if lines_left and at and left + width + following > self.width():
                left = 0
                top += height + _LINE_GAP
                lines_left -= 1
            room = self.width() - left
            is_last = at == len(self._chips) - 1
            needed = width if is_last or lines_left else width + max(ellipsis_width, following)
            if needed > room:
                rest = " ".join(each.text for each in self._chips[at:])
                elided = metrics.elidedText(showable(rest), Qt.TextElideMode.ElideRight, room)
                if at and len(elided) < _FEWEST_WORTH_SHOWING:
                    elided = "…"
                yield Chip(elided, colours().muted, tooltip=rest), QRect(left, top, room, height)
                return
            yield chip, QRect(left, top, width, height)
            left += width + _GAP

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            fonts = {False: self.font(), True: bold(self.font())}
            for chip, area in self.placed():
                if chip.background:
                    painter.setPen(Qt.PenStyle.NoPen)
                    painter.setBrush(chip.background)
                    painter.drawRoundedRect(area, 4, 4)
                painter.setPen(chip.foreground)
                painter.setFont(fonts[chip.strong])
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
