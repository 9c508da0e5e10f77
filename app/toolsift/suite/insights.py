"""Summaries of a whole suite: recall and tokens at each K, which tools are confused, and which no case covers."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.errors import ToolsiftError
from toolsift.ranking.ranker import Ranker
from toolsift.suite.case import Case
from toolsift.suite.evaluation import CaseRankings, SuiteResult, recall_of, slots_of_names

LARGEST_K = 25


class RecallPoint(NamedTuple):
    """The suite's mean recall and mean tokens if the host sent `k` tools."""

    k: int
    recall: float
    # The mean for a case, of what the ranker returned.
    tokens: float


class Confusion(NamedTuple):
    """The slot of a tool that cases want, and that of the tool which comes first for them instead."""

    wanted: int
    winner: int
    # Positions in the suite.
    cases: list[int]


class Coverage(NamedTuple):
    """The tools that a suite says nothing about, as slots."""

    never_wanted: list[int]
    never_sent: list[int]


def recall_curve(ranker: Ranker, cases: Iterable[Case]) -> Iterator[RecallPoint | None]:
    """None after each case, so that the window can pause there; then the points, if any case wants a tool."""
    tokens_of = cache(lambda slot: ranker.catalogue.tool(slot).estimated_tokens)
    recall_sums = [0.0] * LARGEST_K
    token_sums = [0] * LARGEST_K
    count = 0
    for case in cases:
        if names := case.expected + case.any_of:
            count += 1
            slots = slots_of_names(ranker.catalogue, names)
            for at, sent in enumerate(_sent_at_each_k(ranker, case)):
                recall_sums[at] += recall_of(case, slots, sent)
                token_sums[at] += sum(map(tokens_of, sent))
        yield None
    if count:
        for at in range(LARGEST_K):
            yield RecallPoint(at + 1, recall_sums[at] / count, token_sums[at] / count)


def _sent_at_each_k(ranker: Ranker, case: Case) -> list[list[int]]:
    try:
        rankings = CaseRankings(ranker, case, LARGEST_K)
    except ToolsiftError:  # Judging the case gives the cause.
        return []
    each_k = range(1, LARGEST_K + 1)
    if len(rankings.selections) == 1:
        return [rankings.sent[:k] for k in each_k]
    return [rankings.within(k) for k in each_k]


def confusions(catalogue: DraftedCatalogue, results: SuiteResult) -> list[Confusion]:
    """Which tools come first for which other tools' prompts, the most frequent first."""
    cases_by_pair = defaultdict(list)
    for at, result in enumerate(results.by_case):
        if result.first is not None and result.rank != 1:
            for slot in dict.fromkeys(result.wanted):
                if slot not in catalogue.removed:
                    cases_by_pair[slot, result.first].append(at)
    found = [Confusion(wanted, winner, cases) for (wanted, winner), cases in cases_by_pair.items()]
    return sorted(found, key=lambda each: (-len(each.cases), each.wanted, each.winner))


def coverage(catalogue: DraftedCatalogue, results: SuiteResult) -> Coverage:
    wanted = {slot for result in results.by_case for slot in result.wanted}
    sent = {slot for result in results.by_case for slot in result.sent}
    slots = [slot for slot in range(catalogue.slot_count) if slot not in catalogue.removed]
    never_wanted = [slot for slot in slots if slot not in wanted]
    never_sent = [slot for slot in slots if slot not in sent]
    return Coverage(never_wanted, never_sent)
