"""The command `toolsift cost`."""

from collections.abc import Iterable
from typing import Annotated, Any

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.tool import Tool
from toolsift.cli import options
from toolsift.cli.output import print_json, print_table, say, warn_of
from toolsift.lint.cost import PROVIDERS, Cost, breakdown, check_provider, form_of
from toolsift.text.wording import plural

_ROWS = 20
_FIGURES = ("≈ Tokens", "Name", "Description", "Schema")

Top = Annotated[
    int | None,
    options.option("--top", "N", f"Only the N heaviest tools. The table has {_ROWS}, and JSON has all.", min=1),
]
Provider = Annotated[
    str | None, options.option("--as", "PROVIDER", f"Print the definitions in the form of: {', '.join(PROVIDERS)}.")
]


def command(
    sources: options.SourceArguments, as_json: options.AsJson = False, top: Top = None, provider: Provider = None
) -> None:
    """Estimate the tokens that the tools take, or print them in a provider's form."""
    if provider is not None:
        check_provider(provider)
    drafted = sources.open().catalogue
    catalogue = drafted.applied
    warn_of(catalogue.problems)
    heaviest = sorted(catalogue, key=lambda tool: -tool.estimated_tokens)[:top]
    if provider is not None:
        tools = heaviest if top else catalogue.tools
        print_json([form_of(tool, provider) for tool in tools])
    elif as_json:
        print_json(_report_json(drafted, heaviest))
    else:
        _print_report(drafted, heaviest[: top or _ROWS])


def _total_cost(tools: Iterable[Tool]) -> Cost:
    costs = [breakdown(tool) for tool in tools]
    return Cost(
        name=sum(cost.name for cost in costs),
        description=sum(cost.description for cost in costs),
        schema=sum(cost.schema for cost in costs),
    )


def _report_json(drafted: DraftedCatalogue, shown: list[Tool]) -> dict[str, Any]:
    return {
        "estimate": True,
        "tool_count": len(drafted),
        "tokens": _cost_json(_total_cost(drafted.applied)),
        "change": drafted.token_change,
        "tools": [{"name": tool.name, "source": tool.source, "tokens": _cost_json(breakdown(tool))} for tool in shown],
    }


def _cost_json(cost: Cost) -> dict[str, int]:
    return {"total": cost.total, **cost._asdict()}


def _print_report(drafted: DraftedCatalogue, shown: list[Tool]) -> None:
    rows = []
    for tool in shown:
        cost = breakdown(tool)
        figures = [f"{tokens:,}" for tokens in (cost.total, cost.name, cost.description, cost.schema)]
        rows.append([*figures, tool.source, tool.name])
    print_table((*_FIGURES, "Source", "Tool"), rows, right=_FIGURES)
    if len(shown) < len(drafted):
        say(f"… and {plural(len(drafted) - len(shown), 'more tool')}. --top shows more.")
    total = _total_cost(drafted.applied)
    say()
    say(f"{plural(len(drafted), 'tool')}, ≈{total.total:,} tokens (an estimate).")
    say(f"Names ≈{total.name:,}, descriptions ≈{total.description:,}, schemas ≈{total.schema:,}.")
    if drafted.shipping_by_slot:
        change = drafted.token_change
        say(f"Change from drafts: {change:+,} tokens, from ≈{total.total - change:,} (estimates).")
