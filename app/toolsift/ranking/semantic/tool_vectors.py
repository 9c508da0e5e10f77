"""A catalogue's vectors as one matrix, with drafts laid over it."""

import threading

import numpy as np
from numpy.typing import NDArray

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.tool import ToolKey
from toolsift.ranking.arrays import Floats
from toolsift.ranking.semantic.embeddings import Embeddings
from toolsift.ranking.semantic.encoder import LENGTH, Vector
from toolsift.ranking.semantic.queue import EmbeddingQueue, vectors
from toolsift.ranking.semantic.texts import text_of


def cosine(first: Vector, second: Vector) -> float:
    return float(first.astype(np.float32) @ second.astype(np.float32)) / LENGTH**2


class ToolVectors:
    """Belongs to the undrafted catalogue, and is shared by all its rankers."""

    def __init__(self, base: Catalogue, embeddings: Embeddings) -> None:
        self._embeddings = embeddings
        self._size = len(base)
        self._lock = threading.Lock()
        self._lacking = dict(enumerate(map(text_of, base)))
        self._matrix: NDArray[np.float32] | None = None
        # Stands in while an edit waits for its own vector, so that the tool does not drop with each key.
        self._last: dict[ToolKey, Vector] = {}

    def fill(self, queue: EmbeddingQueue | None) -> None:
        with self._lock:
            lacking = self._lacking.copy()
        found = vectors(self._embeddings, list(lacking.values()), queue)
        with self._lock:
            for slot, vector in zip(lacking, found, strict=True):
                if vector is not None:
                    if self._matrix is None:
                        self._matrix = np.zeros((self._size, len(vector)), np.float32)
                    self._matrix[slot] = vector
                    self._lacking.pop(slot, None)

    def drafted(self, catalogue: DraftedCatalogue, queue: EmbeddingQueue | None) -> dict[int, Vector]:
        drafts = {slot: draft for slot, draft in catalogue.changes.items() if not draft.removed}
        found = vectors(self._embeddings, [text_of(draft.tool) for draft in drafts.values()], queue)
        for draft, vector in zip(drafts.values(), found, strict=True):
            if vector is not None:
                self._last[draft.key] = vector
        chosen = zip(drafts.items(), found, strict=True)
        either = {slot: self._last.get(draft.key) if own is None else own for (slot, draft), own in chosen}
        return {slot: vector for slot, vector in either.items() if vector is not None}

    def cosines(self, prompt: Vector, slots: int, drafted: dict[int, Vector]) -> Floats:
        values = np.zeros(slots)
        if self._matrix is not None:
            values[: self._size] = self._matrix @ prompt.astype(np.float32)
            values /= LENGTH**2
        for slot, vector in drafted.items():
            values[slot] = cosine(vector, prompt)
        return values
