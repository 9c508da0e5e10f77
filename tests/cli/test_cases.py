import io
import json
from pathlib import Path

import pytest

from tests.importing.inputs import lines, searched, used, user
from tests.live.scripted import says, scripted_model
from tests.support import write_json
from toolsift.suite.files import load_suite

LOG = lines(
    *(user("Show my inbox"), searched("inbox"), used("mcp__mail__list_mail")),
    *(user("Archive it"), searched("archive")),
    user("Thanks"),
)
MINE = "# Ours\n- {id: get_mail-1, prompt: Open that letter, expected: get_mail}\n"


@pytest.fixture
def cases(toolsift):
    Path("log.jsonl").write_text(LOG)
    Path("mine.yaml").write_text(MINE)
    return lambda line: toolsift("cases", "mail.json", *line.split())


def test_the_given_cases_come_first_and_nothing_is_left_unsaid(cases, toolsift):
    status, out, err = cases("--suite mine.yaml --from log.jsonl --output all.csv")
    assert [(case.prompt, case.expected, case.tags) for case in load_suite(Path("all.csv"))] == [
        ("Open that letter", ("get_mail",), ()),
        ("Archive it", (), ("from-log", "needs-tool")),
        ("Show my inbox", ("list_mail",), ("from-log", "proposed")),
    ]
    assert (status, "Wrote 3 cases to all.csv: 2 new." in out) == (0, True)
    assert all(part in err for part in ("Left out 1 turn", "No tool is known for 1 case", "Archive it"))
    checked = toolsift("check", "mail.json", "--suite", "all.csv").out
    assert "1 case whose tool is still to be chosen" in checked
    assert "no tool expected" not in checked


def test_a_suite_grows_in_place_and_a_second_import_adds_nothing(cases):
    cases("--from log.jsonl --from log.jsonl --output all.yaml")
    first = Path("all.yaml").read_text()
    again = json.loads(cases("--suite all.yaml --from log.jsonl --output all.yaml --json").out)
    assert (again["added"], again["already_there"], again["left_out"], len(again["needs_tool"])) == (0, 2, 1, 1)
    assert Path("all.yaml").read_text() == first
    assert json.loads(cases("--suite all.yaml --from log.jsonl --output all.yaml --all --json").out)["total"] == 3


def test_the_request_is_for_searches_while_a_case_lacks_them(cases, monkeypatch):
    assert "Lists mail." in cases("--request").out
    assert "Lists mail." not in cases("--request --tool get_mail").out
    request = cases("--suite mine.yaml --request").out
    assert "_mail" not in request
    answer = f"Sure!\n\n{request.splitlines()[-1].partition(':')[0]}: read message\n"
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(answer.encode())))
    assert "0 new, 1 filled in" in cases("--suite mine.yaml --from - --output all.yaml").out
    (case,) = load_suite(Path("all.yaml"))
    assert (case.id, case.queries, case.tags) == ("get_mail-1", ("read message",), ("model-written",))


def test_a_rewording_becomes_an_edits_file_with_its_verdict(cases):
    assert "Open that letter" in cases("--suite mine.yaml --request --ask rewording").out
    edit = {"tool": "get_mail", "description": "Open one letter."}
    Path("answer.md").write_text(f"Here:\n```json\n{json.dumps(edit)}\n```")
    assert "--output edits.json" in cases("--from answer.md --output all.yaml").err
    assert "1 fixed, 0 broken" in cases("--suite mine.yaml --from answer.md --output edits.json --host hermes").out
    assert json.loads(Path("edits.json").read_text()) == {"edits": [edit]}


def test_fields_are_asked_for_and_then_used(cases):
    write_json(Path("odd.json"), [{"said": "Show it", "right": "get_mail"}])
    assert "Its fields are said and right" in cases("--from odd.json --output o.yaml").err
    cases("--from odd.json --field prompt=said --field tool=right --model-written --output o.yaml")
    (case,) = load_suite(Path("o.yaml"))
    assert (case.prompt, case.expected, case.tags) == ("Show it", ("get_mail",), ("model-written",))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--from log.jsonl", "Give --output"),
        ("--output o.yaml", "no cases to write"),
        ("--request --output o.yaml", "only prints"),
        ("--request --ask searches", "no cases to write searches for"),
        ("--request --tool lost_mail", "Did you mean"),
        ("--from gone.jsonl --output o.yaml", "Cannot read gone.jsonl"),
        ("--from . --output o.yaml", "Cannot read ."),
        ("--from log.jsonl --output o.txt", "must end in"),
        ("--from log.jsonl --output o.json", ".jsonl, .yaml"),
        ("--from log.jsonl --output log.jsonl", "would be lost"),
        ("--suite mine.yaml --from log.jsonl --output mine.yaml", "would be lost"),
        ("--from mine.yaml --field prompt=said --output o.yaml", "no field called said"),
        ("--from mine.yaml --field said --output o.yaml", "FIELD=NAME"),
    ],
)
def test_refusals_write_nothing(cases, line, message):
    status, _, err = cases(line)
    assert (status, message in err) == (2, True), err
    assert not list(Path().glob("o.*"))
    assert (Path("log.jsonl").read_text(), Path("mine.yaml").read_text()) == (LOG, MINE)


def test_a_live_run_leaves_out_a_case_whose_tool_is_not_chosen(cases, toolsift):
    cases("--from log.jsonl --output all.yaml")
    with scripted_model(lambda request: says("No.")) as server:
        toolsift("live", "mail.json", "--suite", "all.yaml", "--out", "runs", "--base-url", server.url)
    assert {request.prompt for request in server.requests} == {"Show my inbox"}


def test_a_suite_that_is_written_over_is_kept(cases):
    first = Path("mine.yaml").read_text()
    assert "kept as mine.old.yaml" in cases("--from log.jsonl --output mine.yaml").err
    assert "kept as" not in cases("--from log.jsonl --output mine.yaml").err
    assert "kept as mine.old-2.yaml" in cases("--from mine.old.yaml --output mine.yaml").err
    assert Path("mine.old.yaml").read_text() == first


@pytest.mark.parametrize("kind", ["prompts", "searches", "rewording"])
def test_a_request_is_not_taken_for_its_answer(cases, kind):
    Path("request.txt").write_text(cases(f"--suite mine.yaml --request --ask {kind}").out)
    status, _, err = cases("--suite mine.yaml --from request.txt --output all.yaml")
    assert (status, "it holds the request" in err, Path("all.yaml").exists()) == (2, True, False)


def test_a_pattern_narrows_the_request(cases):
    request = cases("--request --tool get_*").out
    assert ("get_mail" in request, "list_mail" in request) == (True, False)
    assert cases("--request --tool put_*").status == 2


@pytest.mark.parametrize("earlier", ["- prompt: [half typed", "- {prompt: Show my inbox, expected: get_mail}\n"])
def test_so_is_one_that_is_damaged_or_has_been_corrected(cases, earlier):
    Path("all.yaml").write_text(earlier)
    cases("--from log.jsonl --output all.yaml")
    assert Path("all.old.yaml").read_text() == earlier
