"""The types that say why a tool has its score."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from toolsift.ranking.arrays import Floats, Ints


@dataclass(frozen=True, slots=True)
class Explanation:
    """A tree whose root is the score. A node's value is its operator applied to its children."""

    label: str
    value: float
    operator: Literal["sum", "product", "value"] = "value"
    children: tuple["Explanation", ...] = ()
    # Which of the selection's series this part belongs to. A series has one colour in every view.
    series: int | None = None


@dataclass
class DenseBoost:
    """A boost with a value for every tool."""

    label: str
    values: Floats
    # The factors whose product is one tool's value.
    factors: Callable[[int], list[Explanation]]

    def add_to(self, scores: Floats) -> None:
        scores += self.values


@dataclass
class SparseBoost:
    """A boost of a few tools, as runs of slots with their amounts. Only an explanation needs `values`."""

    label: str
    runs: list[tuple[Ints, Floats]]
    slot_count: int
    factors: Callable[[int], list[Explanation]]

    def add_to(self, scores: Floats) -> None:
        for slots, amounts in self.runs:
            np.add.at(scores, slots, amounts)

    @cached_property
    def values(self) -> Floats:
        values = np.zeros(self.slot_count)
        self.add_to(values)
        return values


# A component of the score that comes from something other than a matched word.
Boost = DenseBoost | SparseBoost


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
