"""The ranking as a Qt model: an array of slots, since a proxy model would take seconds to sort."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from toolsift.project.rankings import Rankings
from toolsift.ranking.arrays import Ints
from toolsift.ranking.reasons import reason_for
from toolsift.text.wording import number
from toolsift.ui.context import WindowContext
from toolsift.ui.explorer.columns import COLUMNS, NAME, SCORE, STAGE, TableColumn, ToolRow
from toolsift.ui.widgets.controls import showable, tooltip

Index = QModelIndex | QPersistentModelIndex

# Looking these up takes microseconds, and data() is called for every cell.
_DISPLAY = Qt.ItemDataRole.DisplayRole
_TOOLTIP = Qt.ItemDataRole.ToolTipRole
_ALIGNMENT = Qt.ItemDataRole.TextAlignmentRole
_HORIZONTAL = Qt.Orientation.Horizontal
_LEFT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignLeft
_RIGHT = Qt.AlignmentFlag.AlignVCenter | Qt.AlignmentFlag.AlignRight
_ROOT = QModelIndex()
_ROWS_KEPT = 500


class RankingModel(QAbstractTableModel):
    def __init__(self, context: WindowContext, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.rankings = context.project.rankings
        self._context = context
        context.checks.schemas.finished.connect(self._show_new_badges)
        context.checks.lint.finished.connect(self._show_new_badges)
        self.slots: Ints = np.zeros(0, np.intp)
        self._count = 0
        self._rows: dict[int, ToolRow] = {}

    def show(self, rankings: Rankings, slots: Ints) -> None:
        """Rows stay and their tools change, which spares the view a reset on every keystroke."""
        if len(slots) < self._count:
            self.beginRemoveRows(_ROOT, len(slots), self._count - 1)
            self._count = len(slots)
            self.endRemoveRows()
        self.rankings, self.slots, self._rows = rankings, slots, {}
        if len(slots) > self._count:
            self.beginInsertRows(_ROOT, self._count, len(slots) - 1)
            self._count = len(slots)
            self.endInsertRows()
        if self._count:
            self.dataChanged.emit(self.index(0, 0), self.index(self._count - 1, len(COLUMNS) - 1))

    def _show_new_badges(self) -> None:
        # Repainting is not free, and most checks change nothing that is on screen.
        if any(row.has_stale_badges(self._context.checks) for row in self._rows.values()):
            self.show(self.rankings, self.slots)

    def row(self, at: int) -> ToolRow:
        if at not in self._rows:
            if len(self._rows) == _ROWS_KEPT:
                self._rows.clear()
            self._rows[at] = ToolRow(self.rankings, int(self.slots[at]), self._context.checks)
        return self._rows[at]

    def row_of(self, slot: int | None) -> int | None:
        found = (self.slots == (-1 if slot is None else slot)).nonzero()[0]
        return int(found[0]) if len(found) else None

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._count

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(COLUMNS)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY and index.isValid():
            return showable(COLUMNS[index.column()].text(self.row(index.row())))
        if role == _TOOLTIP and index.isValid():
            return tooltip(_explanation(COLUMNS[index.column()], self.row(index.row())))
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation != _HORIZONTAL or not 0 <= section < len(COLUMNS):
            return None
        column = COLUMNS[section]
        if role == _ALIGNMENT:
            return _RIGHT if column.right else _LEFT
        return column.title if role == _DISPLAY else column.explanation if role == _TOOLTIP else None


def _explanation(column: TableColumn, row: ToolRow) -> str:
    if column is NAME:
        serious = [finding.violation.message for finding in row.findings if finding.severity != "advice"][:4]
        return "\n\n".join(filter(None, [row.tool.name, *row.problems, *serious, row.tool.description]))
    if column is SCORE:
        return "\n".join(f"{part.label} {number(part.value, signed=True)}" for part in row.components)
    return reason_for(row.selection, row.slot) if column is STAGE else column.text(row)
