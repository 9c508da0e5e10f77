"""The inverted index of a catalogue, and the drafts laid over it."""

import logging
from abc import ABC, abstractmethod
from array import array
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import cached_property
from itertools import count
from time import perf_counter
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from toolsift.catalogue.tool import Tool
from toolsift.ranking.analysis import Analyser, Token, analyser_for
from toolsift.ranking.arrays import Floats, Ints, patched
from toolsift.ranking.fields import FIELDS, LoadedTool
from toolsift.ranking.profile import FieldName, Profile
from toolsift.ranking.registration import Registration
from toolsift.ranking.registry import Registry

Counts = NDArray[np.uint32]
log = logging.getLogger(__name__)

# From each term of one tool to its count in each field.
Document = dict[str, list[int]]
_WEIGHTINGS_KEPT = 3
# Up to this many runs of rows are joined sooner one by one.
_FEW_TERMS = 16
_NO_SHARES: tuple[Ints, Floats] = (np.zeros(0, np.intp), np.zeros(0))


class Postings:
    """The inverted index of an undrafted catalogue: raw counts, built once and never changed.

    Each term has a run of rows: the slots that hold it, ascending, and its count in each field.
    """

    def __init__(self, analyser: Analyser, fields: Sequence[Iterable[str]], size: int) -> None:
        word_ids: defaultdict[str, int] = defaultdict(count().__next__)
        occurrences = [_occurrences(analyser, texts, word_ids) for texts in fields]

        # A stop word's term is empty, and its id is -1.
        term_ids: defaultdict[str, int] = defaultdict(count().__next__, {"": -1})
        term_of_word = np.array([term_ids[term] for term in analyser.normalised(list(word_ids))], np.intc)
        del term_ids[""]
        self._term_ids = dict(term_ids)

        self.lengths: Counts = np.zeros((size, len(fields)), np.uint32)
        # A field at a time, so that little more than the result is ever in memory.
        by_field = [
            self._count_field(field, term_of_word[words], sizes) for field, (words, sizes) in enumerate(occurrences)
        ]
        self.field_lengths: Ints = self.lengths.sum(axis=0, dtype=np.intp)
        # Each field's are in order already, which this kind of sort makes use of.
        pairs = np.sort(np.concatenate([own_pairs for own_pairs, _ in by_field]), kind="stable")
        pairs = pairs[np.diff(pairs, prepend=-1) > 0]
        self.counts: Counts = np.zeros((len(pairs), len(fields)), np.uint32)
        for field, (own_pairs, repeats) in enumerate(by_field):
            self.counts[pairs.searchsorted(own_pairs), field] = repeats
        self.slots: Ints = pairs % max(size, 1)
        self._starts: list[int] = pairs.searchsorted(np.arange(len(term_ids) + 1) * size).tolist()

    def _count_field(self, field: int, terms: NDArray[np.intc], sizes: list[int]) -> tuple[Ints, Counts]:
        """Each term and slot that go together, packed into one number and sorted, and how often they do."""
        size = len(self.lengths)
        kept = terms >= 0
        slots = np.arange(size, dtype=np.intc).repeat(sizes)[kept]
        self.lengths[:, field] = np.bincount(slots, minlength=size)
        pairs = np.multiply(terms[kept], size, dtype=np.intp)
        pairs += slots
        pairs.sort()
        starts = np.diff(pairs, prepend=-1).nonzero()[0]
        return pairs[starts], np.diff(starts, append=len(pairs)).astype(np.uint32)

    @property
    def terms(self) -> Collection[str]:
        return self._term_ids

    def rows(self, term: str) -> slice:
        term_id = self._term_ids.get(term)
        return slice(0, 0) if term_id is None else slice(self._starts[term_id], self._starts[term_id + 1])

    @cached_property
    def longest_term(self) -> int:
        return max(map(len, self._term_ids), default=0)

    @cached_property
    def _start_array(self) -> Ints:
        return np.array(self._starts, np.intp)

    def slots_with_any(self, term_ids: Ints) -> Ints:
        """With repeats. A term's id is its position in `terms`."""
        if len(term_ids) <= _FEW_TERMS:
            runs = [self.slots[self._starts[each] : self._starts[each + 1]] for each in term_ids.tolist()]
            return np.concatenate(runs) if runs else term_ids
        starts = self._start_array[term_ids]
        sizes = self._start_array[term_ids + 1] - starts
        ends = sizes.cumsum()
        rows: Ints = np.arange(ends[-1]) + (starts - ends + sizes).repeat(sizes)
        return self.slots[rows]


def _occurrences(
    analyser: Analyser, texts: Iterable[str], word_ids: dict[str, int]
) -> tuple[NDArray[np.intc], list[int]]:
    """Every word in one field, and how many of them each slot has."""
    ids = array("i")
    sizes = []
    for text in texts:
        words = analyser.words(text) if text else ()
        ids.fromlist(list(map(word_ids.__getitem__, words)))
        sizes.append(len(words))
    return np.array(ids, np.intc), sizes


class Weighting(NamedTuple):
    """Turns rows of counts by field into one number each. It may not look beyond the row."""

    key: Hashable
    formula: Callable[[Counts, Floats], Floats]
    field_weights: Floats

    def of(self, counts: Counts) -> Floats:
        return self.formula(counts, self.field_weights)


class ToolIndex(ABC):
    """Says which of the tools that a host searches match a term, with the drafts laid over. Each Scorer has one.

    An edit costs only the analysis of the edited tool, yet every answer is that of a rebuild.
    """

    def __init__(self, registry: Registry, profile: Profile) -> None:
        self.registry = registry
        self.catalogue = registry.catalogue
        self.analyser = analyser_for(profile.text)
        self.fields: tuple[FieldName, ...] = tuple(profile.fields)

    def text(self, slot: int, field: FieldName) -> str:
        """Empty for a tool that is not searched."""
        if not self.registry.is_searched[slot]:
            return ""
        tool = self.catalogue.tool(slot)
        source = self.catalogue.base.source(tool.source)
        instructions = source.instructions if source else ""
        return FIELDS[field].text(LoadedTool(tool, self.registry[slot], self.registry.rules, instructions))

    def original_texts(self, field: FieldName) -> list[str]:
        """The field of each tool before any draft."""
        base = self.catalogue.base
        text = FIELDS[field].text
        rules = self.registry.rules
        instructions = {source.name: source.instructions for source in base.sources}
        return [
            text(LoadedTool(tool, each, rules, instructions[tool.source])) if each.is_searched else ""
            for tool, each in zip(base.tools, self.registry.originals, strict=True)
        ]

    @abstractmethod
    def postings(self, term: str) -> tuple[Ints, Floats]:
        """The slots that match the term, each once and in no promised order, and its weight in each."""

    @abstractmethod
    def holds(self, term: str, slot: int) -> bool:
        """Whether the tool matches the term in a field that is read."""

    @abstractmethod
    def matches_in(self, text: str, field: FieldName, terms: Collection[str]) -> list[Token]:
        """Where the terms would match a text, were it that field of a tool."""

    def tools_with(self, term: str) -> int:
        return len(self.postings(term)[0])


class Index(ToolIndex):
    """A catalogue's postings of whole terms, as one profile weighs them."""

    def __init__(self, registry: Registry, profile: Profile, weighting: Weighting) -> None:
        super().__init__(registry, profile)
        self._weighting = weighting
        # A field that weighs nothing is not read at all. Its postings stay, to be shared with other weights.
        self._has_unread_field = not all(profile.fields.values())
        # With the registry, all that decides what the postings hold. Profiles that agree on it share them.
        self.postings_key = (profile.text, self.fields)
        self._postings = registry.derived(("postings", self.postings_key), self._build)
        self._documents: WeakKeyDictionary[Tool, tuple[Registration, Document]] = registry.derived(
            ("documents", self.postings_key), WeakKeyDictionary
        )
        self._weights, self._lengths = self._base_weights(registry.derived(("weights", self.postings_key), dict))
        self._drafted_postings: dict[str, tuple[Ints, Floats]] = {}
        self._name_shares: dict[str, tuple[Ints, Floats]] = {}
        self._drafted_documents = {
            slot: self._document(slot) if registry.is_searched[slot] else {} for slot in registry.changed
        }

    def _build(self) -> Postings:
        size = len(self.catalogue.base)
        started = perf_counter()
        postings = Postings(self.analyser, [self.original_texts(field) for field in self.fields], size)
        log.debug("Indexed %d fields of %d tools in %.3f s", len(self.fields), size, perf_counter() - started)
        return postings

    def _base_weights(self, kept: dict[Hashable, tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
        weights = kept.get(self._weighting.key)
        if weights is None:
            if len(kept) >= _WEIGHTINGS_KEPT:  # Trying weight after weight must not keep an array for each.
                kept.clear()
            weights = self._weighting.of(self._postings.counts), self._weighting.of(self._postings.lengths)
            kept[self._weighting.key] = weights
        return weights

    def _document(self, slot: int) -> Document:
        tool = self.catalogue.tool(slot)
        registration, document = self._documents.get(tool, (None, {}))
        if registration != self.registry[slot]:
            document = {}
            for column, field in enumerate(self.fields):
                for term in self.analyser.terms(self.text(slot, field)):
                    document.setdefault(term, [0] * len(self.fields))[column] += 1
            self._documents[tool] = self.registry[slot], document
        return document

    def holds(self, term: str, slot: int) -> bool:
        return self.counts(term, slot) is not None

    def matches_in(self, text: str, field: FieldName, terms: Collection[str]) -> list[Token]:
        return self.analyser.tokens_among(text, terms)

    def postings(self, term: str) -> tuple[Ints, Floats]:
        if self._drafted_documents and term in self._drafted_postings:
            return self._drafted_postings[term]
        rows = self._postings.rows(term)
        slots = self._postings.slots[rows]
        weights = self._weights[rows]
        if self._has_unread_field:
            is_read = weights > 0
            slots, weights = slots[is_read], weights[is_read]
        if not self._drafted_documents:
            return slots, weights
        if len(slots):
            kept = self.registry.is_unchanged[slots]
            slots, weights = slots[kept], weights[kept]
        holders = [slot for slot, document in self._drafted_documents.items() if term in document]
        drafted = {slot: counts for slot in holders if (counts := self.counts(term, slot))}
        if drafted:
            drafted_weights = self._weighting.of(np.array(list(drafted.values()), np.uint32))
            slots = np.concatenate((slots, list(drafted)))
            weights = np.concatenate((weights, drafted_weights))
        self._drafted_postings[term] = slots, weights
        return slots, weights

    def name_shares(self, term: str) -> tuple[Ints, Floats]:
        """The slots whose name holds the term, and the share of each name that it makes up."""
        if term in self._name_shares:
            return self._name_shares[term]
        if "name" not in self.fields or not self.tools_with(term):
            return _NO_SHARES
        column = self.fields.index("name")
        rows = self._postings.rows(term)
        slots = self._postings.slots[rows]
        counts = self._postings.counts[rows, column]
        held = (counts > 0) & self.registry.is_unchanged[slots]
        slots = slots[held]
        shares = counts[held] / self._postings.lengths[slots, column]
        for row, (slot, document) in enumerate(self._drafted_documents.items()):
            if term in document and (count := document[term][column]):
                slots = np.append(slots, slot)
                shares = np.append(shares, count / self._drafted_lengths[row, column])
        self._name_shares[term] = slots, shares
        return slots, shares

    def counts(self, term: str, slot: int) -> list[int] | None:
        """How often each field of one tool holds the term, or None if none that is read does."""
        counts = self._counts(term, slot)
        if counts and self._has_unread_field and not np.dot(counts, self._weighting.field_weights):
            return None
        return counts

    def _counts(self, term: str, slot: int) -> list[int] | None:
        if slot in self._drafted_documents:
            return self._drafted_documents[slot].get(term)
        rows = self._postings.rows(term)
        slots = self._postings.slots.data
        row = bisect_left(slots, slot, rows.start, rows.stop)
        if row == rows.stop or slots[row] != slot:
            return None
        counts: list[int] = self._postings.counts[row].tolist()
        return counts

    @cached_property
    def _drafted_lengths(self) -> Counts:
        counts = np.zeros((len(self._drafted_documents), len(self.fields)), np.uint32)
        for row, document in enumerate(self._drafted_documents.values()):
            counts[row] = np.sum(list(document.values()), axis=0)
        return counts

    @cached_property
    def weighted_lengths(self) -> Floats:
        """Each tool's length, with the terms of its fields weighed as a single term's counts are."""
        drafted = dict(zip(self._drafted_documents, self._weighting.of(self._drafted_lengths), strict=True))
        return patched(self._lengths, self.catalogue.slot_count, drafted)

    @cached_property
    def field_lengths(self) -> Ints:
        """How many terms each field has over all tools. Whole numbers, so no order of edits rounds them."""
        base = self._postings.lengths
        replaced = base[[slot for slot in self._drafted_documents if slot < len(base)]].sum(axis=0, dtype=np.intp)
        return np.asarray(self._postings.field_lengths - replaced + self._drafted_lengths.sum(axis=0, dtype=np.intp))
