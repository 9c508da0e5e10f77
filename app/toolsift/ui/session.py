"""The state that all views share. They change it through these methods, and redraw on its signals."""

from collections.abc import Hashable, Sequence

from PySide6.QtCore import QObject, Signal

from toolsift import limits
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import Draft, DraftedCatalogue
from toolsift.catalogue.source import Address, Source
from toolsift.catalogue.tool import ToolKey
from toolsift.project.history import Change, History
from toolsift.project.project import Project
from toolsift.project.versions import Versions
from toolsift.project.workspace import Workspace
from toolsift.ranking.overrides import Overrides, overridden, tunables_of
from toolsift.ranking.profile import Profile
from toolsift.ranking.profile_files import builtin_ids, builtin_profiles, is_builtin
from toolsift.ranking.ranker import Ranker
from toolsift.ranking.selection import Selection
from toolsift.ranking.semantic.availability import is_ready
from toolsift.ranking.semantic.queue import EmbeddingQueue
from toolsift.ui.linting import Linting
from toolsift.ui.schema_checks import SchemaChecks


class Outcome:
    """The ranking with the drafts, and the one without."""

    def __init__(self, ranker: Ranker, undrafted: Ranker, prompt: str, earlier: "Outcome | None" = None) -> None:
        self._undrafted = undrafted
        self.after = ranker.select(prompt)
        # An edit leaves the ranking without drafts as it was.
        same = earlier and earlier._undrafted is undrafted and earlier.after.query.prompt == prompt
        self._before: Selection | None = earlier._before if earlier and same else None

    @property
    def before(self) -> Selection:
        if not self.after.catalogue.changes:
            return self.after
        self._before = self._before or self._undrafted.select(self.after.query.prompt)
        return self._before


class Session(QObject):
    # In this order, and only once the whole state is up to date.
    sources_changed = Signal()
    workspace_changed = Signal()
    profile_changed = Signal()
    prompt_changed = Signal()
    ranked = Signal()
    current_changed = Signal()
    problems_changed = Signal()
    # With a host that cannot be used until its embedding model is there.
    model_wanted = Signal(object)
    # From the middle of a ranking, when the embedding queue has grown.
    embeddings_wanted = Signal()

    def __init__(self, host: Profile, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history = History(self.restore)
        self.workspace = Workspace()
        self.versions = Versions()
        # Why the last attempt to load from an address failed.
        self.failures: dict[Address | None, str] = {}
        self.checks = SchemaChecks(self)
        self.linting = Linting(self)
        self.checks.found.connect(self.problems_changed)
        self.catalogue = DraftedCatalogue(Catalogue())
        # The host as it is, and with the what-if departures.
        self.hosts = {profile.id: profile for profile in builtin_profiles()}
        self.host_name = self.add_host(host)
        self.host = self.profile = self.hosts[self.host_name]
        self.departures: Overrides = {}
        self.prompt = ""
        self.current: ToolKey | None = None
        # Until the author picks a tool, the views follow whichever is first.
        self.current_is_chosen = False
        self.embedding_queue = EmbeddingQueue(self.embeddings_wanted.emit)
        self.undrafted_ranker = Ranker(self.catalogue, self.profile, self.embedding_queue)
        self.outcome = Outcome(self.undrafted_ranker, self.undrafted_ranker, "")
        self._make_rankers()

    @property
    def selection(self) -> Selection:
        return self.outcome.after

    @property
    def current_slot(self) -> int | None:
        return self.catalogue.slot(self.current) if self.current else None

    def set_prompt(self, prompt: str) -> None:
        if prompt != self.prompt:
            self.prompt = prompt
            self._rank(may_wait=True)
            self.prompt_changed.emit()
            self.ranked.emit()

    @property
    def ready_hosts(self) -> dict[str, Profile]:
        return {name: host for name, host in self.hosts.items() if is_ready(host)}

    def rank_again(self) -> None:
        """For when rankers know more than they did, though nothing of the author's has changed."""
        self.undrafted_ranker = Ranker(DraftedCatalogue(self.catalogue.base), self.profile, self.embedding_queue)
        self.restore(self.workspace)

    def add_host(self, host: Profile) -> str:
        """Gives the name that it is listed under. A user's profile never hides a built-in one."""
        name = f"{host.id} (yours)" if host.id in builtin_ids() and not is_builtin(host) else host.id
        # Those that need a model go last, so that arrowing through the list never stops at a download.
        self.hosts = dict(sorted((self.hosts | {name: host}).items(), key=lambda each: bool(each[1].meaning)))
        return name

    def set_host(self, host: Profile, departures: Overrides | None = None) -> None:
        if not is_ready(host):
            self.profile_changed.emit()
            self.model_wanted.emit(host)
            return
        own = {setting.path: setting.value for setting in tunables_of(host)}
        self.departures = {path: value for path, value in (departures or {}).items() if own.get(path, value) != value}
        self.host_name = self.add_host(host)
        self.host = self.hosts[self.host_name]
        self.profile = overridden(self.host, self.departures)
        self._make_rankers()
        self.profile_changed.emit()
        self.ranked.emit()

    def depart(self, path: str, value: float | bool) -> None:
        self.set_host(self.host, {**self.departures, path: value})

    def reset_departures(self) -> None:
        self.set_host(self.host)

    def set_current(self, key: ToolKey | None, *, chosen: bool = True) -> None:
        self.current_is_chosen = chosen and key is not None
        if key != self.current:
            self.current = key
            self.current_changed.emit()

    @property
    def project(self) -> Project:
        own = tuple(host for host in self.hosts.values() if not is_builtin(host))
        return Project(self.workspace, self.host, self.departures, own, self.prompt)

    def open(self, project: Project) -> None:
        for host in project.profiles:
            self.add_host(host)
        self.start(project.workspace)
        self.set_host(project.host, project.departures)
        self.set_prompt(project.prompt)

    def start(self, workspace: Workspace) -> None:
        """Begin afresh, with nothing to undo."""
        self.current_is_chosen = False
        self.versions, self.failures = Versions(), {}
        self.versions.record(workspace.sources)
        self.restore(workspace)
        self.history.clear()

    def refresh(self, sources: Sequence[Source]) -> None:
        """Take newer versions of sources. This is no change of the author's, so it cannot be undone."""
        self.versions.record(sources)
        if any(map(self.workspace.holds, sources)):
            # Otherwise the history would keep every version of every source alive.
            self.history.rewrite(self.versions.applied_to)
            self.restore(self.workspace)

    def set_failure(self, address: Address, message: str | None) -> None:
        self.failures.pop(address, None)
        if message:
            self.failures[address] = message
        self.problems_changed.emit()

    def problems_of(self, source: Source) -> list[tuple[str, str]]:
        """Each with the name of the tool that it is about, if it is about one."""
        failure = self.failures.get(source.address)
        waiting = "It has not been listed. Reload it to connect." if source.is_unlisted else None
        return [
            *(("", message) for message in (failure or waiting, *source.problems) if message),
            *((tool.name, message) for tool in source.tools for message in self.checks.problems(tool)),
            *((name, message) for owner, name, message in self.catalogue.base.clashes if owner == source.name),
        ]

    def change(self, label: str, workspace: Workspace, about: ToolKey | None = None, burst: Hashable = None) -> None:
        """Make a change that can be undone. Changes that follow each other in one burst undo as one."""
        if workspace.checked_sources != self.catalogue.base.sources:
            Catalogue(workspace.checked_sources)  # Refuses too many tools, before anything is changed.
        self.history.make(Change(label, self.workspace, workspace, about, burst))

    def draft(self, label: str, draft: Draft, burst: Hashable = None) -> None:
        self.change(label, self.workspace.with_drafts(self.workspace.drafts.including(draft)), draft.key, burst)

    def restore(self, workspace: Workspace, about: ToolKey | None = None) -> None:
        previous, workspace = self.workspace, self.versions.applied_to(workspace)
        self.workspace = workspace
        base = self.catalogue.base
        if workspace.checked_sources != base.sources:
            base = Catalogue(workspace.checked_sources)
        self.catalogue = DraftedCatalogue(base, workspace.drafts)
        self._make_rankers()
        self.linting.check(self.catalogue, workspace.lint)
        was_current = self.current
        if about and self.catalogue.slot(about) is not None:
            self.current, self.current_is_chosen = about, True
        elif self.current_slot is None:
            self.current, self.current_is_chosen = None, False
        if (previous.sources, previous.unchecked) != (workspace.sources, workspace.unchecked):
            self.checks.check(workspace.sources)
            self.sources_changed.emit()
            self.problems_changed.emit()
        self.workspace_changed.emit()
        self.ranked.emit()
        if self.current != was_current:
            self.current_changed.emit()

    def _make_rankers(self) -> None:
        self.ranker = Ranker(self.catalogue, self.profile, self.embedding_queue)
        kept = self.undrafted_ranker
        if kept.catalogue.base is not self.catalogue.base or kept.profile is not self.profile:
            self.undrafted_ranker = Ranker(DraftedCatalogue(self.catalogue.base), self.profile, self.embedding_queue)
        self._rank()

    def _rank(self, *, may_wait: bool = False) -> None:
        # A prompt past the limit ranks as a blank one. The prompt's own view says why.
        prompt = self.prompt if len(self.prompt) <= limits.PROMPT_CHARACTERS else ""
        outcome = Outcome(self.ranker, self.undrafted_ranker, prompt, self.outcome)
        # While a new prompt is being embedded, the last ranking stays, rather than flash one without it.
        if not (may_wait and self.profile.meaning and self.embedding_queue.is_behind):
            self.outcome = outcome
