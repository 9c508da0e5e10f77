import pytest
from PySide6.QtGui import QGuiApplication

from tests.support import definition, write_json
from toolsift.catalogue.loading import load_catalogue
from toolsift.ui.widgets.dialogs import TextDialog


def save(path, **descriptions):
    """As editors that write a new file and rename it do."""
    write_json(path.with_suffix(".tmp"), [definition(*pair) for pair in descriptions.items()]).replace(path)


@pytest.fixture
def shop(tmp_path):
    save(tmp_path / "shop.json", pay="Pays.", refund="Refunds.", ping="Pings.")
    return tmp_path / "shop.json"


def test_a_saved_file_reloads_and_keeps_the_prompt_the_selection_and_the_drafts(open_window, shop, qtbot):
    author = open_window(load_catalogue([shop]), "money")
    author.pick("refund")
    author.type(author.draft, "Money back.")
    for words in ("Takes a card.", "Takes cash."):
        save(shop, first="New.", pay=words, refund="Refunds.")
        qtbot.waitUntil(lambda: author.project.catalogue.base.find("pay").description == words)  # noqa: B023
    assert author.notice == "Reloaded shop: 1 reworded."
    assert (author.prompt.toPlainText(), author.selected, author.draft.toPlainText()) == (
        "money",
        "refund",
        "Money back.",
    )
    author.click(author.window.context.notice.button)
    assert "− Takes a card.\n+ Takes cash." in author.window.findChild(TextDialog).pane.toPlainText()


def test_a_shipped_draft_is_retired_and_a_crossed_one_is_a_conflict(open_window, shop, qtbot):
    author = open_window(load_catalogue([shop]))
    author.type(author.draft, "Shipped.")
    author.pick("refund")
    author.type(author.draft, "Mine.")
    save(shop, pay="Shipped.", refund="Theirs.", ping="Pings.")
    qtbot.waitUntil(lambda: "1 draft is done" in author.notice and "in conflict" in author.notice)
    assert author.editor.description.original.toPlainText() == "Theirs."
    assert author.editor.note.text().startswith("Conflict")
    author.click(author.editor.keep)
    assert [(draft.tool.description, draft.conflict) for draft in author.project.contents.drafts] == [("Mine.", "")]


def test_undo_does_not_bring_back_the_old_file(open_window, shop, qtbot):
    author = open_window(load_catalogue([shop]))
    author.type(author.draft, "Mine.")
    save(shop, pay="Pays.", fresh="New.")
    qtbot.waitUntil(lambda: "fresh" in author.names())
    author.press("Ctrl+Z")
    assert dict(zip(author.names(), author.column("Description"), strict=True)) == {"pay": "Pays.", "fresh": "New."}


@pytest.mark.parametrize("damage", [lambda path: path.write_text('[{"name": "pa'), lambda path: path.unlink()])
def test_a_failed_reload_keeps_the_last_good_tools_until_the_file_is_whole(open_window, shop, qtbot, damage):
    author = open_window(load_catalogue([shop]))
    damage(shop)
    qtbot.waitUntil(lambda: author.notice.startswith("The last good tools are kept. Cannot read"))
    assert len(author.names()) == 3
    save(shop, pay="Pays.")
    qtbot.waitUntil(lambda: author.notice == "Reloaded shop: 2 removed.")
    assert author.window.sidebar.problems.isHidden()


def test_the_reload_key_says_when_nothing_changed(open_window, shop, qtbot):
    author = open_window(load_catalogue([shop]))
    author.press("F5")
    qtbot.waitUntil(lambda: author.notice == "Reloaded shop: no changes.")


def test_a_paste_can_be_exported_as_a_snapshot(open_window, qtbot, choose_file, tmp_path):
    author = open_window()
    QGuiApplication.clipboard().setText("Here you go:\n```yaml\n- name: no\n  description: Refuses.\n```\n")
    author.table.setFocus()
    author.press("Ctrl+V")
    qtbot.waitUntil(lambda: author.names() == ["no"])
    choose_file(tmp_path / "out.json")
    author.menu("File", "Source", "Export")
    assert [(tool.name, tool.description) for tool in load_catalogue([tmp_path / "out.json"])] == [("no", "Refuses.")]


def test_a_bad_schema_is_shown_on_its_tool_after_the_first_ranking(open_window, qtbot, tmp_path):
    bad = {"name": "bad", "description": "Odd.", "inputSchema": {"type": "object", "required": True}}
    author = open_window(load_catalogue([write_json(tmp_path / "t.json", [definition("good"), bad])]))
    assert author.names() == ["good", "bad"]
    problems = author.window.sidebar.problems
    qtbot.waitUntil(problems.isVisible)
    author.click(problems)
    page = author.window.findChild(TextDialog)
    author.press("Tab", page.pane)
    author.press("Return", page.pane)
    assert author.selected == "bad"
    assert "required" in author.why
