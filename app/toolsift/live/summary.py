"""Runs as a table of cases by modes, with pass rates and what search costs."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from toolsift.live.outcome import passed
from toolsift.live.transcript import MODE_TITLES, Mode, Transcript, Version

_Z_95 = 1.959964


class Column(NamedTuple):
    """A column of the summary: one mode on one version."""

    mode: Mode
    version: Version = "drafts"

    @property
    def title(self) -> str:
        title = MODE_TITLES[self.mode]
        return f"{title}, originals" if self.version == "original" else title


class PassRate(NamedTuple):
    """How many runs passed, with the interval of the true rate."""

    passed: int
    total: int
    # Wilson's 95% interval, from 0 to 1.
    low: float
    high: float

    @property
    def text(self) -> str:
        if not self.total:
            return "not run"
        interval = f" ({self.low * 100:.0f}–{self.high:.0%})" if self.total > 1 else ""
        return f"{self.passed:,} of {self.total:,}{interval}"


class SearchOverhead(NamedTuple):
    """The mean with search on, less the mean with it off."""

    calls: float
    tokens: float | None
    seconds: float

    @property
    def text(self) -> str:
        parts = [_signed_count(self.calls, 1, "call")]
        if self.tokens is not None:
            parts.append(_signed_count(self.tokens, 0, "token"))
        return ", ".join([*parts, f"{_signed(self.seconds, 1)} s"])


class Summary:
    """Transcripts grouped by case and column, for the window, the command line and the report."""

    def __init__(self, transcripts: Iterable[Transcript]) -> None:
        self._runs: dict[tuple[str, Column], list[Transcript]] = defaultdict(list)
        runs = sorted(transcripts, key=lambda run: run.repeat)
        for run in runs:
            self._runs[run.scenario_id, Column(run.mode, run.version)].append(run)
        columns = {column for _, column in self._runs}
        self.columns = sorted(columns, key=lambda column: (list(MODE_TITLES).index(column.mode), column.version))
        self.scenarios = sorted({run.scenario_id for run in runs})
        self.models = sorted({run.model for run in runs if run.model})

    def runs(self, scenario: str, column: Column) -> list[Transcript]:
        return list(self._runs.get((scenario, column), ()))

    def rate(self, scenario: str | None, column: Column) -> PassRate:
        """Of one case, or with None of them all."""
        scenarios = self.scenarios if scenario is None else [scenario]
        results = [passed(run) for each in scenarios for run in self.runs(each, column)]
        return _wilson(sum(results), len(results))

    def overhead(self, scenario: str) -> SearchOverhead | None:
        """On the drafts if both modes ran on them, and otherwise on the originals."""
        for version in ("drafts", "original"):
            with_search = self.runs(scenario, Column("enabled", version))
            without_search = self.runs(scenario, Column("disabled", version))
            if with_search and without_search:
                on = _mean_cost(with_search)
                off = _mean_cost(without_search)
                tokens = None if on.tokens is None or off.tokens is None else on.tokens - off.tokens
                return SearchOverhead(on.calls - off.calls, tokens, on.seconds - off.seconds)
        return None


def summarise(transcripts: Iterable[Transcript]) -> Summary:
    return Summary(transcripts)


def _mean_cost(runs: Sequence[Transcript]) -> SearchOverhead:
    # As Hermes counts: a call through the bridge is one on each list.
    calls = fmean(len(run.bridge_calls) + len(run.underlying_tool_calls) for run in runs)
    tokens = [run.usage.prompt_tokens + run.usage.completion_tokens if run.usage else 0 for run in runs]
    # No request is free, so zero means that the endpoint did not say.
    return SearchOverhead(calls, fmean(tokens) if all(tokens) else None, fmean(run.elapsed_seconds for run in runs))


def _wilson(passes: int, total: int) -> PassRate:
    if not total:
        return PassRate(0, 0, 0, 1)
    weight = total + _Z_95**2
    centre = (passes + _Z_95**2 / 2) / weight
    spread = _Z_95 * math.sqrt(passes * (total - passes) / total + _Z_95**2 / 4) / weight
    # Exact at the ends, where rounding would miss them.
    low = centre - spread if passes else 0
    high = centre + spread if passes < total else 1
    return PassRate(passes, total, low, high)


def _signed(value: float, digits: int) -> str:
    value = round(value, digits)
    size = f"{abs(value):,.{digits}f}".removesuffix(".0")
    if not value:
        return size
    return f"−{size}" if value < 0 else f"+{size}"


def _signed_count(value: float, digits: int, noun: str) -> str:
    is_one = abs(round(value, digits)) == 1
    return f"{_signed(value, digits)} {noun if is_one else noun + 's'}"
