"""Every tool that has a draft, a click from its editor."""

from typing import NamedTuple

from PySide6.QtCore import QItemSelectionModel, QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidgetItem

from toolsift.catalogue.drafts import Draft, DraftState
from toolsift.catalogue.tool import ToolKey
from toolsift.project.project import Project
from toolsift.project.shipping_status import why_not_shipped
from toolsift.text.wording import quoted, shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import showable, tooltip_markup
from toolsift.ui.widgets.icons import icon
from toolsift.ui.widgets.layouts import fit_to_rows
from toolsift.ui.widgets.shortcuts import ItemList

_ICONS = {
    "edited": "edit",
    "new": "add",
    "removed": "remove",
    "conflict": "warning",
    "not valid yet": "warning",
    "accepted": "check",
    "rejected": "circle-slash",
    "waiting": "history",
    "in source": "check-all",
}
_SELECT = QItemSelectionModel.SelectionFlag.ClearAndSelect
# An icon alone would not say enough of these.
_SPELLED_OUT = ("waiting", "in source", "rejected", "conflict")


class _DraftRow(NamedTuple):
    key: ToolKey
    name: str
    label: str
    status: str
    why_not_shipped: str
    made_for: str


class DraftList(ItemList):
    """Every draft, whether or not it ships. Choosing one makes its tool the current one."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self.setUniformItemSizes(True)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setAccessibleName("Drafts")
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._context = context
        self._rows: list[_DraftRow] = []
        self.itemClicked.connect(context.explorer_wanted)
        self.itemActivated.connect(context.explorer_wanted)
        self.itemSelectionChanged.connect(self._choose)
        context.session.contents_changed.connect(self._refresh)
        context.session.current_changed.connect(self._select_current)
        context.appearance.changed.connect(self._fill)

    def _refresh(self) -> None:
        project = self._context.project
        rows = [_row(project, draft) for draft in project.contents.drafts]
        if rows != self._rows:
            self._rows = rows
            self._fill()

    def _fill(self) -> None:
        with QSignalBlocker(self):
            self.clear()
            for row in self._rows:
                self.addItem(_item(row))
        fit_to_rows(self)
        self._select_current()

    def _select_current(self) -> None:
        current = self._context.project.current
        keys = [row.key for row in self._rows]
        at = keys.index(current) if current in keys else -1
        with QSignalBlocker(self):
            self.setCurrentRow(at, _SELECT)

    def _choose(self) -> None:
        if selected := self.selectedIndexes():
            row = self._rows[selected[0].row()]
            self._context.project.choose(row.key)


def _row(project: Project, draft: Draft) -> _DraftRow:
    made_for = draft.made_for.text if draft.made_for else ""
    return _DraftRow(draft.key, draft.tool.name, draft.label, _status(draft), why_not_shipped(project, draft), made_for)


def _status(draft: Draft) -> str:
    if draft.state is DraftState.WAITING:
        return "waiting"
    if draft.invalid_text:
        return "not valid yet"
    if draft.state is DraftState.IN_SOURCE:
        return "in source"
    if draft.conflict:
        return "conflict"
    return draft.decision or draft.kind


def _item(row: _DraftRow) -> QListWidgetItem:
    suffix = f" · {row.status}" if row.status in _SPELLED_OUT else ""
    item = QListWidgetItem(icon(_ICONS[row.status]), showable(f"{row.name}{suffix}"))
    lines = [f"{row.label}: {row.status}"]
    if row.made_for:
        lines.append(f"Made for {quoted(shortened(row.made_for, 200))}")
    if row.why_not_shipped:
        lines.append(f"It is not ranked or shipped: {row.why_not_shipped}.")
        item.setForeground(colours().muted)
    item.setToolTip(tooltip_markup("\n".join(lines)))
    return item
