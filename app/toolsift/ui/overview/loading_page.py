"""Will it load? My tools by my hosts, over the reasons for one cell and the definition as that host passes it on."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from toolsift.audit.audit import Audit
from toolsift.audit.loading import fact_of, gravity, limit_of, outcome_label, outcome_of, sureness_label
from toolsift.audit.passed_on import passed_on
from toolsift.catalogue.tool import ToolKey
from toolsift.hosts.host import Host
from toolsift.io.json_text import pretty
from toolsift.lint.rule import Finding
from toolsift.text.wording import plural, shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.findings.styles import SIGNS, fix_all_text, severity_colour
from toolsift.ui.overview.check import AuditCheck
from toolsift.ui.overview.page import AuditPage
from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import ElidedLabel, button, escaped, named, showable
from toolsift.ui.widgets.empty_state import NextStep
from toolsift.ui.widgets.filter_edit import FilterEdit
from toolsift.ui.widgets.json_edit import colour_json
from toolsift.ui.widgets.layouts import column, panel, row
from toolsift.ui.widgets.rich_pane import RichPane, muted, paragraph, strong, titled
from toolsift.ui.widgets.table import Cell, Grid, Heading

_MOST_FACTS = 6
_LONGEST_DEFINITION = 200_000
_SURENESS = "“Run” was seen on the host itself, “read” is in its maker’s code, and “reported” is from others."


class _Row(NamedTuple):
    """One of my tools, one of my sources as a whole, or the whole catalogue. Only a tool has a slot."""

    source: str
    title: str
    slot: int | None
    # On all hosts, the worst first.
    faults: Sequence[Finding]

    def on(self, host: Host) -> list[Finding]:
        return [fault for fault in self.faults if fault.violation.host == host.id]

    def key(self, audit: Audit) -> ToolKey:
        return ToolKey(self.source, "") if self.slot is None else audit.scope.catalogue.key(self.slot)


def _rows(audit: Audit) -> list[_Row]:
    """The servers come first, and then the tools with the worst faults."""
    scope, loading = audit.scope, audit.loading
    catalogue = scope.catalogue
    of_whole: dict[str, list[Finding]] = {"": []} | {source.name: [] for source in scope.my_sources}
    for fault in loading.of_servers:
        of_whole[fault.key.source].append(fault)
    # A tool that loads is no use if a sibling takes the list or the request down.
    for fault in (fault for faults in loading.by_slot.values() for fault in faults):
        if outcome_of(fault) == "fails-all":
            of_whole[fault.key.source].append(fault)
    rows = [
        _Row(name, f"The server {name}" if name else "All tools", None, sorted(faults, key=gravity))
        for name, faults in of_whole.items()
        if faults
    ]
    faulty = sorted(loading.by_slot, key=lambda slot: gravity(loading.by_slot[slot][0]))
    for slot in (*faulty, *(slot for slot in scope.my_slots if slot not in loading.by_slot)):
        tool = catalogue.tool(slot)
        title = f"{tool.source}/{tool.name}" if len(scope.my_sources) > 1 else tool.name
        rows.append(_Row(tool.source, title, slot, loading.by_slot.get(slot, ())))
    return rows


class LoadingPage(AuditPage):
    """A cell says what one host does with one tool."""

    def __init__(self, context: WindowContext, check: AuditCheck) -> None:
        super().__init__("Will it load?", "What each host does with each tool", context, check)
        self._audit: Audit | None = None
        self._all_rows: list[_Row] = []
        self._rows: list[_Row] = []
        self._is_filling = False
        self.filter = FilterEdit("Filter tools by name", "Filter by tool")
        self.summary = ElidedLabel("muted")
        self.grid.setSelectionBehavior(Grid.SelectionBehavior.SelectItems)
        self.grid.setSelectionMode(Grid.SelectionMode.SingleSelection)
        self.about = RichPane("Why")
        self.definition_title = ElidedLabel("heading")
        self.definition = named(QPlainTextEdit(readOnly=True), "The definition as the host passes it on")
        colour_json(self.definition)
        self.edit = button("Open in Explore", self._edit, icon="arrow-right", primary=True)
        self.fix = button("Fix", self._fix, "Mend every tool that has this fault, as drafts", "wand")
        reasons = column(row(self.edit, self.fix, None), (self.about, 1))
        self._passed_on = panel(column(self.definition_title, (self.definition, 1), gap=4))
        sides = row((panel(reasons), 3), (self._passed_on, 2), gap=12, margin=8)
        toolbar = row((self.filter, 1), (self.summary, 2), gap=12, margin=8)
        self.lay_out(sides, toolbar)
        self.filter.textChanged.connect(self.refresh)
        self.grid.selectionModel().currentChanged.connect(self._show_current)
        self.grid.activated.connect(self._edit)

    def filter_field(self) -> QLineEdit:
        return self.filter

    @property
    def _current(self) -> tuple[_Row, Host] | None:
        """In the column of names, the host on which the row does worst."""
        index = self.grid.currentIndex()
        if self._audit is None or not index.isValid() or not self._audit.scope.hosts:
            return None
        shown, scope = self._rows[index.row()], self._audit.scope
        if index.column():
            return shown, scope.hosts[index.column() - 1]
        return shown, scope.host(shown.faults[0].violation.host) if shown.faults else scope.hosts[0]

    def highlighted_tool(self) -> ToolKey | None:
        if self._current is None or self._audit is None:
            return None
        shown, host = self._current
        keys = [shown.key(self._audit)] if shown.slot is not None else [fault.key for fault in shown.on(host)]
        return next((key for key in keys if key.name), None)

    def show_fault(self, fault: Finding) -> None:
        self.filter.clear()
        self._select(fault.key, fault.violation.host)
        self.grid.setFocus()

    def _select(self, key: ToolKey, host_id: str) -> None:
        if self._audit is None or host_id not in self._audit.scope.host_ids:
            return
        slot = self._audit.scope.catalogue.slot(key) if key.name else None
        rows = (at for at, each in enumerate(self._rows) if each.slot == slot and each.source == key.source)
        if (at := next(rows, None)) is not None and (slot is not None or not key.name):
            self.grid.setCurrentIndex(self.grid.contents.index(at, 1 + self._audit.scope.host_ids.index(host_id)))

    def refresh(self) -> None:
        current = self._current
        earlier = (current[0].key(self._audit), current[1].id) if current and self._audit else None
        audit = self.audit_to_show()
        if audit is not self._audit:
            self._audit, self._all_rows = audit, _rows(audit) if audit else []
        if audit:
            clear = NextStep("Clear the Filter", self.filter.clear, "clear-all")
            self.grid.empty.say("No tool matches the filter.", clear)
        self._is_filling = True
        is_filtered = bool(self.filter.words)
        self._rows = (
            [each for each in self._all_rows if self.filter.passes(each.title)] if is_filtered else self._all_rows
        )
        hosts = audit.scope.hosts if audit else ()
        headings = [
            Heading("Tool", "0" * 22, share=4 * len(hosts)),
            *(_heading(host, self._all_rows) for host in hosts),
        ]
        self.grid.show_cells(headings, len(self._rows), partial(_cell, self._rows, hosts), 0 if self._rows else None)
        if audit and self._rows and self._rows[0].faults:
            self._select(self._rows[0].key(audit), self._rows[0].faults[0].violation.host)
        if earlier:
            self._select(*earlier)
        self._is_filling = False
        self.summary.say(_summary(audit) if audit else "")
        self.fit_table()
        self._show_current()

    @property
    def _faults_to_fix(self) -> list[Finding]:
        """Those of all my tools that have the cell's worst fault with a fix."""
        if self._current is None or self._audit is None:
            return []
        shown, host = self._current
        rule = next((fault.rule for fault in shown.on(host) if fault.violation.fix), None)
        return [fault for faults in self._audit.loading.by_slot.values() for fault in faults if fault.rule is rule]

    def _show_current(self) -> None:
        if self._is_filling or self._current is None or self._audit is None:
            return
        shown, host = self._current
        self.edit.setVisible(self.highlighted_tool() is not None)
        self.fix.setText(fix_all_text(self._faults_to_fix))
        self.fix.setVisible(bool(self.fix.text()))
        self.fix.setEnabled(not self._check.is_stale)
        self.about.show_markup("".join(_markup(shown, host)))
        self._passed_on.setVisible(shown.slot is not None)
        if shown.slot is not None:
            definition = passed_on(self._audit.scope.catalogue, self._audit.loading, shown.slot, host)
            self.definition_title.say(f"As passed on by {host.title}")
            self.definition.setPlaceholderText("Nothing: the model never gets this tool.")
            self.definition.setPlainText(showable(pretty(definition)[:_LONGEST_DEFINITION]) if definition else "")

    def _edit(self) -> None:
        if self._current and (key := self.highlighted_tool()):
            self._context.show_tool(key, on=self._current[1])

    def _fix(self) -> None:
        self._context.draft_fixes(self._faults_to_fix)


def _heading(host: Host, rows: Sequence[_Row]) -> Heading:
    # Those with faults come first.
    worst = (faults[0] for each in takewhile(lambda each: each.faults, rows) if (faults := each.on(host)))
    texts = map(_outcome_text, worst)
    return Heading(host.title, max([*texts, _quiet_text(host)], key=len), share=1, tooltip=host.summary)


def _quiet_text(host: Host) -> str:
    return "Loads" if host.has_known_limits else "Not known"


def _outcome_text(worst: Finding) -> str:
    return f"{SIGNS[worst.severity]} {outcome_label(worst)}"


def _outcome_cell(worst: Finding) -> Cell:
    return Cell(_outcome_text(worst), severity_colour(worst.severity), tooltip=fact_of(worst))


def _cell(rows: Sequence[_Row], hosts: Sequence[Host], at: int, column: int) -> Cell:
    shown = rows[at]
    if column == 0:
        return Cell(shown.title)
    host = hosts[column - 1]
    if faults := shown.on(host):
        return _outcome_cell(faults[0])
    return Cell("" if shown.slot is None else _quiet_text(host), colours().muted)


def _summary(audit: Audit) -> str:
    faulty = len(audit.loading.by_slot)
    count = len(audit.scope.my_slots)
    if not faulty:
        return "No tool breaks a known limit by itself."
    return f"{faulty:,} of {plural(count, 'tool')} {'does' if faulty == 1 else 'do'} not load as written on some host."


def _markup(shown: _Row, host: Host) -> Iterator[str]:
    faults = shown.on(host)
    if not (faults or host.has_known_limits):
        yield paragraph(escaped(f"Toolsift knows none of the limits of {host.title}, so it cannot say."))
        return
    if not faults:
        what = "It loads as written" if shown.slot is not None else "Nothing stops the whole list"
        yield paragraph(escaped(f"{what}, as far as the known limits of {host.title} go."))
        return
    by_limit: dict[tuple[str, str], list[Finding]] = {}
    for fault in faults:
        by_limit.setdefault((fault.rule.id, limit_of(fault).says), []).append(fault)
    for at, same in enumerate(by_limit.values()):
        worst, limit = same[0], limit_of(same[0])
        says = f"{escaped(limit.says)} {muted(f'({sureness_label(limit)})')}"
        yield paragraph(
            f"{strong(f'{host.title}: {outcome_label(worst).lower()}.')}&nbsp; {says}", above=12 if at else 0
        )
        for fault in same[:_MOST_FACTS]:
            whose = f"{shortened(fault.tool.name)}: " if shown.slot is None and fault.tool.name else ""
            yield paragraph(escaped(f"• {whose}{fact_of(fault)}"))
        if len(same) > _MOST_FACTS:
            yield paragraph(muted(f"… and {len(same) - _MOST_FACTS:,} more."))
        yield titled("What to do", worst.rule.remedy)
    yield paragraph(muted(_SURENESS), above=8)
