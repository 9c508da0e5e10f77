"""Reads one tool's definition in any provider's spelling, and turns its inputs into standard JSON Schema."""

import contextlib
from typing import Any

from toolsift.catalogue.readers.syntax.python import parse_python
from toolsift.catalogue.schema import transformed
from toolsift.catalogue.tool import SEARCH_HINT_KEY, Pointer, Schema, Tool
from toolsift.errors import ReadError
from toolsift.io.json_text import parse_json
from toolsift.text.wording import joined, quoted, shortened

CALLABLE_TYPES = ("function", "custom")
_WRAPPER_KEYS = ("function", "toolSpec", "custom")
# These hold JSON Schema proper, where a type such as "dict" is a fault to report and not a spelling.
_STRICT_SCHEMA_KEYS = ("inputSchema", "input_schema", "parametersJsonSchema", "parameters_json_schema")
SCHEMA_KEYS = (*_STRICT_SCHEMA_KEYS, "parameters")
_INPUT_KEYS = (*SCHEMA_KEYS, "arguments")

# Beside one of these, `meta` is what a Python SDK calls `_meta`. Elsewhere it may mean anything.
_SDK_KEYS = ("inputSchema", "input_schema", "output_schema")

_TYPE_SPELLINGS = {
    "object": ("dict",),
    "array": ("list", "tuple", "set"),
    "string": ("str",),
    "number": ("float", "double"),
    "integer": ("int", "long"),
    "boolean": ("bool",),
    "null": ("none",),
}
_STANDARD_TYPES = {spelling: name for name, others in _TYPE_SPELLINGS.items() for spelling in (name, *others)}
_ANY_TYPES = ("any", "type_unspecified")
_COUNT_KEYWORDS = ("minItems", "maxItems", "minLength", "maxLength", "minProperties", "maxProperties")


def unwrapped(entry: dict[str, Any]) -> tuple[dict[str, Any], Pointer]:
    """The object that holds the name, and the pointer to it within the entry."""
    for key in _WRAPPER_KEYS:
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


def inputs_key(body: dict[str, Any]) -> str | None:
    """The key that the inputs are read from."""
    return next((key for key in _INPUT_KEYS if body.get(key) is not None), None)


def meta_key(body: dict[str, Any]) -> str | None:
    """The key that holds MCP's `_meta`, even if that is null."""
    if "_meta" in body:
        return "_meta"
    return "meta" if "meta" in body and any(key in body for key in _SDK_KEYS) else None


def is_json_wrapper(value: Any) -> bool:
    """Whether this is Bedrock's `{"json": schema}`."""
    return isinstance(value, dict) and len(value) == 1 and isinstance(value.get("json"), dict | str)


def read_tool(
    entry: object, source: str, origin: Pointer, *, needs_schema: bool = True, key: str = "", is_mcp: bool = False
) -> Tool | str:
    """The tool, as far as it can be read, or the reason that there is none. `key` names one that is listed by name."""
    if not isinstance(entry, dict):
        return f"it is {kind_of(entry)}, not a tool's definition"
    body, wrapper = unwrapped(entry)
    kind = entry.get("type")
    if isinstance(kind, str) and kind not in CALLABLE_TYPES and "description" not in body and not has_inputs(body):
        return f"it is of type {quoted(shortened(kind))}, not a function with a definition"
    name = body.get("name", key)
    problems: list[str] = []
    if isinstance(name, int) and not isinstance(name, bool):
        problems.append(f"Its name is {kind_of(name)}, not text.")
        name = str(name)
    if not isinstance(name, str) or not name.strip():
        if body and "name" not in body:
            return f"it has no name, only {joined(map(str, body))}"
        return "it has no name"
    description = body.get("description")
    if not isinstance(description, str | None):
        problems.append(f"Its description is {kind_of(description)}, not text.")
    schema = _read_schema(body, problems)
    is_openai_function = kind == "function" or wrapper == ("function",)
    if schema is None and needs_schema and not is_openai_function:
        problems.append("It has no input schema.")
    title = body.get("title")
    annotations = body.get("annotations")
    meta = _read_meta(body, problems)
    return Tool(
        name=name,
        description=description if isinstance(description, str) else "",
        input_schema=schema or {},
        source=source,
        title=title if isinstance(title, str) else "",
        annotations=annotations if isinstance(annotations, dict) else None,
        raw=entry,
        origin=origin + wrapper,
        problems=tuple(problems),
        meta=meta,
        listed_by="file" if is_mcp and not (wrapper or key) else "",
    )


def _read_meta(body: dict[str, Any], problems: list[str]) -> dict[str, Any] | None:
    key = meta_key(body)
    meta = body[key] if key else None
    if isinstance(meta, str) and meta.lstrip().startswith("{"):  # As in a table's cell.
        with contextlib.suppress(ReadError):
            meta = _parse_cell(meta)
    if not isinstance(meta, dict):
        if key == "_meta" and meta not in (None, ""):
            problems.append("Its _meta is not an object.")
        return None
    if not isinstance(meta.get(SEARCH_HINT_KEY), str | None):
        problems.append(f"Its search hint is {kind_of(meta[SEARCH_HINT_KEY])}, not text.")
    return meta


def _read_schema(body: dict[str, Any], problems: list[str]) -> Schema | None:
    key = inputs_key(body)
    if key is None:
        return None
    schema = body[key]
    if is_json_wrapper(schema):
        schema = schema["json"]
    if isinstance(schema, str) and schema.lstrip().startswith(("{", "[")):
        try:
            schema = _parse_cell(schema)
        except ReadError as error:
            problems.append(f"Its input schema is text that cannot be read: {error}")
            return {}
    if isinstance(schema, dict):
        return schema if key in _STRICT_SCHEMA_KEYS else _with_standard_types(schema)
    if isinstance(schema, list) and key not in _STRICT_SCHEMA_KEYS:
        return _schema_from_arguments(schema, problems)
    problems.append(f"Its input schema is {kind_of(schema)}, not an object.")
    return {}


def _parse_cell(text: str) -> Any:
    if text.lstrip("[{ \n").startswith("'"):  # As a data frame writes a dict into a cell.
        with contextlib.suppress(ReadError):
            return parse_python(text)
    return parse_json(text)


def _schema_from_arguments(arguments: list[Any], problems: list[str]) -> dict[str, Any]:
    """A list of `{"name", "type", "desc", "optional"}`, as registries have it."""
    properties: dict[str, Any] = {}
    required = []
    # A list marks either its required arguments or its optional ones.
    marks_required = any(isinstance(argument, dict) and "required" in argument for argument in arguments)
    for number, argument in enumerate(arguments, 1):
        name = argument.get("name") if isinstance(argument, dict) else None
        if not isinstance(name, str):
            problems.append(f"Its argument {number} was skipped: it has no name.")
            continue
        if name in properties:
            problems.append(f"Its argument {number} was skipped: another is called {name}.")
            continue
        properties[name] = _argument_schema(argument)
        is_required = is_true(argument.get("required")) if marks_required else not is_true(argument.get("optional"))
        if is_required:
            required.append(name)
    return _with_standard_types(object_schema(properties, required))


def _argument_schema(argument: dict[str, Any]) -> dict[str, Any]:
    schema = {}
    for key, value in argument.items():
        is_unset = value is None or (key == "type" and value == "")
        if not is_unset and key not in ("name", "optional", "required"):
            schema["description" if key == "desc" else key] = value
    return schema


def _with_standard_types(schema: dict[str, Any]) -> dict[str, Any]:
    standard: dict[str, Any] = transformed(schema, _standardise_type)
    return standard


def _standardise_type(schema: dict[str, Any]) -> None:
    kind = schema.get("type")
    if isinstance(kind, list):
        schema["type"] = list(map(_standard_type, kind))
    elif isinstance(kind, str) and kind.lower() in _ANY_TYPES:
        del schema["type"]
    elif isinstance(kind, str):
        schema["type"] = _standard_type(kind)
        if kind.isupper():
            _convert_from_protobuf(schema)


def _standard_type(name: Any) -> Any:
    return _STANDARD_TYPES.get(name.lower(), name) if isinstance(name, str) else name


def _convert_from_protobuf(schema: dict[str, Any]) -> None:
    """Gemini's schemas are protocol buffers, which write types in capitals and counts as text."""
    convert_nullable(schema)
    for keyword in _COUNT_KEYWORDS:
        count = schema.get(keyword)
        if isinstance(count, str) and count.isdecimal() and len(count) < 20:
            schema[keyword] = int(count)


def convert_nullable(schema: dict[str, Any]) -> None:
    """Say `nullable` as JSON Schema does."""
    kind = schema.get("type")
    if schema.get("nullable") is True and isinstance(kind, str) and kind != "null":
        del schema["nullable"]
        schema["type"] = [kind, "null"]


def object_schema(properties: dict[str, Any], required: list[str]) -> dict[str, Any]:
    schema: dict[str, Any] = {"type": "object", "properties": properties}
    if required:
        schema["required"] = required
    return schema


def is_true(flag: object) -> bool:
    return flag is True or (isinstance(flag, str) and flag.lower() in ("true", "yes"))


def kind_of(value: object) -> str:
    """What a value is, for a message: "a list", "the number 3"."""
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
