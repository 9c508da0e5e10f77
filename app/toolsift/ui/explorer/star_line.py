"""The starred tool's rank on each of my hosts, and the buttons that make a case of it."""

from collections.abc import Iterator

from PySide6.QtWidgets import QWidget

from toolsift.hosts.host import Host
from toolsift.project import pinning
from toolsift.suite.evaluation import UNCONFIRMED, CaseResult
from toolsift.text.wording import shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.sliced_job import SlicedJob
from toolsift.ui.suite.commands import SuiteCommands
from toolsift.ui.suite.results import place_text, result_style
from toolsift.ui.theme import colours
from toolsift.ui.widgets.chips import Chip, ChipLine
from toolsift.ui.widgets.controls import flat_button, showable, tooltip_markup, without_mnemonic
from toolsift.ui.widgets.layouts import row

# The targets of the chips that are not a host's.
_STAR, _SEARCH = "star", "search"
# For a tool that is sent, and fails its case all the same.
_SHORTFALLS = {"must_be_first": "not first", "outranks": "beaten"}


class StarRanks(ChipLine):
    """A chip for each host. They are judged between keystrokes, and the last ones stay meanwhile."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__("The starred tool on each host", most_lines=3)
        self._context = context
        self.job = SlicedJob(self)
        self.clicked.connect(self._follow)
        context.session.ranked.connect(self.refresh)
        context.appearance.changed.connect(self.refresh)

    def refresh(self) -> None:
        if self._context.project.star_slot is None:
            self.job.stop()
            self.show_chips([])
        else:
            self.job.start(self._steps())

    def _steps(self) -> Iterator[None]:
        project = self._context.project
        slot = project.star_slot
        assert slot is not None
        name = project.catalogue.tool(slot).name
        tooltip = f"{name} should win. Click to select it."
        chips = [Chip(f"★ {shortened(name, 32)}", colours().text, None, tooltip, strong=True, target=_STAR)]
        has_drafts = bool(project.catalogue.shipping_by_slot)
        has_unconfirmed_miss = False
        for host in project.hosts_in_sight:
            if after := pinning.judge_star(project, host):
                yield
                before = pinning.judge_star(project, host, drafts=False) if has_drafts else None
                chips.append(_host_chip(host, before, after))
                has_unconfirmed_miss |= after.unconfirmed
                yield
        unranked = [host for host in project.hosts_in_sight if host.is_product and not host.has_ranker]
        chips += [Chip(f"{host.title} –", colours().muted, None, host.why_unranked, target=host) for host in unranked]
        if has_unconfirmed_miss:
            text = "? unconfirmed: add the search"
            chips.append(Chip(text, colours().warning, None, UNCONFIRMED, indent=8, target=_SEARCH))
        self.show_chips(chips)

    def _follow(self, target: Host | str) -> None:
        if isinstance(target, Host):
            self._context.view_host(target)
        elif target == _SEARCH:
            self._context.search_wanted.emit()
        else:
            self._context.project.choose(self._context.project.working.star)


def _host_chip(host: Host, before: CaseResult | None, after: CaseResult) -> Chip:
    sign, foreground, background = result_style(after)
    place = place_text(after) or "no rank"
    if before and before.worst_place != after.worst_place:
        place = f"{place_text(before) or 'no rank'} → {place}"
    if after.thinness:
        sign += " thin"
    elif after.unmet in _SHORTFALLS:
        place += f", {_SHORTFALLS[after.unmet]}"
    tooltip = f"{after.reason}\nClick to look at {host.title}."
    return Chip(f"{shortened(host.title, 24)} {place} {sign}", foreground, background, tooltip, target=host)


class StarLine(QWidget):
    """`StarRanks`, beside what one click can ask of the starred tool. It is hidden while there is none."""

    def __init__(self, context: WindowContext, cases: SuiteCommands) -> None:
        super().__init__()
        self._context = context
        self._cases = cases
        self.ranks = StarRanks(context)
        self.pin = flat_button("Pin", cases.pin, "Keep the prompt and its searches as a case that must send this tool")
        self.first = flat_button("Must Be First", cases.toggle_first, "The case passes only if this tool ranks first")
        self.first.setCheckable(True)
        self.beat = flat_button("Must Beat", cases.beat_current)
        self.setLayout(row((self.ranks, 1), self.beat, self.first, self.pin, gap=2))
        context.session.current_or_ranking_changed.connect(self._refresh)
        self.hide()

    def _refresh(self) -> None:
        project = self._context.project
        slot = project.star_slot
        self.setVisible(slot is not None)
        if slot is None:
            return
        pinned = pinning.pinned_case(project)
        case = pinning.case_to_pin(project)
        is_kept = pinned is not None and case is not None and case.expected == pinned.expected
        action = "Add to Case" if pinned else "Pin"
        self.pin.setText("Pinned" if is_kept else action)
        self.pin.setEnabled(case is not None and not is_kept)
        self.first.setEnabled(case is not None)
        self.first.setChecked(case is not None and case.must_be_first)
        rival = self._cases.rival
        self.beat.setVisible(case is not None and rival is not None)
        if case and rival is not None:
            name = project.catalogue.tool(rival).name
            self.beat.setText(without_mnemonic(showable(f"Must Beat {shortened(name, 22)}")))
            self.beat.setToolTip(tooltip_markup(f"The case passes only if the starred tool outranks {name}"))
            beating = pinning.with_rival(case, project.catalogue, slot, rival)
            self.beat.setEnabled(set(beating.outranks) != set(case.outranks))
