"""What targets reject or delete in an input schema."""

from collections.abc import Iterator, Sequence

from toolsift.catalogue.tool import Pointer, Schema, Tool
from toolsift.lint.rule import Fix, Violation
from toolsift.lint.rules.inputs_examples import TEXT, example
from toolsift.lint.schema_walk import (
    changed_at,
    has_type,
    label_of,
    listed,
    path_of,
    properties_of,
    required_of,
    subschemas,
)
from toolsift.lint.targets import TargetRule, limits_of
from toolsift.text.wording import joined, quoted


def _root_type(tool: Tool, targets: Sequence[str]) -> Iterator[Violation]:
    schema = tool.input_schema
    # The reader puts an empty schema in the place of one that is not an object, and says so.
    if not schema and (problem := next((each for each in tool.problems if each.startswith("Its input schema")), "")):
        for limit in limits_of("schema-object", targets):
            yield limit.hit(problem, "input_schema")
    if schema.get("type") != "object":
        typed = changed_at(tool, (), lambda root: {"type": "object", **root})
        fix = None if "type" in schema else Fix("Set the type to object", typed)
        for limit in limits_of("object-root", targets):
            yield limit.hit("The input schema is not of the type object.", "input_schema", fix=fix)


def _root_keywords(tool: Tool, targets: Sequence[str]) -> Iterator[Violation]:
    for limit in limits_of("root-keywords", targets):
        for keyword in limit.keywords:
            if keyword in tool.input_schema:
                yield limit.hit(f"The input schema has {keyword} at its top.", path_of((keyword,)))


def _keywords(tool: Tool, targets: Sequence[str]) -> Iterator[Violation]:
    for limit in limits_of("keywords", targets):
        for place, schema in subschemas(tool):
            for keyword in limit.keywords:
                if keyword in schema:
                    hit = limit.hit(f"{label_of(place)} uses {keyword}.", path_of((*place, keyword)))
                    # A limit of just one of a target's forms is no reason to give up a standard keyword.
                    yield hit._replace(severity="advice") if limit.soft else hit


def _array_items(tool: Tool, targets: Sequence[str]) -> Iterator[Violation]:
    for limit in limits_of("array-items", targets):
        for place, schema in subschemas(tool):
            if "items" not in schema and has_type(schema, "array"):
                yield limit.hit(f"{label_of(place)} is an array with no items.", path_of(place))


def _is_object(schema: Schema) -> bool:
    return "properties" in schema or has_type(schema, "object")


def _closed(tool: Tool, place: Pointer, schema: Schema) -> Fix | None:
    # Closing a map, or an object that lists nothing, would take away all that it can hold.
    if "additionalProperties" in schema or (place and not properties_of(schema)):
        return None
    return Fix("Allow no other keys", changed_at(tool, place, lambda part: {**part, "additionalProperties": False}))


def _strict_objects(tool: Tool, targets: Sequence[str]) -> Iterator[Violation]:
    for limit in limits_of("closed-objects", targets):
        for place, schema in subschemas(tool):
            if _is_object(schema) and schema.get("additionalProperties") is not False:
                fact = f"{label_of(place)} allows keys that it does not list."
                yield limit.hit(fact, path_of(place), fix=_closed(tool, place, schema))
    for limit in limits_of("all-required", targets):
        for place, schema in subschemas(tool):
            required = set(required_of(schema))
            if optional := [quoted(name) for name in properties_of(schema) if name not in required]:
                yield limit.hit(f"{label_of(place)} leaves {joined(optional)} optional.", path_of((*place, "required")))


def _depth(tool: Tool) -> int:
    """As written: a schema that refers to itself is allowed."""
    return max((place.count("properties") + 1 for place, schema in subschemas(tool) if _is_object(schema)), default=0)


def _size(tool: Tool, targets: Sequence[str]) -> Iterator[Violation]:
    for kind, keyword, noun in (("property-count", "properties", "properties"), ("enum-count", "enum", "enum values")):
        for limit in limits_of(kind, targets):
            parts = (part for _, part in subschemas(tool) if keyword in part)
            count = sum(len(listed(part[keyword]) if keyword == "enum" else properties_of(part)) for part in parts)
            if count > limit.most:
                yield limit.hit(f"The input schema has {count:,} {noun}.", "input_schema")
    for limit in limits_of("depth", targets):
        if (depth := _depth(tool)) > limit.most:
            yield limit.hit(f"The input schema is {depth} levels deep.", "input_schema")


ROOT_TYPE = TargetRule(
    "root-not-object",
    "error",
    "The input schema is not an object",
    "Arguments are passed by name, so a target rejects a schema that describes anything else.",
    'Start the schema with "type": "object", and make each input a property.',
    example(),
    example(root={"type": "string"}),
    _root_type,
)
ROOT_KEYWORD = TargetRule(
    "root-combinator",
    "error",
    "The top of the schema combines other schemas",
    "Some targets reject a union at the top. Others delete it, and the model never learns of it.",
    "List every input under properties and say in words which go together, or move the union into one property.",
    example({"order": {"description": "Its number.", "oneOf": [{"type": "string"}, {"type": "integer"}]}}),
    example({"order": TEXT, "invoice": TEXT}, {"oneOf": [{"required": ["order"]}, {"required": ["invoice"]}]}),
    _root_keywords,
)
KEYWORD = TargetRule(
    "keyword-unsupported",
    "error",
    "A target lacks a keyword that the schema uses",
    "A target that takes only part of JSON Schema rejects the rest, or has it dropped on the way.",
    "Write anyOf for oneOf, a one-value enum for const, and minimum for exclusiveMinimum. Merge an allOf.",
    example(),
    example({"order": {"description": "Number of the order.", "allOf": [{"type": "string"}]}}),
    _keywords,
)
ARRAY_ITEMS = TargetRule(
    "array-without-items",
    "error",
    "An array does not say what it holds",
    "JSON Schema allows it, but a client that checks for items fails on the tool.",
    'Add items, such as "items": {"type": "string"}.',
    example({"orders": {"type": "array", "description": "Their numbers.", "items": {"type": "string"}}}),
    example({"orders": {"type": "array", "description": "Their numbers."}}),
    _array_items,
)
STRICT_OBJECT = TargetRule(
    "object-not-strict",
    "error",
    "An object is too loose for strict mode",
    "Strict mode takes only objects that require all their properties and allow no others.",
    "Set additionalProperties to false and require every property. Let an optional one be null instead.",
    example(root={"required": ["order"], "additionalProperties": False}),
    example(),
    _strict_objects,
)
SCHEMA_SIZE = TargetRule(
    "schema-too-large",
    "error",
    "The input schema is larger than a target takes",
    "Strict mode limits a schema's properties, depth and enum values.",
    "Flatten the inputs or split the tool. Replace a long enum with a tool that looks values up.",
    example(),
    example({"shop": {"type": "integer", "description": "Number of the shop.", "enum": list(range(1001))}}),
    _size,
)
