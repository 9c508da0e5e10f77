import json

import pytest

from tests.support import definition, write_json
from toolsift.cli.application import run


@pytest.fixture
def cost(tmp_path, capsys):
    tools = [definition("ping"), definition("get_mail", "Gets one message.", id="The id of the message.")]
    path = write_json(tmp_path / "mail.json", tools)
    return lambda *arguments: (run(["cost", str(path), *arguments], None), *capsys.readouterr())


def test_the_heaviest_come_first_and_the_total_is_of_all(cost):
    whole, top = json.loads(cost("--json")[1]), json.loads(cost("--json", "--top", "1")[1])
    assert [tool["name"] for tool in top["tools"]] == ["get_mail"]
    assert top["tokens"]["total"] == sum(tool["tokens"]["total"] for tool in whole["tools"])
    assert f"2 tools, ≈{top['tokens']['total']} tokens (an estimate)." in cost("--top", "1")[1]


def test_edits_give_their_change(cost, tmp_path):
    edit = {"tool": "ping", "description": "Says whether the server is up."}
    edits = write_json(tmp_path / "edits.json", {"edits": [edit]})
    before, after = json.loads(cost("--json")[1]), json.loads(cost("--json", "--edits", str(edits))[1])
    assert after["change"] == after["tokens"]["total"] - before["tokens"]["total"] > 0
    assert f"Change from drafts: +{after['change']} tokens" in cost("--edits", str(edits))[1]


def test_definitions_keep_their_order_in_a_providers_form(cost):
    assert [form["toolSpec"]["name"] for form in json.loads(cost("--as", "bedrock")[1])] == ["ping", "get_mail"]


def test_an_unknown_provider_is_told_the_choices(cost):
    status, _, error = cost("--as", "openai")
    assert status == 2
    assert "openai-chat, openai-responses" in error
