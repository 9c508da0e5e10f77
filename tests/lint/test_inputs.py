import tracemalloc

import pytest

from toolsift.catalogue.loading import load_catalogue
from toolsift.catalogue.tool import Tool
from toolsift.hosts.registry import builtin_hosts
from toolsift.io.resources import resource
from toolsift.lint.arguments import argument_errors, example_arguments
from toolsift.lint.host_limits import HostRule
from toolsift.lint.rule import ToolRule
from toolsift.lint.rules import clients, dialects, inputs, limits, unsatisfiable
from toolsift.lint.rules.unsatisfiable import UNSATISFIABLE
from toolsift.lint.settings import DEFAULT_HOSTS

MEMBERS = [each for module in (clients, dialects, inputs, limits, unsatisfiable) for each in vars(module).values()]
KEYWORDS = ("type", "properties", "required", "items", "anyOf", "allOf", "enum", "$ref", "examples", "pattern")
KEYWORDS += ("minimum", "minLength", "minItems", "multipleOf", "description", "$schema", "additionalProperties")


def violations(tool, targets=DEFAULT_HOSTS):
    found = [(rule, violation) for rule in MEMBERS if isinstance(rule, ToolRule) for violation in rule.check(tool)]
    return found + [
        (rule, violation) for rule in MEMBERS if isinstance(rule, HostRule) for violation in rule.check(tool, targets)
    ]


def taking(properties, **root):
    return Tool("get", input_schema={"type": "object", "properties": properties, **root})


def test_the_clear_sample_draws_no_error_and_no_warning():
    for tool in load_catalogue([resource("samples", "payables-clear.json")]):
        assert [
            violation for rule, violation in violations(tool) if (violation.severity or rule.severity) != "advice"
        ] == []


def test_schema_faults_have_their_paths():
    tool = taking({"a": {"type": "text"}, "b": {"$ref": "#/gone"}})
    assert [violation.path for violation in inputs.INVALID_SCHEMA.check(tool)] == ["input_schema.properties.a.type"]
    assert [violation.path for violation in inputs.DANGLING_REFERENCE.check(tool)] == ["input_schema.properties.b.$ref"]


def test_a_branch_may_require_what_its_parent_defines():
    tool = taking({"user_id": {}}, anyOf=[{"required": ["user_id"]}, {"required": ["userId"]}])
    assert [violation.path for violation in inputs.UNKNOWN_REQUIRED.check(tool)] == ["input_schema.anyOf.1.required"]


def test_a_misspelt_required_name_is_mended_in_a_copy():
    tool = taking({"user_id": {}}, required=["userId"])
    (violation,) = inputs.UNKNOWN_REQUIRED.check(tool)
    assert (violation.fix.tool.input_schema["required"], tool.input_schema["required"]) == (["user_id"], ["userId"])


def test_a_null_default_is_a_finding_only_on_a_required_input():
    properties = {"a": {"type": "string", "default": None}, "b": {"enum": ["x"], "default": None}}
    assert not list(inputs.DEFAULT_FAILS.check(taking(properties)))
    (violation,) = inputs.DEFAULT_FAILS.check(taking(properties, required=["a"]))
    assert not list(inputs.DEFAULT_FAILS.check(violation.fix.tool))


@pytest.mark.parametrize(
    "schema",
    [
        {"type": "integer", "minimum": 5, "maximum": 1},
        {"type": "number", "exclusiveMinimum": 1, "maximum": 1},
        {"type": "string", "enum": [1, 2]},
        {"enum": []},
        {"enum": ["a"], "const": "b"},
        {"allOf": [{"type": "string"}, {"type": "integer"}]},
        {"oneOf": [{"type": "string"}, {"type": "string"}]},
        {"anyOf": [False, {"type": "string", "minLength": 2, "maxLength": 1}]},
        {"type": "array", "minItems": 1, "items": {"enum": []}},
        {"type": "object", "allOf": [{"properties": {"x": {}}, "additionalProperties": False}, {"required": ["y"]}]},
    ],
)
def test_a_schema_that_allows_no_value_is_an_error_where_it_is_required(schema):
    (required,) = UNSATISFIABLE.check(taking({"a": schema}, required=["a"]))
    (optional,) = UNSATISFIABLE.check(taking({"outer": {"type": "object", "properties": {"a": schema}}}))
    assert (required.severity or UNSATISFIABLE.severity, optional.severity) == ("error", "warning")


@pytest.mark.parametrize(
    "schema",
    [
        {"type": ["integer", "null"], "minimum": 5, "maximum": 1},
        {"minimum": 5, "maximum": 1},
        {"type": "number", "enum": [1]},
        {"type": "integer", "enum": [1.0]},
        {"type": "integer", "minimum": 1, "maximum": 1},
        {"allOf": [{"type": "number"}, {"type": "integer"}]},
        {"type": "array", "items": {"enum": []}, "maxItems": 0},
        {"type": "object", "required": ["y"], "additionalProperties": False, "patternProperties": {"y": {}}},
        {"anyOf": [{"$ref": "#"}, {"type": "null"}]},
    ],
)
def test_a_schema_that_allows_some_value_is_no_error(schema):
    assert all(each.severity == "warning" for each in UNSATISFIABLE.check(taking({"a": schema}, required=["a"])))


@pytest.mark.parametrize("junk", [None, True, -1, "(", "#", [], [[], {}], {"a": [1]}])
def test_wrong_types_never_raise(junk):
    for keyword in KEYWORDS:
        for kind, value in (("string", "x"), ("array", [1]), ("integer", 1), ("object", {"a": 1})):
            part = {"type": kind, "default": value, keyword: junk}
            for schema in (part, {"properties": {"a_id": part, "a_name": junk}, "required": ["b"]}):
                violations(Tool("get", input_schema=schema), tuple(builtin_hosts()))
                argument_errors(schema, example_arguments(schema))


def test_references_that_multiply_end():
    levels = {str(n): {"allOf": [{"$ref": f"#/$defs/{n + 1}"}] * 2} for n in range(40)} | {"40": {}}
    tool = taking({"a": {"$ref": "#/$defs/0", "default": 1}}, **{"$defs": levels})
    assert not [violation for rule, violation in violations(tool) if rule is inputs.DEFAULT_FAILS]


def test_a_quoted_number_as_an_example_is_advice_with_a_mend():
    (violation,) = inputs.EXAMPLE_FAILS.check(taking({"a": {"type": "integer", "examples": ["30", "50"]}}))
    assert violation.severity == "advice"
    assert violation.fix.tool.input_schema["properties"]["a"]["examples"] == [30, 50]


def test_the_fixes_of_a_wide_schema_take_no_more_memory_than_its_findings():
    tool = taking({f"input_{at}": {"type": "array"} for at in range(2000)})
    tracemalloc.start()
    found = list(dialects.ARRAY_ITEMS.check(tool, ["vscode"]))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak / len(found) < 5000
    assert found[7].fix.tool.input_schema["properties"]["input_7"] == {"type": "array", "items": {}}


@pytest.mark.parametrize(
    ("line", "is_explained"),
    [
        ("Args:\n    limit: The most to give.", True),
        ("    limit (int, optional): The most to give.", True),
        ("- `limit` - The most to give.", True),
        (":param limit: The most to give.", True),
        ("limit : int\n    The most to give.", True),
        ("Args:\n    limit:\n", False),
        ("There is a limit: 10 a minute.", False),
        ("limits: None.", False),
    ],
)
def test_an_input_with_its_own_line_in_the_description_is_described(line, is_explained):
    tool = Tool("list_hives", f"Lists hives.\n{line}", {"properties": {"limit": {"type": "integer"}}})
    assert len(list(inputs.UNDESCRIBED.check(tool))) == (not is_explained)
