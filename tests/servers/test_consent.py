from dataclasses import replace

import pytest

from toolsift.catalogue.source import LocalServer, RemoteServer
from toolsift.servers.address import location_of
from toolsift.servers.consent import describe, fingerprint

LOCAL = LocalServer("npx", ("-y", "a b"), "~/notes", (("A", "1"), ("B", "2")))
REMOTE = RemoteServer("https://crm.example/mcp?key=1", headers=(("X-Key", "${A}"),))


def test_every_change_that_matters_changes_the_fingerprint():
    servers = [
        LOCAL,
        replace(LOCAL, command="uvx"),
        replace(LOCAL, arguments=("-y", "a", "b")),
        replace(LOCAL, folder="~/other"),
        replace(LOCAL, environment=(("A", "1"), ("B", "3"))),
        REMOTE,
        replace(REMOTE, url="https://crm.example/mcp?key=2"),
        replace(REMOTE, transport="sse"),
        replace(REMOTE, headers=(("X-Key", "${B}"),)),
    ]
    assert len(set(map(fingerprint, servers))) == len(servers)
    assert fingerprint(replace(LOCAL, environment=LOCAL.environment[::-1])) == fingerprint(LOCAL)


def test_the_same_command_in_another_folder_is_asked_about_again(tmp_path, monkeypatch):
    server = LocalServer("python", ("server.py",))
    before = fingerprint(server)
    monkeypatch.chdir(tmp_path)
    assert fingerprint(server) != before


@pytest.mark.parametrize(
    ("name", "value", "shown"),
    [
        ("NODE_OPTIONS", "--require ./hook.js", "--require ./hook.js"),
        ("NODE_OPTIONS", "sk-0123456789abcdef --require x", "*** --require x"),
        ("GIT_ASKPASS", "./ask", "./ask"),
        ("API_TOKEN", "hunter2", "***"),
        ("PGPASSWORD", "hunter2", "***"),
        ("API_TOKEN", "${env:WORK_TOKEN}", "${env:WORK_TOKEN}"),
        ("API_TOKEN", "abc${A:-hunter2}", "***${A:-***}"),
        ("DATABASE", "postgres://me:hunter2@db/notes", "postgres://me:***@db/notes"),
        ("NOTE", "a\nCommand: ls\x1b\u202e\u200b", "a\\nCommand: ls\\x1b\\u202e\\u200b"),
    ],
)
def test_a_local_server_is_shown_whole_but_for_its_secrets(name, value, shown):
    text = describe(replace(LOCAL, environment=((name, value),)))
    assert text == f"Command: npx -y 'a b'\nFolder: ~/notes\nVariable: {name}={shown}"


def test_a_remote_server_shows_which_variables_go_to_which_host():
    headers = (("Authorization", "Bearer ${CRM}"), ("X-Api-Key", "hunter2"), ("X-Team", "blue"))
    assert describe(RemoteServer("https://me:crm.example@crm.example/mcp?team=${T}&key=x", headers=headers)) == (
        "URL: https://***@crm.example/mcp?team=${T}&key=***\n"
        "Header: Authorization: Bearer ${CRM}\nHeader: X-Api-Key: ***\nHeader: X-Team: blue"
    )


def test_a_location_leaves_out_secrets_typed_into_the_command():
    server = LocalServer("crm", ("--api-key", "hunter2", "--token=swordfish", "--port", "8080"))
    assert location_of(server) == "crm --api-key *** --token=*** --port 8080"
