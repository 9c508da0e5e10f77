"""Rules about an input schema, whatever the host: its faults and gaps, and defaults and examples that it refuses."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from toolsift.catalogue.schema import (
    COMBINERS,
    follow,
    forms_of,
    label_of,
    listed,
    path_of,
    properties_of,
    required_of,
    subschemas,
)
from toolsift.catalogue.schema_check import schema_problems
from toolsift.catalogue.tool import Pointer, Schema, Tool
from toolsift.io.json_text import compact
from toolsift.lint.arguments import CannotCheckError, TimedValidator
from toolsift.lint.rule import Fix, ToolRule, Violation
from toolsift.lint.rules.examples import ORDER_NUMBER, order_tool
from toolsift.text.wording import did_you_mean, quoted, shortened

_PROBLEM_WITH_PATH = re.compile(r"Its input schema (is invalid|refers) at (.*?)(?:: | to “)", re.DOTALL)
_TYPING_KEYWORDS = frozenset(("type", "enum", "const", "properties", "items", "$dynamicRef"))
# These describe the same value as the schema that holds them.
_SAME_VALUE_KEYWORDS = frozenset((*COMBINERS, "if", "then", "else", "not", "dependentSchemas", "dependencies"))
_IDENTIFIER = re.compile(r"(.*?)(?:(?:^|[_.-])(?i:id|uuid)|(?<=[a-z])I[dD])")
_MOST_PARTS = 50
_MOST_UNKNOWN_NAMES = 20
_MOST_NAMES_COMPARED = 100
_OTHER_KEYS = ("name", "email", "slug", "username", "url", "path")
_LAST_LATIN_LETTER = "ɏ"
_EXPLAINED = re.compile(
    r"\b(?:either|neither|both|one of|instead|alternative\w*|exclusive|precedence|priority|preferred|overrides?|"
    r"ignored|unless|required (?:if|when)|(?:if|when) [^.]{0,40}\b(?:not|omitted|provided|given|specified))\b",
    re.IGNORECASE,
)
# A line of a description that explains one input, as under a docstring's `Args:`.
_INPUT_ENTRY = re.compile(
    r"^[ \t]*+(?:[-*] ++|[:@]param ++)?[`*]*+(\w++)[`*]*+(?: *+\([^\n)]*+\))?(?: *+:| -) ++\S", re.MULTILINE
)
_CHECK_SECONDS = 0.25
_MOST_EXAMPLES = 20
_LITERAL = re.compile(r"true|false|-?(?:0|[1-9][0-9]{0,17})(?:\.[0-9]{1,15})?")
_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean", list: "array", dict: "object"}
_SIMPLE_KEYWORDS = frozenset(
    {"type", "enum", "minimum", "maximum", "minLength", "maxLength", "items", "anyOf"}
    | {"title", "description", "default", "examples", "example", "format", "nullable", "deprecated"}
)
_COMPLEX_KEYWORDS = frozenset(
    {"$ref", "$dynamicRef", "$recursiveRef", "allOf", "oneOf", "not", "if", "const", "pattern", "multipleOf"}
    | {"exclusiveMinimum", "exclusiveMaximum", "minItems", "maxItems", "uniqueItems", "prefixItems", "contains"}
    | {"unevaluatedItems", "divisibleBy", "extends", "disallow"}
)


@lru_cache(maxsize=4)
def _schema_violations(tool: Tool) -> tuple[list[Violation], list[Violation]]:
    """Those about the schema's validity, then those about its references. Two rules share one check."""
    invalid: list[Violation] = []
    dangling: list[Violation] = []
    for problem in schema_problems(tool.input_schema):
        if match := _PROBLEM_WITH_PATH.match(problem):
            place = () if match[2] == "its top" else (match[2],)
            violations = dangling if match[1] == "refers" else invalid
            violations.append(Violation(problem, path_of(place)))
        else:  # That it could not be checked is no proof that it is rejected.
            invalid.append(Violation(problem, "input_schema", severity=None if invalid or dangling else "warning"))
    return invalid, dangling


def _check_valid(tool: Tool) -> Iterator[Violation]:
    invalid, _ = _schema_violations(tool)
    yield from invalid


def _check_references(tool: Tool) -> Iterator[Violation]:
    _, dangling = _schema_violations(tool)
    yield from dangling


def _is_described(schema: Schema) -> bool:
    text = schema.get("description")
    return isinstance(text, str) and bool(text.strip())


def _check_described(tool: Tool) -> Iterator[Violation]:
    # Only the top level: nested fields are often explained by the input that holds them.
    explained = set(_INPUT_ENTRY.findall(tool.description))
    for name, schema in properties_of(tool.input_schema).items():
        if schema is False or name in explained or (isinstance(schema, dict) and _is_described(schema)):
            continue
        if not any(map(_is_described, forms_of(schema, tool.input_schema))):
            yield Violation(f"{quoted(name)} has no description.", path_of(("properties", name)))


def _check_typed(tool: Tool) -> Iterator[Violation]:
    for name, schema in properties_of(tool.input_schema).items():
        if schema is False or (isinstance(schema, dict) and "type" in schema):
            continue
        forms = forms_of(schema, tool.input_schema)
        # A reference that leads nowhere has its own rule.
        lost = any("$ref" in form and follow(tool.input_schema, str(form["$ref"])) is None for form in forms)
        if not lost and all(map(_TYPING_KEYWORDS.isdisjoint, forms)):
            yield Violation(f"{quoted(name)} has no type.", path_of(("properties", name)))


def _owner(place: Pointer, schemas: dict[Pointer, Schema]) -> Pointer:
    """The outermost schema that describes the same value."""
    while place:
        parent = place[:-1] if place[:-1] in schemas else place[:-2]
        if place[len(parent)] not in _SAME_VALUE_KEYWORDS:
            break
        place = parent
    return place


def _check_required(tool: Tool) -> Iterator[Violation]:
    # Both are filled only once a name is missing, which is rare.
    schemas: dict[Pointer, Schema] = {}
    owned: dict[Pointer, list[Schema]] = {}
    for place, schema in subschemas(tool):
        if "required" not in schema:
            continue
        own = properties_of(schema)
        missing = [name for name in required_of(schema) if name not in own]
        if not missing or "not" in place:
            continue
        if not schemas:
            schemas = dict(subschemas(tool))
            for at, part in schemas.items():
                owned.setdefault(_owner(at, schemas), []).append(part)
        owner = _owner(place, schemas)
        forms = [form for part in owned[owner][:_MOST_PARTS] for form in forms_of(part, tool.input_schema)]
        known = {name for form in forms for name in properties_of(form)}
        # A map, or an object that lists nothing, may well require a key without describing it.
        is_map = any("patternProperties" in form or form.get("additionalProperties") for form in forms)
        if is_map or (owner and not known):
            continue
        unknown = [name for name in dict.fromkeys(missing) if name not in known]
        for name in unknown[:_MOST_UNKNOWN_NAMES]:
            close = did_you_mean(name, sorted(map(str, known))[:_MOST_NAMES_COMPARED])
            message = f"{label_of(place)} requires {quoted(name)}, which is not among its properties.{close}"
            yield Violation(message, path_of((*place, "required")), fix=_respelling_fix(tool, place, name, own))


def _folded(name: object) -> str:
    return str(name).lower().replace("_", "").replace("-", "").replace(".", "")


def _respelling_fix(tool: Tool, place: Pointer, wrong: str, properties: Schema) -> Fix | None:
    """Only where case or punctuation is all that differs. Otherwise the property may be what is missing."""
    alike = [name for name in properties if _folded(name) == _folded(wrong)]
    if len(alike) != 1:
        return None

    def mend(schema: Schema) -> Schema:
        names = (alike[0] if name == wrong else name for name in required_of(schema))
        return {**schema, "required": list(dict.fromkeys(names))}

    return Fix.at(f"Require {alike[0]} instead", tool, place, mend)


def _check_alternatives(tool: Tool) -> Iterator[Violation]:
    root = tool.input_schema
    required = set(required_of(root))
    optional = [str(name) for name in properties_of(root) if name not in required]
    if "oneOf" in root or "anyOf" in root:
        return
    by_folded = {_folded(name): name for name in optional}
    for name in optional:
        match = _IDENTIFIER.fullmatch(name) if name[-2:].lower() == "id" else None
        other = _other_key(match[1], by_folded) if match else ""
        if not other:
            continue
        text = f"{tool.description} {tool.parameters.get(name, '')} {tool.parameters.get(other, '')}"
        # The words looked for are English, so other scripts get the benefit of the doubt.
        is_foreign = any(character > _LAST_LATIN_LETTER and character.isalpha() for character in text)
        if not is_foreign and not _EXPLAINED.search(text):
            message = f"{quoted(name)} and {quoted(other)} are optional, with no word on giving neither or both."
            yield Violation(message, path_of(("properties", name)))


def _other_key(thing: str, by_folded: dict[str, str]) -> str:
    """The input that identifies the thing by something other than its id, or an empty string."""
    names = (_folded(thing) + key for key in _OTHER_KEYS)
    return next((by_folded[name] for name in names if name in by_folded), "")


INVALID_SCHEMA = ToolRule(
    id="invalid-schema",
    severity="error",
    title="The input schema is not valid JSON Schema",
    why="Providers and clients that check schemas reject the tool, often with the whole request.",
    remedy="Correct the keyword at that place, or declare the dialect that it is written in with $schema.",
    good=order_tool(),
    bad=order_tool({"order": {**ORDER_NUMBER, "type": "text"}}),
    check=_check_valid,
)
DANGLING_REFERENCE = ToolRule(
    id="dangling-reference",
    severity="error",
    title="A $ref leads nowhere",
    why="A client gets this one schema and fetches nothing, so it cannot tell what the input is.",
    remedy="Copy the definition into the schema's $defs, or write it in the place of the reference.",
    good=order_tool({"order": {"$ref": "#/$defs/order"}}, {"$defs": {"order": ORDER_NUMBER}}),
    bad=order_tool({"order": {"$ref": "#/components/schemas/order"}}),
    check=_check_references,
)
UNDESCRIBED = ToolRule(
    id="undescribed-parameter",
    severity="advice",
    title="An input has no description",
    why="The model must guess its meaning and its form from the name.",
    remedy="Say what it is, in what form, and where its value comes from: on the input, or in a line under Args.",
    good=order_tool(),
    bad=order_tool({"order": {"type": "string"}}),
    check=_check_described,
)
UNTYPED = ToolRule(
    id="untyped-parameter",
    severity="advice",
    title="An input has no type",
    why="The model may send text where a number or an object is needed.",
    remedy="Give it a type, or an anyOf of the types that it takes.",
    good=order_tool(),
    bad=order_tool({"order": {"description": "Number of the order."}}),
    check=_check_typed,
)
UNKNOWN_REQUIRED = ToolRule(
    id="required-not-defined",
    severity="warning",
    title="A required input does not exist",
    why="The model is told to send something that is described nowhere, so its calls are likely to fail.",
    remedy="Correct the name, add the property, or take the name out of required.",
    good=order_tool(root={"required": ["order"]}),
    bad=order_tool(root={"required": ["order_id"]}),
    check=_check_required,
)
_EITHER = {
    "customer_id": {**ORDER_NUMBER, "description": "Their ID."},
    "customer_name": {**ORDER_NUMBER, "description": "Their name."},
}
# Advice, since names alone cannot show that the two are alternatives and not two filters or fields.
ALTERNATIVES = ToolRule(
    id="alternatives-unexplained",
    severity="advice",
    title="Two optional inputs look like alternatives",
    why="The schema allows neither and both, and the model cannot know what happens then.",
    remedy="Say that one of them is needed, and which wins if both are given.",
    good=order_tool(
        _EITHER, name="get_customer", description="Gets a customer. Give either the ID or the name, not both."
    ),
    bad=order_tool(_EITHER, name="get_customer", description="Gets a customer."),
    check=_check_alternatives,
)


def _plainly_fits(value: Any, schema: Any, depth: int = 0) -> bool:
    """A shortcut for the usual case, since jsonschema is slow. False means only that it must be asked."""
    if not isinstance(schema, dict) or depth > 2 or not _COMPLEX_KEYWORDS.isdisjoint(schema):
        return False
    kind = _JSON_TYPES.get(type(value), "null")
    wanted = schema.get("type")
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
    return kind != "object" or _SIMPLE_KEYWORDS.issuperset(schema)


def _value_error(value: Any, schema: Schema, checker: TimedValidator) -> str:
    """A clause on why the schema refuses the value, or an empty string."""
    if _plainly_fits(value, schema):
        return ""
    try:
        errors = checker.errors(value, schema)
    except CannotCheckError:  # No verdict. A broken schema has its own rules.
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


def _check_defaults(tool: Tool) -> Iterator[Violation]:
    checker = TimedValidator(tool.input_schema, _CHECK_SECONDS)
    for place, schema in subschemas(tool):
        if "default" not in schema:
            continue
        value = schema["default"]
        # Generators write a default of null for "may be left out", and models read it so.
        if value is None and (schema.get("nullable") is True or not _is_required(tool, place)):
            continue
        if not (fault := _value_error(value, schema, checker)):
            continue
        label = label_of(place)
        path = path_of((*place, "default"))
        if value is None:
            fix = Fix.at("Remove the default", tool, place, _without_default)
            yield Violation(f"{label} is required, and has the default null, which it does not allow.", path, fix=fix)
        else:
            mend = None if _unquoted(value, schema) is value else _unquoting_fix(tool, place, "default")
            yield Violation(f"{label} has the default {shortened(compact(value))}, but {fault}.", path, fix=mend)


def _unquoted(value: Any, schema: Schema) -> Any:
    """The number or boolean that was meant, where one was written as text. Otherwise the value itself."""
    if schema.get("type") in ("integer", "number", "boolean") and isinstance(value, str) and _LITERAL.fullmatch(value):
        meant = json.loads(value)
        return meant if _plainly_fits(meant, schema) else value
    return value


def _unquoting_fix(tool: Tool, place: Pointer, keyword: str) -> Fix:
    def mend(schema: Schema) -> Schema:
        old = schema[keyword]
        new = [_unquoted(each, schema) for each in old] if isinstance(old, list) else _unquoted(old, schema)
        return {**schema, keyword: new}

    return Fix.at("Remove the quotes", tool, place, mend)


def _check_examples(tool: Tool) -> Iterator[Violation]:
    checker = TimedValidator(tool.input_schema, _CHECK_SECONDS)
    for place, schema in subschemas(tool):
        if "examples" not in schema and "example" not in schema:
            continue
        values = listed(schema.get("examples"))[:_MOST_EXAMPLES]
        given: list[tuple[Pointer, Any]] = [(("examples", at), value) for at, value in enumerate(values)]
        if "example" in schema:
            given.append((("example",), schema["example"]))
        for pointer, value in given:
            path = path_of((*place, *pointer))
            if _unquoted(value, schema) is not value:
                # The type beside it is plain, and most servers read "30" as 30 anyway.
                message = f"{label_of(place)} has the example {compact(value)}, which should have no quotes."
                yield Violation(message, path, fix=_unquoting_fix(tool, place, str(pointer[0])), severity="advice")
                break
            if value is not None and (fault := _value_error(value, schema, checker)):
                message = f"{label_of(place)} has the example {shortened(compact(value))}, but {fault}."
                # A list that shows its items one by one is understood well enough.
                is_item = "items" in schema and not _value_error([value], schema, checker)
                yield Violation(message, path, severity="advice" if is_item else None)
                break  # The rest are usually wrong in the same way.


_LIMIT = {"type": "integer", "description": "Most lines to return.", "minimum": 1}
DEFAULT_FAILS = ToolRule(
    id="default-fails-schema",
    severity="warning",
    title="A default fails its own schema",
    why="Models copy defaults, and some clients fill them in. The call is then refused.",
    remedy="Correct the default or the schema, or remove the default.",
    good=order_tool({"limit": {**_LIMIT, "default": 10}}),
    bad=order_tool({"limit": {**_LIMIT, "default": "10"}}),
    check=_check_defaults,
)
EXAMPLE_FAILS = ToolRule(
    id="example-fails-schema",
    severity="warning",
    title="An example fails its own schema",
    why="Models follow an example before a schema, and the call is then refused.",
    remedy="Correct the example or the schema.",
    good=order_tool({"limit": {**_LIMIT, "examples": [10]}}),
    bad=order_tool({"limit": {**_LIMIT, "examples": [0]}}),
    check=_check_examples,
)
