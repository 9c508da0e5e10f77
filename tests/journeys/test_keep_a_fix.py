import os
import subprocess
import sys

from tests.support import definition, write_json
from toolsift.catalogue.loading import load_catalogue
from toolsift.ui.shipping.dialog import ShipDialog

TOOLS = [
    definition("refund_payment", "Reverses a charge."),
    definition("cancel_order", "Stops an order before it ships."),
    definition("show_balance", "Gives the money in the account."),
]


def check(project, *flags):
    command = [sys.executable, "-m", "toolsift", "check", str(project), "--top", "1", *flags]
    return subprocess.run(command, capture_output=True, env=os.environ).returncode


def test_from_a_failing_prompt_to_a_check_that_passes(open_window, choose_file, tmp_path, qtbot):
    source, project = write_json(tmp_path / "shop.json", TOOLS), tmp_path / "shop.toolsift"
    author = open_window(load_catalogue([source]), profile="pydantic-ai")
    author.what_if("top", "1")
    for prompt, tool in (("stop my order", "cancel_order"), ("money back", "refund_payment")):
        author.type(author.prompt, prompt)
        author.pick(tool)
        author.press("Ctrl+P")

    qtbot.waitUntil(lambda: author.window.explorer.failures.status.text() == "Unconfirmed 1 of 1")
    author.type(author.draft, "Gives money back when I stop my order.")
    qtbot.waitUntil(lambda: author.verdict.startswith("1 fixed, 1 broken"))
    author.follow(author.window.explorer.effects.cases, "stop my order")
    assert (author.prompt.toPlainText(), author.selected) == ("stop my order", "cancel_order")
    assert author.why.splitlines()[1].startswith("Below the cut")

    author.pick("refund_payment")
    author.type(author.draft, "Gives money back.")
    qtbot.waitUntil(lambda: author.verdict.startswith("1 fixed, 0 broken"))
    choose_file(project)
    author.press("Ctrl+S")
    assert author.window.close()
    assert check(project) == 1, "drafts that have not shipped must not count"
    assert check(project, "--drafts") == 0

    author = open_window()
    assert author.window.windowTitle().startswith("shop")
    author.menu("File", "Ship Drafts")
    dialog = author.window.findChild(ShipDialog)
    qtbot.waitUntil(dialog.action.isEnabled)
    assert "Gives money back." in dialog.preview.text
    author.click(dialog.action)
    qtbot.waitUntil(lambda: "done: the source now says the same" in author.notice)
    author.press("Ctrl+S", author.window)
    assert check(project) == 0
