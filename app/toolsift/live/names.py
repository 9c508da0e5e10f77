"""What each tool is called: in transcripts, and in front of the model."""

import re
from collections import Counter

from toolsift.catalogue.drafts import DraftedCatalogue

BRIDGE_NAMES = ("tool_search", "tool_describe", "tool_call")
# What OpenAI, Anthropic and Gemini all accept.
_LONGEST = 64
_ALLOWED = re.compile(rf"[A-Za-z_][A-Za-z0-9_-]{{0,{_LONGEST - 1}}}")


class ToolNames:
    """Both are the tool's own name, unless that is forbidden or is not its alone."""

    def __init__(self, catalogue: DraftedCatalogue) -> None:
        removed = set(catalogue.removed)
        tools = {slot: catalogue.tool(slot) for slot in range(catalogue.slots) if slot not in removed}
        uses = Counter([*BRIDGE_NAMES, *(tool.name for tool in tools.values())])
        self.recorded = {
            slot: tool.name if uses[tool.name] == 1 else f"{tool.source}/{tool.name}" for slot, tool in tools.items()
        }
        # Names that can stay are claimed first, so that a mended one never displaces them.
        self.slots = {name: slot for slot, name in self.recorded.items() if _ALLOWED.fullmatch(name)}
        self.shown = {slot: name for name, slot in self.slots.items()}
        tried: Counter[str] = Counter()
        for slot, own in self.recorded.items():
            if slot not in self.shown:
                name = stem = mended(own)
                while name in self.slots or name in BRIDGE_NAMES:
                    tried[stem] += 1
                    suffix = f"_{tried[stem] + 1}"
                    name = stem[: _LONGEST - len(suffix)] + suffix
                self.slots[name], self.shown[slot] = slot, name


def mended(name: str) -> str:
    name = re.sub(r"[^A-Za-z0-9_-]", "_", name)
    return (name if re.match(r"[A-Za-z_]", name) else f"_{name}")[:_LONGEST]
