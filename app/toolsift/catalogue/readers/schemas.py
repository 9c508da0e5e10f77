"""Turns the near relatives of JSON Schema into the real thing."""

from collections.abc import Callable
from typing import Any

# Keywords whose value is a schema or a list of them, and those whose value gives schemas by name.
HOLDS_SCHEMAS = frozenset(
    {"items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "contentSchema"}
    | {"additionalProperties", "unevaluatedProperties", "propertyNames"}
    | {"allOf", "anyOf", "oneOf", "not", "if", "then", "else"}
)
HOLDS_NAMED_SCHEMAS = frozenset(
    ("properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions")
)

_SPELLINGS = {
    "object": ("dict",),
    "array": ("list", "tuple", "set"),
    "string": ("str",),
    "number": ("float", "double"),
    "integer": ("int", "long"),
    "boolean": ("bool",),
    "null": ("none",),
}
_TYPES = {spelling: name for name, others in _SPELLINGS.items() for spelling in (name, *others)}
_ANY_TYPE = ("any", "type_unspecified")
# Protocol buffers write these numbers as text.
_COUNTS = ("minItems", "maxItems", "minLength", "maxLength", "minProperties", "maxProperties")


def rewritten(schema: Any, change: Callable[[dict[str, Any]], None]) -> Any:
    """A copy, with `change` made to it and to each subschema. Defaults and examples are data, and stay."""
    if isinstance(schema, list):
        return [rewritten(part, change) for part in schema]
    if not isinstance(schema, dict):
        return schema
    copy = dict(schema)
    for keyword, value in schema.items():
        if keyword in HOLDS_SCHEMAS:
            copy[keyword] = rewritten(value, change)
        elif keyword in HOLDS_NAMED_SCHEMAS and isinstance(value, dict):
            copy[keyword] = {name: rewritten(part, change) for name, part in value.items()}
    change(copy)
    return copy


def with_standard_types(schema: dict[str, Any]) -> dict[str, Any]:
    standard: dict[str, Any] = rewritten(schema, _standardise)
    return standard


def _standardise(schema: dict[str, Any]) -> None:
    kind = schema.get("type")
    if isinstance(kind, list):
        schema["type"] = [_TYPES.get(name.lower(), name) if isinstance(name, str) else name for name in kind]
    elif isinstance(kind, str) and kind.lower() in _ANY_TYPE:
        del schema["type"]
    elif isinstance(kind, str):
        schema["type"] = _TYPES.get(kind.lower(), kind)
        if kind.isupper():
            allow_null(schema)
            for keyword in _COUNTS:
                if isinstance(count := schema.get(keyword), str) and count.isdecimal() and len(count) < 20:
                    schema[keyword] = int(count)


def allow_null(schema: dict[str, Any]) -> None:
    """Say `nullable` as JSON Schema does."""
    if schema.get("nullable") is True and isinstance(kind := schema.get("type"), str) and kind != "null":
        del schema["nullable"]
        schema["type"] = [kind, "null"]


def is_true(flag: object) -> bool:
    return flag is True or (isinstance(flag, str) and flag.lower() in ("true", "yes"))


def object_schema(properties: dict[str, Any], required: list[str]) -> dict[str, Any]:
    return {"type": "object", "properties": properties} | ({"required": required} if required else {})


def from_arguments(arguments: list[Any], problems: list[str]) -> dict[str, Any]:
    """A list of `{"name", "type", "desc", "optional"}`, as registries have it."""
    properties, required = {}, []
    # A list marks either its required arguments or its optional ones.
    marks_required = any(isinstance(argument, dict) and "required" in argument for argument in arguments)
    for number, argument in enumerate(arguments, 1):
        if not isinstance(argument, dict) or not isinstance(name := argument.get("name"), str):
            problems.append(f"Its argument {number} was skipped: it has no name.")
            continue
        if name in properties:
            problems.append(f"Its argument {number} was skipped: another is called {name}.")
            continue
        properties[name] = {
            "description" if key == "desc" else key: value
            for key, value in argument.items()
            if key not in ("name", "optional", "required") and value is not None and (key, value) != ("type", "")
        }
        if is_true(argument.get("required")) if marks_required else not is_true(argument.get("optional")):
            required.append(name)
    return with_standard_types(object_schema(properties, required))
