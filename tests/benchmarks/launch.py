"""Starting the window and the command line, beside starting only their libraries."""

import sys
import tempfile
import time
from collections.abc import Iterator, Sequence

from tests.benchmarks.measure import Row, data_file
from tests.benchmarks.processes import PROBE, python

_EMPTY_WINDOW = """
import os
from PySide6.QtWidgets import QApplication, QMainWindow
app, window = QApplication([]), QMainWindow()
window.resize(1280, 720)
window.show()
app.processEvents()
os._exit(0)
"""
_ALWAYS_IMPORTED = "import numpy, typer"
# The target counts pydantic, which `rank` imports for a project, a profile or edits. A bare import loads little of it.
_LIBRARIES = f"{_ALWAYS_IMPORTED}; from pydantic import BaseModel"


def _children_clock() -> float:
    if sys.platform == "win32":
        return time.perf_counter()
    import resource

    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def _best_times(*commands: Sequence[str]) -> list[float]:
    """Of commands run by turns. The first turn compiles the modules."""
    times: list[list[float]] = [[] for _ in commands]
    with tempfile.TemporaryDirectory() as bytecode:
        for _ in range(12):
            for command, own in zip(commands, times, strict=True):
                start = _children_clock()
                python(*command, bytecode=bytecode)
                own.append(_children_clock() - start)
    return [min(own) for own in times]


def run(size: int) -> Iterator[Row]:
    if size != 1:
        return
    rank = ("-m", "toolsift", "rank", str(data_file("composio", "gmail.json")), "--prompt", "send an email")
    baselines = (("-c", code) for code in (_EMPTY_WINDOW, _LIBRARIES, _ALWAYS_IMPORTED))
    window, ranked, empty, libraries, fewest = _best_times((*PROBE, "painted"), rank, *baselines)
    yield Row("launch, to the ranked sample", window, "an empty window", empty, times_as_long=4.5)
    yield Row("toolsift rank, on Gmail", ranked, "importing its libraries", libraries, times_as_long=1.5)
    yield Row("toolsift rank, on Gmail", ranked, "importing only numpy and typer", fewest)
