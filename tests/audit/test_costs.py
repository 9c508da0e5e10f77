import pytest

from tests.audit.inputs import SOUND, audit_of, firing
from tests.support import catalogue_of, project_of, source_of
from toolsift.audit.costs import cost_steps
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.readers.documents import read_document
from toolsift.project.auditing import audit_scope
from toolsift.runtime.steps import run_to_end

FIELDS = ("street", "town", "county", "postcode", "country", "phone")
ADDRESS = {
    "type": "object",
    "properties": {each: {"type": "string", "description": f"The {each}, as a courier writes it."} for each in FIELDS},
}
PARTIES = ("sender", "receiver", "payer", "agent")


def costs_of(catalogue, *hosts):
    project = project_of(catalogue)
    project.set_my_hosts([project.find_host(each) for each in hosts])
    return run_to_end(cost_steps(audit_scope(project)))


def causes(*tools):
    return [each.cause for each in audit_of(project_of(catalogue_of(*tools))).problems if each.kind == "cost"]


def test_only_the_outermost_part_that_repeats_is_told_whatever_each_use_calls_it():
    tool = firing({"type": "object", "properties": {each: ADDRESS | {"description": each} for each in PARTIES}})
    (repeat,) = costs_of(catalogue_of(tool)).repeats
    assert (repeat.label, repeat.where) == ("“sender”", "4 times in create_firing")
    assert causes(tool) == ["repeated-in-tool"]
    references = {each: {"$ref": "#/$defs/Address"} for each in PARTIES}
    assert causes(firing({"type": "object", "properties": references, "$defs": {"Address": ADDRESS}})) == []


def test_a_part_that_every_tool_carries():
    tools = [
        firing({"type": "object", "properties": {}, "$defs": {"A": ADDRESS}}) | {"name": f"t{at}"} for at in range(30)
    ]
    assert causes(*tools) == ["repeated-across-tools"]


@pytest.mark.parametrize(("parties", "expected"), [(1, []), (2, ["output-schemas"])])
def test_an_output_schema_is_counted_apart(parties, expected):
    tool = SOUND | {"outputSchema": {"type": "object", "properties": dict.fromkeys(PARTIES[:parties], ADDRESS)}}
    (server,) = costs_of(catalogue_of(tool)).servers
    assert server.definitions == source_of("tools", SOUND).tools[0].estimated_tokens < server.output_schemas
    assert causes(tool) == expected


def test_what_each_host_pays():
    tools = [SOUND | {"name": f"list_kilns_{letter}"} for letter in "abcdefghij"]
    tools[0]["_meta"] = {"anthropic/alwaysLoad": True}
    catalogue = Catalogue(read_document({"instructions": "Fire slowly. " * 1000, "tools": tools}, "pottery"))
    one = catalogue.tools[0].estimated_tokens
    costs = costs_of(catalogue, "claude-code", "codex", "anthropic", "gemini", "mcp")
    paid = {each.title: (each.up_front, each.per_search) for each in costs.hosts}
    up_front, per_search = paid.pop("Claude Code")
    assert per_search == 5 * one
    # Its names, the tool that is always loaded, and less than a third of the instructions.
    assert 9 * 4 + one < up_front - costs.instructions * 4096 / 13_000 < 9 * 12 + one
    assert paid == {
        "Codex": (0, 8 * one),
        "Anthropic API": (10 * one, None),
        "Anthropic API, search on": (0, 5 * one),
        "Gemini API": (10 * one, None),
    }


@pytest.mark.parametrize(("sentences", "expected"), [(100, []), (250, ["heavy-tools"])])
def test_a_tool_of_over_a_thousand_tokens(sentences, expected):
    assert causes(SOUND | {"description": "Lists the kilns of a studio. " * sentences}) == expected


def test_a_sentence_that_most_descriptions_end_with():
    ending = " It needs an account with the studio, and fails if the kiln is locked by another potter."
    tools = [SOUND | {"name": f"t{at}", "description": f"Does job {at}.{ending}"} for at in range(15)]
    assert (causes(*tools), causes(*tools[:4])) == (["boilerplate"], [])
