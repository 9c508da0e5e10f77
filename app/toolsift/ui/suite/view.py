"""The Suite view: the totals, over several ways of looking at the cases."""

from toolsift.suite.evaluation import Status
from toolsift.suite.verdict import HostVerdict, Verdict
from toolsift.text.wording import joined
from toolsift.ui.context import WindowContext
from toolsift.ui.hosts.picker import HostPicker, grouped_hosts
from toolsift.ui.suite.case_table import CaseTable
from toolsift.ui.suite.commands import SuiteCommands
from toolsift.ui.suite.results import verdict_colours
from toolsift.ui.suite.summaries import (
    METRICS,
    ByHostPage,
    ConfusionsPage,
    CoveragePage,
    RecallPage,
    metric_text,
    shown_verdict,
)
from toolsift.ui.theme import colours
from toolsift.ui.widgets.chips import Chip, ChipLine
from toolsift.ui.widgets.controls import label
from toolsift.ui.widgets.view import TabbedView

_MEANINGS = {
    "hit_at_1": "How often an expected tool comes first.",
    "recall_at_k": "The share of the expected tools that are sent.",
    "mrr": "Mean reciprocal rank: 1 for first, ½ for second, and so on.",
}
_EFFECTS = (
    "What the drafts do. A case is broken if they make it fail on any host, and else fixed if they make it pass on "
    "any. Up and down count the other cases whose tool changes rank."
)
_PASSES = (
    "A case passes if it does on every one of your hosts. A pass is thin if the tool is near the cut. "
    "A miss is unconfirmed if the case has no search, and the host ranks searches."
)


class SuiteView(TabbedView):
    """The verdict and a choice of host, over the table of cases and the pages that sum it up."""

    def __init__(self, context: WindowContext, commands: SuiteCommands) -> None:
        pages = (
            CaseTable(context, commands),
            ByHostPage(context),
            RecallPage(context),
            ConfusionsPage(context),
            CoveragePage(context),
        )
        hosts = HostPicker(context, "Host for the suite")
        totals = ChipLine("Totals")
        hosts_title = label(role="muted")
        super().__init__("Suite", pages, hosts_title, hosts, above=[totals])
        self._context = context
        self.cases, self.by_host, self.curves, self.confusions, self.coverage = pages
        self._hosts_title = hosts_title
        self.hosts = hosts
        self.totals = totals
        context.checks.suite.finished.connect(self.invalidate)
        context.checks.suite.finished.connect(self._show_badge)
        context.session.host_changed.connect(self.invalidate)

    def _show_badge(self) -> None:
        verdict = self._context.checks.suite.verdict
        self.badged.emit(f"{verdict.tally.passed:,}/{verdict.tally.total:,}" if verdict and verdict.by_host else "")

    def refresh(self) -> None:
        project = self._context.project
        verdict = self._context.checks.suite.verdict
        shown = shown_verdict(self._context)
        scheme = colours()
        self._show_hosts(shown)
        has_drafts = bool(project.catalogue.shipping_by_slot)
        chips = _verdict_chips(verdict, has_drafts=has_drafts) if verdict else [Chip("No cases yet", scheme.muted)]
        if project.hosts.overrides and project.hosts.viewed in project.my_hosts:
            chips.append(Chip("What-if settings are on", scheme.warning, scheme.warning_tint, indent=12))
        if any(project.rankers_on(host).lacks_model for host in project.my_hosts):
            chips.append(Chip("Words only, without the host’s model", scheme.warning, scheme.warning_tint, indent=12))
        if verdict and shown and len(verdict.by_host) == 1:
            chips += _metric_chips(shown)
        self.totals.show_chips(chips)

    def _show_hosts(self, shown: HostVerdict | None) -> None:
        """Once the project names its hosts, the choice is only of which one the charts and confusions are about."""
        project = self._context.project
        rows = grouped_hosts(project)
        host = project.hosts.viewed
        if project.contents.my_hosts.ids:
            rows = [(group, each) for group, each in rows if each in project.my_hosts and each.has_ranker]
            host = shown.host if shown else host
        self.hosts.offer(rows, host)
        self._hosts_title.setText("Recall and confusions on" if project.contents.my_hosts.ids else "Host")
        for each in (self.hosts, self._hosts_title):
            each.setVisible(len(rows) > 1 and self.hosts.currentIndex() >= 0)


def _verdict_chips(verdict: Verdict, *, has_drafts: bool) -> list[Chip]:
    scheme = colours()
    if not verdict.by_host:
        return [Chip(verdict.summary, scheme.warning)]
    chips = [Chip(verdict.passes_text, scheme.text, tooltip=_PASSES, strong=True)]
    hosts = joined((each.host.title for each in verdict.by_host), most=30)
    if has_drafts:
        chips.append(Chip(verdict.effects_text, *verdict_colours(verdict), f"{_EFFECTS} The hosts are {hosts}."))
    else:
        chips.append(Chip(verdict.where, scheme.muted, tooltip=hosts))
    statuses = [result.status for result in verdict.after]
    if fallbacks := statuses.count(Status.FALLBACK):
        text = f"{fallbacks:,} only by sending all"
        chips.append(Chip(text, scheme.warning, scheme.warning_tint, "These do not count as passed."))
    if live_only := statuses.count(Status.LIVE_ONLY):
        text = f"{live_only:,} for live runs"
        chips.append(Chip(text, scheme.muted, None, "They expect no tool, and are counted apart.", indent=12))
    if verdict.unranked_text:
        chips.append(Chip(verdict.unranked_text, scheme.muted, indent=12))
    return chips


def _metric_chips(verdict: HostVerdict) -> list[Chip]:
    scheme = colours()
    chips = []
    for name, title in METRICS.items():
        was = metric_text(verdict.before, name)
        now = metric_text(verdict.after, name)
        chips.append(Chip(title, scheme.muted, tooltip=_MEANINGS[name], indent=12))
        chips.append(Chip(now if was == now else f"{was} → {now}", scheme.text, tooltip="Original → with drafts"))
    return chips
