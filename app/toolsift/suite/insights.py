"""What a whole suite shows that no one case does."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.errors import ToolsiftError
from toolsift.ranking.ranker import Ranker
from toolsift.suite.case import Case
from toolsift.suite.evaluation import CaseRankings, SuiteResult, recall_of, slot_of

LARGEST_K = 25


class Point(NamedTuple):
    k: int
    recall: float
    # The mean for a case, of what the ranker returned.
    tokens: float


class Confusion(NamedTuple):
    wanted: int
    taker: int
    # Positions in the suite.
    cases: list[int]


class Coverage(NamedTuple):
    # Slots that no case wants, and slots that the ranker returns for no case.
    uncovered: list[int]
    unreached: list[int]


def recall_curve(ranker: Ranker, cases: Iterable[Case]) -> Iterator[Point | None]:
    """None after each case, so that the work can be sliced; then the points, if any case wants a tool."""
    cost = cache(lambda slot: ranker.catalogue.tool(slot).estimated_tokens)
    recalls, tokens, count = [0.0] * LARGEST_K, [0] * LARGEST_K, 0
    for case in cases:
        if names := case.expected + case.any_of:
            count += 1
            slots = {name: slot for name in names if (slot := slot_of(ranker.catalogue, name)) is not None}
            for at, sent in enumerate(_sent_at_each_k(ranker, case)):
                recalls[at] += recall_of(case, slots, sent)
                tokens[at] += sum(map(cost, sent))
        yield None
    for at in range(LARGEST_K if count else 0):
        yield Point(at + 1, recalls[at] / count, tokens[at] / count)


def _sent_at_each_k(ranker: Ranker, case: Case) -> list[list[int]]:
    try:
        searches = CaseRankings(ranker, case, LARGEST_K)
    except ToolsiftError:  # The case's verdict gives the cause.
        return []
    several = len(searches.selections) > 1
    return [searches.within(k) if several else searches.sent[:k] for k in range(1, LARGEST_K + 1)]


def confusions(catalogue: DraftedCatalogue, results: SuiteResult) -> list[Confusion]:
    """Which tools come first for which other tools' prompts, the most frequent first."""
    taken = defaultdict(list)
    for at, verdict in enumerate(results.by_case):
        if verdict.first is not None and verdict.rank != 1:
            for slot in dict.fromkeys(verdict.wanted):
                if slot not in catalogue.removed:
                    taken[slot, verdict.first].append(at)
    found = [Confusion(wanted, taker, cases) for (wanted, taker), cases in taken.items()]
    return sorted(found, key=lambda each: (-len(each.cases), each.wanted, each.taker))


def coverage(catalogue: DraftedCatalogue, results: SuiteResult) -> Coverage:
    covered = {slot for verdict in results.by_case for slot in verdict.wanted}.union(catalogue.removed)
    reached = {slot for verdict in results.by_case for slot in verdict.sent}.union(catalogue.removed)
    slots = range(catalogue.slots)
    return Coverage([slot for slot in slots if slot not in covered], [slot for slot in slots if slot not in reached])
