"""Finds the tools that a case names."""

from toolsift.catalogue.catalogue import only_match
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.errors import ToolsiftError
from toolsift.suite.case import Case
from toolsift.text.wording import did_you_mean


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
