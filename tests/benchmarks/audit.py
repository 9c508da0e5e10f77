"""The audit of my tools among a thousand on five hosts that all rank, beside lint, as commands from start to exit."""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from time import perf_counter

from tests.benchmarks.measure import Row, data_file
from tests.benchmarks.processes import run_command
from tests.support import write_json
from toolsift.catalogue.loading import load_catalogue
from toolsift.catalogue.snapshot import as_mcp

_HOSTS = [f"--host={each}" for each in ("claude-code", "codex", "openclaw", "opencode", "hermes-current")]
_ROUNDS = 5


def _seconds(*arguments: str, bytecode: str) -> float:
    start = perf_counter()
    run_command(*arguments, "--json", bytecode=bytecode)
    return perf_counter() - start


def run(size: int) -> Iterator[Row]:
    if size > 1:
        return
    files = sorted(data_file("composio").glob("*.json"))
    with tempfile.TemporaryDirectory() as folder:
        tools = [as_mcp(tool) for tool in load_catalogue(files)]
        mine = write_json(Path(folder, "mine.json"), tools[::10])
        others = write_json(Path(folder, "others.json"), [tool for at, tool in enumerate(tools) if at % 10])
        sources = [str(mine), str(others), *_HOSTS]
        commands = (
            ["lint", *sources, "--mine=mine"],
            ["audit", *sources, "--mine=mine"],
            ["audit", *sources],
        )
        _seconds(*commands[1], bytecode=folder)
        rounds = [[_seconds(*command, bytecode=folder) for command in commands] for _ in range(_ROUNDS)]
    lint, audit, whole_audit = map(median, zip(*rounds, strict=True))
    yield Row("audit of 100 tools among 1,000", audit, "lint of the same 100", lint, times_as_long=3)
    yield Row("audit of all 1,000", whole_audit, "audit of 100", audit, times_as_long=12)
