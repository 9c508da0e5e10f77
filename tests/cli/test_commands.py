import json

import pytest

from tests.support import definition, json_lines, write_json
from toolsift import __version__
from toolsift.catalogue.samples import samples
from toolsift.ranking.profile_files import builtin_ids


def test_list_as_json(toolsift, tmp_path):
    write_json(tmp_path / "bare.json", {"tools": [{"name": "ping"}, definition("pong")]})
    status, out, err = toolsift("list", "work=mail.json", "bare.json", "--json")
    listing = json.loads(out)
    assert (status, err) == (0, "")
    assert [tool["source"] for tool in listing["tools"]] == ["work", "work", "work", "bare", "bare"]
    assert listing["tools"][0] == {
        "name": "list_mail",
        "source": "work",
        "description": "Lists mail.",
        "search_hint": "",
        "input_schema": {"type": "object", "properties": {}},
    }
    assert listing["problems"] == [{"source": "bare", "message": "ping: It has no input schema."}]


def test_list_for_people(toolsift):
    lines = toolsift("list", "mail.json").out.splitlines()
    assert lines[1].split() == ["list_mail", "mail", "Lists", "mail."]
    assert lines[-1].startswith("3 tools from 1 source")


def test_rank_as_json(toolsift):
    status, out, err = toolsift("rank", "mail.json", "--prompt", "find mail", "--top", "1", "--json")
    components = [{"label": "name", "value": 3}, {"label": "description", "value": 1}, {"label": "verb", "value": 3}]
    assert (status, err) == (0, "")
    assert json.loads(out) == {
        "prompt": "find mail",
        "profile": "verb-gate",
        "verbs": ["list"],
        "gated": 1,
        "fallback": True,
        "ranked": [{"name": "list_mail", "source": "mail", "score": 7, "components": components}],
    }


def test_rank_for_people(toolsift):
    lines = [" ".join(line.split()) for line in toolsift("rank", "mail.json", "--prompt", "find my pr").out.split("\n")]
    assert "Wants to List (“find”)" in lines
    assert "Words no tool has: find pr (also pull request); ignored: my" in lines
    assert "Tools 3 in all: 2 sent, 0 below the cut, 0 no score, 1 gated out" in lines
    assert "1 list_mail mail List 3 verb 3 (verb alone)" in lines
    assert any(line.startswith("Warning Only 2 results.") for line in lines)


def test_an_empty_prompt_ranks_nothing(toolsift):
    assert json.loads(toolsift("rank", "mail.json", "--prompt", "", "--json").out)["ranked"] == []


def test_problems_stay_out_of_the_json(toolsift):
    status, out, err = toolsift("rank", "mail.json", "mail.json", "--prompt", "mail", "--json")
    assert (status, len(json_lines(out))) == (0, 1)
    assert "list_mail: 2 tools have this name" in err


def test_edits_are_laid_over_list_and_rank(toolsift, tmp_path):
    edits = [{"tool": "get_mail", "description": "The inbox"}, {"tool": "delete_mail", "remove": True}]
    write_json(tmp_path / "edits.json", {"edits": edits})
    common = ("mail.json", "--edits", "edits.json", "--json")
    tools = json.loads(toolsift("list", *common).out)["tools"]
    assert [tool["description"] for tool in tools] == ["Lists mail.", "The inbox"]
    assert [hit["name"] for hit in json.loads(toolsift("rank", *common, "--prompt", "inbox").out)["ranked"]] == [
        "get_mail"
    ]


def test_profiles(toolsift):
    assert tuple(each["id"] for each in json.loads(toolsift("profiles", "--json").out)["profiles"]) == builtin_ids()
    assert toolsift("profiles").out.startswith("verb-gate: Verb gate (exact, sends 12)\n")


def test_profiles_say_what_they_cannot_see(toolsift):
    listed = json.loads(toolsift("profiles", "hermes", "--json").out)["profiles"]
    assert [each["cannot_see"] for each in listed] == [["title", "input descriptions"]]
    assert "It cannot see: title, input descriptions." in toolsift("profiles", "hermes").out


def test_profiles_checks_a_file(toolsift, tmp_path):
    (tmp_path / "mine.toml").write_text('extends = "hermes"\ntop = 7')
    assert toolsift("profiles", "mine.toml").out.startswith("mine (your own, sends 7)\n")
    (tmp_path / "mine.toml").write_text('extends = "hermes"\nties = "random"')
    status, out, err = toolsift("profiles", "hermes", "mine.toml")
    assert (status, out) == (2, "")
    assert "ties should be 'catalogue', 'name', " in err


def test_help_and_version(toolsift):
    status, out, _ = toolsift("--help")
    assert status == 0
    assert {"list", "rank", "profiles"} <= set(out.partition("Commands")[2].split())
    assert toolsift("--version") == (0, f"toolsift {__version__}\n", "")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("list", "Name at least one SOURCE"),
        ("list gone.json --json", "Cannot read gone.json"),
        ("list mail.json broken.json --json", "broken.json: line 2, column 1"),
        ("list mail.json --edits gone.json", "Cannot read gone.json"),
        ("list mail.json --edits mail.json", "edits[0].tool is missing"),
        ("list mail.json --colour", "--colour"),
        ("rank mail.json", "one of --prompt TEXT and --prompts FILE"),
        ("rank mail.json --prompt a --prompts b", "one of --prompt TEXT and --prompts FILE"),
        ("rank mail.json --prompts gone.txt", "Cannot read gone.txt"),
        ("rank mail.json --prompt a --top 0", "--top"),
        ("rank mail.json --prompt a --top many", "--top"),
        ("rank mail.json --prompt a --profile verbgate", "Did you mean verb-gate?"),
        ("rnak mail.json", "Did you mean rank?"),
        pytest.param("x" * 300, "neither a command nor a file", id="a name too long for a file"),
        ("mail.json", "There is no display"),
    ],
)
def test_an_unusable_call_exits_2_with_the_cause(toolsift, tmp_path, arguments, cause):
    (tmp_path / "broken.json").write_text("[\n}")
    status, out, err = toolsift(*arguments.split())
    assert (status, out) == (2, "")
    assert cause in err


def test_the_limit_on_a_prompt_is_checked_before_anything_is_printed(toolsift, tmp_path):
    assert toolsift("rank", "mail.json", "--prompt", "mail " * 20_000).status == 0
    (tmp_path / "prompts.txt").write_text("mail\n" + "x" * 100_001)
    status, out, err = toolsift("rank", "mail.json", "--prompts", "prompts.txt")
    assert (status, out) == (2, "")
    assert "100,001 characters, and the limit is 100,000" in err


@pytest.mark.parametrize(
    "arguments",
    [("list",), ("rank", "--prompt", "mail \x1b[2J"), ("list", "--edits", "edits.json"), ("list", "\x1b[2J.json")],
)
def test_text_cannot_steer_the_terminal(toolsift, tmp_path, arguments):
    text = "mail\x1b[2J\x9b\x07\u202e\ud800[bold]"
    write_json(tmp_path / "odd.json", [definition(text, text), {"name": text}])
    write_json(tmp_path / "edits.json", {"edits": [{"tool": text}]})
    _, out, err = toolsift(*arguments, "\x1b[2J=odd.json")
    assert r"\x1b[2J" in out + err
    assert (out + err).replace("\n", "").isprintable()


def test_with_no_display_the_sample_is_ranked_as_text(toolsift):
    status, out, err = toolsift()
    assert status == 0
    assert "no display" in err
    assert samples()[0].prompts[0].text in out
    assert "MAIL_LIST_THREADS" in out


def test_the_window_gets_what_was_asked_for_and_gives_the_exit_status(toolsift):
    launches = []

    def window(launch):
        launches.append(launch)
        return 7

    assert toolsift(window=window).status == 7
    toolsift("mail.json", "--prompt", "find", "--profile", "verb-gate-strict", "--top", "4", window=window)
    assert toolsift("gone.json", window=window).status == 2
    bare, full = launches
    assert (bare.project, bare.prompt, bare.profile, bare.top) == (None, None, None, None)
    assert (len(full.project.catalogue), full.prompt, full.profile, full.top) == (3, "find", "verb-gate-strict", 4)
