from pathlib import Path
from typing import Annotated

import typer

from toolsift.cli import options
from toolsift.cli.output import print_json, say, warn_of
from toolsift.cli.suite_text import case_json, metrics_text, print_case, totals_json, totals_text
from toolsift.errors import ToolsiftError
from toolsift.io.files import write_text
from toolsift.ranking.ranker import Ranker
from toolsift.suite.evaluation import Status, evaluate

JunitFile = Annotated[Path | None, options.option("--junit", "FILE", "Also write the results as JUnit XML.")]
WithDrafts = Annotated[bool, options.option("--drafts", None, "Include a project's drafts, which have not shipped.")]


def command(
    sources: options.Sources,
    suite: options.SuiteFile = None,
    profile: options.ProfileName = None,
    top: options.Top = None,
    junit: JunitFile = None,
    drafts: WithDrafts = False,
    as_json: options.AsJson = False,
) -> None:
    """Run a suite. The exit status is 1 if any case fails, or passes only by the host's fallback."""
    work = sources.work(suite, profile, top, drafts=drafts)
    if not work.cases:
        raise ToolsiftError(f"{suite} has no cases." if suite else "There are no cases. Give --suite FILE.")
    warn_of(work.catalogue.base.problems)
    results = evaluate(Ranker(work.catalogue, work.profile), work.cases, work.top)
    if not results.total:
        raise ToolsiftError("No case names a tool, so there is nothing to check without a live run.")
    if junit:
        from toolsift.suite.junit import junit_xml

        write_text(junit, junit_xml(results, work.profile.id))
    judged = [
        pair for pair in zip(results.cases, results.by_case, strict=True) if pair[1].status is not Status.LIVE_ONLY
    ]
    k = work.top or work.profile.top
    if as_json:
        cases = [case_json(*pair) for pair in judged]
        print_json({"profile": work.profile.id, "top": k, **totals_json(results), "cases": cases})
    else:
        for case, verdict in judged:
            if not verdict.passed:
                print_case(verdict.status.name, case, verdict)
        if results.passed < results.total:
            say()
        say(totals_text(results))
        say(f"{work.profile.id}: {metrics_text(results, k)}")
    if results.passed < results.total:
        raise typer.Exit(1)
