"""Defaults and examples that their own schema would refuse."""

import json
import re
from collections.abc import Iterator
from typing import Any

from toolsift.catalogue.tool import Pointer, Schema, Tool
from toolsift.io.json_text import compact
from toolsift.lint.arguments import Checker, Unchecked
from toolsift.lint.rule import Fix, ToolRule, Violation
from toolsift.lint.rules.inputs_examples import example
from toolsift.lint.schema_walk import changed_at, label_of, listed, path_of, required_of, subschemas
from toolsift.text.wording import shortened

_SECONDS = 0.25
_MOST_EXAMPLES = 20
_LITERAL = re.compile(r"true|false|-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]{1,15})?")
_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", list: "array", dict: "object"}
_PLAIN = frozenset(
    {"type", "enum", "minimum", "maximum", "minLength", "maxLength", "items", "anyOf"}
    | {"title", "description", "default", "examples", "example", "format", "nullable", "deprecated"}
)
_CONSTRAINING = frozenset(
    {"$ref", "$dynamicRef", "$recursiveRef", "allOf", "oneOf", "not", "if", "const", "pattern", "multipleOf"}
    | {"exclusiveMinimum", "exclusiveMaximum", "minItems", "maxItems", "uniqueItems", "prefixItems", "contains"}
    | {"unevaluatedItems", "divisibleBy", "extends", "disallow"}
)


def _plainly_fits(value: Any, schema: Any, depth: int = 0) -> bool:
    """A shortcut for the usual case, since jsonschema is slow. False means only that it must be asked."""
    if not isinstance(schema, dict) or depth > 2 or not _CONSTRAINING.isdisjoint(schema):
        return False
    kind, wanted = _TYPES.get(type(value), "null"), schema.get("type")
    if wanted not in (None, kind) and (kind, wanted) != ("integer", "number") and kind not in listed(wanted):
        return False
    if "enum" in schema and not (kind == "string" and value in listed(schema["enum"])):
        return False
    if "anyOf" in schema and not any(_plainly_fits(value, part, depth + 1) for part in listed(schema["anyOf"])):
        return False
    try:
        if kind == "string":
            return bool(schema.get("minLength", 0) <= len(value) <= schema.get("maxLength", len(value)))
        if kind in ("integer", "number"):
            return bool(schema.get("minimum", value) <= value <= schema.get("maximum", value))
    except TypeError:
        return False
    if kind == "array" and "items" in schema:
        return all(_plainly_fits(item, schema["items"], depth + 1) for item in value)
    return kind != "object" or _PLAIN.issuperset(schema)


def _fault(value: Any, schema: Schema, checker: Checker) -> str:
    if _plainly_fits(value, schema):
        return ""
    try:
        errors = checker.errors(value, schema)
    except Unchecked:  # No verdict. A broken schema has its own rules.
        return ""
    if not errors:
        return ""
    path, message = errors[0]
    return f"at {'.'.join(map(str, path))}, {message}" if path else message


def _is_required(tool: Tool, place: Pointer) -> bool:
    if place[-2:-1] != ("properties",):
        return False
    holder: Any = tool.input_schema
    for step in place[:-2]:
        holder = holder[step]
    return isinstance(holder, dict) and place[-1] in required_of(holder)


def _without_default(schema: Schema) -> Schema:
    return {keyword: value for keyword, value in schema.items() if keyword != "default"}


def _defaults(tool: Tool) -> Iterator[Violation]:
    checker = Checker(tool.input_schema, _SECONDS)
    for place, schema in subschemas(tool):
        if "default" not in schema:
            continue
        value = schema["default"]
        if value is None and isinstance(kind := schema.get("type"), str):  # Too common to ask jsonschema about.
            fault = "" if kind in ("null", "any") or "$ref" in schema else "null"
        else:
            fault = _fault(value, schema, checker)
        if not fault:
            continue
        label, path = label_of(place), path_of((*place, "default"))
        if value is not None:
            mend = None if _unquoted(value, schema) is value else _unquoting(tool, place, "default")
            yield Violation(f"{label} has the default {shortened(compact(value))}, but {fault}.", path, fix=mend)
        elif schema.get("nullable") is not True:
            # Generators write this for "may be left out", and models read it so.
            fix = Fix("Remove the default", changed_at(tool, place, _without_default))
            message = f"{label} has the default null, which it does not allow."
            yield Violation(message, path, fix=fix, severity=None if _is_required(tool, place) else "advice")


def _unquoted(value: Any, schema: Schema) -> Any:
    """The number or boolean that was meant, where one was written as text. Otherwise the value itself."""
    if schema.get("type") in ("integer", "number", "boolean") and isinstance(value, str) and _LITERAL.fullmatch(value):
        meant = json.loads(value)
        return meant if _plainly_fits(meant, schema) else value
    return value


def _unquoting(tool: Tool, place: Pointer, keyword: str) -> Fix:
    def mend(schema: Schema) -> Schema:
        old = schema[keyword]
        new = [_unquoted(each, schema) for each in old] if isinstance(old, list) else _unquoted(old, schema)
        return {**schema, keyword: new}

    return Fix("Remove the quotes", changed_at(tool, place, mend))


def _examples(tool: Tool) -> Iterator[Violation]:
    checker = Checker(tool.input_schema, _SECONDS)
    for place, schema in subschemas(tool):
        if "examples" not in schema and "example" not in schema:
            continue
        values = listed(schema.get("examples"))[:_MOST_EXAMPLES]
        given: list[tuple[Pointer, Any]] = [(("examples", at), value) for at, value in enumerate(values)]
        given += [(("example",), schema["example"])] if "example" in schema else []
        for way, value in given:
            if _unquoted(value, schema) is not value:
                # The type beside it is plain, and most servers read "30" as 30 anyway.
                message = f"{label_of(place)} has the example {compact(value)}, which should have no quotes."
                yield Violation(
                    message, path_of((*place, *way)), fix=_unquoting(tool, place, str(way[0])), severity="advice"
                )
                break
            if value is not None and (fault := _fault(value, schema, checker)):
                message = f"{label_of(place)} has the example {shortened(compact(value))}, but {fault}."
                # A list that shows its items one by one is understood well enough.
                is_item = "items" in schema and not _fault([value], schema, checker)
                yield Violation(message, path_of((*place, *way)), severity="advice" if is_item else None)
                break  # The rest are usually wrong in the same way.


_LIMIT = {"type": "integer", "description": "Most lines to return.", "minimum": 1}
DEFAULT_FAILS = ToolRule(
    "default-fails-schema",
    "warning",
    "A default fails its own schema",
    "Models copy defaults, and some clients fill them in. The call is then refused.",
    "Correct the default or the schema, or remove the default.",
    example({"limit": {**_LIMIT, "default": 10}}),
    example({"limit": {**_LIMIT, "default": "10"}}),
    _defaults,
)
EXAMPLE_FAILS = ToolRule(
    "example-fails-schema",
    "warning",
    "An example fails its own schema",
    "Models follow an example before a schema, and the call is then refused.",
    "Correct the example or the schema.",
    example({"limit": {**_LIMIT, "examples": [10]}}),
    example({"limit": {**_LIMIT, "examples": [0]}}),
    _examples,
)
