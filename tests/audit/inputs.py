"""Small servers that each have one fault in loading, with a sound twin. All are invented."""

from typing import NamedTuple

from tests.support import definition
from toolsift.audit.audit import audit_steps
from toolsift.lint.linter import Linter
from toolsift.project.auditing import audit_scope
from toolsift.runtime.steps import run_to_end

SOUND = definition("list_kilns", "Lists the kilns of one studio. Returns each kiln's number.", studio="Its name.")
TEXT = {"type": "string", "description": "The glaze."}


def audit_of(project, *host_ids, neighbours=None):
    if host_ids or neighbours:
        project.set_my_hosts([project.find_host(each) for each in host_ids], neighbours)
    contents = project.contents
    report = Linter().run(project.catalogue, contents.lint_on_my_hosts, contents.neighbours)
    return run_to_end(audit_steps(audit_scope(project), report, contents.lint))


def firing(schema, **more):
    return {"name": "create_firing", "description": "Creates a firing in a kiln.", "inputSchema": schema, **more}


def taking(glaze, **root):
    return firing({"type": "object", "properties": {"glaze": glaze}, **root})


def returning(pots, **root):
    return taking(TEXT) | {"outputSchema": {"type": "object", "properties": {"pots": pots}, **root}}


class Twins(NamedTuple):
    faulty: object
    sound: object
    rule: str
    # What becomes of the tool on the usual hosts where it does not load as written.
    outcomes: dict[str, str]


_DOWN = {"mcp": "fails-all"}
_PROVIDERS = dict.fromkeys(("openai", "anthropic", "gemini"), "fails-all")
_NOT_AN_OBJECT = _DOWN | _PROVIDERS | {"claude-code": "dropped"}
_POTS = {"type": "array", "items": {"$ref": "#/$defs/Pot"}}
_FIRING = taking(TEXT)["inputSchema"]
_DRAFT_7 = {"$schema": "http://json-schema.org/draft-07/schema#"}
_LIST = {"type": "array", "description": "The glazes."}

TWINS = {
    "a root of text": Twins(firing(TEXT), taking(TEXT), "root-not-object", _NOT_AN_OBJECT),
    "a root with no type": Twins(
        firing({"$ref": "#/components/schemas/Firing", "components": {"schemas": {"Firing": _FIRING}}}),
        taking(TEXT),
        "root-not-object",
        _NOT_AN_OBJECT,
    ),
    "a null in the list": Twins(None, taking(TEXT), "entry-not-a-tool", {}),
    "true for a schema": Twins(taking(True), taking({}), "definition-refused", _DOWN),
    "a lost reference in the output": Twins(
        returning(_POTS), returning(_POTS, **{"$defs": {"Pot": TEXT}}), "output-schema-refused", _DOWN
    ),
    "a lookahead": Twins(
        taking({**TEXT, "pattern": "^(?!lead).+$"}),
        taking({**TEXT, "pattern": r"^(?:[(?!]|\(?=).+$"}),
        "pattern-with-lookaround",
        {"openai": "fails-all"},
    ),
    "no properties": Twins(
        firing({"type": "object"}),
        firing({"type": "object", "properties": {}}),
        "object-without-properties",
        {"openai": "fails-all"},
    ),
    "no items": Twins(
        taking(_LIST),
        taking({**_LIST, "items": TEXT}),
        "array-without-items",
        {"openai": "fails-all", "vscode": "fails-all"},
    ),
    "an enum of numbers": Twins(
        taking({**TEXT, "type": "number", "enum": [6, 10]}),
        taking({**TEXT, "enum": ["6", "10"]}),
        "enum-not-text",
        {"gemini": "fails-all"},
    ),
    "an enum with no type": Twins(
        taking({"description": "The glaze.", "enum": ["ash"]}),
        taking({**TEXT, "enum": ["ash"]}),
        "enum-not-text",
        {"gemini": "fails-all"},
    ),
    "an empty text in an enum": Twins(
        taking({**TEXT, "enum": ["ash", ""]}),
        taking({**TEXT, "enum": ["ash"]}),
        "enum-not-text",
        {"gemini": "fails-all"},
    ),
    "a tuple of draft 7": Twins(
        taking({**_LIST, "items": [TEXT, TEXT]}, **_DRAFT_7),
        taking({**_LIST, "items": TEXT}, **_DRAFT_7),
        "older-draft-keyword",
        _PROVIDERS,
    ),
    "an older bound that declares no draft": Twins(
        taking({**TEXT, "type": "number", "minimum": 0, "exclusiveMinimum": True}),
        taking({**TEXT, "type": "number", "minimum": 0}),
        "older-draft-keyword",
        _PROVIDERS | {"claude-code": "dropped"},
    ),
    "an unknown type": Twins(
        taking({**TEXT, "type": "text"}), taking(TEXT), "invalid-schema", _PROVIDERS | {"claude-code": "dropped"}
    ),
    "a union at the top": Twins(
        taking(TEXT, anyOf=[{"required": ["glaze"]}, {"maxProperties": 0}]),
        taking({**TEXT, "anyOf": [{"minLength": 1}, {"maxLength": 0}]}),
        "root-combinator",
        {"anthropic": "fails-all", "claude-code": "changed", "vscode": "changed"},
    ),
    "no value that fits": Twins(
        taking(TEXT, required=["glaze", "cone"], additionalProperties=False),
        taking(TEXT, required=["glaze"], additionalProperties=False),
        "unsatisfiable-schema",
        {},
    ),
}
