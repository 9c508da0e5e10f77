"""What differs between two versions of a catalogue."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from typing import NamedTuple

from toolsift.catalogue.tool import Tool
from toolsift.io.json_text import compact

KINDS = ("added", "removed", "renamed", "reworded", "inputs changed")
_ALIKE = 0.7
_MOST_COMPARISONS = 250_000


class ToolChange(NamedTuple):
    old: Tool | None
    new: Tool | None

    @property
    def tool(self) -> Tool:
        tool = self.new or self.old
        assert tool is not None
        return tool

    @property
    def kinds(self) -> list[str]:
        old, new = self
        if old is None or new is None:
            return ["added" if new else "removed"]
        differs = (old.name != new.name, old.description != new.description, bool(self.inputs))
        return [kind for kind, is_so in zip(KINDS[2:], differs, strict=True) if is_so]

    @property
    def inputs(self) -> list[str]:
        """How the inputs changed, as short phrases."""
        old, new = self
        if old is None or new is None or old.input_schema == new.input_schema:
            return []
        before, after = old.parameters, new.parameters
        phrases = [f"{name} added" for name in after if name not in before]
        phrases += [f"{name} removed" for name in before if name not in after]
        for name in filter(before.__contains__, after):
            was, now = (tool.with_parameter_descriptions({name: ""}).input_schema for tool in (old, new))
            if before[name] != after[name]:
                phrases.append(f"{name} reworded")
            if was["properties"][name] != now["properties"][name]:
                phrases.append(f"{name} has another schema")
            if _requires(old, name) != _requires(new, name):
                phrases.append(f"{name} is now {'required' if _requires(new, name) else 'optional'}")
        return phrases or ["the schema changed"]


def _requires(tool: Tool, name: str) -> bool:
    required = tool.input_schema.get("required")
    return isinstance(required, list) and name in required


def changes_between(old: Iterable[Tool], new: Iterable[Tool]) -> list[ToolChange]:
    """In the new version's order, with the removed tools last."""
    unpaired, new = dict.fromkeys(old), list(new)
    origins: dict[Tool, Tool] = {}

    def pair_by(key: Callable[[Tool], Hashable]) -> None:
        candidates = defaultdict(list)
        for tool in unpaired:
            candidates[key(tool)].append(tool)
        for tool in new:
            if tool not in origins and key(tool) and candidates[key(tool)]:
                origins[tool] = candidates[key(tool)].pop(0)
                del unpaired[origins[tool]]

    pair_by(lambda tool: (tool.source, tool.name))
    pair_by(lambda tool: tool.name)
    pair_by(lambda tool: tool.description and (tool.description, compact(tool.input_schema)))
    _pair_alike(unpaired, [tool for tool in new if tool not in origins], origins)
    changes = [ToolChange(origins.get(tool), tool) for tool in new] + [ToolChange(tool, None) for tool in unpaired]
    return [change for change in changes if change.kinds]


def _pair_alike(old: dict[Tool, None], new: list[Tool], origins: dict[Tool, Tool]) -> None:
    """A tool that went and one that came are a rename if they mostly share their words and inputs."""
    if len(old) * len(new) > _MOST_COMPARISONS:
        return
    words = {tool: {*tool.description.casefold().split(), *tool.parameters} for tool in (*old, *new)}
    pairs = [
        (len(words[was] & words[now]) / len(words[was] | words[now]), was, now)
        for was in old
        for now in new
        if was.description and now.description and words[was]
    ]
    for likeness, was, now in sorted(pairs, key=lambda pair: -pair[0]):
        if likeness >= _ALIKE and was in old and now not in origins:
            origins[now] = was
            del old[was]


def summary_of(changes: Iterable[ToolChange]) -> str:
    kinds = [kind for change in changes for kind in change.kinds]
    counts = (f"{kinds.count(kind):,} {'with ' * (kind == KINDS[-1])}{kind}" for kind in KINDS if kind in kinds)
    return ", ".join(counts) or "no changes"
