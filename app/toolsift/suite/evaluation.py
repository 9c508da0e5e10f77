"""Judges a case: finds the tools that it names, ranks its prompt or its searches, and words what falls short."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property, partial
from itertools import zip_longest
from typing import Literal, NamedTuple

from toolsift.catalogue.catalogue import only_match
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.errors import ToolsiftError
from toolsift.ranking.profile import Profile
from toolsift.ranking.ranker import Ranker
from toolsift.ranking.reasons import fallback_warning, reason_for
from toolsift.ranking.selection import Selection
from toolsift.suite.case import Case
from toolsift.text.wording import did_you_mean, joined, ordinal, quoted, shortened

_LIVE_ONLY = "It expects no tool, which only a live run can check."


def named_in(case: Case) -> tuple[str, ...]:
    """Every tool whose place in a ranking the case has something to say about."""
    paired = tuple(name for pair in case.outranks for name in pair) if case.outranks else ()
    return case.expected + case.any_of + case.never + paired


def matching(catalogue: DraftedCatalogue, reference: str) -> list[int]:
    """Original names come first, so that a draft cannot take another tool's cases by taking its name."""
    original = catalogue.base.matching(reference)
    kept = [slot for slot in original if slot not in catalogue.removed] if catalogue.removed else original
    if len(kept) == 1:
        return kept
    return catalogue.matching(reference) or kept or original


def slot_of(catalogue: DraftedCatalogue, reference: str) -> int | None:
    slots = matching(catalogue, reference)
    return slots[0] if len(slots) == 1 else None


def reference_to(catalogue: DraftedCatalogue, slot: int) -> str:
    """How a case should name the tool: by its original name, so that the case also holds without the drafts."""
    key = catalogue.key(slot)
    is_new = slot in catalogue.added
    name = catalogue.tool(slot).name if is_new else key.name
    others = len(catalogue.base.matching(name)) - (0 if is_new else 1)
    return f"{key.source}/{name}" if others else name


def why_not_found(catalogue: DraftedCatalogue, reference: str) -> str:
    if slots := matching(catalogue, reference):
        try:
            only_match(reference, range(len(slots)), [catalogue.tool(slot) for slot in slots])
        except ToolsiftError as error:
            return str(error)
    base, name = catalogue.base, reference.rpartition("/")[2]
    # The search over every name is slow, so it is kept across drafts.
    hint = base.derived(("nearest name", name), lambda: did_you_mean(name, base.slots_by_name))
    hint = hint or did_you_mean(name, (draft.tool.name for draft in catalogue.changes.values()))
    return f"No tool is called {reference}.{hint}"


def texts_of(case: Case, profile: Profile) -> tuple[str, ...]:
    return case.queries if case.queries and profile.expects == "keywords" else (case.prompt,)


class CaseRankings:
    """A tool is sent if any search returns it, and has the best rank that any gives it."""

    __slots__ = ("selections", "sent")

    def __init__(self, ranker: Ranker, case: Case, top: int | None) -> None:
        self.selections = [ranker.select(text, top) for text in texts_of(case, ranker.profile)]
        self.sent = self.selections[0].sent if len(self.selections) == 1 else self.within(None)

    def within(self, top: int | None) -> list[int]:
        """What would be sent with a smaller K, best first."""
        rows = zip_longest(*(selection.sent[:top] for selection in self.selections))
        return list(dict.fromkeys(slot for row in rows for slot in row if slot is not None))

    @property
    def fallback(self) -> Selection | None:
        """The search after which the host sends everything, if there is one."""
        for selection in self.selections:
            if selection.fallback:
                return selection
        return None

    def best(self, slot: int) -> tuple[int | None, Selection]:
        """The tool's best rank, and the search that gives it."""
        best, where = None, self.selections[0]
        for selection in self.selections:
            rank = selection.sent.index(slot) + 1 if slot in selection.sent else selection.rank(slot)
            if rank and (best is None or rank < best):
                best, where = rank, selection
        return best, where


class Shortfall(NamedTuple):
    field: Literal["expected", "any_of", "never", "outranks"]
    slot: int
    # Of a pair, the tool that should have lost.
    rival: int = -1


def closest(searches: CaseRankings, slots: list[int]) -> int:
    return slots[0] if len(slots) == 1 else min(slots, key=lambda slot: searches.best(slot)[0] or float("inf"))


def shortfalls_of(case: Case, slots: Mapping[str, int], searches: CaseRankings) -> list[Shortfall]:
    sent = searches.sent
    faults = [Shortfall("expected", slots[name]) for name in case.expected if slots[name] not in sent]
    if case.any_of and not any(slots[name] in sent for name in case.any_of):
        # A removed tool comes last, since no fallback can send it.
        removed = searches.selections[0].catalogue.removed
        choices = sorted((slots[name] for name in case.any_of), key=removed.__contains__)
        faults.append(Shortfall("any_of", closest(searches, choices)))
    for name in case.never:
        fallback = searches.fallback
        if slots[name] in sent or (fallback and slots[name] not in fallback.catalogue.removed):
            faults.append(Shortfall("never", slots[name]))
    for winner, loser in case.outranks:
        won, lost = searches.best(slots[winner])[0], searches.best(slots[loser])[0]
        if won is None or (lost is not None and lost <= won):
            faults.append(Shortfall("outranks", slots[winner], slots[loser]))
    return faults


def is_hidden_by_fallback(faults: list[Shortfall], searches: CaseRankings) -> bool:
    fallback = searches.fallback
    return fallback is not None and all(
        fault.field in ("expected", "any_of") and fault.slot not in fallback.catalogue.removed for fault in faults
    )


def reason_in_case(case: Case, searches: CaseRankings, slot: int) -> str:
    selection = searches.best(slot)[1]
    text = selection.query.prompt
    query = "" if text == case.prompt else f", for the query {quoted(shortened(text))}"
    return f"{selection.catalogue.tool(slot).name}{query}: {reason_for(selection, slot)}"


def describe_shortfall(fault: Shortfall, case: Case, searches: CaseRankings) -> str:
    tool = searches.selections[0].catalogue.tool
    name = tool(fault.slot).name
    match fault.field:
        case "expected":
            return reason_in_case(case, searches, fault.slot)
        case "any_of":
            return f"None of {joined(case.any_of, 'or')} is sent. {reason_in_case(case, searches, fault.slot)}"
        case "never":
            if fault.slot not in searches.sent and (fallback := searches.fallback):
                return f"{name} must never be sent, but the host sends everything. {fallback_warning(fallback)}".strip()
            return f"{name} must never be sent, but it {_place(searches, fault.slot)}."
        case "outranks":
            rival = tool(fault.rival).name
            own, other = _place(searches, fault.slot), _place(searches, fault.rival)
            return f"{name} must outrank {rival}, but it {own} and {rival} {other}."


def _place(searches: CaseRankings, slot: int) -> str:
    rank = searches.best(slot)[0]
    return f"is {ordinal(rank)}" if rank else "has no rank"


class Status(Enum):
    """Whether a case passed. The values are those of `check --json`."""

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
    """What became of one case under one ranker. `judge` makes it."""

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
        searches = CaseRankings(ranker, case, case.top or top)
    except ToolsiftError as error:
        return CaseResult(Status.FAILED, "", partial(str, str(error)))
    slots = _slots(ranker, names)
    wanted = [slots[name] for name in case.expected + case.any_of if name in slots]
    slot = closest(searches, wanted) if wanted else next(iter(slots.values()), None)
    rank, selection = (None, searches.selections[0]) if slot is None else searches.best(slot)
    status = Status.PASSED
    if len(slots) < len(set(names)):
        status = Status.FAILED
    elif faults := shortfalls_of(case, slots, searches):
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
    searches = CaseRankings(ranker, case, case.top or top)
    if faults := shortfalls_of(case, slots, searches):
        sentences = [describe_shortfall(fault, case, searches) for fault in faults]
        if is_hidden_by_fallback(faults, searches) and (fallback := searches.fallback):
            sentences = ["It passes only by the host’s fallback.", fallback_warning(fallback), *sentences]
    else:
        sent = [slots[name] for name in case.expected + case.any_of if slots[name] in searches.sent]
        sentences = [reason_in_case(case, searches, slot) for slot in dict.fromkeys(sent)]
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
    """What became of each case of a suite under one ranker."""

    ranker: Ranker
    cases: Sequence[Case]
    by_case: Sequence[CaseResult]
    # The K that was asked for, in place of the host's own.
    top: int | None = None

    def is_of(self, ranker: Ranker, cases: Sequence[Case], top: int | None) -> bool:
        return self.ranker is ranker and self.cases is cases and self.top == top

    def count(self, status: Status) -> int:
        return sum(result.status is status for result in self.by_case)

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
