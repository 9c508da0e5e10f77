from typing import Annotated, Any

import typer

from toolsift.catalogue.diff import ToolChange, changes_between, summary_of
from toolsift.cli import options
from toolsift.cli.output import print_json, say, warn_of
from toolsift.cli.suite_text import case_json, metrics_text, print_case, totals_json
from toolsift.errors import ToolsiftError
from toolsift.suite.comparison import case_changes
from toolsift.suite.evaluation import moved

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
    earlier = options.Sources([old]).work(None, profile, top, drafts=False)
    later = options.Sources([new]).work(suite, profile, top, drafts=False)
    was, now = earlier.catalogue.base, later.catalogue.base
    warn_of([*was.problems, *now.problems])
    changes = changes_between(was, now)
    work = later if suite or later.cases else earlier
    report: dict[str, Any] = {"changes": list(map(_change_json, changes)), "fixed": [], "broken": []}
    before, after = case_changes(was, now, work.cases, work.profile, work.top) if work.cases else (None, None)
    if suite and not (after and after.total):
        raise ToolsiftError(f"No case in {suite} names a tool, so there is nothing to check.")
    if not as_json:
        for change in changes:
            _print_change(change)
        say(f"Tools: {summary_of(changes)}.")
    if before and after:
        for label, positions in zip(("fixed", "broken"), moved(before, after), strict=True):
            report[label] = [case_json(after.cases[at], after.by_case[at]) for at in positions]
            for at in () if as_json else positions:
                print_case(label.upper(), after.cases[at], after.by_case[at])
        report |= {"before": totals_json(before), "after": totals_json(after)}
        if not as_json:
            say(f"Cases: {len(report['fixed']):,} fixed, {len(report['broken']):,} broken.")
            for label, results in (("Before", before), ("After", after)):
                metrics = metrics_text(results, work.top or work.profile.top)
                say(f"{label}: {results.passed:,} of {results.total:,} passed, {metrics}")
    if as_json:
        print_json(report)
    if report["broken"]:
        raise typer.Exit(1)


def _change_json(change: ToolChange) -> dict[str, Any]:
    old, new = (tool and {"name": tool.name, "source": tool.source, "description": tool.description} for tool in change)
    return {"tool": change.tool.name, "kinds": change.kinds, "old": old, "new": new, "inputs": change.inputs}


def _print_change(change: ToolChange) -> None:
    old, new = change
    name = f"{old.name} → {new.name}" if old and new and old.name != new.name else change.tool.name
    say(f"{name}: {', '.join(change.kinds)}")
    if old and new and old.description != new.description:
        say(f"    - {old.description}")
        say(f"    + {new.description}")
    for phrase in change.inputs:
        say(f"    {phrase}")
