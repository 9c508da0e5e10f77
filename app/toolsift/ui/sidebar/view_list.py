"""The list of the window's views."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStyledItemDelegate, QStyleOptionViewItem

from toolsift.ui.theme import bold, colours
from toolsift.ui.widgets.icons import icon
from toolsift.ui.widgets.table import PADDING, RIGHT, ModelIndex
from toolsift.ui.widgets.view import View

# A screen reader says it too.
_BADGE = Qt.ItemDataRole.AccessibleDescriptionRole


class _BadgeDelegate(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        super().paint(painter, option, index)
        painter.setPen(colours().muted)
        painter.drawText(option.rect.adjusted(0, 0, -PADDING, 0), RIGHT, index.data(_BADGE) or "")


class ViewList(QListWidget):
    """A row for each of the window's views, with its icon and its badge. The current row is the view on show."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Views")
        self.setFont(bold(self.font()))
        self.setProperty("role", "views")
        self.setItemDelegate(_BadgeDelegate(self))
        self._views: Sequence[View] = ()
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)

    def offer(self, views: Sequence[View]) -> None:
        height = self.fontMetrics().height() + 11
        self._views = views
        for view in views:
            item = QListWidgetItem(icon(view.icon), view.title, self)
            item.setSizeHint(QSize(1, height))
            view.badged.connect(self._show_badge)
        self.setFixedHeight(height * len(views) + 2)

    def _show_badge(self, badge: str) -> None:
        for at, view in enumerate(self._views):
            if view is self.sender():
                self.item(at).setData(_BADGE, badge)
