"""Starts Python afresh, with no settings, and with the compiled modules that an installed program has."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

PROBE = ("-m", "tests.benchmarks.probe")
# A status of 1 means only that a case failed, or that an error was found.
_COMMAND = "import sys; from toolsift.__main__ import main; sys.exit(main(sys.argv[1:]) > 1)"


def python(*arguments: str, bytecode: str | None = None) -> str:
    with tempfile.TemporaryDirectory() as home:
        folders = {f"XDG_{kind}_HOME": f"{home}/{kind}" for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
        # The spare threads of numpy's BLAS spin as it loads, which costs CPU time but no waiting.
        environment = os.environ | folders | {"OPENBLAS_NUM_THREADS": "1"}
        if bytecode:
            environment |= {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": bytecode}
        root = Path(__file__).parents[2]
        done = subprocess.run([sys.executable, *arguments], env=environment, cwd=root, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    return done.stdout


def run_command(*arguments: str, bytecode: str) -> str:
    return python("-c", _COMMAND, *arguments, bytecode=bytecode)
