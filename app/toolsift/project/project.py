"""The open project. The window and every command read it and change it through this one class."""

import logging
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from enum import Flag, auto
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import Decision, Draft, DraftedCatalogue, DraftField, DraftPrompt, Drafts, DraftState
from toolsift.catalogue.loading import load_again
from toolsift.catalogue.rebase import Rebaser
from toolsift.catalogue.samples import is_bundled
from toolsift.catalogue.source import Address, FileAddress, LocalServer, Server, Source
from toolsift.catalogue.text_filter import TextFilter
from toolsift.catalogue.tool import Tool, ToolKey
from toolsift.errors import NotToolsError, ReadError, ToolsiftError
from toolsift.hosts.host import Host
from toolsift.hosts.registry import host_of
from toolsift.io import files
from toolsift.io.guard import WriteGuard, file_digest
from toolsift.project.contents import Authored, Contents, MyHosts
from toolsift.project.current_tool import CurrentTool
from toolsift.project.format import ProjectPaths, StoredProject, project_bytes
from toolsift.project.history import History, UndoStep
from toolsift.project.hosts import Hosts
from toolsift.project.judging import Judge
from toolsift.project.rankings import FilteredTools, Rankers, Rankings, ToolFilter
from toolsift.project.reloading import ReloadMemory, ReloadResult, SourceUpdate, with_version_kept
from toolsift.project.working_case import SetAside, WorkingCase
from toolsift.ranking.index_queue import IndexQueue
from toolsift.ranking.profile import Profile
from toolsift.ranking.profile_files import load_profile, may_be_path
from toolsift.ranking.selection import Selection
from toolsift.ranking.semantic.queue import EmbeddingQueue
from toolsift.runtime.steps import Steps
from toolsift.suite.case import Case
from toolsift.text.wording import did_you_mean, plural

if TYPE_CHECKING:
    from toolsift.shipping.file_change import FileChange
    from toolsift.shipping.patch import CodePatch
    from toolsift.shipping.write_back import Rewrite
    from toolsift.suite.verdict import Verdict

log = logging.getLogger(__name__)

# What files are to the project, as the write guard names them.
PROJECT_FILE, EDITS_FILE, SUITE_FILE, PROFILE_FILE = "the project", "the edits file", "a suite", "a profile"


class Changed(Flag):
    """Which parts of a project a listener must read again."""

    SOURCES = auto()
    PROBLEMS = auto()
    CONTENTS = auto()
    HOST = auto()
    # The prompt, the searches or the star.
    PROMPT = auto()
    STAR = auto()
    FILTER = auto()
    RANKING = auto()
    INDEXES = auto()
    CURRENT = auto()
    SAVED = auto()


class Project:
    """Owns the contents and their undo history, the hosts, the working case, the current tool and what is unsaved.

    Every method leaves all of it consistent, and only then tells the listener what changed.
    """

    def __init__(self, stored: StoredProject | None = None) -> None:
        stored = stored or StoredProject()
        self.contents = stored.contents
        self.hosts = stored.hosts
        self.working = WorkingCase(stored.prompt, stored.searches, is_edited=bool(stored.searches))
        self.filter = ToolFilter()
        self.history = History()
        self.guard = WriteGuard(self._source_files)
        self.path: Path | None = None
        self.edits_path: Path | None = None
        # Why the last attempt to load from an address failed.
        self.failures: dict[Address | None, str] = {}
        self.retired_on_opening = 0
        # The included sources, with the drafts that ship.
        self.catalogue = DraftedCatalogue(Catalogue(self.contents.included_sources), self.contents.my_drafts)
        self.working = self.working.following(self.contents.cases, self.catalogue)

        self._listener: Callable[[Changed], None] | None = None
        self._embedding_queue: EmbeddingQueue | None = None
        self._judge = Judge()
        self._rankings: Rankings | None = None
        # The next rankings take from these what a change has left as it was.
        self._earlier_rankings: Rankings | None = None
        self._is_ranking_awaited = False
        self._text_filter = TextFilter()
        self._filtered: FilteredTools | None = None
        self._set_aside = SetAside()
        self._current = CurrentTool(self._has, self._best_tool, lambda: self.star_slot is not None or self.is_indexed)
        self._current_last_told: ToolKey | None = None
        self._reloads = ReloadMemory()
        self._reloads.note_seen(self.contents.sources)
        self._saved: Authored | None = None
        self._saved_in_edits_file: Sequence[object] = []

    # Opening and saving

    @classmethod
    def open(cls, path: Path) -> "Project":
        """Its files are read again. No server is started or contacted."""
        from toolsift.project.format_reader import parse_project

        digest = file_digest(path)
        with files.reading(path):
            stored = parse_project(files.read_text(path), ProjectPaths.beside(path))
        project = cls.restore(stored, path, digest)
        project._saved = project.contents.authored()
        return project

    @classmethod
    def restore(cls, stored: StoredProject, path: Path | None, digest: str | None) -> "Project":
        """From stored contents that count as unsaved. `digest` is that of the project file when it was last read."""
        project = cls(stored)
        if path:
            project.path = path.absolute()
            project.guard.add_input(path, PROJECT_FILE, digest)
        load = cache(load_again)
        contents, to_retire = stored.contents, []
        for source in stored.contents.sources:
            contents, rebased = contents.with_source_reloaded(Rebaser(project._read_again(source, load)), {})
            to_retire += rebased.to_retire
        project._set_contents(contents)
        project.retired_on_opening = project._retire(to_retire)
        log.info("Opened a project of %d tools and %d drafts", len(project.catalogue), len(project.contents.drafts))
        return project

    def _read_again(self, source: Source, load: Callable[[FileAddress], list[Source]]) -> Source:
        """A source whose file cannot be read stays, with no tools and the cause among the failures."""
        if not isinstance(source.address, FileAddress):
            return source
        try:
            found = {each.identity: each for each in load(source.address)}
            self._reloads.note_seen(found.values())
            if source.identity not in found:
                raise ToolsiftError(f"{source.location} no longer holds the tools of {source.part or source.name}.")
        except ToolsiftError as error:
            # Toolsift 0.1.0 took such files for tools, and its projects must still open.
            if isinstance(error.__cause__, NotToolsError):
                return replace(source, format="No tools", problems=(str(error),))
            self.failures[source.address] = str(error)
            return source
        return found[source.identity].renamed(source.name)

    @property
    def stored(self) -> StoredProject:
        searches = self.working.written_searches if self.working.is_edited else ()
        return StoredProject(self.contents, self.hosts, self.prompt, searches)

    def save(self, path: Path, *, overwrite: bool = False) -> None:
        try:
            data = project_bytes(self.stored, ProjectPaths.beside(path))
        except ReadError as error:
            raise ToolsiftError(f"Cannot write {path}, since it could not be opened again: {error}") from error
        self.guard.write(path, data, PROJECT_FILE, overwrite=overwrite)
        self.path = path.absolute()
        self._saved = self.contents.authored()
        self._notify(Changed.SAVED)

    def left_out_secrets(self) -> dict[str, set[str]]:
        """The values in servers' addresses that saving replaces with names. Two servers may use one name."""
        from toolsift.servers.address import left_out_values

        secrets: dict[str, set[str]] = {}
        for source in self.contents.sources:
            if isinstance(source.address, Server):
                for name, value in left_out_values(source.address, source.name).items():
                    secrets.setdefault(name, set()).add(value)
        return secrets

    def load_edits(self, path: Path) -> None:
        """Lay an edits file over the drafts. It may also name sources that are left out."""
        from toolsift.catalogue.edits import apply_edits, read_edits

        had_drafts = bool(self.contents.drafts)
        with self.guard.reading(path, EDITS_FILE):
            edits = read_edits(path)
            names_excluded = any(edit.source in self.contents.excluded for edit in edits)
            base = Catalogue(self.contents.sources) if names_excluded else self.catalogue.base
            with files.reading(path):
                drafts = apply_edits(DraftedCatalogue(base, self.contents.drafts), edits)
        self.change("Import Drafts", self.contents.with_drafts(drafts))
        if not had_drafts:
            self._note_edits_file(path, drafts)

    def save_edits(self, path: Path, *, overwrite: bool = False) -> None:
        """An edits file has no room for a decision or a draft that waits, so it gets the drafts that ship."""
        from toolsift.catalogue.edits import edits_text

        text = edits_text(self.catalogue.shipping, self.contents.sources)
        self.guard.write(path, text, EDITS_FILE, overwrite=overwrite)
        self._note_edits_file(path, Drafts(self.catalogue.shipping))

    def _note_edits_file(self, path: Path, drafts: Drafts) -> None:
        self.edits_path = path.absolute()
        self._saved_in_edits_file = self.contents.with_drafts(drafts).authored().drafts
        self._notify(Changed.SAVED)

    @property
    def fits_edits_file(self) -> bool:
        """Whether an edits file would hold all of the author's work."""
        all_ship = len(self.catalogue.shipping_by_slot) == len(self.contents.drafts)
        return all_ship and not self._has_more_than_edits

    @property
    def _has_more_than_edits(self) -> bool:
        has_marks = any(draft.decision or draft.note or draft.invalid_text for draft in self.contents.drafts)
        # Saying which sources and hosts are mine is part of opening them, and not worth a question on closing.
        the_rest = Contents(cases=self.contents.cases, notes=self.contents.notes, lint=self.contents.lint)
        return has_marks or the_rest.authored() != Contents().authored()

    @property
    def is_unsaved(self) -> bool:
        """Whether closing would lose work. The prompt, and which host is being looked at, are not work."""
        authored = self.contents.authored()
        if self.path:
            return authored != self._saved
        return self._has_more_than_edits or bool(authored.drafts and authored.drafts != self._saved_in_edits_file)

    @property
    def file_has_changed(self) -> bool:
        """Whether someone else has changed the project file since it was opened or saved."""
        return self.path is not None and file_digest(self.path) not in (None, self.guard.digest_when_read(self.path))

    def _source_files(self) -> dict[Path, str]:
        inputs: dict[Path, str] = {}
        for source in self.contents.sources:
            address = source.address
            if isinstance(address, FileAddress):
                inputs |= {path: _source_role(path) for path in (address.path, *source.other_files)}
            elif isinstance(address, LocalServer):
                for argument in (address.command, *address.arguments):
                    inputs.setdefault(Path(address.folder, argument), f"a file of the server {source.name}")
        return inputs

    def copy_for_thread(self) -> "Project":
        """A catalogue's caches have no locks, so a worker thread gets a project with a catalogue of its own."""
        copy = Project(self.stored)
        copy.path = self.path
        copy._judge = Judge(may_download=False)
        return copy

    # Telling the window

    def attach(
        self, listener: Callable[[Changed], None], embedding_queue: EmbeddingQueue, indexes: IndexQueue | None = None
    ) -> None:
        """From now on the listener hears of each change, and no ranking waits for the embedding model."""
        self._listener, self._embedding_queue = listener, embedding_queue
        self._judge = Judge(embedding_queue, indexes, may_download=False)
        self._rankings = self._earlier_rankings = self._filtered = None
        self._notify(~Changed(0))

    def detach(self) -> None:
        self._listener = None

    def _notify(self, changed: Changed) -> None:
        if self._listener is None:
            return
        if self.current != self._current_last_told:
            self._current_last_told = self.current
            changed |= Changed.CURRENT
        if changed:
            self._listener(changed)

    # Changing and undoing

    def change(
        self,
        label: str,
        contents: Contents,
        tool: ToolKey | None = None,
        field: DraftField | None = None,
        merge_id: Hashable = None,
        *,
        selects: bool = True,
    ) -> None:
        """Make a change that can be undone, and select `tool` if it `selects`. The rest are as in `UndoStep`."""
        step = UndoStep(label, self.contents, contents, tool, field, merge_id)
        # First, since it refuses too many tools.
        changed = self._set_contents(contents, tool if selects else None)
        self.history.push(step)
        self._notify(changed)

    def start_with(self, contents: Contents) -> None:
        """Set what the command line asks for. That is where the author starts, and so no step to undo."""
        if contents == self.contents:
            return
        if self.history.done:
            # Opening retired drafts, and undo must pass through this to reach that step.
            self.change("Open", contents)
        else:
            self._notify(self._set_contents(contents))

    def undo(self) -> None:
        if self.history.done:
            step = self.history.undo()
            self._notify(self._set_contents(step.old, step.tool))

    def redo(self) -> None:
        if self.history.undone:
            step = self.history.redo()
            self._notify(self._set_contents(step.new, step.tool))

    def undo_in(self, field: DraftField) -> None:
        """Undo what was last typed in this field of the current tool, and never typing from anywhere else."""
        if self.current and self.history.prepare_undo_in(self.current, field, self.catalogue.base):
            self.undo()

    def _set_contents(self, contents: Contents, tool: ToolKey | None = None) -> Changed:
        base = self.catalogue.base
        changed = Changed.CONTENTS | Changed.RANKING
        if (contents.included_sources, contents.skipped) != (base.sources, base.skipped):
            base = Catalogue(contents.included_sources, contents.skipped)
        if base is not self.catalogue.base or contents.sources != self.contents.sources:
            changed |= Changed.SOURCES | Changed.PROBLEMS
        if contents.neighbours != self.contents.neighbours:
            changed |= Changed.PROBLEMS
        if contents.my_hosts != self.contents.my_hosts:
            changed |= Changed.HOST
        if base is not self.catalogue.base:
            self._judge.forget()
        self.contents = contents
        self._reloads.note_seen(contents.sources)
        self.catalogue = DraftedCatalogue(base, contents.my_drafts)
        working = self.working.following(contents.cases, self.catalogue)
        if working != self.working:
            self.working = working
            changed |= Changed.PROMPT
        if tool and self._has(tool):
            self._current.chosen = tool
        self._rank_again()
        return changed

    # Drafts

    def draft_of(self, key: ToolKey) -> Draft | None:
        """The author's draft, whether or not it ships, or else a fresh one that changes nothing yet."""
        if draft := self.contents.drafts.get(key):
            return draft
        slot = self.catalogue.slot(key)
        return None if slot is None else self.catalogue.draft(slot)

    def can_edit(self, draft: Draft) -> bool:
        is_included = draft.key.source not in self.contents.excluded
        return draft.state is not DraftState.WAITING and is_included and self.is_mine(draft.key)

    def is_mine(self, key: ToolKey) -> bool:
        return key.source not in self.contents.neighbours

    def type_text(self, field: DraftField, text: str, merge_id: Hashable = None) -> None:
        """Set a field of the current tool. Text that is not valid yet is kept too."""
        draft = self.current_draft
        if draft and self.can_edit(draft):
            typed = self._written_now(draft.with_text(field, text, self.catalogue.base))
            label = "Rename Tool" if field.kind == "name" else f"Edit {field.kind.capitalize()}"
            self.change(label, self.contents.with_draft(typed), draft.key, field, merge_id)

    def set_tool(self, label: str, key: ToolKey, tool: Tool) -> None:
        """Take a tool that was worked out from the catalogue's, as by a suggestion or a fix."""
        if draft := self.draft_of(key):
            if draft.is_rejected:
                raise ToolsiftError(f"This would replace a rejected draft of {key.name}. Reconsider or revert it.")
            self._put(label, self._written_now(draft.with_tool(tool, self.catalogue.base)))

    def set_tools(self, label: str, tools: Mapping[ToolKey, Tool]) -> None:
        """Several as one step. They were made for no prompt, and the selection stays."""
        base = self.catalogue.base
        new = [draft.with_tool(tool, base) for key, tool in tools.items() if (draft := self.draft_of(key))]
        if new:
            drafts = Drafts(draft for draft in Drafts([*self.contents.drafts, *new]) if not draft.is_empty)
            self.change(label, self.contents.with_drafts(drafts))

    def add_tool(self, label: str, tool: Tool) -> None:
        named = replace(tool, name=self.catalogue.unused_tool_name(tool.name))
        self._put(label, self._written_now(self.catalogue.new_draft(named)))

    def remove_or_restore(self, draft: Draft) -> None:
        if draft.removed:
            self._put("Restore Tool", draft.with_removed(False))
        else:
            self._put("Remove Tool", self._written_now(draft.with_removed(True)))

    def _written_now(self, draft: Draft) -> Draft:
        """A prompt that is meant for another tool, and does not send this one, only happens to be on screen."""
        if self.working.star not in (None, draft.key) and self.hosts.viewed.has_ranker and self.is_indexed:
            slot = self.catalogue.slot(draft.key)
            if slot is not None and not self.selection.is_sent(slot):
                return draft
        return draft.written_under(self.working.as_draft_prompt(self.hosts.viewed))

    def settle_conflict(self, draft: Draft) -> None:
        self._put("Keep Draft", draft.with_conflict_settled())

    def decide(self, draft: Draft, decision: Decision) -> None:
        self._mark("Decide", replace(draft, decision=decision))

    def annotate(self, draft: Draft, note: str) -> None:
        self._mark("Annotate", replace(draft, note=note), merge_id="note")

    def set_draft_prompt(self, draft: Draft, prompt: DraftPrompt) -> None:
        self._mark("Keep Prompt", replace(draft, made_for=prompt))

    def revert(self, key: ToolKey) -> None:
        self.change("Revert Tool", self.contents.with_drafts(self.contents.drafts.without(key)), key)

    def revert_all(self) -> None:
        self.change("Revert All", self.contents.with_drafts(Drafts()))

    def _put(self, label: str, draft: Draft) -> None:
        self.change(label, self.contents.with_draft(draft), draft.key)

    def _mark(self, label: str, draft: Draft, merge_id: Hashable = None) -> None:
        """A review goes through every draft, and leaves the selection where the author had it."""
        self.change(label, self.contents.with_draft(draft), draft.key, merge_id=merge_id, selects=False)

    def drafts_to_review(self) -> list[Draft]:
        """Those that ship, and those that would but for being rejected."""
        shipping = set(self.catalogue.shipping)
        return [draft for draft in self.contents.drafts if draft in shipping or self._is_only_rejected(draft)]

    def _is_only_rejected(self, draft: Draft) -> bool:
        return draft.is_rejected and self.can_edit(draft)

    @property
    def my_sources_with_drafts(self) -> list[Source]:
        return [source for source in self.catalogue.applied.sources if source.name not in self.contents.neighbours]

    def files_to_ship(self) -> list[list[Source]]:
        """The sources that drafts ship to, each with the other open sources of its file."""
        drafted = {draft.key.source for draft in self.catalogue.shipping}
        groups: dict[object, list[Source]] = {}
        for source in self.contents.sources:
            groups.setdefault(source.address or source.name, []).append(source)
        return [group for group in groups.values() if any(source.name in drafted for source in group)]

    def ship(self, rewrite: "Rewrite", to: Path) -> None:
        rewrite.write(self.guard, to, _source_role(rewrite.changes[0].path) if rewrite.changes else "")

    def ship_in_place(self, rewrites: Sequence["Rewrite"], code: Sequence["FileChange"] = ()) -> None:
        """Write source files with their drafts, and code: all of it or none. The next reload retires the drafts."""
        from toolsift.shipping.file_change import write_all

        changes = [change for each in rewrites for change in each.changes]
        for change in changes:
            self.guard.check(change.path, _source_role(change.path))
        write_all([*code, *changes])
        self._reloads.note_shipped({each.address for each in rewrites}, self.contents, self.catalogue.shipping)

    def write_patch(self, patch: "CodePatch", path: Path) -> None:
        for code_file in patch.files:
            self.guard.add_input(code_file, "code that was searched")
        self.guard.write(path, patch.diff_bytes)

    # Cases

    def read_suite(self, path: Path) -> list[Case]:
        from toolsift.suite.files import load_suite

        with self.guard.reading(path, SUITE_FILE):
            return load_suite(path)

    def verdict_steps(self, hosts: Sequence[Host] | None = None, top: int | None = None) -> "Steps[Verdict]":
        """The cases without the drafts and with those that ship, on my hosts or on others."""
        judged = self.my_hosts if hosts is None else hosts
        return self._judge.verdict_steps(self.catalogue, self.hosts, judged, self.contents.cases, top)

    def trial_steps(self, draft: Draft) -> "Steps[Verdict]":
        """The cases on my hosts as they are now, and as they would be with one more draft."""
        return self._judge.verdict_steps(self.catalogue, self.hosts, self.my_hosts, self.contents.cases, trial=draft)

    def own_verdict_steps(self, draft: Draft, top: int | None = None) -> "Steps[Verdict]":
        """The cases on my hosts without any draft, and with this one alone."""
        judged = [host for host in self.my_hosts if host.has_ranker]
        return self._judge.own_verdict_steps(draft, self.catalogue, self.hosts, judged, self.contents.cases, top)

    # Sources

    @property
    def is_sample(self) -> bool:
        """Whether it has only tools that come with Toolsift, and the author has not saved it as their own."""
        sources = self.contents.sources
        return self.path is None and bool(sources) and all(is_bundled(source.location) for source in sources)

    def add_sources(self, sources: Sequence[Source]) -> None:
        """One that is open already is reloaded.

        Once the author has said which tools are theirs, those that come later are neighbours.
        """
        self._take_versions(sources)
        fresh = [source for source in sources if not self.contents.holds(source)]
        if not fresh:
            return
        contents = self.contents
        added = contents.with_sources_added(fresh)
        if contents.my_hosts.is_answered and _has_own_tools(contents):
            added = added.with_neighbours(contents.neighbours | {each.name for each in added.sources[-len(fresh) :]})
        self.change("Open", added)

    def add_found_sources(self, sources: Sequence[Source]) -> list[str]:
        """Those that have turned up at an address or in a folder, less any that was closed. Gives their names."""
        unseen = [source for source in sources if not (self._reloads.has_seen(source) or self.contents.holds(source))]
        if not unseen:
            return []
        self.change("Add Source", self.contents.with_sources_found(unseen))
        return [source.name for source in self.contents.sources[-len(unseen) :]]

    def reload(self, address: Address, sources: Sequence[Source]) -> ReloadResult:
        """Take what a file or a server holds now. Only the retiring of drafts is a step that can be undone."""
        old = [source for source in self.contents.sources if source.address == address]
        identities = {source.identity for source in sources}
        emptied = [replace(source, tools=(), version=object()) for source in old if source.identity not in identities]
        self.set_failure(address, None)
        reverted_before = len(self._reloads.reverted_drafts(self.contents))
        retired = self._take_versions([*filter(self.contents.holds, sources), *emptied])
        self.add_found_sources(sources)
        new = [source for source in self.contents.sources if source.address == address]
        log.info("Reloaded a source: %d drafts retired", retired)
        reverted = len(self._reloads.reverted_drafts(self.contents)) - reverted_before
        return ReloadResult(old, new, retired, max(reverted, 0), self._reloads.take_shipped(address))

    def bring_back_reverted(self) -> None:
        """Put back the retired drafts that the source no longer matches, as after a look at another branch."""
        if reverted := self._reloads.reverted_drafts(self.contents):
            self.change("Bring Back Drafts", self.contents.with_drafts(Drafts([*self.contents.drafts, *reverted])))

    def set_failure(self, address: Address, message: str | None) -> None:
        self.failures.pop(address, None)
        if message:
            self.failures[address] = message
        self._notify(Changed.PROBLEMS)

    def _take_versions(self, sources: Sequence[Source]) -> int:
        """Put newer versions into the contents and the history. Retire the drafts that they match, and count them."""
        updates = [SourceUpdate(with_version_kept(each, self.contents)) for each in sources if each.address]
        contents = self.contents
        for update in updates:
            contents = update.apply(contents, self._reloads.names_after_shipping)
        changed = Changed(0) if contents is self.contents else self._set_contents(contents)
        for update in updates:
            update.apply_to_history(self.history)
            self._current.chosen = update.key_now(self._current.chosen)
            if self.working.is_edited:
                self.working = replace(self.working, star=update.key_now(self.working.star))
        self._reloads.note_reloaded(sources, contents)
        self._notify(changed)
        return self._retire([key for update in updates for key in update.to_retire])

    def _retire(self, keys: Sequence[ToolKey]) -> int:
        if keys:
            self._reloads.note_retired(filter(None, map(self.contents.drafts.get, keys)))
            drafts = self.contents.drafts.without(*keys)
            self.change(f"Retiring of {plural(len(keys), 'Draft')}", self.contents.with_drafts(drafts))
        return len(keys)

    # Hosts

    @property
    def my_hosts(self) -> list[Host]:
        """Those that the verdict is over. One that a later version named, and this one lacks, is left out."""
        named = [host for each in self.contents.my_hosts.ids if (host := self.hosts.by_id.get(each))]
        return named or [self.hosts.viewed]

    @property
    def my_profiles(self) -> list[tuple[Host, Profile | None]]:
        """Each of my hosts, with what it ranks by here if it has a ranker."""
        return [(host, self.rankers_on(host).effective_profile if host.has_ranker else None) for host in self.my_hosts]

    @property
    def hosts_in_sight(self) -> list[Host]:
        """My hosts, and the one that is being looked at."""
        return list({host.id: host for host in (*self.my_hosts, self.hosts.viewed)}.values())

    @property
    def should_ask_for_hosts(self) -> bool:
        return self.contents.my_hosts == MyHosts() and _has_own_tools(self.contents)

    def set_my_hosts(self, hosts: Sequence[Host], neighbours: Iterable[str] | None = None) -> None:
        """If the viewed host is not among them, the first that has a ranker is looked at."""
        contents = self.contents.with_my_hosts(host.id for host in hosts)
        if neighbours is not None:
            contents = contents.with_neighbours(neighbours)
        offered = self.hosts.with_own(hosts)
        if contents.my_hosts != self.contents.my_hosts and hosts and offered.viewed not in hosts:
            offered = offered.with_viewed(max(hosts, key=lambda host: host.has_ranker))
        self.set_hosts(offered)
        if contents != self.contents:
            self.change("Choose Hosts", contents)

    def set_hosts(self, hosts: Hosts) -> None:
        self.hosts = hosts
        self._rank_again()
        self._notify(Changed.HOST | Changed.RANKING)

    def view_host(self, host: Host) -> None:
        """As it is, with no overrides."""
        self.set_hosts(self.hosts.with_viewed(host))

    def override(self, path: str, value: float | bool) -> None:
        self.set_hosts(self.hosts.with_viewed(self.hosts.viewed, {**self.hosts.overrides, path: value}))

    def reset_overrides(self) -> None:
        self.view_host(self.hosts.viewed)

    def find_host(self, name: str | Path) -> Host:
        """A built-in host or one of the project's own by its id, or else a profile's file."""
        if isinstance(name, str):
            if host := self.hosts.called(name):
                return host
            if not may_be_path(name):
                ids = list(self.hosts.by_id)
                hint = did_you_mean(name, ids)
                raise ToolsiftError(f"There is no host called {name}.{hint} The hosts are: {', '.join(ids)}.")
        with self.guard.reading(Path(name), PROFILE_FILE):
            return host_of(load_profile(name))

    # The working case, its rankings and the current tool

    @property
    def prompt(self) -> str:
        return self.working.prompt

    def rankers_on(self, host: Host) -> Rankers:
        return self._judge.rankers(self.catalogue, self.hosts, host)

    def rankers_with_only(self, draft: Draft, host: Host) -> Rankers:
        return self._judge.rankers_with_only(draft, self.catalogue, self.hosts, host)

    @property
    def rankers(self) -> Rankers:
        return self.rankers_on(self.hosts.viewed)

    def has_index(self, host: Host, part: Catalogue | None = None) -> bool:
        return self._judge.has_index(self.catalogue, self.hosts, host, part)

    def index_steps(self, host: Host, part: Catalogue | None = None) -> Steps[None]:
        return self._judge.index_steps(self.catalogue, self.hosts, host, part)

    @property
    def is_indexed(self) -> bool:
        """Until it is, the viewed host's ranking would be right but slow, so a view keeps what it has."""
        is_indexed = self._rankings is not None or self.has_index(self.hosts.viewed)
        self._is_ranking_awaited |= not is_indexed
        return is_indexed

    def take_new_index(self) -> None:
        was_awaited, self._is_ranking_awaited = self._is_ranking_awaited, False
        self._notify(Changed.INDEXES | Changed.RANKING if was_awaited else Changed.INDEXES)

    @property
    def rankings(self) -> Rankings:
        if self._rankings is None:
            self._rankings = Rankings(self.rankers, self.working.text_for(self.hosts.viewed), self._earlier_rankings)
            self._earlier_rankings = None
        return self._rankings

    @property
    def selection(self) -> Selection:
        return self.rankings.drafted

    def selection_on(self, host: Host) -> Selection:
        if host.id == self.hosts.viewed.id:
            return self.selection
        return Rankings(self.rankers_on(host), self.working.text_for(host)).drafted

    @property
    def filtered(self) -> FilteredTools:
        if self._filtered is None:
            self._filtered = FilteredTools(self.selection, self.filter, self._text_filter)
        return self._filtered

    def set_prompt(self, prompt: str) -> None:
        """The searches and the star belong to the prompt: they outlast an edit of it, but not another prompt."""
        working = self.working
        if prompt == working.prompt:
            return
        if working.is_edited and working.is_reworded_as(prompt):
            self.set_working(replace(working, prompt=prompt))
            return
        self._set_aside.put(self.working)
        self.set_working(self._set_aside.take(prompt).following(self.contents.cases, self.catalogue))

    def open_case(self, case: Case, search: str = "", star: ToolKey | None = None) -> None:
        """Work on one of the cases, with one of its searches in hand, and the star on one of its tools."""
        search_at = case.queries.index(search) if search in case.queries else 0
        self.open_working(WorkingCase(case.prompt, search_at=search_at, star=star, case_id=case.id))

    def open_working(self, working: WorkingCase) -> None:
        self._set_aside.put(self.working)
        self.set_working(working.following(self.contents.cases, self.catalogue))

    def set_searches(self, searches: Sequence[str], at: int = 0) -> None:
        """`at` says which to rank."""
        is_edited = self.working.is_edited or tuple(searches) != self.working.searches
        self.set_working(replace(self.working, searches=tuple(searches), search_at=at, is_edited=is_edited))

    @property
    def star_slot(self) -> int | None:
        return self.working.star and self.catalogue.slot(self.working.star)

    def set_star(self, key: ToolKey | None) -> None:
        self.set_working(replace(self.working, star=key, is_edited=True))

    def set_working(self, working: WorkingCase) -> None:
        if working == self.working:
            return
        viewed = self.hosts.viewed
        changed = Changed.PROMPT if working.star == self.working.star else Changed.PROMPT | Changed.STAR
        earlier_text = self.working.text_for(viewed)
        if working.star not in (None, self.working.star):
            self._current.forget_best()
        self.working = working
        if working.text_for(viewed) == earlier_text:
            self._notify(changed)
            return
        self._current.note_typing(viewed)
        if self._rankings:
            rankings = Rankings(self.rankers, self.working.text_for(viewed), self._rankings)
            # While a new prompt is being embedded, the last ranking stays, rather than flash one without it.
            uses_embeddings = self.rankers.effective_profile.meaning is not None
            if not (uses_embeddings and self._is_embedding):
                self._rankings, self._filtered = rankings, None
        self._notify(changed | Changed.RANKING)

    def set_filter(self, tool_filter: ToolFilter) -> None:
        self.filter, self._filtered = tool_filter, None
        self._notify(Changed.FILTER)

    def take_new_embeddings(self) -> None:
        """Rank again, since the embedding model has arrived or has embedded more."""
        self._judge.forget()
        self._current.note_new_embeddings(self.hosts.viewed)
        self._rankings = self._earlier_rankings = self._filtered = None
        self._notify(Changed.HOST | Changed.RANKING)
        if not self._is_embedding:
            self._current.note_final_ranking()

    @property
    def _is_embedding(self) -> bool:
        return self._embedding_queue is not None and self._embedding_queue.is_behind

    def _rank_again(self) -> None:
        """When it is next asked for, so that a command pays for no ranking that it does not use."""
        self._earlier_rankings = self._rankings or self._earlier_rankings
        self._rankings = self._filtered = None

    @property
    def current(self) -> ToolKey | None:
        return self._current.key

    @property
    def has_chosen_tool(self) -> bool:
        return self._current.is_chosen

    def _best_tool(self) -> ToolKey | None:
        return self.filtered.first if self.star_slot is None else self.working.star

    @property
    def current_slot(self) -> int | None:
        """None also where the current tool is only a draft that waits, or a new tool that was rejected."""
        return self.current and self.catalogue.slot(self.current)

    @property
    def current_draft(self) -> Draft | None:
        return self.current and self.draft_of(self.current)

    def choose(self, key: ToolKey | None) -> None:
        """None goes back to following the best tool. A tool that is not there is ignored."""
        if key is None or self._has(key):
            self._current.chosen = key
            self._current.forget_best()
            self._notify(Changed(0))

    def choose_slot(self, slot: int) -> None:
        self.choose(self.catalogue.key(slot))

    def _has(self, key: ToolKey) -> bool:
        return self.contents.drafts.get(key) is not None or self.catalogue.slot(key) is not None


def _has_own_tools(contents: Contents) -> bool:
    return any(each.name not in contents.neighbours and not is_bundled(each.location) for each in contents.sources)


def _source_role(path: Path) -> str:
    return f"the source {path.resolve()}"
