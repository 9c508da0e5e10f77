"""Rules that compare tools, and the index that knows which tools an edit makes them check again."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from toolsift.catalogue.tool import Tool, ToolKey
from toolsift.lint.rule import Rule, Violation

# A rule sees only the first few tools under a key, which keeps the cost in line with the catalogue's size.
MOST_UNDER_A_KEY = 6
_LONGEST_TUPLE = 32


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
    """One rule's entries for all tools. `stale` holds the slots that the linter must check again."""

    def __init__(self, rule: CrossToolRule) -> None:
        self.rule = rule
        self.stale: set[int] = set()
        self._tool_keys: dict[int, ToolKey] = {}
        self._entries: dict[int, Entries] = {}
        self._indexed = _SlotsByKey()
        # Which slots' checks looked each key up, and the same the other way round.
        self._dependents = _SlotsByKey()
        self._looked_up: dict[int, tuple[Hashable, ...]] = {}

    def update(self, slot: int, tool_key: ToolKey, entries: Entries) -> None:
        old = self._entries.get(slot, {})
        unchanged: set[Hashable] = set()
        if self._tool_keys.get(slot) == tool_key:
            unchanged = {key for key in old if key in entries and entries[key] == old[key]}
        self._tool_keys[slot] = tool_key
        self._entries[slot] = entries
        for key in old:
            if key not in unchanged:
                self._mark_dependents(key, self._indexed.remove(key, slot))
        for key in entries:
            if key not in unchanged:
                self._mark_dependents(key, self._indexed.add(key, slot))
        self.stale.add(slot)

    def _mark_dependents(self, key: Hashable, changed_position: int) -> None:
        if changed_position < MOST_UNDER_A_KEY:
            self.stale.update(self._dependents.get(key, ()))

    def check(self, slot: int, tool: Tool | None) -> Iterable[Violation]:
        """Runs the rule, and records the keys that it looks up. The tool is None for a slot that is now empty."""
        for key in self._looked_up.pop(slot, ()):
            self._dependents.remove(key, slot)
        if tool is None:
            return
        looked_up: set[Hashable] = set()

        def look_up(key: Hashable) -> Iterator[OtherTool]:
            looked_up.add(key)
            first = self._indexed.get(key, ())[:MOST_UNDER_A_KEY]
            others = (each for each in first if each != slot)
            return (OtherTool(each, self._tool_keys[each], self._entries[each][key], each < slot) for each in others)

        try:
            yield from self.rule.check(tool, self._entries[slot], look_up)
        finally:
            if looked_up:
                self._looked_up[slot] = tuple(looked_up)
            for key in looked_up:
                self._dependents.add(key, slot)


class _SlotsByKey(dict[Hashable, Sequence[int]]):
    """Sorted slots under each key. Adding and removing give the slot's position.

    Short runs are tuples, which the garbage collector stops tracking. A list for each would make its pauses long.
    """

    def add(self, key: Hashable, slot: int) -> int:
        slots = self.get(key, ())
        at = bisect_left(slots, slot)
        if isinstance(slots, list):
            slots.insert(at, slot)
        else:
            grown = (*slots[:at], slot, *slots[at:])
            self[key] = grown if len(grown) <= _LONGEST_TUPLE else list(grown)
        return at

    def remove(self, key: Hashable, slot: int) -> int:
        slots = self[key]
        at = bisect_left(slots, slot)
        if len(slots) == 1:
            del self[key]
        elif isinstance(slots, list):
            del slots[at]
        else:
            self[key] = (*slots[:at], *slots[at + 1 :])
        return at
