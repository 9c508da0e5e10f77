"""Three ways of looking at the whole suite: what K buys, who takes whose prompts, and what is left out."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from toolsift.catalogue.tool import Tool
from toolsift.suite.insights import Point, confusions, coverage, recall_curve
from toolsift.text.wording import plural, quoted, roughly, shortened
from toolsift.ui.context import WindowContext
from toolsift.ui.sliced_job import SlicedJob
from toolsift.ui.theme import colours, mixed
from toolsift.ui.widgets.chart import Chart, Curve
from toolsift.ui.widgets.controls import label
from toolsift.ui.widgets.grid import CENTRE, Cell, Grid, Heading, Index
from toolsift.ui.widgets.layouts import column, row
from toolsift.ui.widgets.view import View

_MOST_TAKERS = 8
_ACROSS = "K, the number of tools sent"
_NO_CASES = "This needs cases. In Explore, select the right tool for a prompt and choose Pin."


class RecallPage(View):
    def __init__(self, context: WindowContext) -> None:
        super().__init__("Recall and cost")
        self._context = context
        self.job = SlicedJob(self)
        self.recall = Chart("Expected tools that are sent", _ACROSS, "{:.0%}".format, highest=1)
        self.tokens = Chart("Estimated tokens sent for a prompt", _ACROSS, lambda tokens: roughly(round(tokens)))
        self.setLayout(row(self.recall, self.tokens, gap=20, margin=12))
        context.checks.suite.finished.connect(self.invalidate)

    def refresh(self) -> None:
        self.job.start(self._steps())

    def _steps(self) -> Iterator[None]:
        project = self._context.project
        rankers = {"original": project.rankers.original}
        rankers |= {"with drafts": project.rankers.drafted} if project.catalogue.changes else {}
        points: dict[str, list[Point]] = {name: [] for name in rankers}
        for name, ranker in rankers.items() if project.contents.cases else ():
            for point in recall_curve(ranker, project.contents.cases):
                points[name] += [point] if point else []
                yield
        for chart, field in ((self.recall, "recall"), (self.tokens, "tokens")):
            curves = [
                Curve(name, [getattr(point, field) for point in each], name == "original" and len(points) > 1)
                for name, each in points.items()
            ]
            chart.placeholder = _NO_CASES if not project.contents.cases else "No case expects a tool yet."
            chart.show_curves(curves, project.rankers.profile.top)


class ConfusionsPage(View):
    def __init__(self, context: WindowContext) -> None:
        super().__init__("Confusions")
        self._context = context
        self._cases: dict[tuple[int, int], list[int]] = {}
        self.grid = Grid("Which tools take which tools’ prompts")
        note = label(
            "Each row is an expected tool, and each column a tool that came first instead.", "muted", wrap=True
        )
        self.setLayout(column(row(note, margin=8), (self.grid, 1), gap=0))
        self.grid.activated.connect(self._explain)
        context.checks.suite.finished.connect(self.invalidate)

    def refresh(self) -> None:
        if (verdict := self._context.checks.suite.verdict) is None:
            self.grid.placeholder = _NO_CASES
            self.grid.show_rows([], [])
            return
        self.grid.placeholder = "No tool comes first for a prompt that is meant for another."
        tool, found = verdict.after.ranker.catalogue.tool, confusions(verdict.after.ranker.catalogue, verdict.after)
        losses, takings = Counter[int](), Counter[int]()
        for wanted, taker, cases in found:
            losses[wanted] += len(cases)
            takings[taker] += len(cases)
        losers, takers = (
            [slot for slot, _ in losses.most_common()],
            [slot for slot, _ in takings.most_common(_MOST_TAKERS)],
        )
        self._cases = {}
        for wanted, taker, cases in found:
            place = losers.index(wanted), (takers.index(taker) if taker in takers else len(takers)) + 1
            self._cases.setdefault(place, []).extend(cases)
        most = max(map(len, self._cases.values()), default=1)

        def cell(row: int, column: int) -> Cell:
            scheme, cases = colours(), self._cases.get((row, column), [])
            if not cases:
                return Cell("" if column else tool(losers[row]).name)
            after = verdict.after
            prompts = [quoted(shortened(after.cases[at].prompt)) for at in cases[:8]]
            winners = [tool(after.by_case[at].first or 0).name for at in cases[:8]]
            lines = [f"{prompt} → {winner}" for prompt, winner in zip(prompts, winners, strict=True)]
            return Cell(
                str(len(cases)), None, mixed(scheme.bad, scheme.base, 0.12 + 0.3 * len(cases) / most), "\n".join(lines)
            )

        names = [tool(slot).name for slot in takers] + ["Others"] * (len(takings) > len(takers))
        headings = [
            Heading("Expected", "0" * 26, share=2),
            *(Heading(_folded(name), "000", 1, CENTRE, name) for name in names),
        ]
        self.grid.show_cells(headings, len(losers), cell)

    def _explain(self, index: Index) -> None:
        verdict, cases = self._context.checks.suite.verdict, self._cases.get((index.row(), index.column()))
        if verdict and cases:
            self._context.show_case(verdict.after, cases[0])


def _folded(name: str, width: int = 11) -> str:
    """A long name over three short lines, keeping its end, which is what tells tools apart."""
    lines = textwrap.wrap(re.sub(r"[_.-]+", " ", name[-100:]), width)
    return "\n".join(lines if len(lines) <= 3 else [f"…{lines[-3]}", *lines[-2:]])


class CoveragePage(View):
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
        found = coverage(verdict.after.ranker.catalogue, verdict.after) if verdict else ([], [])
        for grid, slots, what in zip(self.lists, found, ("no case expects", "no case’s prompt sends"), strict=True):
            self._slots[grid] = slots
            tools = [verdict.after.ranker.catalogue.tool(slot) for slot in slots] if verdict else []
            grid.placeholder = "None." if verdict else _NO_CASES
            headings = [Heading(f"{plural(len(tools), 'tool')} that {what}", share=3), Heading("Source", share=1)]
            grid.show_cells(headings, len(tools), partial(_tool_cell, tools))

    def _open(self, index: Index) -> None:
        grid = next(each for each in self.lists if each.model() is index.model())
        if verdict := self._context.checks.suite.verdict:
            self._context.show_tool(verdict.after.ranker.catalogue.key(self._slots[grid][index.row()]))


def _tool_cell(tools: list[Tool], row: int, column: int) -> Cell:
    return Cell(tools[row].source, colours().muted) if column else Cell(tools[row].name)
