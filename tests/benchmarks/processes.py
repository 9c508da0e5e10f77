"""Starts Python afresh, with no settings, and with the compiled modules that an installed program has."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from toolsift.ranking.semantic.availability import hub_cache

PROBE = ("-m", "tests.benchmarks.probe")
# A status of 1 means only that a case failed, or that an error was found.
_COMMAND = "import sys; from toolsift.__main__ import main; sys.exit(main(sys.argv[1:]) > 1)"
_TIMED_COMMAND = """
import os, sys, tempfile, time
from toolsift.__main__ import main
refusal, *arguments = sys.argv[1:]
sys.stdout, sys.stderr = open(os.devnull, "w"), tempfile.TemporaryFile("w+", encoding="utf-8")
status = main(arguments)
print(time.process_time(), file=sys.__stdout__)
sys.stderr.seek(0)
said, sys.stderr = sys.stderr.read(), sys.__stderr__
sys.exit(0 if status == (2 if refusal else 0) and refusal in said else f"{arguments} gave {status}: {said}")
"""


def python(*arguments: str, bytecode: str | None = None) -> str:
    with tempfile.TemporaryDirectory() as home:
        folders = {f"XDG_{kind}_HOME": f"{home}/{kind}" for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
        # The spare threads of numpy's BLAS spin as it loads, which costs CPU time but no waiting.
        environment = os.environ | folders | {"OPENBLAS_NUM_THREADS": "1", "HF_HUB_CACHE": str(hub_cache())}
        if bytecode:
            environment |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": bytecode}
        root = Path(__file__).parents[2]
        done = subprocess.run([sys.executable, *arguments], env=environment, cwd=root, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    return done.stdout


def run_command(*arguments: str, bytecode: str) -> str:
    return python("-c", _COMMAND, *arguments, bytecode=bytecode)


def command_seconds(arguments: Sequence[str], *, bytecode: str, refusal: str = "") -> float:
    """The CPU time of a whole command, without that of any server. With `refusal`, it must fail in those words."""
    return float(python("-c", _TIMED_COMMAND, refusal, *arguments, bytecode=bytecode))


def median_seconds(commands: Sequence[Sequence[str]], *, bytecode: str, rounds: int = 3) -> list[float]:
    """Of each command. They take turns, after a round that compiles the modules."""
    times = [[command_seconds(each, bytecode=bytecode) for each in commands] for _ in range(1 + rounds)]
    return list(map(median, zip(*times[1:], strict=True)))
