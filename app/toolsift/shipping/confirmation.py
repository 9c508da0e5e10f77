"""Compares what a restarted server says with what was written into its code."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.delta import same_but_for_wrapping
from toolsift.catalogue.source import LocalServer, Source
from toolsift.catalogue.tool import ToolKey
from toolsift.code.fields import texts_of
from toolsift.shipping.patch import CodePatch
from toolsift.text.wording import plural


class Difference(NamedTuple):
    """A text that the server does not give as expected. `served` is None if it no longer has the tool or the field."""

    label: str
    expected: str
    served: str | None
    is_still_original: bool = False


@dataclass(frozen=True)
class Confirmation:
    """One server's answer after a change to its code."""

    source: Source
    arrived: int
    missed: Sequence[Difference]
    # Texts that no draft was for, and that the author did not agree to change.
    unexpected: Sequence[Difference]
    # Of the edits that were left to the author, the tool and the field of those that it now says.
    made_by_hand: Sequence[tuple[ToolKey, str]]

    @classmethod
    def of(cls, before: Source, after: Source, patch: CodePatch) -> "Confirmation":
        was, now = _texts(before), _texts(after.renamed(before.name))
        edits = {(each.key, each.field): each for each in patch.placed if each.key.source == before.name}
        missed = [
            Difference(edit.label, edit.draft, now.get(at), now.get(at) == edit.original)
            for at, edit in edits.items()
            if now.get(at) == edit.original or not same_but_for_wrapping(now.get(at), edit.draft)
        ]
        left = {(each.key, each.field): each for each in patch.rest}
        by_hand = [at for at, edit in left.items() if at in now and same_but_for_wrapping(now[at], edit.draft)]
        expected = {*edits, *patch.sharers, *by_hand}
        unexpected = [
            Difference(f"{key.name}: {field}", text, now.get((key, field)))
            for (key, field), text in was.items()
            if (key, field) not in expected and now.get((key, field), "") != text
        ]
        return cls(before, len(edits) - len(missed), missed, unexpected, by_hand)

    @property
    def holds(self) -> bool:
        return not (self.missed or self.unexpected)

    @property
    def has_changed(self) -> bool:
        """Whether any of the edited texts has."""
        return bool(self.arrived) or not all(each.is_still_original for each in self.missed)

    @property
    def altered(self) -> Sequence[Difference]:
        """The misses worth showing: none where the server has not changed at all, which the summary says better."""
        return self.missed if self.has_changed else ()

    @property
    def summary(self) -> str:
        name, total = self.source.name, self.arrived + len(self.missed)
        if self.holds:
            return f"Confirmed: {name} now says what was drafted."
        if not self.missed:
            sentence = f"Not confirmed: {name} says what was drafted, but that is not all."
        elif not self.has_changed:
            is_local = isinstance(self.source.address, LocalServer)
            remedy = (
                "If it runs from a build or an installed copy, build or install it"
                if is_local
                else "Restart or deploy it"
            )
            sentence = f"Not confirmed: {name} still says what it said before. {remedy}, and check again."
        else:
            sentence = f"Not confirmed: {name} says {self.arrived:,} of the {plural(total, 'drafted text')}."
        if self.unexpected:
            return f"{sentence} {plural(len(self.unexpected), 'other text has', 'other texts have')} changed too."
        return sentence


def _texts(source: Source) -> dict[tuple[ToolKey, str], str]:
    catalogue = Catalogue([source])
    return {
        (catalogue.key(slot), field): text
        for slot, tool in enumerate(catalogue.tools)
        for field, text in texts_of(tool).items()
    }
