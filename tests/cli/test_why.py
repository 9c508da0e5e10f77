import json

from tests.support import definition, write_json


def why(toolsift, prompt, tool, *more):
    return json.loads(toolsift("why", "mail.json", "--prompt", prompt, "--tool", tool, "--json", *more).out)


def test_a_suggested_edit_gives_its_rank(toolsift, tmp_path):
    before = why(toolsift, "my emails", "get_mail")
    assert (before["tool"], before["stage"], before["rank"], before["score"]) == ("get_mail", "no-score", None, 0)
    suggestion = before["suggestions"][0]
    write_json(tmp_path / "edits.json", {"edits": [suggestion["edit"]]})
    assert why(toolsift, "my emails", "get_mail", "--edits", "edits.json")["rank"] == suggestion["rank"]


def test_an_exact_name_has_no_number(toolsift):
    answer = why(toolsift, "mcp__mail__get_mail", "get_mail", "--profile", "hermes-gated")
    assert (answer["score"], answer["exact"]) == (None, True)


def test_a_tool_that_wins_alone_and_loses_beside_another(toolsift, tmp_path):
    write_json(tmp_path / "rival.json", [definition("list_unread_mail", "Lists unread mail.")])
    answer = why(toolsift, "list unread mail", "list_mail", "rival.json")
    assert (answer["rank_alone"], answer["rank"]) == (1, 2)
    out = toolsift("why", "mail.json", "rival.json", "--prompt", "list unread mail", "--tool", "list_mail").out
    assert "In mail alone: 1st. Among all sources: 2nd." in out


def test_for_people(toolsift):
    status, out, _ = toolsift("why", "mail.json", "--prompt", "list mail", "--tool", "delete_mail")
    assert status == 0
    assert out.startswith("delete_mail: Gated out")
    assert "No description can help" in out


def test_an_unknown_or_missing_tool(toolsift):
    status, out, err = toolsift("why", "mail.json", "--prompt", "x", "--tool", "get_mial")
    assert (status, out) == (2, "")
    assert "Did you mean get_mail?" in err
    assert toolsift("why", "mail.json", "--prompt", "x").status == 2
