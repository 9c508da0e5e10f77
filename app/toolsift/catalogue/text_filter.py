"""Plain text search over a catalogue, for the filter. It knows nothing of ranking."""

import numpy as np
from numpy.typing import NDArray

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.tool import Tool


def _searchable(tool: Tool) -> str:
    inputs = (text for pair in tool.parameters.items() for text in pair)
    return "\n".join([tool.name, tool.description, *inputs]).casefold()


class TextFilter:
    """Finds the tools that hold every word of a text, in a name, a description or an input.

    Typing mostly extends the text, so a search starts from what the one before it left.
    """

    def __init__(self) -> None:
        # The last search, and the slots that it found.
        self._texts: list[str] = []
        self._words: list[str] = []
        self._found: list[int] = []

    def matches(self, catalogue: DraftedCatalogue, text: str) -> NDArray[np.bool_]:
        """Whether the tool in each slot matches, as drafted."""
        words = text.casefold().split()
        if not words:
            return np.full(catalogue.slot_count, True)
        base = catalogue.base
        texts = base.derived("search", lambda: list(map(_searchable, base)))
        matched = np.full(catalogue.slot_count, False)
        matched[self._search(texts, words)] = True
        for slot, draft in catalogue.shipping_by_slot.items():
            drafted = _searchable(draft.tool)
            matched[slot] = all(word in drafted for word in words)
        return matched

    def _search(self, texts: list[str], words: list[str]) -> list[int]:
        narrows = texts is self._texts and all(any(old in new for new in words) for old in self._words)
        found = self._found if narrows else list(range(len(texts)))
        for word in words:
            if not (narrows and word in self._words):
                found = [slot for slot in found if word in texts[slot]]
        self._texts = texts
        self._words = words
        self._found = found
        return found
