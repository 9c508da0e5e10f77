"""The manual, the list of shortcuts, the About box and Preferences."""

import re

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.support import catalogue_of
from toolsift.io.resources import manual
from toolsift.suite.case import Case
from toolsift.ui.help import Manual, show_about, show_shortcuts
from toolsift.ui.manual_page import ManualPage
from toolsift.ui.preferences import Preferences

FILLER = "Some words.\n\n" * 150
PAGES = {
    "apples": "# Apples\n\nA cut. See [storing](pears.md#how-do-i-store-one).\n\n## Knives\n\nCut it,\nthen CUT again.",
    "pears": f"# Pears\n\n{FILLER}## How do I store `one`?\n\n|Way|\n|-|\n|uncut|\n\n[Top](#pears)\n\n{FILLER}",
}


@pytest.fixture
def author(open_window):
    return open_window(catalogue_of(ping="Pings."))


@pytest.fixture
def book(author, qtbot, tmp_path, monkeypatch):
    for name, text in PAGES.items():
        (tmp_path / f"{name}.md").write_text(text, encoding="utf-8")
    monkeypatch.setattr("toolsift.ui.help.manual", lambda: tmp_path)
    dialog = Manual(author.window, "apples")
    with qtbot.waitActive(dialog):
        dialog.open()
        dialog.activateWindow()
    return dialog


def line_in_sight(book):
    """That which the page was last moved to."""
    assert book.text.viewport().rect().contains(book.text.cursorRect())
    return book.text.textCursor().block().text()


def results_of(book):
    pages = map(book.results.topLevelItem, range(book.results.topLevelItemCount()))
    return {page.text(0): [page.child(at).text(0) for at in range(page.childCount())] for page in pages}


def test_a_search_lists_sections_of_every_page_and_enter_steps_through_the_marked_matches(author, book):
    book.text.setFocus()
    author.press("Ctrl+F")
    QTest.keyClicks(QApplication.focusWidget(), "cut")
    assert results_of(book) == {"Apples": ["Introduction (1)", "Knives (2)"], "Pears": ["How do I store one? (1)"]}
    assert [each.cursor.selectedText() for each in book.text.extraSelections()] == ["cut", "Cut", "CUT"]
    for _ in range(3):
        author.press("Return")
    assert (book.count.text()[:6], line_in_sight(book)) == ("4 of 4", "uncut")
    assert book.results.currentItem().text(0) == "How do I store one? (1)"
    author.press("Return")
    assert book.count.text().startswith("1 of 4")
    author.press("Shift+Return")
    assert book.count.text().startswith("4 of 4")

    knives = book.results.visualItemRect(book.results.topLevelItem(0).child(1))
    QTest.mouseClick(book.results.viewport(), Qt.MouseButton.LeftButton, pos=knives.center())
    assert line_in_sight(book) == "Cut it, then CUT again."


def test_a_search_that_finds_nothing_says_so_and_clearing_it_brings_back_the_pages(author, book):
    author.type(book.search, "plums")
    author.press("Return")
    assert (book.isVisible(), book.count.text(), results_of(book)) == (True, "No page has this text.", {})
    author.type(book.search, "")
    assert book.contents.isVisible()


def test_a_link_goes_to_its_section_on_another_page_or_the_same(author, book):
    author.follow(book.text, "storing")
    assert line_in_sight(book) == "How do I store one?"
    assert book.text.cursorRect().top() < 40
    author.follow(book.text, "Top")
    assert line_in_sight(book) == "Pears"


@pytest.mark.usefixtures("_application")
def test_every_section_that_the_manual_links_to_is_there():
    paths = list(manual().glob("*.md"))
    anchors = {path.stem: {each.anchor for each in ManualPage(path, QApplication.font()).sections} for path in paths}
    missing = []
    for path in paths:
        for link in map(QUrl, re.findall(r"\]\(((?:\w+\.md)?#[\w-]+)\)", path.read_text(encoding="utf-8"))):
            if link.fragment() not in anchors[link.path().removesuffix(".md") or path.stem]:
                missing.append((path.name, link.toString()))
    assert missing == []


def page_of(show, window):
    show(window)
    dialog = QApplication.activeModalWidget()
    text = dialog.pane.toPlainText()
    dialog.reject()
    return text


def test_the_shortcuts_have_the_same_names_whatever_was_done_last(author):
    listed = page_of(show_shortcuts, author.window)
    for prompt in ("one", "two"):
        author.window.cases.add([Case(id=prompt, prompt=prompt, expected=("ping",))])
    author.project.undo()
    for title in author.window.menuBar().actions():
        title.menu().aboutToShow.emit()
    assert page_of(show_shortcuts, author.window) == listed
    assert "\nRedo\n" in listed
    assert "…" not in listed


def test_a_submenus_shortcuts_are_listed(author):
    author.window.menuBar().addMenu("&Extra").addMenu("&More").addAction("&Deep…", QKeySequence("F9"))
    assert "More ▸ Deep\nF9" in page_of(show_shortcuts, author.window)


def test_about_credits_the_icons(author):
    assert "Codicons, by Microsoft, under the CC BY 4.0" in page_of(show_about, author.window)


def test_a_preference_takes_effect_at_once_and_forgetting_says_that_it_is_done(author):
    settings = author.window.context.settings
    settings.keep("recent", ["a.json", "b.json"])
    settings.keep("agreed", ["digest"])
    dialog = Preferences(author.window.context)
    dialog.open()
    assert dialog.remembered["recent"].text() == "2 files remembered"
    author.click(dialog.forget["recent"])
    assert (dialog.remembered["recent"].text(), dialog.forget["recent"].isEnabled()) == ("Forgot 2 files", False)
    assert (settings.texts("recent"), settings.texts("agreed")) == ([], ["digest"])
    author.choose(dialog.start, "The sample")
    assert settings.text("start") == "sample"
    author.choose(dialog.start, "My last project")
    assert settings.text("start") == "project"
