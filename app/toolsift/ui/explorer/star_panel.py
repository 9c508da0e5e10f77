"""The starred tool's rank on each of my hosts, and the buttons that make a case of it."""

from collections.abc import Iterator

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QPushButton, QWidget

from toolsift.hosts.host import Host
from toolsift.project import pinning
from toolsift.suite.case import Case
from toolsift.suite.evaluation import UNCONFIRMED, CaseResult
from toolsift.text.wording import shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.sliced_job import SlicedJob
from toolsift.ui.suite.commands import SuiteCommands
from toolsift.ui.suite.results import NOT_FOUND, place_text, result_style
from toolsift.ui.theme import STAR, colours
from toolsift.ui.widgets.chips import Chip, ChipLine
from toolsift.ui.widgets.controls import button, label, set_icon, set_role, tooltip_markup
from toolsift.ui.widgets.layouts import column, row
from toolsift.ui.widgets.shortcuts import key_name

# The targets of the chips that are not a host's.
_STAR, _SEARCH = "star", "search"
# For a tool that is sent, and fails its case all the same.
_SHORTFALLS = {"must_be_first": "not first", "outranks": "beaten"}
_HELP_TO_STAR = "Star the tool that this prompt should get."
_HELP_TO_PIN = "A case is a test: this prompt must get the starred tool. It runs as you edit."


class StarRanks(ChipLine):
    """A chip for each host. They are judged between keystrokes, and the last ones stay meanwhile."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__("The starred tool on each host", most_lines=12)
        self._context = context
        self.job = SlicedJob(self)
        self.clicked.connect(self._follow)
        context.session.current_or_ranking_changed.connect(self.refresh)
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
        chips = []
        if slot != project.current_slot:
            name = project.catalogue.tool(slot).name
            tooltip = f"{name} should win. Click to select it."
            chips.append(Chip(f"★ {shortened(name, 26)}", colours().accent, None, tooltip, strong=True, target=_STAR))
            chips.append(Chip("should win", colours().muted))
        has_drafts = bool(project.catalogue.shipping_by_slot)
        has_unconfirmed_miss = False
        for host in project.hosts_in_sight:
            if host.has_ranker:
                yield from project.index_steps(host)
            if after := pinning.judge_star(project, host):
                yield
                before = pinning.judge_star(project, host, drafts=False) if has_drafts else None
                chips.append(_host_chip(host, before, after))
                has_unconfirmed_miss |= after.unconfirmed
                yield
        unranked = [host for host in project.hosts_in_sight if host.is_product and not host.has_ranker]
        chips += [
            Chip(f"{host.title}: not modelled", colours().muted, None, host.why_unranked, target=host)
            for host in unranked
        ]
        if (count := len(list(filter(str.strip, project.working.searches)))) > 1:
            chips.append(Chip(f"best of {count} searches", colours().muted))
        if has_unconfirmed_miss:
            text = "? means unconfirmed: add a search"
            chips.append(Chip(text, colours().warning, None, UNCONFIRMED, target=_SEARCH))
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
    place = place_text(after) or NOT_FOUND
    if before and before.worst_place != after.worst_place:
        place = f"{place_text(before) or NOT_FOUND} → {place}"
    if after.thinness:
        place += ", tied at the cut" if after.worst_place == 1 else ", near the cut"
    elif after.unmet in _SHORTFALLS:
        place += f", {_SHORTFALLS[after.unmet]}"
    reason = after.reason if after.passed else f"{after.reason} {host.search_caveat}".strip()
    tooltip = f"{reason}\nClick to look at {host.title}."
    return Chip(f"{shortened(host.title, 24)}: {place} {sign}", foreground, background, tooltip, target=host)


class StarButton(QPushButton):
    """Stars the selected tool, or takes its star away."""

    def __init__(self, cases: SuiteCommands) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setToolTip(f"Mark the selected tool as the one that this prompt should get ({key_name('Ctrl+B')})")
        self._cases = cases
        self.clicked.connect(cases.toggle_star)
        self.refresh()

    def refresh(self) -> None:
        text, icon, colour = (
            ("Starred", "star-full", STAR) if self._cases.is_starred() else ("Star", "star-empty", None)
        )
        self.setEnabled(self._cases.can_star())
        if text != self.text():
            self.setText(text)
            set_icon(self, icon, colour)


class StarPanel(QWidget):
    """Stars the selected tool, shows `StarRanks`, and makes a case of the prompt and the tool that should win."""

    def __init__(self, context: WindowContext, cases: SuiteCommands) -> None:
        super().__init__()
        self._context = context
        self._cases = cases
        self.star = StarButton(cases)
        self.pin = button(
            "Pin as Case", cases.pin, f"Keep the prompt and its starred tool as a case ({key_name('Ctrl+P')})", "pin"
        )
        self.first = QCheckBox("It must also rank first")
        self.first.setToolTip("The case passes only if the starred tool ranks first")
        self.first.clicked.connect(cases.toggle_first)
        self.beat = button("Must Lose to ★", cases.beat_current, icon="arrow-down")
        self.ranks = StarRanks(context)
        self.help = label(role="muted", wrap=True)
        # Pinning is about the starred tool, so with the star elsewhere its button goes under that tool's name.
        self._own_row = row(self.star, self.pin, self.beat, None, gap=6)
        self._starred_row = row()
        self.setLayout(column(self._own_row, self.ranks, self._starred_row, self.first, self.help, gap=6))
        self._shown: object = None
        context.session.current_or_ranking_changed.connect(self._refresh)

    def _refresh(self) -> None:
        project = self._context.project
        star, rival = project.star_slot, self._cases.rival
        pinned = pinning.pinned_case(project)
        case = pinning.case_to_pin(project)
        is_kept = pinned is not None and case is not None and case.expected == pinned.expected

        self.star.refresh()
        action = "Add to Case" if pinned else "Pin as Case"
        self.pin.setText("Pinned" if is_kept else action)
        self.pin.setEnabled(case is not None and not is_kept)
        self.pin.setVisible(rival is None or not is_kept)
        self.first.setVisible(rival is None and is_kept)
        self.first.setChecked(case is not None and case.must_be_first)
        self.ranks.setVisible(star is not None)
        self.beat.setVisible(case is not None and rival is not None)
        self.help.setText(_HELP_TO_STAR if star is None else _HELP_TO_PIN)
        self.help.setVisible(case is not None and not project.contents.cases)
        if star is not None and rival is not None:
            self._show_rivalry(case, star, rival)

        shown = star is None, rival is None
        if shown != self._shown:
            self._shown = shown
            set_role(self.pin, "" if star is None else "primary")
            set_icon(self.pin, "pin")
            if rival is None:
                self._own_row.insertWidget(1, self.pin)
            else:
                self._starred_row.addWidget(self.pin, 0, Qt.AlignmentFlag.AlignLeft)

    def _show_rivalry(self, case: Case | None, star: int, rival: int) -> None:
        catalogue = self._context.project.catalogue
        name = catalogue.tool(star).name
        if case:
            self.beat.setToolTip(tooltip_markup(f"The case passes only if {name} ranks above this tool"))
            beating = pinning.with_rival(case, catalogue, star, rival)
            self.beat.setEnabled(set(beating.outranks) != set(case.outranks))
