import json
from dataclasses import replace

import pytest

from tests.support import write_files, write_json
from toolsift.catalogue.file_loading import load_file
from toolsift.catalogue.loading import load_path
from toolsift.catalogue.readers.documents import parse_sources
from toolsift.catalogue.source import AllowedTools, ConfiguredServer, LocalServer, OAuthClient, RemoteServer
from toolsift.errors import ReadError
from toolsift.secrets.redaction import Redactor
from toolsift.servers.address import filled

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


def servers_in(folder, name, content):
    loaded = load_file(write_files(folder, {name: content}) / name)
    assert not any(source.tools for source in loaded.sources)
    return {each.name: each.server for each in loaded.servers}


CODEX = """model = "any"
[mcp_servers.mail]
command = "run"
args = ["--all"]
env_vars = ["MAIL_KEY"]
enabled_tools = ["send"]
env = { BOX = "in" }
[mcp_servers."my wiki"]
url = "https://example.com/mcp"
bearer_token_env_var = "WIKI_TOKEN"
http_headers = { X-Team = "a" }
env_http_headers = { X-Key = "WIKI_KEY" }
disabled_tools = ["erase"]
scopes = ["read"]
oauth = { client_id = "abc", callback_port = 8123 }
[mcp_servers.off]
command = "run"
enabled = false
"""


def test_codex(tmp_path):
    variables = (("MAIL_KEY", "${MAIL_KEY:-}"), ("BOX", "in"))
    headers = (("X-Team", "a"), ("X-Key", "${WIKI_KEY:-}"), ("Authorization", "Bearer ${WIKI_TOKEN}"))
    client = OAuthClient("abc", "", ("read",), "http://localhost:8123/callback")
    assert servers_in(tmp_path, ".codex/config.toml", CODEX) == {
        "mail": LocalServer("run", ("--all",), str(tmp_path), variables, allowed=AllowedTools(("send",))),
        "my wiki": RemoteServer("https://example.com/mcp", "auto", headers, client, AllowedTools(None, ("erase",))),
    }


def test_opencode(tmp_path):
    local = {"type": "local", "command": ["run", "--all"], "environment": {"KEY": "{env:MY_KEY}"}}
    oauth = {"clientId": "{env:ID}", "clientSecret": "{env:SECRET}", "scope": "read write"}
    remote = {"type": "remote", "url": "https://example.com", "oauth": oauth}
    config = {
        "mcp": {"mail": local, "wiki": remote},
        "tools": {"wiki*": False},
        "agent": {"plan": {"description": "Plans"}},
    }
    assert servers_in(tmp_path, "opencode.json", config) == {
        "mail": LocalServer("run", ("--all",), str(tmp_path), (("KEY", "${MY_KEY}"),)),
        "wiki": RemoteServer("https://example.com", oauth=OAuthClient("${ID}", "${SECRET}", ("read", "write"))),
    }


def test_vs_code_starts_at_the_workspace(tmp_path):
    entry = {"command": "node", "args": ["${workspaceFolder}/a.js"], "cwd": "src", "envFile": "${workspaceFolder}/.env"}
    assert servers_in(tmp_path, ".vscode/mcp.json", {"servers": {"a": entry}}) == {
        "a": LocalServer("node", (f"{tmp_path}/a.js",), str(tmp_path / "src"), (), str(tmp_path / ".env"))
    }


@pytest.mark.parametrize(
    ("config", "script", "folder"),
    [
        ("repo/.mcp.json", "repo/s.py", "repo"),
        ("repo/.mcp.json", "nowhere/s.py", "repo"),
        ("repo/.mcp.json", "s.py", ""),
        ("repo/client.json", "nowhere/s.py", ""),
        ("repo/client.json", "repo/s.py", "repo"),
    ],
)
def test_relative_paths_start_at_the_project_unless_only_the_current_folder_has_them(
    tmp_path, monkeypatch, config, script, folder
):
    monkeypatch.chdir(write_files(tmp_path, {script: ""}))
    servers = servers_in(tmp_path, config, {"a": {"command": "python", "args": ["s.py"]}})
    assert servers["a"].folder == (folder and str(tmp_path / folder))


def test_a_bare_variable_is_geminis_and_elsewhere_may_be_text(tmp_path):
    entry = {"command": "run", "args": ["--at=$HOME/x"], "env": {"KEY": "$MY_KEY"}}
    gemini = servers_in(
        tmp_path,
        ".gemini/settings.json",
        {"mcpServers": {"a": entry | {"includeTools": ["b(x)"], "excludeTools": ["c"]}}},
    )["a"]
    assert (gemini.arguments, gemini.environment) == (("--at=${HOME}/x",), (("KEY", "${MY_KEY}"),))
    assert gemini.allowed == AllowedTools(("b",), ("c",))
    other = servers_in(tmp_path, "other.json", {"mcpServers": {"a": entry}})["a"]
    assert (other.arguments, other.environment) == (("--at=$HOME/x",), (("KEY", "${MY_KEY:-$MY_KEY}"),))


def test_a_registry_entry_offers_its_packages_and_remotes(tmp_path):
    named = {"type": "named", "description": "An option."}
    token = {"value": "TOKEN={token}", "variables": {"token": {"isSecret": True}}}
    variables = [
        {"name": "KEY", "isRequired": True},
        {"name": "LEVEL", "default": "1"},
        {"name": "EXTRA", "description": "More."},
    ]
    packages = [
        {
            "registryType": "oci",
            "identifier": "example/shop",
            "version": "2",
            "runtimeArguments": [named | {"name": "-p", "value": "80:80"}, named | {"name": "-e", **token}],
            "environmentVariables": variables,
        },
        {
            "registry_type": "npm",
            "identifier": "shop",
            "version": "2",
            "package_arguments": [
                {"type": "positional", "value_hint": "data dir", "is_required": True},
                named | {"name": "-q"},
            ],
        },
        {"registryType": "pypi", "identifier": "shop", "transport": {"type": "sse"}},
    ]
    header = {"name": "Authorization", "value": "Bearer {key}", "isRequired": True, "variables": {"key": {}}}
    remote = {
        "type": "sse",
        "url": "https://{team}.example.com",
        "variables": {"team": {"default": "a"}},
        "headers": [header],
    }
    entry = {"name": "org.example/shop", "description": "A shop.", "packages": packages, "remotes": [remote]}
    docker = ("run", "-i", "--rm", "-p", "80:80", "-e", "KEY", "-e", "LEVEL", "-e", "EXTRA", "example/shop:2")
    assert servers_in(tmp_path, "server.json", entry) == {
        "shop-oci": LocalServer("docker", docker, "", (("KEY", "${KEY}"), ("LEVEL", "1"), ("EXTRA", "${EXTRA:-}"))),
        "shop-npm": LocalServer("npx", ("-y", "shop@2", "${DATA_DIR}")),
        "shop-remote": RemoteServer("https://a.example.com", "sse", (("Authorization", "Bearer ${KEY}"),)),
    }
    assert "shop-pypi was skipped: it listens on a port" in load_file(tmp_path / "server.json").sources[0].problems[0]
    assert list(servers_in(tmp_path, "all.json", {"servers": [{"server": entry | {"packages": []}}]})) == ["shop"]


def test_a_configurations_problems_make_no_source(tmp_path):
    write_json(tmp_path / "mcp.json", {"mcpServers": {"odd": {}, **SERVERS}})
    loaded = load_path(tmp_path / "mcp.json")
    assert (loaded.sources, len(loaded.servers), loaded.other_files) == ([], 2, [tmp_path / "mcp.json"])
    assert [each.message for each in loaded.skipped] == [
        "The server odd was skipped: it has neither a command nor a url."
    ]


@pytest.mark.parametrize("lists", [{"excluded": ["mail"]}, {"allowed": ["wiki"]}])
def test_a_server_that_the_file_excludes_is_not_offered(lists):
    (source,), servers = parse_sources(json.dumps({"mcpServers": SERVERS, "mcp": lists}), "settings")
    assert [each.name for each in servers] == ["wiki"]
    assert source.problems == ("The server mail was skipped: it is excluded in this file.",)


def test_tools_that_a_pattern_turns_off_are_told_of():
    document = {"mcp": {"mail": {"type": "local", "command": ["run"]}}, "tools": {"mail_*": False, "bash": False}}
    (source,), _ = parse_sources(json.dumps(document), "opencode")
    assert source.problems == ("The setting “tools” turns off mail_*, but all the tools of mail are listed here.",)


def test_an_input_keeps_its_default():
    document = {"servers": SERVERS, "inputs": [{"id": "box", "type": "promptString", "default": "inbox"}]}
    mail, _ = parse_sources(json.dumps(document), "mcp").servers
    assert filled(replace(mail.server, environment=()), Redactor()).arguments[-1] == "inbox"
