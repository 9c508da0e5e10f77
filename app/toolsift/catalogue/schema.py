"""Walks a JSON Schema and follows its local `$ref`s. Nothing is fetched, and an invalid schema never raises."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from typing import Any
from urllib.parse import unquote

from toolsift.catalogue.tool import Pointer, Schema

# Keywords whose value is a schema or a list of them.
HOLDS_SCHEMAS = frozenset(
    {"items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "contentSchema"}
    | {"additionalProperties", "unevaluatedProperties", "propertyNames"}
    | {"allOf", "anyOf", "oneOf", "not", "if", "then", "else"}
)
# Keywords whose value gives schemas by name.
HOLDS_NAMED_SCHEMAS = frozenset(
    ("properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions")
)
COMBINERS = ("anyOf", "oneOf", "allOf")
_MOST_FORMS = 200
_INDEX = re.compile(r"0|[1-9][0-9]{0,9}")


def listed(value: object) -> list[Any]:
    """The value if it is a list, and otherwise an empty one."""
    return value if isinstance(value, list) else []


def properties_of(schema: Schema) -> dict[str, Any]:
    properties = schema.get("properties")
    return properties if isinstance(properties, dict) else {}


def required_of(schema: Schema) -> list[str]:
    return [name for name in listed(schema.get("required")) if isinstance(name, str)]


def reference_of(value: object) -> str | None:
    """The `$ref` of an object that has one."""
    reference = value.get("$ref") if isinstance(value, dict) else None
    return reference if isinstance(reference, str) else None


def locate(root: Any, reference: str) -> tuple[Any, Pointer]:
    """What a local `$ref` points at, or None, and the pointer to it."""
    if reference != "#" and not reference.startswith("#/"):
        return None, ()
    value = root
    pointer: list[str | int] = []
    for escaped in reference.split("/")[1:]:
        step = unquote(escaped).replace("~1", "/").replace("~0", "~")
        if isinstance(value, dict) and step in value:
            value = value[step]
            pointer.append(step)
        elif isinstance(value, list) and _INDEX.fullmatch(step) and int(step) < len(value):
            value = value[int(step)]
            pointer.append(int(step))
        else:
            return None, ()
    return value, tuple(pointer)


def follow(root: Any, reference: str) -> Any:
    """What a local `$ref` points at, or None."""
    return locate(root, reference)[0]


def reference_to(pointer: Pointer) -> str:
    """The local `$ref` that leads to a pointer."""
    steps = (str(step).replace("~", "~0").replace("/", "~1") for step in pointer)
    return "/".join(["#", *steps])


def reference_chain(root: Any, value: Any) -> Iterator[tuple[dict[str, Any], Pointer]]:
    """The object that the value refers to, the one that that refers to, and so on, each with its pointer.

    It stops at a cycle and at a reference to no object. The last object then still has its `$ref`.
    """
    followed = set()
    while (reference := reference_of(value)) is not None and reference not in followed:
        followed.add(reference)
        value, pointer = locate(root, reference)
        if not isinstance(value, dict):
            return
        yield value, pointer


def forms_of(
    schema: Any,
    root: Schema,
    *,
    combiners: Sequence[str] = COMBINERS,
    not_followed: Container[str] = (),
    most: int = _MOST_FORMS,
) -> list[Schema]:
    """The forms of a schema: itself, and all that it refers to or combines. Each comes once, nearest first."""
    forms: dict[int, Schema] = {}
    waiting = [schema]
    for form in waiting:
        if not isinstance(form, dict) or id(form) in forms or len(forms) >= most:
            continue
        forms[id(form)] = form
        reference = form.get("$ref")
        if isinstance(reference, str) and reference not in not_followed:
            waiting.append(follow(root, reference))
        for keyword in combiners:
            if keyword in form:
                waiting += listed(form[keyword])
    return list(forms.values())


def subschemas_under(place: Pointer, keyword: str, value: Any) -> list[tuple[Pointer, dict[str, Any]]]:
    """The schemas that one keyword holds, each with its pointer. `place` is that of the keyword's own schema."""
    if keyword in HOLDS_NAMED_SCHEMAS and isinstance(value, dict):
        return [((*place, keyword, name), child) for name, child in value.items() if isinstance(child, dict)]
    if keyword in HOLDS_SCHEMAS and isinstance(value, dict):
        return [((*place, keyword), value)]
    if keyword in HOLDS_SCHEMAS and isinstance(value, list):
        return [((*place, keyword, index), child) for index, child in enumerate(value) if isinstance(child, dict)]
    return []


def transformed(schema: Any, change: Callable[[dict[str, Any]], None]) -> Any:
    """A copy, with `change` made to it and to each subschema. Defaults and examples are data, and stay."""
    if isinstance(schema, list):
        return [transformed(part, change) for part in schema]
    if not isinstance(schema, dict):
        return schema
    copy = dict(schema)
    for keyword, value in schema.items():
        if keyword in HOLDS_SCHEMAS:
            copy[keyword] = transformed(value, change)
        elif keyword in HOLDS_NAMED_SCHEMAS and isinstance(value, dict):
            copy[keyword] = {name: transformed(part, change) for name, part in value.items()}
    change(copy)
    return copy
