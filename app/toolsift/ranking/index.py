"""The index as a profile sees it, with drafts laid over the catalogue's postings."""

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.tool import Tool
from toolsift.ranking.analysis import analyser_for
from toolsift.ranking.arrays import Floats, Ints, Mask, patched
from toolsift.ranking.fields import FIELDS, Context
from toolsift.ranking.postings import Counts, Postings
from toolsift.ranking.profile import FieldName, Profile

# From each term of one tool to its count in each field.
Document = dict[str, list[int]]
_NO_SHARES: tuple[Ints, Floats] = (np.zeros(0, np.intp), np.zeros(0))


class Weighting(NamedTuple):
    """Turns rows of counts by field into one number each. It may not look beyond the row."""

    key: Hashable
    formula: Callable[[Counts, Floats], Floats]
    field_weights: Floats

    def of(self, counts: Counts) -> Floats:
        return self.formula(counts, self.field_weights)


class Index:
    """An edit costs only the analysis of the edited tool, yet every answer is that of a rebuild."""

    def __init__(self, catalogue: DraftedCatalogue, profile: Profile, weighting: Weighting) -> None:
        self.catalogue = catalogue
        self.analyser = analyser_for(profile.text)
        self.fields: tuple[FieldName, ...] = tuple(profile.fields)
        self._weighting = weighting
        # A field that weighs nothing is not read at all. Its postings stay, to be shared with other weights.
        self._has_unread_field = not all(profile.fields.values())
        self._registered_name = profile.registered_name
        # All that decides what the postings hold. Profiles that agree on it share them.
        self.recipe = recipe = (profile.text, self.fields, profile.registered_name)
        base = catalogue.base
        self._postings = base.derived(("postings", recipe), self._build)
        self._documents: WeakKeyDictionary[Tool, Document] = base.derived(("documents", recipe), WeakKeyDictionary)
        self._weights, self._lengths = self._base_weights(base.derived(("weights", recipe), dict))
        self._patched: dict[str, tuple[Ints, Floats]] = {}
        self._name_shares: dict[str, tuple[Ints, Floats]] = {}
        self._drafted = {
            slot: {} if draft.removed else self.document(draft.tool) for slot, draft in catalogue.changes.items()
        }

    def _build(self) -> Postings:
        base = self.catalogue.base
        contexts = [context for each in base.sources for context in [self._context(each.name)] * len(each.tools)]
        return Postings(self.analyser, [map(FIELDS[name].text, base, contexts) for name in self.fields], len(base))

    def _context(self, source_name: str) -> Context:
        source = self.catalogue.base.source(source_name)
        return Context(self._registered_name, source.instructions if source else "")

    def _base_weights(self, kept: dict[Hashable, tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
        if self._weighting.key not in kept:
            if len(kept) > 2:  # Trying weight after weight must not keep an array for each.
                kept.clear()
            kept[self._weighting.key] = (
                self._weighting.of(self._postings.counts),
                self._weighting.of(self._postings.lengths),
            )
        return kept[self._weighting.key]

    def text(self, tool: Tool, field: FieldName) -> str:
        return FIELDS[field].text(tool, self._context(tool.source))

    def document(self, tool: Tool) -> Document:
        if (document := self._documents.get(tool)) is None:
            document = {}
            for column, field in enumerate(self.fields):
                for term in self.analyser.terms(self.text(tool, field)):
                    document.setdefault(term, [0] * len(self.fields))[column] += 1
            self._documents[tool] = document
        return document

    def postings(self, term: str) -> tuple[Ints, Floats]:
        """The slots that hold the term, each once and in no promised order, and its weight in each."""
        if self._drafted and term in self._patched:
            return self._patched[term]
        rows = self._postings.rows(term)
        slots, weights = self._postings.slots[rows], self._weights[rows]
        if self._has_unread_field:
            slots, weights = slots[weights > 0], weights[weights > 0]
        if not self._drafted:
            return slots, weights
        kept = self._undrafted[slots]
        slots, weights = slots[kept], weights[kept]
        drafted = {slot: counts for slot in self._drafted if (counts := self.counts(term, slot))}
        if drafted:
            slots = np.append(slots, list(drafted))
            weights = np.append(weights, self._weighting.of(np.array(list(drafted.values()), np.uint32)))
        self._patched[term] = slots, weights
        return slots, weights

    def name_shares(self, term: str) -> tuple[Ints, Floats]:
        """The slots whose name holds the term, and the share of each name that it makes up."""
        if (kept := self._name_shares.get(term)) is not None:
            return kept
        if "name" not in self.fields or not self.tools_with(term):
            return _NO_SHARES
        column, rows = self.fields.index("name"), self._postings.rows(term)
        slots, counts = self._postings.slots[rows], self._postings.counts[rows, column]
        held = (counts > 0) & self._undrafted[slots]
        slots = slots[held]
        shares = counts[held] / self._postings.lengths[slots, column]
        for row, (slot, document) in enumerate(self._drafted.items()):
            if term in document and (count := document[term][column]):
                slots, shares = np.append(slots, slot), np.append(shares, count / self._drafted_lengths[row, column])
        self._name_shares[term] = slots, shares
        return slots, shares

    def tools_with(self, term: str) -> int:
        return len(self.postings(term)[0])

    def counts(self, term: str, slot: int) -> list[int] | None:
        """How often each field of one tool holds the term, or None if none that is read does."""
        counts = self._counts(term, slot)
        if counts and self._has_unread_field and not np.dot(counts, self._weighting.field_weights):
            return None
        return counts

    def _counts(self, term: str, slot: int) -> list[int] | None:
        if slot in self._drafted:
            return self._drafted[slot].get(term)
        rows = self._postings.rows(term)
        row = rows.start + int(self._postings.slots[rows].searchsorted(slot))
        if row == rows.stop or self._postings.slots[row] != slot:
            return None
        counts: list[int] = self._postings.counts[row].tolist()
        return counts

    @cached_property
    def _drafted_lengths(self) -> Counts:
        counts = np.zeros((len(self._drafted), len(self.fields)), np.uint32)
        for row, document in enumerate(self._drafted.values()):
            counts[row] = np.sum(list(document.values()), axis=0)
        return counts

    @cached_property
    def weighted_lengths(self) -> Floats:
        """Each tool's length, with the terms of its fields weighed as a single term's counts are."""
        drafted = dict(zip(self._drafted, self._weighting.of(self._drafted_lengths), strict=True))
        return patched(self._lengths, self.catalogue.slots, drafted)

    @cached_property
    def field_lengths(self) -> Ints:
        """How many terms each field has over all tools. Whole numbers, so no order of edits rounds them."""
        base = self._postings.lengths
        replaced = base[[slot for slot in self._drafted if slot < len(base)]].sum(axis=0, dtype=np.intp)
        return np.asarray(self._postings.field_lengths - replaced + self._drafted_lengths.sum(axis=0, dtype=np.intp))

    @cached_property
    def _undrafted(self) -> Mask:
        mask = np.ones(self.catalogue.slots, bool)
        mask[list(self._drafted)] = False
        return mask
