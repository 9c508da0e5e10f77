"""The combo box of hosts, in groups."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QSignalBlocker, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QComboBox, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from toolsift.hosts.host import GROUPS, Host
from toolsift.project.project import Project
from toolsift.text.wording import shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.theme import bold, colours
from toolsift.ui.widgets.controls import showable, tooltip_markup
from toolsift.ui.widgets.table import LEFT, PADDING, RIGHT, ModelIndex

_MINE = "My hosts"
_TITLE_WIDTH = "0" * 20
# How closely Toolsift follows a host's ranking, by `Host.fidelity`.
_FIDELITY_WORDS = {
    "exact": "ranking is exact",
    "approximate": "ranking is approximate",
    "not modelled": "ranking is not modelled",
}
_FIDELITY_WIDTH = "ranking is not modelled  "
_LIST_WIDTH = "0" * 116


def host_tooltip(host: Host) -> str:
    lines = [f"{title}: {text}" for title, text in host.facts[:-1]]
    return "\n".join([f"{host.title}. {host.summary}", *lines])


def grouped_hosts(project: Project) -> list[tuple[str, Host]]:
    """Every host once, after its group's title. My hosts come first."""
    mine = project.my_hosts if project.contents.my_hosts.ids else []
    others = [host for host in project.hosts.by_id.values() if host not in mine]
    return [(_MINE, host) for host in mine] + [(GROUPS[host.group], host) for host in others]


class _HostDelegate(QStyledItemDelegate):
    """Paints a host's name, its line and its fidelity. The first of a group has the group's title above it.

    A title is no item of its own, so that the keys never stop on one, and every item's data is a host's id.
    """

    def __init__(self, picker: "HostPicker") -> None:
        super().__init__(picker)
        self._picker = picker

    def _group_title(self, row: int) -> str:
        rows = self._picker.rows
        return rows[row][0] if row == 0 or rows[row - 1][0] != rows[row][0] else ""

    def sizeHint(self, option: QStyleOptionViewItem, index: ModelIndex) -> QSize:
        line = option.fontMetrics.height() + 4
        return QSize(1, 2 * line + 2 if self._group_title(index.row()) else line)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: ModelIndex) -> None:
        _, host = self._picker.rows[index.row()]
        scheme = colours()
        metrics = option.fontMetrics
        line = QRect(option.rect)
        line.setTop(line.bottom() - metrics.height() - 3)
        if title := self._group_title(index.row()):
            painter.setFont(bold(option.font))
            painter.setPen(scheme.muted)
            painter.drawText(line.translated(PADDING, -line.height()), LEFT, title)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(line, scheme.selection)
        line.adjust(2 * PADDING, 0, -PADDING, 0)
        title_width = metrics.horizontalAdvance(_TITLE_WIDTH)
        summary = line.adjusted(title_width, 0, -metrics.horizontalAdvance(_FIDELITY_WIDTH), 0)
        elide = Qt.TextElideMode.ElideRight
        painter.setFont(option.font)
        painter.setPen(scheme.text)
        painter.drawText(line, LEFT, metrics.elidedText(index.data(), elide, title_width - PADDING))
        painter.setPen(scheme.muted)
        painter.drawText(summary, LEFT, metrics.elidedText(showable(host.summary), elide, summary.width()))
        painter.drawText(line, RIGHT, _FIDELITY_WORDS.get(host.fidelity, host.fidelity))


class HostPicker(QComboBox):
    """Chooses the host that is being looked at. Each item's user data is the host's id."""

    def __init__(self, context: WindowContext, name: str) -> None:
        super().__init__(minimumContentsLength=12, maxVisibleItems=30)
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._context = context
        self.rows: Sequence[tuple[str, Host]] = ()
        self._shown = 0
        self.view().setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self.setItemDelegate(_HostDelegate(self))
        self.currentIndexChanged.connect(self._choose)

    def offer(self, rows: Sequence[tuple[str, Host]], shown: Host) -> None:
        with QSignalBlocker(self):
            if rows != self.rows:
                self.clear()
                self.rows = rows
                for _, host in rows:
                    self.addItem(showable(shortened(host.title, 80)), host.id)
            self._shown = self.findData(shown.id)
            self.setCurrentIndex(self._shown)
        self.setToolTip(tooltip_markup(host_tooltip(shown)))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.fontMetrics().horizontalAdvance(_LIST_WIDTH), self.window().width()))
        super().showPopup()
        # It is far wider than the box, so it opens leftwards to stay over the window.
        popup = self.view().window()
        left = self.mapToGlobal(self.rect().topRight()).x() - popup.width()
        popup.move(max(left, self.screen().availableGeometry().left()), popup.y())

    def _choose(self, at: int) -> None:
        _, host = self.rows[at]
        self._context.view_host(host)
        if self._context.project.hosts.viewed != host:
            # It cannot be looked at until its model is there.
            with QSignalBlocker(self):
                self.setCurrentIndex(self._shown)
