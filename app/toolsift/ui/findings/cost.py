"""My tools by what they cost, heaviest first."""

from functools import lru_cache, partial
from operator import neg

from PySide6.QtWidgets import QLineEdit

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.tool import ToolKey
from toolsift.lint.cost import breakdown, output_tokens
from toolsift.project.auditing import audit_scope
from toolsift.ranking.explanation import Component
from toolsift.text.wording import number, ordinal, plural, roughly, shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.findings.host_costs import HostCostPane
from toolsift.ui.theme import colours
from toolsift.ui.widgets.chips import Chip, ChipLine
from toolsift.ui.widgets.controls import ElidedLabel, button
from toolsift.ui.widgets.empty_state import NextStep
from toolsift.ui.widgets.filter_edit import FilterEdit
from toolsift.ui.widgets.layouts import column, row
from toolsift.ui.widgets.table import RIGHT, Cell, Grid, Heading, ModelIndex
from toolsift.ui.widgets.view import View

_PARTS = ("name", "description", "schema")
_HEADINGS = (
    Heading("Tool", "0" * 24, share=4),
    Heading("Source", "0" * 10),
    Heading("Tokens", "000,000", align=RIGHT),
    Heading("", "0" * 6, share=3),
    *(Heading(part.capitalize(), "00,000", align=RIGHT) for part in _PARTS),
)
_OUTPUT_HEADING = Heading("Output schema", align=RIGHT, tooltip="Not in the total: most hosts keep it from the model")
_DRAFT_HEADING = Heading("Draft adds", "+00,000", align=RIGHT)


class CostPage(View):
    """A table of my tools by estimated tokens, heaviest first, under their totals."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__("Cost")
        self._context = context
        self._sorted_catalogue: DraftedCatalogue | None = None
        self._heaviest_first: list[int] = []
        self._has_outputs = False
        self._total = 0
        # Those that pass the filter.
        self._slots: list[int] = []
        self.filter = FilterEdit("Filter tools by cost", "Filter by tool or source")
        self.open = button("Open in Explore", self._open, icon="arrow-right", primary=True)
        self.totals = ChipLine("Estimated tokens", most_lines=2)
        self.place = ElidedLabel()
        self.grid = Grid("Tools by cost")
        above = column(self.totals, row((self.filter, 1), self.open), margin=8)
        self.hosts = HostCostPane(context)
        self.setLayout(column(above, (self.grid, 1), row(self.place, margin=8), self.hosts, gap=0))
        self.filter.textChanged.connect(self.refresh)
        self.grid.picked.connect(self._pick)
        self.grid.activated.connect(self._open_row)
        context.session.current_or_ranking_changed.connect(self.invalidate)

    def filter_field(self) -> QLineEdit:
        return self.filter

    def highlighted_tool(self) -> ToolKey | None:
        project = self._context.project
        return project.current if project.current_slot in self._slots else None

    def refresh(self) -> None:
        project = self._context.project
        catalogue = project.catalogue
        if not project.is_indexed:
            self._slots = []
            self.grid.empty.say("Counting the tokens…")
            self.grid.show_rows(_HEADINGS, [])
            return
        if catalogue is not self._sorted_catalogue:
            kept = audit_scope(project).my_slots
            tools = list(map(catalogue.tool, kept))
            tokens = [tool.estimated_tokens for tool in tools]
            self._heaviest_first = [slot for _, slot in sorted(zip(map(neg, tokens), kept, strict=True))]
            self._has_outputs = any(tool.output_schema is not None for tool in tools)
            self._total = sum(tokens)
            self._sorted_catalogue = catalogue
        self._slots = list(filter(self._passes, self._heaviest_first)) if self.filter.words else self._heaviest_first
        slot = project.current_slot
        current_row = self._slots.index(slot) if slot in self._slots else None
        headings = [*_HEADINGS, _OUTPUT_HEADING] if self._has_outputs else list(_HEADINGS)
        headings += [_DRAFT_HEADING] if catalogue.shipping_by_slot else []
        self._say_why_empty()
        is_new_row = current_row not in (None, self.grid.current_row)
        self.grid.setAutoScroll(False)
        self.grid.show_cells(headings, len(self._slots), partial(_cell, catalogue, self._slots, headings), current_row)
        self.grid.setAutoScroll(True)
        # A tool that the author did not choose is no reason to scroll away from the heaviest.
        if is_new_row and project.has_chosen_tool:
            self.grid.scrollTo(self.grid.currentIndex(), Grid.ScrollHint.PositionAtCenter)
        self.open.setEnabled(current_row is not None)
        self._show_totals(catalogue)
        self._show_place(catalogue, slot)

    def _passes(self, slot: int) -> bool:
        tool = self._context.project.catalogue.tool(slot)
        return self.filter.passes(tool.name, tool.source)

    def _say_why_empty(self) -> None:
        if self._heaviest_first:
            clear = NextStep("Clear the Filter", self.filter.clear, "clear-all")
            self.grid.empty.say("No tool matches the filter.", clear)
        else:
            add_tools = NextStep("Add Tools", self._context.start_wanted.emit, "add")
            self.grid.empty.say("This shows how many tokens each of your tools takes. There are none yet.", add_tools)

    def _show_totals(self, catalogue: DraftedCatalogue) -> None:
        selection = self._context.project.selection
        scheme = colours()
        chips = [Chip(f"{roughly(self._total)} tokens", scheme.text, strong=True)]
        whose = f"for {plural(len(self._heaviest_first), 'tool')}"
        if len(self._heaviest_first) < len(catalogue):
            whose += f" of yours, and {roughly(catalogue.estimated_tokens)} with the neighbours"
        chips.append(Chip(whose, scheme.muted))
        if not selection.is_blank:
            sent = catalogue.estimated_tokens if selection.fallback else selection.sent_tokens
            chips.append(Chip(f"{roughly(sent)} sent for the prompt", scheme.text, indent=12))
        if catalogue.shipping_by_slot:
            chips.append(Chip(f"{number(catalogue.token_change, signed=True)} from drafts", scheme.text, indent=12))
        # The legend of the bars.
        for series, part in enumerate(_PARTS):
            chips.append(Chip(part, scheme.text, scheme.series_tint(series), indent=20 if series == 0 else 0))
        chips.append(Chip("These are estimates: each model counts differently.", scheme.muted, indent=12))
        self.totals.show_chips(chips)

    def _show_place(self, catalogue: DraftedCatalogue, slot: int | None) -> None:
        if slot is None or slot not in self._heaviest_first:
            self.place.say("")
            return
        tool = catalogue.tool(slot)
        rank = self._heaviest_first.index(slot) + 1
        place = "heaviest" if rank == 1 else f"{ordinal(rank)} heaviest"
        tokens = plural(tool.estimated_tokens, "token")
        self.place.say(f"The selected tool, {shortened(tool.name)}, is the {place}, at {tokens}.")

    def _pick(self, at: int) -> None:
        self._context.project.choose_slot(self._slots[at])

    def _open(self) -> None:
        if key := self.highlighted_tool():
            self._context.show_tool(key)

    def _open_row(self, index: ModelIndex) -> None:
        self._context.show_tool(self._context.project.catalogue.key(self._slots[index.row()]))


# Each cell of a row asks.
_breakdown = lru_cache(64)(breakdown)


def _cell(catalogue: DraftedCatalogue, slots: list[int], headings: list[Heading], row: int, column: int) -> Cell:
    draft = catalogue.draft(slots[row])
    cost = _breakdown(draft.tool)
    muted = colours().muted
    heaviest = catalogue.tool(slots[0]).estimated_tokens
    bar = [Component(part, getattr(cost, part) / heaviest, series) for series, part in enumerate(_PARTS)]
    original_tokens = draft.original.estimated_tokens if draft.original else 0
    change = cost.total - original_tokens
    cells = [Cell(draft.tool.name), Cell(draft.tool.source, muted), Cell(f"{cost.total:,}"), Cell("", bar=bar)]
    cells += [Cell(f"{getattr(cost, part):,}", muted) for part in _PARTS]
    if _OUTPUT_HEADING in headings:
        cells.append(Cell(f"{tokens:,}" if (tokens := output_tokens(draft.tool)) else "", muted))
    cells.append(Cell(number(change, signed=True) if change else ""))
    return cells[column]
