"""Carries the schemas of an API specification into a tool's own, with what they refer to under `$defs`.

Each target is converted once and shared, so cycles end and a large specification stays small.
"""

import re
from typing import Any, NamedTuple

from toolsift import limits
from toolsift.catalogue.inputs import follow, locate
from toolsift.catalogue.readers.schemas import allow_null, rewritten
from toolsift.catalogue.source import unused_name
from toolsift.catalogue.tool import Pointer
from toolsift.errors import ReadError
from toolsift.io.json_text import compact

# About documents and XML, or made untrue by the move. None says anything about an input.
_DROPPED = ("xml", "externalDocs", "discriminator", "$id", "$schema")
# What following a reference counts as, in bytes, however little is there.
_LEAST_COST = 64


class Resolved(NamedTuple):
    # None if a reference leads nowhere.
    value: Any
    # Where the last reference led, and what it was.
    pointer: Pointer
    reference: str


class _Converted(NamedTuple):
    # Kept, so that its id is not used again.
    original: Any
    schema: Any
    references: tuple[str, ...]
    size: int


class References:
    def __init__(self, document: dict[str, Any]) -> None:
        self._document = document
        self._converted: dict[int, _Converted] = {}
        self._targets: dict[str, tuple[str, Any]] = {}
        self._names: set[str] = set()
        self._wanted: list[str] = []
        self._size = 0

    def resolve(self, value: Any) -> Resolved:
        """Follow a chain of references. What stands beside a `$ref` wins over its target."""
        pointer: Pointer = ()
        followed: list[str] = []
        while isinstance(value, dict) and isinstance(reference := value.get("$ref"), str):
            target, pointer = locate(self._document, reference)
            if not isinstance(target, dict) or reference in followed:
                return Resolved(None, (), reference)
            followed.append(reference)
            if len(followed) > limits.NESTING:
                raise ReadError(f"with its references expanded, {limits.NESTED_TOO_DEEP}.")
            self.charge(_LEAST_COST)
            beside = {key: part for key, part in value.items() if key != "$ref"}
            value = target | beside if beside else target
        return Resolved(value, pointer, followed[-1] if followed else "")

    def inlined(self, schema: Any) -> Any:
        """An input's schema with its own reference followed, since hosts read no further than that."""
        converted = self._convert(self.resolve(schema).value or schema)
        self.charge(converted.size)
        self._wanted += converted.references
        return converted.schema

    def take_definitions(self) -> dict[str, Any]:
        """All that the schemas inlined since the last call refer to."""
        definitions: dict[str, Any] = {}
        wanted, self._wanted = self._wanted, []
        for reference in wanted:
            name, target = self._targets[reference]
            if name not in definitions:
                converted = self._convert(target)
                self.charge(converted.size)
                definitions[name] = converted.schema
                wanted += converted.references
        return definitions

    def charge(self, size: int) -> None:
        self._size += max(size, _LEAST_COST)
        if self._size > limits.FILE_BYTES:
            raise ReadError(f"with its references expanded, {limits.FILE_TOO_LARGE}.")

    def _convert(self, original: Any) -> _Converted:
        if id(original) not in self._converted:
            references: list[str] = []

            def change(schema: dict[str, Any]) -> None:
                _modernise(schema)
                # One that leads nowhere stays, for the schema check to report.
                if isinstance(reference := schema.get("$ref"), str) and (name := self._name(reference)):
                    references.append(reference)
                    schema["$ref"] = f"#/$defs/{name}"

            schema = rewritten(original, change)
            self._converted[id(original)] = _Converted(original, schema, tuple(references), len(compact(schema)))
        return self._converted[id(original)]

    def _name(self, reference: str) -> str:
        if reference not in self._targets:
            target = follow(self._document, reference)
            if not isinstance(target, dict | bool):
                return ""
            name = re.sub(r"[^\w.-]", "_", reference.rpartition("/")[2]) or "_"
            if name in self._names:
                name = unused_name(f"{name}-{len(self._names)}", self._names)
            self._names.add(name)
            self._targets[reference] = name, target
        return self._targets[reference][0]


def _modernise(schema: dict[str, Any]) -> None:
    """From the dialects of Swagger 2 and OpenAPI 3.0 to JSON Schema 2020-12."""
    if schema.pop("x-nullable", False) is True:
        schema["nullable"] = True
    for key in [key for key in schema if key in _DROPPED or key.startswith("x-")]:
        del schema[key]
    if schema.get("type") == "file":
        schema.update(type="string", format="binary")
    allow_null(schema)
    for flag, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        if isinstance(schema.get(flag), bool) and schema.pop(flag) and bound in schema:
            schema[flag] = schema.pop(bound)
