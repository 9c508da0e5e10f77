"""Start the installed Toolsift, print how many rows its ranking has, and quit."""

import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QTableView

from toolsift.__main__ import main


def report():
    # Polled, as the window may fill its table after the event loop has started.
    for widget in QApplication.allWidgets():
        if isinstance(widget, QTableView) and widget.objectName() == "ranking" and widget.model().rowCount():
            timer.stop()
            print(widget.model().rowCount())
            QApplication.exit(0)
            return


def give_up():
    print("No table named 'ranking' got any rows.", file=sys.stderr)
    QApplication.exit(1)


app = QApplication([])
timer = QTimer(interval=20, timeout=report)
timer.start()
QTimer.singleShot(30_000, give_up)
sys.exit(main([]))
