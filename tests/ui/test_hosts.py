import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.support import catalogue_of, definition, source_of
from toolsift.catalogue.catalogue import Catalogue
from toolsift.ranking.profile_files import builtin_ids, load_profile

TOOLS = catalogue_of(
    definition("MAIL_SEND_EMAIL", "Delivers one.", recipient="Who gets it"),
    post_note="Can send a note.",
    refund_payment="Reverses a charge.",
    cancel_order="Gives money back for an order.",
    ping="Checks the link.",
)


@pytest.mark.parametrize("profile", [name for name in builtin_ids() if not load_profile(name).meaning])
def test_each_host_has_the_whole_explorer(open_window, profile):
    author = open_window(TOOLS)
    author.choose_host(profile)
    author.type(author.prompt, "money")
    assert author.names()[0] == "cancel_order"
    author.pick("ping")
    author.type(author.draft, "Money.")
    assert (author.stage("ping"), author.why.startswith("Sent")) == ("Sent", True)


def test_a_search_host_explains_down_to_rarity_and_shows_its_terms(open_window):
    author = open_window(TOOLS, "send email", "codex")
    author.widen()
    assert author.cell("post_note", "Parts of the score").startswith("send ")
    assert all(words in author.why for words in ("rarity: in 1 of 5 tools", "frequency: 1×", "length:"))
    author.pick("MAIL_SEND_EMAIL")
    detail = author.window.explorer.detail
    author.click_tab(detail.tabs, "On this host")
    assert "mail_send_email" in detail.host.toPlainText()
    assert "cannot see input descriptions" in detail.host.toPlainText()


def test_a_suggestion_becomes_a_draft_with_the_rank_that_it_promised(open_window, qtbot):
    author = open_window(TOOLS, "money back", "hermes")
    author.pick("refund_payment")
    author.press("Ctrl+B")
    author.type(author.window.prompt_bar.searches.edits[0], "money back")
    qtbot.waitUntil(lambda: "Put it in the draft" in author.why)
    promised = author.window.explorer.detail.suggestions.suggestions[0].rank
    author.follow(author.window.explorer.detail.why, "Put it in the draft")
    assert "money back" in author.draft.toPlainText()
    assert author.cell("refund_payment", "#") == str(promised)


def test_a_rank_alone_is_shown_beside_the_rank_among_neighbours(open_window):
    mine, theirs = source_of("mine", find="Finds pages."), source_of("theirs", pages="Finds pages.")
    author = open_window(Catalogue([mine, theirs]), "pages")
    author.pick("find")
    assert author.why.startswith("Sent, 2nd")
    assert "Among the tools of mine alone: 1st." in author.why


def test_compare_shows_where_hosts_disagree_and_leads_to_the_reason(open_window, qtbot):
    author = open_window(TOOLS, "send email")
    author.press("Ctrl+2")
    view = author.window.compare
    author.click(view.columns.all_hosts)
    qtbot.waitUntil(lambda: not view.job.is_busy)
    row = next(row for row in author.rows(view.grid) if row["Tool"] == "MAIL_SEND_EMAIL")
    assert (row["Hermes-0.16"], row["Codex"]) == ("1", "–")
    assert "“email” in the name" in view.margin.toPlainText()

    at = author.rows(view.grid).index(row)
    author.click_cell(view.grid, view.grid.model().index(at, list(row).index("Codex")))
    QTest.keyClick(view.grid, Qt.Key.Key_Return)
    assert author.table.isVisible()
    assert (author.only("host").currentData(), author.selected) == ("codex", "MAIL_SEND_EMAIL")
    assert author.why.splitlines()[1].startswith("No score")


def test_what_if_settings_are_saved_as_a_profile_that_is_offered_next_time(open_window, choose_file, tmp_path):
    author = open_window(TOOLS, "send email", "hermes")
    author.what_if("top", "1")
    choose_file(tmp_path / "tight.toml")
    author.menu("View", "Save This Host")
    assert (load_profile(tmp_path / "tight.toml").top, author.project.hosts.overrides) == (1, {})
    assert author.window.prompt_bar.funnel.text().endswith("by your own profile")

    again = open_window(TOOLS, "send email")
    again.choose_host("tight")
    assert again.stages()[:2] == ["Sent", "Below the cut"]
