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

_MOST_SHOWN = 400


def changes_markup(changes: Sequence[ToolChange]) -> str:
    more = len(changes) - _MOST_SHOWN
    rest = paragraph(muted(f"… and {plural(more, 'more tool')}."), above=10) if more > 0 else ""
    return "".join(map(_one, changes[:_MOST_SHOWN])) + rest


def _one(change: ToolChange) -> str:
    scheme, (old, new) = colours(), change
    name = f"{old.name} → {new.name}" if old and new and old.name != new.name else change.tool.name
    parts = [paragraph(f"{strong(name)}&nbsp; {muted(' · '.join([change.tool.source, *change.kinds]))}", above=12)]
    before, after = (tool.description if tool else "" for tool in change)
    diff = word_diff(before, after)
    if before and before != after:
        parts.append(paragraph(muted("− ") + _tinted(before, diff.removed, scheme.bad_tint, "line-through")))
    if after and before != after:
        parts.append(paragraph(muted("+ ") + _tinted(after, diff.added, scheme.good_tint, "none")))
    if change.inputs:
        parts.append(paragraph(muted("Inputs: ") + escaped("; ".join(change.inputs))))
    return "".join(parts)


def _tinted(text: str, spans: Sequence[Span], ground: QColor, decoration: str) -> str:
    return styled(
        text, [(*span, f"background-color: {ground.name()}; text-decoration: {decoration}") for span in spans]
    )


def pair_markup(first: Tool, second: Tool) -> str:
    """Two tools, with the words that tell them apart marked."""
    diff, tint = word_diff(first.description, second.description), colours().warning_tint
    return "".join(
        paragraph(f"{strong(tool.name)}&nbsp; {_tinted(tool.description, spans, tint, 'underline')}", above=6)
        for tool, spans in zip((first, second), diff, strict=True)
    )
