"""The command `toolsift check`."""

from pathlib import Path
from typing import Annotated

import typer

from toolsift.cli import options
from toolsift.cli.output import (
    case_json,
    metrics_text,
    print_case,
    print_json,
    say,
    totals_json,
    totals_text,
    warn_each,
    warn_of,
)
from toolsift.errors import ToolsiftError
from toolsift.project.shipping_status import shipping_warnings
from toolsift.suite.evaluation import Status
from toolsift.suite.verdict import evaluate

JunitFile = Annotated[Path | None, options.option("--junit", "FILE", "Also write the results as JUnit XML.")]
WithDrafts = Annotated[bool, options.option("--drafts", None, "Include a project's drafts, which have not shipped.")]


def command(
    sources: options.SourceArguments,
    suite: options.SuiteFile = None,
    profile: options.ProfileName = None,
    top: options.Top = None,
    junit: JunitFile = None,
    drafts: WithDrafts = False,
    as_json: options.AsJson = False,
) -> None:
    """Run a suite. The exit status is 1 if any case fails, or passes only by the host's fallback."""
    project = sources.open(suite, profile, drafts=drafts)
    options.require_cases(project, suite)
    warn_of(project.catalogue.base.problems)
    warn_each(shipping_warnings(project))
    host = project.rankers.effective_profile
    results = evaluate(project.rankers.drafted, project.contents.cases, top)
    if not results.total:
        raise ToolsiftError("No case names a tool, so there is nothing to check without a live run.")
    if junit:
        from toolsift.suite.junit import junit_xml

        project.guard.write(junit, junit_xml(results, host.id))
    pairs = zip(results.cases, results.by_case, strict=True)
    judged = [(case, result) for case, result in pairs if result.status is not Status.LIVE_ONLY]
    top = top or host.top
    if as_json:
        cases = [case_json(*pair) for pair in judged]
        print_json({"profile": host.id, "top": top, **totals_json(results), "cases": cases})
    else:
        for case, result in judged:
            if not result.passed:
                print_case(result.status.name, case, result)
        if results.passed < results.total:
            say()
        say(totals_text(results))
        say(f"{host.id}: {metrics_text(results, top)}")
    if results.passed < results.total:
        raise typer.Exit(1)
