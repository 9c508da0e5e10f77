"""The first page of Overview: the problems, worst first, over all that is known of the selected one."""

from collections.abc import Iterator, Sequence
from functools import partial

from PySide6.QtCore import QRect, Qt, QUrl, Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QStyleOptionViewItem

from toolsift.audit.loading import limit_of, outcome_label, sureness_label
from toolsift.audit.problem import AuditProblem
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.tool import ToolKey
from toolsift.hosts.host import Host
from toolsift.project.auditing import is_kept_as_case
from toolsift.text.wording import joined, plural, shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.findings.styles import fix_all_text, severity_cell
from toolsift.ui.hosts.dialog import drop_host
from toolsift.ui.overview.check import AuditCheck
from toolsift.ui.overview.page import AuditPage
from toolsift.ui.theme import bold, colours
from toolsift.ui.widgets.controls import button, escaped, showable, without_mnemonic
from toolsift.ui.widgets.empty_state import NextStep
from toolsift.ui.widgets.layouts import column, row
from toolsift.ui.widgets.rich_pane import RichPane, link, muted, pair_markup, paragraph, strong, titled
from toolsift.ui.widgets.table import LEFT, PADDING, Cell, CellDelegate, Grid, Heading

_HEADINGS = (Heading("Kind", "⚠ Warning"), Heading("Problem", "0" * 40, share=8), Heading("Hosts", "0" * 14, share=1))
_PROBLEM_COLUMN = 1
_MOST_TOOLS_NAMED = 40
_MOST_PAIRS = 10
_SHOW_TEXTS = {
    "not-found": "Try the Search",
    "siblings": "Try the Search",
    "definition": "Show the Findings",
    "case-fails": "Open the Case",
    "cost": "Show the Cost",
}


class _TwoLineDelegate(CellDelegate):
    """Paints a cell's first line in bold, over its second."""

    def paint_text(self, painter: QPainter, option: QStyleOptionViewItem, cell: Cell, heading: Heading) -> None:
        area = option.rect.adjusted(PADDING, 4, -PADDING, -4)
        line = QRect(area.left(), area.top(), area.width(), area.height() // 2)
        styles = (bold(option.font), colours().text), (option.font, colours().muted)
        painter.save()
        for text, (font, colour) in zip(cell.text.split("\n"), styles, strict=True):
            painter.setFont(font)
            painter.setPen(colour)
            elided = painter.fontMetrics().elidedText(showable(text), Qt.TextElideMode.ElideRight, line.width())
            painter.drawText(line, LEFT, elided)
            line.translate(0, line.height())
        painter.restore()


class ProblemsPage(AuditPage):
    """Each row is one cause. Its main button, Enter or a double click shows its example where that can be seen."""

    # With the `Finding` to select in the grid.
    fault_wanted = Signal(object)
    # With a rule's id.
    findings_wanted = Signal(str)
    cost_wanted = Signal()

    def __init__(self, context: WindowContext, check: AuditCheck) -> None:
        super().__init__("Problems", "Problems, the worst first", context, check)
        self._problems: Sequence[AuditProblem] = ()
        self._catalogue = context.project.catalogue
        # Of the selected problem, so that it stays selected in the next audit.
        self._cause = ""
        self.grid.setSelectionMode(Grid.SelectionMode.SingleSelection)
        self.grid.setItemDelegateForColumn(_PROBLEM_COLUMN, _TwoLineDelegate(self.grid))
        self.grid.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() * 2 + 12)
        self.about = RichPane("About the problem")
        self.reproduce = button("Show", self._reproduce, icon="arrow-right", primary=True)
        self.fix = button("Fix", self._fix, "Mend each of them as a draft, in one step that can be undone", "wand")
        self.keep = button("Keep as a Case", self._keep, "Add this search to your suite", "pin")
        self.drop = button("Not Mine", self._drop_host, "Stop checking your tools against this host")
        actions = row(self.reproduce, self.fix, self.keep, None, self.drop)
        self.lay_out(column(actions, (self.about, 1), margin=8))
        self.grid.picked.connect(self._show_current)
        self.grid.activated.connect(self._reproduce)
        self.about.anchorClicked.connect(self._follow_link)

    @property
    def current(self) -> AuditProblem | None:
        return None if self.grid.current_row is None else self._problems[self.grid.current_row]

    def highlighted_tool(self) -> ToolKey | None:
        problem = self.current
        return self._catalogue.key(problem.slots[0]) if problem and len(problem.slots) == 1 else None

    def refresh(self) -> None:
        audit = self.audit_to_show()
        self._problems = audit.problems if audit else ()
        if audit:
            self._catalogue = audit.scope.catalogue
            explore = NextStep("Try a Prompt", self._context.explorer_wanted.emit, "search")
            self.grid.empty.say(f"No problem was found. {audit.search_text}", explore, self.hosts_step)
        causes = [problem.cause for problem in self._problems]
        # After a fix, the problem that took its place.
        nearest = min(self.grid.current_row or 0, len(causes) - 1) if causes else None
        current = causes.index(self._cause) if self._cause in causes else nearest
        self.grid.show_cells(_HEADINGS, len(causes), partial(_cell, self._problems), current)
        self.fit_table()
        self._show_current()

    @property
    def _host_to_drop(self) -> Host | None:
        problem = self.current
        is_one_product = problem is not None and len(problem.hosts) == 1 and problem.hosts[0].is_product
        return problem.hosts[0] if problem and is_one_product and problem.kind != "case-fails" else None

    def _show_current(self) -> None:
        problem = self.current
        if problem is None:
            return
        self._cause = problem.cause
        self.reproduce.setText(_SHOW_TEXTS.get(problem.kind, "Show in the Grid"))
        self.fix.setText(fix_all_text(problem.findings))
        self.fix.setVisible(bool(self.fix.text()))
        self.fix.setEnabled(not self._check.is_stale)
        self.keep.setVisible(bool(problem.misses))
        if problem.misses:
            key = self._catalogue.key(problem.slots[0])
            self.keep.setEnabled(not is_kept_as_case(self._context.project, key, problem.search or ""))
        host = self._host_to_drop
        self.drop.setVisible(host is not None)
        self.drop.setText(without_mnemonic(f"I don’t ship to {host.title}" if host else ""))
        self.about.show_markup("".join(_markup(problem, self._catalogue)))

    def _reproduce(self) -> None:
        if problem := self.current:
            self._show(problem, next(iter(problem.slots), None))

    def _follow_link(self, target: QUrl) -> None:
        if problem := self.current:
            self._show(problem, int(target.toString()))

    def _show(self, problem: AuditProblem, slot: int | None) -> None:
        """Where the problem can be seen for one of its tools."""
        context = self._context
        key = None if slot is None else self._catalogue.key(slot)
        if problem.sureness:
            self.fault_wanted.emit(next(each for each in problem.findings if key in (None, each.key)))
        elif problem.kind == "definition":
            if key and self.sender() is self.about:
                context.show_tool(key)
            else:
                self.findings_wanted.emit(problem.cause)
        elif problem.kind == "cost":
            context.project.choose(key)
            self.cost_wanted.emit()
        elif problem.kind == "case-fails":
            self._show_case(problem, slot)
        elif key and slot is not None:
            context.show_search(key, *problem.search_for(slot))

    def _show_case(self, problem: AuditProblem, slot: int | None) -> None:
        verdict = self._context.checks.suite.verdict
        if verdict and not self._check.is_stale:
            at = min(problem.failing_cases, key=lambda at: verdict.after[at].slot != slot)
            self._context.show_case(verdict.worst_host(at), at)

    def _fix(self) -> None:
        if problem := self.current:
            self._context.draft_fixes(problem.findings)

    def _keep(self) -> None:
        if (problem := self.current) and problem.search:
            self._context.keep_search(self._catalogue.key(problem.slots[0]), problem.search)

    def _drop_host(self) -> None:
        if host := self._host_to_drop:
            drop_host(self._context, host)


def _cell(problems: Sequence[AuditProblem], at: int, column: int) -> Cell:
    problem = problems[at]
    if column == _PROBLEM_COLUMN:
        return Cell(f"{shortened(problem.summary, 300)}\n{shortened(problem.example, 300)}")
    if column == 0:
        return severity_cell(problem.severity)
    titles = [host.title for host in problem.hosts]
    text = ", ".join(titles) if len(titles) < 3 else plural(len(titles), "host")
    return Cell(text or "Any", colours().muted, tooltip=joined(titles, most=len(titles)))


def _markup(problem: AuditProblem, catalogue: DraftedCatalogue) -> Iterator[str]:
    yield paragraph(escaped(problem.example))
    yield titled("Why" if problem.misses or problem.failing_cases else "Why it matters", problem.why)
    yield titled("What to do", problem.remedy)
    for host, fault in problem.effects.items():
        limit = limit_of(fault)
        effect = escaped(f"{outcome_label(fault)}. {limit.says}")
        yield paragraph(f"{strong(host.title)}&nbsp; {effect} {muted(f'({sureness_label(limit)})')}", above=4)
    if len(problem.slots) > 1:
        named = problem.slots[:_MOST_TOOLS_NAMED]
        links = ", ".join(link(shortened(catalogue.tool(slot).name), str(slot)) for slot in named)
        more = muted(f" and {len(problem.slots) - len(named):,} more") if len(named) < len(problem.slots) else ""
        yield paragraph(f"{strong(plural(len(problem.slots), 'tool'))}&nbsp; {links}{more}", above=4)
    related = problem.findings[0].violation.related if problem.findings else None
    if related and (slot := catalogue.slot(related)) is not None:
        yield pair_markup(problem.findings[0].tool, catalogue.tool(slot))
    for pair in problem.siblings[:_MOST_PAIRS]:
        yield pair_markup(catalogue.tool(pair.first), catalogue.tool(pair.second))
