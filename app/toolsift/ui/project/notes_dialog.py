"""The dialog for a project's notes."""

from dataclasses import replace

from toolsift.ui.context import WindowContext
from toolsift.ui.widgets.dialogs import Dialog
from toolsift.ui.widgets.marked_edit import MarkedEdit


class NotesDialog(Dialog):
    """Edits the free text that travels with the project."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context.window, "Project Notes", "Save the Notes")
        self._context = context
        self.notes = MarkedEdit("Notes")
        self.notes.setPlaceholderText("The complaint, what you tried, what is left")
        self.notes.show_text(context.project.contents.notes)
        self.hold((self.notes, 1), height=340)

    def submit(self) -> None:
        project = self._context.project
        project.change("Edit Notes", replace(project.contents, notes=self.notes.text))
