"""Rules about schemas that are valid, but which a provider reads in a narrower way and refuses."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from toolsift.catalogue.schema import (
    COMBINERS,
    has_type,
    label_of,
    listed,
    path_of,
    properties_of,
    required_of,
    subschemas,
    transformed,
)
from toolsift.catalogue.tool import Pointer, Schema, Tool
from toolsift.io.json_text import compact
from toolsift.lint.host_limits import HostRule, limits_of, violation_of
from toolsift.lint.rule import Fix, Violation
from toolsift.lint.rules.examples import ORDER_NUMBER, order_tool
from toolsift.text.wording import shortened

# The first two skip an escape and a class, in which the same characters mean nothing.
_LOOKAROUND = re.compile(r"\\.|\[(?:\\.|[^\]\\])*+\]?|(\(\?<?[=!])", re.DOTALL)
_BOUNDS = {"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"}
# With one of these, an inner object says what it holds in another way.
_SAYS_WHAT_IT_HOLDS = frozenset(("properties", "additionalProperties", "patternProperties", "$ref", *COMBINERS))


def _setting(label: str, tool: Tool, place: Pointer, **keywords: Any) -> Fix:
    return Fix.at(label, tool, place, lambda schema: {**schema, **keywords})


def _check_array_items(tool: Tool, hosts: Sequence[str]) -> Iterator[Violation]:
    for place, schema in subschemas(tool):
        if "items" not in schema and has_type(schema, "array"):
            fix = _setting("Add items that allow anything", tool, place, items={})
            for limit in limits_of("array-items", hosts):
                yield violation_of(limit, f"{label_of(place)} is an array with no items.", path_of(place), fix=fix)


def _check_properties(tool: Tool, hosts: Sequence[str]) -> Iterator[Violation]:
    for place, schema in subschemas(tool):
        if "properties" in schema or not has_type(schema, "object"):
            continue
        if place and not _SAYS_WHAT_IT_HOLDS.isdisjoint(schema):
            continue
        for limit in limits_of("inner-properties" if place else "root-properties", hosts):
            fix = _setting("Add empty properties", tool, place, properties={})
            violation = violation_of(
                limit, f"{label_of(place)} is an object with no properties.", path_of(place), fix=fix
            )
            yield violation._replace(severity="advice") if limit.doubtful else violation


def _has_lookaround(pattern: object) -> bool:
    return isinstance(pattern, str) and "(?" in pattern and any(_LOOKAROUND.findall(pattern))


def _without_pattern(schema: Schema) -> Schema:
    return {keyword: value for keyword, value in schema.items() if keyword != "pattern"}


def _check_lookaround(tool: Tool, hosts: Sequence[str]) -> Iterator[Violation]:
    for limit in limits_of("lookaround", hosts):
        for place, schema in subschemas(tool):
            if _has_lookaround(schema.get("pattern")):
                # Without a format beside it, the pattern is all that the model is told of the form.
                has_format = "format" in schema
                fix = Fix.at("Keep only the format", tool, place, _without_pattern) if has_format else None
                fact = f"{label_of(place)} has a lookahead or a lookbehind in its pattern."
                yield violation_of(limit, fact, path_of((*place, "pattern")), fix=fix)
            by_pattern = schema.get("patternProperties")
            if isinstance(by_pattern, dict) and any(map(_has_lookaround, by_pattern)):
                fact = f"{label_of(place)} has a lookahead or a lookbehind in a pattern for its keys."
                yield violation_of(limit, fact, path_of((*place, "patternProperties")))


def _check_enums(tool: Tool, hosts: Sequence[str]) -> Iterator[Violation]:
    for limit in limits_of("text-enum", hosts):
        for place, schema in subschemas(tool):
            if not (values := listed(schema.get("enum"))):
                continue
            path = path_of((*place, "enum"))
            if wrong := [value for value in values if not isinstance(value, str) or not value]:
                yield violation_of(limit, f"{label_of(place)} has {shortened(compact(wrong[0]))} in its enum.", path)
            elif schema.get("type") != "string":
                # The enum allows only texts, so any other type that is listed changes nothing.
                is_meant = "type" not in schema or has_type(schema, "string")
                fix = _setting("Set the type to string", tool, place, type="string") if is_meant else None
                fact = f"{label_of(place)} has an enum, and its type is not just string."
                yield violation_of(limit, fact, path, fix=fix)


def _older_keywords(schema: Schema) -> Iterator[tuple[str, str]]:
    """Each with what it holds here."""
    if isinstance(schema.get("items"), list):
        yield "items", "a list"
    for keyword in (*_BOUNDS, "required"):
        if isinstance(schema.get(keyword), bool):
            yield keyword, compact(schema[keyword])


def _bring_up_to_date(schema: dict[str, Any]) -> None:
    if isinstance(schema.get("items"), list):
        schema["prefixItems"] = schema["items"]
        rest = schema.pop("additionalItems", True)
        # Some hosts want an object for items.
        schema["items"] = rest if isinstance(rest, dict) else {}
        if rest is False:
            schema.setdefault("maxItems", len(schema["prefixItems"]))
    for exclusive, bound in _BOUNDS.items():
        if isinstance(schema.get(exclusive), bool) and schema.pop(exclusive) and bound in schema:
            schema[exclusive] = schema.pop(bound)
    # Draft 3 marks an input as required in its own schema. That flag is left for the schema that holds it to take.
    flagged = {name: each for name, each in properties_of(schema).items() if _has_required_flag(each)}
    required = [name for name, each in flagged.items() if each.pop("required")]
    if required and not _has_required_flag(schema):
        schema["required"] = list(dict.fromkeys([*required_of(schema), *required]))
    elif required:
        schema["allOf"] = [*listed(schema.get("allOf")), {"required": required}]


def _has_required_flag(schema: object) -> bool:
    return isinstance(schema, dict) and isinstance(schema.get("required"), bool)


def _up_to_date_fix(tool: Tool) -> Fix | None:
    """The whole schema at once, since it can be in only one dialect."""
    schema = transformed(tool.input_schema, _bring_up_to_date)
    schema.pop("$schema", None)
    mended = replace(tool, input_schema=schema)
    is_whole = not any(any(_older_keywords(each)) for _, each in subschemas(mended))
    return Fix("Rewrite it as JSON Schema 2020-12", mended) if is_whole else None


def _check_older_draft(tool: Tool, hosts: Sequence[str]) -> Iterator[Violation]:
    limits = limits_of("older-draft", hosts)
    found = [(place, *each) for place, schema in subschemas(tool) if limits for each in _older_keywords(schema)]
    fix = _up_to_date_fix(tool) if found else None
    for limit in limits:
        for place, keyword, value in found:
            fact = f"{label_of(place)} has {value} for {keyword}, as older drafts did."
            yield violation_of(limit, fact, path_of((*place, keyword)), fix=fix)


_NUMBERS = {"type": "array", "description": "Their numbers."}
_COUNT = {"type": "integer", "description": "How many."}
_STATUS = {"type": "string", "description": "Its status."}

ARRAY_ITEMS = HostRule(
    id="array-without-items",
    severity="error",
    title="An array does not say what it holds",
    why="JSON Schema allows it, but a host that checks for items refuses the whole request.",
    remedy='Add items, such as "items": {"type": "string"}.',
    good=order_tool({"orders": {**_NUMBERS, "items": {"type": "string"}}}),
    bad=order_tool({"orders": _NUMBERS}),
    check=_check_array_items,
)
NO_PROPERTIES = HostRule(
    id="object-without-properties",
    severity="error",
    title="An object has no properties",
    why="MCP allows it for a tool with no inputs, but a host that checks for properties refuses the whole request.",
    remedy='Add "properties": {}.',
    good=order_tool(root={"properties": {}}),
    bad=[order_tool()[0] | {"inputSchema": {"type": "object"}}],
    check=_check_properties,
)
LOOKAROUND = HostRule(
    id="pattern-with-lookaround",
    severity="error",
    title="A pattern has a lookahead or a lookbehind",
    why="A host that cannot compile the pattern refuses the whole request. Zod writes one for email().",
    remedy="Write the pattern without it, or say the rule in the description and check it in the server.",
    good=order_tool({"order": {**ORDER_NUMBER, "pattern": "^[1-9][0-9]*$"}}),
    bad=order_tool({"order": {**ORDER_NUMBER, "pattern": "^(?!0)[0-9]+$"}}),
    check=_check_lookaround,
)
TEXT_ENUM = HostRule(
    id="enum-not-text",
    severity="error",
    title="An enum is not a plain list of strings",
    why="A host that takes only that kind of enum refuses the whole request.",
    remedy="Set the type to string, with no empty or null value. For numbers, give a range or list them in words.",
    good=order_tool({"status": {**_STATUS, "enum": ["open", "paid"]}}),
    bad=order_tool({"status": {"description": "Its status.", "enum": ["open", "paid"]}}),
    check=_check_enums,
)
OLDER_DRAFT = HostRule(
    id="older-draft-keyword",
    severity="error",
    title="A keyword is written as in an older draft of JSON Schema",
    why="Providers take no notice of $schema. Read as 2020-12 it is not valid, and they refuse the whole request.",
    remedy="Write prefixItems for a list of items, a number for exclusiveMinimum, and a list of names for required.",
    good=order_tool({"count": {**_COUNT, "exclusiveMinimum": 0}}),
    bad=order_tool(
        {"count": {**_COUNT, "minimum": 0, "exclusiveMinimum": True}},
        {"$schema": "http://json-schema.org/draft-04/schema#"},
    ),
    check=_check_older_draft,
)
