"""The Suite view: the totals, over several ways of looking at the cases."""

from collections.abc import Callable

from toolsift.catalogue.tool import ToolKey
from toolsift.suite.evaluation import Status
from toolsift.text.wording import plural
from toolsift.ui.context import WindowContext
from toolsift.ui.suite.by_host import METRICS, ByHostPage, metric_text
from toolsift.ui.suite.case_table import CaseTable
from toolsift.ui.suite.commands import SuiteCommands
from toolsift.ui.suite.insights import ConfusionsPage, CoveragePage, RecallPage
from toolsift.ui.suite.runs import Run, SuiteRuns
from toolsift.ui.theme import colours
from toolsift.ui.widgets.chips import Chip, ChipLine
from toolsift.ui.widgets.controls import ComboBox, label
from toolsift.ui.widgets.view import TabbedView

_MEANINGS = {
    "hit_at_1": "How often an expected tool comes first.",
    "recall_at_k": "The share of the expected tools that are sent.",
    "mrr": "Mean reciprocal rank: 1 for first, ½ for second, and so on.",
}


class SuiteView(TabbedView):
    def __init__(
        self, context: WindowContext, runs: SuiteRuns, commands: SuiteCommands, go_to: Callable[[ToolKey], None]
    ) -> None:
        session = context.session
        cases, by_host, curves = (
            CaseTable(context, runs, commands),
            ByHostPage(session, runs),
            RecallPage(session, runs),
        )
        confusions, coverage = ConfusionsPage(runs), CoveragePage(runs, go_to)
        hosts, totals = ComboBox("Host for the suite", 13), ChipLine("Totals")
        super().__init__(
            "Suite", [cases, by_host, curves, confusions, coverage], label("Host", "muted"), hosts, above=[totals]
        )
        self.cases, self.by_host, self.curves, self.confusions, self.coverage = (
            cases,
            by_host,
            curves,
            confusions,
            coverage,
        )
        self._session, self._runs, self.hosts, self.totals = session, runs, hosts, totals
        hosts.currentIndexChanged.connect(self._choose_host)
        runs.finished.connect(self.invalidate)
        runs.finished.connect(self._show_badge)
        session.profile_changed.connect(self.invalidate)

    def _show_badge(self) -> None:
        run = self._runs.latest
        self.badged.emit(f"{run.after.passed:,}/{run.after.total:,}" if run else "")

    def _choose_host(self) -> None:
        self._session.set_host(self._session.hosts[self.hosts.chosen])

    def refresh(self) -> None:
        session, run, scheme = self._session, self._runs.latest, colours()
        self.hosts.offer({name: name for name in session.hosts}, session.host_name)
        chips = _totals(run) if run else [Chip("No cases yet", scheme.muted)]
        if session.departures:
            chips.append(Chip("What-if settings are on", scheme.warning, scheme.warning_tint, indent=12))
        self.totals.show_chips(chips)


def _totals(run: Run) -> list[Chip]:
    scheme, after = colours(), run.after
    chips = [Chip(f"{after.passed:,} of {plural(after.total, 'case')} pass", scheme.text, strong=True)]
    fallbacks = sum(verdict.status is Status.FALLBACK for verdict in after.by_case)
    for count, text, ink, ground, meaning in (
        (len(run.fixed), "fixed", scheme.good, scheme.good_tint, "They pass only with the drafts."),
        (len(run.broken), "broken", scheme.bad, scheme.bad_tint, "They pass only without the drafts."),
        (fallbacks, "only by sending all", scheme.warning, scheme.warning_tint, "These do not count as passed."),
        (after.live_only, "for live runs", scheme.muted, None, "They expect no tool, and are counted apart."),
    ):
        chips += [Chip(f"{count:,} {text}", ink, ground, meaning)] if count else []
    for name, title in METRICS.items():
        was, now = metric_text(run.before, name), metric_text(after, name)
        chips.append(Chip(title, scheme.muted, explanation=_MEANINGS[name], indent=12))
        chips.append(Chip(now if was == now else f"{was} → {now}", scheme.text, explanation="Original → with drafts"))
    return chips
