"""Rules that remove a tool whatever its score."""

from collections.abc import Callable
from typing import NamedTuple

from toolsift.ranking.arrays import Mask


class Admission(NamedTuple):
    passes: Mask
    # A clause that says why one tool did not pass.
    reason: Callable[[int], str]
    # Whether other words in the description could get a tool through.
    reads_description: bool
