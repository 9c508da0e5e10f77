"""Plays the host in a live run: offers tools to the model and answers its calls. No real tool is ever called."""

import asyncio
import json
from collections.abc import Collection
from functools import cached_property
from typing import Any

from toolsift import limits
from toolsift.errors import ReadError
from toolsift.io.json_text import check_nesting, compact
from toolsift.lint.arguments import argument_errors
from toolsift.live.client import ToolCall, arguments_text
from toolsift.live.toolset import BRIDGE_NAMES, Toolset
from toolsift.live.transcript import Mode, RecordedCall, TranscriptStep, shortened_arguments
from toolsift.ranking.profile import Profile
from toolsift.ranking.ranker import Ranker
from toolsift.suite.case import Case

_MOST_MATCHES = 20
_DESCRIPTION_LENGTH = 400
_DEFAULT_RESULT = {"ok": True}
_MOST_ERRORS = 5


class SearchBridge:
    """Answers tool_search and tool_describe for the tools that are deferred, with the results of Hermes' own."""

    def __init__(self, toolset: Toolset, profile: Profile, core: Collection[int]) -> None:
        self._toolset = toolset
        self._profile = profile
        self._core = core
        self.deferred = len(set(toolset.slots).difference(core, toolset.registry(profile).dropped))

    @cached_property
    def _ranker(self) -> Ranker:
        return self._toolset.ranker(self._profile, without=self._core)

    def search(self, query: str, limit: Any = None) -> list[int]:
        try:
            top = min(max(int(limit), 1), max(_MOST_MATCHES, self._profile.top))
        except (TypeError, ValueError, OverflowError):
            top = self._profile.top
        return self._ranker.select(query, top).sent

    def matches(self, query: str, slots: list[int]) -> dict[str, Any]:
        matches = [
            {
                "name": self._toolset.names.shown[slot],
                "source": "mcp",
                "source_name": f"mcp-{tool.source}",
                "description": tool.description[:_DESCRIPTION_LENGTH],
            }
            for slot, tool in zip(slots, map(self._toolset.catalogue.tool, slots), strict=True)
        ]
        return {"query": query, "total_available": self.deferred, "matches": matches}

    def describe(self, slot: int) -> dict[str, Any]:
        function = self._toolset.definitions[slot]["function"]
        return {key: function.get(key, "") for key in ("name", "description", "parameters")}


def _bridge_definitions(deferred: int, top: int) -> list[dict[str, Any]]:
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


class SimulatedHost:
    """The host of one run. `tools` is what it offers the model, and `steps` is the record of the model's calls."""

    def __init__(self, toolset: Toolset, case: Case, mode: Mode, profile: Profile) -> None:
        self._toolset = toolset
        self._names = toolset.names
        self._results = {toolset.slot(name): result for name, result in case.results.items()}
        core = [slot for slot in dict.fromkeys(map(toolset.slot, case.core)) if slot is not None]
        if mode in ("enabled", "ranked"):
            core += sorted(toolset.registry(profile).up_front.difference(core))
        self._bridge = SearchBridge(toolset, profile, core) if mode == "enabled" else None

        slots = toolset.slots
        if mode == "enabled":
            slots = core
        elif mode == "ranked":
            selection = toolset.ranker(profile).select(case.prompt, case.top)
            if not selection.fallback:
                slots = list(dict.fromkeys([*core, *selection.sent]))
        self._offered_slots = set(slots)
        # None if the model has every tool.
        self.offered = None if slots is toolset.slots else tuple(self._names.recorded[slot] for slot in slots)
        self.tools = [toolset.definitions[slot] for slot in slots]
        if self._bridge:
            self.tools += _bridge_definitions(self._bridge.deferred, profile.top)

        self.steps: list[TranscriptStep] = []
        self.bridge_calls: list[RecordedCall] = []
        # Only those that a real tool would have accepted. The others are among the steps.
        self.underlying_calls: list[RecordedCall] = []

    async def answer(self, call: ToolCall, iteration: int) -> str:
        args, fault = parsed_arguments(call.arguments)
        slot = self._names.slots.get(call.name)
        if self._bridge and call.name in BRIDGE_NAMES:
            self.bridge_calls.append(RecordedCall(name=call.name, args=shortened_arguments(args)))
            if call.name == "tool_search":
                step = self._search(self._bridge, args, fault)
            else:
                step = await self._describe_or_call(self._bridge, call.name, args, fault)
        elif slot is not None and slot in self._offered_slots:
            step = await self._call(slot, args, fault)
        elif slot is not None and self._bridge:
            fault = f"{call.name} is not loaded. Run it through tool_call."
            step = TranscriptStep(kind="invented", name=self._names.recorded[slot], args=args, fault=fault)
        else:
            name = call.name if slot is None else self._names.recorded[slot]
            step = TranscriptStep(
                kind="invented", name=name, args=args, fault=f"There is no tool called '{call.name}'."
            )
        result = compact({"error": step.fault}) if step.fault else step.result
        self.steps.append(
            step.model_copy(update={"iteration": iteration, "result": result, "args": shortened_arguments(step.args)})
        )
        return result

    def _search(self, bridge: SearchBridge, args: dict[str, Any], fault: str) -> TranscriptStep:
        given = args.get("query")
        query = given.strip()[: limits.PROMPT_CHARACTERS] if isinstance(given, str) else ""
        if fault or not query:
            return TranscriptStep(
                kind="search", name="tool_search", args=args, fault=fault or "query is required, as text."
            )
        slots = bridge.search(query, args.get("limit"))
        found = tuple(self._names.recorded[slot] for slot in slots)
        result = compact(bridge.matches(query, slots))
        return TranscriptStep(
            kind="search", name="tool_search", args=args, queries=(query,), found=found, result=result
        )

    async def _describe_or_call(
        self, bridge: SearchBridge, bridge_tool: str, args: dict[str, Any], fault: str
    ) -> TranscriptStep:
        """tool_describe and tool_call, which both name a deferred tool."""
        describing = bridge_tool == "tool_describe"
        name = str(args.get("name") or "").strip()
        step = TranscriptStep(kind="describe" if describing else "call", name=bridge_tool, args=args)
        if fault or not name:
            return step.model_copy(update={"fault": fault or "name is required."})
        if name in BRIDGE_NAMES:
            return step.model_copy(update={"fault": f"{name} is a bridge tool. Call it directly."})
        slot = self._names.slots.get(name)
        if slot is None:
            fault = f"There is no tool called '{name}'. Use tool_search to find one."
            return TranscriptStep(kind="invented", name=name, args=args, fault=fault)
        step = step.model_copy(update={"name": self._names.recorded[slot]})
        if slot in self._offered_slots:
            return step.model_copy(update={"fault": f"{name} is not a deferred tool. Call it directly."})
        if describing:
            return step.model_copy(update={"result": compact(bridge.describe(slot))})
        inner_args, fault = parsed_arguments(arguments_text(args.get("arguments")))
        return await self._call(slot, inner_args, fault)

    async def _call(self, slot: int, args: dict[str, Any], fault: str) -> TranscriptStep:
        name = self._names.recorded[slot]
        if not fault:
            # An awkward schema can take a second to apply.
            fault = await asyncio.to_thread(_schema_fault, self._toolset.catalogue.tool(slot).input_schema, args)
        if fault:
            return TranscriptStep(kind="call", name=name, args=args, fault=fault)
        self.underlying_calls.append(RecordedCall(name=name, args=shortened_arguments(args)))
        result = self._results.get(slot, _DEFAULT_RESULT)
        text = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False, default=str)
        return TranscriptStep(kind="call", name=name, args=args, result=text)


def _schema_fault(schema: Any, args: dict[str, Any]) -> str:
    """Why a real tool would refuse the arguments, or nothing."""
    faults = []
    for path, message in argument_errors(schema, args)[:_MOST_ERRORS]:
        place = ".".join(map(str, path))
        faults.append(f"{place}: {message}" if path else message)
    return f"Invalid arguments: {'; '.join(faults)}" if faults else ""


def parsed_arguments(text: str) -> tuple[dict[str, Any], str]:
    """The arguments, and what is wrong with them. Strictly JSON, since a real host would be strict."""
    try:
        check_nesting(text)
        value = json.loads(text.strip() or "{}", parse_constant=_refuse_constant)
    except (ValueError, RecursionError, ReadError) as error:
        return {"_raw": text}, f"The arguments are not valid JSON: {error}"
    if not isinstance(value, dict):
        return {"_raw": text}, "The arguments must be a JSON object."
    return value, ""


def _refuse_constant(constant: str) -> None:
    raise ValueError(f"{constant} is not a number")
