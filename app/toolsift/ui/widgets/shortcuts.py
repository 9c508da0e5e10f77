"""Keys that macOS names or uses otherwise."""

import sys

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemView, QListWidget

_IS_MAC = sys.platform == "darwin"
# There, Option+Left moves by a word and F11 shows the desktop.
BACK_KEYS = "Ctrl+[" if _IS_MAC else "Alt+Left"
PRESENT_KEYS = "Ctrl+Shift+P; F11" if _IS_MAC else "F11; Ctrl+Shift+P"


def key_name(keys: str) -> str:
    """The first of them, as this system writes it. What Qt calls Ctrl is Command on a Mac."""
    return QKeySequence.listFromString(keys)[0].toString(QKeySequence.SequenceFormat.NativeText)


def matches(event: QKeyEvent, keys: QKeySequence.StandardKey) -> bool:
    """The key that a Mac calls delete is Backspace."""
    is_macs_delete = _IS_MAC and keys == QKeySequence.StandardKey.Delete and event.key() == Qt.Key.Key_Backspace
    return is_macs_delete or event.matches(keys)


def take_item_key(view: QAbstractItemView, event: QKeyEvent) -> bool:
    """Return activates the current item and F2 edits it, which Qt does everywhere but on macOS."""
    index = view.currentIndex()
    if not index.isValid() or view.state() == QAbstractItemView.State.EditingState:
        return False
    if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
        view.activated.emit(index)
        # A dialog's default button hears of it too.
        event.ignore()
        return True
    return event.key() == Qt.Key.Key_F2 and view.edit(index, QAbstractItemView.EditTrigger.EditKeyPressed, event)


class ItemList(QListWidget):
    """A list with the same keys on every system."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not take_item_key(self, event):
            super().keyPressEvent(event)
