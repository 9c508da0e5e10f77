"""One version of the catalogue, made ready for all the runs that use it."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from toolsift.catalogue.drafts import DraftedCatalogue, Drafts
from toolsift.lint.cost import form_of
from toolsift.live.names import ToolNames
from toolsift.ranking.profile import Profile
from toolsift.ranking.ranker import Ranker
from toolsift.suite.references import slot_of


def fingerprint(values: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for value in values:
        digest.update(json.dumps(value, default=str).encode())
    return digest.hexdigest()[:16]


class Stock:
    def __init__(self, drafted: DraftedCatalogue, *, original: bool = False) -> None:
        self._drafted = drafted
        self.catalogue = catalogue = DraftedCatalogue(drafted.base) if original else drafted
        self.names = ToolNames(catalogue)
        self.slots = list(self.names.recorded)
        self.fingerprint = fingerprint((tool.source, tool.definition) for tool in map(catalogue.tool, self.slots))
        self.definitions: dict[int, dict[str, Any]] = {
            slot: form_of(replace(catalogue.tool(slot), name=self.names.shown[slot]), "openai-chat")
            for slot in self.slots
        }

    def slot(self, reference: str) -> int | None:
        """A case may use either version's name for a tool, and the slot is the same in both."""
        slot = slot_of(self._drafted, reference)
        return slot if slot in self.names.recorded else None

    def recorded(self, references: Iterable[str]) -> tuple[str, ...]:
        return tuple(name if (slot := self.slot(name)) is None else self.names.recorded[slot] for name in references)

    def ranker(self, profile: Profile, without: Iterable[int] = ()) -> Ranker:
        """A host indexes only what it defers, so core tools must not count in its statistics."""
        hidden = (replace(self.catalogue.draft(slot), removed=True) for slot in without)
        return Ranker(DraftedCatalogue(self.catalogue.base, Drafts([*self.catalogue.drafts, *hidden])), profile)
