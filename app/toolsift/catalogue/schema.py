"""Walks a JSON Schema, follows its local `$ref`s and gives its inputs as a tree. Nothing is ever fetched."""

import re
import sys
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice
from typing import Any
from urllib.parse import unquote

from toolsift.catalogue.tool import Pointer, Schema, Tool
from toolsift.io.json_text import compact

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
_CONSTRAINTS = ("default", "const", "format", "pattern", "minimum", "maximum", "minLength", "maxLength")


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


_HOLDS_ANY_SCHEMAS = HOLDS_SCHEMAS | HOLDS_NAMED_SCHEMAS
_MOST_SUBSCHEMAS = 50_000


@lru_cache(maxsize=4)  # The lint rules take a tool in turn, and share one walk.
def subschemas(tool: Tool) -> list[tuple[Pointer, Schema]]:
    return subschemas_of(tool.input_schema)


def subschemas_of(root: Schema) -> list[tuple[Pointer, Schema]]:
    """Every schema in this one, once, where it is written. That may be a place to which only a `$ref` leads."""
    found: list[tuple[Pointer, Schema]] = []
    places: set[Pointer] = set()
    tops: list[tuple[Pointer, Schema]] = [((), root)]
    for top in tops:
        waiting = [top]
        for place, schema in waiting:
            if place in places or len(found) > _MOST_SUBSCHEMAS:
                continue
            places.add(place)
            found.append((place, schema))
            if "$ref" in schema:
                tops += [(pointer, target) for target, pointer in islice(reference_chain(root, schema), 1)]
            if not _HOLDS_ANY_SCHEMAS.isdisjoint(schema):
                for keyword, value in schema.items():
                    waiting += subschemas_under(place, keyword, value)
    return found


def has_type(schema: Schema, name: str) -> bool:
    kind = schema.get("type")
    return kind == name or (isinstance(kind, list) and name in kind)


def path_of(place: Pointer, top: str = "input_schema") -> str:
    """A place in a schema as a dotted path, such as input_schema.properties.id."""
    return ".".join(map(str, (top, *place)))


def label_of(place: Pointer, top: str = "The input schema") -> str:
    """A place as people say it, to begin a sentence: the names of the inputs without the keywords between."""
    names = []
    steps = iter(place)
    for step in steps:
        if step in HOLDS_NAMED_SCHEMAS:
            names.append(f".{next(steps, '')}")
        elif step == "items":
            names.append("[]")
    return f"“{''.join(names).removeprefix('.')}”" if names else top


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


@dataclass(frozen=True)
class SchemaInput:
    """One input of a tool, as a person reads it. Its children are made on request, since references can recurse."""

    name: str
    required: bool
    _schema: Any
    _root: Schema
    # The references that led here, which are not followed again.
    _outer_references: frozenset[str] = frozenset()

    @cached_property
    def _forms(self) -> list[Schema]:
        return forms_of(self._schema, self._root, not_followed=self._outer_references, most=sys.maxsize)

    @property
    def _references(self) -> list[str]:
        return [reference for reference in map(reference_of, self._forms) if reference is not None]

    @property
    def type(self) -> str:
        names = [_type_name(name, form) for form in self._forms for name in _one_or_many(form.get("type"))]
        for reference in self._references:
            if reference in self._outer_references:
                names.append(f"{reference.rpartition('/')[2]} again")
            elif follow(self._root, reference) is None:
                names.append(f"missing {reference}")
        return " | ".join(dict.fromkeys(names)) or "any"

    @property
    def description(self) -> str:
        texts = (form.get("description") for form in self._forms)
        return next((text for text in texts if isinstance(text, str)), "")

    @property
    def constraints(self) -> list[str]:
        enums = [_one_or_many(form["enum"]) for form in self._forms if "enum" in form]
        choices = [f"one of {', '.join(map(compact, values))}" for values in enums]
        others = [f"{key} {compact(form[key])}" for form in self._forms for key in _CONSTRAINTS if key in form]
        return choices + others

    def children(self) -> Iterator["SchemaInput"]:
        references = self._outer_references.union(self._references)
        for form in self._forms:
            required = _one_or_many(form.get("required"))
            for name, schema in properties_of(form).items():
                yield SchemaInput(name, name in required, schema, self._root, references)
            items = form.get("items")
            if isinstance(items, dict) and set(items) - {"type", "description"}:
                yield SchemaInput("each item", False, items, self._root, references)


def inputs_of(schema: Schema) -> list[SchemaInput]:
    return list(SchemaInput("", False, schema, schema, frozenset({"#"})).children())


def _one_or_many(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def _type_name(name: object, form: Schema) -> str:
    items = form.get("items")
    item_type = items.get("type") if isinstance(items, dict) else None
    return f"{item_type}[]" if name == "array" and isinstance(item_type, str) else str(name)
