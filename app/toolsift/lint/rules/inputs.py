"""Faults and gaps in an input schema, whatever the target."""

import re
from collections.abc import Iterator
from functools import lru_cache

from toolsift.catalogue.inputs import follow
from toolsift.catalogue.schema_check import schema_problems
from toolsift.catalogue.tool import Pointer, Schema, Tool
from toolsift.lint.rule import Fix, ToolRule, Violation
from toolsift.lint.rules.inputs_examples import TEXT, example
from toolsift.lint.schema_walk import (
    COMBINERS,
    changed_at,
    forms_of,
    label_of,
    path_of,
    properties_of,
    required_of,
    subschemas,
)
from toolsift.text.wording import did_you_mean, quoted

_PLACED = re.compile(r"Its input schema (is invalid|refers) at (.*?)(?:: | to “)", re.DOTALL)
_SAYS_TYPE = frozenset(("type", "enum", "const", "properties", "items", "$dynamicRef"))
# These describe the same value as the schema that holds them.
_IN_PLACE = frozenset((*COMBINERS, "if", "then", "else", "not", "dependentSchemas", "dependencies"))
_IDENTIFIER = re.compile(r"(.*?)(?:(?:^|[_.-])(?i:id|uuid)|(?<=[a-z])I[dD])")
_OTHER_KEYS = ("name", "email", "slug", "username", "url", "path")
_EXPLAINED = re.compile(
    r"\b(?:either|neither|both|one of|instead|alternative\w*|exclusive|precedence|priority|preferred|overrides?|"
    r"ignored|unless|required (?:if|when)|(?:if|when) [^.]{0,40}\b(?:not|omitted|provided|given|specified))\b",
    re.IGNORECASE,
)


@lru_cache(maxsize=4)
def _problems(tool: Tool) -> list[tuple[bool, Violation]]:
    """Each with whether it is about a reference."""
    found = []
    for problem in schema_problems(tool.input_schema):
        if placed := _PLACED.match(problem):
            found.append(
                (placed[1] == "refers", Violation(problem, path_of(() if placed[2] == "its top" else (placed[2],))))
            )
        else:  # That it could not be checked is no proof that it is rejected.
            found.append((False, Violation(problem, "input_schema", severity=None if found else "warning")))
    return found


def _invalid(tool: Tool) -> Iterator[Violation]:
    return (hit for refers, hit in _problems(tool) if not refers)


def _dangling(tool: Tool) -> Iterator[Violation]:
    return (hit for refers, hit in _problems(tool) if refers)


def _is_described(schema: Schema) -> bool:
    return isinstance(text := schema.get("description"), str) and bool(text.strip())


def _undescribed(tool: Tool) -> Iterator[Violation]:
    # Only the top level: nested fields are often explained by the input that holds them.
    for name, schema in properties_of(tool.input_schema).items():
        if schema is False or (isinstance(schema, dict) and _is_described(schema)):
            continue
        if not any(map(_is_described, forms_of(schema, tool.input_schema))):
            yield Violation(f"{quoted(name)} has no description.", path_of(("properties", name)))


def _untyped(tool: Tool) -> Iterator[Violation]:
    for name, schema in properties_of(tool.input_schema).items():
        if schema is False or (isinstance(schema, dict) and "type" in schema):
            continue
        forms = forms_of(schema, tool.input_schema)
        # A reference that leads nowhere has its own rule.
        lost = any("$ref" in form and follow(tool.input_schema, str(form["$ref"])) is None for form in forms)
        if not lost and all(map(_SAYS_TYPE.isdisjoint, forms)):
            yield Violation(f"{quoted(name)} has no type.", path_of(("properties", name)))


def _owner(place: Pointer, schemas: dict[Pointer, Schema]) -> Pointer:
    """The outermost schema that describes the same value."""
    while place:
        parent = place[:-1] if place[:-1] in schemas else place[:-2]
        if place[len(parent)] not in _IN_PLACE:
            break
        place = parent
    return place


def _unknown_required(tool: Tool) -> Iterator[Violation]:
    schemas: dict[Pointer, Schema] = {}
    owned: dict[Pointer, list[Schema]] = {}
    for place, schema in subschemas(tool):
        if "required" not in schema:
            continue
        own = properties_of(schema)
        if not (missing := [name for name in required_of(schema) if name not in own]) or "not" in place:
            continue
        if not schemas:
            schemas = dict(subschemas(tool))
            for at, part in schemas.items():
                owned.setdefault(_owner(at, schemas), []).append(part)
        owner = _owner(place, schemas)
        forms = [form for part in owned[owner][:50] for form in forms_of(part, tool.input_schema)]
        known = {name for form in forms for name in properties_of(form)}
        # A map, or an object that lists nothing, may well require a key without describing it.
        is_map = any("patternProperties" in form or form.get("additionalProperties") for form in forms)
        if is_map or (owner and not known):
            continue
        for name in [name for name in dict.fromkeys(missing) if name not in known][:20]:
            close = did_you_mean(name, sorted(map(str, known))[:100])
            message = f"{label_of(place)} requires {quoted(name)}, which is not among its properties.{close}"
            yield Violation(message, path_of((*place, "required")), fix=_respelled(tool, place, name, own))


def _plain(name: object) -> str:
    return str(name).lower().replace("_", "").replace("-", "").replace(".", "")


def _respelled(tool: Tool, place: Pointer, wrong: str, properties: Schema) -> Fix | None:
    """Only where case or punctuation is all that differs. Otherwise the property may be what is missing."""
    alike = [name for name in properties if _plain(name) == _plain(wrong)]
    if len(alike) != 1:
        return None

    def mend(schema: Schema) -> Schema:
        names = (alike[0] if name == wrong else name for name in required_of(schema))
        return {**schema, "required": list(dict.fromkeys(names))}

    return Fix(f"Require {alike[0]} instead", changed_at(tool, place, mend))


def _alternatives(tool: Tool) -> Iterator[Violation]:
    root = tool.input_schema
    required = set(required_of(root))
    optional = [str(name) for name in properties_of(root) if name not in required]
    ids = [found for name in optional if name[-2:].lower() == "id" and (found := _IDENTIFIER.fullmatch(name))]
    if not ids or "oneOf" in root or "anyOf" in root:
        return
    by_plain, texts = {_plain(name): name for name in optional}, tool.parameters
    for found in ids:
        name, stem = found[0], _plain(found[1])
        if not (other := next((by_plain[stem + key] for key in _OTHER_KEYS if stem + key in by_plain), "")):
            continue
        own, others = texts.get(name, ""), texts.get(other, "")
        # The words looked for are English, so other scripts get the benefit of the doubt.
        text = f"{tool.description} {own} {others}"
        is_foreign = any(character > "ɏ" and character.isalpha() for character in text)
        if not is_foreign and not _EXPLAINED.search(text):
            message = f"{quoted(name)} and {quoted(other)} are optional, with no word on giving neither or both."
            yield Violation(message, path_of(("properties", name)))


INVALID_SCHEMA = ToolRule(
    "invalid-schema",
    "error",
    "The input schema is not valid JSON Schema",
    "Providers and clients that check schemas reject the tool, often with the whole request.",
    "Correct the keyword at that place, or declare the dialect that it is written in with $schema.",
    example(),
    example({"order": {**TEXT, "type": "text"}}),
    _invalid,
)
DANGLING_REFERENCE = ToolRule(
    "dangling-reference",
    "error",
    "A $ref leads nowhere",
    "A client gets this one schema and fetches nothing, so it cannot tell what the input is.",
    "Copy the definition into the schema's $defs, or write it in the place of the reference.",
    example({"order": {"$ref": "#/$defs/order"}}, {"$defs": {"order": TEXT}}),
    example({"order": {"$ref": "#/components/schemas/order"}}),
    _dangling,
)
UNDESCRIBED = ToolRule(
    "undescribed-parameter",
    "advice",
    "An input has no description",
    "The model must guess its meaning and its form from the name.",
    "Say what it is, in what form, and where its value comes from.",
    example(),
    example({"order": {"type": "string"}}),
    _undescribed,
)
UNTYPED = ToolRule(
    "untyped-parameter",
    "advice",
    "An input has no type",
    "The model may send text where a number or an object is needed.",
    "Give it a type, or an anyOf of the types that it takes.",
    example(),
    example({"order": {"description": "Number of the order."}}),
    _untyped,
)
UNKNOWN_REQUIRED = ToolRule(
    "required-not-defined",
    "warning",
    "A required input does not exist",
    "The model is told to send something that is described nowhere, so its calls are likely to fail.",
    "Correct the name, add the property, or take the name out of required.",
    example(root={"required": ["order"]}),
    example(root={"required": ["order_id"]}),
    _unknown_required,
)
_EITHER = {"customer_id": {**TEXT, "description": "Their ID."}, "customer_name": {**TEXT, "description": "Their name."}}
# Advice, since names alone cannot show that the two are alternatives and not two filters or fields.
ALTERNATIVES = ToolRule(
    "alternatives-unexplained",
    "advice",
    "Two optional inputs look like alternatives",
    "The schema allows neither and both, and the model cannot know what happens then.",
    "Say that one of them is needed, and which wins if both are given.",
    example(_EITHER, name="get_customer", description="Gets a customer. Give either the ID or the name, not both."),
    example(_EITHER, name="get_customer", description="Gets a customer."),
    _alternatives,
)
