"""The longest that the window keeps the author waiting, for each thing that they can do with 11,868 tools.

It runs in a process of its own, so that the modules that an action imports count against it.
"""

import json
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from PySide6.QtCore import QEventLoop, QSettings, Qt, QTimer
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QTabBar

from tests.author import Author
from tests.benchmarks.measure import Row, clock, data_file, large_file, median_of, middle_pair, prompts
from tests.benchmarks.processes import python
from tests.benchmarks.quiet import silence_offscreen
from tests.benchmarks.reference import THREE_HOSTS, many_cases, reference_table
from toolsift.project.opening import LaunchOptions
from toolsift.project.project import Project
from toolsift.ranking.semantic.availability import is_ready
from toolsift.ui.application import application, create_window, tuned_interpreter
from toolsift.ui.import_hook import plain_imports
from toolsift.ui.settings import Settings
from toolsift.ui.sliced_job import SlicedJob
from toolsift.ui.window import MainWindow

_MOST_REPAINTS = 10
# Longer than any job waits before it starts.
_QUIET_SECONDS = 0.3
_EMBEDDING_MILLISECONDS = 12_000

Action = tuple[str, Callable[[], object]]


def _turns(window: MainWindow, action: Callable[[], object]) -> list[float]:
    """How long each turn of the event loop took, from the action until all the work that it started is done."""
    turns, loop, heartbeat = [], QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    last = busy_at = clock(), time.perf_counter()

    def beat() -> None:
        nonlocal last, busy_at
        now = clock(), time.perf_counter()
        # CPU time leaves out other programs, and wall time leaves out a worker on another core.
        turns.append(min(now[0] - last[0], now[1] - last[1]))
        if now[1] - busy_at[1] > _QUIET_SECONDS / 3:
            if window.context.tasks.subjects or any(job.is_busy for job in window.findChildren(SlicedJob)):
                busy_at = now
            elif now[1] - busy_at[1] > _QUIET_SECONDS:
                loop.quit()
        last = clock(), time.perf_counter()

    heartbeat.timeout.connect(beat)
    heartbeat.start()
    QTimer.singleShot(0, action)
    loop.exec()
    return turns


def _actions(window: MainWindow, folder: Path) -> Iterator[Action]:
    author = Author(window)
    originals = large_file(1), data_file("composio", "gmail.json")
    files = [shutil.copyfile(each, folder / each.name) for each in originals]
    QFileDialog.getSaveFileName = lambda _parent, _title, start, kinds="": (str(folder / Path(start).name), "")

    def close_dialogs() -> None:
        for each in QApplication.topLevelWidgets():
            if each is not window and each.parent() is not None:
                each.close()

    def opened(what: str, *menu: str) -> Iterator[Action]:
        yield what, partial(author.menu, *menu)
        yield what, close_dialogs

    yield "opening a file", partial(window.sources.opener.open_paths, files)
    project = author.project
    assert len(project.catalogue) > 11_868
    yield "the first prompt", partial(author.prompt.setPlainText, prompts()[0])
    yield "the filter", partial(author.filter.setText, "issue")
    yield "the filter", author.filter.clear
    for column in (*range(author.table.model().columnCount()), -1):
        yield "sorting", partial(author.table.sortByColumn, column, Qt.SortOrder.AscendingOrder)
    for host in project.hosts.by_id.values():
        if host.has_ranker and not host.profile.meaning:
            yield "changing the host", partial(window.context.view_host, host)
    yield "choosing my hosts", partial(project.set_my_hosts, [project.find_host(each) for each in THREE_HOSTS])
    yield "a what-if setting", partial(project.override, "top", 20)
    yield "a what-if setting", project.reset_overrides
    yield "adding 1,000 cases", partial(window.cases.add, many_cases(project))
    yield "a search", partial(window.prompt_bar.searches.edits[0].setPlainText, "list open issues")
    yield "starring a tool", partial(project.set_star, project.catalogue.key(40))
    yield "a draft", partial(author.draft.insertPlainText, "Lists the open issues. ")
    for title, _, _ in window.entries:
        yield f"showing {title}", partial(window.show_titled, title)
        for tabs in window.view.findChildren(QTabBar):
            for at in (*range(1, tabs.count()), 0):
                yield f"showing {title}", partial(tabs.setCurrentIndex, at)
    yield "showing Compare", partial(window.show_view, window.compare)
    yield "showing Compare", window.compare.columns.all_hosts.click
    yield "showing Explore", window.show_explorer
    yield "changing the appearance", partial(window.context.appearance.choose, "dark")
    yield from opened("finding a command or tool", "View", "Find a")
    yield from opened("the My Hosts dialog", "Suite", "My Hosts")
    yield from opened("setting up a live run", "Suite", "Run on a Model")
    yield "showing Explore", window.show_explorer
    yield from opened("the Connect dialog", "File", "Connect")
    yield from opened("the manual", "Help", "Help for")
    yield from opened("presenting", "Review", "Present")
    yield (
        "leaving out a source",
        partial(project.change, "Leave Out", project.contents.with_source_included("gmail", False)),
    )
    yield "undoing that", project.undo
    yield "writing a report", window.write_report
    yield "saving the project", window.saving.save
    yield "shipping and reloading", window.ship
    (dialog,) = (each for each in window.findChildren(QDialog) if each.isVisible())
    yield "shipping and reloading", dialog.action.click
    assert not project.contents.drafts
    yield "opening the project", window.saving.save
    yield "opening the project", partial(window.projects.open, project.path)
    assert author.project is not project
    hybrid = author.project.find_host("hybrid")
    if is_ready(hybrid.profile):
        # Embedding them all would take minutes, and its first seconds are like the rest.
        QTimer.singleShot(_EMBEDDING_MILLISECONDS, partial(author.prompt.setPlainText, prompts()[1]))
        QTimer.singleShot(_EMBEDDING_MILLISECONDS + 4000, partial(window.context.tasks.cancel, "embedding"))
        yield "changing to Hybrid, and a prompt while it embeds", partial(window.context.view_host, hybrid)


def main() -> None:
    silence_offscreen()
    application()
    reference = reference_table()
    with tuned_interpreter(), tempfile.TemporaryDirectory() as folder:
        settings = Settings(QSettings(f"{folder}/settings.ini", QSettings.Format.IniFormat))
        window = create_window(LaunchOptions(Project()), settings)
        window.resize(1280, 720)
        window.show()
        QApplication.processEvents()
        for what, action in _actions(window, Path(folder)):
            longest = max(_turns(window, action))
            print(json.dumps([what, longest, median_of(reference.viewport().repaint, 3)]), flush=True)
        window.close_without_asking()


def _longest_of_each() -> dict[str, tuple[float, float]]:
    """For each action, its longest stall and the run's reference repaint."""
    lines = [json.loads(line) for line in python("-m", __name__).splitlines()]
    repaint = median(repaint for _, _, repaint in lines)
    return {action: (max(stall for what, stall, _ in lines if what == action), repaint) for action, _, _ in lines}


def run(size: int) -> Iterator[Row]:
    if size != 1:
        return
    # A longest stall is only one sample.
    runs = [_longest_of_each() for _ in range(3)]
    for action in runs[0]:
        longest, repaint = middle_pair(each[action] for each in runs)
        yield Row(f"the longest stall: {action}", longest, "reference repaint", repaint, times_as_long=_MOST_REPAINTS)


if __name__ == "__main__":
    with plain_imports():
        main()
