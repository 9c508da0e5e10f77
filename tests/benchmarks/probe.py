"""Runs in a process of its own: `probe.py painted|settled [ARGUMENTS...]` opens the window as `toolsift` does."""

import os
import sys
import time
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from toolsift.__main__ import main

_IDLE_SECONDS = 3


def _wait(seconds: float) -> None:
    loop = QEventLoop()
    QTimer.singleShot(int(seconds * 1000), loop.quit)
    loop.exec()


def _peak_mebibytes() -> float:
    # Not getrusage, whose peak starts at that of the parent process.
    with Path("/proc/self/status").open(encoding="utf-8") as status:
        return next(int(line.split()[1]) for line in status if line.startswith("VmHWM")) / 1024


def _observe(app: QApplication) -> None:
    app.processEvents()
    context = next(each for each in app.topLevelWidgets() if each.inherits("QMainWindow")).context
    assert context.project.selection.sent, "nothing was ranked"
    if sys.argv[1] == "settled":
        while context.checks.lint.report is None:
            _wait(0.2)
        _wait(3)
        start = time.process_time()
        _wait(_IDLE_SECONDS)
        print(_peak_mebibytes(), (time.process_time() - start) / _IDLE_SECONDS * 100, flush=True)
    os._exit(0)


if __name__ == "__main__":
    QApplication.exec = _observe
    sys.exit(main(sys.argv[2:]))
