"""Every subschema of a tool, where it is written. References are not followed, so they cannot multiply."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from toolsift.catalogue.inputs import follow
from toolsift.catalogue.readers.schemas import HOLDS_NAMED_SCHEMAS, HOLDS_SCHEMAS
from toolsift.catalogue.tool import Pointer, Schema, Tool

COMBINERS = ("anyOf", "oneOf", "allOf")
_HOLDERS = HOLDS_SCHEMAS | HOLDS_NAMED_SCHEMAS
_MOST_SCHEMAS = 50_000
_MOST_FORMS = 200


@lru_cache(maxsize=4)  # The rules take a tool in turn, and share one walk.
def subschemas(tool: Tool) -> list[tuple[Pointer, Schema]]:
    """The root comes first, and each schema before those inside it."""
    found: list[tuple[Pointer, Schema]] = [((), tool.input_schema)]
    for place, schema in found:
        if _HOLDERS.isdisjoint(schema) or len(found) > _MOST_SCHEMAS:
            continue
        for keyword, value in schema.items():
            if keyword in HOLDS_NAMED_SCHEMAS and isinstance(value, dict):
                found += [((*place, keyword, key), child) for key, child in value.items() if isinstance(child, dict)]
            elif keyword in HOLDS_SCHEMAS and isinstance(value, dict):
                found.append(((*place, keyword), value))
            elif keyword in HOLDS_SCHEMAS and isinstance(value, list):
                found += [((*place, keyword, at), child) for at, child in enumerate(value) if isinstance(child, dict)]
    return found


def forms_of(schema: Any, root: Schema) -> list[Schema]:
    """The schema and what it refers to or combines, each once."""
    forms: dict[int, Schema] = {}
    waiting = [schema]
    for form in waiting:
        if isinstance(form, dict) and id(form) not in forms and len(forms) < _MOST_FORMS:
            forms[id(form)] = form
            if isinstance(reference := form.get("$ref"), str):
                waiting.append(follow(root, reference))
            for keyword in COMBINERS:
                if keyword in form:
                    waiting += listed(form[keyword])
    return list(forms.values())


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def properties_of(schema: Schema) -> dict[str, Any]:
    properties = schema.get("properties")
    return properties if isinstance(properties, dict) else {}


def required_of(schema: Schema) -> list[str]:
    return [name for name in listed(schema.get("required")) if isinstance(name, str)]


def has_type(schema: Schema, name: str) -> bool:
    kind = schema.get("type")
    return kind == name or (isinstance(kind, list) and name in kind)


def path_of(place: Pointer) -> str:
    return ".".join(map(str, ("input_schema", *place)))


def label_of(place: Pointer) -> str:
    """A place as people say it, to begin a sentence: the names of the inputs without the keywords between."""
    names, steps = [], iter(place)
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
