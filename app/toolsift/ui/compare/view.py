"""The Compare view: all hosts in a grid, two of them side by side, and two tools side by side."""

from collections.abc import Iterator, Mapping

from toolsift.ranking.reasons import reason_for
from toolsift.ranking.rivals import place, rank_in_own_source, score_differences
from toolsift.ranking.selection import Selection, Stage
from toolsift.text.wording import joined, number, shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.sliced_job import SlicedJob
from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import ComboBox, ElidedLabel, escaped, label
from toolsift.ui.widgets.grid import CENTRE, Cell, Grid, Heading
from toolsift.ui.widgets.layouts import card, column, row, splitter
from toolsift.ui.widgets.moves import rank_in
from toolsift.ui.widgets.rich_pane import RichPane, inked, muted, strong, table
from toolsift.ui.widgets.slope_chart import SlopeChart, TitledRanking
from toolsift.ui.widgets.view import View

_MOST_FROM_A_HOST = 50
_KEY = "Green is sent. Red is dropped where most hosts send it. Double-click a rank to have it explained."
_NOTHING_SENT = "No host sends anything. Try other words, or tick or add a source."
_RIVALS = 40


class HostGrid:
    def __init__(self, selections: Mapping[str, Selection], own: Selection, current: int | None) -> None:
        self._own = own
        self._ranked = list(selections.values())
        slots = {slot for each in self._ranked for slot in each.sent[:_MOST_FROM_A_HOST]}
        slots |= set() if current is None or own.is_blank else {current}
        self.slots = sorted(slots, key=lambda slot: (-self._senders(slot), self._mean_rank(slot), slot))
        self.headings = [
            Heading("Tool", "0" * 20, share=30),
            Heading("Sent by", "00 of 00", align=CENTRE, explanation="How many of the hosts send it"),
            *(host_heading(name, " ".join(each.profile.about)) for name, each in selections.items()),
        ]

    def _senders(self, slot: int) -> int:
        return sum(each.stage(slot) is Stage.SENT for each in self._ranked)

    def _mean_rank(self, slot: int) -> float:
        return sum(min(rank_in(each, slot) or 100, 100) for each in self._ranked)

    def finding(self, slot: int) -> str:
        """A sentence where hosts drop a tool that Toolsift's own rankers find."""
        finders = [each.profile.id for each in self._ranked if each.profile.fidelity == "own" and slot in each.sent]
        missers = [each.profile.id for each in self._ranked if each.profile.fidelity != "own" and slot not in each.sent]
        if not (finders and missers):
            return ""
        name = shortened(self._own.catalogue.tool(slot).name, 48)
        return f"{name} is found by {joined(finders)}, but missed by {joined(missers, most=5)}."

    def cell(self, row: int, column: int) -> Cell:
        scheme, slot = colours(), self.slots[row]
        tool, senders = self._own.catalogue.tool(slot), self._senders(slot)
        if column == 0:
            return Cell(tool.name, explanation=f"{tool.source}/{tool.name}\nDouble-click to open it in Explore.")
        if column == 1:
            return Cell(
                f"{senders} of {len(self._ranked)}", scheme.good if senders == len(self._ranked) else scheme.muted
            )
        selection = self._ranked[column - 2]
        stage, why = selection.stage(slot), f"{selection.profile.id}: {reason_for(selection, slot)}"
        text = str(rank_in(selection, slot) or {Stage.GATED: "gated"}.get(stage, "–"))
        if stage is Stage.SENT:
            return Cell(text, scheme.good, scheme.good_tint, why)
        # A host stands out where it drops what most others send.
        if senders * 2 >= len(self._ranked):
            return Cell(
                text if stage is Stage.GATED else f"✗ {text}".removesuffix(" –"), scheme.bad, scheme.bad_tint, why
            )
        return Cell(text, scheme.muted, None, why)


def host_heading(name: str, explanation: str, widest: str = "✗ 000") -> Heading:
    """Broken at its last hyphen if it is long, so that a dozen fit across."""
    first, _, last = name.rpartition("-")
    title = f"{first}\n{last}" if first and len(name) > 9 else name
    return Heading(title, widest, share=1, align=CENTRE, explanation=explanation)


def margin_markup(selection: Selection, first: int, second: int) -> str:
    pair, scheme = (first, second), colours()
    rows = [[muted(f"Under {selection.profile.id}"), *map(muted, ("First", "Second", "Margin"))]]
    rows.append(["Among all tools", *(escaped(place(selection, slot)) for slot in pair), ""])
    if len(selection.catalogue.base.sources) > 1:
        rows.append(
            ["In its own source alone", *(escaped(place(*rank_in_own_source(selection, slot))) for slot in pair), ""]
        )
    scores = [float(selection.scores[slot]) for slot in pair]
    rows.append([strong("Score"), *(strong(number(score)) for score in scores), _lead(*scores)])
    for each in score_differences(selection, first, second):
        values = (escaped(number(value)) if value else muted("–") for value in (each.first, each.second))
        rows.append(
            [f"{inked('■', scheme.series(each.series))} {escaped(each.label)}", *values, _lead(each.first, each.second)]
        )
    return table(rows, width=76)


def _lead(first: float, second: float) -> str:
    if first == second:
        return muted("0")
    return inked(number(first - second, signed=True), colours().good if first > second else colours().bad)


class CompareView(View):
    shows_prompt = True

    def __init__(self, context: WindowContext) -> None:
        super().__init__("Compare")
        self._context = context
        self._selections: dict[str, Selection] = {}
        self._slots: list[int] = []
        self._rival_is_chosen = False
        self.job = SlicedJob(self)
        self.grid = Grid("Tools by hosts")
        self._shown_catalogue: object = None
        self.left_host, self.right_host = ComboBox("Left host"), ComboBox("Right host")
        self.slope_chart = SlopeChart("Two hosts side by side")
        self.first_tool, self.second_tool = ComboBox("First tool"), ComboBox("Second tool")
        self.margin = RichPane("Two tools side by side")
        self.key = ElidedLabel("muted")
        hosts = row(label("Two hosts", "heading"), (self.left_host, 1), (self.right_host, 1))
        tools = row(label("Two tools", "heading"), (self.first_tool, 1), (self.second_tool, 1))
        pairs = splitter(
            "hosts-and-tools",
            (card(column(hosts, (self.slope_chart, 1), margin=7)), 540),
            (card(column(tools, (self.margin, 1), margin=7)), 540),
        )
        grid = card(column((self.grid, 1), row(self.key, margin=6), gap=0, margin=1))
        self.setLayout(column(splitter("grid-and-pairs", (grid, 340), (pairs, 230), vertical=True)))

        context.session.current_or_ranking_changed.connect(self.invalidate)
        self.job.finished.connect(self._show)
        self.grid.picked.connect(self._pick_row)
        self.grid.activated.connect(self._explain)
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
        is_behind = self._context.session.embedding_queue.is_behind
        self._selections = {
            name: each
            for name, each in selections.items()
            if name == project.hosts.name or not (is_behind and each.profile.meaning)
        }

    def _show(self) -> None:
        project, own = self._context.project, self._context.project.selection
        if self.job.is_busy or not self.isVisible():
            return
        slot, self._shown_catalogue = project.current_slot, project.catalogue
        self.grid.placeholder = "Type a prompt to see how each host ranks it." if own.is_blank else _NOTHING_SENT
        contents = HostGrid(self._selections, own, slot)
        self._slots = contents.slots
        at = self._slots.index(slot) if slot in self._slots else None
        self.grid.show_cells(contents.headings, len(self._slots), contents.cell, at)
        finding = "" if slot is None else contents.finding(slot)
        self.key.say(finding or _KEY, "" if finding else "muted", _KEY)
        self._show_hosts(slot)
        self._show_tools(own, slot)

    def _show_hosts(self, slot: int | None) -> None:
        names = {name: name for name in self._selections}
        other = next(
            name
            for name, host in self._context.project.hosts.ready().items()
            if host.expects != self._context.project.hosts.chosen.expects
        )
        self.left_host.offer(names, self.left_host.chosen or self._context.project.hosts.name)
        self.right_host.offer(names, self.right_host.chosen or other)
        left, right = (self._selections[choice.chosen] for choice in (self.left_host, self.right_host))
        if not left.is_blank:
            self.slope_chart.show_rankings(
                TitledRanking(left.profile.id, left), TitledRanking(right.profile.id, right), slot
            )
        else:
            self.slope_chart.show_placeholder("Lines join each tool’s rank under one host to its rank under the other.")

    def _show_tools(self, own: Selection, slot: int | None) -> None:
        slots = dict.fromkeys([*own.ranked[:_RIVALS].tolist(), *self._slots])
        kept = self.second_tool.chosen if self._rival_is_chosen else None
        options = {own.catalogue.key(each): own.catalogue.tool(each).name for each in slots}
        rival = next((key for key in [kept, *options] if key in options and key != self._context.project.current), None)
        self.first_tool.offer(options, self._context.project.current)
        self.second_tool.offer(options, rival)
        second = own.catalogue.slot(rival) if rival else None
        if slot is None or second is None:
            self.margin.show_markup(muted("The words that put one tool ahead of another are shown here."))
        else:
            self.margin.show_markup(margin_markup(own, slot, second))

    def _pick(self, slot: int) -> None:
        self._context.project.choose_slot(slot)

    def _pick_row(self, at: int) -> None:
        self._pick(self._slots[at])

    def _pick_first(self) -> None:
        self._context.project.choose(self.first_tool.chosen)

    def _pick_second(self) -> None:
        self._rival_is_chosen = True
        self._show()

    def _explain(self) -> None:
        at = self.grid.currentIndex().column() - 2
        self._pick_row(self.grid.currentIndex().row())
        hosts = self._context.project.hosts
        name = list(self._selections)[at] if at >= 0 else hosts.name
        if name != hosts.name:
            self._context.choose_host(hosts.by_name[name])
        self._context.explorer_wanted.emit()
