"""A plain-text editor that can mark words, and that gives back exactly the text that it was given."""

import re
from bisect import bisect_left
from collections.abc import Iterable

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit

from toolsift.text.diff import common_ends
from toolsift.ui.widgets.controls import showable

Marking = tuple[int, int, QTextCharFormat]

# All that Qt turns into the end of a paragraph.
_BREAK = re.compile("\r\n|[\r\u2029\ufdd0\ufdd1]")
_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")
_MOST_MARKINGS = 600


def marking(
    ground: QColor | None = None, *, underline: QColor | None = None, ink: QColor | None = None, struck: bool = False
) -> QTextCharFormat:
    style = QTextCharFormat()
    if ground:
        style.setBackground(ground)
    if underline:
        style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.SingleUnderline)
        style.setUnderlineColor(underline)
    if ink:
        style.setForeground(ink)
    if struck:
        style.setFontStrikeOut(True)
    return style


def _as_shown(text: str) -> str:
    return _BREAK.sub("\n", showable(text))


class MarkedEdit(QPlainTextEdit):
    """Qt changes line ends and no-break spaces, so each edit is spliced into the real text instead."""

    # Carries a str. Signal(str) would pass it through Qt, which drops what it cannot hold.
    edited = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setTabChangesFocus(True)
        self.text = self._shown = ""
        # Counts the times that typing began somewhere new, so that each run of it undoes as one.
        self.typing_run = 0
        self._caret = -1
        self._showing = False
        self.textChanged.connect(self._take_edit)

    def show_text(self, text: str, *, same_subject: bool = False) -> None:
        """For another version of the same text, as after an undo, the cursor goes to what changed."""
        if text == self.text:
            return
        shown = _as_shown(text)
        _, kept_end = common_ends(self._shown, shown)
        scroll = self.verticalScrollBar().value()
        self.text, self._shown, self._caret = text, shown, -1
        self._showing = True
        self.setPlainText(shown)
        self._showing = False
        if same_subject:
            cursor = self.textCursor()
            cursor.setPosition(len(shown[: len(shown) - kept_end].encode("utf-16-le")) // 2)
            self.verticalScrollBar().setValue(scroll)
            self.setTextCursor(cursor)

    def show_markings(self, markings: Iterable[Marking]) -> None:
        """Offsets are into `text`."""
        wide = [match.start() for match in _TWO_UNITS.finditer(self.text)]
        joined = [match.start() for match in re.finditer("\r\n", self.text)]
        selections = []
        for (start, end, style), _ in zip(markings, range(_MOST_MARKINGS), strict=False):
            cursor = QTextCursor(self.document())
            for offset, mode in ((start, QTextCursor.MoveMode.MoveAnchor), (end, QTextCursor.MoveMode.KeepAnchor)):
                cursor.setPosition(offset + bisect_left(wide, offset) - bisect_left(joined, offset), mode)
            selection = QTextEdit.ExtraSelection()
            selection.cursor, selection.format = cursor, style
            selections.append(selection)
        self.setExtraSelections(selections)

    def _take_edit(self) -> None:
        if self._showing:
            return
        shown = self.document().toRawText().replace("\u2029", "\n")
        if shown == self._shown:
            return
        start, kept_end = common_ends(self._shown, shown)
        end = len(self._shown) - kept_end
        typed = shown[start : len(shown) - kept_end].replace("\u2028", "\n")
        # One step of slack: beside a repeated letter, the place of an edit is not certain.
        if self._caret < 0 or not start - 1 <= self._caret <= end + 1:
            self.typing_run += 1
        self.text = self.text[: self._real_offset(start)] + typed + self.text[self._real_offset(end) :]
        self._shown, self._caret = shown, start + len(typed)
        self.edited.emit(self.text)

    def _real_offset(self, offset: int) -> int:
        for match in re.finditer("\r\n", self.text):
            if match.start() >= offset:
                break
            offset += 1
        return offset
