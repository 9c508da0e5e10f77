"""The ranking table's view: its column widths, the line at the cut, and the delegate that paints its cells."""

from collections.abc import Callable
from functools import lru_cache

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPainter, QPaintEvent, QPen, QResizeEvent, QTextLayout, QTextOption
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from toolsift.ranking.selection import Stage
from toolsift.text.wording import number
from toolsift.ui.explorer.columns import COLUMNS, MOVE, NAME, SCORE, STAGE, WORDS, ColumnNeeds, TableColumn, ToolRow
from toolsift.ui.explorer.table_model import Index, RankingModel
from toolsift.ui.findings import styles
from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import showable
from toolsift.ui.widgets.score_bar import paint_score_bar
from toolsift.ui.widgets.table import PADDING, Table

_LEFT = (Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft).value | Qt.TextFlag.TextSingleLine.value
_RIGHT = (Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight).value | Qt.TextFlag.TextSingleLine.value
_ELIDE = Qt.TextElideMode.ElideRight
_SELECTED = QStyle.StateFlag.State_Selected
_WIDTHS_KEPT = 2000
_LONGEST_NAME = 300
_LEAST_NAME = "0" * 32


def _laid_out_extents(painter: QPainter, text: str, start: int, end: int) -> list[tuple[int, int]]:
    """The left edge and the width of each stretch in which these characters are drawn."""
    # Right-to-left letters are not drawn in the order of the string, so only a layout knows where they are.
    layout, option = QTextLayout(text, painter.font()), QTextOption()
    option.setTextDirection(painter.layoutDirection())
    layout.setTextOption(option)
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    first, last = (len(text[:at].encode("utf-16-le")) // 2 for at in (start, end))
    boxes = (run.boundingRect() for run in line.glyphRuns(first, last - first))
    return [(round(box.left()), round(box.width())) for box in boxes]


class RankingDelegate(QStyledItemDelegate):
    def __init__(self, model: RankingModel, view: QWidget) -> None:
        super().__init__(view)
        self._model = model
        self._metrics = view.fontMetrics()
        # The same few texts fill most cells, and measuring one costs as much as drawing it.
        self._width: Callable[[str], int] = lru_cache(_WIDTHS_KEPT)(self._metrics.horizontalAdvance)
        self.prepare(self._metrics)

    def prepare(self, metrics: QFontMetrics) -> None:
        """Once before each repaint, for what every cell needs."""
        if metrics != self._metrics:
            self._metrics, self._width = metrics, lru_cache(_WIDTHS_KEPT)(metrics.horizontalAdvance)
        self._is_selected: dict[int, bool] = {}
        self._scheme = colours()
        self._scale = self._model.rankings.after.highest_score

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        at, column, cell = index.row(), COLUMNS[index.column()], option.rect
        row = self._model.row(at)
        # Whole rows are selected, and reading Qt's flags from Python is slow, so once a row is enough.
        if at not in self._is_selected:
            self._is_selected[at] = bool(option.state & _SELECTED)
        if self._is_selected[at]:
            painter.fillRect(cell, self._scheme.selection)
        area = cell.adjusted(PADDING, 0, -PADDING, 0)
        if column is NAME:
            self._paint_name(painter, area, row)
        elif column is SCORE:
            self._paint_score(painter, area, row)
        elif column is WORDS:
            self._paint_words(painter, area, row)
        elif text := column.text(row):
            if column.part and (part := row.part(column.part)):
                width = self._width(text) + 8
                ground = QRect(area.right() + 4 - width, area.top() + 2, width, area.height() - 4)
                painter.fillRect(ground, self._scheme.series_tint(part.series))
            painter.setPen(self._ink(column, row))
            elided = self._fitted(text, area.width())
            painter.drawText(area, _RIGHT if column.right else _LEFT, elided)

    def _fitted(self, text: str, width: int) -> str:
        text = showable(text)
        return text if self._width(text) <= width else self._metrics.elidedText(text, _ELIDE, width)

    def _ink(self, column: TableColumn, row: ToolRow) -> QColor:
        if column is MOVE:
            return row.move.colour(self._scheme)
        if column is STAGE and row.stage is Stage.SENT:
            return self._scheme.warning if row.is_sent_on_verb_alone else self._scheme.good
        return self._scheme.text if column.part or not (row.is_dim or column.widest) else self._scheme.muted

    def _paint_name(self, painter: QPainter, area: QRect, row: ToolRow) -> None:
        scheme = self._scheme
        badges = [(row.draft.kind, scheme.accent)] if row.draft else []
        if row.draft and row.draft.conflict:
            badges = [("conflict", scheme.warning)]
        badges += [*styles.badges(row.findings)] or ([("⚠", scheme.warning)] if row.problems else [])
        for text, colour in badges:
            painter.setPen(colour)
            painter.drawText(area, _RIGHT, text)
            area = area.adjusted(0, 0, -self._width(text) - PADDING, 0)
        name = showable(row.tool.name[:_LONGEST_NAME])
        shown = self._fitted(name, area.width())
        visible = len(name) if shown == name else len(shown) - 1
        for start, end, series in row.marks:
            for offset, width in self._extents(painter, shown, start, min(end, visible)) if start < visible else ():
                left = area.left() + offset
                painter.fillRect(left - 1, area.top() + 2, width + 2, area.height() - 4, scheme.series_tint(series))
                painter.fillRect(left - 1, area.bottom() - 2, width + 2, 1, scheme.series(series))
        painter.setPen(scheme.muted if row.is_dim else scheme.text)
        painter.drawText(area, _LEFT, shown)
        if row.stage is Stage.REMOVED:
            painter.fillRect(area.left(), area.center().y(), self._width(shown), 1, scheme.muted)

    def _extents(self, painter: QPainter, text: str, start: int, end: int) -> list[tuple[int, int]]:
        if text.isascii():
            return [(self._width(text[:start]), self._width(text[start:end]))]
        return _laid_out_extents(painter, text, start, end)

    def _paint_words(self, painter: QPainter, area: QRect, row: ToolRow) -> None:
        painter.setPen(self._scheme.text)
        left, texts = area.left(), [showable(f"{part.label} {number(part.value)}") for part in row.components]
        # Every word without its number says more than some of the words with theirs.
        if sum(self._width(text) + 11 for text in texts) > area.width() + PADDING:
            texts = [showable(part.label) for part in row.components]
        for at, (part, text) in enumerate(zip(row.components, texts, strict=True), 1):
            width = self._width(text) + 8
            # Any but the last leaves room for the ellipsis.
            if left + width > area.right() + (PADDING if at == len(texts) else -PADDING):
                painter.drawText(QRect(left, area.top(), 16, area.height()), _LEFT, "…")
                return
            painter.fillRect(left, area.top() + 2, width, area.height() - 4, self._scheme.series_tint(part.series))
            painter.drawText(QRect(left + 4, area.top(), width, area.height()), _LEFT, text)
            left += width + 3

    def _paint_score(self, painter: QPainter, area: QRect, row: ToolRow) -> None:
        text = SCORE.text(row)
        digits = max(self._width(each) for each in (text, "00" if "." not in text else "00.00"))
        painter.setPen(self._scheme.muted if row.is_dim else self._scheme.text)
        painter.drawText(QRect(area.left(), area.top(), digits, area.height()), _RIGHT, text)
        bar = QRectF(area.left() + digits + PADDING, area.center().y() - 4, area.width() - digits - PADDING, 10)
        paint_score_bar(painter, bar, row.components, self._scale, self._scheme, dim=row.is_dim)


class RankingView(Table):
    def __init__(self, model: RankingModel) -> None:
        super().__init__("Ranking")
        self.setObjectName("ranking")
        self.setModel(model)
        self._delegate = RankingDelegate(model, self)
        self.setItemDelegate(self._delegate)
        header = self.horizontalHeader()
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        # How many rows lie above the cut, or 0 where the rows are in no order that has one.
        self.rows_above_cut = 0
        self._showing: ColumnNeeds | None = None

    def show_columns(self, showing: ColumnNeeds) -> None:
        if showing != self._showing:
            self._showing = showing
            self._fit_columns()

    def _fit_columns(self) -> None:
        if self._showing is None:
            return
        metrics = self.fontMetrics()
        widths = {
            column: column.widest and metrics.horizontalAdvance(column.widest) + 2 * PADDING + 1
            for column in COLUMNS
            if column.shown(self._showing)
        }
        spare = self.viewport().width() - sum(width or 0 for width in widths.values())
        least = metrics.horizontalAdvance(_LEAST_NAME) * sum(not width for width in widths.values())
        # The detail pane has these too, so they give way before the name does.
        for expendable in ([c for c in widths if c.title == "Source"], [c for c in widths if c.part]):
            if spare < least and self._showing.ranking:
                spare += sum(widths.pop(column) or 0 for column in expendable)
        sharing = [column for column, width in widths.items() if not width]
        for column in sharing:
            share = 1 if len(sharing) == 1 else 0.5
            widths[column] = max(int(spare * share), least // len(sharing) // 2)
        for at, column in enumerate(COLUMNS):
            self.setColumnHidden(at, column not in widths)
            if column in widths:
                self.setColumnWidth(at, int(widths[column]))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._fit_columns()

    def paintEvent(self, event: QPaintEvent) -> None:
        self._delegate.prepare(self.fontMetrics())
        super().paintEvent(event)
        if 0 < self.rows_above_cut < self.model().rowCount():
            with QPainter(self.viewport()) as painter:
                line = self.rowViewportPosition(self.rows_above_cut)
                painter.setPen(QPen(colours().accent, 1, Qt.PenStyle.DashLine))
                painter.drawLine(0, line, self.viewport().width(), line)
