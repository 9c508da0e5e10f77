"""Which of the ranking table's columns fit its width, and how wide each is."""

from collections.abc import Sequence

from PySide6.QtGui import QFontMetrics

from toolsift.catalogue.tool import Tool
from toolsift.ui.explorer.columns import (
    COLUMNS,
    DESCRIPTION,
    IN_NAME,
    IN_TEXT,
    MADE_OF,
    MOVE,
    NAME,
    SOURCE,
    STAGE,
    TableColumn,
    TableFacts,
)
from toolsift.ui.widgets.table import PADDING

# The optional columns, the most wanted first, each with the characters that it must leave for those that stretch.
_BY_WORTH = (
    ((IN_NAME, IN_TEXT), 0),
    ((DESCRIPTION,), 19),
    ((STAGE,), 44),
    ((SOURCE,), 44),
    ((MADE_OF,), 76),
)
_NAMES_MEASURED = 100
# A star, or a badge such as "edited".
_BESIDE_NAME = "0" * 7
# Names get this much if they need it, or a third of the table if that is more.
_CHARACTERS_FOR_NAMES = 30


def usual_name_width(metrics: QFontMetrics, tools: Sequence[Tool]) -> int:
    """Enough for nine names in ten, and what stands beside them."""
    sample = tools[:: len(tools) // _NAMES_MEASURED + 1]
    widths = sorted(metrics.horizontalAdvance(tool.name[:100]) for tool in sample) or [0]
    return widths[len(widths) * 9 // 10] + metrics.horizontalAdvance(_BESIDE_NAME) + 2 * PADDING


def column_widths(facts: TableFacts, metrics: QFontMetrics, room: int, name_width: int) -> dict[TableColumn, int]:
    """Of the columns to show. Those with no width of their own share what is left, or else the name has it."""
    character = metrics.horizontalAdvance("0")

    def own_width(column: TableColumn) -> int:
        return metrics.horizontalAdvance(column.widest) + 2 * PADDING + 1 if column.widest else 0

    shown = [column for column in COLUMNS if column.is_shown(facts)]
    widths = {column: own_width(column) for column in shown if not column.is_optional}
    if facts.is_sorted and STAGE in shown:
        widths[STAGE] = own_width(STAGE)
    left = (room - sum(widths.values())) // list(widths.values()).count(0)
    widths[NAME] = min(name_width, max(room // 3, _CHARACTERS_FOR_NAMES * character), left)
    for group, characters_left in _BY_WORTH:
        more = {column: own_width(column) for column in group if column in shown}
        # The first draft adds a column for moves, which must take no other away.
        spare = room - sum((widths | more).values()) + (widths.get(MOVE, 0) if characters_left else 0)
        if spare >= characters_left * character:
            widths |= more

    stretching = [column for column, width in widths.items() if not width] or [NAME]
    spare = max(room - sum(widths.values()), 0)
    for column in stretching:
        widths[column] += spare // len(stretching)
    return widths
