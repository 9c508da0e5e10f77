"""Loads sources again, and says what changed. A reload that fails keeps the last good tools."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from toolsift.catalogue.diff import ToolChange, changes_between, summary_of
from toolsift.catalogue.loading import Loaded, load_file
from toolsift.catalogue.source import Address, FileAddress, Source
from toolsift.errors import ToolsiftError
from toolsift.text.wording import joined, plural
from toolsift.ui.context import WindowContext
from toolsift.ui.sources.watcher import Watcher
from toolsift.ui.tasks import in_thread
from toolsift.ui.widgets.dialogs import show_page
from toolsift.ui.widgets.diff_markup import changes_markup


class Reloading(QObject):
    def __init__(self, context: WindowContext) -> None:
        super().__init__(context.window)
        self._context = context
        # What the notice has told of since it was last put away, as sources reload one by one.
        self._names: dict[str, None] = {}
        self._changes: list[ToolChange] = []
        self._retired = 0
        self._said = ""
        self._watcher = Watcher(self)
        self._watcher.changed.connect(self._reload_changed_file)
        context.session.sources_changed.connect(self._watch)

    def _watch(self) -> None:
        addresses = (source.address for source in self._context.session.workspace.sources)
        self._watcher.watch(address.path for address in addresses if isinstance(address, FileAddress))

    def _reload_changed_file(self, path: Path) -> None:
        self._said = ""
        self.reload_file(FileAddress(path))

    def begin_report(self) -> None:
        self._said = ""
        self._context.notice.hide()

    def reload_file(self, address: FileAddress) -> None:
        failed = partial(self.fail, address)
        self._context.tasks.start(address, f"Reloading {address.path.name}", self._read(address), failed)

    async def _read(self, address: FileAddress) -> None:
        loaded: Loaded = await in_thread(load_file, address.path)
        if not loaded.sources:
            raise ToolsiftError(f"{address} no longer holds tools.")
        self.take(address, loaded.sources)

    def fail(self, address: Address, error: ToolsiftError) -> None:
        self._context.session.set_failure(address, str(error))
        kept = any(source.tools for source in self._context.session.workspace.sources if source.address == address)
        self._context.notice.fail(f"The last good tools are kept. {error}" if kept else error)

    def take(self, address: Address, sources: Sequence[Source]) -> None:
        session = self._context.session
        before = session.workspace
        old = [source for source in before.sources if source.address == address]
        unseen = [source for source in sources if not (session.versions.has_seen(source) or before.holds(source))]
        parts = {source.part for source in sources}
        emptied = [replace(source, tools=(), version=object()) for source in old if source.part not in parts]
        had_failed = address in session.failures
        session.set_failure(address, None)
        session.refresh([*sources, *emptied])
        if unseen:
            session.change("Add Source", session.workspace.with_sources_added(unseen))
        if any(source.is_unlisted for source in old):
            if had_failed:
                self._context.notice.hide()
            return
        if self._context.notice.text() != self._said or not self._said:
            self._names, self._changes, self._retired = {}, [], 0
        new = [source for source in session.workspace.sources if source.address == address]
        self._names |= dict.fromkeys(source.name for source in new)
        self._changes += changes_between(*((t for each in group for t in each.tools) for group in (old, new)))
        self._retired += len(before.drafts) - len(session.workspace.drafts)
        # Another source's failure matters more than this one's news.
        if had_failed or not session.failures or self._changes:
            self._report()

    def _report(self) -> None:
        conflicts = sum(bool(draft.conflict) for draft in self._context.session.workspace.drafts)
        sentences = [f"Reloaded {joined(self._names, most=3)}: {summary_of(self._changes)}."]
        if self._retired:
            sentences.append(f"The source now matches {plural(self._retired, 'draft')}, now retired.")
        if conflicts:
            sentences.append(f"{plural(conflicts, 'draft is', 'drafts are')} in conflict, marked ⚠ in the sidebar.")
        offer = ("Show Changes", self._show_changes) if self._changes else None
        self._context.notice.say(" ".join(sentences), "warning" if conflicts else "", offer)
        self._said = self._context.notice.text()

    def _show_changes(self) -> None:
        show_page(self._context.window, "What the reload changed", changes_markup(self._changes))
