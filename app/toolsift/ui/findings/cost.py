"""The tools by what they cost, heaviest first."""

from functools import partial

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.lint.cost import breakdown
from toolsift.ranking.explanation import Component
from toolsift.text.wording import number, plural, roughly
from toolsift.ui.context import WindowContext
from toolsift.ui.theme import colours
from toolsift.ui.widgets.chips import Chip, ChipLine
from toolsift.ui.widgets.layouts import column, row
from toolsift.ui.widgets.table import RIGHT, Cell, Grid, Heading, ModelIndex
from toolsift.ui.widgets.view import View

_PARTS = ("name", "description", "schema")
_HEADINGS = (
    Heading("Tool", "0" * 24, share=3),
    Heading("Source", "0" * 10),
    Heading("Tokens", "000,000", align=RIGHT),
    Heading("", share=4),
    *(Heading(part.capitalize(), "000,000", align=RIGHT) for part in _PARTS),
    Heading("Drafts", "+00,000", align=RIGHT, tooltip="The change from its draft"),
)


class CostPage(View):
    """A table of the tools by estimated tokens, heaviest first, under the catalogue's totals."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__("Cost")
        self._context = context
        self._slots: list[int] = []
        self.totals = ChipLine("Estimated tokens")
        self.grid = Grid("Tools by cost")
        self.grid.empty.say("Open a catalogue to see what its definitions cost.")
        self.setLayout(column(row(self.totals, margin=8), (self.grid, 1), gap=0))
        self.grid.picked.connect(self._pick)
        self.grid.activated.connect(self._open)
        context.session.ranked.connect(self.invalidate)

    def refresh(self) -> None:
        catalogue = self._context.project.catalogue
        kept = set(range(catalogue.slot_count)).difference(catalogue.removed)
        self._slots = sorted(kept, key=lambda slot: (-catalogue.tool(slot).estimated_tokens, slot))
        self.grid.show_cells(_HEADINGS, len(self._slots), partial(_cell, catalogue, self._slots))
        self._show_totals(catalogue)

    def _show_totals(self, catalogue: DraftedCatalogue) -> None:
        selection = self._context.project.selection
        scheme = colours()
        chips = [Chip(f"{roughly(catalogue.estimated_tokens)} tokens", scheme.text, strong=True)]
        chips.append(Chip(f"for {plural(len(catalogue), 'tool')}", scheme.muted))
        if not selection.is_blank:
            sent = catalogue.estimated_tokens if selection.fallback else selection.sent_tokens
            chips.append(Chip(f"{roughly(sent)} sent for the prompt", scheme.text, indent=12))
        if catalogue.shipping_by_slot:
            chips.append(Chip(f"{number(catalogue.token_change, signed=True)} from drafts", scheme.text, indent=12))
        # The legend of the bars.
        for series, part in enumerate(_PARTS):
            chips.append(Chip(part, scheme.text, scheme.series_tint(series), indent=20 if series == 0 else 0))
        chips.append(Chip("Estimates: each provider counts differently.", scheme.muted, indent=12))
        self.totals.show_chips(chips)

    def _pick(self, at: int) -> None:
        self._context.project.choose_slot(self._slots[at])

    def _open(self, index: ModelIndex) -> None:
        self._context.show_tool(self._context.project.catalogue.key(self._slots[index.row()]))


def _cell(catalogue: DraftedCatalogue, slots: list[int], row: int, column: int) -> Cell:
    draft = catalogue.draft(slots[row])
    cost = breakdown(draft.tool)
    muted = colours().muted
    heaviest = catalogue.tool(slots[0]).estimated_tokens
    bar = [Component(part, getattr(cost, part) / heaviest, series) for series, part in enumerate(_PARTS)]
    original_tokens = draft.original.estimated_tokens if draft.original else 0
    change = cost.total - original_tokens
    cells = [Cell(draft.tool.name), Cell(draft.tool.source, muted), Cell(f"{cost.total:,}"), Cell("", bar=bar)]
    cells += [Cell(f"{getattr(cost, part):,}", muted) for part in _PARTS]
    cells.append(Cell(number(change, signed=True) if change else ""))
    return cells[column]
