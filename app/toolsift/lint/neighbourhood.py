"""Rules that compare tools, and the index that knows whose hits an edit can change."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from toolsift.catalogue.tool import Tool, ToolKey
from toolsift.lint.rule import Rule, Violation

# A rule sees only the first few tools under a heading, which keeps the cost in line with the catalogue's size.
MOST_NEIGHBOURS = 6
_LONGEST_TUPLE = 32


class Neighbour(NamedTuple):
    slot: int
    key: ToolKey
    # What the rule filed about it.
    note: Any


# The other tools under a heading, in catalogue order.
LookUp = Callable[[Hashable], Iterator[Neighbour]]
Notes = Mapping[Hashable, Any]


@dataclass(frozen=True, eq=False)
class NeighbourRule(Rule):
    """Files notes on each tool under headings, and learns of other tools only by looking a heading up."""

    notes: Callable[[Tool], Notes]
    # Given the tool, its own notes, and the way to the others'.
    check: Callable[[Tool, Notes, LookUp], Iterable[Violation]]


class Neighbourhood:
    """One rule's notes. `stale` holds the slots whose hits may have changed since they were checked."""

    def __init__(self, rule: NeighbourRule) -> None:
        self.rule = rule
        self.stale: set[int] = set()
        self._keys: dict[int, ToolKey] = {}
        self._notes: dict[int, Notes] = {}
        self._filed = _Slots()
        self._readers = _Slots()
        self._read: dict[int, tuple[Hashable, ...]] = {}

    def file(self, slot: int, key: ToolKey, notes: Notes) -> None:
        old, moved = self._notes.get(slot, {}), self._keys.get(slot) != key
        self._keys[slot], self._notes[slot] = key, notes
        kept = {heading for heading in old if not moved and heading in notes and notes[heading] == old[heading]}
        for headings, change in ((old, self._filed.remove), (notes, self._filed.add)):
            for heading in headings:
                if heading not in kept and change(heading, slot) < MOST_NEIGHBOURS:
                    self.stale.update(self._readers.get(heading, ()))
        self.stale.add(slot)

    def check(self, slot: int, tool: Tool | None) -> Iterable[Violation]:
        for heading in self._read.pop(slot, ()):
            self._readers.remove(heading, slot)
        if tool is None:
            return
        read: set[Hashable] = set()

        def look_up(heading: Hashable) -> Iterator[Neighbour]:
            read.add(heading)
            first = self._filed.get(heading, ())[:MOST_NEIGHBOURS]
            return (Neighbour(each, self._keys[each], self._notes[each][heading]) for each in first if each != slot)

        try:
            yield from self.rule.check(tool, self._notes[slot], look_up)
        finally:
            if read:
                self._read[slot] = tuple(read)
            for heading in read:
                self._readers.add(heading, slot)


class _Slots(dict[Hashable, Sequence[int]]):
    """Sorted slots under each heading. Adding and removing give the slot's position.

    Short runs are tuples, which the garbage collector stops tracking. A list for each made its pauses long.
    """

    def add(self, heading: Hashable, slot: int) -> int:
        slots = self.get(heading, ())
        at = bisect_left(slots, slot)
        if isinstance(slots, list):
            slots.insert(at, slot)
        else:
            grown = (*slots[:at], slot, *slots[at:])
            self[heading] = grown if len(grown) <= _LONGEST_TUPLE else list(grown)
        return at

    def remove(self, heading: Hashable, slot: int) -> int:
        slots = self[heading]
        at = bisect_left(slots, slot)
        if len(slots) == 1:
            del self[heading]
        elif isinstance(slots, list):
            del slots[at]
        else:
            self[heading] = (*slots[:at], *slots[at + 1 :])
        return at
