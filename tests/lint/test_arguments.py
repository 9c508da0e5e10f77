import pytest

from toolsift.catalogue.loading import load_catalogue
from toolsift.io.resources import resource
from toolsift.lint.arguments import argument_errors, example_arguments, span_of


def test_errors_are_at_their_places():
    rows = {"anyOf": [{"type": "array", "items": {"type": "integer"}}, {"type": "null"}]}
    schema = {"properties": {"rows": rows}, "required": ["id"], "additionalProperties": False}
    assert {error.path for error in argument_errors(schema, {"rows": [1, "2"], "x": 1})} == {("rows", 1), (), ("x",)}


def test_the_schema_is_read_in_its_own_dialect():
    bound = {"minimum": 5, "exclusiveMinimum": True}
    schema = {"$schema": "http://json-schema.org/draft-04/schema#", "properties": {"n": bound}}
    assert [len(argument_errors(schema, {"n": n})) for n in (5, 6)] == [1, 0]


def test_an_endless_pattern_is_cut_off_even_behind_a_declared_dialect():
    properties = {"next": {"$ref": "#"}, "a": {"pattern": "^(a|aa)+$"}}
    schema = {"$schema": "http://json-schema.org/draft-07/schema#", "properties": properties}
    (error,) = argument_errors(schema, {"next": {"a": "a" * 80 + "!"}})
    assert error.path == ("next", "a")
    assert "takes too long" in error.message


@pytest.mark.parametrize("schema", [{"$ref": "#"}, {"$ref": "other.json"}, {"type": 5}])
def test_a_broken_schema_is_reported(schema):
    (error,) = argument_errors(schema, {})
    assert error.message.startswith("Could not be checked")


def test_examples_for_the_sample_are_valid():
    for tool in load_catalogue([resource("samples", "payables-clear.json")]):
        assert argument_errors(tool.input_schema, example_arguments(tool.input_schema)) == []


def test_an_example_ends_on_a_cycle():
    schema = {"type": "object", "properties": {"n": {"type": "integer", "minimum": 7}, "next": {"$ref": "#"}}}
    example = example_arguments(schema)
    assert example["n"] == 7
    assert argument_errors(schema, example) == []


def test_spans():
    text = '{"a": [1, {"b": "x]"}]}'
    assert text[slice(*span_of(text, ("a", 1, "b")))] == '"x]"'
    assert span_of(text, ()) == (0, len(text))
    assert [span_of(broken, ("b",)) for broken in (text, "", "}", '{"b": [')] == [None] * 4
