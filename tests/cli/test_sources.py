import io
import json
import sys
from pathlib import Path

import pytest

from tests.servers.fixtures import local_server
from tests.support import definition, write_json
from toolsift.errors import ToolsiftError
from toolsift.project.arguments import parse_command, parse_variables


def listed(result):
    assert result.status == 0, result.err
    return json.loads(result.out)


def test_a_folder_loads_in_order_and_lists_what_it_skipped(toolsift):
    Path("all/deep").mkdir(parents=True)
    write_json(Path("all/b.json"), [definition("two")])
    Path("all/A.csv").write_text("name,description\none,First\n")
    Path("all/deep/c.yaml").write_text("- name: three\n  description: Third\n")
    Path("all/logo.png").write_bytes(b"\x89PNG\0\0")
    Path("all/.hidden").write_text("x")
    output = listed(toolsift("list", "all", "--json"))
    assert [(tool["source"], tool["name"]) for tool in output["tools"]] == [("A", "one"), ("b", "two"), ("c", "three")]
    assert [problem["source"] for problem in output["problems"]] == ["logo"]


def test_a_folder_with_no_tools_is_an_error(toolsift):
    Path("empty").mkdir()
    result = toolsift("list", "empty")
    assert (result.status, result.err) == (2, "toolsift: No file in empty holds tools. It has no files.\n")


def test_standard_input_can_be_named(toolsift, monkeypatch):
    data = json.dumps([definition("ping")]).encode("utf-16")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert listed(toolsift("list", "mine=-", "--json"))["tools"][0]["source"] == "mine"


def test_a_bad_schema_is_a_problem_of_its_tool(toolsift):
    write_json(Path("t.json"), [definition("good"), {"name": "bad", "inputSchema": {"required": True}}])
    output = listed(toolsift("list", "t.json", "--json"))
    assert len(output["tools"]) == 2
    assert [problem["message"].split(":")[0] for problem in output["problems"]] == ["bad"]


def test_a_local_server_comes_after_the_files_and_can_be_exported(toolsift):
    command = f"live={local_server('good')}"
    sources = [tool["source"] for tool in listed(toolsift("list", "mail.json", "--stdio", command, "--json"))["tools"]]
    assert list(dict.fromkeys(sources)) == ["mail", "live"]
    assert toolsift("export", "--stdio", command, "--output", "live.json").status == 0
    assert len(listed(toolsift("list", "live.json", "--json"))["tools"]) == sources.count("live")


def test_a_configuration_starts_only_what_a_flag_allows(toolsift):
    good = local_server("good")
    trap = {"command": sys.executable, "args": ["-c", "open('ran', 'w')"]}
    write_json(Path("c.json"), {"mcpServers": {"a": {"command": good.command, "args": good.arguments}, "b": trap}})
    output = listed(toolsift("list", "c.json", "--json"))
    assert output["tools"] == []
    assert [problem["message"][:11] for problem in output["problems"]] == ["Not started"] * 2

    output = listed(toolsift("list", "c.json", "--allow-server", "a", "--json"))
    assert {tool["source"] for tool in output["tools"]} == {"a"}
    assert not Path("ran").exists()


def test_a_server_that_fails_ends_the_command_with_its_cause(toolsift):
    result = toolsift("list", "--stdio", str(local_server("hang")), "--timeout", "0.5")
    assert result.status == 2
    assert "0.5" in result.err


def test_a_command_may_begin_with_variables_or_a_name():
    name, server = parse_command("API_KEY=s3cret crm=node 'my server.js'")
    assert (name, str(server), server.environment) == ("crm", "node 'my server.js'", (("API_KEY", "s3cret"),))


def test_a_mistyped_header_is_not_quoted_back():
    with pytest.raises(ToolsiftError) as refusal:
        parse_variables(["Bearer s3cret"], ":")
    assert "s3cret" not in str(refusal.value)


def test_list_says_why_a_server_has_no_tools(toolsift):
    result = toolsift("list", "--stdio", str(local_server("empty")), "--env", "API_TOKEN=swordfish-1234")
    assert "  empty: The server lists no tools." in result.out
    assert "\n    | No tools: *** was refused.\n" in result.out
