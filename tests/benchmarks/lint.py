"""Linting ten near-copies of each tool beside linting each once, and one edit beside a whole run."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import median

from tests.benchmarks.measure import Row, large_catalogue, seconds
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.lint.linter import Linter, lint
from toolsift.lint.settings import LintSettings


def _edits(catalogue: DraftedCatalogue) -> Iterator[float]:
    linter, settings = Linter(), LintSettings()
    linter.run(catalogue, settings)
    for slot in range(0, len(catalogue), 100):
        draft = catalogue.draft(slot)
        tool = replace(draft.tool, description=f"{draft.tool.description} Finds the weather.")
        yield seconds(linter.run, catalogue.with_draft(replace(draft, tool=tool)), settings)
        linter.run(catalogue, settings)


def run(size: int) -> Iterator[Row]:
    catalogue = DraftedCatalogue(large_catalogue(1))
    edit = median(_edits(catalogue))
    once = seconds(lint, catalogue)
    if size == 1:
        yield Row("lint after one edit", edit, "a whole lint", once)
    else:
        larger = DraftedCatalogue(large_catalogue(size))
        yield Row("a whole lint", seconds(lint, larger), "a tenth of the tools", once, times_as_long=15)
