"""What a view shows in place of its contents: why there are none, and the next step."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QWidget

from toolsift.ui.widgets.controls import button, label, showable
from toolsift.ui.widgets.layouts import column, row


class NextStep(NamedTuple):
    """A button of an `EmptyState`."""

    text: str
    run: Callable[[], object]
    icon: str = ""


class EmptyState(QWidget):
    """A centred sentence over a row of buttons, of which the first is the main action."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._message = label(role="muted", wrap=True)
        self._message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._steps: Sequence[NextStep] = ()
        self.buttons: list[QPushButton] = []
        self._button_row = row()
        self.setLayout(column(None, self._message, row(None, self._button_row, None), None, gap=12, margin=16))

    def text(self) -> str:
        return self._message.text()

    def say(self, text: str, *steps: NextStep) -> None:
        self._message.setText(showable(text))
        looks_alike = [(step.text, step.icon) for step in steps] == [(step.text, step.icon) for step in self._steps]
        self._steps = steps
        if looks_alike:
            return
        for each in self.buttons:
            each.hide()
            each.deleteLater()
        self.buttons = [button(step.text, self._run, icon=step.icon, primary=step is steps[0]) for step in steps]
        for each in self.buttons:
            self._button_row.addWidget(each)

    def _run(self) -> None:
        for each, step in zip(self.buttons, self._steps, strict=True):
            if each is self.sender():
                step.run()
                return
