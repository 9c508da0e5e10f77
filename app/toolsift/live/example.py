"""The five example cases that ship, with their own catalogue and a recorded run."""

from functools import cache
from pathlib import Path

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.loading import load_catalogue
from toolsift.io.resources import resource
from toolsift.live.transcript import Transcript
from toolsift.suite.case import Case
from toolsift.suite.files import load_suite

BASELINE: Path = resource("scenarios", "baseline")


def example_suite() -> tuple[Catalogue, list[Case]]:
    return load_catalogue([resource("scenarios", "tools.json")]), list(_example_cases())


def is_of_example(run: Transcript) -> bool:
    """Whether it is a run of one of the example's cases, recorded or made since."""
    return any((case.id, case.prompt) == (run.scenario_id, run.prompt) for case in _example_cases())


@cache
def _example_cases() -> tuple[Case, ...]:
    return tuple(load_suite(resource("scenarios", "suite.yaml")))
