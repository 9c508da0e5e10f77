"""The Compare view: all hosts in a grid, two of them side by side, and two tools side by side."""

from collections.abc import Iterator, Mapping

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.ranking.reasons import reason_for
from toolsift.ranking.rivals import place, rank_in_own_source, score_differences
from toolsift.ranking.selection import Selection, Stage
from toolsift.text.wording import joined, number, shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.sliced_job import SlicedJob
from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import ComboBox, ElidedLabel, escaped, label
from toolsift.ui.widgets.layouts import card, column, row, splitter
from toolsift.ui.widgets.rich_pane import RichPane, coloured, muted, strong, swatch, table
from toolsift.ui.widgets.slope_chart import SlopeChart, TitledRanking, rank_in
from toolsift.ui.widgets.table import CENTRE, Cell, Grid, Heading
from toolsift.ui.widgets.view import View

_MOST_FROM_A_HOST = 50
_LEGEND = "Green is sent. Red is dropped where most hosts send it. Double-click a rank to have it explained."
_NOTHING_SENT = "No host sends anything. Try other words, or tick or add a source."
_MOST_RIVALS = 40
# In the order of the grid's rows, no rank and any worse rank count as this one.
_WORST_RANK = 100
_TOOL_COLUMN = 0
_SENT_BY_COLUMN = 1
_FIRST_HOST_COLUMN = 2


class HostGrid:
    """The grid's contents for one prompt: a column for each host, and a row for each tool that any of them sends."""

    def __init__(self, selections: Mapping[str, Selection], chosen: Selection, current: int | None) -> None:
        """`chosen` is the chosen host's selection. The current tool has a row even if no host sends it."""
        self._catalogue = chosen.catalogue
        self._selections = list(selections.values())
        slots: set[int] = set()
        for selection in self._selections:
            slots.update(selection.sent[:_MOST_FROM_A_HOST])
        if current is not None and not chosen.is_blank:
            slots.add(current)
        self.slots = sorted(slots, key=self._row_order)
        self.headings = [
            Heading("Tool", "0" * 20, share=30),
            Heading("Sent by", "00 of 00", align=CENTRE, tooltip="How many of the hosts send it"),
        ]
        for name, selection in selections.items():
            self.headings.append(host_heading(name, " ".join(selection.profile.about)))

    def _hosts_sending(self, slot: int) -> int:
        return sum(selection.stage(slot) is Stage.SENT for selection in self._selections)

    def _row_order(self, slot: int) -> tuple[int, int, int]:
        """The tools that most hosts send come first, and among those the best ranked."""
        ranks = [rank_in(selection, slot) or _WORST_RANK for selection in self._selections]
        rank_total = sum(min(rank, _WORST_RANK) for rank in ranks)
        return -self._hosts_sending(slot), rank_total, slot

    def disagreement(self, slot: int) -> str:
        """A sentence where hosts drop a tool that Toolsift's own rankers find."""
        found_by = []
        missed_by = []
        for selection in self._selections:
            is_own_ranker = selection.profile.fidelity == "own"
            is_sent = slot in selection.sent
            if is_own_ranker and is_sent:
                found_by.append(selection.profile.id)
            elif not is_own_ranker and not is_sent:
                missed_by.append(selection.profile.id)
        if not (found_by and missed_by):
            return ""
        name = shortened(self._catalogue.tool(slot).name, 48)
        return f"{name} is found by {joined(found_by)}, but missed by {joined(missed_by, most=5)}."

    def cell(self, row: int, column: int) -> Cell:
        slot = self.slots[row]
        if column == _TOOL_COLUMN:
            tool = self._catalogue.tool(slot)
            return Cell(tool.name, tooltip=f"{tool.source}/{tool.name}\nDouble-click to open it in Explore.")
        if column == _SENT_BY_COLUMN:
            sending = self._hosts_sending(slot)
            hosts = len(self._selections)
            return Cell(f"{sending} of {hosts}", colours().good if sending == hosts else colours().muted)
        return self._rank_cell(self._selections[column - _FIRST_HOST_COLUMN], slot)

    def _rank_cell(self, selection: Selection, slot: int) -> Cell:
        scheme = colours()
        stage = selection.stage(slot)
        rank = rank_in(selection, slot)
        why = f"{selection.profile.id}: {reason_for(selection, slot)}"
        if rank:
            text = str(rank)
        elif stage is Stage.GATED:
            text = "gated"
        else:
            text = "–"
        if stage is Stage.SENT:
            return Cell(text, scheme.good, scheme.good_tint, why)
        most_hosts_send_it = self._hosts_sending(slot) * 2 >= len(self._selections)
        if not most_hosts_send_it:
            return Cell(text, scheme.muted, None, why)
        if stage is not Stage.GATED:
            text = f"✗ {rank}" if rank else "✗"
        return Cell(text, scheme.bad, scheme.bad_tint, why)


def host_heading(name: str, tooltip: str, widest: str = "✗ 000") -> Heading:
    """Broken at its last hyphen if it is long, so that a dozen fit across."""
    first, _, last = name.rpartition("-")
    title = f"{first}\n{last}" if first and len(name) > 9 else name
    return Heading(title, widest, share=1, align=CENTRE, tooltip=tooltip)


def _margin_markup(selection: Selection, first: int, second: int) -> str:
    """A table of two tools' ranks and scores, and by how much the first leads in each component."""
    pair = (first, second)
    rows = [[muted(f"Under {selection.profile.id}"), muted("First"), muted("Second"), muted("Margin")]]
    places = [place(selection, slot) for slot in pair]
    rows.append(["Among all tools", *map(escaped, places), ""])
    if len(selection.catalogue.base.sources) > 1:
        places_alone = [place(*rank_in_own_source(selection, slot)) for slot in pair]
        rows.append(["In its own source alone", *map(escaped, places_alone), ""])

    first_score = float(selection.scores[first])
    second_score = float(selection.scores[second])
    lead = _lead(first_score, second_score)
    rows.append([strong("Score"), strong(number(first_score)), strong(number(second_score)), lead])
    for part in score_differences(selection, first, second):
        title = f"{swatch(part.series)} {escaped(part.label)}"
        rows.append([title, _points(part.first), _points(part.second), _lead(part.first, part.second)])
    return table(rows, width=76)


def _points(value: float) -> str:
    return escaped(number(value)) if value else muted("–")


def _lead(first: float, second: float) -> str:
    if first == second:
        return muted("0")
    colour = colours().good if first > second else colours().bad
    return coloured(number(first - second, signed=True), colour)


class CompareView(View):
    """The prompt under every host that is ready. The hosts are ranked in a `SlicedJob`, and shown when all are done."""

    shows_prompt = True

    def __init__(self, context: WindowContext) -> None:
        super().__init__("Compare")
        self._context = context
        self._selections: dict[str, Selection] = {}
        self._slots: list[int] = []
        self._rival_is_chosen = False
        self.job = SlicedJob(self)
        self.grid = Grid("Tools by hosts")
        self._shown_catalogue: DraftedCatalogue | None = None
        self.left_host = ComboBox("Left host")
        self.right_host = ComboBox("Right host")
        self.slope_chart = SlopeChart("Two hosts side by side")
        self.first_tool = ComboBox("First tool")
        self.second_tool = ComboBox("Second tool")
        self.margin = RichPane("Two tools side by side")
        self.key = ElidedLabel("muted")
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        hosts = row(label("Two hosts", "heading"), (self.left_host, 1), (self.right_host, 1))
        tools = row(label("Two tools", "heading"), (self.first_tool, 1), (self.second_tool, 1))
        two_hosts = card(column(hosts, (self.slope_chart, 1), margin=7))
        two_tools = card(column(tools, (self.margin, 1), margin=7))
        pairs = splitter("hosts-and-tools", (two_hosts, 540), (two_tools, 540))
        grid = card(column((self.grid, 1), row(self.key, margin=6), gap=0, margin=1))
        self.setLayout(column(splitter("grid-and-pairs", (grid, 340), (pairs, 230), vertical=True)))

    def _connect(self) -> None:
        self._context.session.current_or_ranking_changed.connect(self.invalidate)
        self.job.finished.connect(self._show)
        self.grid.picked.connect(self._pick_row)
        self.grid.activated.connect(self._open_in_explorer)
        self.slope_chart.picked.connect(self._pick)
        self.first_tool.currentIndexChanged.connect(self._pick_first)
        self.second_tool.currentIndexChanged.connect(self._pick_second)
        for choice in (self.left_host, self.right_host):
            choice.currentIndexChanged.connect(self._show)

    def refresh(self) -> None:
        self.job.start(self._rank_each())
        if self._context.project.catalogue is not self._shown_catalogue:
            # What is shown is of another catalogue, where its slots mean other tools.
            self._slots = []
            self.grid.placeholder = "Indexing for each host…"
            self.grid.show_rows(self.grid.contents.headings, [])
            self.slope_chart.show_placeholder("")

    def _rank_each(self) -> Iterator[None]:
        """A host at a time, since the first use of each builds its index."""
        project = self._context.project
        selections = {}
        for name, host in project.hosts.ready().items():
            selections[name] = project.selection if name == project.hosts.name else project.selection_on(host)
            yield
        # An embedding host that is still catching up would seem to drop everything.
        if self._context.session.embedding_queue.is_behind:
            chosen = project.hosts.name
            selections = {name: each for name, each in selections.items() if name == chosen or not each.profile.meaning}
        self._selections = selections

    def _show(self) -> None:
        if self.job.is_busy or not self.isVisible():
            return
        project = self._context.project
        slot = project.current_slot
        self._shown_catalogue = project.catalogue
        self._show_grid(project.selection, slot)
        self._show_hosts(slot)
        self._show_tools(project.selection, slot)

    def _show_grid(self, selection: Selection, slot: int | None) -> None:
        contents = HostGrid(self._selections, selection, slot)
        self._slots = contents.slots
        current_row = self._slots.index(slot) if slot in self._slots else None
        self.grid.placeholder = "Type a prompt to see how each host ranks it." if selection.is_blank else _NOTHING_SENT
        self.grid.show_cells(contents.headings, len(self._slots), contents.cell, current_row)
        disagreement = "" if slot is None else contents.disagreement(slot)
        if disagreement:
            self.key.say(disagreement, "", _LEGEND)
        else:
            self.key.say(_LEGEND, "muted")

    def _show_hosts(self, slot: int | None) -> None:
        hosts = self._context.project.hosts
        # At first, a host that ranks whole prompts is shown against one that ranks a model's keywords.
        other_kind = next(name for name, host in hosts.ready().items() if host.expects != hosts.chosen.expects)
        names = {name: name for name in self._selections}
        self.left_host.offer(names, self.left_host.chosen or hosts.name)
        self.right_host.offer(names, self.right_host.chosen or other_kind)
        left = self._selections[self.left_host.chosen]
        right = self._selections[self.right_host.chosen]
        if left.is_blank:
            self.slope_chart.show_placeholder("Lines join each tool’s rank under one host to its rank under the other.")
            return
        left_side = TitledRanking(left.profile.id, left)
        right_side = TitledRanking(right.profile.id, right)
        self.slope_chart.show_rankings(left_side, right_side, slot)

    def _show_tools(self, selection: Selection, slot: int | None) -> None:
        catalogue = selection.catalogue
        current = self._context.project.current
        slots = [*selection.ranked[:_MOST_RIVALS].tolist(), *self._slots]
        names = {catalogue.key(each): catalogue.tool(each).name for each in slots}
        others = [key for key in names if key != current]
        if self._rival_is_chosen and self.second_tool.chosen in others:
            rival = self.second_tool.chosen
        else:
            rival = others[0] if others else None
        self.first_tool.offer(names, current)
        self.second_tool.offer(names, rival)

        rival_slot = catalogue.slot(rival) if rival else None
        if slot is None or rival_slot is None:
            self.margin.show_markup(muted("The words that put one tool ahead of another are shown here."))
        else:
            self.margin.show_markup(_margin_markup(selection, slot, rival_slot))

    def _pick(self, slot: int) -> None:
        self._context.project.choose_slot(slot)

    def _pick_row(self, at: int) -> None:
        self._pick(self._slots[at])

    def _pick_first(self) -> None:
        self._context.project.choose(self.first_tool.chosen)

    def _pick_second(self) -> None:
        self._rival_is_chosen = True
        self._show()

    def _open_in_explorer(self) -> None:
        """The current cell's tool, under that cell's host."""
        index = self.grid.currentIndex()
        host_at = index.column() - _FIRST_HOST_COLUMN
        self._pick_row(index.row())
        if host_at >= 0:
            name = list(self._selections)[host_at]
            hosts = self._context.project.hosts
            if name != hosts.name:
                self._context.choose_host(hosts.by_name[name])
        self._context.explorer_wanted.emit()
