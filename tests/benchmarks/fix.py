"""`fix` on half of a labelled set: what its edits gain on the other half, and its time beside `check`."""

import json
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import mean, median
from time import perf_counter

from tests.benchmarks.measure import Amount, Row, data_file
from tests.benchmarks.processes import run_command
from tests.benchmarks.quality import is_held_out
from toolsift.suite.files import load_suite, suite_text

_HOSTS = ["--top=5", *(f"--host={each}" for each in ("hermes", "codex", "fastmcp", "tinyagents"))]
_LEAST_GAINS = {"metatool": 6.5, "bfcl-live": 0}


def _rows(name: str, folder: Path) -> Iterator[Row | Amount]:
    def timed(command: str, suite: Path, *more: str) -> tuple[float, dict]:
        start = perf_counter()
        tools = data_file("labelled", name, "tools.json")
        out = run_command(command, str(tools), f"--suite={suite}", *_HOSTS, *more, "--json", bytecode=str(folder))
        return perf_counter() - start, json.loads(out)

    def percent_passed(suite: Path, *more: str) -> float:
        return mean(host["passed"] / host["total"] for host in timed("check", suite, *more)[1]["hosts"]) * 100

    cases = load_suite(data_file("labelled", name, "cases-with-queries.jsonl"))
    even, odd, edits = folder / "even.jsonl", folder / "odd.jsonl", folder / f"{name}.json"
    for path in (even, odd):
        path.write_text(suite_text(path, (case for case in cases if is_held_out(case) == (path is odd))), "utf-8")
    for seen, unseen in ((even, odd), (odd, even)):
        before = percent_passed(unseen)
        seconds, _ = timed("fix", seen, "--budget=2000", f"--output={edits}")
        gain = percent_passed(unseen, f"--edits={edits}") - before
        least = _LEAST_GAINS[name] if seen is even else None
        yield Amount(f"{name}: gain on the {unseen.stem} half", gain, "points", least=least)
        if seen is even:
            check = median(timed("check", seen)[0] for _ in range(3))
            yield Row(f"{name}: fix on the even half", seconds, "check of the same", check, times_as_long=30)


def run(size: int) -> Iterator[Row | Amount]:
    for name in _LEAST_GAINS if size == 1 else ():
        with tempfile.TemporaryDirectory() as folder:
            yield from _rows(name, Path(folder))
