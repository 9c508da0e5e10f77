"""The Live runs view: scenarios by modes, over two transcripts side by side."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.live.example import BASELINE, example_suite
from toolsift.live.folder import load_folder
from toolsift.live.results import LiveSummary, outcome, queries_of, summarise
from toolsift.live.transcript import Transcript
from toolsift.suite.case import Case
from toolsift.text.wording import joined, plural
from toolsift.ui.context import WindowContext
from toolsift.ui.live.timeline import Timeline
from toolsift.ui.sources.opening import SourceOpener
from toolsift.ui.suite.commands import SuiteCommands
from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import ElidedLabel, button
from toolsift.ui.widgets.grid import Cell, Grid, Heading
from toolsift.ui.widgets.layouts import card, column, panel, row, splitter
from toolsift.ui.widgets.view import View

if TYPE_CHECKING:
    from toolsift.live.plan import LivePlan

_EMPTY = (
    "A ranking says what a model is offered. A live run shows what it chooses.\nRun your suite, or open the example."
)


class LiveView(View):
    def __init__(self, context: WindowContext, cases: SuiteCommands, opening: SourceOpener) -> None:
        super().__init__("Live runs")
        self._context, self._cases, self._opening = context, cases, opening
        self.transcripts: list[Transcript] = []
        self._summary = summarise([])
        self._folder: Path | None = None
        self.about, self.rates = ElidedLabel("muted"), ElidedLabel()
        self.grid = Grid("Scenarios by modes")
        self.grid.placeholder = _EMPTY
        self.timelines = Timeline("Left transcript"), Timeline("Right transcript")
        self.run = button("Run…", self.set_up, "Try cases on a real model")
        self.example = button("Open the Example", partial(self.open, BASELINE), "A recorded run of a very small model")
        top = row((self.about, 1), self.example, button("Open a Run…", self.choose_folder), self.run)
        self._lower = panel(row(*self.timelines))
        upper = card(column((self.grid, 1), row(self.rates, margin=6), gap=0, margin=1))
        self.setLayout(
            column(top, (splitter("scenarios-and-timelines", (upper, 210), (self._lower, 420), vertical=True), 1))
        )
        self.grid.picked.connect(self._show_timelines)
        for each in self.timelines:
            each.explore.connect(self._explore)
            each.open_tool.connect(self._open_tool)
            each.keep_queries.connect(self._keep_queries)

    @property
    def is_running(self) -> bool:
        return LiveView in self._context.tasks.subjects

    def set_up(self) -> None:
        from toolsift.ui.live.run_dialog import RunDialog

        RunDialog(self._context, self._start).open()

    def _start(self, plan: "LivePlan") -> None:
        self._show(plan.folder, [])
        self._context.tasks.start(LiveView, "Live run: starting", self._run(plan), self._context.notice.fail)

    async def _run(self, plan: "LivePlan") -> None:
        from toolsift.live.batch import run_batch

        def progress(done: int, total: int) -> None:
            self._context.tasks.report(LiveView, f"Live run: {done:,} of {total:,} done")

        def finished(transcript: Transcript) -> None:
            if self._folder == plan.folder:
                self._show(plan.folder, [*self.transcripts, transcript])

        self._show(plan.folder, await run_batch(plan, progress=progress, finished=finished))

    def choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "A Folder of Transcripts", str(self._folder or "")):
            self.open(Path(name))

    def open(self, folder: Path) -> None:
        def load() -> None:
            records = load_folder(folder)
            for path in folder.glob("*.json"):
                self._context.project.guard.add_input(path, "a transcript")
            self._show(folder, list(records.transcripts))
            if records.problems:
                self._context.notice.say("\n".join(map(str, records.problems)), "warning")

        self._context.attempt(load)

    def _show(self, folder: Path, transcripts: list[Transcript]) -> None:
        self._folder, self.transcripts = folder, transcripts
        self.invalidate()

    def refresh(self) -> None:
        summary = self._summary = summarise(self.transcripts)
        place = "the example" if self._folder == BASELINE else str(self._folder or "")
        self.about.say(
            " · ".join(
                filter(
                    None,
                    [joined(summary.models), plural(len(self.transcripts), "run") if self.transcripts else "", place],
                )
            )
        )
        rates = [f"{each.title}: {summary.rate(None, each).text}" for each in summary.columns]
        caution = (
            ["One run of each proves little: add repeats."] if all(run.repeat == 1 for run in self.transcripts) else []
        )
        self.rates.say(" · ".join(rates + caution) if rates else "")
        headings = [
            Heading("Scenario", "0" * 22, share=1),
            *(Heading(each.title, "0" * 16, share=2) for each in summary.columns),
        ]
        headings.append(Heading("Cost of searching", "0" * 16, share=2, explanation="Search on, less search off"))
        count = len(summary.scenarios)
        at = min(self.grid.current_row or 0, count - 1) if count else None
        self.grid.show_cells(headings if count else [], count, partial(_cell, summary), at)
        self._lower.setVisible(count > 0)
        self._show_timelines()

    def _show_timelines(self) -> None:
        if self.grid.current_row is None:
            return
        summary, firsts = self._summary, []
        by_title: dict[str, Transcript] = {}
        for each in summary.columns:
            runs = summary.runs(summary.scenarios[self.grid.current_row], each)
            titles = [each.title + (f", run {run.repeat}" if len(runs) > 1 else "") for run in runs]
            by_title |= dict(zip(titles, runs, strict=True))
            firsts += titles[:1]
        for timeline, usual in zip(self.timelines, [*firsts, *firsts], strict=False):
            timeline.offer(by_title, usual)

    def _explore(self, run: Transcript, query: str) -> None:
        project, wanted = self._context.project, run.expected_underlying_tools
        sample = example_suite()[0]
        if wanted and not project.catalogue.matching(wanted[0]) and DraftedCatalogue(sample).matching(wanted[0]):
            self._opening.add(sample.sources)
        self._context.choose_host(project.hosts.by_name.get(run.profile) or project.hosts.by_name["hermes"])
        project.set_prompt(query)
        self._context.explorer_wanted.emit()
        for slot in [slot for name in wanted for slot in project.catalogue.matching(name)][:1]:
            project.choose_slot(slot)

    def _open_tool(self, run: Transcript, name: str) -> None:
        self._explore(run, next(iter(queries_of(run)), run.prompt))
        project = self._context.project
        if slots := project.catalogue.matching(name):
            project.choose_slot(slots[0])
        else:
            self._context.notice.say(f"{name} is in none of the ticked sources.", "warning")

    def _keep_queries(self, run: Transcript) -> None:
        cases, queries = self._cases.cases, queries_of(run)
        at = next((at for at, case in enumerate(cases) if case.prompt == run.prompt), None)
        if at is None:
            self._cases.add(
                [
                    Case(
                        id=run.scenario_id,
                        prompt=run.prompt,
                        expected=run.expected_underlying_tools,
                        queries=tuple(queries),
                    )
                ]
            )
        else:
            self._cases.put(
                at, cases[at].model_copy(update={"queries": tuple(dict.fromkeys([*cases[at].queries, *queries]))})
            )
        self._context.notice.say(f"Kept {plural(len(queries), 'query', 'queries')} in the suite.", passing=True)


def _cell(summary: LiveSummary, row: int, column: int) -> Cell:
    scheme, scenario = colours(), summary.scenarios[row]
    if column == 0:
        runs = (run for each in summary.columns for run in summary.runs(scenario, each))
        return Cell(scenario, explanation=next(runs).prompt)
    if column > len(summary.columns):
        overhead = summary.overhead(scenario)
        return Cell(overhead.text if overhead else "", scheme.muted)
    results = [outcome(run) for run in summary.runs(scenario, summary.columns[column - 1])]
    failures = [each for each in results if not each.passed]
    if not results:
        return Cell("–", scheme.muted)
    rate = summary.rate(scenario, summary.columns[column - 1]).text if len(results) > 1 else ""
    if not failures:
        return Cell(f"✓ {rate or 'Passed'}", scheme.good, scheme.good_tint)
    cause = Counter(each.cause.label for each in failures if each.cause).most_common(1)[0][0]
    ink, ground = (
        (scheme.bad, scheme.bad_tint) if len(failures) == len(results) else (scheme.warning, scheme.warning_tint)
    )
    return Cell(f"✗ {rate} {cause}".replace("  ", " "), ink, ground, failures[0].detail)
