"""The command `toolsift audit`."""

from collections.abc import Sequence
from typing import Annotated, Any

import typer

from toolsift.audit.audit import Audit, audit_steps
from toolsift.audit.loading import fact_of, limit_of, outcome_label, outcome_of, sureness_label
from toolsift.audit.misses import Miss
from toolsift.audit.problem import AuditProblem
from toolsift.audit.safety_net import SafetyNet
from toolsift.audit.scope import AuditScope
from toolsift.cli import options
from toolsift.cli.output import ProgressLine, print_json, print_table, say, warn_each, warn_of
from toolsift.errors import ToolsiftError
from toolsift.hosts.host import Host
from toolsift.lint.linter import Linter
from toolsift.lint.rule import Finding
from toolsift.project.auditing import audit_scope, safety_net
from toolsift.runtime.steps import run_to_end
from toolsift.text.wording import joined, plural, quoted

_PROBLEMS_SHOWN = 10
_TOOLS_NAMED = 6

Everything = Annotated[bool, options.option("--all", None, "Print every problem, and each tool that does not load.")]


def command(
    sources: options.SourceArguments,
    mine: options.MySources = None,
    hosts: options.HostNames = None,
    suite: options.SuiteFile = None,
    everything: Everything = False,
    as_json: options.AsJson = False,
) -> None:
    """List the worst problems: will each tool load, and can it be found? The exit status is 1 if one is an error."""
    project = sources.open(suite, hosts=hosts, mine=mine)
    options.require_known_hosts(project)
    contents = project.contents
    scope = audit_scope(project)
    warn_of([problem for problem in project.catalogue.base.problems if problem.source not in contents.neighbours])
    if not scope.my_slots:
        raise ToolsiftError("There are no tools of yours to audit.")
    with ProgressLine(f"Auditing {plural(len(scope.my_slots), 'tool')}") as progress:
        report = Linter().run(project.catalogue, contents.lint_on_my_hosts, contents.neighbours)
        verdict = run_to_end(project.verdict_steps()) if contents.cases else None
        audit = run_to_end(audit_steps(scope, report, contents.lint, verdict, progress.show))
        net = safety_net(project, scope.searched_hosts)
    warn_each([f"The rule {rule} could not finish on {failure}" for rule, failure in report.failures.items()])
    if as_json:
        print_json(_audit_json(audit, net))
    else:
        _print_audit(audit, net, everything=everything)
    if any(problem.severity == "error" for problem in audit.problems):
        raise typer.Exit(1)


def _audit_json(audit: Audit, net: SafetyNet | None) -> dict[str, Any]:
    scope = audit.scope
    lost = net.lost if net else ()
    return {
        "problems": [_problem_json(scope, problem) for problem in audit.problems],
        "loading": [_loading_json(host, faults) for host, faults in _cells(audit)],
        "hosts": scope.host_ids,
        "searched_hosts": _ids(scope.searched_hosts),
        "searches": audit.findability.search_count,
        "pushed_out": [
            _tool_json(scope, each.slot) | {"search": each.search, "hosts": _ids(each.hosts)} for each in lost
        ],
    }


def _ids(hosts: Sequence[Host]) -> list[str]:
    return [host.id for host in hosts]


def _tool_json(scope: AuditScope, slot: int) -> dict[str, Any]:
    tool = scope.catalogue.tool(slot)
    return {"name": tool.name, "source": tool.source}


def _problem_json(scope: AuditScope, problem: AuditProblem) -> dict[str, Any]:
    return {
        "kind": problem.kind,
        "cause": problem.cause,
        "severity": problem.severity,
        "summary": problem.summary,
        "example": problem.example,
        "why": problem.why,
        "remedy": problem.remedy,
        "tools": [_tool_json(scope, slot) for slot in problem.slots],
        "hosts": _ids(problem.example_hosts),
        "search": problem.search,
        "sureness": problem.sureness,
        "misses": [_miss_json(scope, miss) for miss in problem.misses],
    }


def _miss_json(scope: AuditScope, miss: Miss) -> dict[str, Any]:
    return _tool_json(scope, miss.slot) | {
        "search": miss.search.text,
        "host": miss.host.id,
        "rank": miss.rank,
        "sent": [_tool_json(scope, slot) for slot in miss.sent],
        "only_beside_neighbours": miss.is_only_beside_neighbours,
    }


def _cells(audit: Audit) -> list[tuple[Host, list[Finding]]]:
    """The faults of each tool on each host on which it has any."""
    cells = ((host, audit.loading.on(slot, host)) for slot in audit.loading.by_slot for host in audit.scope.hosts)
    return [(host, faults) for host, faults in cells if faults]


def _loading_json(host: Host, faults: Sequence[Finding]) -> dict[str, Any]:
    worst = faults[0]
    limit = limit_of(worst)
    return {
        "tool": worst.tool.name,
        "source": worst.tool.source,
        "host": host.id,
        "outcome": outcome_of(worst),
        "reason": worst.violation.message,
        "effect": limit.effect,
        "rule": worst.rule.id,
        "sureness": limit.sureness,
        "doubtful": limit.doubtful,
        "other_reasons": [fault.violation.message for fault in faults[1:]],
    }


def _print_audit(audit: Audit, net: SafetyNet | None, *, everything: bool) -> None:
    scope = audit.scope
    shown = audit.problems if everything else audit.problems[:_PROBLEMS_SHOWN]
    for number, problem in enumerate(shown, 1):
        _print_problem(scope, number, problem, most_tools=len(problem.slots) if everything else _TOOLS_NAMED)
    if len(shown) < len(audit.problems):
        say(f"… and {plural(len(audit.problems) - len(shown), 'more problem')}. --all prints them.")
    if everything and (cells := _cells(audit)):
        rows = [[each[0].tool.name, host.title, outcome_label(each[0]), fact_of(each[0])] for host, each in cells]
        print_table(("Tool", "Host", "Loading", "Reason"), rows)
        say()
    if net:
        say(f"With the drafts: {net.summary}.")
        for each in net.lost:
            hosts = joined(host.title for host in each.hosts)
            say(f"  {scope.catalogue.tool(each.slot).name} is no longer sent for {quoted(each.search)} on {hosts}.")
    hosts = joined((host.title for host in scope.hosts), most=len(scope.hosts))
    say(f"{audit.count_text} in {plural(len(scope.my_slots), 'tool')}, on {hosts}.")
    say(audit.search_text)
    if not scope.are_hosts_chosen:
        say("These are the usual hosts. Name your own with --host.")
    if len(scope.my_sources) > 1 and not scope.neighbours:
        say(f"All {len(scope.my_sources):,} sources count as yours. Name only your own with --mine.")


def _print_problem(scope: AuditScope, number: int, problem: AuditProblem, most_tools: int) -> None:
    say(f"{number}. {problem.severity}: {problem.summary} [{problem.cause}]")
    say(f"   {problem.example}")
    say(f"   {problem.why}")
    if len(problem.slots) > 1:
        say(f"   Tools: {joined((scope.catalogue.tool(slot).name for slot in problem.slots), most=most_tools)}")
    if effects := problem.effects:
        for host, fault in effects.items():
            say(f"   {host.title}: {outcome_label(fault).lower()} ({sureness_label(limit_of(fault))})")
    elif problem.hosts:
        say(f"   Hosts: {joined(host.title for host in problem.hosts)}")
    say(f"   Next: {problem.remedy}")
    say()
