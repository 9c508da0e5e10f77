import os
import subprocess
import sys
import textwrap

from tests.support import catalogue_of, project_of
from toolsift.project.project import Project

TOOLS = catalogue_of(pay="Pays.", ping="Pings.")
TYPES_AND_IS_KILLED = """
    import os, signal
    from PySide6.QtTest import QTest
    from toolsift.project.opening import LaunchOptions
    import sys
    from PySide6.QtCore import QSettings
    from toolsift.ui.application import application, create_window
    from toolsift.ui.settings import Settings
    from toolsift.ui.window import MainWindow

    application()
    window = create_window(LaunchOptions(), Settings(QSettings(sys.argv[1], QSettings.Format.IniFormat)))
    QTest.keyClicks(window.explorer.editor.description.draft, "Not saved. ")
    for _ in range(20):
        QTest.keyClicks(window.explorer.editor.description.draft, "x")
        QTest.qWait(100)
    os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
"""


def drafted(project):
    return [draft.tool.description for draft in Project.open(project).contents.drafts]


def test_work_is_back_after_the_process_is_killed_while_typing(open_window, tmp_path):
    command = [sys.executable, "-c", textwrap.dedent(TYPES_AND_IS_KILLED), str(tmp_path / "killed.ini")]
    assert subprocess.run(command, env=os.environ).returncode
    author = open_window()
    assert "Your unsaved work is back" in author.notice
    author.pick("MAIL_FETCH_EMAILS")
    assert author.draft.toPlainText().startswith("Not saved. ")
    assert author.window.isWindowModified()
    author.window.close_without_asking()
    assert not open_window().project.contents.drafts


def test_two_windows_never_overwrite_each_other_unasked(open_window, choose_file, tmp_path):
    project, first = tmp_path / "work.toolsift", open_window(TOOLS)
    choose_file(project)
    first.menu("File", "Save Project")
    second = open_window()
    second.type(second.draft, "Second.")
    second.menu("File", "Save Project")

    first.type(first.draft, "First.")
    first.menu("File", "Save Project")
    first.answer("Cancel")
    assert drafted(project) == ["Second."]
    first.menu("File", "Save Project")
    first.answer("Overwrite")
    assert drafted(project) == ["First."]


def test_a_newer_project_is_refused_and_changes_nothing(open_window, choose_file, tmp_path):
    project, author = tmp_path / "work.toolsift", open_window(TOOLS)
    choose_file(project)
    author.menu("File", "Save Project")
    author.menu("File", "New Project")
    newer = project.read_text().replace(": 2,", ": 99,", 1)
    project.write_text(newer)
    author.menu("File", "Open…")
    author.settle()
    assert "99" in author.notice
    assert (project.read_text(), author.project.path) == (newer, None)


def test_what_is_typed_while_a_project_opens_is_not_lost_unasked(open_window, tmp_path):
    project_of(catalogue_of(other="Another.")).save(tmp_path / "other.toolsift")
    author = open_window(TOOLS)
    author.window.projects.open(tmp_path / "other.toolsift")
    author.draft.insertPlainText("Typed meanwhile. ")
    author.settle()
    assert (author.names(), author.question().text().splitlines()[0]) == (["pay", "ping"], "Save your work first?")
    author.answer("Discard")
    author.settle()
    assert author.names() == ["other"]
