"""The command `toolsift cost`."""

from collections.abc import Iterable
from typing import Annotated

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
        print_json([form_of(tool, provider) for tool in (heaviest if top else catalogue)])
    elif as_json:
        tools = [{"name": tool.name, "source": tool.source, "tokens": _fields(breakdown(tool))} for tool in heaviest]
        whole = {"tool_count": len(catalogue), "tokens": _fields(_sum(catalogue)), "change": drafted.token_change}
        print_json({"estimate": True, **whole, "tools": tools})
    else:
        _print_report(drafted, heaviest[: top or _ROWS])


def _sum(tools: Iterable[Tool]) -> Cost:
    return Cost(*map(sum, zip(Cost(0, 0, 0), *map(breakdown, tools), strict=True)))


def _fields(cost: Cost) -> dict[str, int]:
    return {"total": cost.total, **cost._asdict()}


def _print_report(drafted: DraftedCatalogue, shown: list[Tool]) -> None:
    rows = ([*(f"{part:,}" for part in _fields(breakdown(tool)).values()), tool.source, tool.name] for tool in shown)
    print_table((*_FIGURES, "Source", "Tool"), rows, right=_FIGURES)
    if len(shown) < len(drafted):
        say(f"… and {plural(len(drafted) - len(shown), 'more tool')}. --top shows more.")
    whole = _sum(drafted.applied)
    say()
    say(f"{plural(len(drafted), 'tool')}, ≈{whole.total:,} tokens (an estimate).")
    say(f"Names ≈{whole.name:,}, descriptions ≈{whole.description:,}, schemas ≈{whole.schema:,}.")
    if drafted.changes:
        change = drafted.token_change
        say(f"Change from drafts: {change:+,} tokens, from ≈{whole.total - change:,} (estimates).")
