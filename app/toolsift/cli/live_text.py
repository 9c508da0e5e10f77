"""The report on a live run, for people and for scripts."""

from collections.abc import Iterable
from typing import Any

from toolsift.cli.output import print_table, say
from toolsift.live.results import LiveSummary, SummaryColumn, outcome, passed, queries_of, summarise, timeline
from toolsift.live.transcript import Transcript, TranscriptStep
from toolsift.text.wording import joined, plural, quoted, shortened


def print_report(transcripts: Iterable[Transcript]) -> None:
    runs = list(transcripts)
    summary = summarise(runs)
    for scenario in summary.scenarios:
        _print_scenario(summary, scenario)
        say()
    if runs:
        rows = [[name, *(_cell(summary, name, column) for column in summary.columns)] for name in summary.scenarios]
        totals = ["Passed (95% interval)", *(summary.rate(None, column).text for column in summary.columns)]
        print_table(["Scenario", *(column.title for column in summary.columns)], [*rows, totals])
        say()
    if any(len(summary.runs(name, column)) == 1 for name in summary.scenarios for column in summary.columns):
        say("One run cannot show that a mode is better. Use --repeats for rates.")
    if len(summary.models) > 1:
        say("These runs are of different models, and the rates mix them.")
    models = f" on {joined(summary.models)}" if summary.models else ""
    say(f"{sum(not passed(run) for run in runs):,} of {plural(len(runs), 'run')} failed{models}.")


def _cell(summary: LiveSummary, scenario: str, column: SummaryColumn) -> str:
    runs = summary.runs(scenario, column)
    if len(runs) != 1:
        return summary.rate(scenario, column).text
    cause = outcome(runs[0]).cause
    return f"✗ {cause.label}" if cause else "✓ passed"


def _print_scenario(summary: LiveSummary, scenario: str) -> None:
    runs = [(column, run) for column in summary.columns for run in summary.runs(scenario, column)]
    first = runs[0][1]
    say(f"{scenario}: {shortened(first.prompt, 120)}")
    wanted = [*sorted(first.expected_underlying_tools), *filter(None, [joined(first.any_of, "or")])]
    wanted += [f"never {name}" for name in first.never]
    say(f"  Expected: {', '.join(wanted) or 'no tool'}")
    for column, run in runs:
        result = outcome(run)
        repeat = f", run {run.repeat}" if len(summary.runs(scenario, column)) > 1 else ""
        counts = (
            f"{plural(len(run.bridge_calls), 'bridge call')}, {plural(len(run.underlying_tool_calls), 'tool call')}, "
            f"{plural(run.n_iterations, 'iteration')}, {run.elapsed_seconds:.1f} s"
        )
        say(f"  {'✓' if result.passed else '✗'} {column.title}{repeat}: {counts}")
        if steps := timeline(run):
            say(f"      {' → '.join(map(_step, steps))}")
        if result.cause:
            say(f"      {result.cause.label}: {result.detail}")
        if run.final_response:
            say(f"      Reply: {shortened(run.final_response, 140)}")
    if overhead := summary.overhead(scenario):
        say(f"  Overhead of search: {overhead.text}")


def _step(step: TranscriptStep) -> str:
    name = shortened(step.name)
    match step.kind:
        case "empty":
            return "empty reply"
        case "retry":
            return "retry"
        case "invented":
            return f"{name} (no such tool)"
        case "search":
            name = f"search {quoted(shortened('; '.join(step.queries), 40))}"
        case "describe":
            name = f"describe {name}"
    return f"{name} (refused)" if step.fault else name


def report_json(transcripts: Iterable[Transcript]) -> dict[str, Any]:
    runs = list(transcripts)
    summary = summarise(runs)
    scenarios = [
        {
            "id": name,
            "runs": [_run_json(run) for column in summary.columns for run in summary.runs(name, column)],
            "rates": _rates_json(summary, name),
            "overhead": overhead._asdict() if (overhead := summary.overhead(name)) else None,
        }
        for name in summary.scenarios
    ]
    totals = {"total": len(runs), "passed": sum(map(passed, runs))}
    return {**totals, "models": summary.models, "rates": _rates_json(summary, None), "scenarios": scenarios}


def _rates_json(summary: LiveSummary, scenario: str | None) -> list[dict[str, Any]]:
    rates = ((column, summary.rate(scenario, column)) for column in summary.columns)
    return [{**column._asdict(), **rate._asdict()} for column, rate in rates if rate.total]


def _run_json(run: Transcript) -> dict[str, Any]:
    result = outcome(run)
    return {
        "mode": run.mode,
        "version": run.version,
        "repeat": run.repeat,
        "passed": result.passed,
        "cause": result.cause.label if result.cause else None,
        "detail": result.detail,
        "queries": queries_of(run),
        "bridge_calls": [call.name for call in run.bridge_calls],
        "tool_calls": [call.name for call in run.underlying_tool_calls],
        "iterations": run.n_iterations,
        "seconds": run.elapsed_seconds,
        "usage": run.usage.model_dump() if run.usage else None,
    }
