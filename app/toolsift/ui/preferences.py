"""The few things that are the user's, and not a project's."""

from PySide6.QtWidgets import QCheckBox

from toolsift.ui.context import WindowContext
from toolsift.ui.theme import APPEARANCES
from toolsift.ui.widgets.controls import ComboBox
from toolsift.ui.widgets.dialogs import Dialog, form
from toolsift.ui.widgets.layouts import column, panel

_STARTS = {"project": "The last project", "sample": "The sample"}
_HISTORIES = {"prompts": "Earlier prompts", "recent": "Recent files", "agreed": "The server commands that I agreed to"}


class Preferences(Dialog):
    """The dialog for the appearance, what opens at launch, and what to forget."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context.window, "Preferences", "Keep")
        self._settings = context.settings
        self._appearance = context.appearance
        self.look = ComboBox("Appearance")
        self.look.offer({choice: choice.capitalize() for choice in APPEARANCES}, context.appearance.choice)
        self.start = ComboBox("Start with")
        self.start.offer(_STARTS, context.settings.text("start", "project"))
        self.forget = {key: QCheckBox(text) for key, text in _HISTORIES.items()}
        rows = (
            ("Appearance", self.look),
            ("Start with", self.start),
            ("Forget", panel(column(*self.forget.values(), gap=4))),
        )
        self.hold(form(*rows), width=440, height=220)

    def submit(self) -> None:
        self._appearance.choose(self.look.chosen)
        self._settings.keep("start", self.start.chosen)
        for key, box in self.forget.items():
            if box.isChecked():
                self._settings.keep(key, [])
