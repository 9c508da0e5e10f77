"""One text as it was and as it is drafted, with the words that differ marked."""

from collections.abc import Hashable, Iterable, Sequence

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QTextCursor
from PySide6.QtWidgets import QLineEdit, QWidget

from toolsift.ranking.explanation import Mark
from toolsift.text.diff import word_diff
from toolsift.ui.editor.indenting import indent_after, indented_for
from toolsift.ui.theme import colours
from toolsift.ui.widgets.layouts import row
from toolsift.ui.widgets.marked_edit import MarkedEdit, Marking, marking

_COMMAND_KEYS = Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.MetaModifier


def _forward_undo_or_redo(editor: "DraftEdit | DraftLine", event: QKeyEvent) -> bool:
    """Gives whether the key was either. The project's undo history covers every tool and field."""
    if event.matches(QKeySequence.StandardKey.Undo):
        editor.undo_wanted.emit()
    elif event.matches(QKeySequence.StandardKey.Redo):
        editor.redo_wanted.emit()
    else:
        return False
    return True


class DraftEdit(MarkedEdit):
    """Edits a text of several lines, and leaves undo to the project."""

    undo_wanted = Signal()
    redo_wanted = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setUndoRedoEnabled(False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if _forward_undo_or_redo(self, event):
            return
        if event.matches(QKeySequence.StandardKey.InsertParagraphSeparator) and not self.isReadOnly():
            self._start_line()
            return
        if event.text().strip() and event.text().isprintable() and not event.modifiers() & _COMMAND_KEYS:
            self._indent_empty_line()
        super().keyPressEvent(event)

    def insertFromMimeData(self, source: QMimeData) -> None:
        if source.text()[:1].strip():
            self._indent_empty_line()
        self.insertPlainText(indented_for(self.toPlainText(), source.text()))
        self.ensureCursorVisible()

    def _start_line(self) -> None:
        """An empty line is indented only once it is typed in, so that none is left with trailing spaces."""
        cursor = self.textCursor()
        line = cursor.block().text()
        stays_empty = cursor.atBlockEnd() and not cursor.atEnd()
        indent = "" if stays_empty else indent_after(line, self.toPlainText())
        if line.isspace() and not cursor.hasSelection():
            cursor.movePosition(QTextCursor.MoveOperation.StartOfBlock, QTextCursor.MoveMode.KeepAnchor)
        cursor.insertText(f"\n{indent}")
        self.setTextCursor(cursor)

    def _indent_empty_line(self) -> None:
        block = self.textCursor().block()
        if block.previous().isValid() and not (block.text() or self.isReadOnly()):
            self.insertPlainText(indent_after(block.previous().text(), self.toPlainText()))


class DraftLine(QLineEdit):
    """Edits one line, and leaves undo to the project."""

    undo_wanted = Signal()
    redo_wanted = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not _forward_undo_or_redo(self, event):
            super().keyPressEvent(event)


class SideBySide(QWidget):
    """A read-only original beside an editable draft."""

    def __init__(self, field: str) -> None:
        super().__init__()
        self.original = MarkedEdit(f"Original {field}")
        self.original.setReadOnly(True)
        self.draft = DraftEdit(f"Draft {field}")
        self.setLayout(row((self.original, 1), (self.draft, 1)))
        self._subject: Hashable = None

    def show_original(self, is_shown: bool) -> None:
        self.original.setVisible(is_shown)

    def set_read_only(self, is_read_only: bool) -> None:
        # Qt tells the input method even of no change.
        if is_read_only != self.draft.isReadOnly():
            self.draft.setReadOnly(is_read_only)

    def show_texts(
        self, subject: Hashable, original: str, draft: str, marks: Sequence[Mark] = (), more: Iterable[Marking] = ()
    ) -> None:
        """`subject` says whose texts these are, and `marks` are the draft's matched words."""
        scheme = colours()
        self.draft.show_text(draft, same_subject=subject == self._subject)
        self._subject = subject
        diff = word_diff(original, draft)
        removed = marking(scheme.bad_tint, foreground=scheme.bad, struck=True)
        if not self.original.isHidden():
            self.original.show_text(original)
            self.original.show_markings((start, end, removed) for start, end in diff.removed)

        added = marking(scheme.good_tint, foreground=scheme.good)
        markings = [(start, end, added) for start, end in diff.added]
        in_use = {mark.series for mark in marks}
        matched = {each: marking(scheme.series_tint(each), underline=scheme.series(each)) for each in in_use}
        markings += [(start, end, matched[series]) for start, end, series in marks]
        self.draft.show_markings([*markings, *more])
