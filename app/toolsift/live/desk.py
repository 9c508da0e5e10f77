"""Answers a model's tool calls, and keeps the record of them. No real tool is ever called."""

import asyncio
import json
from typing import Any

from toolsift import limits
from toolsift.errors import ReadError
from toolsift.io.json_text import check_nesting, compact
from toolsift.lint.arguments import argument_errors
from toolsift.live.bridge import Bridge, bridge_definitions
from toolsift.live.names import BRIDGE_NAMES
from toolsift.live.replies import ToolCall
from toolsift.live.stock import Stock
from toolsift.live.transcript import Call, Mode, Step
from toolsift.ranking.profile import Profile
from toolsift.suite.case import Case

_NEUTRAL = {"ok": True}
_LONGEST_ARGUMENT = 300
_MOST_ERRORS = 5


class Desk:
    def __init__(self, stock: Stock, case: Case, mode: Mode, profile: Profile) -> None:
        self._stock, self._names = stock, stock.names
        self._results = {stock.slot(name): result for name, result in case.results.items()}
        core = list(dict.fromkeys(slot for name in case.core if (slot := stock.slot(name)) is not None))
        self._bridge = Bridge(stock, profile, core) if mode == "enabled" else None
        slots = core if self._bridge else stock.slots
        if mode == "ranked" and not (selection := stock.ranker(profile).select(case.prompt, case.top)).fallback:
            slots = list(dict.fromkeys([*core, *selection.sent]))
        self._direct = set(slots)
        self.offered = None if slots is stock.slots else tuple(self._names.recorded[slot] for slot in slots)
        self.tools = [stock.definitions[slot] for slot in slots]
        if self._bridge:
            self.tools += bridge_definitions(self._bridge.deferred, profile.top)
        self.steps: list[Step] = []
        self.bridge_calls: list[Call] = []
        # Only those that a real tool would have accepted. The others are among the steps.
        self.underlying_calls: list[Call] = []

    async def answer(self, call: ToolCall, iteration: int) -> str:
        args, fault = parsed_arguments(call.arguments)
        if self._bridge and call.name in BRIDGE_NAMES:
            self.bridge_calls.append(Call(name=call.name, args=_cut(args)))
            if call.name == "tool_search":
                step = self._search(self._bridge, args, fault)
            else:
                step = await self._reach(self._bridge, call.name, args, fault)
        elif (slot := self._names.slots.get(call.name)) is not None and slot in self._direct:
            step = await self._call(slot, args, fault)
        elif slot is not None and self._bridge:
            fault = f"{call.name} is not loaded. Run it through tool_call."
            step = Step(kind="invented", name=self._names.recorded[slot], args=args, fault=fault)
        else:
            name = call.name if slot is None else self._names.recorded[slot]
            step = Step(kind="invented", name=name, args=args, fault=f"There is no tool called '{call.name}'.")
        result = compact({"error": step.fault}) if step.fault else step.result
        self.steps.append(step.model_copy(update={"iteration": iteration, "result": result, "args": _cut(step.args)}))
        return result

    def _search(self, bridge: Bridge, args: dict[str, Any], fault: str) -> Step:
        query = args.get("query")
        if fault or not isinstance(query, str) or not (query := query.strip()[: limits.PROMPT_CHARACTERS]):
            return Step(kind="search", name="tool_search", args=args, fault=fault or "query is required, as text.")
        slots = bridge.search(query, args.get("limit"))
        found, result = tuple(self._names.recorded[slot] for slot in slots), compact(bridge.matches(query, slots))
        return Step(kind="search", name="tool_search", args=args, queries=(query,), found=found, result=result)

    async def _reach(self, bridge: Bridge, through: str, args: dict[str, Any], fault: str) -> Step:
        """tool_describe and tool_call, which both name a deferred tool."""
        describing = through == "tool_describe"
        name = str(args.get("name") or "").strip()
        step = Step(kind="describe" if describing else "call", name=through, args=args)
        if fault or not name or name in BRIDGE_NAMES:
            fault = fault or (f"{name} is a bridge tool. Call it directly." if name else "name is required.")
            return step.model_copy(update={"fault": fault})
        if (slot := self._names.slots.get(name)) is None:
            fault = f"There is no tool called '{name}'. Use tool_search to find one."
            return Step(kind="invented", name=name, args=args, fault=fault)
        step = step.model_copy(update={"name": self._names.recorded[slot]})
        if slot in self._direct:
            return step.model_copy(update={"fault": f"{name} is not a deferred tool. Call it directly."})
        if describing:
            return step.model_copy(update={"result": compact(bridge.describe(slot))})
        inner = args.get("arguments")
        text = inner if isinstance(inner, str) else "" if inner is None else compact(inner)
        return await self._call(slot, *parsed_arguments(text))

    async def _call(self, slot: int, args: dict[str, Any], fault: str) -> Step:
        name, schema = self._names.recorded[slot], self._stock.catalogue.tool(slot).input_schema
        # An awkward schema can take a second to apply.
        if not fault and (errors := await asyncio.to_thread(argument_errors, schema, args)):
            each = (f"{'.'.join(map(str, path))}: {text}" if path else text for path, text in errors[:_MOST_ERRORS])
            fault = f"Invalid arguments: {'; '.join(each)}"
        if fault:
            return Step(kind="call", name=name, args=args, fault=fault)
        self.underlying_calls.append(Call(name=name, args=_cut(args)))
        result = self._results.get(slot, _NEUTRAL)
        text = result if isinstance(result, str) else json.dumps(result, ensure_ascii=False, default=str)
        return Step(kind="call", name=name, args=args, result=text)


def parsed_arguments(text: str) -> tuple[dict[str, Any], str]:
    """The arguments, and what is wrong with them. Strictly JSON, since a real host would be strict."""
    try:
        check_nesting(text)
        value = json.loads(text.strip() or "{}", parse_constant=_refuse)
    except (ValueError, RecursionError, ReadError) as error:
        return {"_raw": text}, f"The arguments are not valid JSON: {error}"
    return (value, "") if isinstance(value, dict) else ({"_raw": text}, "The arguments must be a JSON object.")


def _refuse(constant: str) -> None:
    raise ValueError(f"{constant} is not a number")


def _cut(args: dict[str, Any]) -> dict[str, Any]:
    return {
        key: f"{value[:_LONGEST_ARGUMENT]}… [{len(value) - _LONGEST_ARGUMENT} more characters]"
        if isinstance(value, str) and len(value) > _LONGEST_ARGUMENT
        else value
        for key, value in args.items()
    }
