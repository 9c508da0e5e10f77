"""`python -m tests.benchmarks [NAME...]` runs each module here that defines `run() -> Iterable[Row]`."""

import importlib
import os
import platform
import re
import sys
from pathlib import Path

from tests.benchmarks.measure import Row
from toolsift.cli.output import print_table

_HEADER = ("What", "Ours", "Baseline", "Its time", "Ratio", "Target", "Result")


def benchmark_names() -> list[str]:
    # By their text, so that running one benchmark does not import the libraries of all.
    paths = sorted(Path(__file__).parent.glob("*.py"))
    return [path.stem for path in paths if re.search(r"^def run\(", path.read_text(encoding="utf-8"), re.MULTILINE)]


def hardware() -> str:
    processor, details = platform.processor() or platform.machine(), Path("/proc/cpuinfo")
    if details.exists() and (model := re.search(r"model name\s*: (.+)", details.read_text())):
        processor = model[1]
    return f"{processor}, {os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}"


def _cells(row: Row) -> list[str]:
    ours, baseline = (f"{time * 1000:,.3f} ms" for time in (row.ours, row.baseline))
    result = "MISSED" if row.missed else "met" if row.target else ""
    return [row.what, ours, row.baseline_name, baseline, row.ratio, row.target, result]


def main(names: list[str]) -> int:
    known = benchmark_names()
    if unknown := [name for name in names if name not in known]:
        print(f"There is no benchmark called {unknown[0]}. The benchmarks are: {', '.join(known)}.", file=sys.stderr)
        return 2
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    rows = [row for name in names or known for row in importlib.import_module(f"tests.benchmarks.{name}").run()]
    print_table(_HEADER, map(_cells, rows), right=("Ours", "Its time"))
    print(f"\nMedians, on {hardware()}.")
    return int(any(row.missed for row in rows))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
