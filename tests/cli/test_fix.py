import json

import pytest

from tests.support import definition, write_json


@pytest.fixture
def fix(toolsift, tmp_path):
    cases = [
        {"id": name, "prompt": f"{name} my letters", "expected": ["get_mail"], "queries": ["letters"]}
        for name in ("peruse", "skim")
    ]
    (tmp_path / "suite.jsonl").write_text("\n".join(map(json.dumps, cases)))
    return lambda *more: toolsift("fix", "mail.json", "--suite", "suite.jsonl", "--output", "edits.json", *more)


def test_the_edits_pass_the_check_and_cost_what_was_said(toolsift, fix):
    def total(*more):
        return json.loads(toolsift("cost", "mail.json", "--json", *more).out)["tokens"]["total"]

    check = ("check", "mail.json", "--suite", "suite.jsonl", "--host", "hermes")
    assert toolsift(*check).status == 1
    status, out, _ = fix("--host", "hermes", "--json")
    answer = json.loads(out)
    (edit,) = answer["edits"]
    assert [edit[key] for key in ("tool", "source", "words", "fixed", "broken")] == [
        "get_mail",
        "mail",
        ["letters"],
        2,
        0,
    ]
    assert (status, answer["held_out"], edit["evidence"][0]["cases"]) == (0, None, ["peruse", "skim"])
    assert toolsift(*check, "--edits", "edits.json").status == 0
    assert total("--edits", "edits.json") - total() == answer["tokens"] > 0


def test_for_people_and_on_the_usual_hosts(fix):
    _, out, err = fix()
    assert "Claude Code and Codex. Name your own with --host." in err
    assert "get_mail: fixes 2 cases" in out
    assert "  Add: Covers letters.\n  Evidence: “letters”, used in 2 cases" in out
    assert "not measured" in out


def test_earlier_edits_are_kept_in_the_file(fix, tmp_path):
    write_json(tmp_path / "mine.json", {"edits": [{"tool": "delete_mail", "description": "Deletes one."}]})
    fix("--host", "hermes", "--edits", "mine.json")
    assert [each["tool"] for each in json.loads((tmp_path / "edits.json").read_text())["edits"]] == [
        "delete_mail",
        "get_mail",
    ]


def test_only_my_tools_are_edited(fix, tmp_path):
    write_json(tmp_path / "own.json", [definition("sweep", "Sweeps.")])
    assert json.loads(fix("own.json", "--mine", "own", "--json").out)["edits"] == []


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        (("--output", "suite.jsonl"), "suite.jsonl"),
        (("--budget", "-1"), "--budget"),
        (("--host", "gemini"), "not modelled"),
        (("--host", "semantic"), "ranks by words"),
    ],
)
def test_what_is_refused(fix, tmp_path, more, cause):
    before = (tmp_path / "suite.jsonl").read_text()
    status, out, err = fix(*more)
    assert (status, out, cause in err, (tmp_path / "suite.jsonl").read_text()) == (2, "", True, before)


def test_why_takes_its_evidence_from_a_suite(toolsift, fix):
    why = ("why", "mail.json", "--prompt", "my letters", "--tool", "get_mail", "--json")
    assert json.loads(toolsift(*why).out)["suggestions"] == []
    (suggestion,) = json.loads(toolsift(*why, "--suite", "suite.jsonl").out)["suggestions"]
    assert suggestion["edit"]["description"] == "Gets one. Covers letters."


def test_why_ranks_the_search_that_the_suite_has_for_the_prompt(toolsift, fix):
    why = ("why", "mail.json", "--prompt", "skim my letters", "--tool", "get_mail", "--host", "hermes", "--json")
    answers = [json.loads(toolsift(*why, *more).out) for more in ((), ("--suite", "suite.jsonl"))]
    assert [each["unconfirmed"] for each in answers] == [True, False]
