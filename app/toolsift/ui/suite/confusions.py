"""The Confusions page: which tools lose their prompts to which others."""

from functools import partial

from PySide6.QtWidgets import QLineEdit

from toolsift.catalogue.tool import ToolKey
from toolsift.suite.insights import Confusion, confusions
from toolsift.suite.verdict import HostVerdict
from toolsift.text.wording import plural
from toolsift.ui.context import WindowContext
from toolsift.ui.suite.commands import SuiteCommands
from toolsift.ui.suite.page import SuitePage, shown_verdict
from toolsift.ui.suite.results import result_cell
from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import ElidedLabel, button
from toolsift.ui.widgets.filter_edit import FilterEdit
from toolsift.ui.widgets.layouts import column, panel, row, splitter
from toolsift.ui.widgets.table import CENTRE, Cell, Grid, Heading

_WIDEST_NAME = 32
_PROMPT_HEADINGS = (Heading("Result", "unconfirmed", align=CENTRE), Heading("Prompt", share=1))


class ConfusionsPage(SuitePage):
    """Pairs of an expected tool and the one that ranks first instead, most often first, over one pair's prompts."""

    def __init__(self, context: WindowContext, commands: SuiteCommands) -> None:
        super().__init__("Confusions", context, commands)
        self._verdict: HostVerdict | None = None
        self._pairs: list[Confusion] = []
        self.filter = FilterEdit("Filter confusions", "Filter by tool")
        self.grid = Grid("Which tools lose to which")
        self.prompts = Grid("The prompts that it loses")
        self.open = button("Open in Explore", self._open, icon="arrow-right", primary=True)
        self.about = ElidedLabel("muted")
        actions = row(self.open, (self.about, 1), margin=8)
        self._lower = panel(column(panel(column(), "rule"), actions, (self.prompts, 1), gap=0))
        body = splitter("confusions-and-prompts", (self.grid, 330), (self._lower, 220), vertical=True)
        self.setLayout(column(row(self.filter, margin=8), (body, 1), gap=0))
        self.filter.textChanged.connect(self.refresh)
        self.grid.picked.connect(self._show_prompts_from_top)
        self.grid.activated.connect(self._open)
        self.prompts.activated.connect(self._open)

    def filter_field(self) -> QLineEdit:
        return self.filter

    def highlighted_tool(self) -> ToolKey | None:
        pair = self._pair
        return self._verdict.after.ranker.catalogue.key(pair.wanted) if self._verdict and pair else None

    @property
    def _pair(self) -> Confusion | None:
        return None if self.grid.current_row is None else self._pairs[self.grid.current_row]

    def refresh(self) -> None:
        earlier = self._pair
        self._verdict = shown_verdict(self._context)
        self._pairs = []
        rows = []
        if self._verdict:
            catalogue = self._verdict.after.ranker.catalogue
            for pair in confusions(catalogue, self._verdict.after):
                names = catalogue.tool(pair.wanted).name, catalogue.tool(pair.winner).name
                if self.filter.passes(*names):
                    self._pairs.append(pair)
                    rows.append(_pair_cells(*names, len(pair.cases)))
        same = (at for at, pair in enumerate(self._pairs) if earlier and pair[:2] == earlier[:2])
        current_row = next(same, 0 if rows else None)
        self._say_why_empty(self.grid.empty, "No tool ranks first for a prompt that is meant for another.", self.filter)
        self.grid.show_rows(_pair_headings(rows), rows, current_row)
        self._show_prompts(self.prompts.current_row or 0)

    def _show_prompts_from_top(self) -> None:
        self._show_prompts(0)

    def _show_prompts(self, wanted_row: int) -> None:
        pair = self._pair
        self._lower.setVisible(pair is not None)
        if self._verdict is None or pair is None:
            self.prompts.show_rows(_PROMPT_HEADINGS, [])
            return
        name = self._verdict.after.ranker.catalogue.tool(pair.wanted).name
        self.about.say(f"The prompts that {name} loses on {self._verdict.host.title}")
        cell = partial(_prompt_cell, self._verdict, pair.cases)
        self.prompts.show_cells(_PROMPT_HEADINGS, len(pair.cases), cell, min(wanted_row, len(pair.cases) - 1))

    def _open(self) -> None:
        if self._verdict and self._pair:
            self._context.show_case(self._verdict, self._pair.cases[self.prompts.current_row or 0])


def _pair_headings(rows: list[list[Cell]]) -> list[Heading]:
    """Little wider than the names, so that a row reads as a sentence: A loses to B on 4 prompts."""
    widest = max((cell.text for cells in rows for cell in cells), key=len, default="")[:_WIDEST_NAME]
    return [
        Heading("Expected tool", widest, share=1),
        Heading("", "loses to"),
        Heading("Tool that ranks first", widest, share=1),
        Heading("How often", "on 000 prompts", share=2),
    ]


def _pair_cells(loser: str, winner: str, prompts: int) -> list[Cell]:
    return [Cell(loser), Cell("loses to", colours().muted), Cell(winner), Cell(f"on {plural(prompts, 'prompt')}")]


def _prompt_cell(verdict: HostVerdict, positions: list[int], row: int, column: int) -> Cell:
    position = positions[row]
    return Cell(verdict.after.cases[position].prompt) if column else result_cell(verdict.after.by_case[position])
