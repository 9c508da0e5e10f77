import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.support import definition, write_json
from toolsift.catalogue.loading import load_catalogue
from toolsift.suite.files import load_suite
from toolsift.ui.suite.case_table import CaseDialog
from toolsift.ui.widgets.dialogs import TextDialog

TOOLS = {
    "refund": "Reverses a charge.",
    "cancel": "Stops an order.",
    "balance": "Gives the money held.",
    "ping": "Pings.",
}


def save(path, **changes):
    return write_json(path, [definition(*pair) for pair in (TOOLS | changes).items() if pair[1]])


@pytest.fixture
def author(open_window, qtbot, tmp_path):
    author = open_window(load_catalogue([save(tmp_path / "shop.json")]), profile="hermes")
    author.press("Ctrl+3")
    QGuiApplication.clipboard().setText("money back\trefund\nstops order\tcancel\n")
    author.cases = author.window.suite.cases.grid
    author.cases.setFocus()
    author.press("Ctrl+V")
    qtbot.waitUntil(lambda: len(author.rows(author.cases)) == 2)
    return author


def test_pasted_cases_are_judged_filtered_and_deleted(author, qtbot):
    assert [row["With drafts"] for row in author.rows(author.cases)] == ["unconfirmed", "✓ 1st"]
    assert author.window.suite.totals.text().startswith("1 of 2 cases pass, 1 unconfirmed on Hermes 0.16 hit@1 50%")
    author.choose(author.window.suite.cases.shown, "Unconfirmed")
    assert [row["Prompt"] for row in author.rows(author.cases)] == ["money back"]
    QTest.keyClick(author.cases, Qt.Key.Key_Delete)
    qtbot.waitUntil(lambda: author.window.suite.totals.text().startswith("1 of 1 case passes"))


def test_a_cell_completes_tool_names(author, qtbot):
    author.click_cell(author.cases, author.cases.model().index(0, 4))
    QTest.keyClick(author.cases, Qt.Key.Key_F2)
    line = QApplication.focusWidget()
    QTest.keyClicks(line, "ping, bal")
    QTest.keyClick(line.completer().popup(), Qt.Key.Key_Down)
    QTest.keyClick(line.completer().popup(), Qt.Key.Key_Return)
    assert line.text() == "ping, balance"
    QTest.keyClick(line, Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: author.project.contents.cases[0].expected == ("ping", "balance"))


def test_every_field_can_be_edited_and_exported(author, choose_file, tmp_path):
    author.click(author.window.suite.cases.edit)
    dialog = author.window.findChild(CaseDialog)
    author.type(dialog.fields["top"], "lots")
    author.click(dialog.action)
    assert "top" in dialog.error.text()
    for field, text in (("top", "2"), ("queries", "reverses charge"), ("tags", "billing, q3")):
        author.type(dialog.fields[field], text)
    QTest.keyClick(dialog.fields["must_be_first"], Qt.Key.Key_Space)
    author.click(dialog.action)
    choose_file(tmp_path / "cases.csv")
    author.menu("Suite", "Export")
    case = load_suite(tmp_path / "cases.csv")[0]
    assert (case.top, case.queries, case.tags) == (2, ("reverses charge",), ("billing", "q3"))
    assert case.must_be_first
    author.click(author.window.suite.cases.edit)
    dialog = next(each for each in author.window.findChildren(CaseDialog) if each.isVisible())
    QTest.keyClick(dialog.fields["must_be_first"], Qt.Key.Key_Space)
    author.click(dialog.action)
    assert not author.project.contents.cases[0].must_be_first


def test_the_other_pages_look_at_the_whole_suite(author, qtbot):
    suite = author.window.suite
    author.click_tab(suite.tabs, "By host")
    qtbot.waitUntil(lambda: not suite.by_host.job.is_busy)
    assert [row["Hermes-0.16"] for row in author.rows(suite.by_host.grid)[-2:]] == ["?", "✓ 1"]
    author.click_tab(suite.tabs, "Recall")
    qtbot.waitUntil(lambda: suite.curves.recall.accessibleDescription() == "At 5: original 50%")
    author.click_tab(suite.tabs, "Confusions")
    assert author.rows(suite.confusions.grid) == [{"Expected": "refund", "balance": "1"}]
    author.click_tab(suite.tabs, "Coverage")
    assert [[next(iter(row.values())) for row in author.rows(grid)] for grid in suite.coverage.lists] == [
        ["balance", "ping"],
        ["refund", "ping"],
    ]


def test_a_suggestion_says_what_it_would_fix(author, qtbot):
    author.click(author.window.suite.cases.explain)
    qtbot.waitUntil(lambda: "1 fixed, 0 broken" in author.why)


def test_a_rename_carries_its_cases_as_a_draft_and_once_shipped(author, qtbot, tmp_path):
    author.press("Ctrl+1")
    author.pick("cancel")
    author.type(author.editor.name, "void")
    qtbot.waitUntil(lambda: not author.checks.suite.job.is_busy)
    assert author.editor.impact.toPlainText().startswith("0 fixed, 0 broken")
    save(tmp_path / "shop.json", cancel="", void="Stops an order.")
    qtbot.waitUntil(lambda: author.project.contents.cases[1].expected == ("void",))


def test_another_version_shows_its_changes_and_cases(author, qtbot, choose_file, tmp_path):
    choose_file(save(tmp_path / "old.json", refund="Gives money back."))
    author.menu("File", "Selected Source", "Changes Since")
    qtbot.waitUntil(lambda: author.window.findChild(TextDialog) is not None)
    text = author.window.findChild(TextDialog).pane.toPlainText()
    assert "1 reworded" in text
    assert "0 fixed, 1 broken" in text
