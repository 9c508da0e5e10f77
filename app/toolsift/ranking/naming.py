"""Rules that look at a tool's whole name, and not at its words."""

from collections import defaultdict
from typing import NamedTuple

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.ranking.fields import registered_name


class Named(NamedTuple):
    """Tools whose score comes from their name alone, in place of any other."""

    slots: list[int]
    score: float
    label: str


class Names:
    def __init__(self, catalogue: DraftedCatalogue, template: str) -> None:
        def undrafted() -> dict[str, list[int]]:
            slots = defaultdict(list)
            for slot, tool in enumerate(catalogue.base):
                slots[registered_name(tool, template).lower()].append(slot)
            return dict(slots)

        self._changes = catalogue.changes
        self._slots = catalogue.base.derived(("registered names", template), undrafted)
        self._drafted = {
            slot: registered_name(draft.tool, template).lower()
            for slot, draft in catalogue.changes.items()
            if not draft.removed
        }

    def equal_to(self, text: str) -> list[int]:
        kept = [slot for slot in self._slots.get(text, ()) if slot not in self._changes]
        return kept + [slot for slot, name in self._drafted.items() if name == text]

    def containing(self, text: str) -> list[int]:
        found = (slot for name in self._slots if text in name for slot in self._slots[name])
        kept = [slot for slot in found if slot not in self._changes]
        return kept + [slot for slot, name in self._drafted.items() if text in name]
