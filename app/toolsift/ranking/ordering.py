"""Puts tools in order: by falling score, then by the profile's tie rule."""

import numpy as np

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.ranking.arrays import Floats, Ints, patched, places_among

# More blocks give a tighter floor, and take longer to sort.
_BLOCKS = 128
_WORTH_THINNING = 256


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


def name_order(catalogue: DraftedCatalogue) -> Floats:
    """A number per slot that sorts by name, and then in catalogue order."""

    def undrafted() -> tuple[list[tuple[str, int]], Floats]:
        names = sorted((tool.name, slot) for slot, tool in enumerate(catalogue.base))
        return names, np.array([slot for _, slot in names], np.intp).argsort().astype(np.float64)

    names, tie_order = catalogue.base.derived("name order", undrafted)
    by_catalogue = catalogue_order(catalogue)
    drafted = {
        slot: (draft.tool.name, slot if by_catalogue is None else by_catalogue[slot])
        for slot, draft in catalogue.shipping_by_slot.items()
    }
    return patched(tie_order, catalogue.slot_count, places_among(names, drafted))


def ordered(slots: Ints, sort_scores: Floats, tie_order: Floats | None) -> Ints:
    """Sort some slots, given ascending."""
    if tie_order is None:
        return slots[(-sort_scores[slots]).argsort(kind="stable")]
    return slots[np.lexsort((tie_order[slots], -sort_scores[slots]))]


def best(sort_scores: Floats, count: int, tie_order: Floats | None) -> Ints:
    """The first slots in order, among those with a score above 0, without sorting the rest.

    The K-th highest of the blocks' maxima is a floor that at least K slots reach. Finding it
    is one pass, several times faster than a partition of the whole array.
    """
    floor = 0.0
    if count <= _BLOCKS // 2 and len(sort_scores) >= _BLOCKS * 4:
        maxima = sort_scores[: len(sort_scores) // _BLOCKS * _BLOCKS].reshape(-1, _BLOCKS).max(axis=0)
        maxima.sort()
        floor = maxima[-count]
    is_candidate = sort_scores >= floor if floor > 0 else sort_scores > 0
    slots = is_candidate.nonzero()[0]
    if tie_order is None and len(slots) > max(count, _WORTH_THINNING):
        slots = _without_surplus_ties(slots, sort_scores[slots], count)
    return ordered(slots, sort_scores, tie_order)[:count]


def _without_surplus_ties(slots: Ints, sort_scores: Floats, count: int) -> Ints:
    last = np.partition(sort_scores, -count)[-count]
    return np.concatenate([slots[sort_scores > last], slots[sort_scores == last][:count]])
