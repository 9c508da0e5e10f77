"""One tool's definition, in any provider's spelling."""

from typing import Any

from toolsift.catalogue.tool import Pointer, Schema, Tool
from toolsift.wording import shortened

_WRAPPERS = ("function",)
_SCHEMA_KEYS = ("inputSchema", "input_schema", "parameters")


def unwrapped(entry: dict[str, Any]) -> tuple[dict[str, Any], Pointer]:
    """The object that holds the name, and the way to it."""
    for key in _WRAPPERS:
        if isinstance(entry.get(key), dict):
            return entry[key], (key,)
    return entry, ()


def is_definition(entry: object) -> bool:
    if not isinstance(entry, dict):
        return False
    body, _ = unwrapped(entry)
    return "name" in body and any(key in body for key in ("description", *_SCHEMA_KEYS))


def read_tool(entry: object, source: str, origin: Pointer) -> Tool | str:
    """The tool, as far as it can be read, or the reason that there is none."""
    if not isinstance(entry, dict):
        return f"it is {kind_of(entry)}, not a tool's definition"
    body, way = unwrapped(entry)
    name = body.get("name")
    if not isinstance(name, str) or not name.strip():
        return "it has no name"
    problems: list[str] = []
    description = body.get("description")
    if not isinstance(description, str | None):
        problems.append(f"Its description is {kind_of(description)}, not text.")
    title, annotations = body.get("title"), body.get("annotations")
    return Tool(
        name,
        description if isinstance(description, str) else "",
        _schema(body, problems),
        source,
        title if isinstance(title, str) else "",
        annotations if isinstance(annotations, dict) else None,
        entry,
        origin + way,
        tuple(problems),
    )


def _schema(body: dict[str, Any], problems: list[str]) -> Schema:
    schema = next((body[key] for key in _SCHEMA_KEYS if body.get(key) is not None), None)
    if isinstance(schema, dict):
        return schema
    problems.append(
        "It has no input schema." if schema is None else f"Its input schema is {kind_of(schema)}, not an object."
    )
    return {}


def kind_of(value: object) -> str:
    match value:
        case None:
            return "null"
        case bool():
            return str(value).lower()
        case str():
            return f"the text “{shortened(value, 40)}”"
        case list():
            return "a list"
        case dict():
            return "an object"
        case int() | float():
            return f"the number {value}"
    return f"a Python {type(value).__name__}"
