import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.support import catalogue_of, project_of
from toolsift.suite.case import Case
from toolsift.ui import theme

TOOLS = catalogue_of(unpaid_orders="Lists them.", get_order="Gives one.", order="Places one.", ping="Pings.")
CASES = (Case(id="a", prompt="where is my parcel", expected=("get_order",)),)


@pytest.fixture
def author(open_window):
    author = open_window(project_of(TOOLS, cases=CASES))
    author.settle()
    return author


def find(author, text):
    author.press("Ctrl+K")
    finder = QApplication.activePopupWidget()
    QTest.keyClicks(finder.field, text)
    return finder


def found(author, finder):
    return [(row["Kind"], row["Name"]) for row in author.rows(finder.grid)]


def test_a_tool_is_found_from_any_view_with_the_closest_first(author):
    author.press("Ctrl+4")
    finder = find(author, "ORDER")
    assert [name for _, name in found(author, finder)] == ["order", "get_order", "unpaid_orders"]
    author.press("Down", finder.field)
    author.press("Return", finder.field)
    assert (author.window.view, author.current) == (author.window.explorer, "get_order")
    assert QApplication.activePopupWidget() is None


def test_a_case_is_found_by_its_words_in_any_order(author):
    finder = find(author, "parcel where")
    assert found(author, finder) == [("Case", "where is my parcel")]
    author.press("Return", finder.field)
    assert (author.prompt.toPlainText(), author.current) == ("where is my parcel", "get_order")


def test_a_command_is_found_inside_a_submenu_and_only_while_it_can_run(author):
    finder = find(author, "revert")
    assert found(author, finder) == []
    author.press("Return", finder.field)
    author.type(finder.field, "dark")
    assert found(author, finder) == [("Command", "Appearance ▸ Dark")]
    author.press("Return", finder.field)
    assert theme.colours() is theme.DARK
    author.window.context.appearance.choose("light")
