"""Starts Qt, or joins the application that is already running, and shows the window."""

import signal
import threading

from PySide6.QtWidgets import QApplication

from toolsift import __version__
from toolsift.launch import Launch
from toolsift.ui.settings import Settings
from toolsift.ui.window import MainWindow


def application() -> QApplication:
    running = QApplication.instance()
    app = running if isinstance(running, QApplication) else QApplication(["toolsift"])
    app.setApplicationName("Toolsift")
    app.setApplicationVersion(__version__)
    # The one style that follows the palette on every platform.
    app.setStyle("Fusion")
    return app


def open_window(launch: Launch) -> int:
    app = application()
    window = MainWindow(launch, Settings.of_user())
    window.show()
    if threading.current_thread() is threading.main_thread():
        # Python's own handler cannot run while Qt waits, so Ctrl+C in the terminal would do nothing.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return app.exec()
