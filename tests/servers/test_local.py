import asyncio
import json
import logging
import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from tests.servers.fixtures import local_server
from toolsift import limits
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.schema_check import schema_problems
from toolsift.catalogue.source import LocalServer
from toolsift.errors import ToolsiftError
from toolsift.secrets import storage
from toolsift.servers import connection
from toolsift.servers.listing import list_server

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no login shell")


def listing(server, **options):
    return asyncio.run(list_server(server, **options))


def failure(server, **options):
    with pytest.raises(ToolsiftError) as caught:
        listing(server, **options)
    assert caught.value.__cause__ is None
    return str(caught.value)


def names(source):
    return [tool.name for tool in source.tools]


def test_a_server_keeps_its_own_account_of_itself():
    server, steps = local_server("good"), []
    source = listing(server, progress=steps.append)
    assert (source.name, source.title, source.instructions) == ("notes", "Notes", "Search before you create.")
    assert (source.address, source.location, source.problems) == (server, str(server), ())
    assert source.format == "MCP server, protocol 2026-07-28"
    search = source.tools[0]
    assert (search.name, search.title, search.description) == ("search", "Search notes", "Find notes by their words.")
    assert (search.source, search.annotations, list(search.parameters)) == ("notes", {"readOnlyHint": True}, ["query"])
    assert steps[-1] == "Listing tools…"


def test_five_thousand_tools():
    assert len(listing(local_server("many")).tools) == 5000


def test_an_empty_cursor_is_a_cursor():
    source = listing(local_server("paged"))
    assert (names(source), source.problems) == (list("abcde"), ())


def test_a_repeated_cursor_ends_the_listing():
    source = listing(local_server("repeating"))
    assert names(source) == ["a", "b"]
    assert "repeated a cursor" in source.problems[0]


@pytest.mark.parametrize("banner", ["ready!", "no line end", '{"level": "info"}'])
def test_a_stray_line_is_reported(banner):
    source = listing(local_server("noisy", banner))
    assert names(source) == ["search"]
    assert source.problems == (f"The server sent a line that is not an MCP message: {banner}",)


def test_one_tool_without_a_schema_does_not_hide_the_rest():
    source = listing(local_server("faulty"))
    assert names(source) == list("abcdefghij")
    assert [tool.name for tool in source.tools if tool.problems] == ["d"]


def test_one_tool_with_an_invalid_schema_does_not_hide_the_rest():
    source = listing(local_server("faulty", "required"))
    assert names(source) == list("abcdefghij")
    assert [tool.name for tool in source.tools if tool.problems or schema_problems(tool.input_schema)] == ["d"]


def test_two_servers_with_the_same_tool():
    catalogue = Catalogue(listing(local_server("plain"), name=name) for name in ("crm", "wiki"))
    assert [(tool.source, tool.name) for tool in catalogue] == [("crm", "search"), ("wiki", "search")]
    assert "2 tools have this name, in crm and wiki" in catalogue.problems[0].message


def test_half_of_an_emoji_loads():
    page = {"tools": [{"name": "a", "description": "Cut \ud83d", "inputSchema": {"type": "object"}}]}
    assert listing(local_server("result", json.dumps(page))).tools[0].description.startswith("Cut ")


@pytest.mark.parametrize("kind", ["deaf", "strict"])
def test_a_server_that_ignores_the_probe_or_dies_of_it(kind):
    # The SDK's own wait for the probe is longer than this.
    source = listing(local_server(kind), timeout=9)
    assert (names(source), source.format) == (["search"], "MCP server, protocol 2025-11-25")


def test_a_current_server_that_starts_too_slowly_for_the_probe(monkeypatch):
    monkeypatch.setattr("toolsift.servers.connection._PROBE_SECONDS", 0.01)
    assert names(listing(local_server("good"))) == ["search", "create_note"]


def test_an_empty_list_is_explained_with_the_standard_error_less_its_secrets():
    server = local_server("empty", API_TOKEN="swordfish-1234")
    (problem,) = listing(server).problems
    cause, *output = problem.split("\n")
    assert cause.startswith("The server lists no tools.")
    assert output == ["Its standard error:", "No tools: *** was refused.", "Tried postgres://app:***@db/shop"]


def test_a_server_without_tools():
    (problem,) = listing(local_server("toolless")).problems
    assert problem.startswith("The server lists no tools, and does not say that it has any.")
    assert "has no list of tools" in failure(local_server("result", "{}"))


def test_the_folder_and_the_variables_arrive_and_only_listing_is_requested(tmp_path, monkeypatch):
    monkeypatch.setenv("UNRELATED", "ours")
    storage.store("KEPT", "from the keyring")
    source = listing(local_server("telling", folder=tmp_path, GIVEN="${KEPT}"))
    facts = json.loads(source.tools[0].description)
    assert tmp_path.samefile(facts["folder"])
    assert facts["environment"]["GIVEN"] == "from the keyring"
    assert "UNRELATED" not in facts["environment"]
    assert facts["methods"] == ["server/discover", "initialize", "notifications/initialized", "tools/list"]


@pytest.mark.parametrize(
    ("module", "limit", "value", "kind", "words"),
    [
        (connection, "MAX_PAGES", 30, "endless", "limit of 30 pages"),
        (limits, "TOOLS", 4, "paged", "limit of 4 tools"),
        (limits, "FILE_BYTES", 2**20, "huge", "limit of 1 MiB"),
    ],
)
def test_limits_are_named(monkeypatch, module, limit, value, kind, words):
    monkeypatch.setattr(module, limit, value)
    assert words in failure(local_server(kind))


def test_a_crash_shows_the_status_and_standard_error():
    assert failure(local_server("crash"), name="crm") == (
        "Cannot list crm: it exited with status 3 before it listed its tools.\n"
        "Its standard error:\nCannot reach the database."
    )


def test_what_cannot_be_started_is_named(tmp_path):
    (tmp_path / "notes.txt").write_text("")
    assert "working folder" in failure(local_server("good", folder=tmp_path / "gone"))
    assert "does not exist" in failure(LocalServer("./gone", folder=str(tmp_path)))
    assert "is not a program" in failure(LocalServer("./notes.txt", folder=str(tmp_path)))
    assert "NO_SUCH_KEY has no value" in failure(local_server("good", A="${NO_SUCH_KEY}"))
    assert "null" in failure(local_server("good", "\0"))


def test_secrets_reach_no_error_problem_or_log(monkeypatch, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("WORD", "swordfish")
    said = [
        failure(local_server("crash", "${WORD}", API_TOKEN="hunter2")),
        failure(local_server("refusing", API_TOKEN="hunter2")),
        *listing(local_server("noisy", "Using ${WORD}")).problems,
    ]
    assert all("***" in text for text in said)
    for text in (*said, caplog.text, *capfd.readouterr()):
        assert "hunter2" not in text
        assert "swordfish" not in text


@pytest.mark.parametrize("argument", ['{"apiKey":"hunter2"}', "--header=X-API-Key:hunter2", "TOKEN=hunter2"])
def test_a_secret_typed_inside_an_argument_is_passed_on_and_never_shown(argument):
    server = local_server("noisy", "Using hunter2", argument)
    source = listing(server)
    assert source.problems == ("The server sent a line that is not an MCP message: Using ***",)
    assert source.address == server
    assert "hunter2" not in source.location + failure(local_server("crash", argument))


@pytest.fixture
def login_folder(tmp_path, monkeypatch):
    """A folder that is on the PATH only of a login shell, which also prints a greeting."""
    folder = tmp_path / "bin"
    folder.mkdir()
    write_script(tmp_path / "shell", f'echo Welcome; PATH={shlex.quote(str(folder))} exec /bin/sh -c "$4"')
    monkeypatch.setenv("SHELL", str(tmp_path / "shell"))
    monkeypatch.setenv("PATH", str(tmp_path / "desktop"))
    return folder


def write_script(path, line):
    path.write_text(f"#!/bin/sh\n{line}\n")
    path.chmod(0o755)


@posix_only
def test_a_command_and_what_it_needs_are_found_through_the_login_shell(login_folder):
    write_script(login_folder / "npx", 'exec node "$@"')
    write_script(login_folder / "node", f'exec {shlex.quote(sys.executable)} "$@"')
    assert names(listing(replace(local_server("plain"), command="npx"))) == ["search"]


@posix_only
def test_a_missing_command_shows_the_path_searched(login_folder, tmp_path):
    assert failure(LocalServer("npx")).endswith(f"The PATH searched was: {login_folder}:{tmp_path / 'desktop'}")


@pytest.mark.install
@pytest.mark.skipif(not shutil.which("npm") and not os.environ.get("CI"), reason="needs npm")
def test_the_filesystem_server_from_npm(tmp_path):
    package = "@modelcontextprotocol/server-filesystem"
    install = ["install", "--prefix", tmp_path, "--ignore-scripts", "--no-audit", "--no-fund", f"{package}@2026.8.31"]
    subprocess.run([shutil.which("npm") or "npm", *install], check=True, timeout=300)
    (tmp_path / "files").mkdir()
    source = listing(LocalServer("node", (f"node_modules/{package}/dist/index.js", "files"), str(tmp_path)))
    assert len(source.tools) == 14
    assert "read_text_file" in names(source)
    assert source.problems == ()
