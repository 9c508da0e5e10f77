"""The ways in which a ranking can fall short of a case, and their wording."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from toolsift.ranking.reasons import fallback_warning, reason_for
from toolsift.suite.case import Case
from toolsift.suite.searches import Searches
from toolsift.text.wording import joined, ordinal, quoted, shortened


class Fault(NamedTuple):
    field: Literal["expected", "any_of", "never", "outranks"]
    slot: int
    # Of a pair, the tool that should have lost.
    rival: int = -1


def closest(searches: Searches, slots: list[int]) -> int:
    return slots[0] if len(slots) == 1 else min(slots, key=lambda slot: searches.best(slot)[0] or float("inf"))


def faults_of(case: Case, slots: Mapping[str, int], searches: Searches) -> list[Fault]:
    sent = searches.sent
    faults = [Fault("expected", slots[name]) for name in case.expected if slots[name] not in sent]
    if case.any_of and not any(slots[name] in sent for name in case.any_of):
        # A removed tool comes last, since no fallback can send it.
        removed = searches.selections[0].catalogue.removed
        choices = sorted((slots[name] for name in case.any_of), key=removed.__contains__)
        faults.append(Fault("any_of", closest(searches, choices)))
    for name in case.never:
        fallback = searches.fallback
        if slots[name] in sent or (fallback and slots[name] not in fallback.catalogue.removed):
            faults.append(Fault("never", slots[name]))
    for winner, loser in case.outranks:
        won, lost = searches.best(slots[winner])[0], searches.best(slots[loser])[0]
        if won is None or (lost is not None and lost <= won):
            faults.append(Fault("outranks", slots[winner], slots[loser]))
    return faults


def is_hidden_by_fallback(faults: list[Fault], searches: Searches) -> bool:
    fallback = searches.fallback
    return fallback is not None and all(
        fault.field in ("expected", "any_of") and fault.slot not in fallback.catalogue.removed for fault in faults
    )


def fate(case: Case, searches: Searches, slot: int) -> str:
    selection = searches.best(slot)[1]
    text = selection.query.prompt
    query = "" if text == case.prompt else f", for the query {quoted(shortened(text))}"
    return f"{selection.catalogue.tool(slot).name}{query}: {reason_for(selection, slot)}"


def worded(fault: Fault, case: Case, searches: Searches) -> str:
    tool = searches.selections[0].catalogue.tool
    name = tool(fault.slot).name
    match fault.field:
        case "expected":
            return fate(case, searches, fault.slot)
        case "any_of":
            return f"None of {joined(case.any_of, 'or')} is sent. {fate(case, searches, fault.slot)}"
        case "never":
            if fault.slot not in searches.sent and (fallback := searches.fallback):
                return f"{name} must never be sent, but the host sends everything. {fallback_warning(fallback)}".strip()
            return f"{name} must never be sent, but it {_place(searches, fault.slot)}."
        case "outranks":
            rival = tool(fault.rival).name
            own, other = _place(searches, fault.slot), _place(searches, fault.rival)
            return f"{name} must outrank {rival}, but it {own} and {rival} {other}."


def _place(searches: Searches, slot: int) -> str:
    rank = searches.best(slot)[0]
    return f"is {ordinal(rank)}" if rank else "has no rank"
