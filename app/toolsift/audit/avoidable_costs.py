"""The costs that are large enough to be problems: heavy tools, output schemas, and text or schemas that repeat."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from toolsift.audit.costs import ServerCost
from toolsift.audit.problem import AuditProblem, Urgency, subject_of
from toolsift.audit.scope import AuditScope
from toolsift.catalogue.tokens import estimate
from toolsift.catalogue.tool import Tool
from toolsift.lint.cost import breakdown, output_tokens
from toolsift.lint.rule import Severity
from toolsift.text.wording import quoted, roughly, shortened

_HEAVY_TOOL_TOKENS = 1000
# Repeats count from this share of what they are part of. Nothing counts below this many tokens.
_LARGE_SHARE = 0.4
_FEWEST_TOKENS = 200
# From here on it is a warning.
_MANY_TOKENS = 2000


class _AvoidableCost(NamedTuple):
    """A problem in the making. `tokens` is what each tool could save, and `summary` follows the tools' names."""

    cause: str
    tokens: Mapping[Tool, int]
    summary: str
    example: str
    why: str
    remedy: str


def cost_problems(scope: AuditScope, servers: Sequence[ServerCost]) -> Iterator[AuditProblem]:
    slots = {scope.catalogue.tool(slot): slot for slot in scope.my_slots}
    tools = list(slots)
    repeated = _repeats_in_a_tool(servers)
    # A tool that is heavy with repeats has been told of, with a better remedy.
    others = [tool for tool in tools if not (repeated and tool in repeated.tokens)]
    costs = _heavy_tools(others), _output_schemas(tools), _repeats_across_tools(servers), _boilerplate(servers)
    for cost in filter(None, (*costs, repeated)):
        heaviest_first = [slots[tool] for tool, _ in Counter(cost.tokens).most_common()]
        severity: Severity = "warning" if sum(cost.tokens.values()) >= _MANY_TOKENS else "advice"
        summary = f"{subject_of(scope, heaviest_first)}: {cost.summary}"
        yield AuditProblem(
            "cost", cost.cause, severity, Urgency.COST, summary, cost.example, cost.why, cost.remedy, heaviest_first
        )


def _heavy_tools(tools: Sequence[Tool]) -> _AvoidableCost | None:
    excess = {tool: over for tool in tools if (over := tool.estimated_tokens - _HEAVY_TOOL_TOKENS) > 0}
    if not excess:
        return None
    tool = max(excess, key=excess.__getitem__)
    cost = breakdown(tool)
    return _AvoidableCost(
        "heavy-tools",
        excess,
        f"the definition takes more than {_HEAVY_TOOL_TOKENS:,} tokens",
        f"{tool.name}: {cost.description:,} tokens of description, and {cost.schema:,} of input schema.",
        "It is paid for whenever the tool is sent, and a host that searches ranks a long text lower.",
        "Keep what the model needs to choose and call the tool. Return the rest from a tool, or in its errors.",
    )


def _output_schemas(tools: Sequence[Tool]) -> _AvoidableCost | None:
    heavy = {
        tool: size for tool in tools if (size := output_tokens(tool)) >= max(_FEWEST_TOKENS, tool.estimated_tokens)
    }
    if not heavy:
        return None
    tool = max(heavy, key=heavy.__getitem__)
    return _AvoidableCost(
        "output-schemas",
        heavy,
        f"the output schema is most of the size, at {roughly(sum(heavy.values()))} tokens in all",
        f"{tool.name}: {heavy[tool]:,} tokens of output schema, and {tool.estimated_tokens:,} for the rest.",
        "Every client downloads it, and a host that shows it to the model, as code modes do, pays for it.",
        "Drop the descriptions of fields that explain themselves, or the schema if no client reads it.",
    )


def _is_large(tokens: int, whole: int) -> bool:
    return tokens >= max(_FEWEST_TOKENS, whole * _LARGE_SHARE)


def _repeats_in_a_tool(servers: Sequence[ServerCost]) -> _AvoidableCost | None:
    repeats = [repeat for server in servers for repeat in server.repeats if not repeat.is_output]
    spare: Counter[Tool] = Counter()
    for repeat in repeats:
        spare.update({tool: repeat.tokens * (times - 1) for tool, times in repeat.copies.items()})
    large = {tool: tokens for tool, tokens in spare.items() if _is_large(tokens, tool.estimated_tokens)}
    if not large:
        return None
    tool = max(large, key=large.__getitem__)
    repeat = max(repeats, key=lambda each: each.tokens * (each.copies[tool] - 1))
    return _AvoidableCost(
        "repeated-in-tool",
        large,
        f"a part of the schema is repeated, at {roughly(sum(large.values()))} tokens in all",
        f"{tool.name}: {repeat.label} is written {repeat.copies[tool]:,} times, at {repeat.tokens:,} tokens each.",
        "Each copy is paid for whenever the tool is sent.",
        "Write the part once under $defs, and refer to it with $ref.",
    )


def _repeats_across_tools(servers: Sequence[ServerCost]) -> _AvoidableCost | None:
    repeats = []
    spare = whole = 0
    for server in servers:
        shared = [repeat for repeat in server.repeats if len(repeat.copies) > 1 and not repeat.is_output]
        tokens = sum(repeat.tokens * (len(repeat.copies) - 1) for repeat in shared)
        if tokens >= _MANY_TOKENS and _is_large(tokens, server.definitions):
            repeats += shared
            spare, whole = spare + tokens, whole + server.definitions
    if not repeats:
        return None
    carried: Counter[Tool] = Counter()
    for repeat in repeats:
        carried.update(dict.fromkeys(repeat.copies, repeat.tokens))
    return _AvoidableCost(
        "repeated-across-tools",
        carried,
        f"{spare / whole:.0%} of {roughly(whole)} tokens are parts of schemas that another tool repeats",
        f"{repeats[0].label} is written {repeats[0].where}, at {repeats[0].tokens:,} tokens each.",
        "Tools cannot share a part, so a host that sends every tool pays for each copy on every turn.",
        "Leave out the $defs that a tool does not use, and say long explanations once, in the server’s instructions.",
    )


def _boilerplate(servers: Sequence[ServerCost]) -> _AvoidableCost | None:
    sentences = {sentence: tools for server in servers for sentence, tools in server.boilerplate.items()}
    carried: Counter[Tool] = Counter()
    for sentence, tools in sentences.items():
        carried.update(dict.fromkeys(tools, estimate(sentence)))
    if carried.total() < _FEWEST_TOKENS:
        return None
    sentence = max(sentences, key=lambda each: len(each) * len(sentences[each]))
    return _AvoidableCost(
        "boilerplate",
        carried,
        f"the descriptions repeat the same sentences, at {roughly(carried.total())} tokens in all",
        f"{len(sentences[sentence]):,} descriptions say {quoted(shortened(sentence, 140))}",
        "Each copy is paid for, makes its tool read like the others, and lowers its rank where length counts.",
        "Say it once, in the server’s instructions, or on the one input that it is about.",
    )
