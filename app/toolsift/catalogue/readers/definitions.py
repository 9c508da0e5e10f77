"""One tool's definition, in any provider's spelling."""

import contextlib
from typing import Any

from toolsift.catalogue.readers.schemas import from_arguments, with_standard_types
from toolsift.catalogue.readers.syntax.python import parse_python
from toolsift.catalogue.tool import Pointer, Schema, Tool
from toolsift.errors import ReadError
from toolsift.io.json_text import parse_json
from toolsift.text.wording import joined, quoted, shortened

_WRAPPERS = ("function", "toolSpec", "custom")
# These hold JSON Schema proper, where a type such as "dict" is a fault to report and not a spelling.
_STRICT_KEYS = ("inputSchema", "input_schema", "parametersJsonSchema", "parameters_json_schema")
SCHEMA_KEYS = (*_STRICT_KEYS, "parameters")
_INPUT_KEYS = (*SCHEMA_KEYS, "arguments")
_CALLABLE_TYPES = ("function", "custom")


def unwrapped(entry: dict[str, Any]) -> tuple[dict[str, Any], Pointer]:
    """The object that holds the name, and the way to it."""
    for key in _WRAPPERS:
        if isinstance(entry.get(key), dict) and "name" not in entry:
            return entry[key], (key,)
    return entry, ()


def is_definition(entry: object) -> bool:
    if not isinstance(entry, dict):
        return False
    body, _ = unwrapped(entry)
    return "name" in body and ("description" in body or has_inputs(body))


def has_inputs(entry: dict[str, Any]) -> bool:
    """Many things have a name and a description. This is what marks a tool."""
    body, _ = unwrapped(entry)
    return any(key in body for key in SCHEMA_KEYS) or isinstance(body.get("arguments"), list)


def read_tool(entry: object, source: str, origin: Pointer, *, needs_schema: bool = True, key: str = "") -> Tool | str:
    """The tool, as far as it can be read, or the reason that there is none. `key` names one that is filed by name."""
    if not isinstance(entry, dict):
        return f"it is {kind_of(entry)}, not a tool's definition"
    body, way = unwrapped(entry)
    kind = entry.get("type")
    if isinstance(kind, str) and kind not in _CALLABLE_TYPES and "description" not in body and not has_inputs(body):
        return f"it is of type {quoted(shortened(kind))}, not a function with a definition"
    name = body.get("name", key)
    problems: list[str] = []
    if isinstance(name, int) and not isinstance(name, bool):
        problems.append(f"Its name is {kind_of(name)}, not text.")
        name = str(name)
    if not isinstance(name, str) or not name.strip():
        return "it has no name" + (f", only {joined(map(str, body))}" if body and "name" not in body else "")
    description = body.get("description")
    if not isinstance(description, str | None):
        problems.append(f"Its description is {kind_of(description)}, not text.")
    schema = _schema(body, problems)
    if schema is None and needs_schema and kind != "function" and way != ("function",):
        problems.append("It has no input schema.")
    title, annotations = body.get("title"), body.get("annotations")
    return Tool(
        name,
        description if isinstance(description, str) else "",
        schema or {},
        source,
        title if isinstance(title, str) else "",
        annotations if isinstance(annotations, dict) else None,
        entry,
        origin + way,
        tuple(problems),
    )


def _schema(body: dict[str, Any], problems: list[str]) -> Schema | None:
    key = next((key for key in _INPUT_KEYS if body.get(key) is not None), None)
    if key is None:
        return None
    schema = body[key]
    if isinstance(schema, dict) and len(schema) == 1 and isinstance(schema.get("json"), dict | str):
        schema = schema["json"]
    if isinstance(schema, str) and schema.lstrip().startswith(("{", "[")):
        try:
            schema = _from_text(schema)
        except ReadError as error:
            problems.append(f"Its input schema is text that cannot be read: {error}")
            return {}
    if isinstance(schema, dict):
        return schema if key in _STRICT_KEYS else with_standard_types(schema)
    if isinstance(schema, list) and key not in _STRICT_KEYS:
        return from_arguments(schema, problems)
    problems.append(f"Its input schema is {kind_of(schema)}, not an object.")
    return {}


def _from_text(text: str) -> Any:
    if text.lstrip("[{ \n").startswith("'"):  # As a data frame writes a dict into a cell.
        with contextlib.suppress(ReadError):
            return parse_python(text)
    return parse_json(text)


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
