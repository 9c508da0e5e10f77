"""Changes that an author is trying out, and the catalogue as it would be with them."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import Literal, NamedTuple

from toolsift.catalogue.catalogue import Catalogue, only_match
from toolsift.catalogue.delta import ToolDelta
from toolsift.catalogue.diff import ToolChange
from toolsift.catalogue.source import unused_name
from toolsift.catalogue.tool import Schema, Tool, ToolKey
from toolsift.errors import ReadError
from toolsift.io.json_text import parse_json, pretty

Decision = Literal["", "accepted", "rejected"]


class DraftState(StrEnum):
    """How a draft stands with its source as that is now."""

    APPLIED = "applied"
    # The source lacks the tool, perhaps only on this branch.
    WAITING = "waiting"
    # The source says what the draft says. Such a draft is retired, and is seen only if that is undone.
    IN_SOURCE = "in-source"


class DraftField(NamedTuple):
    """One of the texts of a tool that an author can type in."""

    kind: Literal["name", "description", "search_hint", "input", "schema"]
    # Which input, for the kind "input".
    input_name: str = ""


class DraftPrompt(NamedTuple):
    """What the prompt bar held when a draft was written."""

    prompt: str
    # The one in hand comes first.
    searches: tuple[str, ...] = ()
    # That of the viewed host.
    host_id: str = ""

    @property
    def text(self) -> str:
        """The prompt, or the search if there was only that."""
        return self.prompt or next(iter(self.searches), "")


@dataclass(frozen=True, eq=False)
class Draft:
    """A tool as its source has it now, and as the author wants it. A new tool has no original."""

    key: ToolKey
    original: Tool | None
    tool: Tool
    removed: bool = False
    # None if the prompt bar was empty, or if it came from an edits file.
    made_for: DraftPrompt | None = None
    # What a review made of it.
    decision: Decision = ""
    note: str = ""
    # What is typed for the name or the schema but is not valid yet, by kind. `tool` has the last valid value.
    invalid_text: Mapping[str, str] = field(default_factory=dict)
    # How many other tools of the source already had the drafted name. A reload must find one more to call it shipped.
    namesake_count: int = 0
    # These three are set by `rebase`, when the source is loaded again.
    state: DraftState = DraftState.APPLIED
    conflict: str = ""
    rebased_from: ToolDelta | None = None

    @cached_property
    def delta(self) -> ToolDelta:
        return self.rebased_from or ToolDelta.between(self.original, self.tool)

    @cached_property
    def changes_nothing(self) -> bool:
        if self.original is None:
            return self.removed
        return not self.removed and self.tool.reads_as(self.original)

    @property
    def is_rejected(self) -> bool:
        return self.decision == "rejected" and not self.changes_nothing

    @property
    def ships(self) -> bool:
        """Whether it ships, provided that its source is included. `DraftedCatalogue.shipping` is the last word."""
        if self.decision == "rejected" or self.state is not DraftState.APPLIED:
            return False
        return self.original is None or not self.changes_nothing

    @property
    def label(self) -> str:
        """Its tool as `source/name`, with both names if it is renamed."""
        name = self.tool.name
        if self.original is not None and name != self.key.name:
            name = f"{self.key.name} → {name}"
        return f"{self.key.source}/{name}"

    @property
    def is_empty(self) -> bool:
        """Whether dropping it would lose nothing that the author typed."""
        if self.original is None:
            return self.removed
        if not self.changes_nothing or self.invalid_text or self.state is not DraftState.APPLIED:
            return False
        return not self.delta.missing_inputs(self.original)

    @property
    def kind(self) -> str:
        if self.removed:
            return "removed"
        return "new" if self.original is None else "edited"

    @property
    def change(self) -> ToolChange:
        return ToolChange(self.original, None if self.removed else self.tool)

    @property
    def token_change(self) -> int:
        old, new = self.change
        return (new.estimated_tokens if new else 0) - (old.estimated_tokens if old else 0)

    def with_tool(self, tool: Tool, catalogue: Catalogue) -> "Draft":
        """After an edit by the author. A review's decision was on other words, so it goes."""
        if tool.reads_as(self.tool):
            return self
        delta = None
        if self.rebased_from and self.original:
            delta = replace(self.rebased_from.revised(self.original, self.tool, tool), conflict=self.conflict)
        namesake_count = self.namesake_count
        if tool.name != self.tool.name:
            namesake_count = len(catalogue.namesakes(tool.source, tool.name))
        return replace(
            self, tool=tool, decision="", namesake_count=namesake_count, state=DraftState.APPLIED, rebased_from=delta
        )

    def written_under(self, prompt: DraftPrompt | None) -> "Draft":
        """It keeps its first prompt: under another, the author is mending what it broke, or a slip of the pen."""
        if prompt is None or (self.made_for and self.made_for.prompt not in ("", prompt.prompt)):
            return self
        return self if prompt == self.made_for else replace(self, made_for=prompt)

    def with_removed(self, removed: bool) -> "Draft":
        """Its other changes are kept, for when the tool is restored."""
        # If the source has come to have a tool that was new, it is that one which goes.
        draft = self.with_conflict_settled() if self.delta.is_new else self
        is_met = not removed and draft.original is not None and draft.delta.is_met_by(draft.original)
        state = DraftState.IN_SOURCE if is_met else DraftState.APPLIED
        return replace(draft, removed=removed, decision="", state=state)

    def with_conflict_settled(self) -> "Draft":
        delta = None if self.original is None else self.delta.settled(self.original)
        return replace(self, conflict="", rebased_from=delta)

    def text(self, field: DraftField) -> str:
        """What an editor of this field shows."""
        if field.kind in self.invalid_text:
            return self.invalid_text[field.kind]
        return field_text(self.tool, field)

    def with_text(self, field: DraftField, text: str, catalogue: Catalogue) -> "Draft":
        """After typing. Text that is not valid is kept beside the last valid value."""
        try:
            tool = _with_field_text(self.tool, field, text)
        except ReadError:
            return replace(self, invalid_text={**self.invalid_text, field.kind: text})
        still_invalid = {kind: typed for kind, typed in self.invalid_text.items() if kind != field.kind}
        return replace(self.with_tool(tool, catalogue), invalid_text=still_invalid)

    def why_invalid(self) -> str:
        """What is wrong with the text that is not valid yet, or nothing."""
        for each in (DraftField("name"), DraftField("schema")):
            try:
                if each.kind in self.invalid_text:
                    _with_field_text(self.tool, each, self.invalid_text[each.kind])
            except ReadError as error:
                return str(error)
        return ""

    def in_source_called(self, source: str) -> "Draft":
        def moved(tool: Tool) -> Tool:
            return replace(tool, source=source)

        delta = self.rebased_from and replace(self.rebased_from, original=moved(self.rebased_from.original))
        original = self.original and moved(self.original)
        key = self.key._replace(source=source)
        return replace(self, key=key, original=original, tool=moved(self.tool), rebased_from=delta)


def field_text(tool: Tool, field: DraftField) -> str:
    match field.kind:
        case "name":
            return tool.name
        case "description":
            return tool.description
        case "search_hint":
            return tool.search_hint
        case "input":
            return tool.parameters.get(field.input_name, "")
        case "schema":
            return pretty(tool.input_schema)


def parse_schema(text: str) -> Schema:
    schema = parse_json(text)
    if not isinstance(schema, dict):
        raise ReadError("a schema must be a JSON object.")
    return schema


def _with_field_text(tool: Tool, field: DraftField, text: str) -> Tool:
    match field.kind:
        case "name":
            if not text.strip():
                raise ReadError("a tool needs a name.")
            return replace(tool, name=text.strip())
        case "description":
            return replace(tool, description=text)
        case "search_hint":
            return tool.with_search_hint(text)
        case "input":
            has_input = field.input_name in tool.parameters
            return tool.with_parameter_descriptions({field.input_name: text}) if has_input else tool
        case "schema":
            return replace(tool, input_schema=parse_schema(text))


def unused_key(source: str, name: str, taken: Container[ToolKey]) -> ToolKey:
    """A key that no tool of a source can have, so that it stays free whatever a reload brings."""
    key = ToolKey(source, name, 0)
    while key in taken:
        key = key._replace(occurrence=key.occurrence - 1)
    return key


def addition(tool: Tool, catalogue: Catalogue, taken: Container[ToolKey]) -> Draft:
    """A draft that adds the tool at the end of its source."""
    key = unused_key(tool.source, tool.name, taken)
    namesake_count = len(catalogue.namesakes(tool.source, tool.name))
    unlisted = replace(tool, raw=None, origin=(), problems=(), listed_by="")
    return Draft(key, None, unlisted, namesake_count=namesake_count)


class Drafts:
    """An unchanging set of drafts, at most one for a key, in the order that they were begun."""

    def __init__(self, drafts: Iterable[Draft] = ()) -> None:
        self._by_key = {draft.key: draft for draft in drafts}

    def __iter__(self) -> Iterator[Draft]:
        return iter(self._by_key.values())

    def __len__(self) -> int:
        return len(self._by_key)

    def get(self, key: ToolKey) -> Draft | None:
        return self._by_key.get(key)

    def including(self, draft: Draft) -> "Drafts":
        return self.without(draft.key) if draft.is_empty else Drafts([*self, draft])

    def without(self, *keys: ToolKey) -> "Drafts":
        gone = set(keys)
        return Drafts(draft for draft in self if draft.key not in gone)

    def with_source_renamed(self, old: str, new: str) -> "Drafts":
        return Drafts(draft.in_source_called(new) if draft.key.source == old else draft for draft in self)


class DraftedCatalogue:
    """A catalogue as it would be if its drafts were shipped, at a cost that grows only with the drafts.

    Every tool keeps its slot, a removed one included, and new tools take the slots after the last.
    Drafts that do not ship, and those of a source that is left out, have no effect.
    """

    def __init__(self, base: Catalogue, drafts: Drafts | None = None) -> None:
        self.base = base
        self.drafts = drafts or Drafts()
        self.shipping_by_slot: dict[int, Draft] = {}
        self.slot_count = len(base)
        for draft in self.drafts:
            if not draft.ships:
                continue
            if draft.original is not None:
                if (slot := base.slot(draft.key)) is not None:
                    self.shipping_by_slot[slot] = draft
            elif base.source(draft.key.source) is not None:
                self.shipping_by_slot[self.slot_count] = draft
                self.slot_count += 1
        self.removed = [slot for slot, draft in self.shipping_by_slot.items() if draft.removed]
        self.added = range(len(base), self.slot_count)

    def __len__(self) -> int:
        return self.slot_count - len(self.removed)

    @property
    def shipping(self) -> list[Draft]:
        return list(self.shipping_by_slot.values())

    def tool(self, slot: int) -> Tool:
        draft = self.shipping_by_slot.get(slot)
        return draft.tool if draft else self.base.tools[slot]

    def key(self, slot: int) -> ToolKey:
        draft = self.shipping_by_slot.get(slot)
        return draft.key if draft else self.base.key(slot)

    def slot(self, key: ToolKey) -> int | None:
        for slot in self.added:
            if self.shipping_by_slot[slot].key == key:
                return slot
        return self.base.slot(key)

    def draft(self, slot: int) -> Draft:
        """The tool's draft if it ships, or a fresh one that changes nothing yet."""
        tool = self.tool(slot)
        return self.shipping_by_slot.get(slot) or Draft(self.base.key(slot), tool, tool)

    def new_draft(self, tool: Tool) -> Draft:
        """A draft that adds the tool at the end of its source."""
        return addition(tool, self.base, {draft.key for draft in self.drafts})

    def unused_tool_name(self, name: str) -> str:
        return unused_name(name, {*self.base.slots_by_name, *(draft.tool.name for draft in self.drafts)}, "_")

    def matching(self, reference: str) -> list[int]:
        """The slots that `name` or `source/name` can mean, going by the names as drafted."""
        originals = self.base.matching(reference)
        unchanged = [slot for slot in originals if slot not in self.shipping_by_slot]
        drafted = [
            slot
            for slot, draft in self.shipping_by_slot.items()
            if not draft.removed
            and (
                reference in (draft.tool.name, f"{draft.tool.source}/{draft.tool.name}")
                or (slot in originals and draft.tool.name == draft.key.name)
            )
        ]
        return sorted(unchanged + drafted)

    def find(self, reference: str, source: str | None = None) -> int:
        slots = [slot for slot in self.matching(reference) if source in (None, self.tool(slot).source)]
        if len(slots) == 1:
            return slots[0]
        return only_match(reference, slots, [self.tool(slot) for slot in range(self.slot_count)])

    def new_clashes(self) -> list[str]:
        """Each `source/name` that a draft takes although another tool keeps it, as half of a swap does."""
        kept = {slot: draft for slot, draft in self.shipping_by_slot.items() if not draft.removed}
        drafted = Counter((draft.key.source, draft.tool.name) for draft in kept.values())
        clashes = []
        for (source, name), count in drafted.items():
            earlier = self.base.namesakes(source, name)
            undrafted = [slot for slot in earlier if slot not in self.shipping_by_slot]
            if count + len(undrafted) > max(len(earlier), 1):
                clashes.append(f"{source}/{name}")
        return clashes

    def slots_of(self, source: str) -> list[int]:
        added = (slot for slot in self.added if self.shipping_by_slot[slot].key.source == source)
        return [*self.base.slots_of(source), *added]

    def with_draft(self, draft: Draft) -> "DraftedCatalogue":
        return DraftedCatalogue(self.base, self.drafts.including(draft))

    @cached_property
    def applied(self) -> Catalogue:
        """The catalogue that shipping the drafts would give."""
        if not self.shipping_by_slot:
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
        gained = sum(draft.tool.estimated_tokens for draft in self.shipping_by_slot.values() if not draft.removed)
        lost = sum(self.base.tools[slot].estimated_tokens for slot in self.shipping_by_slot if slot not in self.added)
        return gained - lost
