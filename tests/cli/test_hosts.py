import json
from pathlib import Path

import pytest

from tests.support import definition, write_json
from toolsift.hosts.registry import builtin_hosts

CASES = [
    {"id": "said", "prompt": "money back", "expected": ["refund"]},
    {"id": "stem", "prompt": "x", "queries": ["charges"], "expected": ["refund"]},
]


@pytest.fixture(autouse=True)
def files(toolsift):
    write_json(Path("shop.json"), [definition("refund", "Reverses a charge."), definition("get.order", "Gets one.")])
    write_json(Path("bank.json"), [definition("pay bill", "Pays it.")])
    write_json(Path("s.jsonl"), CASES)


def test_hosts_lists_all_and_describes_one(toolsift):
    hosts = {each["id"]: each for each in json.loads(toolsift("hosts", "--json").out)["hosts"]}
    assert hosts.keys() == builtin_hosts().keys()
    assert [hosts["claude-code"][key] for key in ("sees", "search", "ranks", "top")] == [
        "every name",
        "on",
        "search",
        5,
    ]
    assert (hosts["cursor"]["fidelity"], hosts["cursor"]["ranks"]) == ("not-modelled", None)
    assert all(host.title in toolsift("hosts").out for host in builtin_hosts().values())
    assert "Not modelled: The ranking" in toolsift("hosts", "vscode").out


def test_check_judges_each_host_and_the_older_fields_describe_the_first(toolsift):
    hosts = ["--host", "codex", "--host", "cursor", "--host", "hermes"]
    result = toolsift("check", "shop.json", "--suite", "s.jsonl", *hosts, "--json")
    found = json.loads(result.out)
    assert [(each["host"], each["passed"], each["unconfirmed"]) for each in found["hosts"]] == [
        ("codex", 1, 1),
        ("hermes", 0, 1),
    ]
    assert [(each["passed"], each["unconfirmed"]) for each in found["cases"]] == [(False, True), (True, False)]
    assert (result.status, found["passed"], found["verdict"]["passed"], found["not_modelled"]) == (1, 1, 0, ["cursor"])
    text = toolsift("check", "shop.json", "--suite", "s.jsonl", "--host", "codex", "--host", "hermes").out
    assert "UNCONFIRMED  said" in text
    assert "FAILED  stem  “x”\n    Hermes 0.16: " in text


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("check --suite s.jsonl --host cursor --host gemini", "No case can be judged on Cursor or Gemini API"),
        ("check --suite s.jsonl --host codx", "no host called codx. Did you mean codex?"),
        ("rank --prompt x --profile vscode", "VS Code has no ranker"),
        ("lint --mine shp", "No source is called shp. Did you mean shop?"),
    ],
)
def test_an_unusable_host_or_source_is_named(toolsift, arguments, words):
    command, *flags = arguments.split()
    result = toolsift(command, "shop.json", *flags)
    assert (result.status, words in result.err) == (2, True)


def test_a_repeated_profile_means_the_last_with_a_warning(toolsift):
    result = toolsift("rank", "shop.json", "--prompt", "x", "--profile", "codex", "--profile", "sift", "--json")
    assert (json.loads(result.out)["profile"], "--host" in result.err) == ("sift", True)


def test_lint_is_about_my_tools_on_my_hosts(toolsift):
    def rejected(*flags):
        findings = json.loads(toolsift("lint", "shop.json", "bank.json", *flags, "--json").out)["findings"]
        return {(each["tool"], each["target"]) for each in findings if each["severity"] == "error"}

    assert rejected("--host", "gemini", "--host", "codex") == {("pay bill", "gemini")}
    assert rejected("--host", "openai", "--target", "gemini", "--mine", "shop") == {("get.order", "openai")}


def test_why_says_when_a_miss_is_unconfirmed_and_gives_no_advice_for_a_neighbour(toolsift):
    def why(*flags):
        arguments = ["--prompt", "money back", "--tool", "refund", "--profile", "codex", "--json"]
        return json.loads(toolsift("why", "shop.json", "bank.json", *arguments, *flags).out)

    assert (why()["unconfirmed"], bool(why()["suggestions"])) == (True, True)
    assert [why("--search", "charges")[key] for key in ("unconfirmed", "stage")] == [False, "sent"]
    assert why("--mine", "bank")["suggestions"] == []


def test_an_older_projects_targets_are_judged_but_do_not_fail_its_script(toolsift):
    sources = [{"name": "shop", "file": "shop.json"}]
    fields = {"host": "codex", "lint": {"targets": ["anthropic"]}, "cases": CASES[1:], "sources": sources}
    write_json(Path("old.toolsift"), {"format": 1, **fields})
    result = toolsift("check", "old.toolsift", "--json")
    assert [each["passed"] for each in json.loads(result.out)["hosts"]] == [1, 0]
    assert (result.status, "only codex sets the exit status" in result.err) == (0, True)
    assert toolsift("check", "old.toolsift", "--host", "codex", "--host", "anthropic").status == 1


def test_a_projects_hosts_are_used_and_one_that_is_unknown_is_refused(toolsift):
    project = {"format": 2, "host": "cursor", "cases": CASES[1:], "sources": [{"name": "shop", "file": "shop.json"}]}
    write_json(Path("p.toolsift"), project | {"my_hosts": ["cursor", "codex", "hermes"]})
    assert toolsift("check", "p.toolsift").status == 1
    assert toolsift("check", "p.toolsift", "--profile", "codex").status == 0
    assert json.loads(toolsift("rank", "p.toolsift", "--prompt", "x", "--json").out)["profile"] == "codex"
    write_json(Path("p.toolsift"), project | {"my_hosts": ["codex", "future"]})
    assert toolsift("check", "p.toolsift").status == 2
    write_json(Path("p.toolsift"), project | {"my_hosts": ["cursor"]})
    assert toolsift("rank", "p.toolsift", "--prompt", "x").status == 2


def test_an_export_leaves_neighbours_out_and_diff_puts_them_back(toolsift):
    sources = [{"name": "bank", "file": "bank.json", "neighbour": True}, {"name": "shop", "file": "shop.json"}]
    write_json(Path("p.toolsift"), {"format": 2, "my_hosts": ["openclaw", "codex"], "cases": CASES, "sources": sources})
    write_json(Path("e.json"), {"edits": [{"tool": "refund", "description": "Gives money back."}]})
    assert "Wrote 2 tools" in toolsift("export", "p.toolsift", "--edits", "e.json", "--output", "new.json").out
    diff = json.loads(toolsift("diff", "p.toolsift", "new.json", "--json").out)
    check = json.loads(toolsift("check", "p.toolsift", "--edits", "e.json", "--json").out)
    assert ([each["tool"] for each in diff["changes"]], diff["verdict"]) == (["refund"], check["verdict"])
    assert (check["verdict"]["fixed"], check["verdict"]["broken"]) == (1, 1)
    why = toolsift("why", "p.toolsift", "--edits", "e.json", "--prompt", "x", "--tool", "refund", "--host", "openclaw")
    assert why.out.endswith("This is on OpenClaw, with 1 draft.\n")
