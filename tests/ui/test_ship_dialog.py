from dataclasses import replace

import pytest
from PySide6.QtGui import QGuiApplication

from tests.support import definition, source_of, write_json
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.loading import load_catalogue
from toolsift.catalogue.samples import samples
from toolsift.catalogue.source import LocalServer
from toolsift.errors import ToolsiftError
from toolsift.io.guard import WriteGuard
from toolsift.ui.shipping.dialog import ShipDialog

PASTE = source_of("shop", refund="Reverses a charge.")


def open_dialog(author, text="Gives money back."):
    if text:
        author.type(author.draft, text)
    author.window.ship()
    return author.window.findChild(ShipDialog)


@pytest.mark.parametrize(
    ("source", "why"),
    [
        (load_catalogue([samples()[0].path]).sources[0], "mail is a sample"),
        (replace(PASTE, address=LocalServer("no-such-program")), "shop is a server"),
        (PASTE, "shop was not opened from a file"),
    ],
    ids=["sample", "server", "paste"],
)
def test_with_no_file_to_write_it_lists_the_edits_to_copy_and_says_why(open_window, monkeypatch, tmp_path, source, why):
    monkeypatch.chdir(tmp_path)
    author = open_window(Catalogue([source]))
    dialog = open_dialog(author, "New.")
    author.settle()
    assert (dialog.about.text().startswith(why), dialog.action.isEnabled()) == (True, False)
    assert dialog.folder.isVisible() == ("sample" not in why)
    (row,) = dialog.edits.rows
    author.click(row.copy)
    assert QGuiApplication.clipboard().text() == "New."
    author.click(dialog.copy_all)
    assert QGuiApplication.clipboard().text().endswith("Draft:\nNew.\n")


def test_a_file_that_refuses_the_draft_leads_to_the_list_too(open_window, tmp_path):
    (tmp_path / "shop.txt").write_text(repr([definition("refund", "Reverses a charge.")]))
    author = open_window(load_catalogue([tmp_path / "shop.txt"]))
    dialog = open_dialog(author)
    author.settle()
    assert "shop.txt" in dialog.about.text()
    assert [row.title.text() for row in dialog.edits.rows] == ["refund: description"]


def test_writing_a_file_is_reported_as_shipping_and_a_later_change_as_a_reload(open_window, qtbot, tmp_path):
    file = write_json(tmp_path / "shop.json", [definition("refund", "Reverses a charge.")])
    author = open_window(load_catalogue([file]))
    dialog = open_dialog(author)
    qtbot.waitUntil(dialog.action.isEnabled)
    author.click(dialog.action)
    qtbot.waitUntil(lambda: author.notice.startswith(f"Shipped into {file}: 1 reworded."))
    assert author.notice.endswith("Edit ▸ Undo brings it back. It does not undo what was written.")
    author.window.reload()
    qtbot.waitUntil(lambda: author.notice == "Reloaded shop: no changes.")


def test_with_nothing_to_ship_it_offers_explore(open_window):
    dialog = open_dialog(open_window(Catalogue([PASTE])), text="")
    assert (dialog.empty.isVisible(), dialog.action.isEnabled()) == (True, False)
    assert [each.text() for each in dialog.empty.buttons] == ["Go to Explore"]


def test_two_files_are_written_both_or_neither(open_window, qtbot, tmp_path, monkeypatch):
    files = [write_json(tmp_path / f"{name}.json", [definition(name, "Old.")]) for name in ("a", "b")]
    before = [file.read_bytes() for file in files]
    author = open_window(load_catalogue(files))
    author.pick("a")
    author.type(author.draft, "New.")
    author.pick("b")
    dialog = open_dialog(author)
    qtbot.waitUntil(dialog.action.isEnabled)
    write = WriteGuard.write

    def fail_on_b(guard, path, *rest, **options):
        if path == files[1]:
            raise ToolsiftError("The disk is full.")
        write(guard, path, *rest, **options)

    monkeypatch.setattr(WriteGuard, "write", fail_on_b)
    author.click(dialog.action)
    assert dialog.error.text() == "The disk is full. No file was changed."
    assert ([file.read_bytes() for file in files], len(author.project.contents.drafts)) == (before, 2)
