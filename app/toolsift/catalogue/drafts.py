"""Changes that an author is trying out, and the catalogue as it would be with them."""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from toolsift.catalogue.catalogue import Catalogue, only_match
from toolsift.catalogue.source import unused_name
from toolsift.catalogue.tool import Tool, ToolKey

Decision = Literal["", "accepted", "rejected"]


@dataclass(frozen=True, slots=True)
class Draft:
    """A tool as it was and as it would be. A new tool has no original."""

    key: ToolKey
    original: Tool | None
    tool: Tool
    removed: bool = False
    # Says how the source changed under the draft, until the author has looked at it.
    conflict: str = ""
    # What a review made of it. A rejected draft still ranks, to be looked at, but is never shipped.
    decision: Decision = ""
    note: str = ""

    @property
    def changes_nothing(self) -> bool:
        if self.original is None:
            return self.removed
        return not self.removed and self.tool.reads_as(self.original)

    @property
    def kind(self) -> str:
        return "removed" if self.removed else "new" if self.original is None else "edited"


def addition(tool: Tool, taken: Container[ToolKey]) -> Draft:
    # Occurrences below 1 are no real tool's, so the key stays free whatever a reload brings.
    key = ToolKey(tool.source, tool.name, 0)
    while key in taken:
        key = key._replace(occurrence=key.occurrence - 1)
    return Draft(key, None, replace(tool, raw=None, origin=(), problems=()))


class Drafts:
    """An unchanging set of drafts, at most one for a tool, in the order that they were begun."""

    def __init__(self, drafts: Iterable[Draft] = ()) -> None:
        self._by_key = {draft.key: draft for draft in drafts}

    def __iter__(self) -> Iterator[Draft]:
        return iter(self._by_key.values())

    def __len__(self) -> int:
        return len(self._by_key)

    def get(self, key: ToolKey) -> Draft | None:
        return self._by_key.get(key)

    def including(self, draft: Draft) -> "Drafts":
        earlier = self.get(draft.key)
        if draft.decision and earlier and (earlier.tool, earlier.removed) != (draft.tool, draft.removed):
            draft = replace(draft, decision="")  # It was a decision on other words.
        return self.without(draft.key) if draft.changes_nothing else Drafts([*self, draft])

    def without(self, key: ToolKey) -> "Drafts":
        return Drafts(draft for draft in self if draft.key != key)

    def unrejected(self) -> "Drafts":
        return Drafts(draft for draft in self if draft.decision != "rejected")

    def with_source_renamed(self, old: str, new: str) -> "Drafts":
        def moved(draft: Draft) -> Draft:
            original = draft.original and replace(draft.original, source=new)
            key = draft.key._replace(source=new)
            return replace(draft, key=key, original=original, tool=replace(draft.tool, source=new))

        return Drafts(moved(draft) if draft.key.source == old else draft for draft in self)


class DraftedCatalogue:
    """A catalogue seen through its drafts, at a cost that grows only with the drafts.

    Every tool keeps its slot, a removed one included, and new tools take the slots after the last.
    Drafts for a source or a tool that the catalogue lacks are left out.
    """

    def __init__(self, base: Catalogue, drafts: Drafts | None = None) -> None:
        self.base = base
        self.drafts = drafts or Drafts()
        self.changes: dict[int, Draft] = {}
        self.slots = len(base)
        for draft in self.drafts:
            if draft.original is not None:
                if (slot := base.slot(draft.key)) is not None:
                    self.changes[slot] = draft
            elif base.source(draft.key.source) is not None:
                self.changes[self.slots] = draft
                self.slots += 1
        self.removed = [slot for slot, draft in self.changes.items() if draft.removed]
        self.added = range(len(base), self.slots)

    def __len__(self) -> int:
        return self.slots - len(self.removed)

    def tool(self, slot: int) -> Tool:
        draft = self.changes.get(slot)
        return draft.tool if draft else self.base.tools[slot]

    def key(self, slot: int) -> ToolKey:
        draft = self.changes.get(slot)
        return draft.key if draft else self.base.key(slot)

    def slot(self, key: ToolKey) -> int | None:
        added = (slot for slot in self.added if self.changes[slot].key == key)
        return next(added, self.base.slot(key))

    def draft(self, slot: int) -> Draft:
        """The tool's draft, or a fresh one that changes nothing yet."""
        tool = self.tool(slot)
        return self.changes.get(slot) or Draft(self.base.key(slot), tool, tool)

    def new_draft(self, tool: Tool) -> Draft:
        """A draft that adds the tool at the end of its source."""
        return addition(tool, {draft.key for draft in self.drafts})

    def unused_tool_name(self, name: str) -> str:
        return unused_name(name, {*self.base.slots_by_name, *(draft.tool.name for draft in self.drafts)}, "_")

    def matching(self, reference: str) -> list[int]:
        """The slots that `name` or `source/name` can mean, going by the names as drafted."""
        unchanged = [slot for slot in self.base.matching(reference) if slot not in self.changes]
        drafted = [
            slot
            for slot, draft in self.changes.items()
            if not draft.removed and reference in (draft.tool.name, f"{draft.tool.source}/{draft.tool.name}")
        ]
        return sorted(unchanged + drafted)

    def find(self, reference: str, source: str | None = None) -> int:
        slots = [slot for slot in self.matching(reference) if source in (None, self.tool(slot).source)]
        if len(slots) == 1:
            return slots[0]
        return only_match(reference, slots, [self.tool(slot) for slot in range(self.slots)])

    def slots_of(self, source: str) -> list[int]:
        added = (slot for slot in self.added if self.changes[slot].key.source == source)
        return [*self.base.slots_of(source), *added]

    def with_draft(self, draft: Draft) -> "DraftedCatalogue":
        return DraftedCatalogue(self.base, self.drafts.including(draft))

    @cached_property
    def applied(self) -> Catalogue:
        """The catalogue that shipping the drafts would give."""
        if not self.changes:
            return self.base
        removed = set(self.removed)
        tools: Mapping[str, tuple[Tool, ...]] = {
            source.name: tuple(self.tool(slot) for slot in self.slots_of(source.name) if slot not in removed)
            for source in self.base.sources
        }
        return Catalogue((replace(each, tools=tools[each.name]) for each in self.base.sources), self.base.skipped)

    @cached_property
    def estimated_tokens(self) -> int:
        whole = self.base.derived("tokens", lambda: sum(tool.estimated_tokens for tool in self.base))
        return whole + self.token_change

    @property
    def token_change(self) -> int:
        gained = sum(draft.tool.estimated_tokens for draft in self.changes.values() if not draft.removed)
        lost = sum(self.base.tools[slot].estimated_tokens for slot in self.changes if slot not in self.added)
        return gained - lost
