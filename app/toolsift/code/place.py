"""A place in the author's code."""

from pathlib import PurePosixPath
from typing import NamedTuple

BUILD_OUTPUT = frozenset({"build", "dist", "out", "target", "obj"})


class Place(NamedTuple):
    """A line of a file, which is named from the code's folder."""

    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


def may_be_built(file: str) -> bool:
    return not BUILD_OUTPUT.isdisjoint(PurePosixPath(file).parent.parts)
