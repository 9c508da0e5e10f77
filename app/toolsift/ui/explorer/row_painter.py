"""Paints one row of the ranking table."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QTextLayout, QTextOption

from toolsift.ranking.explanation import Mark
from toolsift.ranking.selection import Stage
from toolsift.text.wording import number
from toolsift.ui.explorer.columns import (
    DESCRIPTION,
    MADE_OF,
    MOVE,
    NAME,
    SCORE,
    STAGE,
    TableColumn,
    ToolRow,
)
from toolsift.ui.findings import styles
from toolsift.ui.theme import STAR, colours
from toolsift.ui.widgets.chart import paint_score_bar
from toolsift.ui.widgets.controls import showable
from toolsift.ui.widgets.marked_edit import utf16_length
from toolsift.ui.widgets.table import PADDING

# Looked up once: Qt's enums are slow from Python, and this is used for every cell.
_ELIDE = Qt.TextElideMode.ElideRight
_WIDTHS_KEPT = 2000
_LONGEST_NAME = 300
# In pixels. Most texts are wider than the first for each letter, and none is narrower than the second.
_USUAL_LETTER, _NARROWEST_LETTER = 5, 3
# In pixels: on each side of a text on a tinted background, and between two such texts.
_TINT_PADDING = 4
_TINT_GAP = 3
# Of a component's share of the bar. A change in a later decimal moves no pixel.
_BAR_DECIMALS = 3
_STAR = "★ "

# The left edge and the width of each column on show, inside its padding.
Cells = dict[TableColumn, tuple[int, int]]


def _one_line(text: str) -> str:
    """Of the same length, so that marks still fit it."""
    return showable(text if text.isprintable() else re.sub(r"\s", " ", text))


def _elided(metrics: QFontMetrics, text: str, width: int) -> str:
    # Measuring what cannot be seen takes as long as the rest.
    for letter_width in (_USUAL_LETTER, _NARROWEST_LETTER):
        start = _one_line(text[: width // letter_width + 2])
        elided = metrics.elidedText(start, _ELIDE, width)
        if elided != start or len(start) == len(text):
            break
    return elided


def _laid_out_extents(painter: QPainter, text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The left edge and the width of each stretch in which these characters are drawn."""
    # Right-to-left letters are not drawn in the order of the string, so only a layout knows where they are.
    option = QTextOption()
    option.setTextDirection(painter.layoutDirection())
    layout = QTextLayout(text, painter.font())
    layout.setTextOption(option)
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    runs = line.glyphRuns(utf16_length(text[:start]), utf16_length(text[start:end]))
    boxes = [run.boundingRect() for run in runs]
    return [(round(box.left()), round(box.width())) for box in boxes]


class RowPainter:
    """Paints the cells of a `ToolRow`, and says what it would paint, so that an unchanged row can be left alone."""

    def __init__(self, metrics: QFontMetrics) -> None:
        self._measure_with(metrics)
        self._scheme = colours()

    def _measure_with(self, metrics: QFontMetrics) -> None:
        self._metrics = metrics
        self._rise = metrics.ascent() - metrics.descent() + 1
        # The same few texts fill most cells, and measuring one costs as much as drawing it.
        # Through a partial, or the cache would ask PySide for the method's signature, which takes 20 ms.
        self._width: Callable[[str], int] = lru_cache(_WIDTHS_KEPT)(partial(metrics.horizontalAdvance))
        self._elided: Callable[[str, int], str] = lru_cache(_WIDTHS_KEPT)(partial(_elided, metrics))

    def prepare(self, metrics: QFontMetrics) -> None:
        """Once before each repaint, for what every cell needs."""
        if metrics != self._metrics:
            self._measure_with(metrics)
        self._scheme = colours()

    def look(self, row: ToolRow, cells: Cells) -> object:
        """Equal for two rows that would be painted alike."""
        scale = row.selection.highest_score
        bar = [(part.series, round(min(part.value / scale, 1), _BAR_DECIMALS)) for part in row.components]
        texts = [row.text(column) for column in cells]
        state = row.stage, row.is_dim, row.is_starred, row.is_unconfirmed_miss
        matches = self._snippet_marks(row, cells[DESCRIPTION][1]) if DESCRIPTION in cells else None
        return texts, bar, row.marks, matches, self._badges(row), state

    def _snippet_marks(self, row: ToolRow, width: int) -> list[Mark]:
        return row.snippet.marks(len(self._elided(row.snippet.text, width)))

    def paint(self, painter: QPainter, area: QRect, row: ToolRow, column: TableColumn) -> None:
        if column is NAME:
            self._paint_name(painter, area, row)
        elif column is DESCRIPTION:
            self._paint_marked(
                painter, area, row.snippet.text, self._snippet_marks(row, area.width()), self._scheme.muted
            )
        elif column is SCORE:
            self._paint_score(painter, area, row)
        elif column is MADE_OF:
            self._paint_words(painter, area, row)
        else:
            self._paint_text(painter, area, row, column)

    def _paint_text(self, painter: QPainter, area: QRect, row: ToolRow, column: TableColumn) -> None:
        text = row.text(column)
        if not text:
            return
        component = row.component(column.component) if column.component else None
        if component:
            width = self._width(text) + 2 * _TINT_PADDING
            self._paint_tint(painter, area, area.right() + _TINT_PADDING - width, width, component.series)
        painter.setPen(self._foreground(column, row))
        self._draw(painter, area, self._elided(text, area.width()), at_right=column.align_right)

    def _draw(self, painter: QPainter, area: QRect, text: str, *, at_right: bool = False) -> None:
        """At a point, which is quicker than Qt's layout in a rectangle. The text must fit."""
        left = area.right() + 1 - self._width(text) if at_right else area.left()
        painter.drawText(left, area.top() + (area.height() + self._rise) // 2, text)

    def _paint_tint(self, painter: QPainter, area: QRect, left: int, width: int, series: int) -> None:
        painter.fillRect(left, area.top() + 2, width, area.height() - 4, self._scheme.series_tint(series))

    def _foreground(self, column: TableColumn, row: ToolRow) -> QColor:
        scheme = self._scheme
        if column is MOVE:
            return row.move.colour(scheme)
        if column is STAGE and row.stage is Stage.SENT:
            return scheme.warning if row.is_sent_on_verb_alone else scheme.good
        if column is STAGE and row.is_starred:
            return scheme.warning if row.is_unconfirmed_miss else scheme.bad
        if column.component and row.component(column.component):
            return scheme.text
        has_fixed_width = bool(column.widest)
        return scheme.muted if row.is_dim or has_fixed_width else scheme.text

    def _badges(self, row: ToolRow) -> list[tuple[str, QColor]]:
        """The texts beside a tool's name, from the right: what its draft is, and what is wrong with it."""
        badges = []
        if row.draft and row.draft.conflict:
            badges.append(("conflict", self._scheme.warning))
        elif row.draft:
            badges.append((row.draft.kind, self._scheme.accent))
        finding_badges = list(styles.badges(row.findings))
        if finding_badges:
            badges += finding_badges
        elif row.problems:
            badges.append(("⚠", self._scheme.warning))
        return badges

    def _paint_name(self, painter: QPainter, area: QRect, row: ToolRow) -> None:
        scheme = self._scheme
        for text, colour in self._badges(row):
            painter.setPen(colour)
            self._draw(painter, area, text, at_right=True)
            area = area.adjusted(0, 0, -self._width(text) - PADDING, 0)

        if row.is_starred:
            painter.setPen(STAR)
            self._draw(painter, area, _STAR)
            area = area.adjusted(self._width(_STAR), 0, 0, 0)

        foreground = scheme.muted if row.is_dim else scheme.text
        shown = self._paint_marked(painter, area, row.tool.name[:_LONGEST_NAME], row.marks, foreground)
        if row.stage is Stage.REMOVED:
            painter.fillRect(area.left(), area.center().y(), self._width(shown), 1, scheme.muted)

    def _paint_marked(self, painter: QPainter, area: QRect, text: str, marks: Sequence[Mark], colour: QColor) -> str:
        """Gives the text as it was drawn."""
        shown = self._elided(text, area.width())
        # An elided text ends in an ellipsis, which is never marked.
        visible_length = len(text) if shown == _one_line(text) else len(shown) - 1
        for start, end, series in marks:
            if start >= visible_length:
                continue
            for offset, width in self._extents(painter, shown, start, min(end, visible_length)):
                left = area.left() + offset - 1
                self._paint_tint(painter, area, left, width + 2, series)
                painter.fillRect(left, area.bottom() - 2, width + 2, 1, self._scheme.series(series))
        painter.setPen(colour)
        self._draw(painter, area, shown)
        return shown

    def _extents(self, painter: QPainter, text: str, start: int, end: int) -> list[tuple[int, int]]:
        if text.strip("…").isascii():
            return [(self._width(text[:start]), self._width(text[start:end]))]
        return _laid_out_extents(painter, text, start, end)

    def _paint_words(self, painter: QPainter, area: QRect, row: ToolRow) -> None:
        texts = [showable(f"{part.label} {number(part.value)}") for part in row.components]
        needed = sum(self._width(text) + 2 * _TINT_PADDING + _TINT_GAP for text in texts)
        if needed > area.width() + PADDING:
            texts = [showable(part.label) for part in row.components]

        painter.setPen(self._scheme.text)
        left = area.left()
        for at, text in enumerate(texts):
            width = self._width(text) + 2 * _TINT_PADDING
            # Any but the last leaves room for the ellipsis.
            is_last = at == len(texts) - 1
            right_limit = area.right() + PADDING if is_last else area.right() - PADDING
            if left + width > right_limit:
                self._draw(painter, QRect(left, area.top(), width, area.height()), "…")
                return
            self._paint_tint(painter, area, left, width, row.components[at].series)
            self._draw(painter, QRect(left + _TINT_PADDING, area.top(), width, area.height()), text)
            left += width + _TINT_GAP

    def _paint_score(self, painter: QPainter, area: QRect, row: ToolRow) -> None:
        if not row.rank and row.slot in row.selection.up_front:
            self._paint_text(painter, area, row, STAGE)
            return
        text = row.text(SCORE)
        # At least as wide as a usual score, so that the bars line up.
        usual = "00.00" if "." in text else "00"
        text_width = max(self._width(text), self._width(usual))
        painter.setPen(self._scheme.muted if row.is_dim else self._scheme.text)
        self._draw(painter, QRect(area.left(), area.top(), text_width, area.height()), text, at_right=True)
        bar_offset = text_width + PADDING
        bar = QRectF(area.left() + bar_offset, area.center().y() - 4, area.width() - bar_offset, 10)
        paint_score_bar(painter, bar, row.components, row.selection.highest_score, self._scheme, dim=row.is_dim)
