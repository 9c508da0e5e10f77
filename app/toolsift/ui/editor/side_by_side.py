"""One text as it was and as it is drafted, with the words that differ marked."""

from collections.abc import Hashable, Iterable, Sequence

from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QWidget

from toolsift.project.history import History
from toolsift.ranking.explanation import Mark
from toolsift.text.diff import word_diff
from toolsift.ui.theme import colours
from toolsift.ui.widgets.layouts import row
from toolsift.ui.widgets.marked_edit import MarkedEdit, Marking, marking


def _used_history(event: QKeyEvent, history: History) -> bool:
    """Undo in an editor is the window's own, so that one history covers every tool and field."""
    for keys, step in ((QKeySequence.StandardKey.Undo, history.undo), (QKeySequence.StandardKey.Redo, history.redo)):
        if event.matches(keys):
            step()
            return True
    return False


class DraftEdit(MarkedEdit):
    def __init__(self, name: str, history: History) -> None:
        super().__init__(name)
        self.setUndoRedoEnabled(False)
        self._history = history

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not _used_history(event, self._history):
            super().keyPressEvent(event)


class DraftLine(QLineEdit):
    def __init__(self, name: str, history: History) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._history = history

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not _used_history(event, self._history):
            super().keyPressEvent(event)


class SideBySide(QWidget):
    def __init__(self, field: str, history: History) -> None:
        super().__init__()
        self.original = MarkedEdit(f"Original {field}")
        self.original.setReadOnly(True)
        self.draft = DraftEdit(f"Draft {field}", history)
        self.setLayout(row((self.original, 1), (self.draft, 1)))
        self._subject: Hashable = None

    def show_texts(
        self, subject: Hashable, original: str, draft: str, marks: Sequence[Mark] = (), more: Iterable[Marking] = ()
    ) -> None:
        """`subject` says whose texts these are, and `marks` are the draft's matched words."""
        scheme = colours()
        self.original.show_text(original)
        self.draft.show_text(draft, same_subject=subject == self._subject)
        self._subject = subject
        diff = word_diff(original, draft)
        removed, added = (
            marking(scheme.bad_tint, ink=scheme.bad, struck=True),
            marking(scheme.good_tint, ink=scheme.good),
        )
        self.original.show_markings((start, end, removed) for start, end in diff.removed)
        matched = [
            (start, end, marking(scheme.series_tint(series), underline=scheme.series(series)))
            for start, end, series in marks
        ]
        self.draft.show_markings([(start, end, added) for start, end in diff.added] + [*matched, *more])
