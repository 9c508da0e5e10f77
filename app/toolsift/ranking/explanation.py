"""The types that say why a tool has its score."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from toolsift.ranking.arrays import Floats


@dataclass(frozen=True, slots=True)
class Explanation:
    """A tree whose root is the score. A node's value is its operator applied to its children."""

    label: str
    value: float
    operator: Literal["sum", "product", "value"] = "value"
    children: tuple["Explanation", ...] = ()
    # Which of the selection's series this part belongs to. A series has one colour in every view.
    series: int | None = None


class Boost(NamedTuple):
    """A component of the score that comes from something other than a matched word."""

    label: str
    # Already added to the scores.
    values: Floats
    # The factors whose product is one tool's value.
    factors: Callable[[int], list[Explanation]]


class Component(NamedTuple):
    """One piece of a score's stacked bar."""

    label: str
    value: float
    series: int


class Mark(NamedTuple):
    """A matched word in a tool's text."""

    start: int
    end: int
    series: int


def total(label: str, parts: list[Explanation], series: int | None = None) -> Explanation:
    return Explanation(label, sum((part.value for part in parts), 0.0), "sum", tuple(parts), series)


def product(label: str, factors: list[Explanation], series: int | None = None) -> Explanation:
    return Explanation(label, math.prod(factor.value for factor in factors), "product", tuple(factors), series)
