"""Every subschema of a tool, where it is written. References are not followed, so they cannot multiply."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from toolsift.catalogue.schema import COMBINERS as COMBINERS
from toolsift.catalogue.schema import HOLDS_NAMED_SCHEMAS, HOLDS_SCHEMAS, subschemas_under
from toolsift.catalogue.schema import forms_of as forms_of
from toolsift.catalogue.schema import listed as listed
from toolsift.catalogue.schema import properties_of as properties_of
from toolsift.catalogue.schema import required_of as required_of
from toolsift.catalogue.tool import Pointer, Schema, Tool

_HOLDS_ANY_SCHEMAS = HOLDS_SCHEMAS | HOLDS_NAMED_SCHEMAS
_MOST_SUBSCHEMAS = 50_000


@lru_cache(maxsize=4)  # The lint rules take a tool in turn, and share one walk.
def subschemas(tool: Tool) -> list[tuple[Pointer, Schema]]:
    """Every schema in a tool's, where it is written, each before those inside it. References are not followed."""
    found: list[tuple[Pointer, Schema]] = [((), tool.input_schema)]
    for place, schema in found:
        if _HOLDS_ANY_SCHEMAS.isdisjoint(schema) or len(found) > _MOST_SUBSCHEMAS:
            continue
        for keyword, value in schema.items():
            if keyword in _HOLDS_ANY_SCHEMAS:
                found += subschemas_under(place, keyword, value)
    return found


def has_type(schema: Schema, name: str) -> bool:
    kind = schema.get("type")
    return kind == name or (isinstance(kind, list) and name in kind)


def path_of(place: Pointer) -> str:
    """A place in an input schema as a dotted path, such as input_schema.properties.id."""
    return ".".join(map(str, ("input_schema", *place)))


def label_of(place: Pointer) -> str:
    """A place as people say it, to begin a sentence: the names of the inputs without the keywords between."""
    names = []
    steps = iter(place)
    for step in steps:
        if step in HOLDS_NAMED_SCHEMAS:
            names.append(f".{next(steps, '')}")
        elif step == "items":
            names.append("[]")
    return f"“{''.join(names).removeprefix('.')}”" if names else "The input schema"


def changed_at(tool: Tool, place: Pointer, change: Callable[[Schema], Schema]) -> Tool:
    """A copy with one subschema changed, which shares all that is not on the way to it."""
    chain: list[Any] = [tool.input_schema]
    for step in place:
        chain.append(chain[-1][step])
    value = change(chain.pop())
    for step in reversed(place):
        parent = chain.pop().copy()
        parent[step] = value
        value = parent
    return replace(tool, input_schema=value)
