"""Cases by hosts, with each host's totals above them."""

from collections.abc import Iterator
from functools import partial

from toolsift.suite.evaluation import SuiteResult
from toolsift.suite.verdict import Verdict
from toolsift.ui.compare.view import host_heading
from toolsift.ui.context import WindowContext
from toolsift.ui.sliced_job import SlicedJob
from toolsift.ui.suite.case_table import result_cell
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
    def __init__(self, context: WindowContext) -> None:
        super().__init__("By host")
        self._context = context
        self._by_host: dict[str, Verdict] = {}
        self.job = SlicedJob(self)
        self.grid = Grid("Cases by hosts")
        self.grid.placeholder = "With some cases, this shows how every host does on them."
        self.setLayout(column(self.grid))
        self.grid.activated.connect(self._explain)
        context.checks.suite.finished.connect(self.invalidate)

    def refresh(self) -> None:
        self._by_host = {}
        self._show()
        self.job.start(self._steps())

    def _steps(self) -> Iterator[None]:
        project = self._context.project
        if not project.contents.cases:
            return
        for name, host in project.hosts.ready().items():
            is_chosen = name == project.hosts.name
            self._by_host[name] = yield from project.verdict_steps(None if is_chosen else host)
            self._show()

    def _show(self) -> None:
        project = self._context.project
        hosts = project.hosts.ready()
        prompts = [case.prompt for case in project.contents.cases]
        headings = [Heading("With drafts", "0" * 24, share=30)]
        headings += [host_heading(name, " ".join(host.about), "+00 −00") for name, host in hosts.items()]
        verdicts = [self._by_host.get(name) for name in hosts]
        rows = len(_TOTALS) + len(prompts) if prompts else 0
        self.grid.show_cells(headings, rows, partial(_cell, prompts, verdicts))

    def _explain(self, index: Index) -> None:
        hosts = self._context.project.hosts
        name = list(hosts.ready())[index.column() - 1] if index.column() else hosts.name
        verdict = self._by_host.get(name)
        if verdict and index.row() >= len(_TOTALS):
            if name != hosts.name:
                self._context.choose_host(hosts.by_name[name])
            self._context.show_case(verdict.after, index.row() - len(_TOTALS))


def _cell(prompts: list[str], verdicts: list[Verdict | None], row: int, column: int) -> Cell:
    scheme, number = colours(), row - len(_TOTALS)
    if column == 0:
        return Cell(_TOTALS[row], scheme.muted) if number < 0 else Cell(prompts[number])
    if (verdict := verdicts[column - 1]) is None:
        return Cell("…", scheme.muted)
    if number >= 0:
        return result_cell(verdict.after.by_case[number], brief=True)
    if row == 0:
        return Cell(
            f"{verdict.after.passed:,}",
            explanation=f"Of {verdict.after.total:,}. Without the drafts: {verdict.before.passed:,}",
        )
    if row == 1:
        ink = scheme.bad if verdict.broken else scheme.good if verdict.fixed else scheme.muted
        return Cell(f"+{len(verdict.fixed)} −{len(verdict.broken)}", ink)
    name = list(METRICS)[row - 2]
    return Cell(
        metric_text(verdict.after, name), explanation=f"Without the drafts: {metric_text(verdict.before, name)}"
    )
