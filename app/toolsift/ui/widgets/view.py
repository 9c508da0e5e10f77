"""A view that does no work while it is out of sight."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget


class View(QWidget):
    # Whether the prompt and the host belong above it.
    shows_prompt = False
    # With a few characters to show beside its title, such as a count.
    badged = Signal(str)

    def __init__(self, title: str) -> None:
        super().__init__()
        self.title = title
        self._is_stale = True

    def invalidate(self) -> None:
        self._is_stale = not self.isVisible()
        if self.isVisible():
            self.refresh()

    def refresh(self) -> None:
        """Show the session as it is now."""

    def showEvent(self, event: QShowEvent) -> None:
        if self._is_stale:
            self._is_stale = False
            self.refresh()
