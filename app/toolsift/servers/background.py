"""Gives each connection a thread and an event loop of its own.

The SDK takes a second to import, parses a page in one go, and leaks its server when its task is cancelled twice.
Kept apart, it cannot stall the window, and a cancellation reaches it only once, through its own kind of scope.
"""

import asyncio
import contextlib
import sys
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

T = TypeVar("T")
# Has a function called in the caller's task.
Post = Callable[[Callable[[], object]], None]


async def run_apart(work: Callable[[Post], Awaitable[None]], *, patience: float) -> None:
    """Run `work` to its end. When cancelled, give it up to `patience` seconds to tidy up."""
    home = asyncio.get_running_loop()
    calls: asyncio.Queue[Callable[[], object] | None] = asyncio.Queue()
    ended = asyncio.Event()
    stop: Future[None] = Future()
    outcome: Future[None] = Future()

    def send_home(function: Callable[[], object]) -> None:
        with contextlib.suppress(RuntimeError):  # The caller's loop has closed.
            if not home.is_closed():
                home.call_soon_threadsafe(function)

    def post(call: Callable[[], object] | None) -> None:
        send_home(partial(calls.put_nowait, call))

    def run() -> None:
        # Named outright, because the default kind of loop may be Qt's.
        if sys.platform == "win32":
            runner = asyncio.Runner(loop_factory=asyncio.ProactorEventLoop)
        else:
            runner = asyncio.Runner(loop_factory=asyncio.SelectorEventLoop)
        with runner:
            _settle(outcome, lambda: runner.run(_until(stop, partial(work, post))))
            # Before the loop closes, which waits for any slow look-up of a host's name.
            post(None)
            send_home(ended.set)

    threading.Thread(target=run, name="toolsift-server", daemon=True).start()
    try:
        while (call := await calls.get()) is not None:
            call()
    except GeneratorExit:
        stop.set_result(None)
        raise
    except BaseException:
        stop.set_result(None)
        timer = home.call_later(patience, ended.set)
        while not ended.is_set():
            with contextlib.suppress(asyncio.CancelledError):
                await ended.wait()
        timer.cancel()
        raise
    outcome.result()


async def _until(stop: Future[None], work: Callable[[], Awaitable[None]]) -> None:
    import anyio

    loop = asyncio.get_running_loop()
    with anyio.CancelScope() as scope:

        def cancel(_: object) -> None:
            with contextlib.suppress(RuntimeError):  # The work had just ended.
                loop.call_soon_threadsafe(scope.cancel)

        stop.add_done_callback(cancel)
        await work()


async def in_thread(function: Callable[[], T]) -> T:
    """For a call that may wait on a person. Unlike `asyncio.to_thread`, it cannot keep the program from ending."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()
    threading.Thread(target=_settle, args=(outcome, function), daemon=True).start()
    return await asyncio.wrap_future(outcome)


def _settle(outcome: Future[T], function: Callable[[], T]) -> None:
    try:
        outcome.set_result(function())
    except BaseException as error:
        outcome.set_exception(error)
