"""Work that goes on beside the window, on an asyncio loop that Qt's own loop drives."""

import sys
from collections.abc import Callable, Coroutine, Hashable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QCoreApplication, QDeadlineTimer, QEventLoop, QObject, QThread, Signal

from toolsift.errors import ToolsiftError

if TYPE_CHECKING:
    import asyncio

_SHUTDOWN_MILLISECONDS = 8000


@cache
def _loop() -> "asyncio.AbstractEventLoop":
    """Made on first use, so that a launch does not wait for these imports."""
    from concurrent.futures import ThreadPoolExecutor

    import qasync

    loop: asyncio.AbstractEventLoop = qasync.QEventLoop(QCoreApplication.instance(), already_running=True)
    loop.set_default_executor(ThreadPoolExecutor(4))
    return loop


def _set_loop_running(is_running: bool) -> None:
    """The thread is claimed only while there is work, so that a program that embeds the window can use asyncio."""
    import asyncio

    loop: Any = _loop()
    asyncio._set_running_loop(loop if is_running else None)
    # qasync sets no such hooks, and without them a generator's failure shows as a misleading cancel-scope error.
    hooks = (loop._asyncgen_firstiter_hook, loop._asyncgen_finalizer_hook) if is_running else (None, None)
    sys.set_asyncgen_hooks(*hooks)


@dataclass(eq=False)
class Task:
    subject: Hashable
    # What the user is told of it. Empty for work that needs no attention.
    status: str
    failed: Callable[[ToolsiftError], object]
    future: "asyncio.Task[None]"


class Tasks(QObject):
    """At most one task for a subject: a newer one cancels the older, so a late result cannot win."""

    changed = Signal()
    _unfinished: set["asyncio.Task[None]"] = set()  # noqa: RUF012 (shared by all windows, as the loop is)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._tasks: dict[Hashable, Task] = {}
        self._own: set[asyncio.Task[None]] = set()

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
        self._unfinished.add(future)
        self._own.add(future)
        future.add_done_callback(self._finish)
        self.changed.emit()

    def report(self, subject: Hashable, status: str) -> None:
        if task := self._tasks.get(subject):
            task.status = status
            self.changed.emit()

    def cancel(self, subject: Hashable) -> None:
        if task := self._tasks.pop(subject, None):
            task.future.cancel()
            self.changed.emit()

    def shut_down(self) -> None:
        """Cancel everything, and wait, so that no server outlives the window."""
        for subject in self.subjects:
            self.cancel(subject)
        deadline = QDeadlineTimer(_SHUTDOWN_MILLISECONDS)
        while self._own and not deadline.hasExpired():
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
            QThread.msleep(2)

    def _finish(self, future: "asyncio.Task[None]") -> None:
        self._own.discard(future)
        self._unfinished.discard(future)
        if not self._unfinished:
            _set_loop_running(False)
        error = None if future.cancelled() else future.exception()
        task = next((task for task in self._tasks.values() if task.future is future), None)
        if task is None:
            return
        del self._tasks[task.subject]
        self.changed.emit()
        if isinstance(error, ToolsiftError):
            task.failed(error)
        elif error:
            sys.excepthook(type(error), error, error.__traceback__)


async def in_thread(work: Callable[..., Any], *arguments: object) -> Any:
    from toolsift.runtime.garbage_collection import collecting_here

    with collecting_here():
        return await _loop().run_in_executor(None, work, *arguments)
