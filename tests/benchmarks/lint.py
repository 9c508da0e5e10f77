"""Linting ten near-copies of each tool beside linting each once, and one edit beside a whole run."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import median

from tests.benchmarks.measure import Row, large_catalogue, seconds
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.lint.linter import Linter, lint
from toolsift.lint.settings import LintSettings


def _tenfold(catalogue: Catalogue) -> Catalogue:
    return Catalogue(
        replace(
            source,
            tools=tuple(
                replace(tool, name=f"{tool.name}_{copy}", description=f"{tool.description} Region {copy}.")
                for copy in range(10)
                for tool in source.tools
            ),
        )
        for source in catalogue.sources
    )


def _edits(catalogue: DraftedCatalogue) -> Iterator[float]:
    linter, settings = Linter(), LintSettings()
    linter.run(catalogue, settings)
    for slot in range(0, len(catalogue), 100):
        draft = catalogue.draft(slot)
        tool = replace(draft.tool, description=f"{draft.tool.description} Finds the weather.")
        yield seconds(linter.run, catalogue.with_draft(replace(draft, tool=tool)), settings)
        linter.run(catalogue, settings)


def run() -> Iterator[Row]:
    catalogue = DraftedCatalogue(large_catalogue())
    edit = median(_edits(catalogue))
    once = seconds(lint, catalogue)
    yield Row("lint after one edit", edit, f"lint {len(catalogue):,} tools", once)
    tenfold = DraftedCatalogue(_tenfold(catalogue.base))
    yield Row(f"lint {len(tenfold):,} tools", seconds(lint, tenfold), "a tenth of them", once, times_as_long=15)
