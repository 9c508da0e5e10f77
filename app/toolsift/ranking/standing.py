"""Where a tool stands beside others: its own source's tools, and any one rival."""

from typing import NamedTuple

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.ranking.ranker import Ranker
from toolsift.ranking.selection import Selection, Stage
from toolsift.text.wording import ordinal


def place(selection: Selection, slot: int) -> str:
    rank = selection.rank(slot)
    return ordinal(rank) if rank else selection.stage(slot).label.lower()


def alone(selection: Selection, slot: int) -> tuple[Selection, int]:
    """The same prompt with only the tool's own source, where words are rare or common in another way."""
    catalogue, key = selection.catalogue, selection.catalogue.key(slot)
    source = catalogue.base.source(key.source)
    if len(catalogue.base.sources) == 1 or source is None or selection.stage(slot) is Stage.REMOVED:
        return selection, slot
    own = DraftedCatalogue(
        catalogue.base.derived(("alone", source.name), lambda: Catalogue([source])), catalogue.drafts
    )
    own_slot = own.slot(key)
    assert own_slot is not None
    return Ranker(own, selection.profile, selection.queue).select(selection.query.prompt, selection.top), own_slot


class Difference(NamedTuple):
    label: str
    series: int
    first: float
    second: float


def margin(selection: Selection, first: int, second: int) -> list[Difference]:
    """What each of two tools gets from each word, the widest difference first."""
    values: dict[tuple[str, int], list[float]] = {}
    for side, slot in enumerate((first, second)):
        for part in selection.explain(slot).children:
            by_word = part.operator == "sum" and part.label != "verb"
            pieces = [(f"{each.label} in the {part.label}", each.value) for each in part.children if by_word]
            for label, value in pieces if by_word else [(part.label, part.value)]:
                values.setdefault((label, part.series or 0), [0.0, 0.0])[side] += value
    differences = [Difference(*key, *pair) for key, pair in values.items() if any(pair)]
    return sorted(differences, key=lambda each: 0 if each.first == each.second else -abs(each.first - each.second))
