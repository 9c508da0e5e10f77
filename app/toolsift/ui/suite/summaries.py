"""The pages that sum up the whole suite: by host, recall and cost, confusions, and coverage."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from toolsift.catalogue.tool import Tool
from toolsift.hosts.host import Host
from toolsift.suite.evaluation import SuiteResult
from toolsift.suite.insights import Coverage, RecallPoint, confusions, coverage, recall_curve
from toolsift.suite.verdict import HostVerdict
from toolsift.text.wording import plural, quoted, roughly, shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.hosts.picker import AllHostsBox, host_heading
from toolsift.ui.sliced_job import SlicedJob
from toolsift.ui.suite.results import result_cell
from toolsift.ui.theme import colours, mixed
from toolsift.ui.widgets.chart import Chart, Curve
from toolsift.ui.widgets.controls import label
from toolsift.ui.widgets.layouts import column, row
from toolsift.ui.widgets.table import CENTRE, Cell, Grid, Heading, ModelIndex
from toolsift.ui.widgets.view import View

METRICS = {"hit_at_1": "hit@1", "recall_at_k": "recall@K", "mrr": "MRR"}
_TOTALS = ("Passed", "Unconfirmed", "Fixed, broken", "Up, down", *METRICS.values())
_MOST_WINNERS = 8
_K_AXIS = "K, the number of tools sent"
_NO_CASES = "This needs cases, and a host with a ranker. In Explore, select the right tool for a prompt and choose Pin."


def metric_text(results: SuiteResult, name: str) -> str:
    value = getattr(results.metrics, name)
    return f"{value:.2f}" if name == "mrr" else f"{value:.0%}"


def shown_verdict(context: WindowContext) -> HostVerdict | None:
    """For the pages that are about one host: the viewed one if it is mine, and else the first of mine."""
    verdict = context.checks.suite.verdict
    if verdict is None or not verdict.by_host:
        return None
    return verdict.on(context.project.hosts.viewed) or verdict.by_host[0]


class ByHostPage(View):
    """A table of cases by hosts, with each host's totals on top. It fills in one host at a time."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__("By host")
        self._context = context
        self._hosts: list[Host] = []
        # As many as have been judged, in the same order.
        self._verdicts: list[HostVerdict] = []
        self.job = SlicedJob(self)
        self.grid = Grid("Cases by hosts")
        self.grid.empty.say("With some cases, this shows how each host does on them.")
        self.all_hosts = AllHostsBox(context)
        legend = label("✓ passes · ✗ fails · ? unconfirmed, since the case has no search · Numbers are ranks", "muted")
        self.setLayout(column((self.grid, 1), row(legend, None, self.all_hosts, margin=6), gap=0))
        self.grid.activated.connect(self._explain)
        self.all_hosts.toggled.connect(self.refresh)
        context.checks.suite.finished.connect(self.invalidate)

    def refresh(self) -> None:
        self._hosts = self.all_hosts.hosts()
        self._verdicts = []
        self._show()
        self.job.start(self._steps())

    def _steps(self) -> Iterator[None]:
        project = self._context.project
        cases = project.contents.cases
        for host in self._hosts if cases else ():
            verdict = yield from project.verdict_steps([host])
            if verdict.cases is not cases:
                return
            self._verdicts += verdict.by_host
            self._show()

    def _show(self) -> None:
        prompts = [case.prompt for case in self._context.project.contents.cases]
        headings = [Heading("With drafts", "0" * 24, share=4)]
        headings += [host_heading(host, "✓ 00 thin") for host in self._hosts]
        rows = len(_TOTALS) + len(prompts) if prompts else 0
        self.grid.show_cells(headings, rows, partial(_host_cell, prompts, list(self._verdicts)))

    def _explain(self, index: ModelIndex) -> None:
        verdict = shown_verdict(self._context)
        if index.column():
            verdict = next(iter(self._verdicts[index.column() - 1 :]), None)
        if verdict and index.row() >= len(_TOTALS):
            self._context.view_host(verdict.host)
            self._context.show_case(verdict, index.row() - len(_TOTALS))


def _host_cell(prompts: list[str], verdicts: list[HostVerdict], row: int, column: int) -> Cell:
    muted = colours().muted
    is_total = row < len(_TOTALS)
    position = row - len(_TOTALS)
    if column == 0:
        return Cell(_TOTALS[row], muted) if is_total else Cell(prompts[position])
    if column > len(verdicts):
        return Cell("…", muted)
    verdict = verdicts[column - 1]
    return _total_cell(verdict, _TOTALS[row]) if is_total else result_cell(verdict.after.by_case[position], brief=True)


def _total_cell(verdict: HostVerdict, title: str) -> Cell:
    before, after = verdict.before, verdict.after
    scheme = colours()
    counts = Counter(verdict.effects.values())
    match title:
        case "Passed":
            return Cell(f"{after.passed:,}", tooltip=f"Of {after.total:,}. Without the drafts: {before.passed:,}")
        case "Unconfirmed":
            return Cell(f"{after.unconfirmed:,}", scheme.warning if after.unconfirmed else scheme.muted)
        case "Fixed, broken":
            foreground = scheme.good if counts["fixed"] else scheme.muted
            return Cell(f"+{counts['fixed']} −{counts['broken']}", scheme.bad if counts["broken"] else foreground)
        case "Up, down":
            return Cell(f"↑{counts['up']} ↓{counts['down']}", None if counts["up"] or counts["down"] else scheme.muted)
    metric = next(name for name, each in METRICS.items() if each == title)
    return Cell(metric_text(after, metric), tooltip=f"Without the drafts: {metric_text(before, metric)}")


class RecallPage(View):
    """Charts of recall and of tokens against K, for the original and with the drafts."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__("Recall and cost")
        self._context = context
        self.job = SlicedJob(self)
        self.recall = Chart("Expected tools that are sent", _K_AXIS, "{:.0%}".format, highest=1)
        self.tokens = Chart("Estimated tokens sent for a prompt", _K_AXIS, lambda tokens: roughly(round(tokens)))
        self.setLayout(row(self.recall, self.tokens, gap=20, margin=12))
        context.checks.suite.finished.connect(self.invalidate)

    def refresh(self) -> None:
        self.job.start(self._steps())

    def _steps(self) -> Iterator[None]:
        project = self._context.project
        shown = shown_verdict(self._context)
        cases = project.contents.cases if shown else ()
        on_host = project.rankers_on(shown.host) if shown else project.rankers
        rankers = {"original": on_host.original}
        if project.catalogue.shipping_by_slot:
            rankers["with drafts"] = on_host.drafted
        recall_curves = []
        token_curves = []
        for name, ranker in rankers.items():
            points: list[RecallPoint] = []
            for point in recall_curve(ranker, cases):
                if point:
                    points.append(point)
                yield
            is_baseline = name == "original" and len(rankers) > 1
            recall_curves.append(Curve(name, [point.recall for point in points], is_baseline))
            token_curves.append(Curve(name, [point.tokens for point in points], is_baseline))
        for chart, curves in ((self.recall, recall_curves), (self.tokens, token_curves)):
            chart.placeholder = "No case expects a tool yet." if cases else _NO_CASES
            chart.show_curves(curves, on_host.effective_profile.top)


class ConfusionsPage(View):
    """A matrix of expected tools by the tools that come first instead. A cell counts the cases."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__("Confusions")
        self._context = context
        # By row and column, as positions in the suite.
        self._cases: dict[tuple[int, int], list[int]] = {}
        self.grid = Grid("Which tools take which tools’ prompts")
        note = label(
            "Each row is an expected tool, and each column a tool that came first instead.", "muted", wrap=True
        )
        self.setLayout(column(row(note, margin=8), (self.grid, 1), gap=0))
        self.grid.activated.connect(self._explain)
        context.checks.suite.finished.connect(self.invalidate)

    def refresh(self) -> None:
        verdict = shown_verdict(self._context)
        if verdict is None:
            self.grid.empty.say(_NO_CASES)
            self.grid.show_rows([], [])
            return
        self.grid.empty.say("No tool comes first for a prompt that is meant for another.")
        catalogue = verdict.after.ranker.catalogue
        found = confusions(catalogue, verdict.after)
        losses = Counter[int]()
        wins = Counter[int]()
        for wanted, winner, cases in found:
            losses[wanted] += len(cases)
            wins[winner] += len(cases)
        losers = [slot for slot, _ in losses.most_common()]
        winners = [slot for slot, _ in wins.most_common(_MOST_WINNERS)]

        self._cases = {}
        for wanted, winner, cases in found:
            # The column after the last winner's is for all the others.
            place = winners.index(winner) if winner in winners else len(winners)
            self._cases.setdefault((losers.index(wanted), place + 1), []).extend(cases)
        most = max(map(len, self._cases.values()), default=1)

        def cell(row: int, column: int) -> Cell:
            if column == 0:
                return Cell(catalogue.tool(losers[row]).name)
            return _confusion_cell(verdict.after, self._cases.get((row, column), []), most)

        names = [catalogue.tool(slot).name for slot in winners]
        if len(wins) > len(winners):
            names.append("Others")
        headings = [Heading("Expected", "0" * 26, share=2)]
        headings += [Heading(_wrapped_name(name), "000", share=1, align=CENTRE, tooltip=name) for name in names]
        self.grid.show_cells(headings, len(losers), cell)

    def _explain(self, index: ModelIndex) -> None:
        verdict = shown_verdict(self._context)
        cases = self._cases.get((index.row(), index.column()))
        if verdict and cases:
            self._context.show_case(verdict, cases[0])


def _confusion_cell(results: SuiteResult, positions: list[int], most: int) -> Cell:
    """The nearer its number of cases is to `most`, the darker it is."""
    if not positions:
        return Cell("")
    lines = []
    for at in positions[:8]:
        winner = results.ranker.catalogue.tool(results.by_case[at].first or 0)
        lines.append(f"{quoted(shortened(results.cases[at].prompt))} → {winner.name}")
    scheme = colours()
    background = mixed(scheme.bad, scheme.base, 0.12 + 0.3 * len(positions) / most)
    return Cell(str(len(positions)), background=background, tooltip="\n".join(lines))


def _wrapped_name(name: str, width: int = 11) -> str:
    """A long name over three short lines, keeping its end, which is what tells tools apart."""
    lines = textwrap.wrap(re.sub(r"[_.-]+", " ", name[-100:]), width)
    return "\n".join(lines if len(lines) <= 3 else [f"…{lines[-3]}", *lines[-2:]])


class CoveragePage(View):
    """Two lists of my tools: those that no case expects, and those that no case sends on any of my hosts."""

    def __init__(self, context: WindowContext) -> None:
        super().__init__("Coverage")
        self._context = context
        self.lists = Grid("Tools that no case expects"), Grid("Tools that no case sends")
        self._slots: dict[QWidget, list[int]] = {}
        self.setLayout(row(*self.lists, gap=16))
        for grid in self.lists:
            grid.activated.connect(self._open)
        context.checks.suite.finished.connect(self.invalidate)

    def refresh(self) -> None:
        verdict = self._context.checks.suite.verdict
        found = Coverage([], [])
        catalogue = self._context.project.catalogue
        if verdict and verdict.by_host:
            catalogue = verdict.by_host[0].after.ranker.catalogue
            found = coverage([each.after for each in verdict.by_host], self._context.project.contents.neighbours)
        for grid, slots, clause in (
            (self.lists[0], found.never_wanted, "no case expects"),
            (self.lists[1], found.never_sent, "no case sends"),
        ):
            self._slots[grid] = slots
            tools = [catalogue.tool(slot) for slot in slots]
            grid.empty.say("None." if verdict and verdict.by_host else _NO_CASES)
            headings = [Heading(f"{plural(len(tools), 'tool')} that {clause}", share=3), Heading("Source", share=1)]
            grid.show_cells(headings, len(tools), partial(_tool_cell, tools))

    def _open(self, index: ModelIndex) -> None:
        grid = next(each for each in self.lists if each.model() is index.model())
        if verdict := shown_verdict(self._context):
            self._context.show_tool(verdict.after.ranker.catalogue.key(self._slots[grid][index.row()]))


def _tool_cell(tools: list[Tool], row: int, column: int) -> Cell:
    return Cell(tools[row].source, colours().muted) if column else Cell(tools[row].name)
