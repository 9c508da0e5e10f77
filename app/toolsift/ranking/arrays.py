"""The arrays that ranking passes about. Unless said otherwise, each has one entry per slot."""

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
