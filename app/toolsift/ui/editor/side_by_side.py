"""One text as it was and as it is drafted, with the words that differ marked."""

from collections.abc import Hashable, Iterable, Sequence

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QTextCursor
from PySide6.QtWidgets import QLineEdit, QWidget

from toolsift.ranking.explanation import Mark
from toolsift.text.diff import word_diff
from toolsift.ui.editor.indenting import fitted, frame_of, has_sections, indent_after, margin_of, wrapped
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


def _selected(cursor: QTextCursor) -> str:
    return cursor.selectedText().replace("\u2029", "\n")


class DraftEdit(MarkedEdit):
    """Edits a text of several lines, and leaves undo to the project."""

    undo_wanted = Signal()
    redo_wanted = Signal()

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setUndoRedoEnabled(False)
        # New lines take its layout.
        self.original_text = ""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if _forward_undo_or_redo(self, event):
            return
        if event.matches(QKeySequence.StandardKey.InsertParagraphSeparator) and not self.isReadOnly():
            self._keep_within_frame()
            self._start_line()
            return
        typed = event.text()
        is_text = typed and typed.isprintable() and not (event.modifiers() & _COMMAND_KEYS or self.isReadOnly())
        if is_text:
            self._make_room_for(typed)
            if typed == " " and not self.textCursor().block().text():
                # Spaces add to the indentation that the line would get, as in a code editor.
                self._keep_margin(at_margin=False)
        super().keyPressEvent(event)
        if is_text:
            self._wrap_from(self.textCursor().position())

    def insertFromMimeData(self, source: QMimeData) -> None:
        self._make_room_for(source.text())
        start = self.textCursor().selectionStart()
        self.insertPlainText(fitted(source.text(), *self._around_selection(), self.original_text))
        self._wrap_from(start)
        self.ensureCursorVisible()

    def _wrap_from(self, position: int) -> None:
        """From the start of that line to the cursor."""
        cursor = self.textCursor()
        cursor.setPosition(self.document().findBlock(position).position(), QTextCursor.MoveMode.KeepAnchor)
        lines = _selected(cursor)
        if (shorter := wrapped(lines, self.original_text)) != lines:
            cursor.insertText(shorter)

    def _around_selection(self) -> tuple[str, str]:
        selection = self.textCursor()
        before, after = QTextCursor(self.document()), QTextCursor(self.document())
        before.setPosition(selection.selectionStart(), QTextCursor.MoveMode.KeepAnchor)
        after.setPosition(selection.selectionEnd())
        after.movePosition(QTextCursor.MoveOperation.End, QTextCursor.MoveMode.KeepAnchor)
        return _selected(before), _selected(after)

    def _make_room_for(self, text: str) -> None:
        if text[:1].strip():
            self._keep_within_frame()
            self._keep_margin(at_margin=has_sections(text))
        elif text.startswith(" "):
            self._keep_within_frame(continues_last_line=True)

    def _keep_within_frame(self, *, continues_last_line: bool = False) -> None:
        """So that what is about to be inserted leaves a docstring's quotes where they are."""
        opening, closing = frame_of(self.text, self.original_text)
        cursor = self.textCursor()
        start, end = cursor.selectionStart(), cursor.selectionEnd()
        last = self.document().characterCount() - 1 - closing
        if closing and start > last:
            cursor.setPosition(last)
            cursor.insertText("" if continues_last_line else "\n")
        elif start < opening < end or start < last < end:
            cursor.setPosition(max(start, opening))
            cursor.setPosition(min(end, last), QTextCursor.MoveMode.KeepAnchor)
        else:
            return
        self.setTextCursor(cursor)

    def _start_line(self) -> None:
        """An empty line is indented only once it is typed in, so that none is left with trailing spaces."""
        cursor, margin = self.textCursor(), margin_of(self.original_text)
        line = cursor.block().text()
        indent = "" if cursor.atBlockEnd() else indent_after(line, margin)
        if not cursor.hasSelection() and (margin or line.isspace()):
            before, after = self._around_selection()
            at = cursor.position()
            cursor.setPosition(at - len(before) + len(before.rstrip(" \t")))
            cursor.setPosition(at + len(after) - len(after.lstrip(" \t")), QTextCursor.MoveMode.KeepAnchor)
            indent = "" if cursor.atBlockEnd() else indent
        cursor.insertText(f"\n{indent}")
        self.setTextCursor(cursor)

    def _keep_margin(self, *, at_margin: bool) -> None:
        """Indents an empty line, or moves a cursor or a selection's start out of the line's indentation."""
        cursor, margin = self.textCursor(), margin_of(self.original_text)
        start, end = cursor.selectionStart(), cursor.selectionEnd()
        block = self.document().findBlock(start)
        if not block.previous().isValid():
            return
        if not (block.text() or cursor.hasSelection()):
            self.insertPlainText(margin if at_margin else indent_after(block.previous().text(), margin))
        elif block.text().startswith(margin) and start < block.position() + len(margin):
            start = block.position() + len(indent_after(block.text(), margin))
            cursor.setPosition(start)
            cursor.setPosition(max(start, end), QTextCursor.MoveMode.KeepAnchor)
            self.setTextCursor(cursor)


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
        self.draft.verticalScrollBar().valueChanged.connect(self.original.verticalScrollBar().setValue)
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
        self.draft.original_text = original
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
