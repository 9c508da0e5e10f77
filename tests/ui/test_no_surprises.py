"""Only the author changes the selection or the project, and a shortcut acts on the view in front."""

import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from tests.author import Author
from tests.support import catalogue_of, definition, write_json
from toolsift.ui.window import open_windows

TOOLS = catalogue_of(
    list_mail="Lists the mail in the inbox.", get_mail="Gives the mail in the inbox.", send_mail="Sends mail.", ping=""
)


@pytest.mark.parametrize("is_clicked", [True, False])
def test_the_selection_stays_through_a_host_a_stage_and_a_filter(open_window, is_clicked):
    author = open_window(TOOLS, "find what gives mail")
    if is_clicked:
        author.pick("get_mail")
    else:
        author.type(author.prompt, "find get mail gives inbox")
    held = author.window.explorer.table.held
    for look in (
        lambda: author.choose_host("verb-gate-strict"),
        lambda: author.show_stage("Gated out"),
        lambda: author.choose_host("verb-gate"),
        lambda: author.type(author.filter, "ping"),
    ):
        look()
        assert (author.current, author.draft.toPlainText()) == ("get_mail", "Gives the mail in the inbox.")
    assert (author.names(), held.isVisible(), held.row.tool.name) == ([], True, "get_mail")

    author.click(author.star_panel.pin)
    author.type(author.draft, "Finds. ", at="start")
    (case,), (draft,) = author.project.contents.cases, author.project.contents.drafts
    assert (case.expected, draft.key.name) == (("get_mail",), "get_mail")


def test_a_selected_row_that_is_out_of_sight_is_held_at_the_edge_and_a_click_goes_to_it(open_window):
    author = open_window(catalogue_of(**{f"tool_{at}": "Does it." for at in range(60)}))
    author.pick("tool_50")
    author.table.scrollToTop()
    held = author.window.explorer.table.held
    assert (held.isVisible(), held.row.tool.name) == (True, "tool_50")
    author.click(held)
    assert (held.isVisible(), author.table.is_in_sight(50)) == (False, True)


def test_when_an_edit_takes_its_tool_from_the_rows_on_screen_the_best_are_shown(open_window):
    texts = ["red green blue"] * 40 + ["red"] * 40
    author = open_window(catalogue_of(**{f"tool_{at}": text for at, text in enumerate(texts)}), "red green blue")
    author.pick("tool_79")
    author.type(author.draft, " and so", at="end")
    assert not author.table.is_in_sight(0)
    author.type(author.draft, " green", at="end")
    held = author.window.explorer.table.held
    assert (author.table.is_in_sight(0), held.isVisible(), held.row.rank) == (True, True, 41)


def test_a_sample_opens_in_a_window_of_its_own_beside_a_project(open_window):
    author = open_window(TOOLS, "mail")
    author.type(author.draft, "Mine.")
    contents = author.project.contents
    for title, source in (("Mail", "mail"), ("Payables, vague", "payables-vague")):
        author.menu("File", "Samples", title)
        (other,) = (Author(each) for each in open_windows() if each is not author.window)
        assert [each.name for each in other.project.contents.sources] == [source]
        assert (author.project.contents is contents, author.prompt.toPlainText()) == (True, "mail")


def test_a_second_sample_takes_the_place_of_the_first_and_asks_before_work_is_lost(open_window):
    author = open_window()
    author.type(author.draft, "Mine.")
    author.menu("File", "Samples", "Payables, clear")
    author.answer("Discard")
    assert [each.name for each in author.project.contents.sources] == ["payables-clear"]
    assert open_windows() == [author.window]


def test_the_authors_own_tools_never_join_a_sample(open_window, choose_file, tmp_path, qtbot):
    author = open_window()
    author.click(author.star_panel.pin)
    author.type(author.draft, "Mine.")
    choose_file(write_json(tmp_path / "mine.json", [definition("ping")]))
    author.press("Ctrl+O")
    qtbot.waitUntil(lambda: author.question() is not None)
    author.answer("Discard")
    contents = author.project.contents
    assert ([each.name for each in contents.sources], len(contents.drafts), contents.cases) == (["mine"], 0, ())


def test_a_samples_note_goes_with_the_ranking_that_it_describes(open_window):
    author = open_window()
    guide = author.window.sidebar.guide
    author.click(guide.end)
    flight = guide.prompts.model().index(1, 0)
    author.click_cell(guide.prompts, flight)
    assert author.notice.startswith("Twelve")
    author.choose_host("sift")
    assert author.notice == ""
    author.click_cell(guide.prompts, flight)
    assert author.notice == ""


def test_shortcuts_in_findings_act_on_findings(open_window):
    author = open_window(TOOLS, "mail")
    window, listing = author.window, author.window.findings.listing
    author.pick("list_mail")
    author.press("Ctrl+4")
    author.settle()
    author.press("Ctrl+F")
    assert (window.view, QApplication.focusWidget()) == (window.findings, listing.filter)
    author.type(listing.filter, "ping")
    for keys in ("Ctrl+B", "Ctrl+P", "Ctrl+G", "Ctrl+I"):
        author.press(keys)
    assert (author.project.working.star, author.project.contents.cases, author.project.filter.stage) == (None, (), None)
    assert QApplication.activePopupWidget() is None

    author.press("Ctrl+D")
    (draft,) = author.project.contents.drafts
    assert (draft.tool.name, window.view) == ("ping_2", window.findings)
    author.click(window.context.notice.button)
    assert (window.view, author.current) == (window.explorer, "ping_2")


def test_paste_in_suite_adds_cases_and_not_tools(open_window):
    author = open_window(TOOLS)
    author.press("Ctrl+3")
    author.window.sidebar.views.setFocus()
    QGuiApplication.clipboard().setText("show my mail\nsend it")
    author.press("Ctrl+V")
    assert [case.prompt for case in author.project.contents.cases] == ["show my mail", "send it"]


def test_a_samples_window_lies_within_the_authors_and_quit_closes_both(open_window):
    author = open_window(TOOLS)
    author.menu("File", "Samples", "Mail")
    (other,) = (each for each in open_windows() if each is not author.window)
    assert author.window.geometry().contains(other.geometry())
    geometry = author.window.saveGeometry()
    author.menu("File", "Quit")
    assert (open_windows(), other.context.settings.state("layout/window")) == ([], geometry)


def test_a_change_to_a_field_that_is_out_of_sight_is_shown_and_marked(open_window):
    author = open_window(TOOLS, "mail")
    draft = author.project.current_draft
    author.project.set_tool("Apply Suggestion", draft.key, draft.tool.with_search_hint("post"))
    tabs = author.editor.tabs
    assert (tabs.tabText(tabs.currentIndex()), tabs.tabText(0)) == ("Search hint •", "Description")
    assert author.editor.hint.draft.toPlainText() == "post"


def test_a_whole_name_leaves_no_list_open_to_swallow_the_next_click(open_window):
    author = open_window(TOOLS)
    author.menu("Suite", "New Case")
    field = QApplication.activeModalWidget().fields["expected"]
    author.type(field, "get_mai")
    assert field.completer().popup().isVisible()
    QTest.keyClicks(field, "l")
    assert not field.completer().popup().isVisible()


def test_saving_starts_in_the_folder_that_was_last_used(open_window, monkeypatch, tmp_path):
    starts = []

    def save_as(parent, title, start, kinds):
        starts.append(start)
        return str(tmp_path / f"{len(starts)}.json"), ""

    monkeypatch.setattr(QFileDialog, "getSaveFileName", save_as)
    author = open_window(TOOLS)
    author.type(author.draft, "Mine.")
    author.menu("File", "Source", "Export")
    author.menu("File", "Export Drafts")
    assert starts == ["tools.json", str(tmp_path / "edits.json")]
