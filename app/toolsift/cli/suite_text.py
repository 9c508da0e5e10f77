"""Cases and their verdicts, for people and for scripts."""

from typing import Any

from toolsift.cli.output import say
from toolsift.suite.case import Case
from toolsift.suite.evaluation import CaseResult, Status, SuiteResult
from toolsift.text.wording import plural, quoted, shortened


def case_json(case: Case, verdict: CaseResult) -> dict[str, Any]:
    outcome = {"passed": verdict.passed, "status": verdict.status.value, "rank": verdict.rank}
    return {"id": case.id, "prompt": case.prompt, **outcome, "reason": verdict.reason}


def totals_json(results: SuiteResult) -> dict[str, Any]:
    counts = {"total": results.total, "passed": results.passed, "fallback": results.count(Status.FALLBACK)}
    return {**counts, "live_only": results.live_only, "metrics": results.metrics._asdict()}


def print_case(label: str, case: Case, verdict: CaseResult) -> None:
    say(f"{label}  {case.id}  {quoted(shortened(case.prompt, 100))}")
    say(f"    {verdict.reason}")


def totals_text(results: SuiteResult) -> str:
    sentences = [f"{results.passed:,} of {plural(results.total, 'case')} passed."]
    if fallback := results.count(Status.FALLBACK):
        sentences.append(f"{fallback:,} more would pass only by the host’s fallback.")
    if results.live_only:
        sentences.append(f"Left for live runs: {plural(results.live_only, 'case')} with no tool expected.")
    return " ".join(sentences)


def metrics_text(results: SuiteResult, top: int) -> str:
    hit, recall, mrr = results.metrics
    return f"hit@1 {hit:.1%}, recall@{top} {recall:.1%}, MRR {mrr:.3f}"
