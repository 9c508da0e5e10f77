"""Keeps the window light or dark, as the user chose or as the system is."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QWidget

from toolsift.ui.settings import Settings
from toolsift.ui.theme import DARK, LIGHT, Colours, colours, palette_of, style_sheet, system_colours

CHOICES = ("system", "light", "dark")


class Appearance(QObject):
    """Keeps the palette and the window's style sheet light or dark, as the user chose or as the system is."""

    changed = Signal()

    def __init__(self, window: QWidget, settings: Settings) -> None:
        super().__init__(window)
        self._window = window
        self._settings = settings
        self._styled: Colours | None = None
        self._system = system_colours()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        self._apply()

    @property
    def choice(self) -> str:
        choice = self._settings.text("appearance")
        return choice if choice in CHOICES else "system"

    def choose(self, choice: str) -> None:
        self._settings.keep("appearance", choice)
        self._apply()

    def follow_palette(self) -> None:
        if colours() is not self._styled:
            self._styled = colours()
            self._window.setStyleSheet(style_sheet(self._styled))
            self.changed.emit()

    def _follow_system(self) -> None:
        self._system = system_colours()
        self._apply()

    def _apply(self) -> None:
        schemes = {"system": self._system, "light": LIGHT, "dark": DARK}
        QApplication.setPalette(palette_of(schemes[self.choice]))
        self.follow_palette()
