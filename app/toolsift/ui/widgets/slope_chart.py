"""A tool's move between two rankings, and the chart that shows two rankings side by side."""

import math
from itertools import zip_longest
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSize, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFontMetrics,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QToolTip, QWidget

from toolsift.ranking.selection import Selection
from toolsift.text.wording import ordinal
from toolsift.ui.theme import Colours, bold, colours
from toolsift.ui.widgets.controls import showable, tooltip_markup
from toolsift.ui.widgets.table import LEFT, RIGHT

_LEFT_SIDE = 0
_RIGHT_SIDE = 1
_TITLE_ROW = -1
_LONGEST_NAME = 300
# Qt gives 120 for one notch of a wheel, which then scrolls three rows.
_WHEEL_UNITS_PER_ROW = 40

# The right side also shows each move, so it takes this much of the left side's width.
_ROOM_FOR_MOVES = 14
# In pixels. In a narrower chart, names on both sides would be cut to nothing, so the right has only ranks.
_WIDE = 420


def rank_in(selection: Selection, slot: int) -> int:
    """0 for a tool with no rank, or one that this selection's catalogue does not have."""
    return int(selection.ranks[slot]) if slot < selection.catalogue.slot_count else 0


class RankMove(NamedTuple):
    """A tool's rank in two rankings. 0 is no rank."""

    before: int
    after: int

    @property
    def direction(self) -> int:
        """1 for up, -1 for down and 0 for no move."""
        if self.before == self.after:
            return 0
        if not self.after:
            return -1
        if not self.before:
            return 1
        return 1 if self.after < self.before else -1

    @property
    def text(self) -> str:
        if self.before == self.after:
            return ""
        arrow = "▲" if self.direction > 0 else "▼"
        # To gain a rank is not to be sent, so with none on one side, the arrow alone is all that is true.
        return f"{arrow}{abs(self.before - self.after)}" if self.before and self.after else arrow

    def colour(self, scheme: Colours) -> QColor:
        if self.before == self.after:
            return scheme.faint
        return scheme.good if self.direction > 0 else scheme.bad


class TitledRanking(NamedTuple):
    """One side of a `SlopeChart`."""

    title: str
    selection: Selection


class SlopeChart(QWidget):
    """Two rankings side by side, with a line that joins each tool's two ranks.

    It shows as many ranks as fit. The current tool always has a row, the last if it is further down.
    """

    # With the slot of the tool that was clicked.
    picked = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        # The left and the right, or none while the placeholder is shown.
        self._sides: list[TitledRanking] = []
        self._current: int | None = None
        self._placeholder = ""
        self._rows_scrolled = 0
        self._wheel_units = 0

    def minimumSizeHint(self) -> QSize:
        return QSize(240, self._row_height * 5)

    def show_placeholder(self, text: str) -> None:
        if text == self._placeholder and not self._sides:
            return
        self._sides = []
        self._placeholder = text
        self.setAccessibleDescription(text)
        self.update()

    def show_rankings(self, left: TitledRanking, right: TitledRanking, current: int | None) -> None:
        earlier = self._look()
        self._sides = [left, right]
        self._current = current
        self._rows_scrolled = 0
        self.setAccessibleDescription("" if current is None else self._describe(current))
        # Most keys in a draft move nothing.
        if self._look() != earlier:
            self.update()

    def _look(self) -> list[object]:
        """Equal whenever the chart would be painted alike."""
        look: list[object] = [self._current]
        for side, (title, selection) in enumerate(self._sides):
            rows = [(slot, selection.catalogue.tool(slot).name, self._move(slot)) for slot in self.slots_shown(side)]
            look.append((title, selection.top, len(selection.sent), rows))
        return look

    @property
    def _row_height(self) -> int:
        return self.fontMetrics().height() + 4

    @property
    def _rows_that_fit(self) -> int:
        return max(self.height() // self._row_height - 1, 1)

    def slots_shown(self, side: int) -> list[int]:
        """The tools on the left (0) or the right (1), from the top."""
        if not self._sides:
            return []
        selection = self._sides[side].selection
        if self.width() < _WIDE:
            slots = [slot for slot in self._best_on_either_side() if slot < selection.catalogue.slot_count]
            return sorted(slots, key=lambda slot: rank_in(selection, slot) or math.inf)
        first = self._rows_scrolled
        slots = selection.ranked[first : first + self._rows_that_fit].tolist()
        current = self._current
        if current is None or current in slots or current >= selection.catalogue.slot_count:
            return list(slots)
        is_above = 0 < rank_in(selection, current) <= first
        if is_above:
            return [current, *slots[1:]]
        return [*slots[: self._rows_that_fit - 1], current]

    def _best_on_either_side(self) -> list[int]:
        """Where only the left has names, both sides list the same tools, so that a line leads to each name."""
        first, count = self._rows_scrolled, self._rows_that_fit
        best = zip_longest(*(side.selection.ranked[first : first + count].tolist() for side in self._sides))
        slots = dict.fromkeys([self._current, *(slot for pair in best for slot in pair)])
        return [slot for slot in slots if slot is not None][:count]

    def _area(self, side: int, row: int) -> QRect:
        width = self.width()
        height = self._row_height
        room_for_lines = max(width // 12, 26)
        right_width = (width - room_for_lines) // 2 + _ROOM_FOR_MOVES
        if width < _WIDE:
            right_width = QFontMetrics(bold(self.font())).horizontalAdvance(self._sides[_RIGHT_SIDE].title) + 6
        top = (row + 1) * height
        if side == _LEFT_SIDE:
            return QRect(0, top, width - room_for_lines - right_width, height)
        return QRect(width - right_width, top, right_width, height)

    def _move(self, slot: int) -> RankMove:
        left, right = self._sides
        return RankMove(rank_in(left.selection, slot), rank_in(right.selection, slot))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if not self._sides:
                painter.setPen(colours().muted)
                centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(16, 0, -16, 0), centred, self._placeholder)
                return
            left = self.slots_shown(_LEFT_SIDE)
            right = self.slots_shown(_RIGHT_SIDE)
            self._paint_side(painter, _LEFT_SIDE, left)
            self._paint_side(painter, _RIGHT_SIDE, right)
            self._paint_lines(painter, left, right)

    def _paint_side(self, painter: QPainter, side: int, slots: list[int]) -> None:
        scheme = colours()
        metrics = self.fontMetrics()
        title, selection = self._sides[side]
        painter.setPen(scheme.muted)
        painter.setFont(bold(self.font()))
        painter.drawText(self._area(side, _TITLE_ROW).adjusted(4, 0, 0, -2), LEFT, title)
        painter.setFont(self.font())

        ranks = [rank_in(selection, slot) for slot in slots]
        digits = len(str(max(ranks, default=0)))
        rank_width = metrics.horizontalAdvance("0" * max(digits, 2)) + 2
        for row, slot in enumerate(slots):
            rank = ranks[row]
            area = self._area(side, row)
            if slot == self._current:
                painter.fillRect(area, scheme.selection)
            is_last_above_cut = rank == len(selection.sent) == selection.top
            if is_last_above_cut:
                painter.setPen(QPen(scheme.accent, 1, Qt.PenStyle.DashLine))
                painter.drawLine(area.bottomLeft(), area.bottomRight())

            painter.setPen(scheme.muted)
            painter.drawText(QRect(area.left(), area.top(), rank_width, area.height()), RIGHT, str(rank or "–"))
            area.adjust(rank_width + 6, 0, -2, 0)
            if side == _RIGHT_SIDE:
                move = self._move(slot)
                if move.direction:
                    painter.setPen(move.colour(scheme))
                    painter.drawText(area, RIGHT, move.text)
                    area.adjust(0, 0, -metrics.horizontalAdvance(move.text) - 3, 0)
                if self.width() < _WIDE and slot < self._sides[_LEFT_SIDE].selection.catalogue.slot_count:
                    continue

            name = showable(selection.catalogue.tool(slot).name[:_LONGEST_NAME])
            painter.setPen(scheme.text if 0 < rank <= selection.top else scheme.muted)
            painter.drawText(area, LEFT, metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, area.width()))

    def _paint_lines(self, painter: QPainter, left: list[int], right: list[int]) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        scheme = colours()
        on_both_sides = set(left) & set(right)
        # The current tool's line comes last, so that it lies on top.
        for slot in sorted(on_both_sides, key=lambda slot: slot == self._current):
            left_area = self._area(_LEFT_SIDE, left.index(slot))
            right_area = self._area(_RIGHT_SIDE, right.index(slot))
            start = QPointF(left_area.right() + 2, left_area.center().y() + 1)
            end = QPointF(right_area.left() - 1, right_area.center().y() + 1)
            move = self._move(slot)
            if start.y() == end.y() and not move.direction:
                # Most lines are level, and smoothing a curve costs more than all the text of its row.
                painter.fillRect(QRectF(start, QSizeF(end.x() - start.x(), 1)), scheme.faint)
                continue
            middle = (start.x() + end.x()) / 2
            path = QPainterPath(start)
            path.cubicTo(QPointF(middle, start.y()), QPointF(middle, end.y()), end)
            thickness = 2 if slot == self._current else 1
            painter.strokePath(path, QPen(move.colour(scheme), thickness))

    def _slot_at(self, point: QPointF) -> int | None:
        if not self._sides:
            return None
        side = _RIGHT_SIDE if point.x() > self._area(_LEFT_SIDE, 0).right() else _LEFT_SIDE
        slots = self.slots_shown(side)
        row = int(point.y()) // self._row_height - 1
        return slots[row] if 0 <= row < len(slots) else None

    def _describe(self, slot: int) -> str:
        name = ""
        lines = []
        for title, selection in self._sides:
            if slot >= selection.catalogue.slot_count:
                continue
            name = selection.catalogue.tool(slot).name
            rank = rank_in(selection, slot)
            stage = selection.stage(slot).label.lower()
            lines.append(f"{title}: {ordinal(rank)}, {stage}" if rank else f"{title}: {stage}")
        return "\n".join([name, *lines])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        slot = self._slot_at(event.position())
        if slot is not None:
            self.picked.emit(slot)

    def wheelEvent(self, event: QWheelEvent) -> None:
        longest = max((len(side.selection.ranked) for side in self._sides), default=0)
        furthest = longest - self._rows_that_fit
        # A trackpad sends many steps, each less than a row.
        self._wheel_units += event.angleDelta().y()
        rows_up = round(self._wheel_units / _WHEEL_UNITS_PER_ROW)
        self._wheel_units -= rows_up * _WHEEL_UNITS_PER_ROW
        self._rows_scrolled = max(min(self._rows_scrolled - rows_up, furthest), 0)
        self.update()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            slot = self._slot_at(QPointF(event.pos()))
            text = "" if slot is None else self._describe(slot)
            QToolTip.showText(event.globalPos(), tooltip_markup(text), self)
            return True
        return super().event(event)
