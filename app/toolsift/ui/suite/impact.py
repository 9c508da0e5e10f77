"""Beside the draft: the cases that the drafts fix and break, each a click from its explanation."""

from collections.abc import Sized

from PySide6.QtCore import QUrl

from toolsift.text.wording import plural, shortened
from toolsift.ui.suite.runs import SuiteRuns
from toolsift.ui.theme import colours
from toolsift.ui.widgets.rich_pane import RichPane, inked, link, muted

_MOST_NAMED = 40


def impact_markup(fixed: Sized, broken: Sized) -> str:
    scheme = colours()
    good, bad = (
        colour if len(cases) else scheme.muted for colour, cases in ((scheme.good, fixed), (scheme.bad, broken))
    )
    return f"{inked(f'{len(fixed):,} fixed', good)}{muted(', ')}{inked(f'{len(broken):,} broken', bad)}"


class Impact(RichPane):
    def __init__(self, runs: SuiteRuns) -> None:
        super().__init__("Cases that the drafts fix and break")
        self._runs = runs
        self.anchorClicked.connect(self._follow)
        runs.finished.connect(self.refresh)
        self.hide()

    def refresh(self) -> None:
        run, scheme = self._runs.latest, colours()
        self.setVisible(run is not None)
        if run is None:
            return
        passing = muted(f" · {run.after.passed:,} of {plural(run.after.total, 'case')} pass")
        moves = [(at, inked("▼ ", scheme.bad)) for at in run.broken] + [
            (at, inked("▲ ", scheme.good)) for at in run.fixed
        ]
        lines = [sign + link(shortened(run.after.cases[at].prompt, 56), str(at)) for at, sign in moves[:_MOST_NAMED]]
        self.setFixedHeight(self.fontMetrics().lineSpacing() * (3 if len(moves) > 1 else 2) + 6)
        self.show_markup("<br>".join([impact_markup(run.fixed, run.broken) + passing, *lines]), keep_place=True)

    def _follow(self, target: QUrl) -> None:
        self._runs.explain(int(target.toString()))
