"""The three tools through which a model reaches deferred ones, with the arguments and results of Hermes' own."""

from collections.abc import Collection
from functools import cached_property
from typing import Any

from toolsift.live.stock import Stock
from toolsift.ranking.profile import Profile
from toolsift.ranking.ranker import Ranker

_MOST_MATCHES = 20
_DESCRIPTION_LENGTH = 400


class Bridge:
    def __init__(self, stock: Stock, profile: Profile, core: Collection[int]) -> None:
        self._stock, self._profile, self._core = stock, profile, core
        self.deferred = len(stock.slots) - len(core)

    @cached_property
    def _ranker(self) -> Ranker:
        return self._stock.ranker(self._profile, without=self._core)

    def search(self, query: str, limit: Any = None) -> list[int]:
        try:
            top = min(max(int(limit), 1), _MOST_MATCHES)
        except (TypeError, ValueError, OverflowError):
            top = self._profile.top
        return self._ranker.select(query, top).sent

    def matches(self, query: str, slots: list[int]) -> dict[str, Any]:
        matches = [
            {
                "name": self._stock.names.shown[slot],
                "source": "mcp",
                "source_name": f"mcp-{tool.source}",
                "description": tool.description[:_DESCRIPTION_LENGTH],
            }
            for slot, tool in zip(slots, map(self._stock.catalogue.tool, slots), strict=True)
        ]
        return {"query": query, "total_available": self.deferred, "matches": matches}

    def describe(self, slot: int) -> dict[str, Any]:
        function = self._stock.definitions[slot]["function"]
        return {key: function.get(key, "") for key in ("name", "description", "parameters")}


def bridge_definitions(deferred: int, top: int) -> list[dict[str, Any]]:
    name = {"type": "string", "description": "The tool's exact name, as tool_search returned it."}
    return [
        _function(
            "tool_search",
            f"Search {deferred} more tools that are loaded on demand. Returns the name and description of the best "
            "matches. Follow with tool_describe for a tool's parameters, then tool_call to run it. "
            "Tools that are already listed need no search.",
            ["query"],
            query={"type": "string", "description": "Keywords for the capability that you need."},
            limit={"type": "integer", "description": f"The most matches to return. The default is {top}."},
        ),
        _function(
            "tool_describe",
            "Get the full parameter schema of a tool that tool_search returned. Use it before tool_call.",
            ["name"],
            name=name,
        ),
        _function(
            "tool_call",
            "Run a tool that tool_search returned, with arguments that match its schema.",
            ["name", "arguments"],
            name=name,
            arguments={"type": "object", "description": "The tool's arguments.", "additionalProperties": True},
        ),
    ]


def _function(name: str, description: str, required: list[str], /, **properties: object) -> dict[str, Any]:
    parameters = {"type": "object", "properties": properties, "required": required}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}
