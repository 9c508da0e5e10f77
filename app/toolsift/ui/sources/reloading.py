"""Loads sources again, and says what changed. A reload that fails keeps the last good tools."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject

from toolsift.catalogue.diff import ToolChange, summary_of
from toolsift.catalogue.drafts import DraftState
from toolsift.catalogue.loading import load_again, load_path
from toolsift.catalogue.source import Address, FileAddress, Naming, Source
from toolsift.errors import ToolsiftError
from toolsift.project.naming import change_naming
from toolsift.project.reloading import ReloadResult
from toolsift.runtime import garbage_collection
from toolsift.text.wording import joined, plural
from toolsift.ui.context import WindowContext
from toolsift.ui.tasks import in_thread
from toolsift.ui.watcher import FileWatcher
from toolsift.ui.widgets.dialogs import show_page
from toolsift.ui.widgets.rich_pane import changes_markup


@dataclass
class _News:
    """What the notice tells of. It grows while it is on screen, as sources reload one by one."""

    source_names: dict[str, None] = field(default_factory=dict)
    # The files that have changed because drafts were shipped into them.
    shipped_to: list[Address] = field(default_factory=list)
    changes: list[ToolChange] = field(default_factory=list)
    retired: int = 0
    reverted: int = 0
    text: str = ""


_MOST_COMPARED_AT_ONCE = 1000


class SourceReloader(QObject):
    """Reads a file again when it changes or on request, and hands what any reload gives to the project."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context.window)
        self._context = context
        self._news = _News()
        self._watcher = FileWatcher(self)
        self._watcher.changed.connect(self._follow_changes)
        context.session.sources_changed.connect(self._watch)

    def _files_read(self) -> dict[FileAddress, set[Path]]:
        """What each address was read from. A folder stands for its files."""
        paths: dict[FileAddress, set[Path]] = {}
        for source in self._context.project.contents.sources:
            if isinstance(address := source.address, FileAddress):
                others = () if address.path.is_dir() else source.other_files
                paths.setdefault(address, {address.path}).update(others)
        return paths

    def _watch(self) -> None:
        files_read = self._files_read()
        folders = {address.found_in for address in files_read if address.found_in}
        self._watcher.watch(folders.union(*files_read.values()))

    def _follow_changes(self, changed: Mapping[Path, set[Path]]) -> None:
        self._news = _News()
        files_read = self._files_read()
        for address, paths in files_read.items():
            if not paths.isdisjoint(changed):
                # Any file that is saved in a folder changes it, and most hold no tools.
                self.reload_file(address, is_quiet=address.path.is_dir())
        known = set[Path]().union(*files_read.values())
        for folder in filter(Path.is_dir, changed):
            if others := changed[folder] - known:
                work = self._add_new_sources(folder, others)
                self._context.tasks.start(object(), f"Reading {folder.name}", work, _ignore)

    async def _add_new_sources(self, folder: Path, new_files: set[Path]) -> None:
        loaded = await in_thread(load_path, folder)
        project = self._context.project
        addresses = self._files_read()
        if not any(folder in (address.path, address.found_in) for address in addresses):
            return
        open_paths = {address.path for address in addresses}
        new = [
            source
            for source in loaded.sources
            if isinstance(address := source.address, FileAddress)
            and address.path not in open_paths
            and not new_files.isdisjoint((address.path, *source.other_files))
        ]
        if added := project.add_found_sources(new):
            self._context.notice.say(f"Added {joined(added, most=4)}, from {folder.name}.")

    def reload_shipped(self, address: FileAddress) -> None:
        self._news = _News()
        self.reload_file(address)

    def begin_report(self) -> None:
        self._news = _News()
        self._context.notice.hide()

    def reload_file(self, address: FileAddress, *, is_quiet: bool = False) -> None:
        """A quiet reload says nothing unless something has changed."""
        self._watcher.accept(self._files_read().get(address, ()))
        failed = partial(self.fail, address)
        self._context.tasks.start(address, f"Reloading {address.path.name}", self._read(address, is_quiet), failed)

    async def _read(self, address: FileAddress, is_quiet: bool) -> None:
        sources = await in_thread(load_again, address)
        if not sources:
            raise ToolsiftError(f"{address} no longer holds tools.")
        has_failed = address in self._context.project.failures
        if not is_quiet or has_failed or _as_read(sources) != _as_read(self._sources_at(address)):
            await self._take_in_parts(address, sources)

    async def _take_in_parts(self, address: FileAddress, sources: Sequence[Source]) -> None:
        """Comparing thousands of tools takes as long as the reload itself."""
        had_failed = address in self._context.project.failures
        if result := self._reload(address, sources):
            if sum(len(source.tools) for source in sources) > _MOST_COMPARED_AT_ONCE:
                await in_thread(lambda: result.changes)
            self._tell(address, result, had_failed)

    def change_naming(self, source: Source, naming: Naming) -> None:
        assert isinstance(source.address, FileAddress)
        work = self._read_with_naming(source.address, replace(source.address, naming=naming))
        self._context.tasks.start(source.address, f"Reading {source.name}", work, self._context.notice.fail)

    async def _read_with_naming(self, address: FileAddress, renamed: FileAddress) -> None:
        sources = await in_thread(load_again, renamed)
        for old, new in zip(self._sources_at(address), sources, strict=False):
            change_naming(self._context.project, old, new)

    def _sources_at(self, address: Address) -> list[Source]:
        return [source for source in self._context.project.contents.sources if source.address == address]

    def fail(self, address: Address, error: ToolsiftError) -> None:
        self._context.project.set_failure(address, str(error))
        has_tools = any(source.tools for source in self._sources_at(address))
        self._context.notice.fail(f"The last good tools are kept. {error}" if has_tools else error)

    def take(self, address: Address, sources: Sequence[Source]) -> None:
        """Give freshly read sources to `Project.reload`, and say what changed."""
        had_failed = address in self._context.project.failures
        if result := self._reload(address, sources):
            self._tell(address, result, had_failed)

    def _reload(self, address: Address, sources: Sequence[Source]) -> ReloadResult | None:
        """None if it was closed, or another project was opened, while it was being read."""
        with garbage_collection.paused():
            return self._context.project.reload(address, sources) if self._sources_at(address) else None

    def _tell(self, address: Address, result: ReloadResult, had_failed: bool) -> None:
        project, notice = self._context.project, self._context.notice
        if any(source.is_unlisted for source in result.old) and not result.retired:
            if had_failed:
                notice.hide()
            return
        if notice.text() != self._news.text:
            self._news = _News()
        self._news.source_names |= dict.fromkeys(source.name for source in self._sources_at(address))
        if result.was_shipped:
            self._news.shipped_to.append(address)
        self._news.changes += result.changes
        self._news.retired += result.retired
        self._news.reverted += result.reverted
        # Another source's failure matters more than this one's lack of news.
        if had_failed or not project.failures or self._news.changes:
            self._report()

    def _report(self) -> None:
        news, drafts = self._news, self._context.project.contents.drafts
        conflicts = sum(bool(draft.conflict) for draft in drafts)
        waiting = sum(draft.state is DraftState.WAITING for draft in drafts)
        if news.shipped_to:
            sentences = [f"Shipped into {joined(map(str, news.shipped_to), most=3)}: {summary_of(news.changes)}."]
        else:
            sentences = [f"Reloaded {joined(news.source_names, most=3)}: {summary_of(news.changes)}."]
        if news.retired:
            sentences.append(retirement_sentence(news.retired))
        if news.retired and news.shipped_to:
            sentences.append("It does not undo what was written.")
        if waiting:
            sentences.append(f"{plural(waiting, 'draft waits for its tool', 'drafts wait for their tools')} to return.")
        if conflicts:
            sentences.append(f"{plural(conflicts, 'draft is', 'drafts are')} in conflict with the new text.")
        offer = ("Show Changes", self._show_changes) if news.changes else None
        if news.reverted:
            sentences.append(f"The source no longer says what {plural(news.reverted, 'earlier draft')} said.")
            offer = ("Bring Back", self._context.project.bring_back_reverted)
        needs_a_look = conflicts or waiting or news.reverted
        self._context.notice.say(" ".join(sentences), "warning" if needs_a_look else "", offer)
        news.text = self._context.notice.text()

    def _show_changes(self) -> None:
        show_page(self._context.window, "What Changed", changes_markup(self._news.changes))


def retirement_sentence(count: int) -> str:
    them = "it" if count == 1 else "them"
    return (
        f"{plural(count, 'draft is', 'drafts are')} done: the source now says the same. Edit ▸ Undo brings {them} back."
    )


def _as_read(sources: Sequence[Source]) -> list[object]:
    return [(source.problems, [(tool.raw, tool.file, tool.problems) for tool in source.tools]) for source in sources]


def _ignore(_: ToolsiftError) -> None:
    """For a failure that the reload of a source tells of too."""
