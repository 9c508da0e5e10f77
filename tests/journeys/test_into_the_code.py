"""From a running FastMCP server to a fix that it confirms, and a workflow that fails when the fix is lost."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from toolsift.ui.shipping.ci_dialog import CiDialog
from toolsift.ui.shipping.dialog import ShipDialog
from toolsift.ui.sources.server_dialogs import ServerDialog

FASTMCP = "fastmcp-slim[server]==3.4.18"
SLOW = 90_000
CODE = '''from fastmcp import FastMCP

mcp = FastMCP("shop")


@mcp.tool
def refund_payment(charge: str) -> str:
    """Reverses a charge on the card that paid for an order.

    Args:
        charge: The id of the charge.
    """
    return ""


@mcp.tool
def list_orders() -> str:
    """Lists the orders of the shop, newest first."""
    return ""


mcp.run(show_banner=False)
'''
FIX = " Gives a customer their money back."


@pytest.fixture
def repository(tmp_path):
    """FastMCP needs another version of the SDK than Toolsift does, so it has an environment of its own."""
    folder = tmp_path / "shop"
    (folder / ".git").mkdir(parents=True)
    (folder / "server.py").write_text(CODE)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / ".venv"], check=True)
    install = [
        sys.executable,
        "-m",
        "pip",
        "--python",
        folder / ".venv/bin/python",
        "install",
        "--quiet",
        "--no-compile",
    ]
    subprocess.run([*install, FASTMCP], check=True, timeout=300)
    return folder


def run_workflow(repository, only=None):
    """Each step that runs Toolsift, as GitHub's shell would run it, and whether it passed."""
    steps = YAML(typ="safe").load(repository / ".github/workflows/toolsift.yml")["jobs"]["tools"]["steps"]
    environment = os.environ | {
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
        "RUNNER_TEMP": str(repository.parent),
        "GITHUB_STEP_SUMMARY": str(repository.parent / "summary.md"),
    }
    return {
        step["name"]: subprocess.run(["bash", "-e", "-c", step["run"]], cwd=repository, env=environment).returncode
        for step in steps
        if step.get("run", "").startswith("toolsift ") and only in (None, step["name"])
    }


@pytest.mark.install
@pytest.mark.skipif(sys.platform == "win32", reason="the workflow's steps are for bash")
def test_a_fix_is_applied_confirmed_and_guarded(repository, open_window, choose_file, qtbot, monkeypatch):
    monkeypatch.setenv("FASTMCP_CHECK_FOR_UPDATES", "off")
    author = open_window()
    author.menu("File", "New Project")
    author.menu("File", "Connect to a Server")
    connect = author.window.findChild(ServerDialog)
    author.type(connect.command, ".venv/bin/python server.py")
    author.type(connect.folder, str(repository))
    author.click(connect.action)
    qtbot.waitUntil(lambda: len(author.project.catalogue) == 2, timeout=SLOW)
    author.choose_my_hosts("codex")
    author.window.show_explorer()
    author.pick("refund_payment")
    qtbot.waitUntil(lambda: author.window.explorer.detail.place.text() == "server.py:8")

    author.type(author.prompt, "customer wants money back")
    author.project.set_searches(["money back"])
    author.project.set_star(author.project.current)
    author.menu("Suite", "Pin")
    author.type(author.draft, FIX, at="end")
    author.settle()
    author.menu("File", "Ship Drafts")
    ship = author.window.findChild(ShipDialog)
    qtbot.waitUntil(ship.action.isEnabled)
    assert ship.verdict.text().startswith("1 fixed, 0 broken")
    author.click(ship.action)
    qtbot.waitUntil(lambda: "Confirmed: shop now says what was drafted." in ship.outcome.banner.text(), timeout=SLOW)
    assert (repository / "server.py").read_text() == CODE.replace("an order.", f"an order.{FIX}")
    assert not author.project.contents.drafts
    author.click(author.button("Close", ship))

    choose_file(repository / "team.toolsift")
    author.menu("File", "Set Up CI")
    author.answer("Save…")
    ci = author.window.findChild(CiDialog)
    author.type(ci.install, "https://example.com/toolsift.git")
    author.click(ci.action)
    names = ["Audit", "Check the cases", "Check the token budget", "Summarise", "List the findings"]
    assert run_workflow(repository) == dict.fromkeys(names, 0)
    assert "1 of 1" in (repository.parent / "summary.md").read_text(encoding="utf-8")

    (repository / "server.py").write_text(CODE)
    assert run_workflow(repository, "Check the cases") == {"Check the cases": 1}
