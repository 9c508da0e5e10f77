"""OpenAPI 3 and Swagger 2, as a tool for each operation."""

from collections.abc import Iterator
from typing import Any

from toolsift.catalogue.readers.definitions import kind_of
from toolsift.catalogue.readers.references import References
from toolsift.catalogue.readers.schemas import is_true, object_schema
from toolsift.catalogue.source import Source, unused_name
from toolsift.catalogue.tool import Pointer, Tool
from toolsift.errors import ReadError
from toolsift.text.wording import joined, quoted, shortened

_METHODS = frozenset(("get", "put", "post", "delete", "options", "head", "patch", "trace", "query"))
# Swagger 2 puts a parameter's schema among these, its own fields.
_PARAMETER_FIELDS = frozenset(
    ("name", "in", "required", "description", "allowEmptyValue", "collectionFormat", "style", "explode", "examples")
)


def is_openapi(document: Any) -> bool:
    return isinstance(document, dict) and "tools" not in document and bool(_version(document))


def _version(document: dict[str, Any]) -> str:
    for key, name in (("openapi", "OpenAPI"), ("swagger", "Swagger")):
        if isinstance(version := document.get(key), str | float | int):
            return f"{name} {'.'.join(str(version).split('.')[:2])}"
    return ""


def read_openapi(document: dict[str, Any], name: str, location: str) -> Source:
    references = References(document)
    problems: list[str] = []
    tools = tuple(_tools(_object(document.get("paths")), name, references, problems))
    if hooks := _object(document.get("webhooks")):
        problems.append(f"The webhooks were skipped, since they are calls that the API makes: {joined(hooks)}.")
    if not tools:
        cause = f"found {_version(document)} with no operations, but expected some under paths."
        raise ReadError(" ".join([cause, *problems[:1]]))
    title = _text(_object(document.get("info")).get("title"))
    return Source(name, tools, location, format=_version(document), title=title, problems=tuple(problems))


def _tools(paths: dict[str, Any], source: str, references: References, problems: list[str]) -> Iterator[Tool]:
    for path, stated in paths.items():
        if path.startswith("x-"):
            continue
        item, pointer, reference = references.resolve(stated)
        if not isinstance(item, dict):
            problems.append(f"The path {path} was skipped: {_fault(item, reference)}.")
            continue
        for method, entry in item.items():
            if method.lower() not in _METHODS:
                continue
            label = f"{method.upper()} {path}"
            operation, place, reference = references.resolve(entry)
            if isinstance(operation, dict):
                origin = place or (*(("paths", path) if method in stated else pointer), method)
                yield _tool(operation, item, label, source, origin, references)
            else:
                problems.append(f"{label} was skipped: {_fault(operation, reference)}.")


def _tool(
    operation: dict[str, Any], item: dict[str, Any], label: str, source: str, origin: Pointer, references: References
) -> Tool:
    inputs = _Inputs(references)
    inputs.read(item, operation)
    summary, description = _text(operation.get("summary")), _text(operation.get("description"))
    references.charge(len(summary) + len(description))
    return Tool(
        _text(operation.get("operationId")) or label,
        description or summary,
        inputs.schema(),
        source,
        title=summary if description else "",
        raw=operation,
        origin=origin,
        problems=tuple(inputs.problems),
    )


class _Inputs:
    """An operation's parameters and the fields of its body, side by side as a model would fill them in."""

    def __init__(self, references: References) -> None:
        self._references = references
        self._properties: dict[str, Any] = {}
        self._required: list[str] = []
        self.problems: list[str] = []

    def read(self, item: dict[str, Any], operation: dict[str, Any]) -> None:
        # An operation's own parameter replaces the path's of that name and place.
        parameters = {(each["name"], _text(each.get("in"))): each for each in self._parameters(item, operation)}
        for (name, place), parameter in parameters.items():
            if place != "body":
                required = place == "path" or is_true(parameter.get("required"))
                key = f"{name}_{place}" if name in self._properties else name
                self._add(key, _schema_of(parameter), parameter, required)
        for (_, place), parameter in parameters.items():
            if place == "body":
                self._add_body(parameter)
        if operation.get("requestBody") is not None:
            body, _, reference = self._references.resolve(operation["requestBody"])
            if isinstance(body, dict):
                self._add_body(body)
            else:
                self.problems.append(f"Its request body was skipped: {_fault(body, reference)}.")

    def schema(self) -> dict[str, Any]:
        definitions = self._references.take_definitions()
        return object_schema(self._properties, self._required) | ({"$defs": definitions} if definitions else {})

    def _parameters(self, *owners: dict[str, Any]) -> Iterator[dict[str, Any]]:
        for owner in owners:
            listed = owner.get("parameters") or []
            if not isinstance(listed, list):
                self.problems.append(f"Its parameters are {kind_of(listed)}, not a list.")
                continue
            for entry in listed:
                self._references.charge(0)
                parameter, _, reference = self._references.resolve(entry)
                if isinstance(parameter, dict) and _text(parameter.get("name")):
                    yield parameter
                else:
                    self.problems.append(f"A parameter was skipped: {_fault(parameter, reference)}.")

    def _add(self, name: str, schema: Any, owner: dict[str, Any], required: bool) -> None:
        name = unused_name(name, self._properties, "_")
        schema, description = self._references.inlined(schema), _text(owner.get("description"))
        self._references.charge(len(name) + len(description))
        if description and isinstance(schema, dict):
            schema = schema | {"description": description}
        self._properties[name] = schema
        if required:
            self._required.append(name)

    def _add_body(self, body: dict[str, Any]) -> None:
        schema = _schema_of(body) if "schema" in body or "content" in body else {}
        fields, required = self._fields(schema)
        if not fields or not fields.keys().isdisjoint(self._properties):
            self._add("body", schema, body, is_true(body.get("required")))
            return
        for name, field in fields.items():
            self._add(name, field, {}, name in required)

    def _fields(self, schema: Any) -> tuple[dict[str, Any], set[str]]:
        """An object's properties, through `allOf`, and the required ones. None where that would lose a choice."""
        fields: dict[str, Any] = {}
        required: set[str] = set()
        waiting, followed = [schema], set()
        for stated in waiting:
            part, _, reference = self._references.resolve(stated)
            if not isinstance(part, dict) or "oneOf" in part or "anyOf" in part:
                return {}, set()
            if reference and reference in followed:
                continue
            followed.add(reference)
            fields = _object(part.get("properties")) | fields if fields else _object(part.get("properties"))
            required.update(name for name in _list(part.get("required")) if isinstance(name, str))
            waiting += _list(part.get("allOf"))
        return fields, required


def _schema_of(owner: dict[str, Any]) -> Any:
    """The schema of a parameter or a body, as JSON where there is a choice of media types."""
    if owner.get("schema") is not None:
        return owner["schema"]
    if "content" in owner:
        content = _object(owner["content"])
        schemas = (_object(content[media]).get("schema") for media in sorted(content, key=lambda m: "json" not in m))
        return next((schema for schema in schemas if schema is not None), {})
    return {key: value for key, value in owner.items() if key not in _PARAMETER_FIELDS}


def _fault(value: Any, reference: str) -> str:
    if value is None and reference:
        why = "leads to nothing" if reference.startswith("#") else "is outside this file and is never fetched"
        return f"it refers to {quoted(shortened(reference, 120))}, which {why}"
    return "it has no name" if isinstance(value, dict) else f"it is {kind_of(value)}, not an object"


def _object(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def _text(value: Any) -> str:
    return value if isinstance(value, str) and value.strip() else ""
