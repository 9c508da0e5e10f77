"""A whole suite judged again after one edit, beside rank-bm25 doing the same."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from statistics import median

from rank_bm25 import BM25Okapi

from tests.benchmarks.measure import Row, data_file, median_of
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.loading import load_catalogue
from toolsift.ranking.profile import Profile
from toolsift.ranking.profile_files import DEFAULT_PROFILE, load_profile
from toolsift.ranking.ranker import Ranker
from toolsift.suite.case import Case
from toolsift.suite.files import load_suite
from toolsift.suite.verdict import evaluate

_TOP = 5
_WORD = re.compile(r"[a-z0-9]+")


def _edited(catalogue: DraftedCatalogue) -> DraftedCatalogue:
    draft = catalogue.draft(len(catalogue) // 2)
    tool = replace(draft.tool, description=f"{draft.tool.description} Find the weather for a city.")
    return catalogue.with_draft(replace(draft, tool=tool))


def _ours(catalogue: DraftedCatalogue, profile: Profile, cases: Sequence[Case]) -> int:
    return evaluate(Ranker(_edited(catalogue), profile), cases, _TOP).passed


def _rank_bm25(catalogue: DraftedCatalogue, cases: Sequence[Case]) -> int:
    tools = _edited(catalogue).applied.tools
    names = [tool.name for tool in tools]
    index = BM25Okapi([_WORD.findall(f"{tool.name} {tool.description}".lower()) for tool in tools])
    return sum(
        set(case.expected) <= set(index.get_top_n(_WORD.findall(case.prompt.lower()), names, _TOP)) for case in cases
    )


def run(size: int) -> Iterator[Row]:
    if size != 1:
        return
    catalogue = DraftedCatalogue(load_catalogue([data_file("labelled", "bfcl-live", "tools.json")]))
    cases = load_suite(data_file("labelled", "bfcl-live", "cases.jsonl"))
    judge, peer = partial(_ours, catalogue, load_profile(DEFAULT_PROFILE), cases), partial(_rank_bm25, catalogue, cases)
    # By turns, since a shared machine's speed drifts by more than the margin.
    turns = [(median_of(judge, 3), median_of(peer, 1)) for _ in range(5)]
    ours, baseline = map(median, zip(*turns, strict=True))
    yield Row(f"{DEFAULT_PROFILE} edit, then {len(cases):,} cases", ours, "rank-bm25", baseline, times_as_fast=10)
