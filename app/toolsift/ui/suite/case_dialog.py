"""Every field of one case."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QLineEdit, QWidget

from toolsift.suite.case import Case
from toolsift.suite.fields import text_of, with_texts
from toolsift.ui.suite.completer import add_completer
from toolsift.ui.widgets.dialogs import Dialog, form
from toolsift.ui.widgets.marked_edit import MarkedEdit

_FORM_FIELDS = (
    ("prompt", "Prompt", "What the user says"),
    ("expected", "Expected", "Tools that must all be sent. Leave it empty if none is needed"),
    ("any_of", "Any of", "At least one of these must be sent"),
    ("never", "Never", "None of these may be sent"),
    ("outranks", "Outranks", "winner > loser"),
    ("top", "Top", "How many tools count as sent, if not the host’s own number"),
    ("queries", "Queries", "What a model would search for, one to a line. Search hosts rank these"),
    ("tags", "Tags", ""),
    ("id", "Id", ""),
    ("core", "Core tools", "For live runs: tools that are never deferred"),
    ("results", "Results", 'For live runs: {"tool": "its canned result"}'),
)
_MULTILINE_FIELDS = ("prompt", "queries", "results")
_TOOL_FIELDS = ("expected", "any_of", "never", "outranks", "core")


class CaseDialog(Dialog):
    """Edits every field of one case, and hands the edited case to `keep`."""

    def __init__(self, parent: QWidget, case: Case, tools: Sequence[str], keep: Callable[[Case], object]) -> None:
        super().__init__(parent, "Case", "Keep")
        self._case = case
        self._keep = keep
        self.fields: dict[str, QLineEdit | MarkedEdit] = {}
        rows = []
        for field, title, hint in _FORM_FIELDS:
            editor = self._editor_for(field, title, tools)
            editor.setPlaceholderText(hint)
            self.fields[field] = editor
            rows.append((title, editor))
        self.hold(form(*rows), width=640, height=520)

    def _editor_for(self, field: str, title: str, tools: Sequence[str]) -> QLineEdit | MarkedEdit:
        text = text_of(self._case, field)
        if field in _MULTILINE_FIELDS:
            editor = MarkedEdit(title)
            editor.show_text(text)
            lines = 4 if field == "prompt" else 2
            editor.setMaximumHeight(self.fontMetrics().lineSpacing() * lines + 16)
            return editor
        line = QLineEdit(text)
        if field in _TOOL_FIELDS:
            add_completer(line, tools)
        return line

    def submit(self) -> None:
        texts = {}
        for field, editor in self.fields.items():
            texts[field] = editor.text if isinstance(editor, MarkedEdit) else editor.text()
        self._keep(with_texts(self._case, texts))
