"""A drop-down list whose options change with the session."""

from collections.abc import Hashable, Mapping
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QComboBox

from toolsift.ui.widgets.plain import showable
from toolsift.wording import shortened


class Choice(QComboBox):
    def __init__(self, name: str, letters: int = 12) -> None:
        super().__init__(minimumContentsLength=letters, maxVisibleItems=20)
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self._options: list[tuple[Hashable, str]] = []

    @property
    def chosen(self) -> Any:
        return self._options[self.currentIndex()][0] if self._options else None

    def offer(self, options: Mapping[Any, str], chosen: Hashable = None) -> None:
        """From each option to its text. Without `chosen`, the choice stays if it can."""
        chosen = self.chosen if chosen is None else chosen
        with QSignalBlocker(self):
            if list(options.items()) != self._options:
                self._options = list(options.items())
                self.clear()
                self.addItems([showable(shortened(text, 80)) for text in options.values()])
            self.setCurrentIndex(list(options).index(chosen) if chosen in options else 0)
