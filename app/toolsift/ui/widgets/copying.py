"""Copies the selected rows of any table, in a form that pastes into a spreadsheet."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QTableView

from toolsift.spreadsheet import as_text_cell
from toolsift.ui.widgets.plain import showable


def copy_text(text: str) -> None:
    QGuiApplication.clipboard().setText(showable(text))


def copy_cells(rows: Iterable[Sequence[str]]) -> None:
    # A quote at the start of a cell would be taken off on pasting, and lay bare whatever follows it.
    lines = ("\t".join(as_text_cell(" ".join(cell.split()), also='"') for cell in row) for row in rows)
    copy_text("\n".join(lines))


def selected_rows(view: QTableView) -> list[int]:
    # By ranges: asking for the selected indexes of a large table takes seconds.
    selection = view.selectionModel().selection()
    ranges = (selection.at(at) for at in range(selection.count()))
    return sorted({row for each in ranges for row in range(each.top(), each.bottom() + 1)})


def copy_selected_rows(view: QTableView) -> None:
    model, rows = view.model(), selected_rows(view)
    columns = [column for column in range(model.columnCount()) if not view.isColumnHidden(column)]
    titles = [[str(model.headerData(column, Qt.Orientation.Horizontal)) for column in columns]]
    cells = [[str(model.index(row, column).data() or "") for column in columns] for row in rows]
    if rows:
        copy_cells(titles + cells if len(rows) > 1 else cells)
