import json

import pytest

from toolsift.catalogue.readers.documents import parse_sources
from toolsift.catalogue.source import ConfiguredServer, LocalServer, RemoteServer
from toolsift.errors import ReadError

SERVERS = {
    "mail": {"command": "run", "args": ["--port", 80, "${input:box}"], "cwd": "src", "env": {"KEY": "${KEY}"}},
    "wiki": {"type": "sse", "url": "https://example.com/sse", "headers": {"X-Key": "${env:KEY}"}, "tools": ["*"]},
}


@pytest.mark.parametrize(
    "document",
    [{"mcpServers": SERVERS}, {"servers": SERVERS}, {"editor.tabSize": 2, "mcp": {"servers": SERVERS}}],
    ids=["Claude Desktop and Cursor", "VS Code", "VS Code settings"],
)
def test_a_configuration_gives_servers_and_no_sources(document):
    mail = LocalServer("run", ("--port", "80", "${input:box}"), "src", (("KEY", "${KEY}"),))
    wiki = RemoteServer("https://example.com/sse", "sse", (("X-Key", "${env:KEY}"),))
    expected = [ConfiguredServer("mail", mail, "mcp.json"), ConfiguredServer("wiki", wiki, "mcp.json")]
    assert parse_sources(f"// Mine\n{json.dumps(document)}", "mcp", "mcp.json") == ([], expected)


@pytest.mark.parametrize(
    ("entry", "reason"),
    [
        ({"command": "run", "disabled": True}, "it is disabled in this file"),
        ({}, "it has neither a command nor a url"),
        ({"command": "run", "args": "-y"}, "its args are not a list of texts"),
        ({"url": "http://["}, "its url is not an http or https address"),
        ("run --key secret", "it is text, not an object"),
    ],
)
def test_an_unusable_entry_is_reported_and_hides_no_other(entry, reason):
    (source,), servers = parse_sources(json.dumps({"mcpServers": {"odd": entry, **SERVERS}}), "mcp")
    assert [server.name for server in servers] == ["mail", "wiki"]
    assert (source.tools, source.problems) == ((), (f"The server odd was skipped: {reason}.",))


def test_a_configuration_without_servers_is_an_error():
    with pytest.raises(ReadError, match="with no servers"):
        parse_sources('{"mcpServers": {}}', "mcp")
