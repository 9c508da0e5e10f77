"""The open sources, each with a checkbox and a name that can be changed."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFocusEvent, QIcon, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QTreeWidget, QTreeWidgetItem

from toolsift.catalogue.source import Source
from toolsift.errors import ToolsiftError
from toolsift.project.contents import Contents
from toolsift.project.snapshots import snapshot_date
from toolsift.text.wording import plural
from toolsift.ui.context import WindowContext
from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import showable, tooltip_markup
from toolsift.ui.widgets.icons import icon
from toolsift.ui.widgets.layouts import fit_to_rows
from toolsift.ui.widgets.menu import MenuAction, MenuEntry, pop_up
from toolsift.ui.widgets.shortcuts import matches, take_item_key


class _NotEditable(QStyledItemDelegate):
    def createEditor(self, *_: object) -> None:  # type: ignore[override]
        return None


class SourceList(QTreeWidget):
    """A row for each of my sources, or of the neighbours, where it is included, claimed, renamed, moved or closed."""

    # With the reason why the project refused a change.
    refused = Signal(str)

    def __init__(
        self, context: WindowContext, commands: Callable[[Source], list[MenuEntry]], *, of_neighbours: bool
    ) -> None:
        super().__init__(columnCount=2)
        self.setHeaderHidden(True)
        self.setRootIsDecorated(False)
        self.setAccessibleName("Neighbours" if of_neighbours else "My tools")
        self._of_neighbours = of_neighbours
        self._sources: list[Source] = []
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.header().setStretchLastSection(False)
        self.header().setMinimumSectionSize(16)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.setItemDelegateForColumn(1, _NotEditable(self))
        self._context = context
        self.itemChanged.connect(self._take_change)
        self.customContextMenuRequested.connect(self._open_menu)
        self._commands = commands
        self.problem_count = 0
        context.checks.problems_changed.connect(self.refresh)
        context.appearance.changed.connect(self.refresh)

    @property
    def current(self) -> Source | None:
        """The first source while no row is current."""
        at = max(self.currentIndex().row(), 0)
        return self._sources[at] if at < len(self._sources) else None

    def refresh(self) -> None:
        # Items are reused: this can run inside the signal of one of them.
        project = self._context.project
        contents = project.contents
        self.problem_count = 0
        self._sources = [each for each in contents.sources if (each.name in contents.neighbours) == self._of_neighbours]
        with QSignalBlocker(self):
            while self.topLevelItemCount() > len(self._sources):
                self.takeTopLevelItem(len(self._sources))
            for at, source in enumerate(self._sources):
                item = self.topLevelItem(at) or QTreeWidgetItem(self)
                is_not_listed_yet = source.is_unlisted and source.address not in project.failures
                problems = 0 if is_not_listed_yet else len(self._context.checks.problems_of(source))
                self.problem_count += problems
                _fill_item(item, source, problems, contents)
        fit_to_rows(self)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        # Or this list and the other would each seem to have the selected source.
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.MenuBarFocusReason):
            self.clearSelection()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if matches(event, QKeySequence.StandardKey.Delete):
            self._close_source()
        elif not take_item_key(self, event):
            super().keyPressEvent(event)

    def _take_change(self, item: QTreeWidgetItem) -> None:
        project = self._context.project
        contents = project.contents
        name = self._sources[self.indexOfTopLevelItem(item)].name
        typed_name = item.text(0).strip()
        was_checked = name not in contents.excluded
        is_checked = item.checkState(0) == Qt.CheckState.Checked
        try:
            if typed_name != showable(name):
                project.change("Rename Source", contents.with_source_renamed(name, typed_name))
            elif is_checked != was_checked:
                label = "Include Source" if is_checked else "Leave Out Source"
                project.change(label, contents.with_source_included(name, is_checked))
        except ToolsiftError as error:
            self.refused.emit(str(error))
        self.refresh()

    def _open_menu(self, point: QPoint) -> None:
        if self.itemAt(point) is not None:
            pop_up(self.viewport(), point, self.entries())

    def entries(self) -> list[MenuEntry]:
        """What can be done with the current source."""
        source = self.current
        if source is None:
            return []
        at = max(self.currentIndex().row(), 0)
        last = self.topLevelItemCount() - 1
        return [
            *self._commands(source),
            None,
            MenuAction(
                "&Mark as Mine" if self._of_neighbours else "&Mark as Not Mine (It Only Competes)", self._toggle_mine
            ),
            MenuAction("&Rename", self._rename),
            MenuAction("Move &Up", partial(self._move, -1), enabled=lambda: at > 0),
            MenuAction("Move Do&wn", partial(self._move, 1), enabled=lambda: at < last),
            None,
            MenuAction("Cl&ose", self._close_source),
        ]

    def _toggle_mine(self) -> None:
        project = self._context.project
        if source := self.current:
            neighbours = project.contents.neighbours ^ {source.name}
            project.change("Change My Tools", project.contents.with_neighbours(neighbours))

    def _rename(self) -> None:
        self.edit(self.currentIndex().siblingAtColumn(0))

    def _move(self, by: int) -> None:
        project = self._context.project
        if source := self.current:
            # Past the next in this list, whatever sources of the other list lie between them.
            names = [each.name for each in project.contents.sources]
            other = self._sources[self._sources.index(source) + by]
            places = names.index(other.name) - names.index(source.name)
            project.change("Move Source", project.contents.with_source_moved(source.name, places))
            index = self.currentIndex()
            self.setCurrentIndex(index.siblingAtRow(index.row() + by))

    def _close_source(self) -> None:
        project = self._context.project
        if source := self.current:
            project.change("Close Source", project.contents.without_source(source.name))


def _fill_item(item: QTreeWidgetItem, source: Source, problems: int, contents: Contents) -> None:
    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
    item.setText(0, showable(source.name))
    item.setCheckState(0, Qt.CheckState.Unchecked if source.name in contents.excluded else Qt.CheckState.Checked)
    tool_count = "–" if source.is_unlisted else f"{len(source.tools):,}"
    item.setText(1, f"⚠ {tool_count}" if problems else tool_count)
    item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
    item.setForeground(1, colours().warning if problems else colours().muted)

    counts = plural(len(source.tools), "tool")
    if problems:
        counts += f", {plural(problems, 'problem')}"
    age = f"A snapshot {snapshot_date(source)}" if source.is_snapshot else ""
    item.setIcon(1, icon("history", colours().warning) if age else QIcon())
    lines = [line for line in (source.name, source.location, source.format, age, counts) if line]
    for column in (0, 1):
        item.setToolTip(column, tooltip_markup("\n".join(lines)))
