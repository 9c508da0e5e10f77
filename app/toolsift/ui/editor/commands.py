"""What can be done to a tool as a whole. The menus and the editor's buttons share these."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Signal

from toolsift.catalogue.drafts import Draft
from toolsift.catalogue.snapshot import with_meta
from toolsift.catalogue.tool import EMPTY_SCHEMA, Tool, ToolKey
from toolsift.io.json_text import pretty
from toolsift.ui.context import WindowContext
from toolsift.ui.widgets.table import copy_text


class DraftCommands(QObject):
    """Each command acts on the tool that is highlighted in the view in front. `has_` methods say which can."""

    tool_added = Signal()

    def __init__(self, context: WindowContext, highlighted: Callable[[], ToolKey | None]) -> None:
        super().__init__(context)
        self._context = context
        self._highlighted = highlighted

    @property
    def _current(self) -> Draft | None:
        key = self._highlighted()
        return key and self._context.project.draft_of(key)

    @property
    def slot(self) -> int | None:
        key = self._highlighted()
        return key and self._context.project.catalogue.slot(key)

    def has_selection(self) -> bool:
        return self._current is not None

    def has_tool(self) -> bool:
        """Whether the tool is mine, and in the catalogue, which it is not while its draft waits."""
        return self.slot is not None and self._context.project.is_mine(self._context.project.catalogue.key(self.slot))

    def has_source(self) -> bool:
        return bool(self._context.project.catalogue.base.sources)

    def has_draft(self) -> bool:
        return self._current is not None and not self._current.is_empty

    def has_drafts(self) -> bool:
        return bool(self._context.project.contents.drafts)

    def add(self) -> None:
        project = self._context.project
        mine = [each.name for each in project.catalogue.base.sources if each.name not in project.contents.neighbours]
        if mine:
            source = self._current.key.source if self._current and self.has_tool() else mine[0]
            self._add("New Tool", Tool("new_tool", input_schema=EMPTY_SCHEMA, source=source))

    def duplicate(self) -> None:
        if self._current:
            self._add("Duplicate Tool", self._current.tool)

    def _add(self, label: str, tool: Tool) -> None:
        self._context.project.add_tool(label, tool)
        self.tool_added.emit()

    def show_in_explorer(self) -> None:
        if self._current:
            self._context.show_tool(self._current.key)

    def claim(self) -> None:
        """Make the tool's source one of mine."""
        project = self._context.project
        if self._current:
            neighbours = project.contents.neighbours - {self._current.key.source}
            project.change("Change My Tools", project.contents.with_neighbours(neighbours))

    def remove_or_restore(self) -> None:
        if self._current:
            self._context.project.remove_or_restore(self._current)

    def keep(self) -> None:
        """Settle a conflict in the draft's favour."""
        if self._current:
            self._context.project.settle_conflict(self._current)

    def reconsider(self) -> None:
        """Take back a rejection."""
        if self._current:
            self._context.project.decide(self._current, "")

    def revert(self) -> None:
        if self._current and self.has_draft():
            self._context.project.revert(self._current.key)

    def revert_all(self) -> None:
        self._context.project.revert_all()

    def copy_name(self) -> None:
        if self._current:
            copy_text(self._current.tool.name)

    def copy_definition(self) -> None:
        if self._current:
            tool = self._current.tool
            copy_text(pretty(with_meta(tool.definition, tool)))
