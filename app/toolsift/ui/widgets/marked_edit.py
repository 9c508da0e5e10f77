"""A plain-text editor that can mark words, and that gives back exactly the text that it was given."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from itertools import islice

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from toolsift.text.diff import common_ends
from toolsift.ui.widgets.controls import showable

# A start and an end in the text, and the format between them.
Marking = tuple[int, int, QTextCharFormat]

# All that Qt turns into the end of a paragraph.
_BREAK = re.compile("\r\n|[\r\u2029\ufdd0\ufdd1]")
_SURROGATE_PAIR = re.compile("[\U00010000-\U0010ffff]")
_MOST_MARKINGS = 600


def marking(
    background: QColor | None = None,
    *,
    underline: QColor | None = None,
    foreground: QColor | None = None,
    struck: bool = False,
) -> QTextCharFormat:
    style = QTextCharFormat()
    if background:
        style.setBackground(background)
    if underline:
        style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.SingleUnderline)
        style.setUnderlineColor(underline)
    if foreground:
        style.setForeground(foreground)
    if struck:
        style.setFontStrikeOut(True)
    return style


def utf16_length(text: str) -> int:
    """The length as Qt counts it."""
    return len(text.encode("utf-16-le")) // 2


def _as_shown(text: str) -> str:
    return _BREAK.sub("\n", showable(text))


class MarkedEdit(QPlainTextEdit):
    """A plain-text editor that can mark words. `text` is exactly what it was given, with the user's edits.

    Qt changes line ends and no-break spaces, so each edit is spliced into `text` rather than read back.
    """

    # Carries a str. Signal(str) would pass it through Qt, which drops what it cannot hold.
    edited = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setTabChangesFocus(True)
        self.text = ""
        # The same text as Qt holds it.
        self._shown = ""
        # Counts the times that typing began somewhere new, so that each run of it undoes as one.
        self.typing_run = 0
        # Where the last edit ended, in the shown text.
        self._caret: int | None = None
        self._is_updating = False
        self.textChanged.connect(self._take_edit)

    def show_text(self, text: str, *, same_subject: bool = False) -> None:
        """For another version of the same text, as after an undo, the cursor goes to what changed."""
        if text == self.text:
            return
        shown = _as_shown(text)
        _, kept_end = common_ends(self._shown, shown)
        scroll = self.verticalScrollBar().value()
        self.text = text
        self._shown = shown
        self._caret = None
        self._is_updating = True
        self.setPlainText(shown)
        self._is_updating = False
        if same_subject:
            cursor = self.textCursor()
            cursor.setPosition(utf16_length(shown[: len(shown) - kept_end]))
            self.verticalScrollBar().setValue(scroll)
            self.setTextCursor(cursor)

    def show_markings(self, markings: Iterable[Marking]) -> None:
        """Offsets are into `text`."""
        surrogate_pairs = [match.start() for match in _SURROGATE_PAIR.finditer(self.text)]
        crlfs = [match.start() for match in re.finditer("\r\n", self.text)]

        def qt_position(offset: int) -> int:
            # Qt counts a surrogate pair as two characters, and a CRLF as one.
            return offset + bisect_left(surrogate_pairs, offset) - bisect_left(crlfs, offset)

        selections = []
        for start, end, style in islice(markings, _MOST_MARKINGS):
            cursor = QTextCursor(self.document())
            cursor.setPosition(qt_position(start))
            cursor.setPosition(qt_position(end), QTextCursor.MoveMode.KeepAnchor)
            selection = QTextEdit.ExtraSelection()
            selection.cursor = cursor
            selection.format = style
            selections.append(selection)
        self.setExtraSelections(selections)

    def _take_edit(self) -> None:
        if self._is_updating:
            return
        shown = self.document().toRawText().replace("\u2029", "\n")
        if shown == self._shown:
            return
        start, kept_end = common_ends(self._shown, shown)
        end = len(self._shown) - kept_end
        typed = shown[start : len(shown) - kept_end].replace("\u2028", "\n")
        # One step of slack: beside a repeated letter, the place of an edit is not certain.
        if self._caret is None or not start - 1 <= self._caret <= end + 1:
            self.typing_run += 1
        self.text = self.text[: self._real_offset(start)] + typed + self.text[self._real_offset(end) :]
        self._shown = shown
        self._caret = start + len(typed)
        self.edited.emit(self.text)

    def _real_offset(self, offset: int) -> int:
        """From an offset in the shown text, where a CRLF is one character, to one in `text`."""
        for match in re.finditer("\r\n", self.text):
            if match.start() >= offset:
                break
            offset += 1
        return offset
