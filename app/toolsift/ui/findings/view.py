"""The Findings view: what is wrong, what it costs, and how it takes arguments."""

from toolsift.text.wording import plural
from toolsift.ui.context import WindowContext
from toolsift.ui.findings.cost import CostPage
from toolsift.ui.findings.listing import FindingList
from toolsift.ui.findings.playground import Playground
from toolsift.ui.widgets.controls import label
from toolsift.ui.widgets.view import TabbedView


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
