"""A tool's line in the code, Apply and what follows it, and snapshots."""

import json
import shlex
import sys
from dataclasses import replace

import pytest
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog

from tests.author import texts_on
from tests.code.placing import write_files
from tests.support import definition, project_of, source_of
from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.source import LocalServer
from toolsift.project.project import Project
from toolsift.ui import external_editor
from toolsift.ui.code.places import CodePlaces
from toolsift.ui.preferences import Preferences
from toolsift.ui.shipping.ci_dialog import CiDialog
from toolsift.ui.shipping.dialog import ShipDialog
from toolsift.ui.sources.server_dialogs import ServerDialog

SLOW = 30_000
# It speaks the protocol by itself, since importing the SDK would take a second at each restart.
SERVER = """import json, sys
ABOUT = "Works on a hive."
TOOLS = [
    {"name": "list_hives", "description": "Lists hives.", "inputSchema": {"type": "object"}},
    {"name": "feed", "description": ABOUT, "inputSchema": {"type": "object"}},
    {"name": "smoke", "description": ABOUT, "inputSchema": {"type": "object"}},
    {"name": "weigh", "description": str(2), "inputSchema": {"type": "object"}},
]
# hook
for line in sys.stdin:
    asked = json.loads(line)
    info = {"name": "bees", "version": "1"}
    hello = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "serverInfo": info}
    result = {"initialize": hello, "tools/list": {"tools": TOOLS}}.get(asked["method"])
    answer = {"result": result} if result else {"error": {"code": -32601, "message": "No such method"}}
    if "id" in asked:
        print(json.dumps({"jsonrpc": "2.0", "id": asked["id"], **answer}), flush=True)
"""


@pytest.fixture
def code(tmp_path):
    return write_files(tmp_path / "bees", {"server.py": SERVER}) / "server.py"


@pytest.fixture
def author(open_window, qtbot, code):
    server = LocalServer(sys.executable, (str(code),))
    author = open_window(Catalogue([replace(source_of("bees", unlisted="."), address=server)]))
    author.window.sources.connections.agree_and_connect(server)
    qtbot.waitUntil(lambda: len(author.project.catalogue) == 4, timeout=SLOW)
    author.pick("list_hives")
    qtbot.waitUntil(lambda: link(author).text() == "server.py:4")
    return author


def link(author):
    return author.window.explorer.detail.place


def ship(author, qtbot, **drafts):
    for name, text in drafts.items():
        author.pick(name)
        author.type(author.draft, text)
    author.menu("File", "Ship Drafts")
    dialog = next(each for each in author.window.findChildren(ShipDialog) if each.isVisible())
    qtbot.waitUntil(lambda: dialog.plan.is_ready)
    return dialog


def apply(author, qtbot, dialog):
    author.click(dialog.action)
    qtbot.waitUntil(lambda: "onfirmed" in dialog.outcome.banner.text(), timeout=SLOW)


def test_the_line_opens_in_the_editor_and_follows_the_file(author, qtbot, code, tmp_path, monkeypatch):
    monkeypatch.setattr(external_editor, "found_editor", lambda: "")
    author.click(link(author))
    assert author.notice.startswith(f"No editor was found to open {code}:4.")
    author.click(author.window.context.notice.button)
    preferences = author.window.findChild(Preferences)
    record = f"import json, sys; json.dump(sys.argv[1:], open({str(tmp_path / 'opened')!r}, 'w'))"
    author.type(preferences.editor, shlex.join([sys.executable, "-c", record, "{file}:{line}"]))
    preferences.reject()
    code.write_text(f"\n{SERVER}")
    qtbot.waitUntil(lambda: link(author).text() == "server.py:5")
    author.click(link(author))
    qtbot.waitUntil(
        lambda: (tmp_path / "opened").exists() and (tmp_path / "opened").read_text() == json.dumps([f"{code}:5"])
    )


def test_apply_is_confirmed_and_undo_brings_back_the_code_and_the_draft(author, qtbot, code):
    dialog = ship(author, qtbot, list_hives="Shows <b>hives</b>.", weigh="Weighs.")
    assert '+    {"name": "list_hives", "description": "Shows <b>hives</b>."' in dialog.preview.text
    (row,) = dialog.edits.rows
    assert (row.link.text(), row.reason.text()) == ("server.py:7", "The text is made at run time.")
    apply(author, qtbot, dialog)
    assert dialog.outcome.banner.text().split("\n") == [
        "Wrote 1 edit into server.py.",
        "Confirmed: bees now says what was drafted.",
        "1 other edit is not in the code yet.",
    ]
    assert [draft.key.name for draft in author.project.contents.drafts] == ["weigh"]
    author.click(dialog.edits.rows[0].copy)
    assert QGuiApplication.clipboard().text() == "Weighs."
    author.click(author.button("Close", dialog))
    author.click(author.window.context.notice.button)
    assert code.read_text() == SERVER
    qtbot.waitUntil(lambda: len(author.project.contents.drafts) == 2, timeout=SLOW)


def test_a_shared_text_changes_only_once_it_is_ticked(author, qtbot, code):
    dialog = ship(author, qtbot, feed="Tends a hive.")
    (row,) = dialog.edits.rows
    assert (row.reason.text(), dialog.action.isEnabled()) == ("Shared with smoke.", False)
    author.click(row.agree)
    qtbot.waitUntil(dialog.action.isEnabled)
    apply(author, qtbot, dialog)
    assert "Confirmed: bees" in dialog.outcome.banner.text()
    assert code.read_text() == SERVER.replace("Works on", "Tends")


def test_what_the_server_says_instead_is_shown(author, qtbot, code):
    code.write_text(SERVER.replace("# hook", "for each in TOOLS[:2]: each.update({'descr' + 'iption': 'Odd.'})"))
    dialog = ship(author, qtbot, list_hives="Shows hives.")
    apply(author, qtbot, dialog)
    assert (
        "Not confirmed: bees says 0 of the 1 drafted text. 1 other text has changed too."
        in dialog.outcome.banner.text()
    )
    shown = dialog.outcome.differences.toPlainText()
    assert "list_hives: description\nDrafted: Shows hives.\nServed: Odd." in shown
    assert "feed: description\nBefore: Works on a hive.\nServed: Odd." in shown


def test_a_server_that_fails_can_be_checked_again_and_undo_keeps_a_later_change(author, qtbot, code):
    code.write_text(SERVER.replace("# hook", "sys.exit('no database')"))
    dialog = ship(author, qtbot, list_hives="Shows hives.")
    apply(author, qtbot, dialog)
    assert "no database" in dialog.outcome.banner.text()
    code.write_text(mended := SERVER.replace("Lists", "Shows"))
    author.click(dialog.check_again)
    qtbot.waitUntil(lambda: "Confirmed: bees" in dialog.outcome.banner.text(), timeout=SLOW)
    author.click(dialog.undo)
    assert ("server.py changed in the meantime" in dialog.error.text(), code.read_text()) == (True, mended)


def test_code_that_changes_under_the_dialog_is_not_written_over(author, qtbot, code):
    dialog = ship(author, qtbot, list_hives="Shows hives.")
    code.write_text(theirs := f"# Theirs\n{SERVER}")
    author.click(dialog.action)
    assert (dialog.error.text().startswith("Nothing was written"), code.read_text()) == (True, theirs)
    qtbot.waitUntil(dialog.action.isEnabled)
    apply(author, qtbot, dialog)
    assert code.read_text() == theirs.replace("Lists", "Shows")


def test_a_reopened_project_says_that_it_has_a_snapshot_until_the_server_answers(author, open_window, qtbot, tmp_path):
    author.project.save(tmp_path / "team.toolsift")
    when = f"{author.project.contents.sources[0].listed_at.astimezone():%Y-%m-%d %H:%M}"
    assert not any("napshot" in text for text in texts_on(author.window))
    author = open_window(Project.open(tmp_path / "team.toolsift"))
    assert f"Snapshot\nfrom {when}" in texts_on(author.window)
    author.click(author.window.sidebar.connect_now)
    qtbot.waitUntil(lambda: not any("napshot" in text for text in texts_on(author.window)), timeout=SLOW)
    assert not author.project.is_unsaved


def test_a_large_folder_shows_progress_and_typing_goes_on(open_window, qtbot, choose_file, tmp_path):
    files = {f"part{at // 100}/file{at}.py": f"def work{at}():\n    pass\n" for at in range(5000)}
    write_files(tmp_path / "big", files | {"z/tools.py": 'Tool(name="a", description="Does.")'})
    author = open_window(project_of(Catalogue([source_of("tools", definition("a", "Does."))])))
    assert not link(author).isVisible()
    choose_file(tmp_path / "big")
    author.menu("File", "Source", "Choose Its Code Folder")
    shown = set()
    while len(shown) < 4:
        assert link(author).text().startswith("Searching the code… ")
        shown.add(link(author).text())
        author.type(author.prompt, "k", at="end")
        qtbot.wait(20)
    assert set(author.project.prompt) == {"k"}
    author.window.context.tasks.cancel(CodePlaces)
    assert link(author).text() == "Search the code"
    author.click(link(author))
    qtbot.waitUntil(lambda: link(author).text() == "z/tools.py:1", timeout=SLOW)


def test_ci_starts_beside_the_code_and_leads_to_a_connection_that_works_there(author, code, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda _parent, _title, start, _kinds: (start, ""))
    author.menu("File", "Set Up CI")
    author.answer("Save…")
    assert author.project.path == code.with_name("bees.toolsift")
    author.type(author.window.findChild(CiDialog).set_up, "make")
    author.click(author.window.findChild(CiDialog).reconnect)
    connection = author.window.findChild(ServerDialog)
    assert connection.folder.text() == str(code.parent)
    author.click(connection.action)
    (again,) = (each for each in author.window.findChildren(CiDialog) if each.isVisible())
    assert "outside the repository" not in again.cautions.text()
    assert again.set_up.text == "make"


def test_an_edit_that_is_made_by_hand_is_confirmed_too(author, qtbot, code):
    dialog = ship(author, qtbot, list_hives="Shows hives.", weigh="Weighs.")
    apply(author, qtbot, dialog)
    code.write_text(code.read_text().replace("str(2)", '"Weighs."'))
    author.click(dialog.check_again)
    qtbot.waitUntil(lambda: dialog.outcome.banner.text().endswith("now says what was drafted."), timeout=SLOW)
    assert not author.project.contents.drafts
    assert not dialog.edits.rows
