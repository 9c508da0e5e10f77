"""The arrays that ranking passes about. Unless said otherwise, each has one entry per slot."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Codes = NDArray[np.uint8]
Mask = NDArray[np.bool_]

S = TypeVar("S", bound=np.generic)


def patched(base: NDArray[S], slots: int, changes: dict[int, Any]) -> NDArray[S]:
    """The base with some entries replaced or added. The base itself is shared, so it is never written."""
    if not changes:
        return base
    result = np.zeros((slots, *base.shape[1:]), base.dtype)
    result[: len(base)] = base
    result[list(changes)] = list(changes.values())
    return result


def places_among(distinct: Sequence[Any], newcomers: dict[int, Any]) -> dict[int, float]:
    """Where new values fall among sorted ones: at a whole number if equal to one, and else between two."""
    fresh = sorted(set(newcomers.values()))
    places: dict[int, float] = {}
    for slot, value in newcomers.items():
        at = bisect_left(distinct, value)
        is_known = at < len(distinct) and distinct[at] == value
        if is_known:
            places[slot] = at
        else:
            fraction = (bisect_left(fresh, value) + 1) / (len(fresh) + 1)
            places[slot] = at - 1 + fraction
    return places


def span_starting_with(texts: Sequence[str], prefix: str) -> slice:
    """Where sorted texts start with the prefix."""
    start = bisect_left(texts, prefix)
    return slice(start, bisect_right(texts, prefix, start, key=lambda text: text[: len(prefix)]))
