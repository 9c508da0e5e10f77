"""Lets the window's thread rank without waiting for a model, while another thread makes up what was missing."""

import threading
from collections.abc import Callable, Sequence
from itertools import islice, takewhile

from toolsift.ranking.semantic.embeddings import Embeddings
from toolsift.ranking.semantic.encoder import Vector

# Few, so that a new prompt or a stop is soon noticed.
_AT_ONCE = 8
_thread = threading.local()
_lock = threading.Lock()
# A model, whether the text is a prompt, and the text. The newest is last.
_missing: dict[tuple[Embeddings, bool, str], None] = {}


def defer(wanted: Callable[[], None] | None) -> None:
    """From now on this thread's rankers use only what is in memory, and call `wanted` when that is not enough.

    It is called in the middle of a ranking, and often, so it should only schedule `catch_up`. None undoes this.
    """
    _thread.wanted = wanted


def is_deferred() -> bool:
    return getattr(_thread, "wanted", None) is not None


def is_behind() -> bool:
    return bool(_missing)


def vectors(embeddings: Embeddings, texts: Sequence[str], is_prompt: bool = False) -> Sequence[Vector | None]:
    """Only a deferred thread ever gets None."""
    found = [embeddings.known(text, is_prompt) for text in texts]
    lacking = [(embeddings, is_prompt, text) for text, vector in zip(texts, found, strict=True) if vector is None]
    if not lacking:
        return found
    if not is_deferred():
        return embeddings.embed(texts, is_prompt)
    with _lock:
        for each in lacking:
            _missing.pop(each, None)
            _missing[each] = None
    _thread.wanted()
    return found


def catch_up(progress: Callable[[float], None] | None = None, stop: threading.Event | None = None) -> None:
    """Embeds what deferred rankers lacked, newest first. It never downloads: a missing model is a ToolsiftError."""
    done = 0
    while not (stop and stop.is_set()) and (batch := _newest()):
        embeddings, is_prompt, _ = batch[0]
        try:
            embeddings.open(may_download=False)
            embeddings.embed([text for _, _, text in batch], is_prompt)
        except Exception:
            # Otherwise a broken model would keep the window behind for ever.
            with _lock:
                batch = [each for each in _missing if each[0] is embeddings]
            raise
        finally:
            with _lock:
                for each in batch:
                    _missing.pop(each, None)
        done += len(batch)
        if progress:
            progress(done / (done + len(_missing)))


def _newest() -> list[tuple[Embeddings, bool, str]]:
    with _lock:
        newest = list(islice(reversed(_missing), _AT_ONCE))
    return list(takewhile(lambda each: each[:2] == newest[0][:2], newest))
