"""The dialog for every field of one case."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from toolsift.suite.case import Case
from toolsift.suite.fields import text_of, with_texts
from toolsift.ui.suite.completer import add_completer
from toolsift.ui.widgets.controls import label
from toolsift.ui.widgets.dialogs import Dialog, form
from toolsift.ui.widgets.marked_edit import MarkedEdit

_FORM_FIELDS = (
    ("prompt", "Prompt", "What the user says"),
    ("queries", "Searches", "What the model would search for, one to a line"),
    ("expected", "Expected tools", "All must be sent. Leave it empty if no tool is needed"),
    ("any_of", "Any of", "At least one of these tools must be sent"),
    ("never", "Never sent", "None of these tools may be sent"),
    ("outranks", "Outranks", "One tool must rank above another: winner > loser"),
    ("must_be_first", "Must be first", "An expected tool must rank first"),
    ("top", "Number sent", "How many tools count as sent, if not the host’s own number"),
    ("tags", "Tags", "Your own labels, to filter by"),
    ("id", "Id", "The case’s name in files and reports"),
    ("core", "Always loaded", "For live runs: tools that the model has without a search"),
    ("results", "Tool results", 'For live runs: what a tool answers, as {"tool": "its answer"}'),
)
_MULTILINE_FIELDS = ("prompt", "queries", "results")
_TOOL_FIELDS = ("expected", "any_of", "never", "outranks", "core")
_FieldEditor = QLineEdit | MarkedEdit | QCheckBox


class CaseDialog(Dialog):
    """Edits every field of one case, and hands the edited case to `keep`."""

    def __init__(self, parent: QWidget, case: Case, tools: Sequence[str], keep: Callable[[Case], object]) -> None:
        title, action = ("Edit Case", "Change the Case") if case.prompt else ("New Case", "Add the Case")
        super().__init__(parent, title, action)
        self._case = case
        self._keep = keep
        self.fields: dict[str, _FieldEditor] = {}
        rows = []
        for field, title, hint in _FORM_FIELDS:
            editor = self._editor_for(field, title, hint, tools)
            self.fields[field] = editor
            rows.append((title, editor))
        note = label("A case is a prompt and the tools that a host must send for it. The rest is optional.", wrap=True)
        self.hold(note, form(*rows), width=640, height=560)

    def _editor_for(self, field: str, title: str, hint: str, tools: Sequence[str]) -> _FieldEditor:
        text = text_of(self._case, field)
        if field == "must_be_first":
            box = QCheckBox(hint)
            box.setChecked(self._case.must_be_first)
            return box
        if field in _MULTILINE_FIELDS:
            editor = MarkedEdit(title)
            editor.setPlaceholderText(hint)
            editor.show_text(text)
            lines = 4 if field == "prompt" else 2
            editor.setMaximumHeight(self.fontMetrics().lineSpacing() * lines + 16)
            return editor
        line = QLineEdit(text, placeholderText=hint)
        if field in _TOOL_FIELDS:
            add_completer(line, tools)
        return line

    def submit(self) -> None:
        self._keep(with_texts(self._case, {field: _text_in(editor) for field, editor in self.fields.items()}))


def _text_in(editor: _FieldEditor) -> str:
    if isinstance(editor, QCheckBox):
        return "yes" if editor.isChecked() else ""
    return editor.text if isinstance(editor, MarkedEdit) else editor.text()
