"""Makes up a value for a schema, preferring what its author wrote."""

import math
import re
from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any

from toolsift.catalogue.inputs import follow
from toolsift.catalogue.tool import Schema
from toolsift.lint.schema_walk import listed, properties_of, required_of

_MOST_VALUES = 2_000
_DEEPEST = 24
_LONGEST = 1_000
_FORMATS = {
    "date": "2026-01-31",
    "date-time": "2026-01-31T09:00:00Z",
    "time": "09:00:00Z",
    "duration": "P1D",
    "email": "name@example.com",
    "hostname": "example.com",
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
    "uri": "https://example.com",
    "url": "https://example.com",
    "uuid": "123e4567-e89b-42d3-a456-426614174000",
}
# Tried in turn against a pattern.
_TEXTS = ("1", "A", "a1", *_FORMATS.values())
# One piece of a pattern, and its repeat.
_PIECE = re.compile(r"(\[(?:\\.|[^\]\\])++\]|\\.|\(\?:|\|[^)]*+|.)(?:\{(\d{1,3})[\d,]*+\}|[*+?])?\??")


def example_of(root: Schema, fits: Callable[[object, Schema], bool]) -> Any:
    return deepcopy(_Maker(root, fits).value(root, ())[0])


class _Maker:
    def __init__(self, root: Schema, fits: Callable[[object, Schema], bool]) -> None:
        self._root, self._fits, self._left = root, fits, _MOST_VALUES

    def value(self, schema: Any, within: tuple[int, ...], nth: int = 0) -> tuple[Any, bool]:
        """The first value that fits, or else the first tried; and whether it fits. `nth` varies a list's items."""
        if not isinstance(schema, dict):
            return "text", schema is not False
        self._left -= 1
        if id(schema) in within or len(within) > _DEEPEST or self._left < 0:
            return None, False
        tried = []
        for candidate in self._candidates(schema, (*within, id(schema)), nth):
            if self._fits(candidate, schema):
                return candidate, True
            tried.append(candidate)
        return next(iter(tried), None), False

    def _candidates(self, schema: Schema, within: tuple[int, ...], nth: int) -> Iterator[Any]:
        merged = self._merged(schema)
        written = [*listed(merged.get("examples")), *(merged.get(key) for key in ("example", "default"))]
        written = [value for value in written if value is not None] + listed(merged.get("enum"))
        yield from [merged["const"]] if "const" in merged else written[nth : nth + 20]
        rest = {key: value for key, value in merged.items() if key not in ("anyOf", "oneOf")}
        branches = listed(merged.get("anyOf")) or listed(merged.get("oneOf"))
        for branch in sorted(branches[:20], key=lambda each: each == {"type": "null"}):
            if id(branch) not in within:
                yield self.value({"allOf": [rest, branch]}, (*within, id(branch)), nth)[0]
        kinds = listed(merged.get("type")) or [merged.get("type")]
        for kind in sorted(kinds, key=lambda each: each == "null")[:7]:
            if kind == "object" or (kind is None and ("properties" in merged or "required" in merged)):
                yield from self._objects(merged, within, nth)
            elif kind == "array":
                yield self._array(merged, within)
                yield []
            elif kind in ("integer", "number"):
                yield from _numbers(merged, nth)
            elif kind in ("boolean", "null"):
                yield None if kind == "null" else bool(nth % 2)
            else:
                yield from _texts(merged, nth)

    def _merged(self, schema: Schema) -> dict[str, Any]:
        """The schema, with what it refers to and its `allOf` folded in."""
        merged: dict[str, Any] = {}
        waiting = [schema]
        seen: set[object] = set()
        for part in waiting:
            if not isinstance(part, dict) or id(part) in seen or len(seen) > 100:
                continue
            seen.add(id(part))
            named = properties_of(part) | properties_of(merged)
            merged = part | merged | {"required": required_of(merged) + required_of(part), "properties": named}
            if isinstance(reference := part.get("$ref"), str):
                waiting.append(follow(self._root, reference))
            waiting += listed(part.get("allOf"))
        empty = [key for key in ("required", "properties") if not merged.get(key)]
        return {key: value for key, value in merged.items() if key not in ("$ref", "allOf", *empty)}

    def _objects(self, schema: Schema, within: tuple[int, ...], nth: int) -> Iterator[dict[str, Any]]:
        properties, required = properties_of(schema), required_of(schema)
        needed = {name: self.value(properties.get(name, True), within, nth)[0] for name in required}
        # Deep down, optional inputs would use up the allowance and bury the rest.
        optional = {
            name: self.value(part, within, nth)
            for name, part in properties.items()
            if name not in needed and len(within) < 5
        }
        yield needed | {name: value for name, (value, fits) in optional.items() if fits}
        yield needed
        yield needed | {"key": self.value(schema.get("additionalProperties"), within)[0]}

    def _array(self, schema: Schema, within: tuple[int, ...]) -> list[Any]:
        parts = listed(schema.get("prefixItems")) or listed(schema.get("items"))
        count = max(_count(schema.get("minItems"), 0), len(parts), 1)
        parts = parts + [schema.get("items")] * (min(count, 100) - len(parts))
        return [self.value(part, within, at if schema.get("uniqueItems") else 0)[0] for at, part in enumerate(parts)]


def _count(value: object, otherwise: int) -> int:
    return min(value, _LONGEST) if isinstance(value, int) and value >= 0 else otherwise


def _spelled(pattern: str) -> str:
    """A guess at text that matches, good for the likes of `^INV-[0-9]+$`. It is checked like any other."""
    text = ""
    for piece, count in _PIECE.findall(pattern[:200]):
        if piece[0] == "[":
            piece = "a" if piece[1:2] == "^" else piece[1:3] if piece[1:2] == "\\" else piece[1:2]
        elif piece[0] in "^$()|":
            continue
        text += {r"\d": "1", r"\w": "a", r"\S": "a", r"\s": " "}.get(piece, piece[-1:]) * int(count or 1)
    return text or "text"


def _texts(schema: Schema, nth: int) -> Iterator[str]:
    usual = _FORMATS.get(str(schema.get("format")), f"text{nth or ''}")
    for text in (usual, _spelled(str(schema["pattern"])), *_TEXTS) if "pattern" in schema else (usual,):
        yield text.ljust(_count(schema.get("minLength"), 0), text[-1])[: _count(schema.get("maxLength"), _LONGEST)]


def _numbers(schema: Schema, nth: int) -> Iterator[float]:
    def given(*keywords: str) -> list[Any]:
        values: list[Any] = [schema.get(keyword) for keyword in keywords]
        return [value for value in values if type(value) in (int, float) and abs(value) < 1e100]

    bounds = given("minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum")
    step = next((step for step in given("multipleOf") if step > 1e-100), 1)
    yield step * (1 + nth)
    for bound in bounds:
        yield from ((math.ceil(bound / step) + offset) * step for offset in (nth, nth + 1, -nth - 1))
    if bounds:
        yield (min(bounds) + max(bounds)) / 2
