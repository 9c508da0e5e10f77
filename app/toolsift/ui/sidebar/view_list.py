"""The list of views, at the top of the sidebar."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from toolsift.ui.theme import bold
from toolsift.ui.widgets.view import View


class ViewList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Views")
        self.setFont(bold(self.font()))
        self.setProperty("role", "views")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def offer(self, views: Sequence[View]) -> None:
        height = self.fontMetrics().height() + 9
        self._views = views
        for view in views:
            QListWidgetItem(view.title, self).setSizeHint(QSize(1, height))
            view.badged.connect(self._show_badge)
        self.setCurrentRow(0)
        self.setFixedHeight(height * len(views) + 2)

    def _show_badge(self, badge: str) -> None:
        at, view = next((at, view) for at, view in enumerate(self._views) if view is self.sender())
        self.item(at).setText(f"{view.title}  ·  {badge}" if badge else view.title)
