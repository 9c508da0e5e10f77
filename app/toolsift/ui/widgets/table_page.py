"""A view that is a table over the details of what is selected in it."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QLayout

from toolsift.ui.widgets.layouts import column, panel
from toolsift.ui.widgets.table import Grid
from toolsift.ui.widgets.view import View

# Of the page's height. The rest is for the details.
_TABLE_SHARE = 0.54


class TablePage(View):
    """The table is no taller than its rows, and the details show only while there are any."""

    def __init__(self, title: str, grid_name: str) -> None:
        super().__init__(title)
        self.grid = Grid(grid_name)
        self._details = QFrame()

    def lay_out(self, details: QLayout, toolbar: QLayout | None = None) -> None:
        self._details.setLayout(column(panel(column(), "rule"), (details, 1), gap=0))
        above = [toolbar] if toolbar else []
        self.setLayout(column(*above, (self.grid, 100), (self._details, 1), gap=0))

    def fit_table(self) -> None:
        self.grid.fit_height(int(self.height() * _TABLE_SHARE))
        self._details.setVisible(bool(self.grid.contents.rows))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit_table()
