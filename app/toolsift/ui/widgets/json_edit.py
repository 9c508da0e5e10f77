"""Colours the JSON in a plain-text editor."""

import re

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QSyntaxHighlighter
from PySide6.QtWidgets import QPlainTextEdit

from toolsift.ui.theme import code_font, colours
from toolsift.ui.widgets.marked_edit import utf16_length

# No JSON token spans lines, so each line is coloured alone, valid or not.
_TOKEN = re.compile(r'(?P<string>"(?:[^"\\]|\\.)*+"?)(?P<colon>\s*:)?|(?P<literal>-?\d[\d.eE+-]*|true|false|null)')
# Colouring costs a call into Python for each line, and would stall on a huge schema.
_MOST_LINES = 3000
_LONGEST_LINE = 2000


class JsonHighlighter(QSyntaxHighlighter):
    """Gives keys, strings and other values a colour each."""

    def __init__(self, editor: QPlainTextEdit) -> None:
        super().__init__(editor.document())
        self._scheme = colours()
        editor.installEventFilter(self)

    def highlightBlock(self, text: str) -> None:
        if self.currentBlock().blockNumber() > _MOST_LINES:
            return
        for token in _TOKEN.finditer(text, 0, _LONGEST_LINE):
            if token["literal"]:
                start, end = token.span()
                colour = self._scheme.warning
            else:
                start, end = token.span("string")
                colour = self._scheme.accent if token["colon"] else self._scheme.good
            self.setFormat(utf16_length(text[:start]), utf16_length(text[start:end]), colour)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange) and colours() is not self._scheme:
            self._scheme = colours()
            self.rehighlight()
        return False


def colour_json(editor: QPlainTextEdit) -> None:
    """Also sets the font for code."""
    editor.setFont(code_font(editor.font()))
    JsonHighlighter(editor)
