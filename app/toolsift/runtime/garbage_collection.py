"""Keeps Python's cycle collector off worker threads.

It runs on whichever thread happens to allocate, and a window's objects crash the program if they are freed
on any thread but their own.
"""

import asyncio
import contextlib
import gc
import threading
from collections.abc import Iterator

_INTERVAL = 0.25
_YOUNGER_PER_OLDER = 10

_lock = threading.RLock()
_holders = 0


@contextlib.contextmanager
def collecting_here() -> Iterator[None]:
    """Turn automatic collection off, and collect on the running loop instead."""
    global _holders
    loop = asyncio.get_running_loop()
    with _lock:
        # If the program has turned it off itself, it has its own arrangement.
        holds = _holders > 0 or gc.isenabled()
        _holders += holds
        gc.disable()
    if not holds:
        yield
        return

    timer: asyncio.TimerHandle

    def tick() -> None:
        nonlocal timer
        _collect_if_due()
        timer = loop.call_later(_INTERVAL, tick)

    timer = loop.call_later(_INTERVAL, tick)
    try:
        yield
    finally:
        timer.cancel()
        # Or the backlog would fall to the connection's thread, in its last moments.
        _collect_if_due()
        with _lock:
            _holders -= 1
            if not _holders:
                gc.enable()


def _collect_if_due() -> None:
    young, middle, old = gc.get_count()
    if young > gc.get_threshold()[0]:
        gc.collect(2 if old > _YOUNGER_PER_OLDER else 1 if middle > _YOUNGER_PER_OLDER else 0)
