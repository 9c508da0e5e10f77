"""Work that goes on beside the window, on an asyncio loop that Qt's own loop drives."""

import atexit
import logging
import signal
import sys
import threading
from collections.abc import AsyncGenerator, Callable, Coroutine, Hashable
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cache
from time import perf_counter
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, TypeVarTuple, cast

from PySide6.QtCore import QCoreApplication, QDeadlineTimer, QEventLoop, QObject, QThread, Signal

from toolsift.errors import ToolsiftError
from toolsift.runtime.garbage_collection import collecting_here
from toolsift.runtime.steps import Steps
from toolsift.ui.sliced_job import SLICE_SECONDS

if TYPE_CHECKING:
    import asyncio

log = logging.getLogger(__name__)

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

_SHUTDOWN_MILLISECONDS = 8000
_WORKER_THREADS = 4
_SLOW_SECONDS = 0.5


@cache
def _loop() -> "asyncio.AbstractEventLoop":
    """Made on first use, so that a launch does not wait for these imports."""
    from concurrent.futures import ThreadPoolExecutor

    import qasync

    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            # On Windows the loop takes over the socket through which the window hears of Ctrl+C.
            stack.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(-1))
        loop: asyncio.AbstractEventLoop = qasync.QEventLoop(QCoreApplication.instance(), already_running=True)
    # There it also has a thread, which qasync stops only after `exec`. Qt aborts if that outlives the program.
    atexit.register(cast(Any, loop)._after_run_forever)
    loop.set_default_executor(ThreadPoolExecutor(_WORKER_THREADS))
    return loop


def _set_loop_running(is_running: bool) -> None:
    """The thread is claimed only while there is work, so that a program that embeds the window can use asyncio."""
    import asyncio

    # Qt runs the loop, so nothing else tells asyncio. This is the call that asyncio exports for other event loops,
    # and the one that qasync makes. There is no public way to give the thread back.
    asyncio._set_running_loop(_loop() if is_running else None)
    # qasync sets no such hook, and without it a generator's failure shows as a misleading cancel-scope error.
    sys.set_asyncgen_hooks(finalizer=_close_on_loop if is_running else None)


def _close_on_loop(generator: AsyncGenerator[Any, Any]) -> None:
    """Python calls this, on any thread, for an asynchronous generator that is dropped before its end."""
    loop = _loop()
    loop.call_soon_threadsafe(loop.create_task, generator.aclose())


@dataclass(eq=False)
class Task:
    """A coroutine that `Tasks` has started and that has neither ended nor been cancelled."""

    subject: Hashable
    # What the user is told of it. Empty for work that needs no attention.
    status: str
    failed: Callable[[ToolsiftError], object]
    future: "asyncio.Task[None]"
    started: float = field(default_factory=perf_counter)


class Tasks(QObject):
    """A window's running tasks, one for each subject: a newer one cancels the older, so a late result cannot win."""

    changed = Signal()
    # Shared by all windows, as the loop is.
    _unfinished_anywhere: ClassVar[set["asyncio.Task[None]"]] = set()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks: dict[Hashable, Task] = {}
        # With those that have been cancelled and are still tidying up.
        self._unfinished: set[asyncio.Task[None]] = set()

    @property
    def visible(self) -> list[Task]:
        return [task for task in self._tasks.values() if task.status]

    @property
    def subjects(self) -> list[Hashable]:
        return list(self._tasks)

    def start(
        self, subject: Hashable, status: str, work: Coroutine[Any, Any, None], failed: Callable[[ToolsiftError], object]
    ) -> None:
        self.cancel(subject)
        _set_loop_running(True)
        future = _loop().create_task(work)
        self._tasks[subject] = Task(subject, status, failed, future)
        self._unfinished_anywhere.add(future)
        self._unfinished.add(future)
        future.add_done_callback(self._finish)
        self.changed.emit()

    def report(self, subject: Hashable, status: str) -> None:
        if task := self._tasks.get(subject):
            task.status = status
            self.changed.emit()

    def report_if_slow(self, subject: Hashable, status: str) -> None:
        """Work that is over in a moment would only make the list of tasks flicker."""
        if task := self._tasks.get(subject):
            self.report(subject, status if perf_counter() - task.started > _SLOW_SECONDS else "")

    def cancel(self, subject: Hashable) -> None:
        if task := self._tasks.pop(subject, None):
            task.future.cancel()
            self.changed.emit()

    def shut_down(self) -> None:
        """Cancel everything, and wait, so that no server outlives the window."""
        for subject in self.subjects:
            self.cancel(subject)
        deadline = QDeadlineTimer(_SHUTDOWN_MILLISECONDS)
        while self._unfinished and not deadline.hasExpired():
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
            QThread.msleep(2)
        if self._unfinished:
            log.info("%d tasks did not end in time", len(self._unfinished))

    def _finish(self, future: "asyncio.Task[None]") -> None:
        self._unfinished.discard(future)
        self._unfinished_anywhere.discard(future)
        if not self._unfinished_anywhere:
            _set_loop_running(False)
        error = None if future.cancelled() else future.exception()
        task = next((task for task in self._tasks.values() if task.future is future), None)
        if task is None:
            return
        del self._tasks[task.subject]
        self.changed.emit()
        if error:
            log.info("A task failed with %s", type(error).__name__)
        if isinstance(error, ToolsiftError):
            task.failed(error)
        elif error:
            sys.excepthook(type(error), error, error.__traceback__)


async def in_thread(work: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    """Call `work` on a worker thread, from a task. It must not touch the window."""
    with collecting_here():
        return await _loop().run_in_executor(None, work, *arguments)


async def in_slices(steps: Steps[Result]) -> Result:
    """Run pure-Python work from a task, on the window's thread, as a `SlicedJob` would."""
    import asyncio

    while True:
        deadline = perf_counter() + SLICE_SECONDS
        try:
            while perf_counter() < deadline:
                next(steps)
        except StopIteration as end:
            result: Result = end.value
            return result
        await asyncio.sleep(0)
