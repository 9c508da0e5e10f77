"""The Findings view: what is wrong, what it costs, and how it takes arguments."""

from collections.abc import Callable

from toolsift.catalogue.tool import ToolKey
from toolsift.text.wording import plural
from toolsift.ui.findings.cost import CostPage
from toolsift.ui.findings.listing import FindingList
from toolsift.ui.findings.playground import Playground
from toolsift.ui.session import Session
from toolsift.ui.widgets.controls import label
from toolsift.ui.widgets.view import TabbedView


class FindingsView(TabbedView):
    def __init__(self, session: Session, go_to: Callable[[ToolKey], None]) -> None:
        pages = FindingList(session, go_to), CostPage(session, go_to), Playground(session)
        counts = label(role="muted")
        super().__init__("Findings", pages, counts)
        self._session, self.counts = session, counts
        self.listing, self.cost, self.playground = pages
        session.linting.finished.connect(self._count)
        session.linting.progressed.connect(self._show_progress)

    def _show_progress(self, percent: int) -> None:
        self.counts.setText(f"Checking… {percent}%")
        self.badged.emit(f"{percent}%")

    def _count(self) -> None:
        if report := self._session.linting.report:
            errors, warnings, advice = (report.counts.get(each, 0) for each in ("error", "warning", "advice"))
            self.counts.setText(f"{plural(errors, 'error')} · {plural(warnings, 'warning')} · {advice:,} advice")
            self.badged.emit(f"{errors + warnings:,}" if errors + warnings else "")
