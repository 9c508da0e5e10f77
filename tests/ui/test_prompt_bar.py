from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.author import marked_words
from tests.support import catalogue_of
from toolsift import limits
from toolsift.ui.explorer.what_if_panel import WhatIfPanel

TOOLS = catalogue_of(list_repos="Each repository.", get_repo="One repository.", delete_repo="Drops a repository.")


def test_it_shows_how_the_prompt_was_read(open_window):
    author = open_window(TOOLS)
    author.type(author.prompt, "Find the repo of Zed")
    reading = author.window.prompt_bar.query_summary.text()
    assert reading == "Wants to List (“Find”) or Read Matched repo → repository No tool has zed Ignored the of"
    assert marked_words(author.prompt)[-1] == "Find"


def test_marks_land_on_their_words_after_an_emoji(open_window):
    author = open_window(TOOLS)
    author.prompt.setPlainText("🙂🙂 delete repo")
    assert marked_words(author.prompt) == ["delete"]


def test_a_thin_result_is_warned_of(open_window):
    author = open_window(TOOLS, "delete it")
    assert (
        "Only 1 result. With fewer than 3, the host sends the whole catalogue" in author.window.prompt_bar.funnel.text()
    )
    author.type(author.prompt, "repository")
    assert "3 sent" in author.window.prompt_bar.funnel.text()


def test_what_if_is_marked_as_a_departure_and_resets_in_one_click(open_window):
    author = open_window(TOOLS, "find repo")
    bar = author.window.prompt_bar
    author.click(bar.what_if)
    panel = author.window.findChild(WhatIfPanel)
    QTest.keyClick(panel.controls["verbs.gate"], Qt.Key.Key_Space)
    assert author.stage("delete_repo") == "Sent"
    assert bar.departure.text() == "What if: Drop tools with the wrong verb: off"
    assert "exactly" not in bar.funnel.text()
    QTest.keyClick(panel.controls["fields.name"], Qt.Key.Key_Up)
    assert author.cell("get_repo", "In name") == "+4"
    panel.close()

    author.click(bar.reset)
    assert (author.stage("delete_repo"), author.cell("get_repo", "In name")) == ("Gated out", "+3")
    assert (bar.departure.text(), bar.funnel.text().endswith("exactly as the host does")) == ("", True)


def test_top_moves_the_cut(open_window):
    author = open_window(TOOLS, "repository")
    author.what_if("top", "2")
    assert author.stages() == ["Sent", "Sent", "Below the cut"]


def test_a_prompt_past_the_limit_is_refused_in_place(open_window):
    author = open_window(TOOLS)
    author.prompt.setPlainText("word\n" * (limits.PROMPT_CHARACTERS // 4))
    assert "the limit is 100,000" in author.window.prompt_bar.query_summary.text()
