"""What can be done to the current tool as a whole. The menus and the editor's buttons share these."""

from PySide6.QtCore import QObject, Signal

from toolsift.catalogue.drafts import Draft
from toolsift.catalogue.snapshot import with_meta
from toolsift.catalogue.tool import EMPTY_SCHEMA, Tool
from toolsift.io.json_text import pretty
from toolsift.ui.context import WindowContext
from toolsift.ui.widgets.table import copy_text


class DraftCommands(QObject):
    """Each command acts on the current tool, and each `has_` method says whether some are possible."""

    tool_added = Signal()

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context)
        self._context = context

    @property
    def _current(self) -> Draft | None:
        return self._context.project.current_draft

    def has_selection(self) -> bool:
        return self._current is not None

    def has_tool(self) -> bool:
        """Whether the current tool is mine, and in the catalogue, which it is not while its draft waits."""
        project = self._context.project
        return project.current_slot is not None and project.is_mine(project.catalogue.key(project.current_slot))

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
        self._context.explorer_wanted.emit()
        self.tool_added.emit()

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
