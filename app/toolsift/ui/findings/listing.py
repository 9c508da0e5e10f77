"""All findings, in groups, with what each means and what can be done about it."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QCheckBox, QLineEdit

from toolsift.lint.rule import Finding
from toolsift.lint.settings import Waiver
from toolsift.text.wording import shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.findings.dialogs import RulesDialog, WaiverDialog, change_settings
from toolsift.ui.findings.styles import SIGNS, ink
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
from toolsift.ui.widgets.diff_markup import pair_markup
from toolsift.ui.widgets.grid import CENTRE, RIGHT, Cell, Grid, Heading
from toolsift.ui.widgets.layouts import column, panel, row, splitter
from toolsift.ui.widgets.rich_pane import RichPane, inked, muted, paragraph, strong
from toolsift.ui.widgets.view import View

_GROUPINGS: dict[str, Callable[[Finding], str]] = {
    "By rule": lambda finding: finding.rule.title,
    "By tool": lambda finding: finding.tool.name,
    "By source": lambda finding: finding.key.source,
    "By target": lambda finding: finding.violation.target or "Any host",
}
_MOST_FAILURES = 3
_WAIVED = "Waived"
_GROUP_HEADINGS = (Heading("", "✖", align=CENTRE), Heading("Group", share=1), Heading("", "00,000", align=RIGHT))
_HEADINGS = (Heading("", "✖", align=CENTRE), Heading("Tool", "0" * 16, share=1), Heading("Finding", share=3))


def draft_fix(context: WindowContext, finding: Finding) -> None:
    project = context.project
    slot = project.catalogue.slot(finding.key)
    # A fix that was made for an earlier text would undo what has been typed since.
    if finding.violation.fix and slot is not None and project.catalogue.tool(slot) is finding.tool:
        project.set_tool("Apply Fix", finding.key, finding.violation.fix.tool)


class FindingList(View):
    def __init__(self, context: WindowContext) -> None:
        super().__init__("Findings")
        self._context = context
        self._groups: list[tuple[str, list[Finding]]] = []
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
        self.groups, self.grid, self.about = Grid("Groups"), Grid("Findings"), RichPane("About the finding")
        self.fix = button("Fix", self._fix, "Make the mend as a draft")
        self.edit = button("Edit the Tool", self._edit)
        self.waive = button("Waive…", self._waive, "Stop reporting this rule for this tool")
        self.switch_off = button("Switch Rule Off", self._switch_off)
        top = row(
            (self.filter, 1), self.grouping, self.advice, flat_button("Targets and Rules…", self.choose_rules), margin=6
        )
        below = column((self.about, 1), row(self.fix, self.edit, None, self.waive, self.switch_off), margin=8)
        right = column((self.grid, 3), panel(column(), "rule"), (below, 2), gap=0)
        self.setLayout(
            column(
                top, self.failures, (splitter("groups-and-findings", (self.groups, 330), (panel(right), 740)), 1), gap=0
            )
        )

        self.filter.textChanged.connect(self.refresh)
        self.grouping.currentIndexChanged.connect(self.refresh)
        self.advice.toggled.connect(self.refresh)
        self.groups.picked.connect(self._show_group_from_top)
        self.grid.picked.connect(self._show_finding)
        self.grid.activated.connect(self._edit)
        context.checks.lint.finished.connect(self.invalidate)

    def choose_rules(self) -> None:
        RulesDialog(self, self._context).open()

    def show_tool(self, name: str) -> None:
        self.advice.setChecked(True)
        self.filter.setText(showable(name))

    def refresh(self) -> None:
        report, words = self._context.checks.lint.report, self.filter.text().casefold().split()
        was = self._groups[self.groups.current_row or 0][0] if self._groups else None
        groups, group_of, with_advice = defaultdict(list), _GROUPINGS[self.grouping.chosen], self.advice.isChecked()

        def matches(each: Finding) -> bool:
            text = (
                f"{each.tool.name} {each.rule.id} {each.rule.title} {each.violation.message}".casefold()
                if words
                else ""
            )
            return all(word in text for word in words)

        for finding in report.findings if report else ():
            if (with_advice or finding.severity != "advice") and matches(finding):
                groups[group_of(finding)].append(finding)
        waived = [pair for pair in report.waived if matches(pair[0])] if report else []
        self._waivers = {id(finding): waiver for finding, waiver in waived}
        self._groups = [*groups.items(), *([(_WAIVED, [finding for finding, _ in waived])] if waived else [])]
        names = [name for name, _ in self._groups]
        at = names.index(was) if was in names else 0 if names else None
        self.groups.show_cells(_GROUP_HEADINGS, len(names), partial(_group_cell, self._groups), at)
        clean = "Nothing matches." if words else "No findings." if with_advice else "No errors and no warnings."
        if not self._context.project.contents.sources:
            clean = "Open a catalogue to have its definitions checked. See the File menu."
        failures = report.failures if report else {}
        lines = [f"The rule {rule} could not finish on {shortened(why, 200)}" for rule, why in failures.items()]
        self.failures.setText(showable("\n".join(lines[:_MOST_FAILURES])))
        self.failures.setVisible(bool(failures))
        if failures and not words:
            clean = "Nothing was found by the rules that finished."
        self.grid.placeholder = clean if report else "Checking…"
        self._show_group(self.grid.current_row or 0)

    @property
    def _findings(self) -> list[Finding]:
        return [] if self.groups.current_row is None else self._groups[self.groups.current_row][1]

    @property
    def _current(self) -> Finding | None:
        return None if self.grid.current_row is None else self._findings[self.grid.current_row]

    def _show_group_from_top(self) -> None:
        self._show_group(0)

    def _show_group(self, at: int) -> None:
        findings = self._findings
        self.grid.show_cells(
            _HEADINGS, len(findings), partial(_cell, findings), min(at, len(findings) - 1) if findings else None
        )
        self._show_finding()

    def _show_finding(self) -> None:
        finding = self._current
        waiver = self._waivers.get(id(finding))
        for each in (self.edit, self.waive, self.switch_off):
            each.setEnabled(finding is not None)
        self.fix.setVisible(bool(finding and finding.violation.fix))
        self.fix.setText(without_mnemonic(finding.violation.fix.label) if finding and finding.violation.fix else "Fix")
        self.waive.setText("Report Again" if waiver else "Waive…")
        self.about.show_markup(self._markup(finding, waiver) if finding else "")

    def _markup(self, finding: Finding, waiver: Waiver | None) -> str:
        rule, violation, catalogue = finding.rule, finding.violation, self._context.project.catalogue
        kind = inked(f"{SIGNS[finding.severity]} {finding.severity.capitalize()}", ink(finding.severity))
        place = " · ".join(
            filter(None, [rule.id, f"{finding.key.source}/{finding.tool.name}", violation.path, violation.target])
        )
        parts = [
            f"{kind}&nbsp; {escaped(violation.message)}",
            muted(place),
            f"{strong('Waived')}&nbsp; {escaped(waiver.reason)}" if waiver else "",
            f"{strong('Why it matters')}&nbsp; {escaped(rule.why)}",
            f"{strong('What to do')}&nbsp; {escaped(rule.remedy)}",
        ]
        slot = catalogue.slot(violation.related) if violation.related else None
        other = "" if slot is None else pair_markup(finding.tool, catalogue.tool(slot))
        return "".join(map(paragraph, filter(None, parts))) + other

    def _fix(self) -> None:
        if self._current:
            draft_fix(self._context, self._current)

    def _edit(self) -> None:
        if self._current:
            self._context.show_tool(self._current.key)

    def _waive(self) -> None:
        if waiver := self._waivers.get(id(self._current)):
            kept = tuple(each for each in self._context.project.contents.lint.waivers if each != waiver)
            change_settings(self._context, "Report Again", waivers=kept)
        elif self._current:
            WaiverDialog(self, self._context, self._current).open()

    def _switch_off(self) -> None:
        if self._current:
            change_settings(
                self._context, "Switch Rule Off", off=(*self._context.project.contents.lint.off, self._current.rule.id)
            )


def _sign(finding: Finding) -> Cell:
    return Cell(SIGNS[finding.severity], ink(finding.severity), explanation=finding.severity)


def _group_cell(groups: list[tuple[str, list[Finding]]], row: int, column: int) -> Cell:
    name, findings = groups[row]
    return (
        Cell("") if name == _WAIVED else _sign(findings[0]),
        Cell(name),
        Cell(f"{len(findings):,}", colours().muted),
    )[column]


def _cell(findings: list[Finding], row: int, column: int) -> Cell:
    return (_sign(findings[row]), Cell(findings[row].tool.name), Cell(findings[row].violation.message))[column]
