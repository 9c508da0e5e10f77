"""Starts Qt, or joins the application that is already running, and shows the window."""

import gc

from PySide6.QtWidgets import QApplication

from toolsift import __version__
from toolsift.launch import Launch
from toolsift.ui.boundary import error_boundary
from toolsift.ui.settings import Settings
from toolsift.ui.signals import on_stop_signal
from toolsift.ui.window import MainWindow

# A catalogue is millions of objects and no cycles. Walking them as often as Python would stalls typing.
_COLLECTOR_THRESHOLDS = (20_000, 20, 100)


def application() -> QApplication:
    running = QApplication.instance()
    app = running if isinstance(running, QApplication) else QApplication(["toolsift"])
    app.setApplicationName("Toolsift")
    app.setApplicationVersion(__version__)
    # The one style that follows the palette on every platform.
    app.setStyle("Fusion")
    return app


def open_window(launch: Launch) -> int:
    gc.set_threshold(*_COLLECTOR_THRESHOLDS)
    app = application()
    window = MainWindow(launch, Settings.of_user())
    window.show()

    def stop(number: int) -> None:
        # Nobody is there to be asked, so unsaved work is left for the next launch to recover.
        window.projects.keep_copy()
        window.shell.tasks.shut_down()
        app.exit(128 + number)

    with on_stop_signal(stop), error_boundary(window.notice, window.projects.keep_copy):
        return app.exec()
