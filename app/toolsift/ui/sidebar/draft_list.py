"""Every tool that has a draft, a click from its editor."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from toolsift.catalogue.tool import ToolKey
from toolsift.ui.session import Session
from toolsift.ui.widgets.controls import showable, tooltip

_SIGNS = {"edited": "•", "new": "+", "removed": "−", "conflict": "⚠", "accepted": "✓", "rejected": "✗"}


class DraftList(QListWidget):
    opened = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setUniformItemSizes(True)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setAccessibleName("Drafts")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._session = session
        self._shown: list[tuple[ToolKey, str, str, bool]] = []
        self.itemClicked.connect(self.opened)
        self.itemActivated.connect(self.opened)
        self.currentRowChanged.connect(self._choose)
        session.workspace_changed.connect(self._refresh)
        session.current_changed.connect(self._refresh)

    def _refresh(self) -> None:
        applied = {draft.key for draft in self._session.catalogue.changes.values()}
        entries = [
            (each.key, each.tool.name, "conflict" if each.conflict else each.decision or each.kind, each.key in applied)
            for each in self._session.workspace.drafts
        ]
        with QSignalBlocker(self):
            if entries != self._shown:
                self._shown = entries
                self.clear()
                for entry in entries:
                    self.addItem(_item(*entry))
            keys = [key for key, *_ in entries]
            self.setCurrentRow(keys.index(self._session.current) if self._session.current in keys else -1)

    def _choose(self, at: int) -> None:
        if at >= 0 and self._shown[at][3]:
            self._session.set_current(self._shown[at][0])


def _item(key: ToolKey, name: str, kind: str, is_applied: bool) -> QListWidgetItem:
    item = QListWidgetItem(showable(f"{_SIGNS[kind]} {name}"))
    item.setToolTip(tooltip(f"{key}: {kind}" + ("" if is_applied else "\nNot applied: its source is left out.")))
    if not is_applied:
        item.setFlags(Qt.ItemFlag.NoItemFlags)
    return item
