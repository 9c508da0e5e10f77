"""Judges cases, the same way for the window and for `check`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property, partial
from typing import NamedTuple

from toolsift.errors import ToolsiftError
from toolsift.ranking.ranker import Ranker
from toolsift.ranking.reasons import fallback_warning
from toolsift.suite.case import Case
from toolsift.suite.faults import closest, fate, faults_of, is_hidden_by_fallback, worded
from toolsift.suite.references import named_in, slot_of, why_not_found
from toolsift.suite.searches import Searches, texts_of

_LIVE_ONLY = "It expects no tool, which only a live run can check."


class Status(Enum):
    PASSED = "passed"
    FAILED = "failed"
    # Passes only because the host would send everything, which does not count.
    FALLBACK = "fallback"
    # Expects no tool.
    LIVE_ONLY = "live-only"

    @property
    def label(self) -> str:
        return {"fallback": "Only by fallback", "live-only": "Live only"}.get(self.value, self.value.capitalize())


@dataclass
class CaseResult:
    status: Status
    # The prompt or query to open in the explorer, and the tool to explain there.
    text: str
    explain: Callable[[], str] = field(repr=False, compare=False)
    slot: int | None = None
    # The best rank of a wanted tool, even below the cut.
    rank: int | None = None
    sent: Sequence[int] = ()
    # The tools of `expected` and `any_of` that the catalogue has.
    wanted: Sequence[int] = ()
    # The share of what the case wants that the ranker returned.
    recall: float = 0.0

    @property
    def passed(self) -> bool:
        return self.status is Status.PASSED

    @property
    def first(self) -> int | None:
        return self.sent[0] if self.sent else None

    @cached_property
    def reason(self) -> str:
        return self.explain()


def judge(ranker: Ranker, case: Case, top: int | None = None) -> CaseResult:
    """A case's own `top` comes before the one given."""
    names = named_in(case)
    if not names:
        return CaseResult(Status.LIVE_ONLY, texts_of(case, ranker.profile)[0], lambda: _LIVE_ONLY)
    try:
        searches = Searches(ranker, case, case.top or top)
    except ToolsiftError as error:
        return CaseResult(Status.FAILED, "", partial(str, str(error)))
    slots = _slots(ranker, names)
    wanted = [slots[name] for name in case.expected + case.any_of if name in slots]
    slot = closest(searches, wanted) if wanted else next(iter(slots.values()), None)
    rank, selection = (None, searches.selections[0]) if slot is None else searches.best(slot)
    status = Status.PASSED
    if len(slots) < len(set(names)):
        status = Status.FAILED
    elif faults := faults_of(case, slots, searches):
        status = Status.FALLBACK if is_hidden_by_fallback(faults, searches) else Status.FAILED
        if faults[0].slot != slot:
            slot = faults[0].slot
            selection = searches.best(slot)[1]
    # The reason ranks again when it is asked for: keeping each case's scores would take far too much memory.
    explain = partial(_reason, ranker, case, top)
    recall = recall_of(case, slots, searches.sent)
    return CaseResult(
        status, selection.query.prompt, explain, slot, rank if wanted else None, searches.sent, wanted, recall
    )


def _slots(ranker: Ranker, names: Iterable[str]) -> dict[str, int]:
    return {name: slot for name in names if (slot := slot_of(ranker.catalogue, name)) is not None}


def recall_of(case: Case, slots: dict[str, int], sent: Sequence[int]) -> float:
    """Each expected tool counts once, and so does the whole of `any_of`."""
    found = [slots.get(name) in sent for name in case.expected]
    if case.any_of:
        found.append(any(slots.get(name) in sent for name in case.any_of))
    return sum(found) / len(found) if found else 0.0


def _reason(ranker: Ranker, case: Case, top: int | None) -> str:
    names = dict.fromkeys(named_in(case))
    slots = _slots(ranker, names)
    if missing := [name for name in names if name not in slots]:
        return " ".join(why_not_found(ranker.catalogue, name) for name in missing)
    searches = Searches(ranker, case, case.top or top)
    if faults := faults_of(case, slots, searches):
        sentences = [worded(fault, case, searches) for fault in faults]
        if is_hidden_by_fallback(faults, searches) and (fallback := searches.fallback):
            sentences = ["It passes only by the host’s fallback.", fallback_warning(fallback), *sentences]
    else:
        sent = [slots[name] for name in case.expected + case.any_of if slots[name] in searches.sent]
        sentences = [fate(case, searches, slot) for slot in dict.fromkeys(sent)]
        sentences += [f"{name} is not sent." for name in case.never]
        sentences += [f"{winner} outranks {loser}." for winner, loser in case.outranks]
    return " ".join(filter(None, sentences))


class Metrics(NamedTuple):
    """Fractions, over the cases that want a tool and over what the ranker returned, whatever the fallback."""

    hit_at_1: float = 0.0
    recall_at_k: float = 0.0
    mrr: float = 0.0


@dataclass(frozen=True)
class SuiteResult:
    cases: Sequence[Case]
    by_case: Sequence[CaseResult]

    def count(self, status: Status) -> int:
        return sum(verdict.status is status for verdict in self.by_case)

    @property
    def total(self) -> int:
        """The cases that a ranking can pass or fail."""
        return len(self.by_case) - self.live_only

    @cached_property
    def passed(self) -> int:
        return self.count(Status.PASSED)

    @cached_property
    def live_only(self) -> int:
        return self.count(Status.LIVE_ONLY)

    @cached_property
    def metrics(self) -> Metrics:
        scored = [each for case, each in zip(self.cases, self.by_case, strict=True) if case.expected or case.any_of]
        if not scored:
            return Metrics()
        ranks = [each.rank for each in scored if each.rank and each.recall]
        sums = (ranks.count(1), sum(each.recall for each in scored), sum(1 / rank for rank in ranks))
        return Metrics(*(value / len(scored) for value in sums))


def evaluate(ranker: Ranker, cases: Iterable[Case], top: int | None = None) -> SuiteResult:
    cases = tuple(cases)
    return SuiteResult(cases, [judge(ranker, case, top) for case in cases])


def moved(before: SuiteResult, after: SuiteResult) -> tuple[list[int], list[int]]:
    """The positions of the cases that are fixed, and of those that are broken."""
    pairs = list(enumerate(zip(before.by_case, after.by_case, strict=True)))
    return (
        [at for at, (was, now) in pairs if now.passed and not was.passed],
        [at for at, (was, now) in pairs if was.passed and not now.passed],
    )
