"""What the benchmarks share: their data, a clock, and the form of a result."""

import json
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import median
from typing import TypeVar

from tests.support import SHARED_DATA, json_lines
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.loading import load_catalogue

T = TypeVar("T")

TOP = 10
# These have targets of their own, since most look inside words or rename tools.
MEASURED_APART = ("claude-code", "openclaw", "opencode", "cloudflare", "hermes-current")

# CPU time, so that other work on the machine counts against neither side. Windows counts it too coarsely.
clock = time.perf_counter if sys.platform == "win32" else time.process_time


@dataclass(frozen=True)
class Row:
    """Our time beside a baseline's, both in seconds. It has at most one of the two kinds of target."""

    what: str
    ours: float
    baseline_name: str
    baseline: float
    # Ours must be at least this many times as fast as the baseline.
    times_as_fast: float | None = None
    # Ours may take at most this many times as long as the baseline.
    times_as_long: float | None = None

    @property
    def figures(self) -> tuple[str, str, str]:
        return f"{self.ours * 1000:,.3f} ms", self.baseline_name, f"{self.baseline * 1000:,.3f} ms"

    @property
    def ratio(self) -> str:
        if self.times_as_long is not None or self.ours > self.baseline:
            return f"{self.ours / self.baseline:.2f}× as long"
        return f"{self.baseline / self.ours:.1f}× as fast"

    @property
    def target(self) -> str:
        if self.times_as_fast is not None:
            return f"≥ {self.times_as_fast:g}× as fast"
        return "" if self.times_as_long is None else f"≤ {self.times_as_long:g}× as long"

    @property
    def missed(self) -> bool:
        if self.times_as_fast is not None:
            return self.ours * self.times_as_fast > self.baseline
        return self.times_as_long is not None and self.ours > self.baseline * self.times_as_long


@dataclass(frozen=True)
class Amount:
    """A figure that has a ceiling or a floor in place of a baseline."""

    what: str
    ours: float
    unit: str
    most: float | None = None
    least: float | None = None
    ratio = ""

    @property
    def figures(self) -> tuple[str, str, str]:
        return f"{self.ours:,.1f} {self.unit}", "", ""

    @property
    def target(self) -> str:
        if self.least is not None:
            return f"≥ {self.least:g} {self.unit}"
        return "" if self.most is None else f"≤ {self.most:g} {self.unit}"

    @property
    def missed(self) -> bool:
        if self.least is not None:
            return self.ours < self.least
        return self.most is not None and self.ours > self.most


def seconds(action: Callable[..., object], *arguments: object) -> float:
    start = clock()
    action(*arguments)
    return clock() - start


def median_over(action: Callable[[T], object], inputs: Iterable[T], rounds: int = 5) -> float:
    """The median over the inputs of each one's median time. No input is run twice in a row."""
    inputs = list(inputs)
    times = [[seconds(action, each) for each in inputs] for _ in range(rounds)]
    return median(map(median, zip(*times, strict=True)))


def middle_pair(pairs: Iterable[tuple[float, float]]) -> tuple[float, float]:
    """Of pairs of our time and the baseline's, that with the middle ratio. A machine's speed can halve in between."""
    ordered = sorted(pairs, key=lambda pair: pair[0] / pair[1])
    return ordered[len(ordered) // 2]


def median_of(action: Callable[[], object], repeats: int = 25) -> float:
    return median(seconds(action) for _ in range(repeats))


def data_file(*parts: str) -> Path:
    path = SHARED_DATA.joinpath(*parts)
    if not path.exists():
        raise SystemExit(f"The benchmarks need ../shared/data/{'/'.join(parts)}, which is not part of the repository.")
    return path


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


@cache
def large_file(size: int) -> Path:
    """The large catalogue, `size` times over. Each copy of a tool has its own name and description."""
    original = data_file("large", "tools.json")
    if size == 1:
        return original
    tools = json.loads(original.read_bytes())["tools"]
    copies = [
        {**tool, "name": f"{tool['name']}_{copy}", "description": f"{tool.get('description', '')} Region {copy}."}
        for copy in range(size)
        for tool in tools
    ]
    path = Path(_scratch().name, f"tools{size}.json")
    path.write_text(json.dumps({"tools": copies}, ensure_ascii=False), encoding="utf-8")
    return path


def large_catalogue(size: int) -> Catalogue:
    return load_catalogue([large_file(size)])


def prompts() -> list[str]:
    return [line["prompt"] for line in json_lines(data_file("rankings", "hermes.jsonl").read_text(encoding="utf-8"))]
