"""The five example cases that ship, with their own catalogue and a recorded run."""

from pathlib import Path

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.loading import load_catalogue
from toolsift.io.resources import resource
from toolsift.suite.case import Case
from toolsift.suite.files import load_suite

BASELINE: Path = resource("scenarios", "baseline")


def example_suite() -> tuple[Catalogue, list[Case]]:
    return load_catalogue([resource("scenarios", "tools.json")]), load_suite(resource("scenarios", "suite.yaml"))
