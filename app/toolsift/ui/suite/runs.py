"""Keeps the suite's verdicts up to date with the drafts, between keystrokes."""

from collections.abc import Generator, Iterator, Sequence
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from toolsift.ranking.ranker import Ranker
from toolsift.suite.case import Case
from toolsift.suite.evaluation import SuiteResult, judge, moved
from toolsift.ui.session import Session
from toolsift.ui.sliced_job import SlicedJob


def evaluating(ranker: Ranker, cases: Sequence[Case]) -> Generator[None, None, SuiteResult]:
    """`evaluate`, a case to a step."""
    by_case = []
    for case in cases:
        by_case.append(judge(ranker, case))
        yield
    return SuiteResult(cases, by_case)


class Run(NamedTuple):
    """The suite without the drafts and with them. Its slots are those of `ranker`'s catalogue."""

    ranker: Ranker
    before: SuiteResult
    after: SuiteResult
    fixed: list[int]
    broken: list[int]


class SuiteRuns(QObject):
    finished = Signal()
    # A case is open in the explorer.
    explained = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.latest: Run | None = None
        self._undrafted: tuple[Ranker, SuiteResult] | None = None
        self.job = SlicedJob(self)
        self.job.finished.connect(self.finished)
        session.workspace_changed.connect(self._restart)
        session.profile_changed.connect(self._restart)

    def explain(self, number: int, run: Run | None = None) -> None:
        if run := run or self.latest:
            verdict = run.after.by_case[number]
            self._session.set_prompt(verdict.text)
            self.explained.emit()
            key = None if verdict.slot is None else run.ranker.catalogue.key(verdict.slot)
            if key and self._session.catalogue.slot(key) is not None:
                self._session.set_current(key)

    def _restart(self) -> None:
        if self._session.workspace.cases or self.latest:
            self.job.start(self._steps(), 1)

    def _steps(self) -> Iterator[None]:
        session = self._session
        ranker, undrafted, cases = session.ranker, session.undrafted_ranker, session.workspace.cases
        kept = self._undrafted
        if kept is None or kept[0] is not undrafted or kept[1].cases is not cases:
            kept = self._undrafted = undrafted, (yield from evaluating(undrafted, cases))
        after = (yield from evaluating(ranker, cases)) if ranker.catalogue.changes else kept[1]
        self.latest = Run(ranker, kept[1], after, *moved(kept[1], after)) if cases else None
