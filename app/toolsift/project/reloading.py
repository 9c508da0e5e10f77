"""Puts a newer version of a source into a project's contents and its undo history, and says what that did."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from toolsift.catalogue.diff import ToolChange, changes_between
from toolsift.catalogue.drafts import Draft, Drafts
from toolsift.catalogue.rebase import KnownNames, Rebaser
from toolsift.catalogue.source import Address, FileAddress, Source, unused_name
from toolsift.catalogue.tool import Tool, ToolKey
from toolsift.project.contents import Contents
from toolsift.project.format import snapshot_document
from toolsift.project.history import History, UndoStep


@dataclass(frozen=True)
class ReloadResult:
    """What loading a file or a server again did to the project."""

    old: Sequence[Source]
    new: Sequence[Source]
    retired: int
    # Drafts that were retired earlier, and that the source has now stopped matching.
    reverted: int
    # Whether it changed because the project's drafts were shipped into it.
    was_shipped: bool

    @cached_property
    def changes(self) -> list[ToolChange]:
        """Any thread may work them out."""
        return changes_between(_tools_of(self.old), _tools_of(self.new))


def _tools_of(sources: Iterable[Source]) -> list[Tool]:
    return [tool for source in sources for tool in source.tools]


class ReloadMemory:
    """What the next reload must know of earlier ones, and of shipping. It is neither saved nor undone."""

    def __init__(self) -> None:
        # The identity of every source that has been loaded, so that a reload does not bring back one that was closed.
        self._seen: set[Hashable] = set()
        # Until its file is read again: each shipped tool's name there, or None if it was removed.
        self.names_after_shipping: dict[ToolKey, str | None] = {}
        self._shipped_files: set[Address] = set()
        self._retired = Drafts()

    def note_seen(self, sources: Iterable[Source]) -> None:
        self._seen.update(source.identity for source in sources)

    def has_seen(self, source: Source) -> bool:
        return source.identity in self._seen

    def note_shipped(self, addresses: Collection[Address], contents: Contents, drafts: Iterable[Draft]) -> None:
        self._shipped_files.update(addresses)
        names = {each.name for each in contents.sources if each.address in addresses}
        for draft in drafts:
            if draft.key.source in names and draft.original:
                self.names_after_shipping[draft.key] = None if draft.removed else draft.tool.name

    def take_shipped(self, address: Address) -> bool:
        """Whether drafts have been shipped into the file since this was last asked."""
        was_shipped = address in self._shipped_files
        self._shipped_files.discard(address)
        return was_shipped

    def note_reloaded(self, sources: Sequence[Source], contents: Contents) -> None:
        self.note_seen(sources)
        identities = {source.identity for source in sources}
        names = {source.name for source in contents.sources if source.identity in identities}
        self.names_after_shipping = {
            key: name for key, name in self.names_after_shipping.items() if key.source not in names
        }

    def note_retired(self, drafts: Iterable[Draft]) -> None:
        self._retired = Drafts([*self._retired, *drafts])

    def reverted_drafts(self, contents: Contents) -> list[Draft]:
        """The retired drafts that their sources no longer match, of tools that have no new draft."""
        reverted = []
        for source in contents.sources:
            if own := Drafts(draft for draft in self._retired if draft.key.source == source.name):
                rebased = Rebaser(source).rebase(own, {}).drafts
                reverted += [draft for draft in rebased if draft.ships and not draft.conflict]
        return [draft for draft in reverted if contents.drafts.get(draft.key) is None]


class SourceUpdate:
    """One newer version. `apply` comes first, and settles which tool became which for the history too."""

    def __init__(self, newer: Source) -> None:
        self._newer = newer
        # By the source's name, which differs from state to state if it has been renamed.
        self._rebasers: dict[str, Rebaser] = {}
        self._known_names: dict[ToolKey, str | None] = {}
        # The new tools that the source has now, each with its name there.
        self._added_names: dict[ToolKey, str] = {}
        # By the id of the older state, which the history keeps alive meanwhile.
        self._states: dict[int, Contents] = {}
        self._new_key_by_old: dict[ToolKey, ToolKey] = {}
        # The drafts that the source has come to match.
        self.to_retire: list[ToolKey] = []

    def apply(self, contents: Contents, shipped: KnownNames) -> Contents:
        updated = self._updated(contents, shipped, is_current_state=True)
        self._known_names = dict(shipped)
        for old, new in self._new_key_by_old.items():
            if old.occurrence < 1:
                if new.occurrence > 0:
                    self._added_names[old] = new.name
            elif new.occurrence < 1:
                # Another tool has taken its name.
                self._known_names[old] = None
            elif new.name != old.name:
                self._known_names[old] = new.name
        return updated

    def apply_to_history(self, history: History) -> None:
        """Undo goes back through the author's edits, but never to an older version of a source."""
        self._update_states(state for step in reversed(history.done) for state in (step.new, step.old))
        self._update_states(state for step in reversed(history.undone) for state in (step.old, step.new))
        history.rewrite(self._updated_step)

    def _update_states(self, nearest_first: Iterable[Contents]) -> None:
        added = self._added_names
        for state in nearest_first:
            # Beyond a state that lacks a new tool, its key may have been another new tool's.
            added = {key: name for key, name in added.items() if state.drafts.get(key)}
            if id(state) not in self._states:
                self._states[id(state)] = self._updated(state, {**self._known_names, **added}, is_current_state=False)

    def _updated_step(self, step: UndoStep) -> UndoStep:
        old, new = self._states[id(step.old)], self._states[id(step.new)]
        return step._replace(old=old, new=new, tool=self.key_now(step.tool))

    def key_now(self, key: ToolKey | None) -> ToolKey | None:
        return key and self._new_key_by_old.get(key, key)

    def _updated(self, contents: Contents, known: KnownNames, *, is_current_state: bool) -> Contents:
        for source in [each for each in contents.sources if each.identity == self._newer.identity]:
            name = source.name
            if source.awaits_name:
                name = unused_name(self._newer.name, [each.name for each in contents.sources if each is not source])
                contents = contents.with_source_renamed(source.name, name)
            if name not in self._rebasers:
                self._rebasers[name] = Rebaser(self._newer.renamed(name))
            contents, rebased = contents.with_source_reloaded(self._rebasers[name], known)
            if is_current_state:
                self._new_key_by_old |= rebased.keys
                self.to_retire += rebased.to_retire
        return contents


def with_version_kept(source: Source, contents: Contents) -> Source:
    """So that listing a server again leaves the project saved, unless its tools have changed."""
    if isinstance(source.address, FileAddress):
        return source
    for old in contents.sources:
        if old.identity == source.identity and snapshot_document(old) == snapshot_document(source):
            return replace(source, version=old.version)
    return source
