"""Puts a newer version of a source into a project's contents, and into every state of its undo history."""

from collections.abc import Iterable

from toolsift.catalogue.drafts import Draft, Drafts
from toolsift.catalogue.rebase import KnownNames, Rebaser
from toolsift.catalogue.source import Source, unused_name
from toolsift.catalogue.tool import ToolKey
from toolsift.project.contents import Contents
from toolsift.project.history import History, UndoStep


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


def reverted_drafts(retired: Drafts, contents: Contents) -> list[Draft]:
    """The retired drafts that their sources no longer match, of tools that have no new draft."""
    reverted = []
    for source in contents.sources:
        if own := Drafts(draft for draft in retired if draft.key.source == source.name):
            rebased = Rebaser(source).rebase(own, {}).drafts
            reverted += [draft for draft in rebased if draft.ships and not draft.conflict]
    return [draft for draft in reverted if contents.drafts.get(draft.key) is None]
