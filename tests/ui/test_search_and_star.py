import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.support import catalogue_of, project_of
from toolsift.catalogue.drafts import DraftField
from toolsift.ui.review.presentation import Presentation

TOOLS = catalogue_of(
    refund="Reverses a charge that a customer disputes.", cancel="Stops an order, to give money back.", bill="A charge."
)
PROMPT = "give the money back"


@pytest.fixture
def author(open_window, qtbot):
    project = project_of(TOOLS, prompt=PROMPT)
    project.set_my_hosts([project.find_host(each) for each in ("codex", "claude-code", "cursor")])
    author = open_window(project)
    author.bar = author.window.prompt_bar
    author.pick("refund")
    author.press("Ctrl+B")

    def ranks():
        qtbot.waitUntil(lambda: not author.star_panel.ranks.job.is_busy)
        return author.star_panel.ranks.text()

    author.ranks = ranks
    return author


def test_a_miss_on_the_prompt_is_unconfirmed_until_the_search_is_added(author):
    assert (
        author.ranks()
        == "Codex: not found ? Claude Code: not found ? Cursor: not modelled ? means unconfirmed: add a search"
    )
    assert author.why.startswith("Unconfirmed: Codex never sees this prompt")
    author.follow(author.window.explorer.detail.why, "Add the search")
    QTest.keyClicks(QApplication.focusWidget(), "charge")
    assert (author.names()[:2], author.why[:4]) == (["bill", "refund"], "Sent")
    assert author.ranks() == "Codex: 2nd ✓ Claude Code: 2nd ✓ Cursor: not modelled"
    author.press("Ctrl+P")
    (case,) = author.project.contents.cases
    assert (case.prompt, case.queries, case.expected) == (PROMPT, ("charge",), ("refund",))


def test_the_search_in_hand_is_ranked_and_the_star_has_its_best_rank(author):
    searches = author.bar.searches
    author.type(searches.edits[0], "customer disputes")
    author.click(searches.add)
    QTest.keyClicks(QApplication.focusWidget(), "order")
    assert (author.names()[0], "Codex: 1st ✓" in author.ranks()) == ("cancel", True)
    author.click(searches.edits[0].viewport())
    assert author.names()[0] == "refund"
    author.type(searches.edits[1], "")
    QTest.keyClick(searches.edits[1], Qt.Key.Key_Backspace)
    assert (author.project.working.searches, searches.edits[1].isVisible()) == (("customer disputes",), False)


def test_one_click_asks_for_first_place_or_to_beat_the_selected_tool(author):
    author.type(author.bar.searches.edits[0], "charge")
    author.pick("bill")
    author.click(author.star_panel.beat)
    assert author.project.contents.cases[0].outranks == (("refund", "bill"),)
    assert ("Codex: 2nd, beaten ✗" in author.ranks(), author.star_panel.beat.isEnabled()) == (True, False)
    author.pick("refund")
    author.press("Space", author.star_panel.first)
    assert (author.project.contents.cases[0].must_be_first, author.star_panel.first.isChecked()) == (True, True)
    author.type(author.draft, "Charge charge.")
    assert "Codex: 2nd → 1st ✓" in author.ranks()


def test_a_hosts_chip_leads_to_that_host(author):
    author.ranks()
    line = author.star_panel.ranks
    area = next(area for chip, area in line.placed() if chip.text.startswith("Claude Code"))
    QTest.mouseClick(line, Qt.MouseButton.LeftButton, pos=area.center())
    assert author.only("host").currentData() == "claude-code"


def test_compare_colours_only_the_starred_tool_and_on_my_hosts(author, qtbot):
    view = author.window.compare
    author.press("Ctrl+2")

    def first_row():
        qtbot.waitUntil(lambda: not view.job.is_busy)
        return author.rows(view.grid)[0]

    assert first_row() == {"Tool": "★ refund", "Sent by": "0 of 2", "Codex": "?", "Claude-Code": "?"}
    author.click(view.add_search)
    QTest.keyClicks(QApplication.focusWidget(), "order")
    assert (first_row()["Codex"], author.rows(view.grid)[1]["Codex"]) == ("✗", "1")
    author.type(author.bar.searches.edits[0], "disputes")
    assert first_row()["Codex"] == "✓ 1"


def test_a_search_is_added_to_an_unconfirmed_case_in_the_suite_or_in_explore(author, qtbot):
    def results():
        qtbot.waitUntil(lambda: not author.checks.suite.job.is_busy)
        return [row["Result"] for row in author.rows(table.grid)]

    table = author.window.suite.cases
    author.press("Ctrl+P")
    author.press("Ctrl+3")
    assert results() == ["unconfirmed"]
    author.click(table.add_search)
    QTest.keyClicks(QApplication.focusWidget(), "repay; undo, then pay")
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    qtbot.waitUntil(lambda: author.project.contents.cases[0].queries == ("repay", "undo, then pay"))
    assert results() == ["✗ not found"]

    author.click(table.explain)
    author.type(author.bar.searches.edits[1], "disputes")
    assert author.bar.searches.keep.isVisible()
    QTest.keyClick(author.bar.searches.edits[1], Qt.Key.Key_Return)
    author.press("Ctrl+3")
    assert results() == ["✓ 1st"]


def test_opening_a_case_goes_to_the_host_where_it_fails_but_never_drops_what_if_settings(author, qtbot):
    def explained_on():
        author.press("Ctrl+3")
        qtbot.waitUntil(lambda: not author.checks.suite.job.is_busy)
        author.click(author.window.suite.cases.explain)
        return author.only("host").currentData()

    # Only Codex stems.
    author.type(author.bar.searches.edits[0], "disputed")
    author.press("Ctrl+P")
    author.what_if("top", "3")
    assert (explained_on(), author.project.hosts.overrides) == ("codex", {"top": 3})
    author.click(author.bar.reset)
    assert explained_on() == "claude-code"


def test_no_host_is_hidden_from_the_stars_line_in_a_small_window(author, qtbot):
    author.choose_my_hosts("openclaw", "opencode", "hermes-current", "cloudflare")
    author.window.resize(1000, 600)
    line = author.star_panel.ranks
    author.ranks()
    qtbot.waitUntil(lambda: all(line.rect().contains(area) for _, area in line.placed()))
    assert [chip.text for chip, _ in line.placed()][-1] == "? means unconfirmed: add a search"


def test_a_presentation_shows_a_drafted_hint_and_leaves_the_viewed_host_as_it_was(author, qtbot):
    author.type(author.bar.searches.edits[0], "repay")
    author.press("Ctrl+P")
    author.project.type_text(DraftField("search_hint"), "repay")
    qtbot.waitUntil(lambda: not author.checks.suite.job.is_busy)
    author.press("F11")
    show = author.window.findChild(Presentation)
    assert show.title.text() == "Draft 1 of 1 · refund"
    # It was made on Codex, which reads no hint.
    assert show.ranking_pane.host.text() == "Claude Code"
    assert show.tally.verdict.text().startswith("1 fixed (on some hosts only), 0 broken across 2 hosts")
    assert show.draft_pane.texts.draft.toPlainText().startswith("Search hint: repay\n\nDescription: Reverses")
    qtbot.waitUntil(lambda: show.draft_pane.cases[0].text().startswith("Fixed: on some hosts, "))
    QTest.keyClick(show, Qt.Key.Key_Escape)
    assert author.only("host").currentData() == "codex"


def test_in_a_small_window_a_long_verdict_is_shortened_and_no_text_is_cut(author):
    author.window.resize(1000, 600)
    author.type(author.bar.searches.edits[0], "repay")
    author.press("Ctrl+P")
    author.project.type_text(DraftField("search_hint"), "repay")
    author.settle()
    note, verdict = author.editor.note, author.editor.verdict
    assert verdict.text() == "1 fixed (on some hosts only), 0 broken"
    assert "across 2 hosts" in verdict.toolTip()
    for line in (note, verdict):
        assert line.width() >= line.fontMetrics().horizontalAdvance(line.text())

    search = author.bar.searches.edits[0]
    assert search.viewport().width() > search.fontMetrics().horizontalAdvance(search.placeholderText()) + 12
    author.window.show_view(author.window.suite)
    author.settle()
    grid = author.window.suite.cases.grid
    assert author.rows(grid)[0]["With drafts"] == "▲ fixed on some"
    assert grid.columnWidth(1) >= grid.fontMetrics().horizontalAdvance("▲ fixed on some") + 12


def test_no_edit_is_suggested_over_a_rejected_draft(author, qtbot):
    author.type(author.bar.searches.edits[0], "money back")
    author.type(author.draft, "My own words.")
    qtbot.waitUntil(lambda: "Put it in the draft" in author.why)
    author.project.decide(author.project.current_draft, "rejected")
    author.settle()
    assert "Put it in the draft" not in author.why


def test_a_required_word_narrows_the_tools_that_score(author):
    author.choose_host("claude-code")
    author.type(author.bar.searches.edits[0], "+disputes charge")
    assert author.bar.funnel.text().startswith("3 tools → 2 match → 1 pass the host’s rules → 1 sent")


def test_compare_keeps_the_starred_row_in_sight_when_a_far_rival_is_selected(open_window, qtbot):
    tools = catalogue_of(**{f"list_{at}": "Lists things." for at in range(40)})
    project = project_of(tools, "fastmcp", "list things")
    project.override("top", 25)
    project.set_star(tools.key(0))
    project.choose_slot(project.selection.sent[-1])
    author = open_window(project)
    author.press("Ctrl+2")
    author.click(author.window.compare.columns.all_hosts)
    grid = author.window.compare.grid
    qtbot.waitUntil(lambda: grid.current_row == 24)
    assert (grid.rowAt(0), grid.rowViewportPosition(24) > grid.viewport().height()) == (0, True)
    QTest.keyClick(grid, Qt.Key.Key_Up)
    assert grid.rowAt(0) > 0
    author.click(author.window.compare.star)
    qtbot.waitUntil(lambda: grid.current_row == 0)
    assert grid.rowAt(0) == 0


def test_a_starred_tool_that_is_sent_for_the_prompt_alone_is_told_to_be_uncertain(author):
    author.type(author.prompt, "reverse the charge")
    author.press("Ctrl+B")
    assert author.why.startswith("Codex never sees this prompt, only a search that the model writes. Add the search")
    author.type(author.bar.searches.edits[0], "charge")
    assert author.why.startswith("Sent")


def test_the_chips_say_when_they_are_the_best_of_several_searches(author):
    author.project.set_searches(["charge", "order"])
    assert author.ranks().endswith("best of 2 searches")


def test_reverting_a_hint_leaves_the_editor_on_its_tab(author):
    author.project.type_text(DraftField("search_hint"), "money")
    author.editor.tabs.setCurrentIndex(0)
    author.click(author.editor.revert)
    assert author.editor.tabs.currentIndex() == 0
