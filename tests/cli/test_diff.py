import json
from pathlib import Path

import pytest

from tests.support import definition, write_json


@pytest.fixture
def diff(toolsift):
    write_json(Path("old.json"), [definition("aa", "red fox"), definition("bb", "green"), definition("cc", "blue")])
    write_json(Path("new.json"), [definition("zz", "red fox"), definition("bb", "pink"), definition("dd", "grey")])

    def run(*cases):
        write_json(Path("s.json"), [{"id": prompt, "prompt": prompt, "expected": [tool]} for prompt, tool in cases])
        result = toolsift("diff", "old.json", "new.json", "--suite", "s.json", "--json")
        return result.status, json.loads(result.out)

    return run


def test_changes_alone_are_no_failure(diff, toolsift):
    result = toolsift("diff", "old.json", "new.json")
    assert result.status == 0
    assert "aa → zz: renamed" in result.out
    assert "1 added, 1 removed, 1 renamed, 1 reworded" in result.out


@pytest.mark.parametrize("name", ["aa", "zz", "old/aa", "new/zz", "new/aa", "old/zz", "tools/aa"])
def test_cases_follow_a_rename_under_any_source_name(diff, name):
    status, report = diff(("red", name))
    assert (status, report["before"]["passed"], report["after"]["passed"]) == (0, 1, 1)


def test_fixed_and_broken(diff):
    status, report = diff(("green", "bb"), ("pink", "old/bb"), ("blue", "cc"), ("grey", "dd"))
    assert status == 1
    assert [case["id"] for case in report["fixed"]] == ["pink", "grey"]
    assert [case["id"] for case in report["broken"]] == ["green", "blue"]
