"""Free text that travels with the project."""

from dataclasses import replace

from toolsift.ui.context import WindowContext
from toolsift.ui.widgets.dialogs import Dialog
from toolsift.ui.widgets.marked_edit import MarkedEdit


class NotesDialog(Dialog):
    def __init__(self, context: WindowContext) -> None:
        super().__init__(context.window, "Project Notes", "Keep")
        self._session = context.session
        self.notes = MarkedEdit("Notes")
        self.notes.setPlaceholderText("The complaint, what you tried, what is left")
        self.notes.show_text(context.session.workspace.notes)
        self.hold((self.notes, 1), height=340)

    def submit(self) -> None:
        self._session.change("Edit Notes", replace(self._session.workspace, notes=self.notes.text))
