"""Beside the draft: the cases that the drafts fix and break, each a click from its explanation."""

from PySide6.QtCore import QUrl

from toolsift.suite.verdict import Verdict
from toolsift.text.wording import plural, shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.theme import colours
from toolsift.ui.widgets.rich_pane import RichPane, coloured, link, muted

_MOST_NAMED = 40


def impact_markup(verdict: Verdict) -> str:
    scheme = colours()
    fixed = coloured(f"{len(verdict.fixed):,} fixed", scheme.good if verdict.fixed else scheme.muted)
    broken = coloured(f"{len(verdict.broken):,} broken", scheme.bad if verdict.broken else scheme.muted)
    return fixed + muted(", ") + broken


class Impact(RichPane):
    """The suite's verdict in a few lines. It is hidden while there are no cases."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__("Cases that the drafts fix and break")
        self._context = context
        self.anchorClicked.connect(self._follow)
        context.checks.suite.finished.connect(self.refresh)
        context.appearance.changed.connect(self.refresh)
        self.hide()

    def refresh(self) -> None:
        verdict = self._context.checks.suite.verdict
        scheme = colours()
        self.setVisible(verdict is not None)
        if verdict is None:
            return
        after = verdict.after
        totals = impact_markup(verdict) + muted(f" · {after.passed:,} of {plural(after.total, 'case')} pass")
        moved = [(at, coloured("▼ ", scheme.bad)) for at in verdict.broken]
        moved += [(at, coloured("▲ ", scheme.good)) for at in verdict.fixed]
        lines = [sign + link(shortened(after.cases[at].prompt, 56), str(at)) for at, sign in moved[:_MOST_NAMED]]
        visible_lines = 3 if len(moved) > 1 else 2
        self.setFixedHeight(self.fontMetrics().lineSpacing() * visible_lines + 6)
        self.show_markup("<br>".join([totals, *lines]), keep_scroll=True)

    def _follow(self, target: QUrl) -> None:
        if verdict := self._context.checks.suite.verdict:
            self._context.show_case(verdict.after, int(target.toString()))
