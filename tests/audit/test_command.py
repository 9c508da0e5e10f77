import json

import pytest

from tests.audit.inputs import SOUND, TWINS
from tests.audit.test_finding import TRACKER
from tests.support import definition, write_json
from toolsift.cli.application import run


@pytest.fixture
def toolsift(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    write_json(tmp_path / "sound.json", {"tools": [SOUND]})
    write_json(tmp_path / "faulty.json", {"tools": [SOUND, TWINS["true for a schema"].faulty]})
    write_json(tmp_path / "desk.json", [definition(*each) for each in (TRACKER | {"get_ticket": "Shows one."}).items()])
    return lambda line: (run(line.split(), None), *capsys.readouterr())


def test_an_error_sets_the_exit_status_and_the_json_has_the_promised_fields(toolsift):
    status, output, progress = toolsift("audit faulty.json --json")
    found = json.loads(output)
    assert (status, progress) == (1, "Auditing 2 tools…\n")
    promised = {"kind": "fails-all", "severity": "error", "hosts": ["mcp"], "search": None}
    assert found["problems"][0].items() >= promised.items()
    assert found["problems"][0]["tools"] == [{"name": "create_firing", "source": "faulty"}]
    (cell,) = found["loading"]
    assert cell.items() >= {"tool": "create_firing", "source": "faulty", "host": "mcp", "outcome": "fails-all"}.items()
    assert "“glaze” is true" in cell["reason"]


def test_only_my_tools_on_my_hosts_count_and_the_usual_hosts_are_named(toolsift):
    assert toolsift("audit faulty.json --host openai")[0] == 0
    status, output, _ = toolsift("audit sound.json faulty.json --mine sound")
    assert status == 0
    assert "No problems in 1 tool, on MCP clients, OpenAI API" in output


def test_rank_bears_out_a_tool_that_is_not_found(toolsift, capsys):
    status, output, _ = toolsift("audit desk.json --host claude-code --host cursor --json")
    problem = json.loads(output)["problems"][0]
    assert (status, problem["kind"], problem["hosts"]) == (0, "not-found", ["claude-code"])
    run(["rank", "desk.json", "--profile", "claude-code", "--prompt", problem["search"], "--json"], None)
    sent = [each["name"] for each in json.loads(capsys.readouterr().out)["ranked"]]
    assert sent == [each["name"] for each in problem["misses"][0]["sent"]]
    assert problem["tools"][0]["name"] not in sent


def test_drafts_and_cases_are_followed(toolsift, tmp_path):
    write_json(tmp_path / "edits.json", {"edits": [{"tool": "get_ticket", "description": "Get a ticket."}]})
    write_json(tmp_path / "cases.jsonl", {"prompt": "x", "queries": ["votes"], "expected": ["get_ticket_links"]})
    found = json.loads(toolsift("audit desk.json --host claude-code --edits edits.json --suite cases.jsonl --json")[1])
    assert found["problems"][0]["summary"] == "1 of 1 case in your suite fails"
    assert not any(each["cause"].startswith("name:") for each in found["problems"])
    assert found["pushed_out"] == []


def test_the_budget_is_for_my_tools(toolsift):
    total = json.loads(toolsift("cost sound.json --json")[1])["tokens"]["total"]
    assert toolsift(f"cost sound.json desk.json --mine sound --budget {total}")[0] == 0
    status, output, warning = toolsift(f"cost sound.json --budget {total - 1} --json")
    assert (status, json.loads(output)["budget"]) == (1, total - 1)
    assert "1 over the budget" in warning


def test_a_list_with_no_tools_does_not_pass(toolsift, tmp_path):
    write_json(tmp_path / "empty.json", {"tools": []})
    assert toolsift("audit empty.json") == (2, "", "toolsift: There are no tools of yours to audit.\n")
