import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from tests.author import texts_on
from tests.support import definition, source_of, write_json
from toolsift.catalogue.catalogue import Catalogue
from toolsift.hosts.registry import builtin_hosts
from toolsift.ui.review.presentation import Presentation

TOOLS = Catalogue([source_of("shop", refund="Reverses a charge."), source_of("bank", repay="", pay="Sends a charge.")])


def tick(author, host_id):
    box = author.window.sidebar.hosts_question.boxes[host_id]
    QTest.keyClick(box, Qt.Key.Key_Space)


@pytest.fixture
def author(open_window):
    return open_window(TOOLS, "reverse the charge")


def test_the_question_is_asked_once_and_the_answer_narrows_the_findings(author, qtbot, choose_file, tmp_path):
    question = author.window.sidebar.hosts_question
    assert (question.isVisible(), question.done.isEnabled(), QApplication.activeModalWidget()) == (True, False, None)
    tick(author, "cursor")
    tick(author, "codex")
    author.click(question.sources)
    menu = next(each for each in author.window.findChildren(QMenu) if each.isVisible())
    QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(menu.actions()[0]).center())
    author.click(question.done)
    assert (question.isVisible(), author.window.sidebar.my_hosts.text()) == (False, "Codex and Cursor")
    assert author.only("host").currentData() == "codex"
    qtbot.waitUntil(lambda: author.checks.lint.report is not None and not author.checks.lint.job.is_busy)
    assert {finding.key.source for finding in author.checks.lint.report.findings} <= {"shop"}

    author.pick("repay")
    assert author.draft.isReadOnly()
    assert "neighbour" in author.editor.note.text()

    choose_file(write_json(tmp_path / "more.json", [definition("ping", "Pings.")]))
    author.menu("File", "Open")
    qtbot.waitUntil(lambda: "to the neighbours" in author.notice)
    assert (question.isVisible(), author.project.contents.neighbours) == (False, {"bank", "more"})
    author.click(author.window.context.notice.button)
    assert author.project.contents.neighbours == {"bank"}


def test_the_next_project_starts_from_the_last_answer(author, open_window):
    tick(author, "openclaw")
    author.click(author.window.sidebar.hosts_question.done)
    boxes = open_window(TOOLS).window.sidebar.hosts_question.boxes
    assert [host_id for host_id, box in boxes.items() if box.isChecked()] == ["openclaw"]


def test_the_picker_has_every_host_once_with_mine_first(author):
    author.choose_my_hosts("gemini", "opencode")
    picker = author.only("host")
    offered = [picker.itemData(at) for at in range(picker.count())]
    assert (offered[:2], sorted(offered)) == (["opencode", "gemini"], sorted(builtin_hosts()))
    groups = list(dict.fromkeys(group for group, _ in picker.rows))
    assert groups == ["My hosts", "Clients", "Model APIs", "Frameworks", "Older versions", "Toolsift’s own"]
    detail = author.window.explorer.detail
    author.click_tab(detail.tabs, "On this host")
    assert detail.host.toPlainText().startswith(
        "Search is off by default · with it on, the model first sees some tools"
    )


def test_a_host_with_no_ranker_says_so_in_every_view_and_passes_off_no_ranking(author, qtbot):
    author.press("Ctrl+P")
    author.choose_my_hosts("cursor")
    bar = author.window.prompt_bar
    assert (author.names(), bar.what_if.isEnabled()) == (["refund", "repay", "pay"], False)
    assert bar.query_summary.text().startswith("Cursor has no ranker")
    qtbot.waitUntil(lambda: author.window.explorer.failures.status.text() == "No case can be judged here")
    author.click_tab(author.window.explorer.detail.tabs, "On this host")
    assert "Every name" in author.window.explorer.detail.host.toPlainText()
    suite = author.window.suite
    author.window.show_view(suite)
    assert author.rows(suite.cases.grid)[0]["Result"] == "–"
    for title in ("By host", "Tools sent", "Confusions", "Coverage"):
        author.click_tab(suite.tabs, title)
    author.window.show_view(author.window.compare)
    qtbot.waitUntil(lambda: author.window.compare.grid.model().rowCount() > 0)
    author.menu("Review", "Present")
    presentation = author.window.findChild(Presentation)
    assert any(text.startswith("Cursor has no ranker") for text in texts_on(presentation))
    presentation.close()
