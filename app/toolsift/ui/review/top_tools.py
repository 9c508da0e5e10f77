"""The top of a ranking, before or after the drafts, in few enough columns to read from the back of a room."""

from toolsift.ranking.selection import Stage
from toolsift.ui.session import Outcome
from toolsift.ui.theme import colours
from toolsift.ui.widgets.grid import RIGHT, Cell, Grid, Heading
from toolsift.ui.widgets.moves import Move, rank_in
from toolsift.wording import number

_HEADINGS = (
    Heading("", "000", align=RIGHT),
    Heading("", "▼000"),
    Heading("", "0" * 16, share=3),
    Heading("", share=1),
    Heading("", "00.00", align=RIGHT),
)


class TopTools(Grid):
    def __init__(self) -> None:
        super().__init__("Top tools")
        self.horizontalHeader().hide()
        self.slots: list[int] = []

    def show_ranking(self, outcome: Outcome, current: int | None, *, after: bool) -> None:
        selection, scheme = outcome.after if after else outcome.before, colours()
        room = max(self.viewport().height() // self.verticalHeader().defaultSectionSize(), 2)
        slots = selection.ranked[:room].tolist()
        if (
            current is not None
            and current < selection.catalogue.slots
            and current not in slots
            and not selection.is_blank
        ):
            slots[room - 1 :] = [current]
        rows = []
        for slot in slots:
            move, is_sent = (
                Move(rank_in(outcome.before, slot), rank_in(outcome.after, slot)),
                selection.stage(slot) is Stage.SENT,
            )
            ink, scale = scheme.text if is_sent else scheme.muted, selection.highest_score
            name = selection.catalogue.tool(slot).name + (
                "" if is_sent else f"  ({selection.stage(slot).label.lower()})"
            )
            bar = [part._replace(value=part.value / scale) for part in selection.components(slot)]
            rank, score = (
                Cell(str(rank_in(selection, slot) or "–"), scheme.muted),
                Cell(number(selection.scores[slot]), ink),
            )
            rows.append(
                [rank, Cell(move.text if after else "", move.colour(scheme)), Cell(name, ink), Cell("", bar=bar), score]
            )
        self.slots = slots
        self.placeholder = "Type a prompt." if selection.is_blank else "No tool scores."
        self.show_rows(_HEADINGS, rows, slots.index(current) if current in slots else None)
