from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.support import catalogue_of
from toolsift.ui.hosts.dialog import MyHostsDialog

TOOLS = catalogue_of(send_email="Sends an email.", post_note="Can send a note.")


def test_compare_starts_with_a_few_hosts_and_then_with_mine_and_all_of_them_fit(open_window, qtbot):
    author = open_window(TOOLS, "send email")
    view = author.window.compare
    author.window.resize(1280, 720)
    author.window.show_view(view)

    def hosts():
        qtbot.waitUntil(lambda: not view.job.is_busy)
        return list(author.rows(view.grid)[0])[2:]

    assert hosts() == ["Verb gate", "Claude-Code", "Codex", "OpenClaw", "opencode", "Hermes"]
    author.click(view.columns.choose)
    dialog = author.window.findChild(MyHostsDialog)
    dialog.hosts.setCurrentItem(dialog.item_of("codex"))
    QTest.keyClick(dialog.hosts, Qt.Key.Key_Space)
    author.click(dialog.action)
    assert (hosts(), view.columns.choose.isVisible()) == (["Codex"], False)

    author.click(view.columns.all_hosts)
    assert len(hosts()) >= 16
    assert view.grid.horizontalHeader().length() <= view.grid.viewport().width()
