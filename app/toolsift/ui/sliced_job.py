"""Long pure-Python work, done a few milliseconds at a time. A thread would hold up every repaint."""

from collections.abc import Callable, Iterator
from time import perf_counter

from PySide6.QtCore import QObject, QTimer, Signal

# A key may wait for one slice of each job that is running: lint, the suite, schema checks and suggestions.
SLICE_SECONDS = 0.0015


class SlicedJob(QObject):
    """Runs an iterator on the window's thread, a slice of time in each turn of the event loop."""

    finished = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._steps: Iterator[object] = iter(())
        self._delay = 0
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._work)

    @property
    def is_busy(self) -> bool:
        return self._timer.isActive()

    def start(self, steps: Iterator[object], after_milliseconds: int = 0) -> None:
        """Takes the place of whatever was running.

        The delay counts from the event loop's next turn, so that a slow start cannot use it up before the first paint.
        """
        self._steps = steps
        self._delay = after_milliseconds
        self._timer.start(0)

    def stop(self) -> None:
        self._timer.stop()
        self._steps = iter(())

    def _work(self) -> None:
        self._timer.setInterval(self._delay)
        if self._delay:
            self._delay = 0
            return
        deadline = perf_counter() + SLICE_SECONDS
        for _ in self._steps:
            if perf_counter() > deadline:
                return
        self._timer.stop()
        self.finished.emit()


def in_a_later_turn(receiver: QObject, action: Callable[[], object]) -> None:
    """After the keys and repaints that are waiting. With no delay at all, Qt may run it before them."""
    QTimer.singleShot(1, receiver, action)
