"""The few things that are the user's, and not a project's."""

from PySide6.QtWidgets import QGridLayout, QLineEdit

from toolsift.text.wording import plural
from toolsift.ui.context import WindowContext
from toolsift.ui.external_editor import EDITOR_SETTING, found_editor
from toolsift.ui.theme import APPEARANCES
from toolsift.ui.widgets.controls import ComboBox, button, label
from toolsift.ui.widgets.dialogs import Dialog, form
from toolsift.ui.widgets.layouts import column, panel

_STARTS = {"project": "My last project", "sample": "The sample"}
# By the key in the settings: the button's text, and what one entry is called.
_HISTORIES = {
    "prompts": ("Forget Earlier Prompts", "prompt"),
    "recent": ("Forget Recent Files", "file"),
    "agreed": ("Forget Trusted Servers", "server"),
}
_EDITOR_EXAMPLE = "None was found"
_EDITOR_NOTE = "A command or a link that opens {file} at {line}."
_TRUST_NOTE = "Toolsift asks before it starts or contacts a server that you have not trusted."


class Preferences(Dialog):
    """The dialog for the appearance, what opens at launch, the editor, and what to forget. Choices act at once."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context.window, "Preferences")
        self._settings = context.settings
        self._appearance = context.appearance
        self.look = ComboBox("Appearance")
        self.look.offer({choice: choice.capitalize() for choice in APPEARANCES}, context.appearance.choice)
        self.start = ComboBox("Start with")
        self.start.offer(_STARTS, context.settings.text("start", "project"))
        self.editor = QLineEdit(
            context.settings.text(EDITOR_SETTING), placeholderText=found_editor() or _EDITOR_EXAMPLE
        )
        self.editor.setAccessibleName("Editor")
        editor = panel(column(self.editor, label(_EDITOR_NOTE, "muted", wrap=True), gap=2))
        self.forget = {key: button(text, self._forget, icon="trash") for key, (text, _) in _HISTORIES.items()}
        self.remembered = {key: label(role="muted") for key in _HISTORIES}
        histories = QGridLayout()
        histories.setContentsMargins(0, 0, 0, 0)
        histories.setColumnStretch(1, 1)
        for at, key in enumerate(_HISTORIES):
            histories.addWidget(self.forget[key], at, 0)
            histories.addWidget(self.remembered[key], at, 1)
            self._show_count(key)
        histories.addWidget(label(_TRUST_NOTE, "muted", wrap=True), len(_HISTORIES), 0, 1, 2)
        self.hold(
            form(
                ("Appearance", self.look), ("Start with", self.start), ("Editor", editor), ("History", panel(histories))
            ),
            width=520,
        )
        self.look.currentIndexChanged.connect(self._keep_look)
        self.start.currentIndexChanged.connect(self._keep_start)
        self.editor.textEdited.connect(self._keep_editor)

    def _keep_editor(self) -> None:
        self._settings.keep(EDITOR_SETTING, self.editor.text())

    def _keep_look(self) -> None:
        self._appearance.choose(self.look.chosen)

    def _keep_start(self) -> None:
        self._settings.keep("start", self.start.chosen)

    def _show_count(self, key: str) -> None:
        count = len(self._settings.texts(key))
        self.remembered[key].setText(f"{self._counted(key)} remembered" if count else "None remembered")
        self.forget[key].setEnabled(count > 0)

    def _counted(self, key: str) -> str:
        _, noun = _HISTORIES[key]
        return plural(len(self._settings.texts(key)), noun)

    def _forget(self) -> None:
        key = next(key for key, each in self.forget.items() if each is self.sender())
        self.remembered[key].setText(f"Forgot {self._counted(key)}")
        self._settings.keep(key, [])
        # Or the focus would pass to the next of these buttons, for a second press to find.
        self.buttons.buttons()[0].setFocus()
        self.forget[key].setEnabled(False)
