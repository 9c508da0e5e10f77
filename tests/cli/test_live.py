import json

import pytest

from tests.live.scripted import scripted_model
from toolsift.secrets import storage


@pytest.fixture
def server():
    with scripted_model() as server:
        yield server


@pytest.fixture
def live(toolsift, server):
    return lambda *arguments: toolsift("live", "--out", "out", "--base-url", server.url, *arguments)


def test_with_no_source_it_runs_the_shipped_scenarios(live, server, tmp_path):
    status, out, err = live()
    assert status == 0
    assert server.url in err.splitlines()[0]
    assert "tokens" in err.splitlines()[1]
    assert "[10/10]" in err
    assert "E_no_tool_needed" in out
    assert (tmp_path / "out" / "_summary.json").exists()


def test_a_failed_run_gives_status_1(live, tmp_path):
    (tmp_path / "suite.jsonl").write_text('{"prompt": "List mail", "expected": ["list_mail"]}')
    status, out, _ = live("mail.json", "--suite", "suite.jsonl", "--mode", "ranked", "--repeats", "2", "--json")
    assert status == 1
    assert [(run["mode"], run["passed"]) for run in json.loads(out)["runs"]] == [("ranked", False)] * 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--key-name", "TOOLSIFT_ABSENT_KEY"], "TOOLSIFT_ABSENT_KEY has no value"),
        (["--mode", "on"], "--mode takes"),
        (["--preset", "mine"], "--preset takes"),
        (["mail.json"], "no cases"),
        (["--out", "mail.json"], "Cannot write"),
    ],
)
def test_what_is_unusable_is_explained_before_anything_runs(live, server, monkeypatch, arguments, cause):
    monkeypatch.setattr(storage, "stored", lambda _: None)
    status, _, err = live(*arguments)
    assert (status, server.requests) == (2, [])
    assert cause in err
