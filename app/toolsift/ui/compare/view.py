"""The Compare view: all hosts in a grid, two of them side by side, and two tools side by side."""

from collections.abc import Iterator

from PySide6.QtCore import Signal

from toolsift.ranking.ranker import Ranker
from toolsift.ranking.selection import Selection
from toolsift.ranking.semantic import background
from toolsift.ui.compare.host_grid import HostGrid
from toolsift.ui.compare.margin_text import margin_markup
from toolsift.ui.session import Session
from toolsift.ui.slices import Slices
from toolsift.ui.widgets.choice import Choice
from toolsift.ui.widgets.grid import Grid
from toolsift.ui.widgets.ladder import Ladder, Side
from toolsift.ui.widgets.layouts import card, column, row, splitter
from toolsift.ui.widgets.plain import Line, label
from toolsift.ui.widgets.rich_pane import RichPane, muted
from toolsift.ui.widgets.view import View

_KEY = "Green is sent. Red is dropped where most hosts send it. Double-click a rank to have it explained."
_NOTHING_SENT = "No host sends anything. Try other words, or tick or add a source."
_RIVALS = 40


class CompareView(View):
    shows_prompt = True
    # The author wants the current tool explained under this host.
    explain = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__("Compare")
        self._session = session
        self._selections: dict[str, Selection] = {}
        self._slots: list[int] = []
        self._rival_is_chosen = False
        self.slices = Slices(self)
        self.grid = Grid("Tools by hosts")
        self._shown_catalogue: object = None
        self.left_host, self.right_host = Choice("Left host"), Choice("Right host")
        self.ladder = Ladder("Two hosts side by side")
        self.first_tool, self.second_tool = Choice("First tool"), Choice("Second tool")
        self.margin = RichPane("Two tools side by side")
        self.key = Line("muted")
        hosts = row(label("Two hosts", "heading"), (self.left_host, 1), (self.right_host, 1))
        tools = row(label("Two tools", "heading"), (self.first_tool, 1), (self.second_tool, 1))
        pairs = splitter(
            "hosts-and-tools",
            (card(column(hosts, (self.ladder, 1), margin=7)), 540),
            (card(column(tools, (self.margin, 1), margin=7)), 540),
        )
        grid = card(column((self.grid, 1), row(self.key, margin=6), gap=0, margin=1))
        self.setLayout(column(splitter("grid-and-pairs", (grid, 340), (pairs, 230), vertical=True)))

        session.ranked.connect(self.invalidate)
        session.current_changed.connect(self.invalidate)
        self.slices.finished.connect(self._show)
        self.grid.picked.connect(self._pick_row)
        self.grid.activated.connect(self._explain)
        self.ladder.picked.connect(self._pick)
        self.first_tool.currentIndexChanged.connect(self._pick_first)
        self.second_tool.currentIndexChanged.connect(self._pick_second)
        for choice in (self.left_host, self.right_host):
            choice.currentIndexChanged.connect(self._show)

    def refresh(self) -> None:
        self.slices.start(self._rank_each())
        if self._session.catalogue is not self._shown_catalogue:
            # What is shown is of another catalogue, where its slots mean other tools.
            self._slots = []
            self.grid.placeholder = "Indexing for each host…"
            self.grid.show_rows(self.grid.contents.headings, [])
            self.ladder.show_placeholder("")

    def _rank_each(self) -> Iterator[None]:
        """A host at a time, since the first use of each builds its index."""
        session, own = self._session, self._session.selection
        selections = {}
        for name, host in session.ready_hosts.items():
            selections[name] = own if host is session.host else Ranker(own.catalogue, host).select(own.query.prompt)
            yield
        # An embedding host that is still catching up would seem to drop everything.
        is_behind = background.is_behind()
        self._selections = {
            name: each for name, each in selections.items() if each is own or not (is_behind and each.profile.meaning)
        }

    def _show(self) -> None:
        session, own = self._session, self._session.selection
        if self.slices.is_busy or not self.isVisible():
            return
        slot, self._shown_catalogue = session.current_slot, own.catalogue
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
            name for name, host in self._session.ready_hosts.items() if host.expects != self._session.host.expects
        )
        self.left_host.offer(names, self.left_host.chosen or self._session.host_name)
        self.right_host.offer(names, self.right_host.chosen or other)
        left, right = (self._selections[choice.chosen] for choice in (self.left_host, self.right_host))
        if not left.is_blank:
            self.ladder.show_rankings(Side(left.profile.id, left), Side(right.profile.id, right), slot)
        else:
            self.ladder.show_placeholder("Lines join each tool’s rank under one host to its rank under the other.")

    def _show_tools(self, own: Selection, slot: int | None) -> None:
        slots = dict.fromkeys([*own.ranked[:_RIVALS].tolist(), *self._slots])
        kept = self.second_tool.chosen if self._rival_is_chosen else None
        options = {own.catalogue.key(each): own.catalogue.tool(each).name for each in slots}
        rival = next((key for key in [kept, *options] if key in options and key != self._session.current), None)
        self.first_tool.offer(options, self._session.current)
        self.second_tool.offer(options, rival)
        second = own.catalogue.slot(rival) if rival else None
        if slot is None or second is None:
            self.margin.show_markup(muted("The words that put one tool ahead of another are shown here."))
        else:
            self.margin.show_markup(margin_markup(own, slot, second))

    def _pick(self, slot: int) -> None:
        self._session.set_current(self._session.catalogue.key(slot))

    def _pick_row(self, at: int) -> None:
        self._pick(self._slots[at])

    def _pick_first(self) -> None:
        self._session.set_current(self.first_tool.chosen)

    def _pick_second(self) -> None:
        self._rival_is_chosen = True
        self._show()

    def _explain(self) -> None:
        at = self.grid.currentIndex().column() - 2
        self._pick_row(self.grid.currentIndex().row())
        if at >= 0 and (host := self._session.hosts[list(self._selections)[at]]) is not self._session.host:
            self._session.set_host(host)
        self.explain.emit()
