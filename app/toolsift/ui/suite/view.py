"""The Suite view: the totals, over several ways of looking at the cases."""

from toolsift.suite.evaluation import Status
from toolsift.suite.verdict import Verdict
from toolsift.text.wording import plural
from toolsift.ui.context import WindowContext
from toolsift.ui.suite.case_table import CaseTable
from toolsift.ui.suite.commands import SuiteCommands
from toolsift.ui.suite.summaries import METRICS, ByHostPage, ConfusionsPage, CoveragePage, RecallPage, metric_text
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
    """The suite's totals and a choice of host, over the table of cases and the pages that sum it up."""

    def __init__(self, context: WindowContext, commands: SuiteCommands) -> None:
        pages = (
            CaseTable(context, commands),
            ByHostPage(context),
            RecallPage(context),
            ConfusionsPage(context),
            CoveragePage(context),
        )
        hosts = ComboBox("Host for the suite", 13)
        totals = ChipLine("Totals")
        super().__init__("Suite", pages, label("Host", "muted"), hosts, above=[totals])
        self._context = context
        self.cases, self.by_host, self.curves, self.confusions, self.coverage = pages
        self.hosts = hosts
        self.totals = totals
        self.hosts.currentIndexChanged.connect(self._choose_host)
        context.checks.suite.finished.connect(self.invalidate)
        context.checks.suite.finished.connect(self._show_badge)
        context.session.host_changed.connect(self.invalidate)

    def _show_badge(self) -> None:
        verdict = self._context.checks.suite.verdict
        self.badged.emit(f"{verdict.after.passed:,}/{verdict.after.total:,}" if verdict else "")

    def _choose_host(self) -> None:
        self._context.choose_host(self._context.project.hosts.by_name[self.hosts.chosen])
        # The picker goes back if the host cannot be chosen yet.
        self.refresh()

    def refresh(self) -> None:
        project = self._context.project
        verdict = self._context.checks.suite.verdict
        scheme = colours()
        self.hosts.offer({name: name for name in project.hosts.by_name}, project.hosts.name)
        chips = _total_chips(verdict) if verdict else [Chip("No cases yet", scheme.muted)]
        if project.hosts.overrides:
            chips.append(Chip("What-if settings are on", scheme.warning, scheme.warning_tint, indent=12))
        if project.rankers.lacks_model:
            chips.append(Chip("Words only, without the host’s model", scheme.warning, scheme.warning_tint, indent=12))
        self.totals.show_chips(chips)


def _total_chips(verdict: Verdict) -> list[Chip]:
    scheme = colours()
    after = verdict.after
    chips = [Chip(f"{after.passed:,} of {plural(after.total, 'case')} pass", scheme.text, strong=True)]
    fallbacks = after.count(Status.FALLBACK)
    for count, text, foreground, background, meaning in (
        (len(verdict.fixed), "fixed", scheme.good, scheme.good_tint, "They pass only with the drafts."),
        (len(verdict.broken), "broken", scheme.bad, scheme.bad_tint, "They pass only without the drafts."),
        (fallbacks, "only by sending all", scheme.warning, scheme.warning_tint, "These do not count as passed."),
        (after.live_only, "for live runs", scheme.muted, None, "They expect no tool, and are counted apart."),
    ):
        if count:
            chips.append(Chip(f"{count:,} {text}", foreground, background, meaning))
    for name, title in METRICS.items():
        was = metric_text(verdict.before, name)
        now = metric_text(after, name)
        chips.append(Chip(title, scheme.muted, tooltip=_MEANINGS[name], indent=12))
        chips.append(Chip(now if was == now else f"{was} → {now}", scheme.text, tooltip="Original → with drafts"))
    return chips
