"""The command `toolsift cost`."""

from collections.abc import Iterable
from typing import Annotated, Any

import typer

from toolsift.audit.costs import Costs, cost_steps
from toolsift.audit.scope import AuditScope
from toolsift.catalogue.tool import Tool
from toolsift.cli import options
from toolsift.cli.output import print_json, print_table, say, warn, warn_of
from toolsift.lint.cost import PROVIDERS, Cost, breakdown, check_provider, form_of, output_tokens
from toolsift.project.auditing import audit_scope
from toolsift.runtime.steps import run_to_end
from toolsift.text.wording import plural

_ROWS = 20
_REPEATS = 5
_HOST_FIGURES = ("≈ Up front", "≈ Per search")
_FIGURES = ("≈ Tokens", "Name", "Description", "Schema")

Top = Annotated[
    int | None,
    options.option("--top", "N", f"Only the N heaviest tools. The table has {_ROWS}, and JSON has all.", min=1),
]
Budget = Annotated[
    int | None,
    options.option("--budget", "TOKENS", "Exit with 1 if the total for your tools is more than this.", min=0),
]
Provider = Annotated[
    str | None, options.option("--as", "PROVIDER", f"Print the definitions in the form of: {', '.join(PROVIDERS)}.")
]


def command(
    sources: options.SourceArguments,
    as_json: options.AsJson = False,
    top: Top = None,
    provider: Provider = None,
    budget: Budget = None,
    mine: options.MySources = None,
    hosts: options.HostNames = None,
) -> None:
    """Estimate the tokens that your tools take, or print them in a provider's form."""
    if provider is not None:
        check_provider(provider)
    scope = audit_scope(sources.open(hosts=hosts, mine=mine))
    drafted = scope.catalogue
    warn_of(drafted.applied.problems)
    tools = [drafted.tool(slot) for slot in scope.my_slots]
    heaviest = sorted(tools, key=lambda tool: -tool.estimated_tokens)[:top]
    total = _total_cost(tools)
    if provider is not None:
        print_json([form_of(tool, provider) for tool in (heaviest if top else tools)])
    elif as_json:
        print_json(_report_json(scope, total, heaviest) | {"budget": budget})
    else:
        _print_report(scope, total, heaviest[: top or _ROWS])
    if budget is not None and total.total > budget:
        warn(f"≈{total.total:,} tokens is {total.total - budget:,} over the budget of {budget:,}.")
        raise typer.Exit(1)


def _total_cost(tools: Iterable[Tool]) -> Cost:
    costs = [breakdown(tool) for tool in tools]
    return Cost(
        name=sum(cost.name for cost in costs),
        description=sum(cost.description for cost in costs),
        schema=sum(cost.schema for cost in costs),
    )


def _report_json(scope: AuditScope, total: Cost, shown: list[Tool]) -> dict[str, Any]:
    costs = run_to_end(cost_steps(scope))
    return {
        "estimate": True,
        "tool_count": len(scope.my_slots),
        "tokens": _cost_json(total, costs.output_schemas) | {"instructions": costs.instructions},
        "change": scope.catalogue.token_change,
        "tools": [
            {"name": tool.name, "source": tool.source, "tokens": _cost_json(breakdown(tool), output_tokens(tool))}
            for tool in shown
        ],
        "repeats": [
            {
                "part": each.label,
                "in_output": each.is_output,
                "times": each.times,
                "tokens": each.tokens,
                "tools": [{"name": tool.name, "source": tool.source} for tool in each.copies],
            }
            for each in costs.repeats
        ],
        "hosts": [
            {
                "host": each.host.id,
                "searching": each.is_searching,
                "up_front": each.up_front,
                "per_search": each.per_search,
            }
            for each in costs.hosts
        ],
    }


def _cost_json(cost: Cost, output_schema: int) -> dict[str, int]:
    return {"total": cost.total, **cost._asdict(), "output_schema": output_schema}


def _print_report(scope: AuditScope, total: Cost, shown: list[Tool]) -> None:
    costs = run_to_end(cost_steps(scope))
    titles = (*_FIGURES, "Output schema") if costs.output_schemas else _FIGURES
    rows = []
    for tool in shown:
        cost = breakdown(tool)
        figures = [f"{tokens:,}" for tokens in (cost.total, *cost, output_tokens(tool))]
        rows.append([*figures[: len(titles)], tool.source, tool.name])
    print_table((*titles, "Source", "Tool"), rows, right=titles)
    count = len(scope.my_slots)
    if len(shown) < count:
        say(f"… and {plural(count - len(shown), 'more tool')}. --top shows more.")
    say()
    say(f"{plural(count, 'tool')}, ≈{total.total:,} tokens (an estimate).")
    say(f"Names ≈{total.name:,}, descriptions ≈{total.description:,}, schemas ≈{total.schema:,}.")
    if costs.instructions or costs.output_schemas:
        say(
            f"Not in that total: server instructions ≈{costs.instructions:,}, output schemas ≈{costs.output_schemas:,}."
        )
    if scope.catalogue.shipping_by_slot:
        change = scope.catalogue.token_change
        say(f"Change from drafts: {change:+,} tokens, from ≈{total.total - change:,} (estimates).")
    _print_repeats_and_hosts(costs)


def _print_repeats_and_hosts(costs: Costs) -> None:
    if repeats := costs.repeats[:_REPEATS]:
        say()
        rows = [[f"{each.spare_tokens:,}", f"{each.label}, {each.where}"] for each in repeats]
        print_table(("≈ In copies", "Repeated part of a schema"), rows, right=("≈ In copies",))
    if costs.hosts:
        say()
        rows = [
            [each.title, f"{each.up_front:,}", "" if each.per_search is None else f"{each.per_search:,}", each.sends]
            for each in costs.hosts
        ]
        print_table(("Host", *_HOST_FIGURES, "Up front it sends"), rows, right=_HOST_FIGURES)
