"""Keeps the window light or dark, as the user chose or as the system is."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QWidget

from toolsift.ui import theme
from toolsift.ui.settings import Settings

CHOICES = ("system", "light", "dark")


class Appearance(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, settings: Settings) -> None:
        super().__init__(window)
        self._window = window
        self._settings = settings
        self._styled: theme.Colours | None = None
        self._system = theme.system_colours()
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        self._apply()

    @property
    def choice(self) -> str:
        choice = self._settings.text("appearance")
        return choice if choice in CHOICES else CHOICES[0]

    def choose(self, choice: str) -> None:
        self._settings.keep("appearance", choice)
        self._apply()

    def follow_palette(self) -> None:
        if theme.colours() is not self._styled:
            self._styled = theme.colours()
            self._window.setStyleSheet(theme.style_sheet(self._styled))
            self.changed.emit()

    def _follow_system(self) -> None:
        self._system = theme.system_colours()
        self._apply()

    def _apply(self) -> None:
        scheme = {"light": theme.LIGHT, "dark": theme.DARK}.get(self.choice, self._system)
        QApplication.setPalette(theme.palette_of(scheme))
        self.follow_palette()
