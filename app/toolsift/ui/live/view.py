"""The Live runs view: scenarios by modes, over two transcripts side by side."""

from collections import Counter
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.live.example import BASELINE, example_suite
from toolsift.live.folder import load_folder
from toolsift.live.results import LiveSummary, SummaryColumn, outcome, queries_of, summarise
from toolsift.live.transcript import Transcript
from toolsift.suite.case import Case
from toolsift.text.wording import joined, plural
from toolsift.ui.context import WindowContext
from toolsift.ui.live.timeline import Timeline
from toolsift.ui.sources.opener import SourceOpener
from toolsift.ui.suite.commands import SuiteCommands
from toolsift.ui.theme import colours
from toolsift.ui.widgets.controls import ElidedLabel, button
from toolsift.ui.widgets.layouts import card, column, panel, row, splitter
from toolsift.ui.widgets.table import Cell, Grid, Heading
from toolsift.ui.widgets.view import View

if TYPE_CHECKING:
    from toolsift.live.plan import LivePlan

_EMPTY = (
    "A ranking says what a model is offered. A live run shows what it chooses.\nRun your suite, or open the example."
)


class LiveView(View):
    """Starts live runs, and shows one folder of transcripts as scenarios by modes, over two timelines."""

    def __init__(self, context: WindowContext, cases: SuiteCommands, opener: SourceOpener) -> None:
        super().__init__("Live runs")
        self._context = context
        self._cases = cases
        self._opener = opener
        self.transcripts: list[Transcript] = []
        self._summary = summarise([])
        self._folder: Path | None = None
        self.about = ElidedLabel("muted")
        self.rates = ElidedLabel()
        self.grid = Grid("Scenarios by modes")
        self.grid.empty.say(_EMPTY)
        self.timelines = Timeline("Left transcript"), Timeline("Right transcript")
        self.run = button("Run…", self.set_up, "Try cases on a real model")
        self.example = button("Open the Example", partial(self.open, BASELINE), "A recorded run of a very small model")
        top = row((self.about, 1), self.example, button("Open a Run…", self.choose_folder), self.run)
        self._lower = panel(row(*self.timelines))
        upper = card(column((self.grid, 1), row(self.rates, margin=6), gap=0, margin=1))
        body = splitter("scenarios-and-timelines", (upper, 210), (self._lower, 420), vertical=True)
        self.setLayout(column(top, (body, 1)))
        self.grid.picked.connect(self._show_timelines)
        for each in self.timelines:
            each.explore.connect(self._explore)
            each.open_tool.connect(self._open_tool)
            each.keep_queries.connect(self._keep_queries)

    @property
    def is_running(self) -> bool:
        return LiveView in self._context.tasks.subjects

    def set_up(self) -> None:
        from toolsift.ui.live.model_dialogs import RunDialog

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

        transcripts = await run_batch(plan, progress=progress, finished=finished)
        self._show(plan.folder, transcripts)

    def choose_folder(self) -> None:
        if name := QFileDialog.getExistingDirectory(self, "A Folder of Transcripts", str(self._folder or "")):
            self.open(Path(name))

    def open(self, folder: Path) -> None:
        def load() -> None:
            loaded = load_folder(folder)
            for path in folder.glob("*.json"):
                self._context.project.guard.add_input(path, "a transcript")
            self._show(folder, list(loaded.transcripts))
            if loaded.problems:
                self._context.notice.say("\n".join(map(str, loaded.problems)), "warning")

        self._context.attempt(load)

    def _show(self, folder: Path, transcripts: list[Transcript]) -> None:
        self._folder = folder
        self.transcripts = transcripts
        self.invalidate()

    def refresh(self) -> None:
        summary = self._summary = summarise(self.transcripts)
        self.about.say(self._about_text())
        self.rates.say(self._rates_text())
        count = len(summary.scenarios)
        headings = []
        current_row = None
        if count:
            headings.append(Heading("Scenario", "0" * 22, share=1))
            headings += [Heading(each.title, "0" * 16, share=2) for each in summary.columns]
            headings.append(Heading("Cost of searching", "0" * 16, share=2, tooltip="Search on, less search off"))
            current_row = min(self.grid.current_row or 0, count - 1)
        self.grid.show_cells(headings, count, partial(_cell, summary), current_row)
        self._lower.setVisible(count > 0)
        self._show_timelines()

    def _about_text(self) -> str:
        models = joined(self._summary.models)
        runs = plural(len(self.transcripts), "run") if self.transcripts else ""
        place = "the example" if self._folder == BASELINE else str(self._folder or "")
        return " · ".join(filter(None, [models, runs, place]))

    def _rates_text(self) -> str:
        parts = [f"{each.title}: {self._summary.rate(None, each).text}" for each in self._summary.columns]
        if parts and all(run.repeat == 1 for run in self.transcripts):
            parts.append("One run of each proves little: add repeats.")
        return " · ".join(parts)

    def _show_timelines(self) -> None:
        if self.grid.current_row is None:
            return
        scenario = self._summary.scenarios[self.grid.current_row]
        by_title: dict[str, Transcript] = {}
        first_titles = []
        for each in self._summary.columns:
            runs = self._summary.runs(scenario, each)
            titles = [f"{each.title}, run {run.repeat}" if len(runs) > 1 else each.title for run in runs]
            by_title.update(zip(titles, runs, strict=True))
            first_titles += titles[:1]
        # Each side starts on the first run of another column, or both on the same if there is only one.
        for timeline, default in zip(self.timelines, cycle(first_titles), strict=False):
            timeline.offer(by_title, default)

    def _explore(self, run: Transcript, query: str) -> None:
        project = self._context.project
        wanted = run.expected_underlying_tools
        sample, _ = example_suite()
        if wanted and not project.catalogue.matching(wanted[0]) and DraftedCatalogue(sample).matching(wanted[0]):
            self._opener.add(sample.sources)
        hosts = project.hosts.by_id
        self._context.view_host(hosts.get(run.profile) or hosts["hermes"])
        project.set_prompt(run.prompt)
        if query != run.prompt:
            searches = list(dict.fromkeys([*project.working.written_searches, query]))
            project.set_searches(searches, searches.index(query))
        self._context.explorer_wanted.emit()
        slots = [slot for name in wanted for slot in project.catalogue.matching(name)]
        if slots:
            project.choose_slot(slots[0])

    def _open_tool(self, run: Transcript, name: str) -> None:
        queries = queries_of(run)
        self._explore(run, queries[0] if queries else run.prompt)
        project = self._context.project
        if slots := project.catalogue.matching(name):
            project.choose_slot(slots[0])
        else:
            self._context.notice.say(f"{name} is in none of the ticked sources.", "warning")

    def _keep_queries(self, run: Transcript) -> None:
        cases = self._cases.cases
        queries = tuple(queries_of(run))
        at = next((at for at, case in enumerate(cases) if case.prompt == run.prompt), None)
        if at is None:
            case = Case(id=run.scenario_id, prompt=run.prompt, expected=run.expected_underlying_tools, queries=queries)
            self._cases.add([case])
        else:
            merged = tuple(dict.fromkeys(cases[at].queries + queries))
            self._cases.put(at, cases[at].model_copy(update={"queries": merged}))
        self._context.notice.say(f"Kept {plural(len(queries), 'query', 'queries')} in the suite.", passing=True)


def _cell(summary: LiveSummary, row: int, column: int) -> Cell:
    scenario = summary.scenarios[row]
    if column == 0:
        runs = (run for each in summary.columns for run in summary.runs(scenario, each))
        return Cell(scenario, tooltip=next(runs).prompt)
    if column > len(summary.columns):
        overhead = summary.overhead(scenario)
        return Cell(overhead.text if overhead else "", colours().muted)
    return _outcome_cell(summary, scenario, summary.columns[column - 1])


def _outcome_cell(summary: LiveSummary, scenario: str, column: SummaryColumn) -> Cell:
    scheme = colours()
    outcomes = [outcome(run) for run in summary.runs(scenario, column)]
    if not outcomes:
        return Cell("–", scheme.muted)
    rate = summary.rate(scenario, column).text if len(outcomes) > 1 else ""
    failures = [each for each in outcomes if not each.passed]
    if not failures:
        return Cell(f"✓ {rate or 'Passed'}", scheme.good, scheme.good_tint)
    causes = Counter(each.cause.label for each in failures if each.cause)
    commonest, _ = causes.most_common(1)[0]
    text = f"✗ {rate} {commonest}" if rate else f"✗ {commonest}"
    if len(failures) == len(outcomes):
        return Cell(text, scheme.bad, scheme.bad_tint, failures[0].detail)
    return Cell(text, scheme.warning, scheme.warning_tint, failures[0].detail)
