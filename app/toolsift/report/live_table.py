"""Live runs as plain rows."""

from collections.abc import Sequence
from typing import NamedTuple

from toolsift.live.results import outcome, summarise
from toolsift.live.transcript import Transcript


class LiveTable(NamedTuple):
    models: list[str]
    columns: list[str]
    totals: list[str]
    # A scenario, its rate in each column, what search cost, and its first failure. Those that fail come first.
    rows: list[list[str]]


def live_table(transcripts: Sequence[Transcript]) -> LiveTable:
    summary = summarise(transcripts)
    failures: dict[str, str] = {}
    for run in transcripts:
        if (result := outcome(run)).cause:
            failures.setdefault(run.scenario_id, result.detail or result.cause.label)
    rows = [
        [
            scenario,
            *(summary.rate(scenario, column).text for column in summary.columns),
            overhead.text if (overhead := summary.overhead(scenario)) else "",
            failures.get(scenario, ""),
        ]
        for scenario in sorted(summary.scenarios, key=lambda each: each not in failures)
    ]
    totals = [summary.rate(None, column).text for column in summary.columns]
    return LiveTable(summary.models, [column.title for column in summary.columns], totals, rows)
