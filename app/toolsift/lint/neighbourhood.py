"""Rules that compare tools, and the index that knows whose hits an edit can change."""

from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from toolsift.catalogue.tool import Tool, ToolKey
from toolsift.lint.rule import Hit, Rule

# A rule sees only the first few tools under a heading, which keeps the cost in line with the catalogue's size.
MOST_NEIGHBOURS = 6


class Neighbour(NamedTuple):
    slot: int
    key: ToolKey
    # What the rule filed about it.
    note: Any


# The other tools under a heading, in catalogue order.
LookUp = Callable[[Hashable], Sequence[Neighbour]]
Notes = Mapping[Hashable, Any]


@dataclass(frozen=True, eq=False)
class NeighbourRule(Rule):
    """Files notes on each tool under headings, and learns of other tools only by looking a heading up."""

    notes: Callable[[Tool], Notes]
    # Given the tool, its own notes, and the way to the others'.
    check: Callable[[Tool, Notes, LookUp], Iterable[Hit]]


class Neighbourhood:
    """One rule's notes. `stale` holds the slots whose hits may have changed since they were checked."""

    def __init__(self, rule: NeighbourRule) -> None:
        self.rule = rule
        self.stale: set[int] = set()
        self._notes: dict[int, tuple[ToolKey, Notes]] = {}
        self._filed: dict[Hashable, list[Neighbour]] = {}
        self._readers: dict[Hashable, list[int]] = {}
        self._read: dict[int, tuple[Hashable, ...]] = {}

    def file(self, slot: int, key: ToolKey, notes: Notes) -> None:
        old_key, old = self._notes.get(slot, (key, {}))
        self._notes[slot] = key, notes
        kept = {heading for heading in old if heading in notes and notes[heading] == old[heading] and key == old_key}
        for heading in old:
            if heading not in kept:
                self._change(heading, slot, None)
        for heading, note in notes.items():
            if heading not in kept:
                self._change(heading, slot, Neighbour(slot, key, note))
        self.stale.add(slot)

    def check(self, slot: int, tool: Tool | None) -> Iterable[Hit]:
        for heading in self._read.pop(slot, ()):
            self._readers[heading].remove(slot)
            if not self._readers[heading]:
                del self._readers[heading]
        if tool is None:
            return
        read: set[Hashable] = set()

        def look_up(heading: Hashable) -> list[Neighbour]:
            read.add(heading)
            return [each for each in self._filed.get(heading, [])[:MOST_NEIGHBOURS] if each.slot != slot]

        try:
            yield from self.rule.check(tool, self._notes[slot][1], look_up)
        finally:
            if read:
                self._read[slot] = tuple(read)
            for heading in read:
                self._readers.setdefault(heading, []).append(slot)

    def _change(self, heading: Hashable, slot: int, neighbour: Neighbour | None) -> None:
        filed = self._filed.setdefault(heading, [])
        at = bisect_left(filed, (slot,))
        if neighbour:
            filed.insert(at, neighbour)
        elif len(filed) > 1:
            del filed[at]
        else:
            del self._filed[heading]
        if at < MOST_NEIGHBOURS:
            self.stale.update(self._readers.get(heading, ()))
