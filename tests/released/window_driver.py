"""Starts the window through the entry point, acts as a user would, and prints what it saw as JSON.

The first argument is JSON: `keys` to press, and then `tools` whose drafts to read. The rest go to Toolsift.
"""

import json
import os
import sys
import time
import traceback

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QMenu

from toolsift.__main__ import main

PATIENCE_SECONDS = 30


def until(what, find):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (found := find()) is None:
        if dialog := QApplication.activeModalWidget():
            raise AssertionError(f"{type(dialog).__name__} opened in place of {what}.")
        if time.monotonic() > deadline:
            raise AssertionError(f"The window never showed {what}.")
        pause()
    return found


def pause():
    # QTest.qWait would keep the interpreter's lock from the window's threads.
    for _ in range(5):
        QApplication.processEvents()
        time.sleep(0.01)


def named(name):
    return next((each for each in QApplication.allWidgets() if each.objectName() == name), None)


def text_of(edit):
    return edit.text() if isinstance(edit, QLineEdit) else edit.toPlainText()


def cell_of(tool):
    model = named("ranking").model()
    cells = (model.index(row, column) for row in range(model.rowCount()) for column in range(model.columnCount()))
    return next((cell for cell in cells if cell.data() == tool), None)


def draft_of(tool):
    named("ranking").setCurrentIndex(until(tool, lambda: cell_of(tool)))
    pause()
    return text_of(named("draft"))


def offered(window):
    """Every entry of every menu and drop-down list, wherever those are."""
    texts = []
    for menu in window.findChildren(QMenu):
        menu.aboutToShow.emit()
        texts += [action.text() for action in menu.actions()]
        menu.aboutToHide.emit()
    for box in window.findChildren(QComboBox):
        texts += [f"{box.itemText(at)} {box.itemData(at)}" for at in range(box.count())]
    return texts


def look(keys=(), tools=()):
    window = until("a prompt", lambda: named("prompt")).window()
    until("a ranking", lambda: named("ranking").model().rowCount() or None)
    window.activateWindow()
    until("itself", QApplication.activeWindow)
    for key in keys:
        QTest.keySequence(window, QKeySequence(key))
        pause()
    return {
        "drafts": {tool: draft_of(tool) for tool in tools},
        "prompt": text_of(named("prompt")),
        "title": window.windowTitle(),
        "is_modified": window.isWindowModified(),
        "is_dark": window.palette().window().color().lightness() < 128,
        "size": [window.width(), window.height()],
        "offered": offered(window),
    }


def report():
    status = 0
    try:
        print(json.dumps(look(**json.loads(sys.argv[1]))), flush=True)
    except Exception:
        traceback.print_exc()
        status = 1
    # Closing would ask about unsaved work. A local server ends with its input.
    os._exit(status)


if __name__ == "__main__":
    application = QApplication([])
    QTimer.singleShot(0, report)
    sys.exit(main(sys.argv[2:]) or "The window did not open.")
