import random

import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.support import catalogue_of, definition
from toolsift.ui.explorer.columns import COLUMNS

TOOLS = catalogue_of(
    definition("send_invoice", "Mails an invoice.", recipient="Who pays"),
    list_invoices="Lists each invoice.",
    get_invoice="One invoice, with its total.",
    list_users="Everyone in the account.",
    ping="Checks the link.",
)


def click_header(author, title):
    header = author.table.horizontalHeader()
    at = [column.title for column in COLUMNS].index(title)
    middle = QPoint(header.sectionViewportPosition(at) + header.sectionSize(at) // 2, 8)
    QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=middle)


def test_first_launch_shows_a_ranked_sample(open_window):
    author = open_window()
    assert author.prompt.toPlainText()
    assert author.cell("MAIL_FETCH_EMAILS", "#") == "18"
    assert author.why.startswith("Below the cut")


def test_no_prompt_shows_the_whole_catalogue_in_order(open_window):
    author = open_window(TOOLS)
    assert author.names() == [tool.name for tool in TOOLS]
    assert author.cell("ping", "Description") == "Checks the link."


def test_every_tool_has_a_stage(open_window):
    author = open_window(TOOLS)
    author.widen()
    author.type(author.prompt, "find the invoice")
    assert author.stages() == ["Sent", "Sent", "Sent", "No score", "Gated out"]
    assert dict(zip(author.names(), author.column("Stage"), strict=True)) == {
        "get_invoice": "Sent",
        "list_invoices": "Sent",
        "list_users": "Sent, verb only",
        "ping": "No score",
        "send_invoice": "Gated out",
    }
    assert [author.cell("get_invoice", title) for title in ("In name", "In text", "Verb", "Score")] == [
        "+3",
        "+1",
        "Read +1",
        "5",
    ]
    author.show_stage("Gated out 1")
    assert (author.names(), author.column("Would be")) == (["send_invoice"], ["4th"])


@pytest.mark.parametrize(
    ("text", "found"), [("USERS", ["list_users"]), ("total one", ["get_invoice"]), ("who pays", ["send_invoice"])]
)
def test_the_filter_reads_names_descriptions_and_inputs_and_keeps_ranks(open_window, text, found):
    author = open_window(TOOLS, "find the invoice")
    ranks = dict(zip(author.names(), author.column("#"), strict=True))
    author.type(author.filter, text)
    assert author.names() == found
    assert author.column("#") == [ranks[found[0]]]
    author.press("Return")
    assert author.selected == found[0]


def test_a_filter_that_finds_nothing_says_so_and_offers_the_way_back(open_window):
    author = open_window(TOOLS)
    author.type(author.filter, "zebra")
    assert author.table.empty.text() == "No tool matches “zebra”."
    author.click(author.table.empty.buttons[0])
    assert (author.filter.text(), len(author.names())) == ("", len(TOOLS))


def test_columns_sort_both_ways_and_back(open_window):
    author = open_window(TOOLS, "find the invoice")
    ranked = author.names()
    for expected in (sorted(ranked), sorted(ranked, reverse=True), ranked):
        click_header(author, "Tool")
        assert author.names() == expected
    click_header(author, "In name")
    assert author.column("In name") == ["+3", "+3", "", "", ""]


def test_every_column_can_sort_with_drafts(open_window):
    author = open_window(TOOLS, "find the invoice")
    author.press("Ctrl+D")
    for column in COLUMNS:
        assert len(column.sort_key(author.project.rankings)) == len(TOOLS) + 1


def test_selection_follows_the_first_row_until_one_is_picked(open_window):
    author = open_window(TOOLS)
    author.type(author.prompt, "users")
    assert author.selected == "list_users"
    author.pick("ping")
    author.type(author.prompt, "send invoice")
    assert (author.selected, author.draft.toPlainText()) == ("ping", "Checks the link.")
    assert author.why.startswith("No score")


def test_copied_rows_cannot_become_formulas(open_window):
    author = open_window(catalogue_of(definition("=cmd", "@SUM(1)\nnext")))
    author.pick("=cmd")
    author.press("Ctrl+C", author.table)
    cells = QGuiApplication.clipboard().text().split("\t")
    assert (cells[0], cells[1]) == ("'=cmd", "'@SUM(1) next")


def test_markup_stays_text(open_window):
    markup = '<img src="x.png"><b>bold</b> &amp;'
    author = open_window(catalogue_of(definition("<i>name</i>", markup)), "bold <u>")
    assert markup == author.draft.toPlainText()
    assert author.window.explorer.detail.title.text() == "<i>name</i>"
    assert "<img" not in author.table.currentIndex().data(Qt.ItemDataRole.ToolTipRole)


def test_the_model_keeps_qts_rules_as_rows_come_and_go(open_window, qtmodeltester):
    author = open_window(TOOLS)
    qtmodeltester.check(author.table.model())
    author.type(author.filter, "list")
    author.type(author.prompt, "get")
    author.type(author.filter, "")
    assert len(author.names()) == len(TOOLS)


def test_the_detail_pane_shows_inputs_and_the_raw_definition(open_window):
    author = open_window(TOOLS)
    detail = author.window.explorer.detail
    author.click_tab(detail.tabs, "Inputs")
    item = detail.inputs.tree.topLevelItem(0)
    assert (item.text(0), item.text(1), detail.inputs.about.toPlainText().strip()) == (
        "recipient",
        "string",
        "Who pays",
    )
    author.click_tab(detail.tabs, "JSON")
    assert '"inputSchema"' in detail.raw.toPlainText()


@pytest.mark.parametrize(("host", "width"), [("verb-gate", 1280), ("codex", 1000), ("claude-code", 1000)])
def test_rows_that_are_not_repainted_are_never_stale(open_window, host, width):
    chance = random.Random(host)
    words = ["list", "mail", "send", "order", "orders", "the"]
    tools = {f"{chance.choice(words)}_{at}": " ".join(chance.sample(words, 3)) for at in range(40)}
    author = open_window(catalogue_of(**tools), "list", host)
    window, viewport = author.window, author.table.viewport()
    window.resize(width, 720)
    moves = [
        lambda: author.type(author.prompt, f" {chance.choice(words)}", at="end"),
        lambda: author.type(author.prompt, chance.choice(words)),
        lambda: author.type(author.draft, f" {chance.choice(words)}", at="end"),
        lambda: author.pick(chance.choice(author.names())),
        lambda: author.press("Ctrl+B"),
        lambda: author.project.override("top", chance.randint(1, 8)),
        lambda: author.table.verticalScrollBar().setValue(chance.randint(0, 20)),
    ]
    for move in chance.choices(moves, k=25):
        move()
        for _ in range(3):
            QApplication.sendPostedEvents()
        area = QRect(viewport.mapTo(window, QPoint()), viewport.size())
        on_screen = window.screen().grabWindow(window.winId()).copy(area).toImage()
        assert on_screen == window.grab(area).toImage().convertToFormat(on_screen.format())
