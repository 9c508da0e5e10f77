"""The open sources, each with a checkbox and a name that can be changed."""

from PySide6.QtCore import QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QMenu, QStyledItemDelegate, QTreeWidget, QTreeWidgetItem

from toolsift.catalogue.source import Source
from toolsift.errors import ToolsiftError
from toolsift.ui.session import Session
from toolsift.ui.theme import colours
from toolsift.ui.widgets.plain import showable, tooltip
from toolsift.wording import plural


class _NotEditable(QStyledItemDelegate):
    def createEditor(self, *_: object) -> None:  # type: ignore[override]
        return None


class SourceList(QTreeWidget):
    refused = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__(columnCount=2)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setAccessibleName("Sources")
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.header().setStretchLastSection(False)
        self.header().setMinimumSectionSize(16)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.setItemDelegateForColumn(1, _NotEditable(self))
        self._session = session
        self.itemChanged.connect(self._take_change)
        self.customContextMenuRequested.connect(self._open_menu)
        session.sources_changed.connect(self.refresh)

    @property
    def current(self) -> Source | None:
        at, sources = self.currentIndex().row(), self._session.workspace.sources
        return sources[at] if 0 <= at < len(sources) else None

    def refresh(self) -> None:
        # Items are reused: this can run inside the signal of one of them.
        workspace = self._session.workspace
        with QSignalBlocker(self):
            while self.topLevelItemCount() > len(workspace.sources):
                self.takeTopLevelItem(len(workspace.sources))
            for at, source in enumerate(workspace.sources):
                item = self.topLevelItem(at) or QTreeWidgetItem(self)
                _describe(item, source, checked=source.name not in workspace.unchecked)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Delete):
            self._close_source()
        else:
            super().keyPressEvent(event)

    def _take_change(self, item: QTreeWidgetItem) -> None:
        workspace = self._session.workspace
        old = workspace.sources[self.indexOfTopLevelItem(item)].name
        checked = item.checkState(0) == Qt.CheckState.Checked
        try:
            if item.text(0).strip() != showable(old):
                self._session.change("Rename Source", workspace.with_source_renamed(old, item.text(0).strip()))
            elif checked == (old in workspace.unchecked):
                label = "Include Source" if checked else "Leave Out Source"
                self._session.change(label, workspace.with_source_checked(old, checked))
        except ToolsiftError as error:
            self.refused.emit(str(error))
        self.refresh()

    def _open_menu(self, point: QPoint) -> None:
        if self.itemAt(point) is None:
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        at = self.currentIndex().row()
        menu.addAction("Rename", self._rename)
        menu.addAction("Move Up", self._move_up).setEnabled(at > 0)
        menu.addAction("Move Down", self._move_down).setEnabled(at < self.topLevelItemCount() - 1)
        menu.addSeparator()
        menu.addAction("Close", self._close_source)
        menu.popup(self.viewport().mapToGlobal(point))

    def _rename(self) -> None:
        self.edit(self.currentIndex().siblingAtColumn(0))

    def _move_up(self) -> None:
        self._move(-1)

    def _move_down(self) -> None:
        self._move(1)

    def _move(self, by: int) -> None:
        if source := self.current:
            self._session.change("Move Source", self._session.workspace.with_source_moved(source.name, by))
            self.setCurrentIndex(self.currentIndex().siblingAtRow(self.currentIndex().row() + by))

    def _close_source(self) -> None:
        if source := self.current:
            self._session.change("Close Source", self._session.workspace.without_source(source.name))


def _describe(item: QTreeWidgetItem, source: Source, *, checked: bool) -> None:
    problems = len(source.problems) + sum(len(tool.problems) for tool in source.tools)
    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
    item.setText(0, showable(source.name))
    item.setCheckState(0, Qt.CheckState.Checked if checked else Qt.CheckState.Unchecked)
    item.setText(1, f"{'⚠ ' if problems else ''}{len(source.tools):,}")
    item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    item.setForeground(1, colours().warning if problems else colours().muted)
    counts = plural(len(source.tools), "tool") + (f", {plural(problems, 'problem')}" if problems else "")
    for at in (0, 1):
        item.setToolTip(at, tooltip("\n".join([source.name, source.location, counts, *source.problems[:5]])))
