"""What can be done to the current tool as a whole. The menus and the editor's buttons share these."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from toolsift.catalogue.drafts import Draft, Drafts
from toolsift.catalogue.edits import EMPTY_SCHEMA
from toolsift.catalogue.tool import Tool
from toolsift.ui.session import Session


class Drafting(QObject):
    tool_added = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session

    @property
    def current(self) -> Draft | None:
        slot = self._session.current_slot
        return None if slot is None else self._session.catalogue.draft(slot)

    def has_tool(self) -> bool:
        return self.current is not None

    def has_source(self) -> bool:
        return bool(self._session.catalogue.base.sources)

    def has_draft(self) -> bool:
        return self.current is not None and not self.current.changes_nothing

    def has_drafts(self) -> bool:
        return bool(self._session.workspace.drafts)

    def add(self) -> None:
        if self.has_source():
            source = self.current.key.source if self.current else self._session.catalogue.base.sources[0].name
            self._add("New Tool", Tool("new_tool", input_schema=EMPTY_SCHEMA, source=source))

    def duplicate(self) -> None:
        if self.current:
            self._add("Duplicate Tool", self.current.tool)

    def _add(self, label: str, tool: Tool) -> None:
        catalogue = self._session.catalogue
        self._session.draft(label, catalogue.new_draft(replace(tool, name=catalogue.unused_tool_name(tool.name))))
        self.tool_added.emit()

    def remove_or_restore(self) -> None:
        if draft := self.current:
            self._session.draft(
                "Restore Tool" if draft.removed else "Remove Tool", replace(draft, removed=not draft.removed)
            )

    def keep(self) -> None:
        """Settle a conflict in the draft's favour."""
        if draft := self.current:
            self._session.draft("Keep Draft", replace(draft, conflict=""))

    def revert(self) -> None:
        if self.current and self.has_draft():
            workspace, key = self._session.workspace, self.current.key
            self._session.change("Revert Tool", workspace.with_drafts(workspace.drafts.without(key)), key)

    def revert_all(self) -> None:
        if self.has_drafts():
            self._session.change("Revert All", self._session.workspace.with_drafts(Drafts()))
