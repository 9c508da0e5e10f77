"""Tools that a model would mix up."""

from collections.abc import Iterator
from typing import Any

from toolsift.catalogue.tool import Tool
from toolsift.lint.neighbourhood import LookUp, NeighbourRule, Notes
from toolsift.lint.rule import Violation
from toolsift.lint.twins import Gist, gist, headings, likeness, own_words
from toolsift.text.wording import joined, quoted


def _notes(tool: Tool) -> Notes:
    own = gist(tool)
    return dict.fromkeys(headings(own), own)


def _check(tool: Tool, notes: Notes, look_up: LookUp) -> Iterator[Violation]:
    if not notes:
        return
    own: Gist = next(iter(notes.values()))
    seen, twins = set(), []
    for heading in notes:
        for each in look_up(heading):
            if each.slot not in seen:
                seen.add(each.slot)
                if share := likeness(own, each.note):
                    twins.append((not _is_grave(own, each.note, share), -share, each))
        # One finding needs one twin, so copies cost little more than strangers.
        if twins and not min(twins)[0]:
            break
    if twins:
        mild, _, twin = min(twins)
        yield Violation(_message(own, twin.note), severity="advice" if mild else None, related=twin.key)


def _is_grave(own: Gist, twin: Gist, share: float) -> bool:
    """Hosts show which server a tool is from, and a name and a text that both differ give a model enough."""
    if own.source != twin.source:
        return False
    return share == 1 or set(own.name_senses) == set(twin.name_senses)


def _message(own: Gist, twin: Gist) -> str:
    name = twin.name if own.source == twin.source else f"{twin.source}/{twin.name}"
    apart = []
    if mine := own_words(own, twin):
        apart.append(f"only this one says {joined(map(quoted, mine), most=4)}")
    if theirs := own_words(twin, own):
        apart.append(f"only that one says {joined(map(quoted, theirs), most=4)}")
    if apart:
        return f"Reads almost the same as {name}: {'; '.join(apart)}."
    if own.name_senses != twin.name_senses:
        apart.append("their names")
    if own.source != twin.source:
        apart.append("their sources")
    if inputs := sorted(set(own.inputs).symmetric_difference(twin.inputs)):
        apart.append(f"their inputs ({joined(inputs, most=4)})")
    return f"Says the same as {name}. {f'Only {joined(apart)} tell' if apart else 'Nothing tells'} them apart."


def _tool(name: str, description: str) -> dict[str, Any]:
    return {"name": name, "description": description, "inputSchema": {"type": "object"}}


NEAR_TWIN = NeighbourRule(
    id="near-twin",
    severity="warning",
    title="Another tool reads the same",
    why="A model chooses between tools by what they say. When two say the same, it guesses.",
    remedy="Say in each what only it does and when to prefer it, or merge the two.",
    good=[
        _tool("list_open_invoices", "Lists the open invoices of a supplier, newest first, with amounts and dates."),
        _tool("list_paid_invoices", "Lists the paid invoices of a supplier, newest first, with amounts and dates."),
    ],
    bad=[
        _tool("get_invoice", "Gets an invoice by its number."),
        _tool("fetch_invoice", "Fetches the invoice with a given number."),
    ],
    notes=_notes,
    check=_check,
)
