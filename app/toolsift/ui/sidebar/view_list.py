"""The list of views, at the top of the sidebar."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from toolsift.ui.theme import bold


class ViewList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Views")
        self.setFont(bold(self.font()))
        self.setProperty("role", "views")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def offer(self, titles: Sequence[str]) -> None:
        height = self.fontMetrics().height() + 9
        for title in titles:
            QListWidgetItem(title, self).setSizeHint(QSize(1, height))
        self.setCurrentRow(0)
        self.setFixedHeight(height * len(titles) + 2)
