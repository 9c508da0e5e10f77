import json

import pytest

from tests.support import definition, write_json


@pytest.fixture
def twice(tmp_path):
    tools = [definition("get_user", "Gets a user by id. Call list_users first.")] * 2
    return write_json(tmp_path / "twice.json", tools).name


def test_an_error_fails_and_advice_is_folded(toolsift, twice):
    result = toolsift("lint", twice)
    assert result.status == 1
    assert "[duplicate-name]" in result.out
    assert "[missing-tool]" not in result.out
    assert "[missing-tool]" in toolsift("lint", twice, "--advice").out


def test_warnings_alone_pass(toolsift, twice):
    assert toolsift("lint", twice, "--off", "duplicate-name").status == 0


def test_json_and_sarif_hold_everything(toolsift, twice, tmp_path):
    findings = json.loads(toolsift("lint", twice, "--json", "--sarif", "out.sarif").out)["findings"]
    assert {finding["severity"] for finding in findings} == {"error", "warning", "advice"}
    assert findings[0].keys() >= {"rule", "severity", "tool", "source", "path", "message"}
    (run,) = json.loads((tmp_path / "out.sarif").read_text(encoding="utf-8"))["runs"]
    assert [result["ruleId"] for result in run["results"]] == [finding["rule"] for finding in findings]
    assert run["results"][0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "twice.json"


@pytest.mark.parametrize(("flag", "choice"), [("--target", "anthropic"), ("--off", "near-twin")])
def test_an_unknown_choice_is_refused_with_the_choices(toolsift, flag, choice):
    result = toolsift("lint", "mail.json", flag, "nonsense")
    assert (result.status, result.out) == (2, "")
    assert choice in result.err
