"""A text as the code builds it, with each character traced to its literal, and how it lines up with a served text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from toolsift.code.file import Hop
from toolsift.code.place import Place
from toolsift.code.quoting import HOLE
from toolsift.code.strings import Run

# Of a text with holes, this much must be in the code for it to count as the served one, or a third if that is less.
_LEAST_FIXED = 12


class Segment(NamedTuple):
    """A stretch of a text. One with no run cannot be changed: it is a hole, or a separator."""

    text: str
    run: Run | None = None
    # Where it starts in the run's value.
    start: int = 0
    # The names that were followed to reach it.
    via: tuple[Hop, ...] = ()


@dataclass(frozen=True)
class Text:
    """What an expression comes to."""

    segments: Sequence[Segment]
    # The indentation for further lines, where the text itself does not show one.
    margin: str = ""
    is_docstring: bool = False

    @cached_property
    def value(self) -> str:
        return "".join(segment.text for segment in self.segments)

    @cached_property
    def fixed(self) -> list[str]:
        """What stands between its holes, less white space, which frameworks trim and dedent each in their own way."""
        return "".join(self.value.split()).split(HOLE)

    @property
    def is_known(self) -> bool:
        return HOLE not in self.value

    @property
    def has_words(self) -> bool:
        return any(self.fixed)

    @property
    def runs(self) -> frozenset[Run]:
        return frozenset(segment.run for segment in self.segments if segment.run)

    @property
    def place(self) -> Place:
        """Of its first word that is in a literal."""
        segment = max(self.segments, key=lambda each: (each.run is not None, bool(each.text.strip())))
        assert segment.run is not None
        indent = len(segment.text) - len(segment.text.lstrip()) if segment.text.strip() else 0
        return segment.run.file.place(segment.run.offset_of(segment.start + indent))

    def with_only(self, runs: frozenset[Run]) -> "Text":
        """With holes in the place of all other runs."""
        return Text(
            [segment if segment.run is None or segment.run in runs else Segment(HOLE) for segment in self.segments],
            self.margin,
        )

    def line_up(self, served: str) -> list[int] | None:
        """Where each fixed part is in the served text, counted without white space, or None if they do not fit."""
        squeezed = "".join(served.split())
        first, *others = self.fixed
        if not others:
            return [0] if squeezed == first else None
        *middle, last = others
        end = len(squeezed) - len(last)
        if not (squeezed.startswith(first) and squeezed.endswith(last)) or end < len(first):
            return None
        starts, at = [0], len(first)
        for part in middle:
            starts.append(squeezed.find(part, at, end))
            if starts[-1] < 0:
                return None
            at = starts[-1] + len(part)
        return [*starts, end]

    def says(self, served: str) -> bool:
        if not self.runs or self.line_up(served) is None:
            return False
        return self.is_known or self.fixed_length >= max(1, min(_LEAST_FIXED, len(served) // 3))

    @property
    def fixed_length(self) -> int:
        return sum(map(len, self.fixed))


UNKNOWN = Text([Segment(HOLE)])
