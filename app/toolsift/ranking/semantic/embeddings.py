"""One model's vectors: from memory, else from disk, else from the model."""

import threading
from collections import OrderedDict
from collections.abc import Sequence
from functools import cache

from toolsift.ranking.semantic.availability import obtain
from toolsift.ranking.semantic.encoder import Encoder, Vector
from toolsift.ranking.semantic.store import Store

_KEPT_IN_MEMORY = 400_000
_PROMPTS_KEPT = 50_000
_WRITTEN_AT_ONCE = 64


class Embeddings:
    def __init__(self, model: str) -> None:
        self.model = model
        # Held while loading or embedding. Reading from memory never waits for it.
        self._lock = threading.RLock()
        self._tools: OrderedDict[str, Vector] = OrderedDict()
        self._prompts: OrderedDict[str, Vector] = OrderedDict()
        self._encoder: Encoder | None = None
        self._store: Store | None = None

    def known(self, text: str, is_prompt: bool) -> Vector | None:
        return (self._prompts if is_prompt else self._tools).get(text)

    def open(self, may_download: bool) -> Store:
        with self._lock:
            if self._store is None:
                files = obtain(self.model, may_download)
                self._encoder, self._store = Encoder(files), Store(files.identity)
            return self._store

    def embed(self, texts: Sequence[str], is_prompt: bool) -> list[Vector]:
        """A prompt may be private, so nothing of it goes to disk."""
        memory, limit = (self._prompts, _PROMPTS_KEPT) if is_prompt else (self._tools, _KEPT_IN_MEMORY)
        with self._lock:
            store = self.open(may_download=True)
            assert self._encoder is not None
            lacking = [text for text in dict.fromkeys(texts) if text not in memory]
            if lacking and not is_prompt:
                memory.update(store.read(lacking))
                lacking = [text for text in lacking if text not in memory]
            for start in range(0, len(lacking), _WRITTEN_AT_ONCE):
                made = {text: self._encoder.encode(text) for text in lacking[start : start + _WRITTEN_AT_ONCE]}
                memory.update(made)
                if not is_prompt:
                    store.write(made)
            vectors = [memory[text] for text in texts]
            while len(memory) > limit:
                memory.popitem(last=False)
            return vectors


@cache
def embeddings_of(model: str) -> Embeddings:
    return Embeddings(model)
