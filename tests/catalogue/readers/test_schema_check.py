import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft202012Validator, SchemaError
from jsonschema.validators import validator_for

from toolsift.catalogue.schema import HOLDS_NAMED_SCHEMAS, HOLDS_SCHEMAS, inputs_of
from toolsift.catalogue.schema_check import schema_problems

DRAFTS = [f"http://json-schema.org/draft-0{number}/schema#" for number in (3, 4, 6, 7)]
DIALECTS = [*DRAFTS, "https://json-schema.org/draft/2019-09/schema", "https://json-schema.org/draft/2020-12/schema"]


def test_a_fault_is_given_with_its_place():
    assert schema_problems({"properties": {"id": {"required": True}}}) == (
        "Its input schema is invalid at properties.id.required: found true, but expected array.",
    )


def test_a_schema_is_judged_in_its_own_dialect():
    schema = {"minimum": 0, "exclusiveMinimum": True}
    assert schema_problems({"$schema": DRAFTS[1], **schema}) == ()
    assert len(schema_problems(schema)) == 1
    assert schema_problems({"$schema": DRAFTS[0], "additionalItems": {}, "required": True}) == ()


def with_address(reference, **definitions):
    return {"properties": {"to": {"anyOf": [{"$ref": reference}, {"type": "null"}]}}, "$defs": definitions}


def test_a_reference_resolves_and_a_cycle_ends():
    plain = with_address("#/$defs/Addr", Addr={"type": "object"})
    assert (schema_problems(plain), inputs_of(plain)[0].type) == ((), "null | object")
    cyclic = with_address("#/$defs/Addr", Addr={"properties": {"next": {"$ref": "#/$defs/Addr"}}})
    assert (schema_problems(cyclic), [child.type for child in inputs_of(cyclic)[0].children()]) == ((), ["Addr again"])
    assert schema_problems(with_address("#addr", Addr={"$anchor": "addr"})) == ()
    assert schema_problems(with_address("addr.json", Addr={"$id": "addr.json"})) == ()


@pytest.mark.parametrize(
    ("reference", "why"),
    [("#/$defs/Addr", "is not in it"), ("https://example.invalid/addr.json", "is outside it and is never fetched")],
)
def test_a_missing_target_is_reported_and_not_fetched(reference, why, monkeypatch):
    monkeypatch.setattr("socket.getaddrinfo", lambda *_, **__: pytest.fail("A host was looked up."))
    assert schema_problems(with_address(reference)) == (
        f"Its input schema refers at properties.to.anyOf.0.$ref to “{reference}”, which {why}.",
    )


@pytest.mark.parametrize("schema", [{"$schema": []}, {"pattern": "a{99999999999999999999}"}, {"type": object()}])
def test_an_odd_schema_gives_a_problem_and_no_exception(schema):
    assert schema_problems(schema)


PLAIN = [
    "type",
    "required",
    "enum",
    "default",
    "examples",
    "description",
    "pattern",
    "minimum",
    "exclusiveMinimum",
    "(",
]
KEYWORDS = st.sampled_from(PLAIN) | st.sampled_from(sorted(HOLDS_SCHEMAS | HOLDS_NAMED_SCHEMAS))
VALUES = st.recursive(
    st.sampled_from([None, True, 1, -1.5, "string", "(", {}, [], ["a", "b"], ["a", "a"]]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYWORDS, inner, max_size=2),
    max_leaves=4,
)


@settings(max_examples=max(500, settings().max_examples))
@given(st.sampled_from(DIALECTS), st.dictionaries(KEYWORDS, VALUES, max_size=2))
def test_the_verdict_is_that_of_jsonschema(dialect, keywords):
    schema = {"$schema": dialect, **keywords}
    try:
        validator_for(schema, Draft202012Validator).check_schema(schema)
    except SchemaError:
        assert schema_problems(schema)
    else:
        assert not schema_problems(schema)
