import json

import pytest

from tests.catalogue.readers.reading import at, names, read
from tests.support import definition, shared_data
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.readers.documents import parse_sources, read_document
from toolsift.catalogue.readers.syntax.detection import parse_text
from toolsift.catalogue.schema_check import schema_problems
from toolsift.io import files

# Each file's format, and one tool's name, the start of its description, one of its inputs and that input's type.
REAL = {
    "mcp-tools-list-playwright.json": ("MCP tool list", "browser_resize", "Resize the", "width", "number"),
    "mcp-single-tool-github.snap": ("MCP tool", "list_issues", "List issues in", "after", "string"),
    "mcp-jsonrpc-envelope.json": ("MCP tool list", "get_weather", "Get current", "location", "string"),
    "mcp-multi-server-livemcptool.json": ("MCP tool list", "bing_search", "使用必应", "num_results", "number"),
    "docker-registry-buildkite.json": ("Registry tool list", "create_build", "Trigger a", "environment", "array"),
    "openai-chat-tools.json": ("OpenAI chat tools", "slack_send_message", "Send an", "channel_id", "string"),
    "openai-responses-request.json": ("OpenAI Responses tools", "get_weather", "Get the", "location", "string"),
    "openai-responses-mixed.json": ("OpenAI Responses tools", "get_inventory", "Return inventory", "sku", "string"),
    "anthropic-input-schema-airtable.json": ("Anthropic tools", "list_tables", "List all", "base_id", "string"),
    "anthropic-name-keyed-amazon-q.json": ("Anthropic tools", "introspect", "ALWAYS use", "query", "string"),
    "gemini-request.json": ("Gemini tools", "get_weather", "Get the", "location", "string"),
    "bedrock-converse-request.json": ("Bedrock tools", "get_weather", "Get the", "location", "string"),
    "mcpb-manifest.json": ("MCP bundle manifest", "read_file", "Read the", None, None),
    "jsonl-bfcl-trading-bot.json": ("Function definitions (JSON Lines)", "place_order", "This tool", "price", "number"),
    "openapi30-spotify.json": ("OpenAPI 3.0", "get-an-album", "Get Spotify catalog", "market", "string"),
    "openapi30-petstore.yaml": ("OpenAPI 3.0", "addPet", "Add a new pet", "category", "object"),
    "openapi31-mcp-registry.yaml": ("OpenAPI 3.1", "GET /v0/servers", "Returns a list", "limit", "integer"),
    "openapi30-kubernetes-large.json": ("OpenAPI 3.0", "createCoreV1NamespacedPod", "create a Pod", "kind", "string"),
    "swagger2-slack.json": ("Swagger 2.0", "chat_delete", "Deletes a message", "as_user", "boolean"),
}
CONFIGURATIONS = {"config-claude-desktop.json": 3, "config-cursor-mcp.json": 4, "config-vscode-mcp.json": 1}


def test_every_real_file_gives_its_count():
    expected = json.loads(shared_data("formats-expected.json").read_text(encoding="utf-8"))
    assert set(expected) == {*REAL, *CONFIGURATIONS}
    for file, count in expected.items():
        sources, servers = parse_sources(files.read_text(shared_data("formats", file)), "file")
        assert (file, len(Catalogue(sources)), len(servers)) == (file, count, CONFIGURATIONS.get(file, 0))


@pytest.mark.parametrize("file", REAL)
def test_one_tool_of_each_real_file(file):
    form, name, start, key, kind = REAL[file]
    text = files.read_text(shared_data("formats", file))
    source = parse_sources(text, "file").sources[0]
    tool = Catalogue([source]).find(name)
    assert (source.format, tool.description[: len(start)], tool.problems) == (form, start, ())
    assert (tool.input_schema["properties"][key]["type"] == kind) if key else tool.input_schema == {}
    assert at(parse_text(text).document, tool.origin)["description"] == tool.description
    assert not any(tool.problems for tool in source.tools)


@pytest.mark.parametrize("fault", [{"inputSchema": None}, {"inputSchema": {"properties": {"id": {"required": True}}}}])
def test_one_faulty_tool_of_ten(fault):
    tools = [definition(f"tool{number}") for number in range(10)]
    tools[3] |= fault
    source = read({"tools": tools})
    faulty = [tool.name for tool in source.tools if tool.problems or schema_problems(tool.input_schema)]
    assert (len(source.tools), faulty) == (10, ["tool3"])


SEARCH = [definition("search")]


@pytest.mark.parametrize(
    "document",
    [
        {"crm": SEARCH, "wiki": SEARCH},
        {"crm": {"tools": SEARCH}, "wiki": {"result": {"tools": SEARCH}}},
        {"servers": [{"name": name, "description": "A server", "tools": SEARCH} for name in ("crm", "wiki")]},
        [{"serverInfo": {"name": name}, "tools": SEARCH} for name in ("crm", "wiki")],
        {"mcpServers": {name: {"command": "run", "tools": SEARCH} for name in ("crm", "wiki")}},
    ],
)
def test_servers_that_share_a_name_keep_their_tools_and_the_clash_is_reported(document):
    sources, servers = parse_sources(json.dumps(document), "dump")
    catalogue = Catalogue(sources)
    assert ([source.part for source in sources], servers) == (["crm", "wiki"], [])
    assert [tool.source for tool in catalogue] == ["crm", "wiki"]
    assert [problem.message[:48] for problem in catalogue.problems] == [
        "search: 2 tools have this name, in crm and wiki."
    ]


def test_a_server_without_tools_in_a_dump_is_reported():
    source = read({"servers": {"crm": {"tools": SEARCH}, "wiki": {"error": "timed out"}}})
    assert (source.name, source.problems) == ("crm", ("Entry servers.wiki was skipped: it holds no tools.",))


def test_a_snapshot_keeps_the_file_name_and_the_server_account():
    source = read({"name": "Mail", "instructions": "Search first.", "prompts": SEARCH, "tools": [definition("send")]})
    assert (source.name, source.part, source.title, source.instructions) == ("file", "", "Mail", "Search first.")
    assert (names(source), source.problems) == (["send"], ())


def test_pages_make_one_source_and_a_missing_page_is_reported():
    first, last = {"result": {"tools": SEARCH, "nextCursor": ""}}, {"result": {"tools": [definition("send")]}}
    assert "only one page" in read(first).problems[0]
    assert (names(read([first, last])), read([first, last]).problems) == (["search", "send"], ())


def test_tools_filed_by_name():
    assert names(read({"tools": {"search": {"description": "Finds"}, "tools": {"description": "Lists"}}})) == [
        "search",
        "tools",
    ]
    assert names(read({"search": {"description": "Finds", "input_schema": {}}})) == ["search"]


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        ({"type": "web_search_20250305", "name": "web_search"}, "it is of type “web_search_20250305”"),
        ({"googleSearch": {}}, "it has no name, only googleSearch"),
    ],
)
def test_a_built_in_tool_is_skipped_with_the_reason(entry, reason):
    source = read({"tools": [*SEARCH, entry]})
    assert names(source) == ["search"]
    assert source.problems[0].startswith(f"Entry 2 was skipped: {reason}")


@pytest.mark.parametrize(
    ("document", "problems"),
    [
        ({"tools": [{"name": "a"}]}, ("It has no input schema.",)),
        ([{"name": "a"}, {"name": "b", "input_schema": {}}], ("It has no input schema.",)),
        ([{"type": "function", "function": {"name": "a"}}], ()),
        ({"tools": [{"functionDeclarations": [{"name": "a"}]}]}, ()),
        ([{"name": "a", "description": "A"}], ()),
    ],
)
def test_a_schema_is_missed_only_where_the_format_needs_one(document, problems):
    assert read_document(document, "file")[0].tools[0].problems == problems


def test_loose_types_become_json_schema_and_the_raw_definition_stays():
    properties = {
        "type": {"type": "tuple", "items": {"type": "float"}, "default": {"type": "dict"}},
        "tags": {"type": "ARRAY", "nullable": True, "maxItems": "3"},
        "value": {"type": "any"},
    }
    entry = {"name": "a", "parameters": {"type": "dict", "properties": properties}}
    (tool,) = read(entry).tools
    assert tool.raw == entry
    assert tool.input_schema["properties"] == {
        "type": {"type": "array", "items": {"type": "number"}, "default": {"type": "dict"}},
        "tags": {"type": ["array", "null"], "maxItems": 3},
        "value": {},
    }


def test_a_list_of_arguments_becomes_a_schema():
    arguments = [{"name": "id", "type": "string", "desc": "Which"}, {"name": "all", "optional": True}, 7]
    (tool,) = read([{"name": "a", "arguments": arguments}]).tools
    assert (tool.parameters, tool.input_schema["required"]) == ({"id": "Which", "all": ""}, ["id"])
    assert tool.problems == ("Its argument 3 was skipped: it has no name.",)
