import json
from pathlib import Path
from xml.etree import ElementTree as ET

import pytest

from tests.support import shared_data, write_json


def check(toolsift, cases, *more):
    Path("s.jsonl").write_text("".join(json.dumps(case) + "\n" for case in cases), encoding="utf-8")
    return toolsift("check", "mail.json", "--suite", "s.jsonl", *more)


@pytest.mark.parametrize(
    ("name", "hit", "recall"), [("azure-mcp", 47.7, 78.0), ("bfcl-live", 20.3, 36.4), ("metatool", 23.9, 41.4)]
)
def test_the_labelled_sets_give_their_baselines(toolsift, name, hit, recall):
    folder = shared_data("labelled", name)
    result = toolsift("check", f"{folder}/tools.json", "--suite", f"{folder}/cases.jsonl", "--top", "5", "--json")
    metrics = json.loads(result.out)["metrics"]
    assert (result.status, round(metrics["hit_at_1"] * 100, 1), round(metrics["recall_at_k"] * 100, 1)) == (
        1,
        hit,
        recall,
    )


def test_a_passing_suite_and_an_edit_that_breaks_it(toolsift):
    cases = [{"prompt": "list mail", "expected": "list_mail"}, {"prompt": "hello", "expected": []}]
    result = check(toolsift, cases)
    assert result.status == 0
    assert "1 of 1 case passed" in result.out
    write_json(Path("e.json"), {"edits": [{"tool": "list_mail", "remove": True}]})
    assert check(toolsift, cases, "--edits", "e.json").status == 1


def test_junit_is_valid_whatever_the_text(toolsift):
    cases = [{"id": "<\0&", "prompt": "]]>\x1b\ud800\uffff", "expected": ["no\x01"]}, {"prompt": "hi", "expected": []}]
    assert check(toolsift, cases, "--junit", "out.xml").status == 1
    suite = ET.parse("out.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "skipped")] == ["2", "1", "1"]
    assert "No tool is called" in suite.find("testcase/failure").get("message")


@pytest.mark.parametrize("cases", [[], [{"prompt": "hi", "expected": []}], [{"prompt": "hi"}]])
def test_nothing_to_check_is_unusable(toolsift, cases):
    assert check(toolsift, cases).status == 2


def test_a_suite_is_needed(toolsift):
    result = toolsift("check", "mail.json")
    assert (result.status, "--suite" in result.err) == (2, True)


def test_each_metric_is_said_in_words_before_its_name(toolsift):
    cases = [{"prompt": "list mail", "expected": name} for name in ("list_mail", "get_mail")]
    assert check(toolsift, cases).out.splitlines()[:4] == [
        "Verb gate: 2 of 2 cases passed.",
        "  Ranked first in 50.0% of cases (hit@1).",
        "  100.0% of the expected tools are among the 12 sent (recall@12).",
        "  0.750 on average, where 1st counts 1, 2nd a half and a miss 0 (MRR).",
    ]
