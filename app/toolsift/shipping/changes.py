"""Changes to a document's values, and to the text that they are written in."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from toolsift.catalogue.tool import Pointer
from toolsift.io.json_text import compact

GONE: Any = object()


class Obstacle(Exception):
    """Why a change cannot be written. Whoever knows which edit it was adds that."""


class NewKey(NamedTuple):
    name: str


class Change(NamedTuple):
    pointer: Pointer
    # A value, GONE or a NewKey. A key or an index that is not there yet goes at the end.
    value: Any


class Splice(NamedTuple):
    start: int
    end: int
    text: str


@dataclass(eq=False, slots=True)
class Node:
    """Where a value lies in the text."""

    start: int
    end: int
    members: "dict[str | int, Node]" = field(default_factory=dict)
    key: "Node | None" = None
    # "{" or "[" in brackets, "map" or "list" in YAML's blocks, and otherwise how a scalar is quoted.
    style: str = ""
    shared: bool = False

    @property
    def first(self) -> int:
        return (self.key or self).start


def differences(pointer: Pointer, old: Any, new: Any) -> Iterator[Change]:
    """The smallest values that differ."""
    if compact(old) == compact(new):
        return
    if isinstance(old, dict) and isinstance(new, dict):
        kept = [key for key in old if key in new]
        if kept and list(new)[: len(kept)] == kept:
            yield from (Change((*pointer, key), GONE) for key in old if key not in new)
            for key, value in new.items():
                yield from (
                    differences((*pointer, key), old[key], value) if key in old else [Change((*pointer, key), value)]
                )
            return
    yield Change(pointer, new)


def value_at(document: Any, pointer: Pointer) -> Any:
    for step in pointer:
        document = document[step]
    return document


def spliced(text: str, splices: Iterable[Splice]) -> str:
    parts, at = [], 0
    for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
        if start < at:
            raise Obstacle("two edits change the same text")
        parts += [text[at:start], new]
        at = end
    return "".join([*parts, text[at:]])


def line_end(text: str) -> str:
    at = text.find("\n")
    return "\r\n" if at > 0 and text[at - 1] == "\r" else "\r" if at < 0 and "\r" in text else "\n"


def line_start(text: str, offset: int) -> int:
    return (text.rfind("\n", 0, offset) + 1) or (text.rfind("\r", 0, offset) + 1)


def indent_at(text: str, offset: int) -> str:
    line = text[line_start(text, offset) : offset]
    return line[: len(line) - len(line.lstrip(" \t"))]
