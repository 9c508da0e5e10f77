"""No command destroys one of its inputs, and all of them agree on which drafts ship."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support import CAN_LINK, definition, needs_links, project_of, write_json
from toolsift import load
from toolsift.catalogue.drafts import DraftField
from toolsift.project.project import Project
from toolsift.project.shipping_status import shipping_warnings
from toolsift.suite.case import Case

CASES = (
    Case(id="zebra", prompt="zebra", expected=("get_mail",)),
    Case(id="yak", prompt="yak", expected=("list_mail",)),
)


@pytest.fixture
def inputs(toolsift):
    """A project whose accepted draft fixes one case, and whose rejected draft would fix the other."""
    Path("suite.yaml").write_text("- prompt: list mail\n  expected: [list_mail]\n")
    Path("own.toml").write_text('extends = "hermes"\n')
    write_json(Path("edits.json"), {"edits": [{"tool": "get_mail", "description": "Mine."}]})
    write_json(Path("config.json"), {"mcpServers": {"s": {"command": "none"}}})
    Path("code").mkdir()
    Path("code/server.py").write_text('tool("list_mail", "Lists mail.")\ntool("get_mail", "Gets one.")\n')
    if CAN_LINK:
        Path("link.json").symlink_to("mail.json")
    project = project_of(load("mail.json"), "hermes", cases=CASES)
    for name, text, decision in (("get_mail", "A zebra.", "accepted"), ("list_mail", "A yak.", "rejected")):
        project.choose_slot(project.catalogue.find(name))
        project.type_text(DraftField("description"), text)
        project.decide(project.current_draft, decision)
    project.save(Path("p.toolsift"))
    return project


@pytest.mark.parametrize(
    "line",
    [
        "report mail.json --output mail.json",
        pytest.param("report mail.json --output link.json", marks=needs_links),
        "report mail.json --suite suite.yaml --output suite.yaml",
        "report mail.json --profile own.toml --output own.toml",
        "report p.toolsift --output mail.json",
        "report p.toolsift --output p.toolsift",
        "lint mail.json --sarif mail.json",
        "lint . --sarif mail.json",
        "lint mail.json config.json --sarif config.json",
        "check mail.json --suite suite.yaml --junit suite.yaml",
        "apply mail.json --edits edits.json --output edits.json",
        "apply p.toolsift --output p.toolsift",
        "export mail.json --output mail.json",
        pytest.param("export named=link.json --output mail.json", marks=needs_links),
        "patch mail.json --edits edits.json --code code --output code/server.py",
        "patch mail.json --edits edits.json --code code --output edits.json",
    ],
)
def test_no_command_overwrites_its_own_input(toolsift, inputs, line):
    target = Path(line.split()[-1])
    before = target.read_bytes()
    result = toolsift(*line.split())
    assert (result.status, target.read_bytes()) == (2, before)
    assert "would be lost" in result.err


def test_a_file_that_the_shell_gives_as_standard_input_is_an_input_too(toolsift):
    before = Path("mail.json").read_bytes()
    with Path("mail.json").open("rb") as given:
        command = [sys.executable, "-m", "toolsift", "export", "-", "--output", "mail.json"]
        assert subprocess.run(command, stdin=given, capture_output=True, check=False).returncode == 2
    assert Path("mail.json").read_bytes() == before


@pytest.mark.parametrize(
    "line", [pytest.param("link.json --edits edits.json", marks=needs_links), "p.toolsift --edits edits.json"]
)
def test_apply_may_write_its_own_source(toolsift, inputs, line):
    assert toolsift("apply", *line.replace("link.json", "mail=link.json").split(), "--output", "mail.json").status == 0
    assert load("mail.json").find("get_mail").description == "Mine."


def test_a_rejected_draft_ships_nowhere(toolsift, inputs):
    inputs.save_edits(Path("saved.json"))
    results = [
        toolsift("apply", "p.toolsift", "--output", "applied.json"),
        toolsift("apply", "mail.json", "--edits", "saved.json", "--output", "from-edits.json"),
        toolsift("export", "p.toolsift", "--output", "exported.json"),
    ]
    assert [result.status for result in results] == [0, 0, 0]
    assert "mail/list_mail is left out: it is rejected" in results[0].err
    outputs = [Path(name).read_text() for name in ("applied.json", "from-edits.json", "exported.json")]
    outputs += [toolsift("patch", "p.toolsift", "--code", "code").out, toolsift("list", "p.toolsift").out]
    assert [("A zebra." in text, "A yak." in text) for text in outputs] == [(True, False)] * 5

    checked = json.loads(toolsift("check", "p.toolsift", "--drafts", "--json").out)
    assert [case["passed"] for case in checked["cases"]] == [True, False]
    toolsift("report", "p.toolsift", "--output", "report.md")
    assert "| Hermes 0.16 | 0 → 1 of 2 |" in Path("report.md").read_text("utf-8")


def test_an_edit_on_top_of_a_rejected_draft_does_not_ship_its_text(toolsift, inputs):
    write_json(Path("more.json"), {"edits": [{"tool": "list_mail", "name": "find_mail"}]})
    toolsift("export", "p.toolsift", "--edits", "more.json", "--output", "out.json")
    assert load("out.json").find("find_mail").description == "Lists mail."


def test_renames_that_reuse_a_name_can_be_shipped_twice(toolsift):
    write_json(Path("s.json"), [definition("search", "Old."), definition("search_v2", "New.")])
    write_json(Path("e.json"), [{"tool": "search", "name": "search_legacy"}, {"tool": "search_v2", "name": "search"}])
    project = project_of(load("s.json"), cases=(Case(id="new", prompt="new", expected=("search_v2",)),))
    project.load_edits(Path("e.json"))
    project.save(Path("p.toolsift"))
    for _ in range(2):
        result = toolsift("apply", "p.toolsift", "--output", "s.json")
        assert (result.status, result.err) == (0, "")
        assert [(tool.name, tool.description) for tool in load("s.json")] == [
            ("search_legacy", "Old."),
            ("search", "New."),
        ]
    contents = Project.open(Path("p.toolsift")).contents
    assert (len(contents.drafts), contents.cases[0].expected) == (0, ("search",))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize("line", ["list mail.json", "rank mail.json --prompt mail --json", "profiles", "list --help"])
def test_a_full_disk_under_standard_output_is_a_message(toolsift, line):
    with Path("/dev/full").open("wb") as full:
        command = [sys.executable, "-m", "toolsift", *line.split()]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (result.returncode, result.stderr) == (2, "toolsift: Cannot write the output: no space left on device.\n")


def test_verbose_logs_the_work_but_nothing_of_the_users(toolsift, inputs):
    result = toolsift("report", "p.toolsift", "--prompt", "private words", "--output", "secret.md", "--verbose")
    logged = [line for line in result.err.splitlines() if " toolsift." in line]
    assert any("Opened a project of 3 tools and 2 drafts" in line for line in logged)
    assert [word for word in ("mail", "zebra", "private", "secret") if word in " ".join(logged)] == []
    assert " toolsift." not in toolsift("list", "p.toolsift").err


def test_half_a_swap_is_warned_of(toolsift):
    tools = write_json(Path("t.json"), [definition("a", "First."), definition("b", "Second.")])
    project = Project()
    project.add_sources(load(tools).sources)
    for slot, name in enumerate("ba"):
        project.choose_slot(slot)
        project.type_text(DraftField("name"), name)
    assert shipping_warnings(project) == []
    project.decide(project.current_draft, "rejected")
    project.save(Path("p.toolsift"))
    assert shipping_warnings(project) == [
        "Several tools would be called t/b.",
        "The draft of t/b → a is left out: it is rejected.",
    ]
    assert "Several tools would be called t/b." in toolsift("apply", "p.toolsift", "--output", "out.json").err


@pytest.mark.parametrize("form", ["md", "html"])
def test_the_report_names_drafts_that_conflict_or_wait(toolsift, form):
    tools = write_json(Path("t.json"), [definition("pay", "Pays."), definition("ping", "Pings.")])
    project = Project()
    project.add_sources(load(tools).sources)
    for slot in range(2):
        project.choose_slot(slot)
        project.type_text(DraftField("description"), "Mine.")
    project.save(Path("p.toolsift"))
    write_json(tools, [definition("pay", "A colleague's.")])
    toolsift("report", "p.toolsift", "--output", f"review.{form}")
    text = Path(f"review.{form}").read_text(encoding="utf-8")
    assert ("which shipping would replace: t/pay." in text, "as the sources are now: t/ping." in text) == (True, True)
