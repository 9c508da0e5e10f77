"""The inverted index of a catalogue: raw counts, built once and never changed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

from toolsift.ranking.analysis import Analyser
from toolsift.ranking.arrays import Ints

Counts = NDArray[np.uint32]


class Postings:
    """For each term, a run of rows: the slots that hold it, ascending, and its count in each field."""

    def __init__(self, analyser: Analyser, fields: Sequence[Iterable[str]], size: int) -> None:
        word_ids: defaultdict[str, int] = defaultdict(count().__next__)
        occurrences = [_occurrences(analyser, texts, word_ids) for texts in fields]

        term_ids: defaultdict[str, int] = defaultdict(count().__next__, {"": -1})
        term_of_word = np.array([term_ids[term] for term in analyser.normalised(list(word_ids))], np.intp)
        del term_ids[""]
        self._term_ids = dict(term_ids)

        # One sort of packed (term, slot, field) numbers does all of the grouping.
        self.lengths: Counts = np.zeros((size, len(fields)), np.uint32)
        packed = []
        for field, (words, slots) in enumerate(occurrences):
            terms = term_of_word[words]
            kept = terms >= 0
            self.lengths[:, field] = np.bincount(slots[kept], minlength=size)
            packed.append((terms[kept] * size + slots[kept]) * len(fields) + field)
        self.field_lengths: Ints = self.lengths.sum(axis=0, dtype=np.intp)
        cells, repeats = np.unique(np.concatenate(packed), return_counts=True)
        pairs, columns = np.divmod(cells, len(fields))
        starts_row = np.diff(pairs, prepend=-1) > 0
        row_terms, row_slots = np.divmod(pairs[starts_row], max(size, 1))

        self.slots: Ints = row_slots
        self.counts: Counts = np.zeros((len(row_slots), len(fields)), np.uint32)
        self.counts[starts_row.cumsum() - 1, columns] = repeats
        self._starts: list[int] = row_terms.searchsorted(np.arange(len(term_ids) + 1)).tolist()

    @property
    def terms(self) -> Iterable[str]:
        return self._term_ids

    def rows(self, term: str) -> slice:
        term_id = self._term_ids.get(term)
        return slice(0, 0) if term_id is None else slice(self._starts[term_id], self._starts[term_id + 1])


def _occurrences(analyser: Analyser, texts: Iterable[str], word_ids: dict[str, int]) -> tuple[Ints, Ints]:
    """The word and the slot of every word in one field."""
    ids: list[int] = []
    sizes = []
    for text in texts:
        words = analyser.words(text)
        ids += map(word_ids.__getitem__, words)
        sizes.append(len(words))
    return np.array(ids, np.intp), np.repeat(np.arange(len(sizes)), sizes)
