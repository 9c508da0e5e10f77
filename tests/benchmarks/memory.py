"""The window's peak memory once lint has finished, and the CPU that it then uses. Linux only."""

import sys
from collections.abc import Iterator

from tests.benchmarks.measure import Amount, large_file, prompts
from tests.benchmarks.processes import PROBE, python


def run(size: int) -> Iterator[Amount]:
    if sys.platform != "linux":
        return
    peak, idle = map(float, python(*PROBE, "settled", str(large_file(size)), "--prompt", prompts()[0]).split())
    yield Amount("peak memory of the window", peak, "MiB", 200 if size == 1 else 800)
    # None, to the one decimal that is shown: the probe's own timer has to wake.
    yield Amount("CPU of the idle window", round(idle, 1), "%", 0)
