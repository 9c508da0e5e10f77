"""The workflow that `ci` and Set Up CI write."""

import os
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from tests.code.placing import write_files
from tests.support import definition, make_program, needs_links, project_of, source_of, write_json
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.loading import load_catalogue
from toolsift.catalogue.source import LocalServer, RemoteServer
from toolsift.ci.set_up import set_up_commands
from toolsift.ci.workflow import Workflow
from toolsift.project.contents import MyHosts
from toolsift.project.project import Project
from toolsift.suite.case import Case

WORKFLOW = Path(".github/workflows/toolsift.yml")
INSTALL = ["--install", "https://example.com/toolsift.git@v1"]
KEY = "ghp_" + "a1B2" * 9


def save(folder, server, files=(), name="shop", cases=True):
    write_files(folder, dict.fromkeys([".git/HEAD", *files], ""))
    address = (
        LocalServer(server.split()[0], tuple(server.split()[1:]), str(folder)) if isinstance(server, str) else server
    )
    for name_of_program in (each for each in files if each.endswith("/shop")):
        make_program(folder / name_of_program)
    source = replace(source_of(name, refund="Reverses a charge."), address=address, format="MCP server")
    held = (Case(id="a", prompt="refund", expected=("refund",)),) * cases
    project_of(Catalogue([source]), cases=held, my_hosts=MyHosts(("codex",) * cases, is_answered=True)).save(
        folder / "team.toolsift"
    )


def job():
    return YAML(typ="safe").load(WORKFLOW)["jobs"]["tools"]


def steps():
    return {step.get("name", step.get("uses")): step for step in job()["steps"]}


@pytest.mark.parametrize(
    ("server", "files", "commands"),
    [
        ("python server.py", ["server.py", "requirements.txt"], ["python -m pip install -r requirements.txt"]),
        ("uv run shop", ["pyproject.toml"], ["pipx install uv"]),
        (
            "nice -n 5 .venv/bin/shop",
            ["pyproject.toml", ".venv/bin/shop", ".venv/pyvenv.cfg"],
            ["python -m venv .venv", ".venv/bin/python -m pip install -e ."],
        ),
        (
            "node web/dist/a.js",
            ["web/package.json", "web/package-lock.json", "web/dist/a.js"],
            ["(cd web && npm ci)", "(cd web && npm run build --if-present)"],
        ),
        ("bin/shop", ["go.mod", "bin/shop", "cmd/shop/main.go"], ["go build -o bin/shop ./cmd/shop"]),
        ("target/release/shop", ["Cargo.toml", "target/release/shop"], ["cargo build --release"]),
    ],
)
def test_the_set_up_is_guessed(toolsift, tmp_path, server, files, commands):
    save(tmp_path, server, files)
    result = toolsift("ci", "team.toolsift", *INSTALL)
    assert (result.status, result.err) == (0, "")
    assert steps()["Set up the server"]["run"].splitlines() == commands
    assert steps()["Install Toolsift"]["env"] == {"TOOLSIFT_SOURCE": "git+https://example.com/toolsift.git@v1"}


@needs_links
def test_the_set_up_is_guessed_for_a_folder_that_is_reached_by_a_link(tmp_path):
    repository = write_files(tmp_path / "repo", dict.fromkeys(["go.mod", "bin/shop"], "")).resolve()
    make_program(repository / "bin/shop")
    (link := tmp_path / "link").symlink_to(repository)
    assert set_up_commands(LocalServer("bin/shop", (), str(link)), link, repository) == ["go build -o bin/shop ."]


@pytest.mark.skipif(not shutil.which("actionlint") and not os.environ.get("CI"), reason="needs actionlint")
def test_the_release_workflow_passes_actionlint():
    release = Path(__file__).parents[2] / ".github" / "workflows" / "release.yml"
    linted = subprocess.run(["actionlint", release], capture_output=True, encoding="utf-8")
    assert (linted.returncode, linted.stdout) == (0, "")


@pytest.mark.skipif(not shutil.which("actionlint") and not os.environ.get("CI"), reason="needs actionlint")
def test_it_passes_actionlint_with_awkward_names_and_holds_no_key(toolsift, tmp_path):
    server = LocalServer("node", ("a.js",), str(tmp_path), (("GITHUB_PAT", KEY), ("API_KEY", "${API_KEY}")))
    save(tmp_path, server, ["package.json", "a.js"], name="it's: #1 $(shop)")
    result = toolsift("ci", "team.toolsift", *INSTALL, "--budget", "900")
    assert job()["env"] == {"GITHUB_PAT": "${{ secrets._GITHUB_PAT }}", "API_KEY": "${{ secrets.API_KEY }}"}
    assert ("_GITHUB_PAT, API_KEY" in result.err, KEY in WORKFLOW.read_text()) == (True, False)
    echoed = subprocess.check_output(
        ["sh", "-c", steps()["Check the token budget"]["run"].replace("toolsift cost", "printf '%s\\n'")]
    )
    assert echoed.decode().splitlines() == [
        "team.toolsift",
        "--allow-server",
        "it's: #1 $(shop)",
        "--fresh",
        "--no-drafts",
        "--budget",
        "900",
    ]
    assert subprocess.run(["actionlint", WORKFLOW], capture_output=True, text=True).stdout == ""
    WORKFLOW.write_text(WORKFLOW.read_text().replace("steps.ready", "steps.absent"))
    assert subprocess.run(["actionlint", WORKFLOW], capture_output=True).returncode == 1


@pytest.mark.parametrize(
    ("server", "caution"),
    [
        ("/opt/python server.py", "/opt/python, a path of this machine"),
        (r"C:\Python\python server.py", "a path of this machine"),
        (r".venv\Scripts\python server.py", "which is for Windows"),
        (".venv/Scripts/python server.py", "which is for Windows"),
        ("npx -y shop", "may test a published copy"),
        (RemoteServer("http://localhost:8000/mcp"), "start it in the background"),
        (LocalServer("shop", (), "/"), "a folder outside the repository"),
    ],
)
def test_it_says_what_would_not_work_there(toolsift, tmp_path, server, caution):
    save(tmp_path, server, cases=False)
    result = toolsift("ci", "team.toolsift", *INSTALL)
    assert "names no hosts" in result.err
    assert (caution in result.err, "leaves out check" in result.err, "Check the cases" in steps()) == (
        True,
        True,
        False,
    )


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--install", "toolsift"], "on no package index"),
        (["--install", "toolsift==0.2"], "on no package index"),
        (["--install", "../elsewhere"], "neither a URL nor in the repository"),
        (["--install", f"git+https://{KEY}@example.com/toolsift.git"], "seems to hold a key"),
        ([*INSTALL, "--set-up", f"export TOKEN={KEY}"], "seems to hold a key"),
    ],
)
def test_what_is_unsafe_is_refused(toolsift, tmp_path, flags, cause):
    save(tmp_path, "python server.py")
    result = toolsift("ci", "team.toolsift", *flags)
    assert (result.status, cause in result.err, KEY in result.err, WORKFLOW.exists()) == (2, True, False, False)


def test_a_path_and_a_secrets_name_are_taken_and_a_workflow_is_replaced_only_when_named(toolsift, tmp_path):
    save(tmp_path, "python server.py", ["vendor/toolsift.whl"])
    toolsift("ci", "team.toolsift", "--install", "vendor/toolsift.whl")
    private = ["--install", "git+https://${{ secrets.READER }}@example.com/toolsift.git"]
    assert toolsift("ci", "team.toolsift", *private).status == 2
    assert steps()["Install Toolsift"]["env"]["TOOLSIFT_SOURCE"] == "./vendor/toolsift.whl"
    assert toolsift("ci", "team.toolsift", *private, "--output", str(WORKFLOW)).status == 0
    assert steps()["Install Toolsift"]["env"]["TOOLSIFT_SOURCE"] == private[1]


def test_files_outside_the_repository_are_named_in_one_line(toolsift, tmp_path):
    files = [write_json(tmp_path / f"{name}.json", [definition(name, "Does.")]) for name in "ab"]
    project_of(load_catalogue(files)).save(write_files(tmp_path / "repo", {".git/HEAD": ""}) / "team.toolsift")
    assert "CI cannot read a and b from outside the repository." in toolsift("ci", "repo/team.toolsift", *INSTALL).err


def test_an_installed_program_puts_its_own_wheel_in_the_repository(toolsift, tmp_path, monkeypatch):
    save(tmp_path, "python server.py")
    assert "Say where to install" in toolsift("ci", "team.toolsift").err
    wheel = tmp_path / "toolsift-9-py3-none-any.whl"
    wheel.write_bytes(b"PK\r\n")
    monkeypatch.setattr("toolsift.ci.workflow.own_wheel", lambda: wheel)
    assert wheel.name in toolsift("ci", "team.toolsift").out
    assert Path(steps()["Install Toolsift"]["env"]["TOOLSIFT_SOURCE"]) == Path(".github", wheel.name)
    assert Path(".github", wheel.name).read_bytes() == b"PK\r\n"


def test_it_warns_of_a_first_run_that_would_fail(toolsift, tmp_path):
    save(tmp_path, "python server.py")
    assert toolsift("ci", "team.toolsift", *INSTALL).err == ""
    project = Project.open(tmp_path / "team.toolsift")
    case = Case(id="a", prompt="money", queries=("money",), expected=("refund",))
    project.change("Add", project.contents.with_cases([case]))
    project.set_tool("Edit", project.catalogue.key(0), replace(project.catalogue.tool(0), description="Money back."))
    project.save(project.path)
    said = toolsift("ci", "team.toolsift", *INSTALL, "--output", str(WORKFLOW)).err
    assert ("1 draft is not shipped" in said, "1 case does not pass" in said) == (True, True)


def test_a_server_that_starts_elsewhere_is_offered_in_the_repository(tmp_path):
    write_files(tmp_path, {"repo/server.py": ""})
    save(tmp_path / "repo", LocalServer("python", ("repo/server.py", "--port=1.5"), str(tmp_path)))
    offered = Workflow(Project.open(tmp_path / "repo" / "team.toolsift")).source_to_reconnect.address
    assert offered == LocalServer("python", (str(tmp_path / "repo/server.py"), "--port=1.5"), str(tmp_path / "repo"))
    save(tmp_path / "repo", offered)
    assert Workflow(Project.open(tmp_path / "repo" / "team.toolsift")).source_to_reconnect is None


def test_writing_it_again_keeps_the_set_up_and_the_budget(toolsift, tmp_path):
    save(tmp_path, "python server.py", ["server.py", "requirements.txt"])
    toolsift("ci", "team.toolsift", *INSTALL, "--set-up", "make: all", "--set-up", "make more", "--budget", "4321")
    first = WORKFLOW.read_text()
    assert toolsift("ci", "team.toolsift", *INSTALL, "--output", str(WORKFLOW)).status == 0
    assert WORKFLOW.read_text() == first
    for other in ("jobs: [1]", "{", "jobs: {tools: {steps: [1]}}"):
        WORKFLOW.write_text(other)
        assert toolsift("ci", "team.toolsift", *INSTALL, "--output", str(WORKFLOW)).status == 0
        assert steps()["Set up the server"]["run"].strip() == "python -m pip install -r requirements.txt"


def test_an_environment_that_gets_no_packages_is_warned_of(toolsift, tmp_path):
    save(tmp_path, ".venv/bin/shop", [".venv/bin/shop", ".venv/pyvenv.cfg", "setup.cfg"])
    project = Project.open(tmp_path / "team.toolsift")
    project.change("Choose", project.contents.with_code_folder("shop", tmp_path))
    assert any("installs no packages" in each for each in Workflow(project).cautions(None))


@pytest.mark.parametrize(
    ("line", "version"), [("version = 3.11.7", "3.11"), ("version_info = 3.14", "3.14"), ("version = 3.10.2", "3.13")]
)
def test_the_workflow_has_the_python_of_the_servers_environment(toolsift, tmp_path, line, version):
    save(tmp_path, ".venv/bin/shop", [".venv/bin/shop", "pyproject.toml"])
    (tmp_path / ".venv/pyvenv.cfg").write_text(f"home = /usr/bin\n{line}\n")
    toolsift("ci", "team.toolsift", *INSTALL)
    assert steps()["actions/setup-python@v7"]["with"] == {"python-version": version}
