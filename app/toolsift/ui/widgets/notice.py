"""A message in place, above the view, that does not stop the work."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QSizePolicy

from toolsift.ui.widgets.controls import button, flat_button, label, set_role, showable, tooltip_markup
from toolsift.ui.widgets.layouts import row

_LONGEST = 700
_PASSING_MILLISECONDS = 5000
_MOST_LINES = 8


class Notice(QFrame):
    """The window's one message bar, with a button for an action that the message offers. It is hidden while empty."""

    def __init__(self) -> None:
        super().__init__()
        self._message = label(wrap=True)
        self._message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._message.setMinimumWidth(1)
        self.button = button("Accept", self._accept_offer)
        self._offered: Callable[[], object] | None = None
        layout = row((self._message, 1), self.button, flat_button("✕", self.hide, "Dismiss"))
        layout.setContentsMargins(10, 4, 4, 4)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._expiry = QTimer(self, singleShot=True, interval=_PASSING_MILLISECONDS)
        self._expiry.timeout.connect(self.hide)
        self.hide()

    def text(self) -> str:
        return "" if self.isHidden() else self._message.text()

    def say(
        self,
        message: str,
        kind: Literal["", "warning", "error"] = "",
        offer: tuple[str, Callable[[], object]] | None = None,
        *,
        passing: bool = False,
    ) -> None:
        """A passing message only confirms what the user did, and goes by itself."""
        self._expiry.stop()
        if passing:
            self._expiry.start()
        lines = message[:_LONGEST].split("\n")
        shown = "\n".join(lines[:_MOST_LINES])
        is_cut = shown != message
        self._message.setText(showable(f"{shown}…" if is_cut else shown))
        self._message.setToolTip(tooltip_markup(message) if is_cut else "")
        self.button.hide()
        if offer:
            self.offer(*offer)
        set_role(self, f"notice-{kind}" if kind else "notice")
        self.show()

    def offer(self, title: str, action: Callable[[], object]) -> None:
        self._offered = action
        self.button.setText(title)
        self.button.show()

    def fail(self, error: object) -> None:
        self.say(str(error), "error")

    def _accept_offer(self) -> None:
        self.hide()
        if self._offered:
            self._offered()
