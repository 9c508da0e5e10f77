"""Explore shows each thing once, and gives room to what is in use."""

import pytest
from PySide6.QtCore import QPoint, QSize, Qt
from PySide6.QtGui import QScreen
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from tests.author import texts_on
from tests.support import catalogue_of, composio, definition, project_of, select
from toolsift.ranking.explanation import Mark
from toolsift.suite.case import Case
from toolsift.ui.explorer.snippet import Snippet
from toolsift.ui.theme import colours
from toolsift.ui.widgets.slope_chart import RankMove
from toolsift.ui.window import MainWindow

LONG = "Reverses a charge, in whole or in part, and tells the bank. The customer gets the money within a week."
TOOLS = catalogue_of(definition("refund", LONG, amount="How much"), cancel="Stops an order.", ping="Checks the link.")


def rows_in_sight(table):
    return sum(table.is_in_sight(at) for at in range(min(table.model().rowCount(), 100)))


@pytest.mark.parametrize("host", ["verb-gate", "codex"])
def test_twelve_rows_show_at_1280_by_720_while_nothing_is_drafted(open_window, host):
    case = Case(id="a", prompt="send an email to the team", expected=("GMAIL_SEND_EMAIL",))
    author = open_window(project_of(composio("gmail", "slack"), host, case.prompt, cases=(case,)))
    author.settle()
    assert (author.window.size(), author.window.sidebar.hosts_question.isVisible()) == (QSize(1280, 720), True)
    assert rows_in_sight(author.table) >= 12


def test_the_original_and_the_earlier_ranking_come_with_a_draft_and_go_with_it(open_window):
    author = open_window(TOOLS, "money")
    explorer = author.window.explorer

    def shown():
        author.settle()
        copies = sum(text.startswith(LONG) for text in texts_on(author.window))
        return copies, explorer.effects.isVisible(), explorer.detail.height() == explorer.height()

    assert shown() == (1, False, True)
    author.type(author.draft, " Money back.", at="end")
    assert shown() == (2, True, False)
    author.click(author.editor.revert)
    assert shown() == (1, False, True)


def test_dragging_the_chart_away_gives_why_the_full_height_again(open_window):
    author = open_window(TOOLS, "money")
    author.settle()
    detail = author.window.explorer.detail
    full = detail.height()
    author.type(author.draft, " Money back.", at="end")
    author.settle()
    assert detail.height() < full - 100
    handle = detail.parentWidget().handle(1)
    QTest.mousePress(handle, Qt.MouseButton.LeftButton)
    QTest.mouseMove(handle, QPoint(9, 400))
    QTest.mouseRelease(handle, Qt.MouseButton.LeftButton)
    author.type(author.draft, " More.", at="end")
    author.settle()
    assert detail.height() == full - handle.height()


def test_the_chart_is_repainted_when_a_key_moves_a_tool_and_only_then(open_window, monkeypatch):
    author = open_window(TOOLS, "money")
    author.pick("cancel")
    author.type(author.draft, " Gives mone", at="end")
    updates = []
    monkeypatch.setattr(author.window.explorer.effects.chart, "update", lambda: updates.append(author.names()[:2]))
    author.type(author.draft, "y back.", at="end")
    assert updates == [["refund", "cancel"]]


def test_the_editor_grows_while_it_is_in_use_but_never_under_a_pressed_mouse(open_window, qtbot):
    author = open_window(TOOLS, "money")
    at_rest = author.editor.height()
    QTest.mousePress(
        author.window.windowHandle(), Qt.MouseButton.LeftButton, pos=author.draft.mapTo(author.window, QPoint(9, 9))
    )
    assert (author.draft.hasFocus(), author.editor.height()) == (True, at_rest)
    QTest.mouseRelease(author.window.windowHandle(), Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: author.editor.height() > 1.4 * at_rest)
    author.press("Ctrl+L")
    assert author.editor.height() == at_rest


def test_the_table_shows_the_part_of_a_description_that_matches(open_window):
    author = open_window(TOOLS, "customer money")
    assert author.cell("refund", "Description") == "…The customer gets the money within a week."
    row = author.table.model().row(0).snippet
    assert [row.text[start:end] for start, end, _ in row.marks(len(row.text))] == ["customer", "money"]
    assert author.cell("cancel", "Description") == "Stops an order."


def test_a_snippet_starts_where_most_words_match_and_is_one_line():
    tools = catalogue_of(a=f"Mail {'filler ' * 20}\nqueries\nmail")
    snippet = Snippet(select(tools, "query mail", "codex"), 0)
    assert snippet.text == "…filler queries mail"
    assert snippet.marks(20) == [Mark(8, 15, 0), Mark(16, 20, 1)]
    assert (snippet.marks(8), snippet.marks(9)) == ([], [Mark(8, 15, 0)])


def test_a_snippet_of_the_last_word_has_the_word_before():
    tools = catalogue_of(a="Lists all of the unacknowledged alerts.", b="Sends mail.")
    assert Snippet(select(tools, "alerts", "codex"), 0).text == "…unacknowledged alerts."


def test_a_snippet_marks_no_part_of_what_the_host_reads_as_one_word():
    tools = catalogue_of(list_all="Too slow for most uses, so call FETCH_RECENT_MAIL first.", send="Sends mail.")
    snippet = Snippet(select(tools, "list_all mail", "codex"), 0)
    assert (snippet.text, snippet.marks(80)) == ("…FETCH_RECENT_MAIL first.", [])


@pytest.mark.parametrize("host", ["verb-gate", "codex"])
def test_the_table_never_scrolls_sideways(open_window, host):
    author = open_window(composio("gmail", "slack"), "send an email", host)
    author.type(author.draft, "Send. ", at="start")
    for width in (1000, 1280, 1920):
        author.window.resize(width, 600)
        author.settle()
        assert (author.window.width(), author.table.horizontalScrollBar().maximum()) == (width, 0)


def test_failures_are_stepped_through_in_explore_with_the_confirmed_first(open_window):
    cases = (
        Case(id="a", prompt="zebra", expected=("ping",)),
        Case(id="b", prompt="passes", queries=("order",), expected=("cancel",)),
        Case(id="c", prompt="repay me", queries=("repay",), expected=("refund",)),
        Case(id="d", prompt="abort it", queries=("abort",), expected=("cancel",)),
    )
    author = open_window(project_of(TOOLS, "codex", cases=cases))
    failures = author.window.explorer.failures

    def after(keys):
        author.press(keys)
        author.settle()
        return failures.status.text(), author.prompt.toPlainText(), author.current

    author.settle()
    assert failures.status.text() == "2 cases fail"
    assert after("F8") == ("Failure 1 of 2", "repay me", "refund")
    author.type(author.draft, "Repay. ", at="start")
    assert after("End") == ("1 other case fails", "repay me", "refund")
    assert author.editor.verdict.text() == "1 fixed, 0 broken on Codex"
    assert after("F8") == ("Failure 1 of 1", "abort it", "cancel")
    assert author.editor.verdict.text() == "All drafts: 1 fixed, 0 broken on Codex"
    assert after("F8") == ("Unconfirmed 1 of 1", "zebra", "ping")
    author.click(failures.previous)
    assert (author.prompt.toPlainText(), author.window.view) == ("abort it", author.window.explorer)


def test_a_first_draft_takes_no_column_away(open_window):
    author = open_window()
    author.type(author.draft, "Search. ", at="start")
    assert all(author.column(title) for title in ("Move", "Description", "In name", "In text", "Verb"))


def test_a_long_prompt_is_shown_from_its_start(open_window):
    author = open_window(TOOLS)
    author.project.set_prompt("give the customer their money back " * 3)
    author.settle()
    assert (author.prompt.document().lineCount() > 1, author.prompt.verticalScrollBar().value()) == (True, 0)


def test_a_tool_that_gains_a_rank_below_the_cut_is_not_said_to_be_in():
    assert [RankMove(*ranks).text for ranks in ((0, 40), (40, 0), (40, 3))] == ["▲", "▼", "▲37"]


def test_json_is_coloured(open_window):
    author = open_window(TOOLS)
    author.click_tab(author.editor.tabs, "Schema")
    author.type(author.editor.schema.draft, '{"a": "b", "c": 1}')
    QApplication.processEvents()
    formats = author.editor.schema.draft.document().firstBlock().layout().formats()
    scheme = colours()
    assert [(each.start, each.format.foreground().color()) for each in formats] == [
        (1, scheme.accent),
        (6, scheme.good),
        (11, scheme.accent),
        (16, scheme.warning),
    ]


def test_a_notice_is_as_wide_as_a_long_name_but_stays_in_the_window(open_window):
    window = open_window(TOOLS, "order").window
    notice, name = window.context.notice, "LIST_EMAIL_ADDRESSES_FOR_THE_AUTHENTICATED_USER"
    notice.say("Pinned.")
    usual_width = notice.width()
    notice.say(f"Pinned: {name} must be sent.")
    message = notice.findChild(QLabel)
    assert message.width() >= message.fontMetrics().horizontalAdvance(name) > usual_width
    notice.say(name * 10)
    assert window.rect().contains(notice.geometry())
    notice.say("Pinned.")
    assert notice.width() == usual_width


def test_a_notice_floats_over_the_window_and_moves_nothing(open_window):
    author = open_window(TOOLS, "money")
    window, notice = author.window, author.window.context.notice

    def places():
        author.settle()
        return [(each.mapTo(window, QPoint()), each.size()) for each in (author.prompt, author.table, author.draft)]

    before = places()
    notice.say("Something happened. " * 8, offer=("Look", print))
    assert window.rect().contains(notice.geometry())
    assert places() == before
    assert window.childAt(notice.button.mapTo(window, notice.button.rect().center())) is notice.button
    assert notice.height() >= notice.heightForWidth(notice.width())
    notice.hide()
    assert places() == before


def test_a_first_window_fits_a_screen_of_1920_by_1080_at_scale_one_and_a_half(open_window, monkeypatch, qtbot):
    settings = open_window(TOOLS).window.context.settings
    # Less a panel.
    monkeypatch.setattr(QScreen, "availableSize", lambda _: QSize(1280, 688))
    window = MainWindow(settings)
    qtbot.addWidget(window)
    title_bar = 32
    assert window.height() + title_bar <= 688
