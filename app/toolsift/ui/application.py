"""Starts Qt, or joins the application that is already running, and shows the window."""

import gc
import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QSettings
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from toolsift import __version__
from toolsift.launch import Launch
from toolsift.ui.boundary import error_boundary
from toolsift.ui.settings import Settings
from toolsift.ui.signals import on_stop_signal
from toolsift.ui.window import MainWindow

# A catalogue is millions of objects and no cycles. Walking them as often as Python would stalls typing.
_COLLECTOR_THRESHOLDS = (5_000, 5, 2_000)


def application() -> QApplication:
    running = QApplication.instance()
    app = running if isinstance(running, QApplication) else QApplication(["toolsift"])
    app.setApplicationName("Toolsift")
    app.setDesktopFileName("toolsift")
    app.setApplicationVersion(__version__)
    # The one style that follows the palette on every platform.
    app.setStyle("Fusion")
    return app


class _FinderOpens(QObject):
    """The Finder sends a file as an event, where other systems pass an argument."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._opening = window.sources.opening

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._opening.open_paths([Path(event.file())])
            return True
        return False


def _try_window(launch: Launch) -> int:
    with tempfile.TemporaryDirectory() as folder:
        window = MainWindow(launch, Settings(QSettings(f"{folder}/settings.ini", QSettings.Format.IniFormat)))
        window.show()
        QApplication.processEvents()
        is_sound = window.explorer.table.model.rowCount() and not window.windowIcon().pixmap(32).isNull()
        window.close_without_asking()
    return 0 if is_sound else 1


def open_window(launch: Launch) -> int:
    gc.set_threshold(*_COLLECTOR_THRESHOLDS)
    app = application()
    if launch.is_trial:
        return _try_window(launch)
    window = MainWindow(launch, Settings.of_user())
    window.show()
    if sys.platform == "darwin":
        app.installEventFilter(_FinderOpens(window))

    def stop(number: int) -> None:
        # Nobody is there to be asked, so unsaved work is left for the next launch to recover.
        window.projects.keep_copy()
        window.shell.tasks.shut_down()
        app.exit(128 + number)

    with on_stop_signal(stop), error_boundary(window.notice, window.projects.keep_copy):
        return app.exec()
