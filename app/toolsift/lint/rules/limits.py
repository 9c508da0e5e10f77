"""Rules about what hosts reject, cut or delete: in names, descriptions, input schemas and the number of tools."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from toolsift.catalogue.schema import (
    follow,
    has_type,
    label_of,
    listed,
    path_of,
    properties_of,
    reference_of,
    required_of,
    subschemas,
)
from toolsift.catalogue.tool import EMPTY_SCHEMA, Pointer, Schema, Tool
from toolsift.hosts.host import Limit
from toolsift.lint.host_limits import HostRule, limits_of, violation_of
from toolsift.lint.rule import Fix, Rule, Violation
from toolsift.lint.rules.examples import ORDER_NUMBER, order_tool
from toolsift.ranking.drop_rules import is_schema_unknown
from toolsift.text.wording import joined, printable, quoted, shortened

_SAFE_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,63}")


@cache
def _any_character_but(characters: str) -> re.Pattern[str]:
    return re.compile(f"[^{characters}]")


def _name_error(name: str, limit: Limit) -> str:
    """A clause on how the name breaks the limit, or an empty string."""
    faults = []
    if wrong := _any_character_but(limit.allowed).findall(name):
        shown = ("a space" if each == " " else quoted(printable(each)) for each in dict.fromkeys(wrong))
        faults.append(f"holds {joined(shown)}")
    elif limit.first and _any_character_but(limit.first).match(name):
        faults.append(f"starts with {quoted(name[0])}")
    if not 0 < len(name) <= limit.most:
        faults.append(f"is {len(name):,} characters long" if name else "is empty")
    return " and ".join(faults)


def _rename_fix(tool: Tool) -> Fix | None:
    """Only for punctuation: what to cut from a long name, or how to spell another script, takes judgement."""
    name = re.sub(r"[^A-Za-z0-9_-]+", "_", tool.name).strip("_")
    name = name if name[:1].isalpha() else f"_{name}"
    if name != "_" and tool.name.isascii() and _SAFE_NAME.fullmatch(name):
        return Fix(f"Rename to {name}", replace(tool, name=name))
    return None


def _check_name(tool: Tool, hosts: Sequence[str]) -> Iterator[Violation]:
    for limit in limits_of("name", hosts):
        if fault := _name_error(tool.name, limit):
            yield violation_of(limit, f"The name {fault}.", "name", fix=_rename_fix(tool))


def _check_prefixed_name(tool: Tool, hosts: Sequence[str]) -> Iterator[Violation]:
    for limit in limits_of("prefixed-name", hosts):
        length = len(tool.source) + len(tool.name)
        if length > limit.most:
            total = f"{len(tool.source)} + {len(tool.name)} = {length} characters"
            yield violation_of(
                limit, f"The server's name, {quoted(tool.source)}, and the tool's come to {total}.", "name"
            )


def _check_property_keys(tool: Tool, hosts: Sequence[str]) -> Iterator[Violation]:
    # No fix: the server reads these names.
    top_limits, inner_limits = limits_of("property-key", hosts), limits_of("inner-property-key", hosts)
    for place, schema in subschemas(tool):
        for limit in inner_limits if place else top_limits:
            for key in properties_of(schema):
                if fault := _name_error(str(key), limit):
                    fact = f"The key {quoted(shortened(str(key), 80))} {fault}."
                    violation = violation_of(limit, fact, path_of((*place, "properties", key)))
                    yield violation._replace(severity="advice") if limit.doubtful else violation


def _check_description_cut(tool: Tool, hosts: Sequence[str]) -> Iterator[Violation]:
    length = len(tool.description)
    for limit in limits_of("description-cut", hosts):
        if lost := tool.description[limit.most :].strip():
            fact = f"The last {length - limit.most:,} of {length:,} characters are lost: {quoted(shortened(lost))}."
            yield violation_of(limit, fact, "description", span=(limit.most, length))


def _check_description_length(tool: Tool, hosts: Sequence[str]) -> Iterator[Violation]:
    length = len(tool.description)
    for limit in limits_of("description-length", hosts):
        if length > limit.most:
            yield violation_of(limit, f"The description is {length:,} characters long.", "description")


def _check_description_empty(tool: Tool, hosts: Sequence[str]) -> Iterator[Violation]:
    for limit in limits_of("empty-description", hosts):
        # A Tool does not tell an empty description from none, but its definition does.
        body = tool.raw if isinstance(tool.raw, dict) else {}
        bodies = (body, body.get("function"), body.get("toolSpec"))
        if not tool.description and any(isinstance(each, dict) and each.get("description") == "" for each in bodies):
            yield violation_of(limit, "The description is given, but empty.", "description")


def check_tool_count(count: int, hosts: Sequence[str], mine: int | None = None) -> Iterator[Violation]:
    """The violations of TOO_MANY_TOOLS. No one tool breaks that rule, so the linter calls this itself."""
    for limit in limits_of("tool-count", hosts):
        if count > limit.most:
            whose = "" if mine in (None, count) else f", of which {mine:,} {'is' if mine == 1 else 'are'} yours"
            violation = violation_of(limit, f"There are {count:,} tools{whose}.", "")
            # It then depends on which other servers a user has, and no change to mine need be enough.
            yield violation._replace(severity="warning") if mine is not None and mine <= limit.most else violation


NAME_REJECTED = HostRule(
    id="name-rejected",
    severity="error",
    title="A host does not accept the name",
    why="Providers check names before the model sees them, and one bad name can fail the whole request.",
    remedy=(
        "Use at most 64 letters, digits, underscores and hyphens, starting with a letter. "
        "Leave room for a host's prefix."
    ),
    good=order_tool(),
    bad=order_tool(name="orders/get order"),
    check=_check_name,
)
PREFIXED_NAME = HostRule(
    id="name-too-long-with-server",
    severity="warning",
    title="The name is too long together with the server's",
    why="A client that puts the server's name before the tool's may leave out a tool whose whole name is too long.",
    remedy="Shorten the tool's name or the server's.",
    good=order_tool(),
    bad=order_tool(name="get_order_with_its_lines_and_its_status_and_its_shipping_address"),
    check=_check_prefixed_name,
)
PROPERTY_KEY = HostRule(
    id="property-key-rejected",
    severity="error",
    title="A host does not accept an input's name",
    why="Names taken from a web API, such as $skip or page[size], get the tool rejected, often with the whole request.",
    remedy="Use at most 64 letters, digits and underscores, and translate the name inside the server.",
    good=order_tool({"page_size": ORDER_NUMBER}),
    bad=order_tool({"page[size]": ORDER_NUMBER}),
    check=_check_property_keys,
)
DESCRIPTION_CUT = HostRule(
    id="description-cut",
    severity="warning",
    title="The end of the description is cut off",
    why="What follows the cut is not searched, and the model may never see it. Caveats tend to come last.",
    remedy="Shorten it, or move what matters most to the start.",
    good=order_tool(),
    bad=order_tool(description="Gets one order. " * 260 + "Never use it for refunds."),
    check=_check_description_cut,
)
DESCRIPTION_LENGTH = HostRule(
    id="description-too-long",
    severity="warning",
    title="The description may be refused for its length",
    why="Requests have been refused for a long description, though the limit may since have gone.",
    remedy="Shorten it, moving details of the inputs to their own descriptions.",
    good=order_tool(),
    bad=order_tool(description="Gets one order. " * 70),
    check=_check_description_length,
)
DESCRIPTION_EMPTY = HostRule(
    id="empty-description-rejected",
    severity="error",
    title="A host does not accept an empty description",
    why="The request fails validation before it is sent.",
    remedy="Say what the tool does.",
    good=order_tool(),
    bad=order_tool(description=""),
    check=_check_description_empty,
)
TOO_MANY_TOOLS = Rule(
    id="too-many-tools",
    severity="error",
    title="There are more tools than a host takes",
    why="A host that sends them all has its request refused, or leaves some out.",
    remedy="Merge or drop tools, or let users switch groups of them off. Other servers' tools count towards it too.",
    good=order_tool(),
    bad=order_tool() * 129,
)


def _object_root_fix(tool: Tool) -> Fix | None:
    schema = tool.input_schema
    if "type" in schema:
        return None
    target = follow(schema, reference_of(schema) or "")
    if isinstance(target, dict) and target.get("type") == "object":
        rest = {keyword: value for keyword, value in schema.items() if keyword != "$ref"}
        return Fix("Write the object at the top", replace(tool, input_schema={**target, **rest}))
    if "$ref" in schema:
        return None
    return Fix("Set the type to object", replace(tool, input_schema={"type": "object", **(schema or EMPTY_SCHEMA)}))


def _check_root_type(tool: Tool, hosts: Sequence[str]) -> Iterator[Violation]:
    schema = tool.input_schema
    is_missing = is_schema_unknown(tool)
    # A list of names and descriptions says nothing of what the server sends.
    if schema.get("type") == "object" or (is_missing and not tool.listed_by):
        return
    # The reader puts an empty schema in the place of one that is not an object, and says so.
    fact = next((each for each in tool.problems if each.startswith("Its input schema") and not schema), "")
    fact = fact or ("It has no input schema." if is_missing else "The input schema is not of the type object.")
    for limit in limits_of("object-root", hosts):
        yield violation_of(limit, fact, "input_schema", fix=_object_root_fix(tool))


def _check_root_keywords(tool: Tool, hosts: Sequence[str]) -> Iterator[Violation]:
    for limit in limits_of("root-keywords", hosts):
        for keyword in limit.keywords:
            if keyword in tool.input_schema:
                yield violation_of(limit, f"The input schema has {keyword} at its top.", path_of((keyword,)))


def _check_keywords(tool: Tool, hosts: Sequence[str]) -> Iterator[Violation]:
    for limit in limits_of("keywords", hosts):
        for place, schema in subschemas(tool):
            for keyword in limit.keywords:
                if keyword in schema:
                    violation = violation_of(limit, f"{label_of(place)} uses {keyword}.", path_of((*place, keyword)))
                    # A limit of just one of a host's forms is no reason to give up a standard keyword.
                    yield violation._replace(severity="advice") if limit.soft else violation


def _is_object(schema: Schema) -> bool:
    return "properties" in schema or has_type(schema, "object")


def _closing_fix(tool: Tool, place: Pointer, schema: Schema) -> Fix | None:
    # Closing a map, or an object that lists nothing, would take away all that it can hold.
    if "additionalProperties" in schema or (place and not properties_of(schema)):
        return None
    return Fix.at("Allow no other keys", tool, place, lambda part: {**part, "additionalProperties": False})


def _check_strict_objects(tool: Tool, hosts: Sequence[str]) -> Iterator[Violation]:
    for limit in limits_of("closed-objects", hosts):
        for place, schema in subschemas(tool):
            if _is_object(schema) and schema.get("additionalProperties") is not False:
                fact = f"{label_of(place)} allows keys that it does not list."
                yield violation_of(limit, fact, path_of(place), fix=_closing_fix(tool, place, schema))
    for limit in limits_of("all-required", hosts):
        for place, schema in subschemas(tool):
            required = set(required_of(schema))
            if optional := [quoted(name) for name in properties_of(schema) if name not in required]:
                yield violation_of(
                    limit, f"{label_of(place)} leaves {joined(optional)} optional.", path_of((*place, "required"))
                )


def _depth(tool: Tool) -> int:
    """As written: a schema that refers to itself is allowed."""
    return max((place.count("properties") + 1 for place, schema in subschemas(tool) if _is_object(schema)), default=0)


def _check_size(tool: Tool, hosts: Sequence[str]) -> Iterator[Violation]:
    for limit in limits_of("property-count", hosts):
        count = sum(len(properties_of(schema)) for _, schema in subschemas(tool))
        if count > limit.most:
            yield violation_of(limit, f"The input schema has {count:,} properties.", "input_schema")
    for limit in limits_of("enum-count", hosts):
        count = sum(len(listed(schema.get("enum"))) for _, schema in subschemas(tool))
        if count > limit.most:
            yield violation_of(limit, f"The input schema has {count:,} enum values.", "input_schema")
    for limit in limits_of("depth", hosts):
        depth = _depth(tool)
        if depth > limit.most:
            yield violation_of(limit, f"The input schema is {depth} levels deep.", "input_schema")


ROOT_TYPE = HostRule(
    id="root-not-object",
    severity="error",
    title="The input schema is not an object",
    why="Arguments are passed by name, so a host rejects a schema that describes anything else.",
    remedy='Start the schema with "type": "object", and make each input a property.',
    good=order_tool(),
    bad=order_tool(root={"type": "string"}),
    check=_check_root_type,
)
ROOT_KEYWORD = HostRule(
    id="root-combinator",
    severity="error",
    title="The top of the schema combines other schemas",
    why="Some hosts reject a union at the top. Others flatten or delete it, and the model never learns of it.",
    remedy="List every input under properties and say in words which go together, or move the union into one property.",
    good=order_tool({"order": {"description": "Its number.", "oneOf": [{"type": "string"}, {"type": "integer"}]}}),
    bad=order_tool(
        {"order": ORDER_NUMBER, "invoice": ORDER_NUMBER},
        {"oneOf": [{"required": ["order"]}, {"required": ["invoice"]}]},
    ),
    check=_check_root_keywords,
)
KEYWORD = HostRule(
    id="keyword-unsupported",
    severity="error",
    title="A host lacks a keyword that the schema uses",
    why="A host that takes only part of JSON Schema rejects the rest, or has it dropped on the way.",
    remedy="Write anyOf for oneOf, a one-value enum for const, and minimum for exclusiveMinimum. Merge an allOf.",
    good=order_tool(),
    bad=order_tool({"order": {"description": "Number of the order.", "allOf": [{"type": "string"}]}}),
    check=_check_keywords,
)
STRICT_OBJECT = HostRule(
    id="object-not-strict",
    severity="error",
    title="An object is too loose for strict mode",
    why="Strict mode takes only objects that require all their properties and allow no others.",
    remedy="Set additionalProperties to false and require every property. Let an optional one be null instead.",
    good=order_tool(root={"required": ["order"], "additionalProperties": False}),
    bad=order_tool(),
    check=_check_strict_objects,
)
SCHEMA_SIZE = HostRule(
    id="schema-too-large",
    severity="error",
    title="The input schema is larger than a host takes",
    why="Strict mode limits a schema's properties, depth and enum values.",
    remedy="Flatten the inputs or split the tool. Replace a long enum with a tool that looks values up.",
    good=order_tool(),
    bad=order_tool({"shop": {"type": "integer", "description": "Number of the shop.", "enum": list(range(1001))}}),
    check=_check_size,
)
