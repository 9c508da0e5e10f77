"""The command `toolsift live-report`, whose summary `toolsift live` also prints."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any

import typer

from toolsift.cli import options
from toolsift.cli.output import print_json, print_table, say, warn
from toolsift.live.folder import load_folder
from toolsift.live.results import LiveSummary, SummaryColumn, outcome, passed, queries_of, summarise, timeline
from toolsift.live.transcript import Transcript, TranscriptStep
from toolsift.text.wording import joined, plural, quoted, shortened

Folder = Annotated[Path, typer.Argument(metavar="DIR", help="A folder of transcripts.", show_default=False)]


def command(folder: Folder, as_json: options.AsJson = False) -> None:
    """Summarise the transcripts of a live run, Toolsift's or Hermes'. The exit status is 1 if a run failed."""
    transcripts, problems = load_folder(folder)
    for problem in problems:
        warn(problem)
    if as_json:
        print_json({**report_json(transcripts), "problems": problems})
    else:
        print_report(transcripts)
    if not all(map(passed, transcripts)):
        raise typer.Exit(1)


def print_report(transcripts: Iterable[Transcript]) -> None:
    runs = list(transcripts)
    summary = summarise(runs)
    for scenario in summary.scenarios:
        _print_scenario(summary, scenario)
        say()
    if runs:
        _print_rates(summary)
        say()
    if any(len(summary.runs(name, column)) == 1 for name in summary.scenarios for column in summary.columns):
        say("One run cannot show that a mode is better. Use --repeats for rates.")
    if len(summary.models) > 1:
        say("These runs are of different models, and the rates mix them.")
    models = f" on {joined(summary.models)}" if summary.models else ""
    failures = sum(not passed(run) for run in runs)
    say(f"{failures:,} of {plural(len(runs), 'run')} failed{models}.")


def _print_rates(summary: LiveSummary) -> None:
    rows = []
    for scenario in summary.scenarios:
        cells = [_cell(summary, scenario, column) for column in summary.columns]
        rows.append([shortened(summary.prompt(scenario), 48), *cells])
    totals = [summary.rate(None, column).text for column in summary.columns]
    rows.append(["Passed (likely range)", *totals])
    titles = [column.title for column in summary.columns]
    print_table(["Case", *titles], rows)


def _cell(summary: LiveSummary, scenario: str, column: SummaryColumn) -> str:
    runs = summary.runs(scenario, column)
    if len(runs) != 1:
        return summary.rate(scenario, column).text
    cause = outcome(runs[0]).cause
    return f"✗ {cause.label}" if cause else "✓ passed"


def _print_scenario(summary: LiveSummary, scenario: str) -> None:
    runs = [(column, run) for column in summary.columns for run in summary.runs(scenario, column)]
    _, first = runs[0]
    say(f"{scenario}: {shortened(first.prompt, 120)}")
    wanted = sorted(first.expected_underlying_tools)
    if any_of := joined(first.any_of, "or"):
        wanted.append(any_of)
    wanted += [f"never {name}" for name in first.never]
    say(f"  Expected: {', '.join(wanted) or 'no tool'}")
    for column, run in runs:
        run_outcome = outcome(run)
        repeat = f", run {run.repeat}" if len(summary.runs(scenario, column)) > 1 else ""
        counts = (
            f"{plural(len(run.bridge_calls), 'call')} to tool search, {len(run.underlying_tool_calls):,} to tools, "
            f"{plural(run.n_iterations, 'turn')}, {run.elapsed_seconds:.1f} s"
        )
        say(f"  {'✓' if run_outcome.passed else '✗'} {column.title}{repeat}: {counts}")
        if steps := timeline(run):
            say(f"      {' → '.join(map(_step_text, steps))}")
        if run_outcome.cause:
            say(f"      {run_outcome.cause.label}: {run_outcome.detail}")
        if run.final_response:
            say(f"      Reply: {shortened(run.final_response, 140)}")
    if overhead := summary.overhead(scenario):
        say(f"  Extra cost of searching: {overhead.text}")


def _step_text(step: TranscriptStep) -> str:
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
    return {
        "total": len(runs),
        "passed": sum(map(passed, runs)),
        "models": summary.models,
        "rates": _rates_json(summary, None),
        "scenarios": [_scenario_json(summary, scenario) for scenario in summary.scenarios],
    }


def _scenario_json(summary: LiveSummary, scenario: str) -> dict[str, Any]:
    overhead = summary.overhead(scenario)
    return {
        "id": scenario,
        "runs": [_run_json(run) for column in summary.columns for run in summary.runs(scenario, column)],
        "rates": _rates_json(summary, scenario),
        "overhead": overhead._asdict() if overhead else None,
    }


def _rates_json(summary: LiveSummary, scenario: str | None) -> list[dict[str, Any]]:
    rates = ((column, summary.rate(scenario, column)) for column in summary.columns)
    return [{**column._asdict(), **rate._asdict()} for column, rate in rates if rate.total]


def _run_json(run: Transcript) -> dict[str, Any]:
    run_outcome = outcome(run)
    return {
        "mode": run.mode,
        "version": run.version,
        "repeat": run.repeat,
        "passed": run_outcome.passed,
        "cause": run_outcome.cause.value if run_outcome.cause else None,
        "detail": run_outcome.detail,
        "queries": queries_of(run),
        "bridge_calls": [call.name for call in run.bridge_calls],
        "tool_calls": [call.name for call in run.underlying_tool_calls],
        "iterations": run.n_iterations,
        "seconds": run.elapsed_seconds,
        "usage": run.usage.model_dump() if run.usage else None,
    }
