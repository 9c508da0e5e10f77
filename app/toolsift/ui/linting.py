"""Keeps the findings up to date with the drafts, between keystrokes."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.lint.rule import Finding
from toolsift.lint.settings import LintSettings
from toolsift.ui.sliced_job import SlicedJob

if TYPE_CHECKING:
    from toolsift.lint.linter import Linter
    from toolsift.lint.report import LintReport

_AFTER_FIRST_PAINT = 250


class Linting(QObject):
    finished = Signal()
    # In whole percents.
    progressed = Signal(int)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._linter: Linter | None = None
        self.report: LintReport | None = None
        self._reported_on: DraftedCatalogue | None = None
        self.job = SlicedJob(self)
        self.job.finished.connect(self.finished)

    def check(self, catalogue: DraftedCatalogue, settings: LintSettings) -> None:
        if self._reported_on is None or self._reported_on.base is not catalogue.base:
            self.report = None
        self.job.start(self._steps(catalogue, settings), 1 if self.report else _AFTER_FIRST_PAINT)

    def _steps(self, catalogue: DraftedCatalogue, settings: LintSettings) -> Iterator[None]:
        from toolsift.lint.linter import Linter

        linter = self._linter = self._linter or Linter()
        told = -1
        for share in linter.steps(catalogue, settings):
            if self.report is None and int(share * 100) != told:
                self.progressed.emit(told := int(share * 100))
            yield
        self.report, self._reported_on = linter.report, catalogue

    def of(self, slot: int) -> Sequence[Finding]:
        """As of the last check, which may be a keystroke behind."""
        known = self.report is not None and self._reported_on is not None and slot < self._reported_on.slots
        return self.report.of(slot) if self.report is not None and known else ()
