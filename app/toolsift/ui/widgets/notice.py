"""A message that floats over a corner of the window. It never moves the content or stops the work."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QFrame, QLayout, QWidget

from toolsift.ui.widgets.controls import button, icon_button, label, set_role, showable, tooltip_markup
from toolsift.ui.widgets.layouts import column, row

_LONGEST = 700
_PASSING_MILLISECONDS = 5000
_MOST_LINES = 8
_WIDTH = "0" * 37
# From the window's edges, in pixels.
_INSET = 14


class Notice(QFrame):
    """The window's one notice, with a button for an action that the message offers. It is hidden while empty."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._message = label(wrap=True)
        self._message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.button = button("Accept", self._accept_offer)
        self._offered: Callable[[], object] | None = None
        dismiss = icon_button("close", self.hide, "Dismiss")
        set_role(dismiss, "bare")
        layout = row((column(self._message, row(self.button, None)), 1), dismiss, margin=8)
        layout.setAlignment(dismiss, Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)
        window.installEventFilter(self)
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
        self.raise_()
        self._place()

    def offer(self, title: str, action: Callable[[], object]) -> None:
        self._offered = action
        self.button.setText(title)
        self.button.show()
        self._place()

    def fail(self, error: object) -> None:
        self.say(str(error), "error")

    def _place(self) -> None:
        # The layouts would otherwise hear only in the event loop's next turn that the button has come or gone.
        for layout in self.findChildren(QLayout):
            layout.invalidate()
        # A label breaks no word, and a tool's name can be a long one.
        needed = max(self.fontMetrics().horizontalAdvance(_WIDTH), self.minimumSizeHint().width())
        width = min(needed, self._window.width() - 2 * _INSET)
        height = self.heightForWidth(width)
        self.setGeometry(self._window.width() - _INSET - width, self._window.height() - _INSET - height, width, height)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _accept_offer(self) -> None:
        self.hide()
        if self._offered:
            self._offered()
