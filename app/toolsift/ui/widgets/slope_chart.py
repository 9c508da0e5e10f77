"""Two rankings side by side, with a line that joins each tool's two places."""

from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPainterPath, QPaintEvent, QPen, QWheelEvent
from PySide6.QtWidgets import QToolTip, QWidget

from toolsift.ranking.selection import Selection
from toolsift.text.wording import ordinal
from toolsift.ui.theme import bold, colours
from toolsift.ui.widgets.controls import showable, tooltip
from toolsift.ui.widgets.moves import RankMove, rank_in

_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
_RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight

# The right side also shows each move, so it takes this much of the left side's width.
_ROOM_FOR_MOVES = 14


class TitledRanking(NamedTuple):
    title: str
    selection: Selection


class SlopeChart(QWidget):
    """Shows as many places as fit. The current tool always has a row, the last if it is further down."""

    picked = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._sides: tuple[TitledRanking, TitledRanking] | None = None
        self._current: int | None = None
        self._placeholder = ""
        self._first = 0

    def minimumSizeHint(self) -> QSize:
        return QSize(240, self._row_height * 5)

    def show_placeholder(self, text: str) -> None:
        self._sides, self._placeholder = None, text
        self.setAccessibleDescription(text)
        self.update()

    def show_rankings(self, left: TitledRanking, right: TitledRanking, current: int | None) -> None:
        self._sides, self._current, self._first = (left, right), current, 0
        self.setAccessibleDescription("" if current is None else self._describe(current))
        self.update()

    @property
    def _row_height(self) -> int:
        return self.fontMetrics().height() + 4

    @property
    def _capacity(self) -> int:
        return max(self.height() // self._row_height - 1, 1)

    def slots_shown(self, side: int) -> list[int]:
        if not self._sides:
            return []
        selection, current = self._sides[side].selection, self._current
        slots: list[int] = selection.ranked[self._first : self._first + self._capacity].tolist()
        if current is not None and current < selection.catalogue.slots and current not in slots:
            is_above = 0 < rank_in(selection, current) <= self._first
            slots = [current, *slots[1:]] if is_above else [*slots[: self._capacity - 1], current]
        return slots

    def _area(self, side: int, row: int) -> QRect:
        whole, height = self.width(), self._row_height
        half = (whole - max(whole // 12, 26)) // 2
        left, width = (whole - half - _ROOM_FOR_MOVES, half + _ROOM_FOR_MOVES) if side else (0, half - _ROOM_FOR_MOVES)
        return QRect(left, (row + 1) * height, width, height)

    def _move(self, slot: int) -> RankMove:
        return RankMove(*(rank_in(side.selection, slot) for side in self._sides or ()))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if not self._sides:
                painter.setPen(colours().muted)
                centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(16, 0, -16, 0), centred, self._placeholder)
                return
            shown = self.slots_shown(0), self.slots_shown(1)
            for at, side in enumerate(self._sides):
                self._paint_side(painter, at, side, shown[at])
            self._paint_lines(painter, *shown)

    def _paint_side(self, painter: QPainter, at: int, side: TitledRanking, slots: list[int]) -> None:
        scheme, metrics, selection = colours(), self.fontMetrics(), side.selection
        painter.setPen(scheme.muted)
        painter.setFont(bold(self.font()))
        painter.drawText(self._area(at, -1).adjusted(4, 0, 0, -2), _LEFT, side.title)
        painter.setFont(self.font())
        ranks = [rank_in(selection, slot) for slot in slots]
        digits = metrics.horizontalAdvance("0" * max(len(str(max(ranks, default=0))), 2)) + 2
        for row, (slot, rank) in enumerate(zip(slots, ranks, strict=True)):
            area = self._area(at, row)
            if slot == self._current:
                painter.fillRect(area, scheme.selection)
            if rank == len(selection.sent) == selection.top:
                painter.setPen(QPen(scheme.accent, 1, Qt.PenStyle.DashLine))
                painter.drawLine(area.bottomLeft(), area.bottomRight())
            painter.setPen(scheme.muted)
            painter.drawText(QRect(area.left(), area.top(), digits, area.height()), _RIGHT, str(rank or "–"))
            area.adjust(digits + 6, 0, -2, 0)
            if at and (move := self._move(slot)).direction:
                painter.setPen(move.colour(scheme))
                painter.drawText(area, _RIGHT, move.text)
                area.adjust(0, 0, -metrics.horizontalAdvance(move.text) - 3, 0)
            painter.setPen(scheme.text if 0 < rank <= selection.top else scheme.muted)
            name = showable(selection.catalogue.tool(slot).name[:300])
            painter.drawText(area, _LEFT, metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, area.width()))

    def _paint_lines(self, painter: QPainter, left: list[int], right: list[int]) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        scheme = colours()
        for slot in sorted(set(left) & set(right), key=lambda slot: slot == self._current):
            source, target = self._area(0, left.index(slot)), self._area(1, right.index(slot))
            start = QPointF(source.right() + 2, source.center().y() + 1)
            end = QPointF(target.left() - 1, target.center().y() + 1)
            if start.y() == end.y() and not self._move(slot).direction:
                # Most lines are level, and smoothing a curve costs more than all the text of its row.
                painter.fillRect(QRectF(start, QSizeF(end.x() - start.x(), 1)), scheme.faint)
                continue
            middle = (start.x() + end.x()) / 2
            path = QPainterPath(start)
            path.cubicTo(QPointF(middle, start.y()), QPointF(middle, end.y()), end)
            painter.strokePath(path, QPen(self._move(slot).colour(scheme), 2 if slot == self._current else 1))

    def _slot_at(self, point: QPointF) -> int | None:
        slots = self.slots_shown(int(point.x() > self._area(0, 0).right()))
        row = int(point.y()) // self._row_height - 1
        return slots[row] if 0 <= row < len(slots) else None

    def _describe(self, slot: int) -> str:
        name, places = "", []
        for title, selection in self._sides or ():
            if slot < selection.catalogue.slots:
                name, rank = selection.catalogue.tool(slot).name, rank_in(selection, slot)
                places.append(f"{title}: {ordinal(rank) + ', ' if rank else ''}{selection.stage(slot).label.lower()}")
        return "\n".join([name, *places])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (slot := self._slot_at(event.position())) is not None:
            self.picked.emit(slot)

    def wheelEvent(self, event: QWheelEvent) -> None:
        longest = max((len(side.selection.ranked) for side in self._sides or ()), default=0)
        self._first = max(min(self._first - round(event.angleDelta().y() / 40), longest - self._capacity), 0)
        self.update()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            slot = self._slot_at(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), "" if slot is None else tooltip(self._describe(slot)), self)
            return True
        return super().event(event)
