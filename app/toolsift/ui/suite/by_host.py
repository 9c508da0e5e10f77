"""Cases by hosts, with each host's totals above them."""

from collections.abc import Iterator
from functools import partial

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.ranking.ranker import Ranker
from toolsift.suite.evaluation import SuiteResult, moved
from toolsift.ui.compare.view import host_heading
from toolsift.ui.session import Session
from toolsift.ui.sliced_job import SlicedJob
from toolsift.ui.suite.case_table import verdict_cell
from toolsift.ui.suite.runs import Run, SuiteRuns, evaluating
from toolsift.ui.theme import colours
from toolsift.ui.widgets.grid import Cell, Grid, Heading, Index
from toolsift.ui.widgets.layouts import column
from toolsift.ui.widgets.view import View

METRICS = {"hit_at_1": "hit@1", "recall_at_k": "recall@K", "mrr": "MRR"}
_TOTALS = ("Passed", "Fixed, broken", *METRICS.values())


def metric_text(results: SuiteResult, name: str) -> str:
    value = getattr(results.metrics, name)
    return f"{value:.2f}" if name == "mrr" else f"{value:.0%}"


class ByHostPage(View):
    def __init__(self, session: Session, runs: SuiteRuns) -> None:
        super().__init__("By host")
        self._session, self._runs = session, runs
        self._by_host: dict[str, Run] = {}
        self.job = SlicedJob(self)
        self.grid = Grid("Cases by hosts")
        self.grid.placeholder = "With some cases, this shows how every host does on them."
        self.setLayout(column(self.grid))
        self.grid.activated.connect(self._explain)
        runs.finished.connect(self.invalidate)

    def refresh(self) -> None:
        self._by_host = {}
        self._show()
        self.job.start(self._steps())

    def _steps(self) -> Iterator[None]:
        session = self._session
        catalogue, cases = session.catalogue, session.workspace.cases
        for name, host in list(session.ready_hosts.items()) if cases else ():
            ranker = session.ranker if host is session.host else Ranker(catalogue, host)
            before = after = yield from evaluating(ranker, cases)
            if catalogue.changes:
                before = yield from evaluating(Ranker(DraftedCatalogue(catalogue.base), ranker.profile), cases)
            self._by_host[name] = Run(ranker, before, after, *moved(before, after))
            self._show()

    def _show(self) -> None:
        hosts, prompts = self._session.ready_hosts, [case.prompt for case in self._session.workspace.cases]
        headings = [Heading("With drafts", "0" * 24, share=30)]
        headings += [host_heading(name, " ".join(host.about), "+00 −00") for name, host in hosts.items()]
        runs = [self._by_host.get(name) for name in hosts]
        self.grid.show_cells(headings, len(prompts) and len(_TOTALS) + len(prompts), partial(_cell, prompts, runs))

    def _explain(self, index: Index) -> None:
        name = list(self._session.ready_hosts)[index.column() - 1] if index.column() else self._session.host_name
        if index.row() >= len(_TOTALS) and (run := self._by_host.get(name)):
            if name != self._session.host_name:
                self._session.set_host(self._session.hosts[name])
            self._runs.explain(index.row() - len(_TOTALS), run)


def _cell(prompts: list[str], runs: list[Run | None], row: int, column: int) -> Cell:
    scheme, number = colours(), row - len(_TOTALS)
    if column == 0:
        return Cell(_TOTALS[row], scheme.muted) if number < 0 else Cell(prompts[number])
    if (run := runs[column - 1]) is None:
        return Cell("…", scheme.muted)
    if number >= 0:
        return verdict_cell(run.after.by_case[number], brief=True)
    if row == 0:
        return Cell(
            f"{run.after.passed:,}", explanation=f"Of {run.after.total:,}. Without the drafts: {run.before.passed:,}"
        )
    if row == 1:
        ink = scheme.bad if run.broken else scheme.good if run.fixed else scheme.muted
        return Cell(f"+{len(run.fixed)} −{len(run.broken)}", ink)
    name = list(METRICS)[row - 2]
    return Cell(metric_text(run.after, name), explanation=f"Without the drafts: {metric_text(run.before, name)}")
