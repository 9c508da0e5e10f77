"""The Findings view, and its first page: all findings in groups, with what can be done about each."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QLineEdit

from toolsift.hosts.registry import builtin_hosts
from toolsift.lint.rule import Finding
from toolsift.lint.settings import Waiver
from toolsift.text.wording import plural, shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.findings.cost import CostPage
from toolsift.ui.findings.dialogs import RulesDialog, WaiverDialog, change_lint_settings
from toolsift.ui.findings.playground import Playground
from toolsift.ui.findings.styles import SIGNS, severity_colour
from toolsift.ui.hosts.dialog import MyHostsDialog
from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import (
    ComboBox,
    button,
    escaped,
    flat_button,
    label,
    named,
    showable,
    without_mnemonic,
)
from toolsift.ui.widgets.layouts import column, panel, row, splitter
from toolsift.ui.widgets.rich_pane import RichPane, coloured, muted, pair_markup, paragraph, strong
from toolsift.ui.widgets.table import CENTRE, RIGHT, Cell, Grid, Heading
from toolsift.ui.widgets.view import TabbedView, View

if TYPE_CHECKING:
    from toolsift.lint.linter import LintReport

_GROUPINGS: dict[str, Callable[[Finding], str]] = {
    "By rule": lambda finding: finding.rule.title,
    "By tool": lambda finding: finding.tool.name,
    "By source": lambda finding: finding.key.source,
    "By host": lambda finding: builtin_hosts()[finding.violation.host].title if finding.violation.host else "Any host",
}
_MOST_FAILURES = 3
_WAIVED = "Waived"
_GROUP_HEADINGS = (Heading("", "✖", align=CENTRE), Heading("Group", share=1), Heading("", "00,000", align=RIGHT))
_HEADINGS = (Heading("", "✖", align=CENTRE), Heading("Tool", "0" * 16, share=1), Heading("Finding", share=3))


class FindingsView(TabbedView):
    """Tabs for the findings, the cost and the playground, with the counts of findings beside them."""

    def __init__(self, context: WindowContext) -> None:
        pages = FindingList(context), CostPage(context), Playground(context)
        counts = label(role="muted")
        super().__init__("Findings", pages, counts)
        self._context = context
        self.listing, self.cost, self.playground = pages
        self.counts = counts
        context.checks.lint.finished.connect(self._show_counts)
        context.checks.lint.progressed.connect(self._show_progress)

    def _show_progress(self, percent: int) -> None:
        self.counts.setText(f"Checking… {percent}%")
        self.badged.emit(f"{percent}%")

    def _show_counts(self) -> None:
        if report := self._context.checks.lint.report:
            errors = report.counts["error"]
            warnings = report.counts["warning"]
            counts = f"{plural(errors, 'error')} · {plural(warnings, 'warning')} · {report.counts['advice']:,} advice"
            badge = f"{errors + warnings:,}" if errors + warnings else ""
            if report.failures:
                counts += f" · {plural(len(report.failures), 'rule')} could not finish"
                badge = f"{badge} ⚠".strip()
            self.counts.setText(counts)
            self.badged.emit(badge)


def draft_fix(context: WindowContext, finding: Finding) -> None:
    project = context.project
    slot = project.catalogue.slot(finding.key)
    # A fix that was made for an earlier text would undo what has been typed since.
    if finding.violation.fix and slot is not None and project.catalogue.tool(slot) is finding.tool:
        context.attempt(partial(project.set_tool, "Apply Fix", finding.key, finding.violation.fix.tool))


class FindingList(View):
    """The groups of findings on the left. On the right, the chosen group's findings and what one means."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__("Findings")
        self._context = context
        self._groups: list[tuple[str, list[Finding]]] = []
        # By the id() of the finding that is waived.
        self._waivers: dict[int, Waiver] = {}
        self.filter = named(
            QLineEdit(placeholderText="Filter by tool, rule or text", clearButtonEnabled=True), "Filter findings"
        )
        self.grouping = ComboBox("Grouping", 9)
        self.grouping.offer({name: name for name in _GROUPINGS})
        self.advice = QCheckBox("Show advice")
        self.failures = label(role="error", wrap=True)
        self.failures.setContentsMargins(8, 0, 8, 6)
        self.failures.hide()
        self.groups = Grid("Groups")
        self.grid = Grid("Findings")
        self.about = RichPane("About the finding")
        self.fix = button("Fix", self._fix, "Make the mend as a draft")
        self.edit = button("Edit the Tool", self._edit)
        self.waive = button("Waive…", self._waive, "Stop reporting this rule for this tool")
        self.switch_off = button("Switch Rule Off", self._switch_off)
        hosts = flat_button("My Hosts…", self._choose_hosts, "Findings are about your tools, on these hosts")
        rules = flat_button("Rules…", self.choose_rules)
        toolbar = row((self.filter, 1), self.grouping, self.advice, hosts, rules, margin=6)
        below = column((self.about, 1), row(self.fix, self.edit, None, self.waive, self.switch_off), margin=8)
        right = column((self.grid, 3), panel(column(), "rule"), (below, 2), gap=0)
        body = splitter("groups-and-findings", (self.groups, 330), (panel(right), 740))
        self.setLayout(column(toolbar, self.failures, (body, 1), gap=0))

        self.filter.textChanged.connect(self.refresh)
        self.grouping.currentIndexChanged.connect(self.refresh)
        self.advice.toggled.connect(self.refresh)
        self.groups.picked.connect(self._show_group_from_top)
        self.grid.picked.connect(self._show_finding)
        self.grid.activated.connect(self._edit)
        context.checks.lint.finished.connect(self.invalidate)

    def _choose_hosts(self) -> None:
        MyHostsDialog(self._context).open()

    def choose_rules(self) -> None:
        RulesDialog(self, self._context).open()

    def show_tool(self, name: str) -> None:
        self.advice.setChecked(True)
        self.filter.setText(showable(name))

    def refresh(self) -> None:
        report = self._context.checks.lint.report
        earlier_names = [name for name, _ in self._groups]
        chosen_name = earlier_names[self.groups.current_row or 0] if earlier_names else None
        self._groups = []
        self._waivers = {}
        if report:
            self._group_findings(report)
        names = [name for name, _ in self._groups]
        current_row = 0 if names else None
        if chosen_name in names:
            current_row = names.index(chosen_name)
        self.groups.show_cells(_GROUP_HEADINGS, len(names), partial(_group_cell, self._groups), current_row)
        self._show_failures(report.failures if report else {})
        self.grid.empty.say(self._placeholder(report))
        self._show_group(self.grid.current_row or 0)

    def _group_findings(self, report: "LintReport") -> None:
        words = self.filter.text().casefold().split()
        group_of = _GROUPINGS[self.grouping.chosen]
        with_advice = self.advice.isChecked()
        groups = defaultdict(list)
        for finding in report.findings:
            if (with_advice or finding.severity != "advice") and _matches(finding, words):
                groups[group_of(finding)].append(finding)
        self._groups = list(groups.items())
        waived = []
        for finding, waiver in report.waived:
            if _matches(finding, words):
                waived.append(finding)
                self._waivers[id(finding)] = waiver
        if waived:
            self._groups.append((_WAIVED, waived))

    def _show_failures(self, failures: Mapping[str, str]) -> None:
        lines = [f"The rule {rule} could not finish on {shortened(why, 200)}" for rule, why in failures.items()]
        self.failures.setText(showable("\n".join(lines[:_MOST_FAILURES])))
        self.failures.setVisible(bool(failures))

    def _placeholder(self, report: "LintReport | None") -> str:
        is_filtered = bool(self.filter.text().strip())
        if report is None:
            return "Checking…"
        if report.failures and not is_filtered:
            return "Nothing was found by the rules that finished."
        if not self._context.project.contents.sources:
            return "Open a catalogue to have its definitions checked. See the File menu."
        if is_filtered:
            return "Nothing matches."
        return "No findings." if self.advice.isChecked() else "No errors and no warnings."

    @property
    def _findings(self) -> list[Finding]:
        return [] if self.groups.current_row is None else self._groups[self.groups.current_row][1]

    @property
    def _current(self) -> Finding | None:
        return None if self.grid.current_row is None else self._findings[self.grid.current_row]

    def _show_group_from_top(self) -> None:
        self._show_group(0)

    def _show_group(self, wanted_row: int) -> None:
        findings = self._findings
        current_row = min(wanted_row, len(findings) - 1) if findings else None
        self.grid.show_cells(_HEADINGS, len(findings), partial(_finding_cell, findings), current_row)
        self._show_finding()

    def _show_finding(self) -> None:
        finding = self._current
        waiver = self._waivers.get(id(finding))
        for each in (self.edit, self.waive, self.switch_off):
            each.setEnabled(finding is not None)
        fix = finding.violation.fix if finding else None
        self.fix.setVisible(fix is not None)
        self.fix.setText(without_mnemonic(fix.label) if fix else "Fix")
        self.waive.setText("Report Again" if waiver else "Waive…")
        self.about.show_markup(self._markup(finding, waiver) if finding else "")

    def _markup(self, finding: Finding, waiver: Waiver | None) -> str:
        rule = finding.rule
        violation = finding.violation
        severity = coloured(
            f"{SIGNS[finding.severity]} {finding.severity.capitalize()}", severity_colour(finding.severity)
        )
        facts = [rule.id, f"{finding.key.source}/{finding.tool.name}", violation.path, violation.host]
        lines = [f"{severity}&nbsp; {escaped(violation.message)}", muted(" · ".join(filter(None, facts)))]
        if waiver:
            lines.append(f"{strong('Waived')}&nbsp; {escaped(waiver.reason)}")
        lines.append(f"{strong('Why it matters')}&nbsp; {escaped(rule.why)}")
        lines.append(f"{strong('What to do')}&nbsp; {escaped(rule.remedy)}")
        markup = "".join(map(paragraph, lines))
        catalogue = self._context.project.catalogue
        related_slot = catalogue.slot(violation.related) if violation.related else None
        if related_slot is not None:
            markup += pair_markup(finding.tool, catalogue.tool(related_slot))
        return markup

    def _fix(self) -> None:
        if self._current:
            draft_fix(self._context, self._current)

    def _edit(self) -> None:
        if self._current:
            self._context.show_tool(self._current.key)

    def _waive(self) -> None:
        if waiver := self._waivers.get(id(self._current)):
            kept = tuple(each for each in self._context.project.contents.lint.waivers if each != waiver)
            change_lint_settings(self._context, "Report Again", waivers=kept)
        elif self._current:
            WaiverDialog(self, self._context, self._current).open()

    def _switch_off(self) -> None:
        if self._current:
            off = self._context.project.contents.lint.off
            change_lint_settings(self._context, "Switch Rule Off", off=(*off, self._current.rule.id))


def _severity_cell(finding: Finding) -> Cell:
    return Cell(SIGNS[finding.severity], severity_colour(finding.severity), tooltip=finding.severity)


def _group_cell(groups: list[tuple[str, list[Finding]]], row: int, column: int) -> Cell:
    name, findings = groups[row]
    if column == 0:
        return Cell("") if name == _WAIVED else _severity_cell(findings[0])
    return Cell(name) if column == 1 else Cell(f"{len(findings):,}", colours().muted)


def _finding_cell(findings: list[Finding], row: int, column: int) -> Cell:
    finding = findings[row]
    if column == 0:
        return _severity_cell(finding)
    return Cell(finding.tool.name if column == 1 else finding.violation.message)


def _matches(finding: Finding, words: list[str]) -> bool:
    if not words:
        return True
    text = f"{finding.tool.name} {finding.rule.id} {finding.rule.title} {finding.violation.message}".casefold()
    return all(word in text for word in words)
