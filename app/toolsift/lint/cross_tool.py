"""Rules that compare tools, and the index that knows which tools an edit makes them check again."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import Any, NamedTuple

from toolsift.catalogue.tool import Tool, ToolKey
from toolsift.lint.rule import Rule, Violation
from toolsift.lint.slots_by_key import SlotsByKey

# A rule sees only the first few tools under a key, which keeps the cost in line with the catalogue's size.
MOST_UNDER_A_KEY = 6
# Entries are several times the size of their tools, so only this many tools' are kept, and the rest made again.
_ENTRIES_KEPT = 256


class KeyedTool(NamedTuple):
    """A tool as the linter last read it from its slot."""

    key: ToolKey
    tool: Tool


class OtherTool(NamedTuple):
    """Another tool that was found under a key, with the value that the rule indexed for it there."""

    slot: int
    tool_key: ToolKey
    value: Any
    # Whether its slot is before that of the tool which is being checked.
    is_earlier: bool


# The other tools under a key, in catalogue order.
LookUp = Callable[[Hashable], Iterator[OtherTool]]
# The keys that one tool is indexed under, each with a value of the rule's choosing.
Entries = Mapping[Hashable, Any]


@dataclass(frozen=True, eq=False)
class CrossToolRule(Rule):
    """Indexes each tool under some keys, and learns of other tools only by looking a key up."""

    entries: Callable[[Tool], Entries]
    # Given the tool, its own entries, and the way to the others'.
    check: Callable[[Tool, Entries, LookUp], Iterable[Violation]]


class CrossToolIndex:
    """Which tools one rule has under each key. `stale` holds the slots that the linter must check again."""

    def __init__(self, rule: CrossToolRule) -> None:
        self.rule = rule
        self.stale: set[int] = set()
        self._tools: list[KeyedTool | None] = []
        self._entries_of = lru_cache(_ENTRIES_KEPT)(rule.entries)
        self._indexed = SlotsByKey()
        # The slots whose checks looked each key up.
        self._dependents = SlotsByKey()
        self._has_checked = False
        self._to_check_next: Iterator[int] = iter(())

    def update(self, slot: int, keyed: KeyedTool | None) -> None:
        """None empties the slot. So does an error of the rule's, which is passed on."""
        self._tools += [None] * (slot + 1 - len(self._tools))
        old, self._tools[slot] = self._tools[slot], None
        old_entries = self._entries_of(old.tool) if old else {}
        entries: Entries = {}
        try:
            if keyed:
                entries = self._entries_of(keyed.tool)
                self._tools[slot] = keyed
        finally:
            self._indexed.put(slot, entries)
            self.stale.add(slot)
            if self._has_checked:
                is_renamed = not (old and keyed and old.key == keyed.key)
                self._mark_dependents(slot, old_entries, entries, is_renamed=is_renamed)

    def _mark_dependents(self, slot: int, old: Entries, new: Entries, *, is_renamed: bool) -> None:
        for key in old.keys() | new.keys():
            if is_renamed or key not in old or key not in new or old[key] != new[key]:
                first = list(islice(self._indexed.get(key), MOST_UNDER_A_KEY))
                if len(first) < MOST_UNDER_A_KEY or slot <= first[-1]:
                    self.stale.update(self._dependents.get(key))

    def pop_stale(self) -> int:
        """Tools with the same first key come together. They look up the same others, whose entries are then at hand."""
        slot = next((each for each in self._to_check_next if each in self.stale), None)
        if slot is not None:
            self.stale.remove(slot)
            return slot
        slot = self.stale.pop()
        keyed = self._tools[slot]
        if keyed and len(self.stale) > _ENTRIES_KEPT and (entries := self._entries_of(keyed.tool)):
            self._to_check_next = self._indexed.get(next(iter(entries)))
        return slot

    def check(self, slot: int) -> Iterable[Violation]:
        """Runs the rule, and records the keys that it looks up."""
        self._has_checked = True
        looked_up: set[Hashable] = set()

        def look_up(key: Hashable) -> Iterator[OtherTool]:
            looked_up.add(key)
            for other in islice(self._indexed.get(key), MOST_UNDER_A_KEY):
                found = self._tools[other]
                if found and other != slot and key in (entries := self._entries_of(found.tool)):
                    yield OtherTool(other, found.key, entries[key], other < slot)

        try:
            if keyed := self._tools[slot]:
                yield from self.rule.check(keyed.tool, self._entries_of(keyed.tool), look_up)
        finally:
            self._dependents.put(slot, looked_up)
