"""Runs as a table of scenarios by modes, with pass rates and what search costs."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import NamedTuple

from toolsift.live.outcome import passed
from toolsift.live.transcript import MODE_TITLES, Mode, Transcript, Version

_Z_95 = 1.959964


class Column(NamedTuple):
    mode: Mode
    version: Version = "drafts"

    @property
    def title(self) -> str:
        return f"{MODE_TITLES[self.mode]}{', originals' if self.version == 'original' else ''}"


class Rate(NamedTuple):
    passed: int
    total: int
    # Wilson's 95% interval, from 0 to 1.
    low: float
    high: float

    @property
    def text(self) -> str:
        interval = f" ({self.low * 100:.0f}–{self.high:.0%})" if self.total > 1 else ""
        return f"{self.passed:,} of {self.total:,}{interval}" if self.total else "not run"


class Overhead(NamedTuple):
    """The mean with search on, less the mean with it off."""

    calls: float
    tokens: float | None
    seconds: float

    @property
    def text(self) -> str:
        parts = [f"{_signed(self.calls, 1)} {'call' if abs(round(self.calls, 1)) == 1 else 'calls'}"]
        if self.tokens is not None:
            parts.append(f"{_signed(self.tokens, 0)} {'token' if abs(round(self.tokens)) == 1 else 'tokens'}")
        return ", ".join([*parts, f"{_signed(self.seconds, 1)} s"])


class Summary:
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

    def rate(self, scenario: str | None, column: Column) -> Rate:
        """Of one scenario, or with None of them all."""
        scenarios = self.scenarios if scenario is None else [scenario]
        results = [passed(run) for each in scenarios for run in self.runs(each, column)]
        return _wilson(sum(results), len(results))

    def overhead(self, scenario: str) -> Overhead | None:
        """On the drafts if both modes ran on them, and otherwise on the originals."""
        for version in ("drafts", "original"):
            on, off = (self.runs(scenario, Column(mode, version)) for mode in ("enabled", "disabled"))
            if on and off:
                more, less = _cost(on), _cost(off)
                tokens = None if more.tokens is None or less.tokens is None else more.tokens - less.tokens
                return Overhead(more.calls - less.calls, tokens, more.seconds - less.seconds)
        return None


def summarise(transcripts: Iterable[Transcript]) -> Summary:
    return Summary(transcripts)


def _cost(runs: Sequence[Transcript]) -> Overhead:
    # As Hermes counts: a call through the bridge is one on each list.
    calls = fmean(len(run.bridge_calls) + len(run.underlying_tool_calls) for run in runs)
    tokens = [run.usage.prompt_tokens + run.usage.completion_tokens if run.usage else 0 for run in runs]
    # No request is free, so zero means that the endpoint did not say.
    return Overhead(calls, fmean(tokens) if all(tokens) else None, fmean(run.elapsed_seconds for run in runs))


def _wilson(passes: int, total: int) -> Rate:
    if not total:
        return Rate(0, 0, 0, 1)
    weight = total + _Z_95**2
    centre = (passes + _Z_95**2 / 2) / weight
    spread = _Z_95 * math.sqrt(passes * (total - passes) / total + _Z_95**2 / 4) / weight
    return Rate(passes, total, centre - spread if passes else 0, centre + spread if passes < total else 1)


def _signed(value: float, digits: int) -> str:
    value = round(value, digits)
    return f"{'−' if value < 0 else '+' if value else ''}{abs(value):,.{digits}f}".removesuffix(".0")
