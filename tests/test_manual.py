"""The manual's commands run, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from tests.importing.inputs import lines, used, user
from tests.support import project_of, write_json
from toolsift import load
from toolsift.catalogue.samples import samples
from toolsift.cli.application import COMMANDS, run
from toolsift.suite.case import Case
from toolsift.suite.files import suite_text

ROOT = Path(__file__).resolve().parent.parent
PAGES = {path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
BLOCKS = [block for text in PAGES.values() for block in re.findall(r"^```(\w*)\n(.*?)^```", text, re.M | re.S)]
LINES = sorted(
    {line for _, body in BLOCKS for line in body.replace("\\\n", " ").split("\n") if line.startswith("toolsift ")}
)


def needs_more_than_files(line):
    """A synopsis, or a command that would reach a server or a model."""
    return re.search(
        r"SOURCE|PROJECT|OLD NEW|\bDIR\b|  +[a-z]|--stdio|https?://|--allow-server|^toolsift live",
        line.partition(" #")[0].strip(),
    )


@pytest.fixture
def authors_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("tools.json", "old.json", "mended.json"):
        shutil.copy(samples()[0].path, name)
    cases = (Case(id="inbox", prompt="Search my inbox for emails", expected=("MAIL_FETCH_EMAILS",)),)
    for name in ("cases.jsonl", "cases.yaml"):
        Path(name).write_text(suite_text(Path(name), cases), encoding="utf-8")
    write_json(Path("edits.json"), {"edits": [{"tool": "MAIL_FETCH_EMAILS", "description": "Search the inbox."}]})
    Path("session.jsonl").write_text(lines(user("Any news?"), used("mcp__tools__MAIL_FETCH_EMAILS")), encoding="utf-8")
    Path("answer.txt").write_text("Sure!\n- MAIL_FETCH_EMAILS: What came in today?\n", encoding="utf-8")
    write_json(Path("evals.json"), [{"said": "Any news?", "right": "MAIL_FETCH_EMAILS"}])
    write_json(Path("rewording.txt"), {"tool": "MAIL_FETCH_EMAILS", "description": "Searches the inbox."})
    for name in ("shop", "team"):
        project_of(load("tools.json"), cases=cases).save(Path(f"{name}.toolsift"))


@pytest.mark.parametrize("line", [line for line in LINES if not needs_more_than_files(line)])
def test_a_command_runs(line, authors_folder, capsys):
    assert run(shlex.split(line, comments=True)[1:], lambda launch: 0) == 0, capsys.readouterr().err


@pytest.mark.parametrize("line", [line for line in LINES if needs_more_than_files(line)])
def test_any_other_command_has_the_flags_that_it_is_shown_with(line, capsys):
    assert run([*(word for word in line.split()[1:2] if word in COMMANDS), "--help"], None) == 0
    flags = capsys.readouterr().out
    assert [flag for flag in re.findall(r"--[a-z-]+", line) if flag not in flags] == []


def test_every_command_is_in_the_manual():
    assert [name for name in COMMANDS if not any(line.split()[1] == name for line in LINES)] == []


def test_every_link_leads_to_a_file():
    links = [(path, link) for path, text in PAGES.items() for link in re.findall(r"\]\(([\w./-]+)(?:#[\w-]+)?\)", text)]
    assert [(path.name, link) for path, link in links if not (path.parent / link).exists()] == []
