"""Starts Python afresh, with no settings, and with the compiled modules that an installed program has."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

PROBE = ("-m", "tests.benchmarks.probe")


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
