"""OpenAPI 3 and Swagger 2, as a tool for each operation. What its inputs refer to goes under the tool's `$defs`."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from toolsift import limits
from toolsift.catalogue.readers.definitions import convert_nullable, is_true, kind_of, object_schema
from toolsift.catalogue.schema import (
    follow,
    listed,
    properties_of,
    reference_chain,
    reference_of,
    required_of,
    transformed,
)
from toolsift.catalogue.source import Source, unused_name
from toolsift.catalogue.tool import Pointer, Tool
from toolsift.errors import ReadError
from toolsift.io.json_text import compact
from toolsift.text.wording import joined, quoted, shortened

_METHODS = frozenset(("get", "put", "post", "delete", "options", "head", "patch", "trace", "query"))
# Swagger 2 puts a parameter's schema among these, its own fields.
_PARAMETER_FIELDS = frozenset(
    ("name", "in", "required", "description", "allowEmptyValue", "collectionFormat", "style", "explode", "examples")
)
# About documents and XML, or untrue once the schema is in a tool. None says anything about an input.
_DROPPED_KEYWORDS = ("xml", "externalDocs", "discriminator", "$id", "$schema")
# What any step of expansion counts as, however little is there.
_LEAST_BYTES = 64


class _Resolved(NamedTuple):
    # None if a reference leads nowhere.
    value: Any
    # Where the last reference led, and what it was. Both are empty if there was none.
    pointer: Pointer
    reference: str

    @property
    def fault(self) -> str:
        """Why the value cannot be used, for one that cannot."""
        if self.value is None and self.reference:
            is_local = self.reference.startswith("#")
            why = "leads to nothing" if is_local else "is outside this file and is never fetched"
            return f"it refers to {quoted(shortened(self.reference, 120))}, which {why}"
        return "it has no name" if isinstance(self.value, dict) else f"it is {kind_of(self.value)}, not an object"


class _ConvertedSchema(NamedTuple):
    # Kept, so that its id is not used again.
    original: Any
    schema: Any
    references: tuple[str, ...]
    size: int


class _Specification:
    """Follows one specification's references and converts its schemas, within the size limit.

    Each schema is converted once and shared, so cycles end and a large specification stays small.
    """

    def __init__(self, document: dict[str, Any]) -> None:
        self._document = document
        self._converted: dict[int, _ConvertedSchema] = {}
        # Each reference's name under `$defs`, and its target.
        self._definitions: dict[str, tuple[str, Any]] = {}
        self._definition_names: set[str] = set()
        self._expanded_bytes = 0

    def resolve(self, value: Any) -> _Resolved:
        """Follow a chain of references. What stands beside a `$ref` wins over its target."""
        resolved = _Resolved(value, (), "")
        for depth, (target, pointer) in enumerate(reference_chain(self._document, value), 1):
            if depth > limits.NESTING:
                raise ReadError(f"with its references expanded, {limits.NESTED_TOO_DEEP}.")
            self.count_bytes(_LEAST_BYTES)
            siblings = dict(resolved.value)
            reference = siblings.pop("$ref")
            resolved = _Resolved(target | siblings if siblings else target, pointer, reference)
        unresolved = reference_of(resolved.value)
        return resolved if unresolved is None else _Resolved(None, (), unresolved)

    def input_schema(self, schema: Any) -> _ConvertedSchema:
        """An input's schema with its own reference followed, since hosts read no further than that."""
        return self._convert(self.resolve(schema).value or schema)

    def definitions_for(self, references: list[str]) -> dict[str, Any]:
        """The `$defs` that these references need, directly or through one another."""
        definitions: dict[str, Any] = {}
        waiting = list(references)
        for reference in waiting:
            name, target = self._definitions[reference]
            if name not in definitions:
                converted = self._convert(target)
                definitions[name] = converted.schema
                waiting += converted.references
        return definitions

    def count_bytes(self, size: int) -> None:
        self._expanded_bytes += max(size, _LEAST_BYTES)
        if self._expanded_bytes > limits.FILE_BYTES:
            raise ReadError(f"with its references expanded, {limits.FILE_TOO_LARGE}.")

    def _convert(self, original: Any) -> _ConvertedSchema:
        """Each use counts towards the limit, since each tool will hold its own copy when it is written out."""
        converted = self._converted.get(id(original))
        if converted is None:
            references: list[str] = []

            def convert_one(schema: dict[str, Any]) -> None:
                _modernise(schema)
                reference = reference_of(schema)
                # One that leads nowhere stays, for the schema check to report.
                if reference and (name := self._definition_name(reference)):
                    references.append(reference)
                    schema["$ref"] = f"#/$defs/{name}"

            schema = transformed(original, convert_one)
            converted = _ConvertedSchema(original, schema, tuple(references), len(compact(schema)))
            self._converted[id(original)] = converted
        self.count_bytes(converted.size)
        return converted

    def _definition_name(self, reference: str) -> str:
        if reference not in self._definitions:
            target = follow(self._document, reference)
            if not isinstance(target, dict | bool):
                return ""
            name = re.sub(r"[^\w.-]", "_", reference.rpartition("/")[2]) or "_"
            if name in self._definition_names:
                name = unused_name(f"{name}-{len(self._definition_names)}", self._definition_names)
            self._definition_names.add(name)
            self._definitions[reference] = name, target
        name, _ = self._definitions[reference]
        return name


def _modernise(schema: dict[str, Any]) -> None:
    """From the dialects of Swagger 2 and OpenAPI 3.0 to JSON Schema 2020-12."""
    if schema.pop("x-nullable", False) is True:
        schema["nullable"] = True
    for key in [key for key in schema if key in _DROPPED_KEYWORDS or key.startswith("x-")]:
        del schema[key]
    if schema.get("type") == "file":
        schema.update(type="string", format="binary")
    convert_nullable(schema)
    for flag, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        if isinstance(schema.get(flag), bool):
            is_exclusive = schema.pop(flag)
            if is_exclusive and bound in schema:
                schema[flag] = schema.pop(bound)


def is_openapi(document: Any) -> bool:
    return isinstance(document, dict) and "tools" not in document and bool(_format_name(document))


def _format_name(document: dict[str, Any]) -> str:
    for key, name in (("openapi", "OpenAPI"), ("swagger", "Swagger")):
        version = document.get(key)
        if isinstance(version, str | float | int):
            major_and_minor = str(version).split(".")[:2]
            return f"{name} {'.'.join(major_and_minor)}"
    return ""


def read_openapi(document: dict[str, Any], name: str, location: str) -> Source:
    problems: list[str] = []
    tools = tuple(_read_paths(_object(document.get("paths")), name, _Specification(document), problems))
    if hooks := _object(document.get("webhooks")):
        problems.append(f"The webhooks were skipped, since they are calls that the API makes: {joined(hooks)}.")
    if not tools:
        cause = f"found {_format_name(document)} with no operations, but expected some under paths."
        raise ReadError(" ".join([cause, *problems[:1]]))
    title = _text(_object(document.get("info")).get("title"))
    return Source(name, tools, location, format=_format_name(document), title=title, problems=tuple(problems))


def _read_paths(paths: dict[str, Any], source: str, spec: _Specification, problems: list[str]) -> Iterator[Tool]:
    for path, stated in paths.items():
        if path.startswith("x-"):
            continue
        item = spec.resolve(stated)
        if not isinstance(item.value, dict):
            problems.append(f"The path {path} was skipped: {item.fault}.")
            continue
        for method, entry in item.value.items():
            if method.lower() not in _METHODS:
                continue
            label = f"{method.upper()} {path}"
            operation = spec.resolve(entry)
            if not isinstance(operation.value, dict):
                problems.append(f"{label} was skipped: {operation.fault}.")
                continue
            item_pointer = ("paths", path) if method in stated else item.pointer
            origin = operation.pointer or (*item_pointer, method)
            yield _read_operation(operation.value, item.value, label, source, origin, spec)


def _read_operation(
    operation: dict[str, Any], path_item: dict[str, Any], label: str, source: str, origin: Pointer, spec: _Specification
) -> Tool:
    inputs = _OperationInputs(spec)
    inputs.read(path_item, operation)
    summary = _text(operation.get("summary"))
    description = _text(operation.get("description"))
    spec.count_bytes(len(summary) + len(description))
    return Tool(
        name=_text(operation.get("operationId")) or label,
        description=description or summary,
        input_schema=inputs.schema(),
        source=source,
        title=summary if description else "",
        raw=operation,
        origin=origin,
        problems=tuple(inputs.problems),
    )


class _OperationInputs:
    """An operation's parameters and the fields of its body, side by side as a model would fill them in."""

    def __init__(self, spec: _Specification) -> None:
        self._spec = spec
        self._properties: dict[str, Any] = {}
        self._required: list[str] = []
        self._references: list[str] = []
        self.problems: list[str] = []

    def read(self, path_item: dict[str, Any], operation: dict[str, Any]) -> None:
        # An operation's own parameter replaces the path's of that name and location.
        parameters = {(each["name"], _text(each.get("in"))): each for each in self._parameters(path_item, operation)}
        bodies = []
        for (name, location), parameter in parameters.items():
            if location == "body":
                bodies.append(parameter)
                continue
            required = location == "path" or is_true(parameter.get("required"))
            key = f"{name}_{location}" if name in self._properties else name
            self._add(key, _schema_of(parameter), _text(parameter.get("description")), required)
        if operation.get("requestBody") is not None:
            request_body = self._spec.resolve(operation["requestBody"])
            if isinstance(request_body.value, dict):
                bodies.append(request_body.value)
            else:
                self.problems.append(f"Its request body was skipped: {request_body.fault}.")
        for body in bodies:
            self._add_body(body)

    def schema(self) -> dict[str, Any]:
        schema = object_schema(self._properties, self._required)
        if definitions := self._spec.definitions_for(self._references):
            schema["$defs"] = definitions
        return schema

    def _parameters(self, *owners: dict[str, Any]) -> Iterator[dict[str, Any]]:
        for owner in owners:
            entries = owner.get("parameters") or []
            if not isinstance(entries, list):
                self.problems.append(f"Its parameters are {kind_of(entries)}, not a list.")
                continue
            for entry in entries:
                self._spec.count_bytes(_LEAST_BYTES)
                parameter = self._spec.resolve(entry)
                if isinstance(parameter.value, dict) and _text(parameter.value.get("name")):
                    yield parameter.value
                else:
                    self.problems.append(f"A parameter was skipped: {parameter.fault}.")

    def _add(self, name: str, stated: Any, description: str, required: bool) -> None:
        name = unused_name(name, self._properties, "_")
        converted = self._spec.input_schema(stated)
        self._references += converted.references
        self._spec.count_bytes(len(name) + len(description))
        schema = converted.schema
        if description and isinstance(schema, dict):
            schema = schema | {"description": description}
        self._properties[name] = schema
        if required:
            self._required.append(name)

    def _add_body(self, body: dict[str, Any]) -> None:
        """Its fields become inputs, unless it has none or one has a parameter's name. Then it is one input."""
        schema = _schema_of(body) if "schema" in body or "content" in body else {}
        fields, required = self._fields(schema)
        if not fields or not fields.keys().isdisjoint(self._properties):
            self._add("body", schema, _text(body.get("description")), is_true(body.get("required")))
            return
        for name, field in fields.items():
            self._add(name, field, "", name in required)

    def _fields(self, schema: Any) -> tuple[dict[str, Any], set[str]]:
        """An object's properties, through `allOf`, and the required ones. Nothing, if that would lose a choice."""
        fields: dict[str, Any] = {}
        required: set[str] = set()
        followed = set()
        waiting = [schema]
        for stated in waiting:
            part, _, reference = self._spec.resolve(stated)
            if not isinstance(part, dict) or "oneOf" in part or "anyOf" in part:
                return {}, set()
            if reference and reference in followed:
                continue
            followed.add(reference)
            fields = properties_of(part) | fields
            required.update(required_of(part))
            waiting += listed(part.get("allOf"))
        return fields, required


def media_types(content: dict[str, Any]) -> list[str]:
    """The media types of a body or a parameter, JSON first."""
    return sorted(content, key=lambda media_type: "json" not in media_type)


def _schema_of(owner: dict[str, Any]) -> Any:
    """The schema of a parameter or a body."""
    if owner.get("schema") is not None:
        return owner["schema"]
    if "content" in owner:
        content = _object(owner["content"])
        schemas = (_object(content[media_type]).get("schema") for media_type in media_types(content))
        return next((schema for schema in schemas if schema is not None), {})
    return {key: value for key, value in owner.items() if key not in _PARAMETER_FIELDS}


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(value: Any) -> str:
    return value if isinstance(value, str) and value.strip() else ""
