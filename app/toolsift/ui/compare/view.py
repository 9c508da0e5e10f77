"""The Compare view: all hosts in a grid, two of them side by side, and two tools side by side."""

from collections.abc import Iterator

from PySide6.QtWidgets import QVBoxLayout

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.hosts.host import Host
from toolsift.ranking.rivals import place, rank_in_own_source, score_differences
from toolsift.ranking.selection import Selection
from toolsift.text.wording import number
from toolsift.ui.compare.host_grid import FIRST_HOST_COLUMN, HostGrid
from toolsift.ui.context import WindowContext
from toolsift.ui.hosts.picker import AllHostsBox
from toolsift.ui.sliced_job import SlicedJob
from toolsift.ui.suite.commands import SuiteCommands
from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import ComboBox, ElidedLabel, escaped, flat_button, label
from toolsift.ui.widgets.layouts import card, column, row, splitter
from toolsift.ui.widgets.rich_pane import RichPane, coloured, muted, strong, swatch, table
from toolsift.ui.widgets.slope_chart import SlopeChart, TitledRanking
from toolsift.ui.widgets.table import Grid
from toolsift.ui.widgets.view import View

_NOTHING_SENT = "No host sends anything. Try other words, or tick or add a source."
_MOST_RIVALS = 40


def _margin_markup(host: Host, selection: Selection, first: int, second: int) -> str:
    """A table of two tools' ranks and scores, and by how much the first leads in each component."""
    pair = (first, second)
    rows = [[muted(f"On {host.title}"), muted("First"), muted("Second"), muted("Margin")]]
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
    """The prompt on my hosts, or on all. The hosts are ranked in a `SlicedJob`, and shown when all are done."""

    shows_prompt = True

    def __init__(self, context: WindowContext, cases: SuiteCommands) -> None:
        super().__init__("Compare")
        self._context = context
        self._cases = cases
        self._selections: dict[Host, Selection] = {}
        self._slots: list[int] = []
        self._rival_is_chosen = False
        self.job = SlicedJob(self)
        # The window puts the prompt bar here while this view is in front.
        self.prompt_slot = QVBoxLayout()
        self.prompt_slot.setContentsMargins(0, 0, 0, 0)
        self.grid = Grid("Tools by hosts")
        self._shown_catalogue: DraftedCatalogue | None = None
        self.left_host = ComboBox("Left host")
        self.right_host = ComboBox("Right host")
        self.slope_chart = SlopeChart("Two hosts side by side")
        self.first_tool = ComboBox("First tool")
        self.second_tool = ComboBox("Second tool")
        self.margin = RichPane("Two tools side by side")
        self.key = ElidedLabel("muted")
        self.add_search = flat_button("Add the Search", context.search_wanted.emit)
        self.star = flat_button("☆ Star", cases.toggle_star, "Star the selected tool as the one that should win")
        self.all_hosts = AllHostsBox(context)
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        hosts = row(label("Two hosts", "heading"), (self.left_host, 1), (self.right_host, 1))
        tools = row(label("Two tools", "heading"), (self.first_tool, 1), (self.second_tool, 1))
        two_hosts = card(column(hosts, (self.slope_chart, 1), margin=7))
        two_tools = card(column(tools, (self.margin, 1), margin=7))
        pairs = splitter("hosts-and-tools", (two_hosts, 540), (two_tools, 540))
        footer = row((self.key, 1), self.add_search, self.star, self.all_hosts, margin=4)
        grid = card(column((self.grid, 1), footer, gap=0, margin=1))
        body = splitter("grid-and-pairs", (grid, 340), (pairs, 230), vertical=True)
        self.setLayout(column(self.prompt_slot, (body, 1)))

    def _connect(self) -> None:
        self._context.session.current_or_ranking_changed.connect(self.invalidate)
        self.job.finished.connect(self._show)
        self.all_hosts.toggled.connect(self.refresh)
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
            self.grid.empty.say("Indexing for each host…")
            self.grid.show_rows(self.grid.contents.headings, [])
            self.slope_chart.show_placeholder("")

    def _rank_each(self) -> Iterator[None]:
        """A host at a time, since the first use of each builds its index."""
        project = self._context.project
        selections = {}
        for host in self.all_hosts.hosts():
            selections[host] = project.selection_on(host)
            yield
        # An embedding host that is still catching up would seem to drop everything.
        if self._context.session.embedding_queue.is_behind:
            in_sight = project.hosts_in_sight
            selections = {
                host: each for host, each in selections.items() if host in in_sight or not each.profile.meaning
            }
        self._selections = selections

    def _show(self) -> None:
        if self.job.is_busy or not self.isVisible():
            return
        project = self._context.project
        slot = project.current_slot
        self._shown_catalogue = project.catalogue
        viewed = project.hosts.viewed
        host = viewed if viewed in self._selections else next(iter(self._selections))
        self._show_grid(slot)
        self._show_hosts(host, slot)
        self._show_tools(host, slot)

    def _show_grid(self, slot: int | None) -> None:
        project = self._context.project
        contents = HostGrid(project, self._selections)
        self._slots = contents.slots
        current_row = self._slots.index(slot) if slot in self._slots else None
        is_blank = project.working.is_blank
        self.grid.empty.say("Type a prompt to see how each host ranks it." if is_blank else _NOTHING_SENT)
        # Scrolling to a rival would hide the starred tool, which has the first row.
        self.grid.setAutoScroll(project.star_slot in (None, slot))
        self.grid.show_cells(contents.headings, len(self._slots), contents.cell, current_row)
        self.grid.setAutoScroll(True)
        self.add_search.setVisible(contents.has_unconfirmed_miss)
        self.star.setEnabled(self._cases.can_star())
        self.star.setText("★ Starred" if self._cases.is_starred() else "☆ Star")
        subject = slot if project.star_slot is None else project.star_slot
        if disagreement := "" if subject is None or is_blank else contents.disagreement(subject):
            self.key.say(disagreement, "", contents.legend)
        else:
            self.key.say(contents.legend, "muted")

    def _show_hosts(self, first: Host, slot: int | None) -> None:
        titles = {host: host.title for host in self._selections}
        # At first it is shown against another host, and if possible one of the other kind.
        second = max(titles, key=lambda host: (host != first, host.ranks_searches != first.ranks_searches))
        self.left_host.offer(titles, self.left_host.chosen if self.left_host.chosen in titles else first)
        self.right_host.offer(titles, self.right_host.chosen if self.right_host.chosen in titles else second)
        left = self._selections[self.left_host.chosen]
        right = self._selections[self.right_host.chosen]
        if left.is_blank and right.is_blank:
            self.slope_chart.show_placeholder("Lines join each tool’s rank under one host to its rank under the other.")
            return
        left_side = TitledRanking(self.left_host.chosen.title, left)
        right_side = TitledRanking(self.right_host.chosen.title, right)
        self.slope_chart.show_rankings(left_side, right_side, slot)

    def _show_tools(self, host: Host, slot: int | None) -> None:
        selection = self._selections[host]
        catalogue = selection.catalogue
        current = self._context.project.current
        star = self._context.project.working.star
        slots = [*selection.ranked[:_MOST_RIVALS].tolist(), *self._slots]
        names = {catalogue.key(each): catalogue.tool(each).name for each in slots}
        others = [key for key in names if key != current]
        if self._rival_is_chosen and self.second_tool.chosen in others:
            rival = self.second_tool.chosen
        else:
            rival = star if star in others else next(iter(others), None)
        self.first_tool.offer(names, current)
        self.second_tool.offer(names, rival)

        rival_slot = catalogue.slot(rival) if rival else None
        if slot is None or rival_slot is None:
            self.margin.show_markup(muted("The words that put one tool ahead of another are shown here."))
        else:
            self.margin.show_markup(_margin_markup(host, selection, slot, rival_slot))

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
        host_at = index.column() - FIRST_HOST_COLUMN
        self._pick_row(index.row())
        if host_at >= 0:
            self._context.view_host(list(self._selections)[host_at])
        self._context.explorer_wanted.emit()
