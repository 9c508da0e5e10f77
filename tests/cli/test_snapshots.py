"""A snapshot says that it is one, `--fresh` refuses it, and `diff` holds it against the server."""

import json
import sys
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.support import project_of, source_of, write_json
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.source import LocalServer
from toolsift.suite.case import Case

SERVER = """from mcp.server.mcpserver import MCPServer
server = MCPServer("shop")
server.add_tool(lambda: "", name="refund", description="Reverses a charge.")
server.run()
"""
WHEN = datetime(2031, 5, 6, 7, 8, tzinfo=UTC)
SAYS_SO = f"shop is a snapshot from {WHEN.astimezone():%Y-%m-%d %H:%M}"


@pytest.fixture
def project(toolsift, tmp_path):
    """Its snapshot has a fix that the server's code has lost."""
    (tmp_path / "server.py").write_text(SERVER)
    address = LocalServer(sys.executable, ("server.py",), str(tmp_path))
    shop = replace(source_of("shop", refund="Gives money back."), address=address, format="MCP server", listed_at=WHEN)
    case = Case(id="back", prompt="money back", queries=("money back",), expected=("refund",))
    project = project_of(Catalogue([shop]), "codex", cases=(case,))
    project.save(tmp_path / "team.toolsift")
    write_json(tmp_path / "edits.json", {"edits": []})
    return project


@pytest.mark.parametrize(
    "line",
    [
        "list",
        "rank --prompt x",
        "why --prompt x --tool refund",
        "check",
        "audit",
        "lint",
        "cost",
        "locate",
        "patch",
        "fix --output out.json",
        "cases --request",
        "export --output out.json",
        "report --output out.md",
        "diff mail.json",
    ],
)
def test_every_command_says_so_and_refuses_it_when_asked(toolsift, project, line):
    command, *flags = line.split()
    assert SAYS_SO in toolsift(command, "team.toolsift", *flags).err
    refused = toolsift(command, "team.toolsift", *flags, "--fresh")
    assert (refused.status, refused.out, SAYS_SO in refused.err) == (2, "", True)


def test_check_names_it_in_json_and_the_running_server_fails_the_case(toolsift, project):
    saved = toolsift("check", "team.toolsift", "--json")
    assert (saved.status, json.loads(saved.out)["snapshots"], "--allow-server shop" in saved.err) == (0, ["shop"], True)
    live = toolsift("check", "team.toolsift", "--json", "--fresh", "--allow-server", "shop")
    assert (live.status, json.loads(live.out)["snapshots"], live.err) == (1, [], "")


@pytest.mark.parametrize("name", ["out.md", "out.html"])
def test_a_report_says_so(toolsift, project, name):
    toolsift("report", "team.toolsift", "--output", name)
    assert SAYS_SO in Path(name).read_text(encoding="utf-8").replace("\\", "")


def test_a_neighbours_snapshot_is_named_but_not_refused(toolsift, project, tmp_path):
    project.change("", project.contents.with_neighbours(["shop"]))
    project.save(tmp_path / "team.toolsift")
    result = toolsift("check", "team.toolsift", "mail.json", "--fresh", "--json")
    assert (result.status, json.loads(result.out)["snapshots"]) == (0, ["shop"])


@pytest.mark.parametrize(("damage", "says"), [("listed_at", "snapshot of unknown date"), ("snapshot", "Not started")])
def test_a_snapshot_with_no_date_and_a_server_with_no_snapshot_are_refused_too(toolsift, project, damage, says):
    document = json.loads(project.path.read_text())
    del document["sources"][0][damage]
    write_json(project.path, document)
    result = toolsift("check", "team.toolsift", "mail.json", "--fresh")
    assert (result.status, says in result.err) == (2, True)


@pytest.mark.parametrize(
    "new",
    [
        ["--allow-server", "shop", "--fresh"],
        ["team.toolsift", "--allow-servers"],
        ["--stdio", f"'{sys.executable}' server.py"],
    ],
    ids=["alone", "twice", "stdio"],
)
def test_diff_holds_the_snapshot_against_the_server(toolsift, project, new):
    result = toolsift("diff", "team.toolsift", *new, "--json")
    found = json.loads(result.out)
    assert (result.status, [each["id"] for each in found["broken"]], found["snapshots"]) == (1, ["back"], ["shop"])
    assert found["changes"][0]["new"]["description"] == "Reverses a charge."


@pytest.mark.parametrize("arguments", [["team.toolsift"], ["mail.json"], ["mail.json"] * 3, []])
def test_diff_needs_two_versions(toolsift, project, arguments):
    result = toolsift("diff", *arguments)
    assert (result.status, "OLD and NEW" in result.err) == (2, True)


def test_no_drafts_leaves_out_what_has_not_shipped(toolsift, project, tmp_path):
    project.load_edits(write_json(tmp_path / "edits.json", {"edits": [{"tool": "refund", "description": "Drafted."}]}))
    project.save(tmp_path / "team.toolsift")
    assert "Drafted." in toolsift("list", "team.toolsift").out
    assert "Drafted." not in toolsift("list", "team.toolsift", "--no-drafts").out
