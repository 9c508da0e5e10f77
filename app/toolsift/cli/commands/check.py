"""The command `toolsift check`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from toolsift.cli import options
from toolsift.cli.output import print_json, say, warn_each, warn_of
from toolsift.cli.verdicts import (
    case_json,
    deciding,
    print_case,
    print_metrics,
    print_notes,
    totals_json,
    totals_text,
    verdict_json,
)
from toolsift.errors import ToolsiftError
from toolsift.project.shipping_status import shipping_warnings
from toolsift.project.snapshots import snapshots_in
from toolsift.runtime.steps import run_to_end
from toolsift.suite.evaluation import Status
from toolsift.suite.verdict import HostVerdict, Verdict

JunitFile = Annotated[Path | None, options.option("--junit", "FILE", "Also write the results as JUnit XML.")]
WithDrafts = Annotated[bool, options.option("--drafts", None, "Include a project's drafts, which have not shipped.")]


def command(
    sources: options.SourceArguments,
    suite: options.SuiteFile = None,
    profile: options.ProfileName = None,
    hosts: options.HostNames = None,
    top: options.Top = None,
    junit: JunitFile = None,
    drafts: WithDrafts = False,
    as_json: options.AsJson = False,
) -> None:
    """Run a suite on each host. The exit status is 1 unless every case passes on all of them."""
    project = sources.open(suite, profile, hosts=hosts, drafts=drafts)
    options.require_cases(project, suite)
    options.require_ranked_host(project)
    warn_of(project.catalogue.base.problems)
    warn_each(shipping_warnings(project))
    verdict = run_to_end(project.verdict_steps(top=top))
    if not verdict.tally.total:
        if any(case.needs_tool for case in verdict.cases):
            raise ToolsiftError("No case names a tool yet. Fill in `expected` in those that are tagged needs-tool.")
        raise ToolsiftError("No case names a tool, so there is nothing to check without a live run.")
    if junit:
        from toolsift.suite.junit import junit_xml

        project.guard.write(junit, junit_xml(verdict))
    tally = deciding(verdict, project).tally
    if as_json:
        by_host = [_host_json(each) for each in verdict.by_host]
        first = {key: value for key, value in by_host[0].items() if key != "host"}
        snapshots = [source.name for source in snapshots_in(project)]
        print_json({**first, "hosts": by_host, "snapshots": snapshots, **verdict_json(verdict)})
    else:
        _print_cases(verdict)
        _print_totals(verdict, has_drafts=bool(project.catalogue.shipping_by_slot))
    if tally.passed < tally.total:
        raise typer.Exit(1)


def _host_json(verdict: HostVerdict) -> dict[str, Any]:
    results = verdict.after
    profile = results.ranker.profile
    pairs = zip(results.cases, results.by_case, strict=True)
    cases = [case_json(case, result) for case, result in pairs if result.status is not Status.LIVE_ONLY]
    top = results.top or profile.top
    return {"host": verdict.host.id, "profile": profile.id, "top": top, **totals_json(results), "cases": cases}


def _print_cases(verdict: Verdict) -> None:
    """Those that do not pass, each with the hosts on which it does not."""
    names_hosts = len(verdict.by_host) > 1
    for at, worst in enumerate(verdict.after):
        if not worst.passed and worst.status is not Status.LIVE_ONLY:
            results = [(each.host, each.after.by_case[at]) for each in verdict.by_host]
            misses = [(host, result) for host, result in results if not result.passed]
            print_case(worst.label, verdict.cases[at], misses, names_hosts=names_hosts)
    if verdict.tally.passed < verdict.tally.total:
        say()


def _print_totals(verdict: Verdict, *, has_drafts: bool) -> None:
    for each in verdict.by_host:
        say(f"{each.host.title}: {totals_text(each.after)}")
        print_metrics(each.after)
    if has_drafts:
        say(f"Verdict: {verdict.summary}.")
    elif len(verdict.by_host) > 1 or verdict.tally.thin:
        say(f"Verdict: {verdict.passes_text} {verdict.where}.")
    print_notes(verdict)
