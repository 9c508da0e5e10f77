"""One version of the catalogue as a live run uses it: the tools' names, their definitions and their ranker."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from toolsift.catalogue.drafts import DraftedCatalogue, Drafts
from toolsift.lint.cost import form_of
from toolsift.ranking.profile import Profile
from toolsift.ranking.ranker import Ranker
from toolsift.ranking.registry import Registry
from toolsift.suite.evaluation import slot_of

BRIDGE_NAMES = ("tool_search", "tool_describe", "tool_call")
# What OpenAI, Anthropic and Gemini all accept.
_LONGEST_NAME = 64
_VALID_NAME = re.compile(rf"[A-Za-z_][A-Za-z0-9_-]{{0,{_LONGEST_NAME - 1}}}")


class ToolNames:
    """What each slot's tool is called in transcripts (`recorded`) and to the model (`shown`).

    Both are the tool's own name, unless providers forbid that or another tool has it. `slots` is `shown` reversed.
    """

    def __init__(self, catalogue: DraftedCatalogue) -> None:
        removed = set(catalogue.removed)
        tools = {slot: catalogue.tool(slot) for slot in range(catalogue.slot_count) if slot not in removed}
        uses = Counter([*BRIDGE_NAMES, *(tool.name for tool in tools.values())])
        self.recorded = {
            slot: tool.name if uses[tool.name] == 1 else f"{tool.source}/{tool.name}" for slot, tool in tools.items()
        }
        # Names that can stay are claimed first, so that a changed one never displaces them.
        self.slots = {name: slot for slot, name in self.recorded.items() if _VALID_NAME.fullmatch(name)}
        self.shown = {slot: name for name, slot in self.slots.items()}
        tried: Counter[str] = Counter()
        for slot, own in self.recorded.items():
            if slot not in self.shown:
                name = stem = valid_name(own)
                while name in self.slots or name in BRIDGE_NAMES:
                    tried[stem] += 1
                    suffix = f"_{tried[stem] + 1}"
                    name = stem[: _LONGEST_NAME - len(suffix)] + suffix
                self.slots[name] = slot
                self.shown[slot] = name


def valid_name(name: str) -> str:
    name = re.sub(r"[^A-Za-z0-9_-]", "_", name)
    if not re.match(r"[A-Za-z_]", name):
        name = f"_{name}"
    return name[:_LONGEST_NAME]


def fingerprint(values: Iterable[object]) -> str:
    digest = hashlib.sha256()
    for value in values:
        digest.update(json.dumps(value, default=str).encode())
    return digest.hexdigest()[:16]


class Toolset:
    """The drafts or the originals, made ready once by the plan for all the runs that use them."""

    def __init__(self, drafted: DraftedCatalogue, *, original: bool = False) -> None:
        self._drafted = drafted
        catalogue = DraftedCatalogue(drafted.base) if original else drafted
        self.catalogue = catalogue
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
        """The names by which a transcript knows these tools. One that this version lacks stays as it is."""
        names = []
        for reference in references:
            slot = self.slot(reference)
            names.append(reference if slot is None else self.names.recorded[slot])
        return tuple(names)

    def registry(self, profile: Profile) -> Registry:
        return Registry(self.catalogue, profile)

    def ranker(self, profile: Profile, without: Iterable[int] = ()) -> Ranker:
        """A host indexes only what it defers, so core tools must not count in its statistics."""
        hidden = (replace(self.catalogue.draft(slot), removed=True) for slot in without)
        return Ranker(DraftedCatalogue(self.catalogue.base, Drafts([*self.catalogue.drafts, *hidden])), profile)
