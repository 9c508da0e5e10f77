"""The command `toolsift diff`."""

from typing import Annotated, Any

import typer

from toolsift.catalogue.diff import ToolChange, changes_between, summary_of
from toolsift.catalogue.tool import Tool
from toolsift.cli import options
from toolsift.cli.output import case_json, metrics_text, print_case, print_json, say, totals_json, warn_of
from toolsift.errors import ToolsiftError
from toolsift.suite.verdict import Verdict, verdict_between_versions

Old = Annotated[str, typer.Argument(metavar="OLD", help="The earlier version: any SOURCE.", show_default=False)]
New = Annotated[str, typer.Argument(metavar="NEW", help="The later version.", show_default=False)]


def command(
    old: Old,
    new: New,
    suite: options.SuiteFile = None,
    profile: options.ProfileName = None,
    top: options.Top = None,
    as_json: options.AsJson = False,
) -> None:
    """Show what changed between two catalogues. The exit status is 1 only if that breaks a case."""
    earlier = options.SourceArguments([old]).open(None, profile, drafts=False)
    later = options.SourceArguments([new]).open(suite, profile, drafts=False)
    was = earlier.catalogue.base
    now = later.catalogue.base
    warn_of([*was.problems, *now.problems])
    changes = changes_between(was, now)
    with_cases = later if suite or later.contents.cases else earlier
    verdict = None
    if with_cases.contents.cases:
        verdict = verdict_between_versions(was, now, with_cases.contents.cases, with_cases.hosts.overridden, top)
    if suite and not (verdict and verdict.after.total):
        raise ToolsiftError(f"No case in {suite} names a tool, so there is nothing to check.")
    if as_json:
        print_json({"changes": list(map(_change_json, changes)), **_verdict_json(verdict)})
    else:
        for change in changes:
            _print_change(change)
        say(f"Tools: {summary_of(changes)}.")
        if verdict:
            _print_verdict(verdict, top or verdict.profile.top)
    if verdict and verdict.broken:
        raise typer.Exit(1)


def _verdict_json(verdict: Verdict | None) -> dict[str, Any]:
    if verdict is None:
        return {"fixed": [], "broken": []}
    after = verdict.after
    return {
        "fixed": [case_json(after.cases[at], after.by_case[at]) for at in verdict.fixed],
        "broken": [case_json(after.cases[at], after.by_case[at]) for at in verdict.broken],
        "before": totals_json(verdict.before),
        "after": totals_json(after),
    }


def _print_verdict(verdict: Verdict, top: int) -> None:
    for label, positions in (("FIXED", verdict.fixed), ("BROKEN", verdict.broken)):
        for at in positions:
            print_case(label, verdict.after.cases[at], verdict.after.by_case[at])
    say(f"Cases: {len(verdict.fixed):,} fixed, {len(verdict.broken):,} broken.")
    for label, results in (("Before", verdict.before), ("After", verdict.after)):
        say(f"{label}: {results.passed:,} of {results.total:,} passed, {metrics_text(results, top)}")


def _change_json(change: ToolChange) -> dict[str, Any]:
    return {
        "tool": change.tool.name,
        "kinds": change.kinds,
        "old": _tool_json(change.old),
        "new": _tool_json(change.new),
        "inputs": change.inputs,
    }


def _tool_json(tool: Tool | None) -> dict[str, str] | None:
    if tool is None:
        return None
    return {"name": tool.name, "source": tool.source, "description": tool.description}


def _print_change(change: ToolChange) -> None:
    old, new = change
    name = f"{old.name} → {new.name}" if old and new and old.name != new.name else change.tool.name
    say(f"{name}: {', '.join(change.kinds)}")
    if old and new and old.description != new.description:
        say(f"    - {old.description}")
        say(f"    + {new.description}")
    for phrase in change.inputs:
        say(f"    {phrase}")
