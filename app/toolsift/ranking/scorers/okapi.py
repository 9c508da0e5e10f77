"""rank-bm25's BM25Okapi itself, as many home-made hosts call it."""

import copy
from collections import Counter
from functools import cached_property
from typing import Any

import numpy as np
from rank_bm25 import BM25Okapi

from toolsift.catalogue.tool import Tool
from toolsift.ranking.arrays import Floats
from toolsift.ranking.query import Query
from toolsift.ranking.scorers.bm25 import Bm25


class Okapi(Bm25):
    """The library counts the terms and does the arithmetic. The index only says which tools to ask it about."""

    def _terms(self, tool: Tool) -> list[str]:
        fields = self.profile.fields.items()
        return [
            t for field, times in fields for t in self.index.analyser.terms(self.index.text(tool, field)) * int(times)
        ]

    def _undrafted(self) -> tuple[Any, Counter[str]]:
        corpus = [self._terms(tool) for tool in self.index.catalogue.base]
        # It divides by zero for a corpus with no terms, so that is built with a stand-in and emptied.
        library = BM25Okapi(corpus if any(corpus) else [["none"]])
        if not any(corpus):
            library.doc_freqs, library.doc_len = [{} for _ in corpus], [0] * len(corpus)
        return library, Counter(term for frequencies in library.doc_freqs for term in frequencies)

    @cached_property
    def _library(self) -> Any:
        """A copy with the drafted tools' counts swapped in: indexing again would stall every keystroke."""
        catalogue, rules = self.index.catalogue, self.profile.scorer
        key = ("okapi", self.index.recipe, *self.profile.fields.values())
        undrafted, holders = catalogue.base.derived(key, self._undrafted)
        library, holders, room = copy.copy(undrafted), holders.copy(), len(catalogue.added)
        library.doc_freqs = [*undrafted.doc_freqs, *[{}] * room]
        library.doc_len = np.array([*undrafted.doc_len, *[0] * room])
        for slot, draft in catalogue.changes.items():
            terms = [] if draft.removed else self._terms(draft.tool)
            holders.subtract(library.doc_freqs[slot].keys())
            library.doc_freqs[slot], library.doc_len[slot] = Counter(terms), len(terms)
            holders.update(set(terms))
        library.k1, library.b, library.corpus_size, library.idf = rules.k1, rules.b, len(catalogue), {}
        library.avgdl = self.average_length
        # Sorted, so that the rounding of its mean does not depend on the order of the edits.
        if counted := dict((+holders).most_common()):
            library._calc_idf(counted)
        return library

    def rarity(self, term: str, holders: int) -> float:
        return float(self._library.idf.get(term, 0))

    def scores(self, query: Query) -> Floats:
        holders = {term: self.index.postings(term)[0] for term in query.known_terms}
        gains = {term: np.array(self._library.get_batch_scores([term], at.tolist())) for term, at in holders.items()}
        terms = [term for term in query.terms if term in holders]
        return self._summed([holders[term] for term in terms], [gains[term] for term in terms])

    def _rarity_label(self, term: str) -> str:
        label, excess = super()._rarity_label(term), 2 * self.index.tools_with(term) - len(self.index.catalogue)
        if excess == 0:
            return f"{label}, exactly half, which rank-bm25 weighs at zero"
        if excess > 0:
            return f"{label}, over half, so rank-bm25 uses a quarter of the mean rarity, which can be negative"
        return label
