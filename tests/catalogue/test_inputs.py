import pytest

from toolsift.catalogue.schema import inputs_of


def test_inputs_form_a_tree_through_arrays_and_references():
    person = {"type": "object", "description": "Someone", "properties": {"boss": {"$ref": "#/$defs/a~1b"}}}
    kind, people = inputs_of(
        {
            "$defs": {"a/b": person},
            "required": ["people"],
            "properties": {
                "kind": {"type": "string", "enum": ["to", "cc"], "default": "to"},
                "people": {"type": "array", "items": {"$ref": "#/$defs/a~1b"}},
            },
        }
    )
    assert (kind.required, kind.constraints) == (False, ['one of "to", "cc"', 'default "to"'])
    (item,) = people.children()
    assert (people.required, item.name, item.type, item.description) == (True, "each item", "object", "Someone")
    (boss,) = item.children()
    assert boss.type.endswith("again")
    assert list(boss.children()) == []


@pytest.mark.parametrize(
    ("schema", "shown"),
    [
        ({"type": "array", "items": {"type": "string"}}, "string[]"),
        ({"type": ["string", "null"]}, "string | null"),
        ({"anyOf": [{"type": "integer"}, {"type": "null"}]}, "integer | null"),
        ({"$ref": "#/$defs/gone"}, "missing #/$defs/gone"),
        ({"$ref": "other.json"}, "missing other.json"),
        ({"$ref": "#/properties/input"}, "any"),
        ({"$ref": 5, "properties": [], "items": 3, "anyOf": "x"}, "any"),
        (True, "any"),
    ],
    ids=str,
)
def test_the_type_of_an_input(schema, shown):
    (only,) = inputs_of({"properties": {"input": schema}})
    assert (only.type, list(only.children())) == (shown, [])
