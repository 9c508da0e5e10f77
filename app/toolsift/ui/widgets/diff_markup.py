"""Changed tools as a page, with a word diff for each description."""

from collections.abc import Sequence

from PySide6.QtGui import QColor

from toolsift.catalogue.diff import ToolChange
from toolsift.catalogue.tool import Tool
from toolsift.text.diff import Span, word_diff
from toolsift.text.wording import plural
from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import escaped
from toolsift.ui.widgets.rich_pane import muted, paragraph, strong, styled

_MOST_CHANGES_SHOWN = 400


def changes_markup(changes: Sequence[ToolChange]) -> str:
    """Changed tools, with a word diff for each description."""
    parts = [_change_markup(change) for change in changes[:_MOST_CHANGES_SHOWN]]
    left_out = len(changes) - _MOST_CHANGES_SHOWN
    if left_out > 0:
        parts.append(paragraph(muted(f"… and {plural(left_out, 'more tool')}."), above=10))
    return "".join(parts)


def _change_markup(change: ToolChange) -> str:
    scheme = colours()
    old, new = change
    name = change.tool.name
    if old and new and old.name != new.name:
        name = f"{old.name} → {new.name}"
    facts = " · ".join([change.tool.source, *change.kinds])
    parts = [paragraph(f"{strong(name)}&nbsp; {muted(facts)}", above=12)]

    old_text = old.description if old else ""
    new_text = new.description if new else ""
    if old_text != new_text:
        diff = word_diff(old_text, new_text)
        if old_text:
            parts.append(paragraph(muted("− ") + _tinted(old_text, diff.removed, scheme.bad_tint, "line-through")))
        if new_text:
            parts.append(paragraph(muted("+ ") + _tinted(new_text, diff.added, scheme.good_tint, "none")))
    if change.inputs:
        parts.append(paragraph(muted("Inputs: ") + escaped("; ".join(change.inputs))))
    return "".join(parts)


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
