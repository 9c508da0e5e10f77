"""One page of the manual: its Markdown set as a document, its sections, and where some text is in it."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from PySide6.QtGui import (
    QFont,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextLength,
    QTextTable,
)

from toolsift.ui.theme import code_font, colours

_LINE_PERCENT = 125
# By a heading's level: how many sizes larger than the text it is, and the space above it.
_HEADINGS = {1: (2, 0), 2: (1, 22)}
_LESSER_HEADING = (0, 16)


class ManualSection(NamedTuple):
    """A heading, what links call it, and its position in the document."""

    title: str
    anchor: str
    start: int


class ManualMatch(NamedTuple):
    """One place where the text that is searched for is."""

    page: "ManualPage"
    section: ManualSection
    # It has the text selected.
    cursor: QTextCursor


class ManualPage:
    """A Markdown file, which is read when it is first searched or shown, and styled when it is first shown."""

    def __init__(self, path: Path, font: QFont) -> None:
        self.name = path.stem
        self._markdown = path.read_text(encoding="utf-8")
        self.title = self._markdown.partition("\n")[0].lstrip("# ")
        self._font = font

    @cached_property
    def _document(self) -> QTextDocument:
        document = QTextDocument()
        document.setDefaultFont(self._font)
        document.setUndoRedoEnabled(False)
        # The pictures are of this very window, and too wide for the page.
        text = re.sub(r"^!\[.*\n", "", self._markdown, flags=re.MULTILINE)
        feature = QTextDocument.MarkdownFeature
        document.setMarkdown(text, feature.MarkdownDialectGitHub | feature.MarkdownNoHTML)
        return document

    @cached_property
    def styled_document(self) -> QTextDocument:
        document = self._document
        document.setDocumentMargin(20)
        for block in _blocks(document):
            _style_block(block)
            _style_code(block, self._font)
        for frame in document.rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                _style_table(frame)
        return document

    @cached_property
    def sections(self) -> list[ManualSection]:
        headings = (block for block in _blocks(self._document) if block.blockFormat().headingLevel())
        return [ManualSection(block.text(), _anchor_of(block.text()), block.position()) for block in headings]

    def matches(self, text: str) -> Iterator[ManualMatch]:
        """In order, whatever their case."""
        cursor = self._document.find(text)
        while not cursor.isNull():
            at = bisect_right(self.sections, cursor.selectionStart(), key=lambda section: section.start)
            yield ManualMatch(self, self.sections[max(at - 1, 0)], cursor)
            cursor = self._document.find(text, cursor)


def _anchor_of(heading: str) -> str:
    """As GitHub makes it, so that a link works in both places."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


def _blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    block = document.begin()
    while block.isValid():
        yield block
        block = block.next()


def _is_code(block: QTextBlock) -> bool:
    return block.isValid() and block.blockFormat().hasProperty(QTextFormat.Property.BlockCodeLanguage)


def _style_block(block: QTextBlock) -> None:
    cursor = QTextCursor(block)
    style = block.blockFormat()
    above = below = 5
    if level := style.headingLevel():
        steps, above = _HEADINGS.get(level, _LESSER_HEADING)
        _scale_heading(block, steps)
    elif _is_code(block):
        # Each line is a block, and a margin between two would break their background.
        above = 0 if _is_code(block.previous()) else 8
        below = 0 if _is_code(block.next()) else 10
        style.setBackground(colours().window)
        style.setNonBreakableLines(False)
        style.setTextIndent(8)
    elif cursor.currentTable():
        above = below = 0
    elif block.textList():
        above = below = 3
    style.setTopMargin(above)
    style.setBottomMargin(below)
    if not _is_code(block):
        style.setLineHeight(_LINE_PERCENT, QTextBlockFormat.LineHeightTypes.ProportionalHeight.value)
    cursor.setBlockFormat(style)


def _scale_heading(block: QTextBlock, steps: int) -> None:
    style = QTextCharFormat()
    # Qt sizes a heading in steps from the text's own size, whatever its point size.
    style.setProperty(QTextFormat.Property.FontSizeAdjustment, steps)
    style.setFontWeight(QFont.Weight.DemiBold)
    _merge_style(block, 0, block.length() - 1, style)


def _style_code(block: QTextBlock, text_font: QFont) -> None:
    font = code_font(text_font)
    style = QTextCharFormat()
    style.setFontFamilies(font.families())
    style.setFontPointSize(font.pointSizeF())
    if _is_code(block):
        _merge_style(block, 0, block.length() - 1, style)
        return
    style.setBackground(colours().window)
    for span in block.textFormats():
        if span.format.fontFixedPitch():
            _merge_style(block, span.start, span.length, style)


def _merge_style(block: QTextBlock, start: int, length: int, style: QTextCharFormat) -> None:
    cursor = QTextCursor(block)
    cursor.setPosition(block.position() + start)
    cursor.setPosition(block.position() + start + length, QTextCursor.MoveMode.KeepAnchor)
    cursor.mergeCharFormat(style)


def _style_table(table: QTextTable) -> None:
    scheme = colours()
    style = table.format()
    style.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
    style.setBorderCollapse(True)
    style.setBorder(1)
    style.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    style.setBorderBrush(scheme.border)
    style.setCellSpacing(0)
    style.setCellPadding(6)
    style.setTopMargin(8)
    style.setBottomMargin(10)
    table.setFormat(style)
    for column in range(table.columns()):
        cell = table.cellAt(0, column)
        title_style = cell.format()
        title_style.setBackground(scheme.window)
        cell.setFormat(title_style)
