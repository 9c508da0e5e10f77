"""Seven steps from a complaint to a pull request. The first three use nothing but the keyboard."""

import json
import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.live.scripted import calls, says, scripted_model
from tests.support import composio_files, definition, write_json
from toolsift.catalogue.loading import load_catalogue
from toolsift.project.project import Project
from toolsift.suite.case import Case
from toolsift.ui.live.run_dialog import RunDialog
from toolsift.ui.review.presentation import Presentation
from toolsift.ui.shipping.dialog import ShipDialog

COMPLAINT = "customer wants money back"
FIX = "Gives a customer their money back."
TOOLS = {
    "refund_payment": "Reverses a charge for a customer.",
    "cancel_order": "Stops an order that a customer wants gone.",
    **{
        f"{thing}_money": f"Moves money for a customer's {thing}." for thing in ("send", "hold", "lend", "save", "swap")
    },
}
SLOW = 30_000


def serve(path, **changes):
    return write_json(path, [definition(*pair) for pair in (TOOLS | changes).items()])


@pytest.fixture
def author(open_window, tmp_path):
    author = open_window(load_catalogue([serve(tmp_path / "shop.json")]), profile="hermes")
    author.window.cases.add([Case(id="cancel", prompt="stops an order", expected=("cancel_order",), top=1)])
    return author


def keys(author, *strokes):
    """Shortcuts, and text in a list, sent to whatever has the focus."""
    for stroke in strokes:
        if isinstance(stroke, list):
            QTest.keyClicks(QApplication.focusWidget(), stroke[0])
        else:
            author.press(stroke)
        QApplication.processEvents()


def find_the_tool(author):
    QGuiApplication.clipboard().setText(COMPLAINT)
    keys(author, "Ctrl+L", "Ctrl+V", "Ctrl+F", ["refund"], "Return")


def mend_it(author):
    find_the_tool(author)
    keys(author, "Ctrl+P", "Ctrl+E", "Ctrl+A", [FIX])


def test_1_a_complaint_is_traced_to_its_stage(author, qtbot):
    keys(author, "F5")
    qtbot.waitUntil(lambda: author.notice == "Reloaded shop: no changes.")
    find_the_tool(author)
    assert author.why.startswith("Unconfirmed")
    keys(author, "Ctrl+Shift+L", ["customer wants money"])
    assert author.why.startswith("Below the cut: it is 7th, and the host sends 5.")


def test_2_an_edit_shows_its_gain_and_its_damage_while_typing(author, qtbot):
    find_the_tool(author)
    keys(author, "Return", "Ctrl+A", ["When a customer wants money back. Stops an order, stops an order."])
    assert author.cell("refund_payment", "#") == "1"
    qtbot.waitUntil(lambda: author.verdict.startswith("0 fixed, 1 broken"))


def test_3_the_case_is_pinned_and_checked_among_neighbours_on_other_hosts(author, qtbot, choose_file):
    mend_it(author)
    choose_file(*composio_files("slack"))
    keys(author, "Ctrl+O")
    qtbot.waitUntil(lambda: len(author.project.catalogue) > 100)
    keys(author, "Ctrl+2")
    compare = author.window.compare
    qtbot.waitUntil(lambda: not compare.job.is_busy and bool(author.rows(compare.grid)), timeout=SLOW)
    row = next(row for row in author.rows(compare.grid) if row["Tool"] == "★ refund_payment")
    assert (row["Hermes-0.16"], author.project.contents.cases[1].expected) == ("✓ 1", ("refund_payment",))
    keys(author, "Alt+Left")
    assert author.table.isVisible()


def test_4_the_edit_leaves_as_a_patch_and_a_reload_confirms_it(author, qtbot, choose_file, tmp_path):
    (code := tmp_path / "code").mkdir()
    (code / "server.py").write_text(f'@mcp.tool\ndef refund_payment():\n    """{TOOLS["refund_payment"]}"""\n')
    mend_it(author)
    author.menu("File", "Ship Drafts")
    dialog = author.window.findChild(ShipDialog)
    choose_file(code)
    author.click(dialog.folder)
    qtbot.waitUntil(dialog.save_patch.isVisible)
    choose_file(tmp_path / "fix.patch")
    author.click(dialog.save_patch)
    assert f'+    """{FIX}"""' in (tmp_path / "fix.patch").read_text()
    serve(tmp_path / "shop.json", refund_payment=FIX)
    qtbot.waitUntil(lambda: "1 draft is done" in author.notice)


def test_5_a_review_steps_flips_decides_and_takes_any_prompt(author, qtbot, choose_file, tmp_path):
    mend_it(author)
    qtbot.waitUntil(lambda: not author.checks.suite.job.is_busy)
    author.press("F11")
    show = author.window.findChild(Presentation)
    qtbot.waitUntil(lambda: QApplication.focusWidget() is show)

    def first():
        return show.ranking_pane.top.model().index(0, 2).data().removeprefix("★ ")

    assert (show.title.text(), show.tally.verdict.text(), first()) == (
        "Draft 1 of 1 · refund_payment",
        "1 fixed, 0 broken on Hermes 0.16 · 2 of 2 cases pass",
        "refund_payment",
    )
    keys(author, "Space")
    assert first() != "refund_payment"
    author.click(show.draft_pane.decisions["accepted"])
    keys(author, "Space", "Alt+N", ["Users' own words"], "Return", "Right")
    assert show.tally.decisions.text() == "1 accepted · 0 rejected · 0 undecided"
    keys(author, "Left")
    keys(author, ["l"], ["end"], "Return")
    assert first() == "lend_money"
    QTest.keyClick(show, Qt.Key.Key_Escape)

    choose_file(tmp_path / "shop.toolsift")
    author.menu("File", "Save Project")
    (draft,) = Project.open(tmp_path / "shop.toolsift").contents.drafts
    assert (draft.decision, draft.note) == ("accepted", "Users' own words")


def test_6_a_models_own_queries_become_the_cases(author, qtbot, tmp_path):
    def searches_in_vain(request):
        may_search = "tool_search" in request.tools and not request.results
        return calls(("tool_search", {"query": "halt purchase"})) if may_search else says("Sorry.")

    with scripted_model(searches_in_vain) as server:
        author.menu("Suite", "Run on a Model")
        dialog = author.window.findChild(RunDialog)
        author.choose(dialog.endpoint.preset, "Another endpoint")
        for field, text in (
            (dialog.endpoint.url, server.url),
            (dialog.endpoint.model, "m"),
            (dialog.folder, str(tmp_path / "run")),
        ):
            author.type(field, text)
        author.click(dialog.action)
        qtbot.waitUntil(lambda: len(author.window.live.transcripts) == 2, timeout=SLOW)
    assert author.rows(author.window.live.grid)[0]["Search on"] == "✗ searched and not found"
    author.click(author.window.live.timelines[0].keep)
    assert author.project.contents.cases[0].queries == ("halt purchase",)


def test_7_one_file_goes_on_the_pull_request_and_ci_agrees(author, qtbot, choose_file, tmp_path):
    mend_it(author)
    choose_file(tmp_path / "review.html")
    author.menu("Review", "Write a Report")
    qtbot.waitUntil(lambda: author.notice.startswith("Wrote"), timeout=SLOW)
    assert "refund_payment" in (tmp_path / "review.html").read_text(encoding="utf-8")
    choose_file(tmp_path / "shop.toolsift")
    author.menu("File", "Save Project")
    command = [sys.executable, "-m", "toolsift", "check", tmp_path / "shop.toolsift", "--drafts", "--json"]
    result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert result["passed"] == author.checks.suite.verdict.tally.passed == 2
