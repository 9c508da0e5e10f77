"""The verdict on the drafts that ship, for the places where the author is about to ship them."""

from PySide6.QtWidgets import QWidget

from toolsift.project.review import verdict_terms
from toolsift.ui.context import WindowContext
from toolsift.ui.suite.results import verdict_role
from toolsift.ui.widgets.controls import label, set_role, showable
from toolsift.ui.widgets.layouts import column


class VerdictLabel(QWidget):
    """The verdict's summary, over any tools that are pushed out and what its less plain words mean.

    It keeps itself up to date."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__()
        self._context = context
        self.summary = label(wrap=True)
        self._terms = label(role="muted", wrap=True)
        self.pushed_out = label(role="warning", wrap=True)
        self.setLayout(column(self.summary, self.pushed_out, self._terms, gap=4))
        context.session.contents_changed.connect(self._refresh)
        context.checks.suite.finished.connect(self._refresh)
        context.checks.net.changed.connect(self._show_net)
        self._refresh()
        self._show_net()

    def text(self) -> str:
        return self.summary.text()

    def _show_net(self) -> None:
        net = self._context.checks.net.net
        self.pushed_out.setText(showable(net.losses if net else ""))
        self.pushed_out.setVisible(bool(net and net.lost))

    def _refresh(self) -> None:
        check = self._context.checks.suite
        verdict = None if check.job.is_busy else check.verdict
        if verdict is None:
            text = "Judging the cases…" if check.job.is_busy else "No case tests these drafts."
        elif self._context.project.contents.drafts or not verdict.by_host:
            text = verdict.summary
        else:
            text = f"{verdict.passes_text} {verdict.where}"
        self.summary.setText(showable(text))
        set_role(self.summary, verdict_role(verdict) if verdict else "muted")
        terms = verdict_terms(verdict) if verdict else []
        self._terms.setText(" ".join(terms))
        self._terms.setVisible(bool(terms))
