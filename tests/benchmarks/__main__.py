"""`python -m tests.benchmarks [--size 1|10] [NAME...]` runs each module here that defines `run(size)`."""

import argparse
import importlib
import os
import platform
import re
import sys
import tempfile
from pathlib import Path

from tests.benchmarks.measure import Amount, Row
from toolsift.cli.output import print_table
from toolsift.ranking.semantic.availability import hub_cache

_SIZES = (1, 10)
_HEADER = ("What", "Size", "Ours", "Baseline", "Its time", "Ratio", "Target", "Result")


def benchmark_names() -> list[str]:
    # By their text, so that running one benchmark does not import the libraries of all.
    paths = sorted(Path(__file__).parent.glob("*.py"))
    return [path.stem for path in paths if re.search(r"^def run\(", path.read_text(encoding="utf-8"), re.MULTILINE)]


def hardware() -> str:
    processor, details = platform.processor() or platform.machine(), Path("/proc/cpuinfo")
    if details.exists() and (model := re.search(r"model name\s*: (.+)", details.read_text())):
        processor = model[1]
    return f"{processor}, {os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}"


def _cells(size: int, row: Row | Amount) -> list[str]:
    result = "MISSED" if row.missed else "met" if row.target else ""
    return [row.what, f"{size}×", *row.figures, row.ratio, row.target, result]


def _keep_out_of_user_folders(home: str) -> None:
    """An offer to recover the developer's own work would be painted with every key. Only the model is shared."""
    os.environ["HF_HUB_CACHE"] = str(hub_cache())
    os.environ |= {f"XDG_{kind}_HOME": f"{home}/{kind}" for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    os.environ["WIN_PD_OVERRIDE_LOCAL_APPDATA"] = home


def main(arguments: list[str]) -> int:
    known = benchmark_names()
    parser = argparse.ArgumentParser("python -m tests.benchmarks")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(known))
    parser.add_argument("--size", type=int, choices=_SIZES, help="only 11,868 tools, or only ten times that")
    asked = parser.parse_args(arguments)
    if unknown := [name for name in asked.names if name not in known]:
        parser.error(f"There is no benchmark called {unknown[0]}. The benchmarks are: {', '.join(known)}.")
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as home:
        _keep_out_of_user_folders(home)
        rows = [
            (size, row)
            for size in ([asked.size] if asked.size else _SIZES)
            for name in asked.names or known
            for row in importlib.import_module(f"tests.benchmarks.{name}").run(size)
        ]
    print_table(_HEADER, (_cells(size, row) for size, row in rows), right=("Ours", "Its time"))
    print(f"\nOn {hardware()}. Size 1× is 11,868 tools.")
    return int(any(row.missed for _, row in rows))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
