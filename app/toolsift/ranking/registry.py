"""The Registry: a catalogue's tools as one host has registered them, with the drafts laid over."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import cached_property
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.tool import Tool
from toolsift.ranking.arrays import Mask, patched, span_starting_with
from toolsift.ranking.profile import Profile
from toolsift.ranking.registration import Registrar, Registration

T = TypeVar("T")


class _Originals:
    """The registrations of an undrafted catalogue, worked out once."""

    def __init__(self, base: Catalogue, profile: Profile) -> None:
        self.registrar = Registrar(profile, base.sources)
        self.source_positions = {source.name: at for at, source in enumerate(base.sources)}
        # Each as if no other tool had its name.
        self.alone = list(map(self.registrar.register, base))
        self.families: dict[str, list[int]] = defaultdict(list)
        if profile.loading.clashes != "keep":
            for slot, each in enumerate(self.alone):
                if not each.why_dropped:
                    self.families[self.registrar.family(each)].append(slot)
        self.settled = self.alone.copy()
        for slots in self.families.values():
            if len(slots) > 1:
                for slot, each in self.registrar.settle({slot: self.alone[slot] for slot in slots}).items():
                    self.settled[slot] = each
        self.dropped = {slot: each.why_dropped for slot, each in enumerate(self.settled) if each.why_dropped}
        self.up_front = frozenset(slot for slot, each in enumerate(self.settled) if each.is_up_front)
        self.is_searched: Mask = np.ones(len(base), bool)
        self.is_searched[[*self.dropped, *self.up_front]] = False
        self.of_drafted_tools: WeakKeyDictionary[Tool, Registration] = WeakKeyDictionary()


class Registry:
    """What a host holds of each tool, by slot. It costs only the work of registering the drafted tools."""

    def __init__(self, catalogue: DraftedCatalogue, profile: Profile) -> None:
        self.catalogue = catalogue
        self.rules = profile.loading
        # All that decides the registrations. Profiles that agree on it share them.
        self._key = (profile.registered_name, profile.longest_name, profile.loading)
        self._originals = self.derived("registrations", lambda: _Originals(catalogue.base, profile))
        self.originals = self._originals.settled
        self._removed = frozenset(catalogue.removed)
        # The drafted tools, and any other that a draft renames, drops or restores through a clash.
        self.changed = {slot: self._register(draft.tool) for slot, draft in catalogue.shipping_by_slot.items()}
        if self.changed and self.rules.clashes != "keep":
            self._settle_clashes()

    def derived(self, key: Hashable, build: Callable[[], T]) -> T:
        """Work something out from `originals` once."""
        return self.catalogue.base.derived((key, self._key), build)

    def _register(self, tool: Tool) -> Registration:
        known = self._originals.of_drafted_tools
        if tool not in known:
            known[tool] = self._originals.registrar.register(tool)
        return known[tool]

    def _settle_clashes(self) -> None:
        originals = self._originals
        registrar = originals.registrar
        drafted = self.changed.copy()
        # Each family that a drafted tool leaves or joins, with the drafted tools that are now in it.
        newcomers: dict[str, list[int]] = {
            registrar.family(originals.alone[slot]): [] for slot in drafted if slot < len(originals.alone)
        }
        for slot, each in drafted.items():
            if not each.why_dropped and slot not in self._removed:
                newcomers.setdefault(registrar.family(each), []).append(slot)
        for key, slots in newcomers.items():
            slots += [slot for slot in originals.families.get(key, ()) if slot not in drafted]
            slots.sort(key=self._place_in_catalogue)
            family = {slot: drafted.get(slot) or originals.alone[slot] for slot in slots}
            for slot, each in registrar.settle(family).items():
                if slot in drafted or each != originals.settled[slot]:
                    self.changed[slot] = each

    def _place_in_catalogue(self, slot: int) -> tuple[int, int]:
        return self._originals.source_positions[self.catalogue.tool(slot).source], slot

    def __getitem__(self, slot: int) -> Registration:
        return self.changed.get(slot) or self.originals[slot]

    @cached_property
    def loaded_changes(self) -> dict[int, Registration]:
        """Those of `changed` that the host has: not removed, and not dropped."""
        return {slot: each for slot, each in self.changed.items() if not each.why_dropped and slot not in self._removed}

    @cached_property
    def dropped(self) -> dict[int, str]:
        """For each tool that the host never loads, a clause that says why."""
        kept = {slot: why for slot, why in self._originals.dropped.items() if slot not in self.changed}
        present = {slot: each for slot, each in self.changed.items() if slot not in self._removed}
        return kept | {slot: each.why_dropped for slot, each in present.items() if each.why_dropped}

    def loses_a_clash(self, slot: int) -> bool:
        """Whether it is dropped only because of another tool's name."""
        return slot in self.dropped and not self._register(self.catalogue.tool(slot)).why_dropped

    @cached_property
    def up_front(self) -> frozenset[int]:
        """The tools that the host sends before any search."""
        drafted = [slot for slot, each in self.loaded_changes.items() if each.is_up_front]
        return self._originals.up_front.difference(self.changed).union(drafted)

    @cached_property
    def is_searched(self) -> Mask:
        """False for a tool that is removed, dropped or sent up front."""
        changes = {slot: each.is_searched and slot not in self._removed for slot, each in self.changed.items()}
        return patched(self._originals.is_searched, self.catalogue.slot_count, changes)

    @cached_property
    def searched_count(self) -> int:
        return int(np.count_nonzero(self.is_searched))

    @cached_property
    def is_unchanged(self) -> Mask:
        mask = np.ones(self.catalogue.slot_count, bool)
        mask[list(self.changed)] = False
        return mask


class NameIndex:
    """Finds the tools that a host has loaded by one of their names, ignoring case, with the drafts laid over.

    `kind` is the field of a Registration that holds the name.
    """

    def __init__(self, registry: Registry, kind: str = "registered_name") -> None:
        def undrafted() -> dict[str, list[int]]:
            slots: dict[str, list[int]] = {}
            for slot, each in enumerate(registry.originals):
                if not each.why_dropped:
                    slots.setdefault(getattr(each, kind).lower(), []).append(slot)
            return slots

        self._registry = registry
        self._kind = kind
        self._slots = registry.derived(("names", kind), undrafted)
        self._drafted = {slot: getattr(each, kind).lower() for slot, each in registry.loaded_changes.items()}

    def equal_to(self, text: str) -> list[int]:
        return self._with_names([text], text.__eq__)

    def spelled_as(self, text: str) -> list[int]:
        """Those that also agree in case."""
        return [slot for slot in self.equal_to(text.lower()) if getattr(self._registry[slot], self._kind) == text]

    def containing(self, text: str) -> list[int]:
        return self._with_names([name for name in self._slots if text in name], lambda name: text in name)

    def starting_with(self, text: str) -> list[int]:
        names = self._registry.derived(("sorted names", self._kind), lambda: sorted(self._slots))
        return self._with_names(names[span_starting_with(names, text)], lambda name: name.startswith(text))

    def _with_names(self, undrafted_names: list[str], is_wanted: Callable[[str], bool]) -> list[int]:
        changed = self._registry.changed
        kept = [slot for name in undrafted_names for slot in self._slots.get(name, ()) if slot not in changed]
        return kept + [slot for slot, name in self._drafted.items() if is_wanted(name)]
