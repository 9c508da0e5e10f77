"""The host's own recorded answers, line for line."""

import pytest

import toolsift
from tests.support import composio, composio_files, json_lines, shared_data
from toolsift.__main__ import main

pytestmark = pytest.mark.parametrize(
    ("profile", "toolkits"),
    [(profile, toolkits) for profile in ("verb-gate", "verb-gate-strict") for toolkits in ((), ("gmail",))],
)


def recording(profile, toolkits):
    path = shared_data("rankings", ".".join([profile, *toolkits, "jsonl"]))
    lines = json_lines(path.read_text(encoding="utf-8"))
    assert lines
    return path, lines


def essentials(line):
    return line["prompt"], line["verbs"], line["gated"], [(hit["name"], hit["score"]) for hit in line["ranked"]]


def test_the_api_reproduces_every_line(profile, toolkits):
    selector = toolsift.Selector(composio(*toolkits), profile)
    for line in recording(profile, toolkits)[1]:
        assert essentials(selector.select(line["prompt"], line["top"]).to_json()) == essentials(line)


def test_the_command_line_reproduces_every_line(profile, toolkits, capsys):
    path, lines = recording(profile, toolkits)
    arguments = ["rank", *map(str, composio_files(*toolkits)), "--prompts", str(path), "--profile", profile, "--json"]
    for top in {line["top"] for line in lines}:
        assert main([*arguments, "--top", str(top)]) == 0
        for printed, line in zip(json_lines(capsys.readouterr().out), lines, strict=True):
            if line["top"] == top:
                assert essentials(printed) == essentials(line)
                assert printed["fallback"] is (len(line["ranked"]) < 3)
