"""Puts tools in order: by falling merit, then by the profile's tie rule."""

import numpy as np

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.ranking.arrays import Floats, Ints, patched, places_among

# More blocks give a tighter floor, and take longer to sort.
_BLOCKS = 128
_WORTH_THINNING = 256


def catalogue_places(catalogue: DraftedCatalogue) -> Floats | None:
    """A number per slot that sorts in catalogue order, or None where the slots themselves do."""
    if not catalogue.added:
        return None
    places = np.arange(catalogue.slots, dtype=np.float64)
    order = {source.name: at for at, source in enumerate(catalogue.base.sources)}
    added = sorted(catalogue.added, key=lambda slot: order[catalogue.key(slot).source])
    for nth, slot in enumerate(added, 1):
        places[slot] = catalogue.base.slots_of(catalogue.key(slot).source).stop - 1 + nth / (len(added) + 1)
    return places


def name_places(catalogue: DraftedCatalogue) -> Floats:
    """A number per slot that sorts by name, and then in catalogue order."""

    def undrafted() -> tuple[list[tuple[str, int]], Floats]:
        names = sorted((tool.name, slot) for slot, tool in enumerate(catalogue.base))
        return names, np.array([slot for _, slot in names], np.intp).argsort().astype(np.float64)

    names, places = catalogue.base.derived("places by name", undrafted)
    within = catalogue_places(catalogue)
    drafted = {
        slot: (draft.tool.name, slot if within is None else within[slot]) for slot, draft in catalogue.changes.items()
    }
    return patched(places, catalogue.slots, places_among(names, drafted))


def ordered(slots: Ints, merit: Floats, places: Floats | None) -> Ints:
    """Sort some slots, given ascending."""
    if places is None:
        return slots[(-merit[slots]).argsort(kind="stable")]
    return slots[np.lexsort((places[slots], -merit[slots]))]


def best(merit: Floats, count: int, places: Floats | None) -> Ints:
    """The first slots in order, among those with a merit above 0, without sorting the rest.

    The K-th highest of the blocks' maxima is a floor that at least K slots reach. Finding it
    is one pass, several times faster than a partition of the whole array.
    """
    floor = 0.0
    if count <= _BLOCKS // 2 and len(merit) >= _BLOCKS * 4:
        maxima = merit[: len(merit) // _BLOCKS * _BLOCKS].reshape(-1, _BLOCKS).max(axis=0)
        maxima.sort()
        floor = maxima[-count]
    slots = (merit >= floor if floor > 0 else merit > 0).nonzero()[0]
    if places is None and len(slots) > max(count, _WORTH_THINNING):
        slots = _without_surplus_ties(slots, merit[slots], count)
    return ordered(slots, merit, places)[:count]


def _without_surplus_ties(slots: Ints, merit: Floats, count: int) -> Ints:
    last = np.partition(merit, -count)[-count]
    return np.concatenate([slots[merit > last], slots[merit == last][:count]])
