"""A place in the author's code."""

from typing import NamedTuple


class Place(NamedTuple):
    """A line of a file, which is named from the code's folder."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"
