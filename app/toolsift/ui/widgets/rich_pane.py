"""A read-only pane of formatted text, and the markup that it is written with. Each piece escapes its text."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QUrl
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QTextBrowser

from toolsift.catalogue.diff import ToolChange
from toolsift.catalogue.tool import Tool
from toolsift.text.diff import Span, word_diff
from toolsift.text.wording import plural, quoted
from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import escaped

_MOST_CHANGES_SHOWN = 400


class RichPane(QTextBrowser):
    """A read-only pane of markup. It opens no link and loads no resource by itself."""

    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(name)
        self.document().setDocumentMargin(2)
        self._markup = ""

    def show_markup(self, markup: str, *, keep_scroll: bool = False) -> None:
        if markup == self._markup:
            return
        self._markup = markup
        scroll_position = self.verticalScrollBar().value() if keep_scroll else 0
        self.setHtml(markup)
        self.verticalScrollBar().setValue(scroll_position)

    def loadResource(self, kind: int, name: QUrl | str) -> None:
        """Nothing here is ever loaded from a file or a network."""


def paragraph(markup: str, *, above: int = 0) -> str:
    return f'<p style="margin: {above}px 0 4px 0">{markup}</p>'


def coloured(text: str, colour: QColor) -> str:
    return f'<span style="color: {colour.name()}">{escaped(text)}</span>'


def muted(text: str) -> str:
    return coloured(text, colours().muted)


def strong(text: str) -> str:
    return f'<span style="font-weight: 600">{escaped(text)}</span>'


def heading(text: str) -> str:
    return paragraph(f'<span style="font-weight: 600">{muted(text)}</span>', above=10)


def titled(title: str, text: str) -> str:
    """A paragraph that opens with its title."""
    return paragraph(f"{strong(title)}&nbsp; {escaped(text)}", above=4)


def link(text: str, target: str) -> str:
    return f'<a href="{escaped(target)}" style="color: {colours().accent.name()}">{escaped(text)}</a>'


def styled(text: str, spans: Iterable[tuple[int, int, str]]) -> str:
    """The text with a CSS style on each span. The spans are in order."""
    pieces = []
    done = 0
    for start, end, style in spans:
        pieces.append(escaped(text[done:start]))
        inside = text[max(start, done) : end]
        pieces.append(f'<span style="{style}">{escaped(inside)}</span>')
        done = end
    pieces.append(escaped(text[done:]))
    return "".join(pieces)


def swatch(series: int) -> str:
    """A square in the colour of a score's component."""
    return coloured("■", colours().series(series))


def mark_style(series: int) -> str:
    """The CSS for a matched word, in the colour of the component that it adds to."""
    return f"background-color: {colours().series_tint(series).name()}; text-decoration: underline"


def table(rows: Iterable[Sequence[str]], width: int = 48) -> str:
    """Rows of markup: a label, and then values at the right."""
    lines = []
    for label, *values in rows:
        value_cells = "".join(f"<td align=right width={width}><nobr>{value}</nobr></td>" for value in values)
        # Left to right even where a label is in Arabic or Hebrew, which would otherwise move it to the other side.
        lines.append(f"<tr><td dir=ltr>{label}</td>{value_cells}</tr>")
    return f'<table width="100%" cellspacing="0" cellpadding="1" style="margin-top: 4px">{"".join(lines)}</table>'


def changes_markup(changes: Sequence[ToolChange]) -> str:
    """Changed tools, with a word diff for each description."""
    parts = [_change_markup(change) for change in changes[:_MOST_CHANGES_SHOWN]]
    left_out = len(changes) - _MOST_CHANGES_SHOWN
    if left_out > 0:
        parts.append(paragraph(muted(f"… and {plural(left_out, 'more tool')}."), above=10))
    return "".join(parts)


def _change_markup(change: ToolChange) -> str:
    old, new = change
    name = change.tool.name
    if old and new and old.name != new.name:
        name = f"{old.name} → {new.name}"
    facts = " · ".join([change.tool.source, *change.kinds])
    parts = [paragraph(f"{strong(name)}&nbsp; {muted(facts)}", above=12)]

    old_text = old.description if old else ""
    new_text = new.description if new else ""
    if old_text != new_text:
        parts.append(word_diff_markup(old_text, new_text))
    if old and new and old.search_hint != new.search_hint:
        hints = f"{quoted(old.search_hint)} → {quoted(new.search_hint)}"
        parts.append(paragraph(muted("Search hint: ") + escaped(hints)))
    if change.inputs:
        parts.append(paragraph(muted("Inputs: ") + escaped("; ".join(change.inputs))))
    return "".join(parts)


def word_diff_markup(old: str, new: str, labels: tuple[str, str] = ("− ", "+ ")) -> str:
    diff, scheme = word_diff(old, new), colours()
    removed = muted(labels[0]) + _tinted(old, diff.removed, scheme.bad_tint, "line-through")
    added = muted(labels[1]) + _tinted(new, diff.added, scheme.good_tint, "none")
    return "".join(paragraph(markup) for text, markup in ((old, removed), (new, added)) if text)


def _tinted(text: str, spans: Sequence[Span], background: QColor, decoration: str) -> str:
    style = f"background-color: {background.name()}; text-decoration: {decoration}"
    return styled(text, [(start, end, style) for start, end in spans])


def pair_markup(first: Tool, second: Tool) -> str:
    """Two tools, with the words that tell them apart marked."""
    diff = word_diff(first.description, second.description)
    parts = []
    for tool, spans in ((first, diff.removed), (second, diff.added)):
        description = _tinted(tool.description, spans, colours().warning_tint, "underline")
        parts.append(paragraph(f"{strong(tool.name)}&nbsp; {description}", above=6))
    return "".join(parts)
