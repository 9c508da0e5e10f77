"""Every field of one case."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QLineEdit, QWidget

from toolsift.suite.case import Case
from toolsift.suite.fields import text_of, with_texts
from toolsift.ui.suite.completer import completing
from toolsift.ui.widgets.dialogs import Dialog, form
from toolsift.ui.widgets.marked_edit import MarkedEdit

_FIELDS = (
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
_LONG = ("prompt", "queries", "results")
_NAME_TOOLS = ("expected", "any_of", "never", "outranks", "core")


class CaseDialog(Dialog):
    def __init__(self, parent: QWidget, case: Case, tools: Sequence[str], keep: Callable[[Case], object]) -> None:
        super().__init__(parent, "Case", "Keep")
        self._case, self._keep = case, keep
        self.fields: dict[str, QLineEdit | MarkedEdit] = {}
        for field, title, hint in _FIELDS:
            editor: QLineEdit | MarkedEdit
            if field in _LONG:
                editor = MarkedEdit(title)
                editor.show_text(text_of(case, field))
                editor.setMaximumHeight(self.fontMetrics().lineSpacing() * (4 if field == "prompt" else 2) + 16)
            else:
                editor = QLineEdit(text_of(case, field))
                editor = completing(editor, tools) if field in _NAME_TOOLS else editor
            editor.setPlaceholderText(hint)
            self.fields[field] = editor
        self.hold(form(*((title, self.fields[field]) for field, title, _ in _FIELDS)), width=640, height=520)

    def submit(self) -> None:
        texts = {
            field: each.text if isinstance(each, MarkedEdit) else each.text() for field, each in self.fields.items()
        }
        self._keep(with_texts(self._case, texts))
