"""Puts tools in order: by falling score, then by the profile's tie rule."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.tool import Tool
from toolsift.ranking.arrays import Floats, Ints, Mask, patched, places_among
from toolsift.ranking.registration import Registration
from toolsift.ranking.registry import Registry
from toolsift.text import javascript

# More blocks give a tighter floor, and take longer to reduce and sort.
_BLOCKS_PER_PLACE = 4
_SMALLEST_BLOCK = 32
_WORTH_THINNING = 256
# What tools with equal scores are sorted by, for each of a profile's `ties` that is not the catalogue's order.
_TIE_KEYS: dict[str, Callable[[Tool, Registration], Any]] = {
    "name": lambda tool, _: tool.name,
    "registered-name": lambda _, registration: registration.registered_name,
    "collated": lambda _, registration: javascript.collation_key(registration.path),
}


class TieOrder:
    """The order of tools with equal scores. `places` has a number per slot, or is None where the slots are in order."""

    def __init__(self, places: Floats | None) -> None:
        self.places = places

    @cached_property
    def _slots(self) -> Ints:
        assert self.places is not None
        return self.places.argsort()

    def among(self, is_wanted: Mask) -> Ints:
        """The wanted slots in this order."""
        return is_wanted.nonzero()[0] if self.places is None else self._slots[is_wanted[self._slots]]

    def sorted(self, slots: list[int]) -> list[int]:
        return sorted(slots, key=None if self.places is None else self.places.item)

    def led_by(self, slots: list[int], slot_count: int) -> "TieOrder":
        """With these slots before all others, in the order given."""
        places = np.arange(slot_count, dtype=np.float64) if self.places is None else self.places.copy()
        places[slots] = np.arange(-len(slots), 0) - 1
        return TieOrder(places)


def catalogue_order(catalogue: DraftedCatalogue) -> Floats | None:
    """A number per slot that sorts in catalogue order, or None where the slots themselves do."""
    if not catalogue.added:
        return None
    tie_order = np.arange(catalogue.slot_count, dtype=np.float64)
    source_order = {source.name: at for at, source in enumerate(catalogue.base.sources)}
    added = sorted(catalogue.added, key=lambda slot: source_order[catalogue.key(slot).source])
    for nth, slot in enumerate(added, 1):
        # An added tool comes after the last of its source, and before the first of the next.
        last_of_source = catalogue.base.slots_of(catalogue.key(slot).source).stop - 1
        tie_order[slot] = last_of_source + nth / (len(added) + 1)
    return tie_order


def tie_order_of(registry: Registry, ties: str) -> TieOrder:
    """By the profile's rule, and then in catalogue order."""
    catalogue = registry.catalogue
    by_catalogue = catalogue_order(catalogue)
    key = _TIE_KEYS.get(ties)
    if key is None:
        return TieOrder(by_catalogue)

    def undrafted() -> tuple[list[tuple[Any, int]], TieOrder]:
        keys = sorted((value, slot) for slot, value in enumerate(map(key, catalogue.base, registry.originals)))
        return keys, TieOrder(np.array([slot for _, slot in keys], np.intp).argsort().astype(np.float64))

    keys, original_order = registry.derived(("tie order", ties), undrafted)
    moved = {}
    for slot, registration in registry.changed.items():
        value = key(catalogue.tool(slot), registration)
        if slot in catalogue.added or value != key(catalogue.base.tools[slot], registry.originals[slot]):
            moved[slot] = (value, slot if by_catalogue is None else by_catalogue[slot])
    if not moved or original_order.places is None:
        return original_order
    return TieOrder(patched(original_order.places, catalogue.slot_count, places_among(keys, moved)))


def ordered(is_wanted: Mask, sort_scores: Floats, tie_order: TieOrder) -> Ints:
    """The wanted slots, best first."""
    slots = tie_order.among(is_wanted)
    return slots[(-sort_scores[slots]).argsort(kind="stable")]


def best(sort_scores: Floats, count: int, tie_order: TieOrder) -> Ints:
    """The first slots in order, among those with a score above 0, without sorting the rest.

    The K-th highest of the blocks' maxima is a floor that at least K slots reach. Finding it
    is one pass, several times faster than a partition of the whole array.
    """
    floor = 0.0
    block_size = len(sort_scores) // (count * _BLOCKS_PER_PLACE)
    if block_size >= _SMALLEST_BLOCK:
        maxima = np.maximum.reduceat(sort_scores, np.arange(0, len(sort_scores), block_size))
        maxima.sort()
        floor = maxima[-count]
    is_candidate = sort_scores >= floor if floor > 0 else sort_scores > 0
    slots = is_candidate.nonzero()[0]
    if len(slots) > max(count, _WORTH_THINNING):
        if tie_order.places is not None:
            slots = tie_order.among(is_candidate)
        slots = _without_surplus_ties(slots, sort_scores[slots], count)
    elif tie_order.places is not None:
        slots = slots[tie_order.places[slots].argsort()]
    return slots[(-sort_scores[slots]).argsort(kind="stable")][:count]


def _without_surplus_ties(slots: Ints, sort_scores: Floats, count: int) -> Ints:
    last = np.partition(sort_scores, -count)[-count]
    return np.concatenate([slots[sort_scores > last], slots[sort_scores == last][:count]])
