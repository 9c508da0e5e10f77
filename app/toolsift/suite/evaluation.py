"""Judges a case: finds the tools that it names, ranks its prompt or its searches, and says why it passes or fails."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property, partial
from itertools import zip_longest
from typing import Literal, NamedTuple

from toolsift.catalogue.catalogue import only_match
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.errors import ToolsiftError
from toolsift.ranking.direct import could_be_written_on
from toolsift.ranking.profile import Profile
from toolsift.ranking.ranker import Ranker
from toolsift.ranking.reasons import fallback_warning, reason_for
from toolsift.ranking.selection import Selection
from toolsift.suite.case import Case
from toolsift.text.wording import did_you_mean, joined, ordinal, quoted, shortened

_LIVE_ONLY = "It expects no tool, which only a live run can check."
_NEEDS_TOOL = "Its tool is still to be chosen, so it is not judged."
UNCONFIRMED = "Unconfirmed: this host ranks the search that a model writes, not the prompt, and no search is given."
_SELECT_SET_ASIDE = "A search that starts with select: is skipped, since this host does not know that form."
# A pass is thin if its tool is further than this down the list that is sent.
_THIN_SHARE = 0.8


def _tools_named_in(case: Case) -> tuple[str, ...]:
    """Every tool whose place in a ranking the case has something to say about."""
    names = case.expected + case.any_of + case.never
    for pair in case.outranks:
        names += pair
    return names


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


def slots_of_names(catalogue: DraftedCatalogue, names: Iterable[str]) -> dict[str, int]:
    """A name that means no tool, or several, is left out."""
    slots = {}
    for name in names:
        slot = slot_of(catalogue, name)
        if slot is not None:
            slots[name] = slot
    return slots


def wanted_slots(case: Case, catalogue: DraftedCatalogue) -> list[int]:
    return list(slots_of_names(catalogue, case.expected + case.any_of).values())


def reference_to(catalogue: DraftedCatalogue, slot: int) -> str:
    """How a case should name the tool: by its original name, so that the case also holds without the drafts."""
    key = catalogue.key(slot)
    is_new = slot in catalogue.added
    name = catalogue.tool(slot).name if is_new else key.name
    others = len(catalogue.base.matching(name))
    if not is_new:
        others -= 1
    return f"{key.source}/{name}" if others else name


def why_not_found(catalogue: DraftedCatalogue, reference: str) -> str:
    if slots := matching(catalogue, reference):
        try:
            only_match(reference, range(len(slots)), [catalogue.tool(slot) for slot in slots])
        except ToolsiftError as error:
            return str(error)
    base = catalogue.base
    name = reference.rpartition("/")[2]
    # The search over every name is slow, so it is kept across drafts.
    hint = base.derived(("nearest name", name), lambda: did_you_mean(name, base.slots_by_name))
    hint = hint or did_you_mean(name, (draft.tool.name for draft in catalogue.shipping_by_slot.values()))
    return f"No tool is called {reference}.{hint}"


def searches_for(profile: Profile, searches: Iterable[str]) -> list[str]:
    """Those that a host would rank. With none, it is given the prompt."""
    if profile.expects != "keywords":
        return []
    return [search for search in searches if could_be_written_on(profile, search)]


def texts_to_rank(case: Case, profile: Profile) -> list[str]:
    return searches_for(profile, case.queries) or [case.prompt]


class CaseRankings:
    """A case's ranking for each of its texts. A tool is sent if any sends it, and has its best rank in any."""

    __slots__ = ("selections", "sent")

    def __init__(self, ranker: Ranker, case: Case, top: int | None) -> None:
        self.selections = [ranker.select(text, top) for text in texts_to_rank(case, ranker.profile)]
        self.sent = self.selections[0].sent if len(self.selections) == 1 else self.within(None)

    def within(self, top: int | None) -> list[int]:
        """What would be sent with a smaller K, best first."""
        rows = zip_longest(*(selection.sent[:top] for selection in self.selections))
        return list(dict.fromkeys(slot for row in rows for slot in row if slot is not None))

    def is_sent(self, slot: int) -> bool:
        return slot in self.sent or self.is_up_front(slot)

    def is_up_front(self, slot: int) -> bool:
        return slot in self.selections[0].up_front

    def is_out_of_reach(self, slot: int) -> bool:
        """Whether no search at all could send the tool."""
        selection = self.selections[0]
        return slot in selection.catalogue.removed or bool(selection.why_dropped(slot))

    @property
    def fallback(self) -> Selection | None:
        """The search after which the host sends everything, if there is one."""
        for selection in self.selections:
            if selection.fallback:
                return selection
        return None

    def best(self, slot: int) -> tuple[int | None, Selection]:
        """The tool's best rank, and the search that gives it."""
        best_rank = None
        best_selection = self.selections[0]
        for selection in self.selections:
            rank = selection.sent.index(slot) + 1 if slot in selection.sent else selection.rank(slot)
            if rank and (best_rank is None or rank < best_rank):
                best_rank = rank
                best_selection = selection
        return best_rank, best_selection

    def rank(self, slot: int) -> int | None:
        return self.best(slot)[0]

    def place(self, slot: int) -> float:
        """To compare tools by, the lowest first. One that is sent up front comes before any that must be found."""
        return 0 if self.is_up_front(slot) else self.rank(slot) or math.inf


class _UnmetCondition(NamedTuple):
    """One thing that a case asks for and does not get: the case's field, and the tool at fault."""

    field: Literal["expected", "any_of", "never", "outranks", "must_be_first"]
    slot: int
    # Of a pair, the tool that should have lost.
    rival: int = -1


def _best_ranked(rankings: CaseRankings, slots: list[int]) -> int:
    if len(slots) == 1:
        return slots[0]
    return min(slots, key=rankings.place)


def _unmet_conditions(case: Case, slots: Mapping[str, int], rankings: CaseRankings) -> list[_UnmetCondition]:
    is_sent = rankings.is_sent
    unmet = [_UnmetCondition("expected", slots[name]) for name in case.expected if not is_sent(slots[name])]
    if case.any_of and not any(is_sent(slots[name]) for name in case.any_of):
        # A removed tool comes last, since no fallback can send it.
        removed = rankings.selections[0].catalogue.removed
        choices = sorted((slots[name] for name in case.any_of), key=lambda slot: slot in removed)
        unmet.append(_UnmetCondition("any_of", _best_ranked(rankings, choices)))
    if case.must_be_first and not unmet and (wanted := [slots[name] for name in case.expected + case.any_of]):
        best = _best_ranked(rankings, wanted)
        if rankings.place(best) > 1:
            unmet.append(_UnmetCondition("must_be_first", best))
    for name in case.never:
        fallback = rankings.fallback
        if is_sent(slots[name]) or (fallback and slots[name] not in fallback.catalogue.removed):
            unmet.append(_UnmetCondition("never", slots[name]))
    for winner, loser in case.outranks:
        if rankings.place(slots[loser]) <= rankings.place(slots[winner]):
            unmet.append(_UnmetCondition("outranks", slots[winner], slots[loser]))
    return unmet


def _passes_by_fallback(unmet: list[_UnmetCondition], rankings: CaseRankings) -> bool:
    """Whether the host sends everything, and all that the case lacks is tools that this would send."""
    fallback = rankings.fallback
    if fallback is None:
        return False
    removed = fallback.catalogue.removed
    return all(each.field in ("expected", "any_of") and each.slot not in removed for each in unmet)


def _is_unconfirmed(case: Case, unmet: list[_UnmetCondition], rankings: CaseRankings) -> bool:
    """Whether the prompt stood in for a search, and a real search might meet all that is unmet."""
    profile = rankings.selections[0].profile
    if profile.expects != "keywords" or searches_for(profile, case.queries):
        return False
    return all(_depends_on_the_search(each, rankings) for each in unmet)


def _depends_on_the_search(condition: _UnmetCondition, rankings: CaseRankings) -> bool:
    if condition.field == "never":
        return not rankings.is_up_front(condition.slot)
    return not (rankings.is_out_of_reach(condition.slot) or rankings.is_up_front(condition.rival))


def _weakest(case: Case, slots: Mapping[str, int], rankings: CaseRankings) -> int | None:
    """Of the tools that the case needs, the one that ranks worst."""
    needed = [slots[name] for name in case.expected if name in slots]
    if choices := [slots[name] for name in case.any_of if name in slots]:
        needed.append(_best_ranked(rankings, choices))
    if len(needed) == 1:
        return needed[0]
    return max(needed, key=rankings.place, default=None)


def _thinness(rankings: CaseRankings, slot: int | None) -> str:
    """Of a tool that is sent, a clause if little would push it out."""
    if slot is None or rankings.is_up_front(slot):
        return ""
    rank, selection = rankings.best(slot)
    if rank is None or len(selection.sent) != selection.top:
        return ""
    if rank > 1 and rank > selection.top * _THIN_SHARE:
        return f"{ordinal(rank)} of {selection.top:,}"
    score = selection.scores[slot]
    if score == selection.scores[selection.sent[-1]]:
        first_cut = selection.ranked[selection.top : selection.top + 1]
        if len(first_cut) and selection.scores[first_cut[0]] == score:
            return f"{ordinal(rank)} of {selection.top:,}, level with a tool below the cut"
    return ""


def _reason_for_tool(case: Case, rankings: CaseRankings, slot: int) -> str:
    _, selection = rankings.best(slot)
    text = selection.query.prompt
    search = "" if text == case.prompt else f", for the search {quoted(shortened(text))}"
    return f"{selection.catalogue.tool(slot).name}{search}: {reason_for(selection, slot)}"


def _describe_condition(condition: _UnmetCondition, case: Case, rankings: CaseRankings) -> str:
    tool = rankings.selections[0].catalogue.tool
    name = tool(condition.slot).name
    match condition.field:
        case "expected":
            return _reason_for_tool(case, rankings, condition.slot)
        case "any_of":
            return f"None of {joined(case.any_of, 'or')} is sent. {_reason_for_tool(case, rankings, condition.slot)}"
        case "must_be_first":
            leader = tool(rankings.best(condition.slot)[1].sent[0]).name
            return f"{name} must come first, but it {_place(rankings, condition.slot)}, and {leader} is first."
        case "never":
            if not rankings.is_sent(condition.slot) and (fallback := rankings.fallback):
                return f"{name} must never be sent, but the host sends everything. {fallback_warning(fallback)}".strip()
            return f"{name} must never be sent, but it {_place(rankings, condition.slot)}."
        case "outranks":
            rival = tool(condition.rival).name
            own = _place(rankings, condition.slot)
            other = _place(rankings, condition.rival)
            return f"{name} must outrank {rival}, but it {own} and {rival} {other}."


def _place(rankings: CaseRankings, slot: int) -> str:
    if rankings.is_up_front(slot):
        return "is always loaded"
    rank = rankings.rank(slot)
    return f"is {ordinal(rank)}" if rank else "has no rank"


class Status(Enum):
    """Whether a case passed. The values are those of `check --json`."""

    PASSED = "passed"
    FAILED = "failed"
    # Passes only because the host would send everything, which does not count.
    FALLBACK = "fallback"
    # Expects no tool, or none has been chosen yet.
    LIVE_ONLY = "live-only"


@dataclass
class CaseResult:
    """What became of one case under one ranker. `judge` makes it."""

    status: Status
    # The prompt or search to open in the explorer, and the tool to explain there.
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
    # It failed on a host that ranks searches, with the prompt in place of one. A user might never see that failure.
    unconfirmed: bool = False
    # The field of the case that is not met, or the first of several.
    unmet: str = ""
    # The rank of the needed tool that ranks worst: 0 if that is sent up front, and infinite if it has none.
    worst_place: float = math.inf
    # Of a pass that little would break, a clause such as "12th of 12".
    thinness: str = ""
    # It names no tool only because the author has not chosen one yet.
    needs_tool: bool = False

    @property
    def label(self) -> str:
        """One word for the outcome."""
        return "unconfirmed" if self.unconfirmed else self.status.value

    @property
    def passed(self) -> bool:
        return self.status is Status.PASSED

    @property
    def first(self) -> int | None:
        return self.sent[0] if self.sent else None

    @cached_property
    def reason(self) -> str:
        sentences = [self.explain()]
        if self.unconfirmed:
            sentences.insert(0, UNCONFIRMED)
        if self.thinness:
            sentences.append(f"The pass is thin: {self.thinness}, so a small change could break it.")
        return " ".join(sentences)


def judge(ranker: Ranker, case: Case, top: int | None = None) -> CaseResult:
    """A case's own `top` comes before the one given."""
    names = _tools_named_in(case)
    if not names:
        why = partial(str, _NEEDS_TOOL if case.needs_tool else _LIVE_ONLY)
        return CaseResult(Status.LIVE_ONLY, texts_to_rank(case, ranker.profile)[0], why, needs_tool=case.needs_tool)
    try:
        rankings = CaseRankings(ranker, case, case.top or top)
    except ToolsiftError as error:
        return CaseResult(Status.FAILED, "", partial(str, str(error)))
    slots = slots_of_names(ranker.catalogue, names)
    wanted = [slots[name] for name in case.expected + case.any_of if name in slots]
    rank = None
    selection = rankings.selections[0]
    slot = next(iter(slots.values()), None)
    if wanted:
        slot = _best_ranked(rankings, wanted)
        rank, selection = rankings.best(slot)
    elif slot is not None:
        _, selection = rankings.best(slot)
    status = Status.PASSED
    unconfirmed = False
    unmet = []
    if len(slots) < len(set(names)):
        status = Status.FAILED
    elif unmet := _unmet_conditions(case, slots, rankings):
        status = Status.FALLBACK if _passes_by_fallback(unmet, rankings) else Status.FAILED
        unconfirmed = status is Status.FAILED and _is_unconfirmed(case, unmet, rankings)
        if unmet[0].slot != slot:
            slot = unmet[0].slot
            _, selection = rankings.best(slot)
    weakest = _weakest(case, slots, rankings)
    return CaseResult(
        status,
        selection.query.prompt,
        # The reason ranks again when it is asked for: keeping each case's scores would take far too much memory.
        explain=partial(_reason, ranker, case, top),
        slot=slot,
        rank=rank,
        sent=rankings.sent,
        wanted=wanted,
        recall=recall_of(case, slots, [*rankings.sent, *filter(rankings.is_up_front, wanted)]),
        unconfirmed=unconfirmed,
        unmet=unmet[0].field if unmet else "",
        worst_place=math.inf if weakest is None else rankings.place(weakest),
        thinness=_thinness(rankings, weakest) if status is Status.PASSED else "",
    )


def recall_of(case: Case, slots: dict[str, int], sent: Sequence[int]) -> float:
    """Each expected tool counts once, and so does the whole of `any_of`."""
    found = [slots.get(name) in sent for name in case.expected]
    if case.any_of:
        found.append(any(slots.get(name) in sent for name in case.any_of))
    return sum(found) / len(found) if found else 0.0


def _reason(ranker: Ranker, case: Case, top: int | None) -> str:
    names = dict.fromkeys(_tools_named_in(case))
    slots = slots_of_names(ranker.catalogue, names)
    if missing := [name for name in names if name not in slots]:
        return " ".join(why_not_found(ranker.catalogue, name) for name in missing)
    rankings = CaseRankings(ranker, case, case.top or top)
    if unmet := _unmet_conditions(case, slots, rankings):
        sentences = [_describe_condition(condition, case, rankings) for condition in unmet]
        if _passes_by_fallback(unmet, rankings) and (fallback := rankings.fallback):
            sentences = [
                "It is sent only because the host sends every tool, which is no pass.",
                fallback_warning(fallback),
                *sentences,
            ]
    else:
        sent = [slots[name] for name in case.expected + case.any_of if rankings.is_sent(slots[name])]
        sentences = [_reason_for_tool(case, rankings, slot) for slot in dict.fromkeys(sent)]
        sentences += [f"{name} is not sent." for name in case.never]
        sentences += [f"{winner} outranks {loser}." for winner, loser in case.outranks]
    if ranker.profile.expects == "keywords" and len(searches_for(ranker.profile, case.queries)) < len(case.queries):
        sentences.append(_SELECT_SET_ASIDE)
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
    def unconfirmed(self) -> int:
        return sum(result.unconfirmed for result in self.by_case)

    @cached_property
    def live_only(self) -> int:
        return self.count(Status.LIVE_ONLY)

    @cached_property
    def metrics(self) -> Metrics:
        scored = [each for case, each in zip(self.cases, self.by_case, strict=True) if case.expected or case.any_of]
        if not scored:
            return Metrics()
        # A rank below the cut counts for nothing.
        ranks = [1 if each.worst_place == 0 else each.rank for each in scored if each.recall]
        return Metrics(
            hit_at_1=ranks.count(1) / len(scored),
            recall_at_k=sum(each.recall for each in scored) / len(scored),
            mrr=sum(1 / rank for rank in ranks if rank) / len(scored),
        )
