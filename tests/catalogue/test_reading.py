import json

import pytest

from tests.support import composio, definition, write_json
from toolsift import api, limits
from toolsift.catalogue.loading import load_catalogue
from toolsift.errors import ToolsiftError

SCHEMA = {"type": "object", "properties": {"id": {"type": "string"}}}
HEAD = {"name": "get_vendor", "description": "Gets a vendor."}
SPELLINGS = {
    "MCP": {**HEAD, "inputSchema": SCHEMA},
    "Anthropic": {**HEAD, "input_schema": SCHEMA},
    "OpenAI chat": {"type": "function", "function": {**HEAD, "parameters": SCHEMA}},
    "OpenAI responses": {"type": "function", **HEAD, "parameters": SCHEMA},
}
ENVELOPES = {
    "bare": lambda tools: tools,
    "request": lambda tools: {"messages": [{"role": "user", "name": "sam", "content": "Hi"}], "tools": tools},
    "JSON-RPC": lambda tools: {"id": 1, "result": {"logs": ["listed"], "result": {"tools": tools}}},
    "another key": lambda tools: {"functions": tools},
}


@pytest.fixture
def load(tmp_path):
    return lambda document: load_catalogue([write_json(tmp_path / "tools.json", document)])


@pytest.mark.parametrize("envelope", ENVELOPES)
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_in_every_envelope(load, spelling, envelope):
    document = ENVELOPES[envelope]([SPELLINGS[spelling]])
    (tool,) = load(document)
    assert (tool.definition, tool.raw, tool.problems) == (SPELLINGS["MCP"], SPELLINGS[spelling], ())
    for step in tool.origin:
        document = document[step]
    assert document["name"] == "get_vendor"


def test_the_real_toolkits():
    catalogue = composio()
    assert (len(catalogue), len(catalogue.slots_of("gmail")), len(catalogue.slots_of("github"))) == (1000, 62, 500)


@pytest.mark.parametrize("document", [[], {"tools": []}])
def test_an_empty_list_is_a_source_with_no_tools(load, document):
    assert [(source.name, source.tools) for source in load(document).sources] == [("tools", ())]


def test_bad_entries_are_reported_and_the_rest_are_kept(load):
    odd = {"name": "odd", "description": 7, "inputSchema": []}
    catalogue = load([definition("good"), None, {"name": " "}, odd, {"name": "bare", "description": None}])
    assert [(tool.name, tool.description) for tool in catalogue] == [("good", ""), ("odd", ""), ("bare", "")]
    assert [problem.message for problem in catalogue.problems] == [
        "Entry 2 was skipped: it is null, not a tool's definition.",
        "Entry 3 was skipped: it has no name.",
        "odd: Its description is the number 7, not text.",
        "odd: Its input schema is a list, not an object.",
        "bare: It has no input schema.",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "it is empty"),
        ('[\n{"name": "a"}\n{"name": "b"}]', "line 3, column 1: not valid JSON: expecting ','"),
        ('[{"name": "a', "line 1, column 11: not valid JSON: it ends too early"),
        ('{"host": 1, "port": 2}', "found an object with host and port, but expected a list of tools"),
        ("42", "found the number 42"),
        ('["a", "b"]', "none of its entries is a tool"),
        ("[" * 100_000, "it is nested deeper than the limit of 200 levels"),
        (f"[{'9' * 5000}]", "it holds a number that is too long"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_file_gives_its_name_and_the_cause(tmp_path, text, cause):
    (tmp_path / "broken.json").write_text(text)
    with pytest.raises(ToolsiftError, match=rf"broken\.json: {cause}"):
        load_catalogue([tmp_path / "broken.json"])


def test_sources_keep_their_order_and_get_distinct_names(tmp_path):
    first, second = (write_json(tmp_path / name, [definition("ping")]) for name in ("mail.json", "a=b.json"))
    catalogue = api.load(str(second), first, f"work={first}", first)
    assert [tool.source for tool in catalogue] == ["a=b", "mail", "work", "mail-2"]


@pytest.mark.parametrize("argument", ["mail=~no-such-user/tools.json", json.dumps([definition("a", "x=" + "y" * 300)])])
def test_an_argument_that_can_be_no_path_is_refused(argument):
    with pytest.raises(ToolsiftError, match="Cannot read"):
        api.load(argument)


def test_the_limit_on_tools(load, monkeypatch):
    monkeypatch.setattr(limits, "TOOLS", 2)
    assert len(load([definition("a")] * 2)) == 2
    with pytest.raises(ToolsiftError, match=r"3 tools from .*tools.json, and the limit is 2"):
        load([definition("a")] * 3)
