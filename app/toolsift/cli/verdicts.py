"""A verdict as `check` and `diff` print it, for people and as JSON."""

from collections.abc import Sequence
from typing import Any

from toolsift.cli.output import say, warn
from toolsift.hosts.host import Host
from toolsift.project.project import Project
from toolsift.suite.case import Case
from toolsift.suite.evaluation import CaseResult, Status, SuiteResult
from toolsift.suite.verdict import Verdict
from toolsift.text.wording import joined, plural, quoted, shortened


def deciding(verdict: Verdict, project: Project) -> Verdict:
    """The part that sets the exit status. A format 1 project's targets must not fail a script that used to pass."""
    if project.contents.my_hosts.is_answered or len(verdict.by_host) < 2:
        return verdict
    first, *others = verdict.by_host
    warn(
        f"This older project’s targets make {joined(each.host.id for each in others)} its hosts too, but only "
        f"{first.host.id} sets the exit status until you confirm them in the window, or name them with --host."
    )
    return Verdict(verdict.cases, [first])


def case_json(case: Case, result: CaseResult) -> dict[str, Any]:
    return {
        "id": case.id,
        "prompt": case.prompt,
        "passed": result.passed,
        "unconfirmed": result.unconfirmed,
        "thin": bool(result.thinness),
        "status": result.status.value,
        "rank": result.rank,
        "reason": result.reason,
    }


def totals_json(results: SuiteResult) -> dict[str, Any]:
    return {
        "total": results.total,
        "passed": results.passed,
        "unconfirmed": results.unconfirmed,
        "fallback": results.count(Status.FALLBACK),
        "live_only": results.live_only,
        "metrics": results.metrics._asdict(),
    }


def verdict_json(verdict: Verdict) -> dict[str, Any]:
    return {"verdict": verdict.tally._asdict(), "not_modelled": [host.id for host in verdict.unranked]}


def print_case(label: str, case: Case, results: Sequence[tuple[Host, CaseResult]], *, names_hosts: bool) -> None:
    say(f"{label.upper()}  {case.id}  {quoted(shortened(case.prompt, 100))}")
    for host, result in results:
        say(f"    {host.title}: {result.reason}" if names_hosts else f"    {result.reason}")


def totals_text(results: SuiteResult) -> str:
    sentences = [f"{results.passed:,} of {plural(results.total, 'case')} passed."]
    if results.unconfirmed:
        sentences.append(f"{results.unconfirmed:,} unconfirmed.")
    if fallback := results.count(Status.FALLBACK):
        sentences.append(f"{fallback:,} more would pass only because the host sends every tool.")
    waiting = sum(result.needs_tool for result in results.by_case)
    if results.live_only > waiting:
        sentences.append(f"Left for live runs: {plural(results.live_only - waiting, 'case')} with no tool expected.")
    if waiting:
        sentences.append(f"Not judged: {plural(waiting, 'case')} whose tool is still to be chosen.")
    return " ".join(sentences)


def print_metrics(results: SuiteResult) -> None:
    """Each in plain words, and then by its usual name."""
    hit, recall, mrr = results.metrics
    top = results.top or results.ranker.profile.top
    say(f"  Ranked first in {hit:.1%} of cases (hit@1).")
    say(f"  {recall:.1%} of the expected tools are among the {top:,} sent (recall@{top}).")
    say(f"  {mrr:.3f} on average, where 1st counts 1, 2nd a half and a miss 0 (MRR).")


def print_notes(verdict: Verdict) -> None:
    if verdict.tally.thin:
        say("A pass is thin if its tool is only just sent, so that a small change could break it.")
    if verdict.tally.unconfirmed:
        say("To settle an unconfirmed case, put the searches that a model would write for its prompt in its `queries`.")
    if verdict.unranked_text:
        say(verdict.unranked_text)
