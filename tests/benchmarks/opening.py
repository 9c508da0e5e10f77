"""From a file to its first ranking, beside parsing the JSON and having bm25s index it."""

import json
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from tests.benchmarks.measure import TOP, Row, large_file, prompts, seconds
from tests.benchmarks.query import bm25s_search
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.loading import load_catalogue
from toolsift.ranking.profile_files import DEFAULT_PROFILE, load_profile
from toolsift.ranking.ranker import Ranker


def _ours(path: Path, prompt: str) -> None:
    Ranker(DraftedCatalogue(load_catalogue([path])), load_profile(DEFAULT_PROFILE)).select(prompt, TOP)


def _baseline(path: Path) -> None:
    tools = json.loads(path.read_bytes())["tools"]
    bm25s_search([f"{tool['name'].replace('_', ' ')} {tool.get('description', '')}" for tool in tools])


def run(size: int) -> Iterator[Row]:
    path, prompt = large_file(size), prompts()[0]
    pairs = [(seconds(_ours, path, prompt), seconds(_baseline, path)) for _ in range(3 if size == 1 else 1)]
    ours, baseline = map(median, zip(*pairs, strict=True))
    yield Row("opening, to the first ranking", ours, "JSON and bm25s", baseline, times_as_long=1.5)
