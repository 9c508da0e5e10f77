"""Things that go wrong around the window. None may lose work, and each says what happened."""

import gc
import os
import threading
import weakref
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from tests.live.scripted import HANG, plan_for, scripted_model, well_behaved
from tests.support import catalogue_of, definition, write_json
from toolsift.catalogue.file_loading import load_file
from toolsift.catalogue.loading import load_catalogue
from toolsift.live.folder import load_folder
from toolsift.ui import error_boundary
from toolsift.ui.watcher import FileWatcher

TOOLS = catalogue_of(pay="Pays.", ping="Pings.")


def recovery_files():
    return [path for path in Path(os.environ["XDG_STATE_HOME"]).rglob("*") if path.is_file() and path.suffix != ".log"]


def test_an_unexpected_exception_keeps_the_drafts_and_logs_no_secret(open_window, qtbot, monkeypatch, tmp_path):
    # On macOS, no variable moves the folder of logs.
    monkeypatch.setattr(error_boundary, "log_path", lambda: tmp_path / "errors.log")
    author = open_window(TOOLS)
    author.type(author.draft, "Unsaved words.")

    def fail():
        raise KeyError("sk-" + "0123456789abcdef")

    with error_boundary.error_boundary(author.window.context.notice.fail, author.window.projects.keep_copy):
        QTimer.singleShot(0, fail)
        qtbot.waitUntil(lambda: "(KeyError). Your work is safe" in author.notice)
    log = error_boundary.log_path().read_text()
    assert "in fail" in log
    assert "0123456789" not in log + author.notice
    assert any("Unsaved words." in path.read_text() for path in recovery_files())


def test_damaged_settings_are_said_and_survived(open_window, tmp_path):
    (tmp_path / "settings.ini").write_bytes(b"[layout\nwindow=@ByteArray(\\xff)\n\x00\xfe junk\n[General]\nrecent={")
    author = open_window(TOOLS)
    assert "settings file was damaged" in author.notice
    assert author.names() == ["pay", "ping"]


def test_a_damaged_recovery_file_is_reported_and_left_alone(open_window, monkeypatch):
    first = open_window(TOOLS)
    first.type(first.draft, "Unsaved words.")
    first.window.projects.keep_copy()
    (copy,) = recovery_files()
    half = copy.read_bytes()[:-200]
    first.window.close_without_asking()
    # As if a process that is long gone had left it.
    left = copy.with_name(copy.name.replace(str(os.getpid()), "999999999", 1))
    left.write_bytes(half)

    author = open_window()
    assert author.notice.startswith("Unsaved work could not be recovered")
    assert left.read_bytes() == half


def test_quitting_during_a_load_is_quiet(open_window, tmp_path):
    author = open_window(TOOLS)
    path = write_json(tmp_path / "many.json", [definition(f"tool_{at}") for at in range(5000)])
    author.window.sources.opener.open_paths([path])
    assert author.window.close()
    QApplication.processEvents()
    assert (author.window.context.tasks.subjects, len(author.project.catalogue)) == ([], 2)


def test_quitting_during_a_live_run_asks_and_keeps_what_finished(open_window, qtbot, tmp_path):
    author = open_window(TOOLS)
    with scripted_model() as server:
        server.script = lambda request: HANG if author.window.live.transcripts else well_behaved(request)
        author.window.live._start(plan_for(server, tmp_path / "run", concurrency=1))
        qtbot.waitUntil(lambda: bool(author.window.live.transcripts), timeout=30_000)
        author.window.close()
        author.answer("Stop and Quit")
    assert not author.window.isVisible()
    assert len(load_folder(tmp_path / "run").transcripts) == len(author.window.live.transcripts)


def test_edits_and_reloads_leave_no_old_catalogue_or_thread_behind(open_window, qtbot, tmp_path):
    path = write_json(tmp_path / "t.json", [definition("pay", "Pays."), definition("ping", "Pings.")])
    author, versions, threads = open_window(load_catalogue([path]), "pay"), [], threading.active_count()
    for turn in range(20):
        author.type(author.draft, f"Words {turn}.")
        versions.append(weakref.ref(author.project.contents.sources[0]))
        author.project.add_sources(load_file(path).sources)
    # The watchers' timers never stop, and hold nothing.
    timers = [each for each in author.window.findChildren(QTimer) if not isinstance(each.parent(), FileWatcher)]
    qtbot.waitUntil(lambda: not any(timer.isActive() for timer in timers))
    gc.collect()
    assert sum(version() is not None for version in versions) <= 1
    assert threading.active_count() <= threads
