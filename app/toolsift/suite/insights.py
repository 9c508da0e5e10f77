"""Summaries of a suite: the cases that need attention, recall and tokens at each K, confusions, and coverage."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cache
from typing import NamedTuple

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.errors import ToolsiftError
from toolsift.ranking.ranker import Ranker
from toolsift.suite.case import Case
from toolsift.suite.evaluation import CaseRankings, SuiteResult, recall_of, slots_of_names
from toolsift.suite.verdict import Verdict

LARGEST_K = 25
# The labels of the results that need attention, the most pressing first.
_NOT_PASSED = ("failed", "fallback", "unconfirmed")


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
    """My tools that a suite says nothing about, as slots."""

    never_wanted: list[int]
    never_sent: list[int]


def needing_attention(verdict: Verdict) -> list[int]:
    """The positions of the cases that do not pass: broken by the drafts, then failing, then unconfirmed."""
    results = verdict.after
    positions = [at for at, result in enumerate(results) if result.label in _NOT_PASSED]
    return sorted(positions, key=lambda at: (verdict.effects.get(at) != "broken", _NOT_PASSED.index(results[at].label)))


def failures_first(verdict: Verdict) -> list[int]:
    """The position of every case: those that need attention, and then the rest in the suite's order."""
    return list(dict.fromkeys([*needing_attention(verdict), *range(len(verdict.cases))]))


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
    up_front = list(rankings.selections[0].up_front)
    if len(rankings.selections) == 1 and not up_front:
        return [rankings.sent[:k] for k in each_k]
    return [list({*rankings.within(k), *up_front}) for k in each_k]


def confusions(catalogue: DraftedCatalogue, results: SuiteResult) -> list[Confusion]:
    """Which tools come first for which other tools' prompts, the most frequent first."""
    cases_by_pair = defaultdict(list)
    for at, result in enumerate(results.by_case):
        if result.first is not None and result.rank != 1 and result.worst_place:
            for slot in dict.fromkeys(result.wanted):
                if slot not in catalogue.removed:
                    cases_by_pair[slot, result.first].append(at)
    found = [Confusion(wanted, winner, cases) for (wanted, winner), cases in cases_by_pair.items()]
    return sorted(found, key=lambda each: (-len(each.cases), each.wanted, each.winner))


def coverage(by_host: Sequence[SuiteResult], neighbours: Set[str] = frozenset()) -> Coverage:
    """Over one catalogue's results on some hosts. The tools of the sources named in `neighbours` are left out."""
    catalogue = by_host[0].ranker.catalogue
    results = [result for each in by_host for result in each.by_case]
    wanted = {slot for result in results for slot in result.wanted}
    sent = {slot for result in results for slot in result.sent}
    for each in by_host:
        sent |= each.ranker.select("").up_front
    mine = (source.name for source in catalogue.base.sources if source.name not in neighbours)
    slots = [slot for name in mine for slot in catalogue.slots_of(name) if slot not in catalogue.removed]
    never_wanted = [slot for slot in slots if slot not in wanted]
    never_sent = [slot for slot in slots if slot not in sent]
    return Coverage(never_wanted, never_sent)
