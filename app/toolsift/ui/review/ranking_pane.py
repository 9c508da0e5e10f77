"""The left of a slide: the best tools for its prompt, with the originals or with the draft."""

import math

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from toolsift.project.review import PromptRanking
from toolsift.ranking.selection import Selection, Stage
from toolsift.text.wording import number
from toolsift.ui.explorer.ranking_chips import funnel_chips
from toolsift.ui.suite.results import sent_style
from toolsift.ui.theme import colours
from toolsift.ui.widgets.chips import ChipLine
from toolsift.ui.widgets.controls import ElidedLabel
from toolsift.ui.widgets.layouts import card, column, row, tabs
from toolsift.ui.widgets.slope_chart import RankMove, rank_in
from toolsift.ui.widgets.table import RIGHT, Cell, Grid, Heading

_HEADINGS = (
    Heading("", "000", align=RIGHT),
    Heading("", "▼000"),
    Heading("", "0" * 20, share=3),
    Heading("", "000", share=1),
    Heading("", "00.00", align=RIGHT),
)


class TopTools(Grid):
    """As many of the best tools as fit without scrolling. The slide's own tool takes the last row if it must."""

    resized = Signal()

    def __init__(self) -> None:
        super().__init__("Top tools")
        self.horizontalHeader().hide()
        self.setSelectionMode(Grid.SelectionMode.NoSelection)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().height() != event.oldSize().height():
            self.resized.emit()

    def show_ranking(self, ranking: PromptRanking, selection: Selection) -> None:
        """`selection` is one of the ranking's two sides."""
        room = max(self.viewport().height() // self.verticalHeader().defaultSectionSize(), 2)
        slots = selection.ranked[:room].tolist()
        own = ranking.slot
        # A tool that a draft adds has no slot in the original.
        if not (selection.is_blank or own is None or own in slots or own >= selection.catalogue.slot_count):
            slots = sorted([*slots[: room - 1], own], key=lambda slot: selection.rank(slot) or math.inf)
        self.empty.say("Type a prompt to see which tools are sent." if selection.is_blank else "No tool scores.")
        self.show_rows(_HEADINGS, [_ranking_row(ranking, selection, slot) for slot in slots])


def _ranking_row(ranking: PromptRanking, selection: Selection, slot: int) -> list[Cell]:
    scheme = colours()
    name = selection.catalogue.tool(slot).name
    stage = selection.stage(slot)
    foreground, background = scheme.text, None
    if stage is not Stage.SENT:
        name += " (not sent)" if stage is Stage.BELOW_CUT else f" ({stage.label.lower()})"
        foreground = scheme.muted
    if slot == ranking.slot:
        name = f"★ {name}"
        unconfirmed = ranking.asked.is_unconfirmed_miss(selection, slot)
        _, foreground, background = sent_style(is_sent=selection.is_sent(slot), unconfirmed=unconfirmed)
    move = RankMove(rank_in(ranking.rankings.original, slot), rank_in(selection, slot))
    is_of_note = slot == ranking.slot or slot in selection.catalogue.shipping_by_slot
    bar = [part._replace(value=part.value / selection.highest_score) for part in selection.components(slot)]
    return [
        Cell(str(rank_in(selection, slot) or "–"), scheme.muted),
        Cell(move.text, move.colour(scheme) if is_of_note else scheme.muted),
        Cell(name, foreground, background),
        Cell("", bar=bar),
        Cell(number(selection.scores[slot]), foreground),
    ]


class RankingPane(QWidget):
    """`TopTools` under the host's name and a switch between the two sides."""

    def __init__(self) -> None:
        super().__init__()
        self._ranking: PromptRanking | None = None
        self.host = ElidedLabel("heading")
        self.side = tabs("Original or draft", "Original", "Draft")
        self.side.setCurrentIndex(1)
        self.top = TopTools()
        self.funnel = ChipLine("How many tools are left at each step", most_lines=2)
        self.setLayout(column(card(column(row((self.host, 1), self.side), (self.top, 1), self.funnel, margin=12))))
        self.side.currentChanged.connect(self.redraw)
        # Going full screen resizes it several times.
        self.refit = QTimer(self, singleShot=True, interval=1)
        self.refit.timeout.connect(self.redraw)
        self.top.resized.connect(self.refit.start)

    def show_ranking(self, ranking: PromptRanking, title: str) -> None:
        self._ranking = ranking
        self.host.say(title)
        self.side.setVisible(bool(ranking.rankings.drafted.catalogue.shipping_by_slot))
        self.redraw()

    def show_no_ranking(self, why: str) -> None:
        self._ranking = None
        self.host.say("")
        self.side.hide()
        self.funnel.show_chips([])
        self.top.empty.say(why)
        self.top.show_rows(_HEADINGS, [])

    def flip(self) -> None:
        self.side.setCurrentIndex(1 - self.side.currentIndex())

    def redraw(self) -> None:
        if ranking := self._ranking:
            selection = ranking.rankings.drafted if self.side.currentIndex() else ranking.rankings.original
            self.top.show_ranking(ranking, selection)
            self.funnel.show_chips(funnel_chips(selection))
