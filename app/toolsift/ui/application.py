"""Starts Qt, builds the window, and shows in it what the command line asked for."""

import contextlib
import gc
import os
import signal
import socket
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QLibraryInfo, QObject, QSettings, QSocketNotifier
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from toolsift import __version__
from toolsift.catalogue.samples import samples
from toolsift.catalogue.source import Server
from toolsift.errors import ToolsiftError
from toolsift.project.opening import LaunchOptions
from toolsift.project.project import Project
from toolsift.project.samples import opened_sample
from toolsift.runtime import garbage_collection
from toolsift.runtime.system_libraries import can_load, why_qt_failed
from toolsift.text.wording import plural
from toolsift.ui.context import WindowContext
from toolsift.ui.error_boundary import error_boundary
from toolsift.ui.menu_bar import add_menus
from toolsift.ui.samples import SampleShower
from toolsift.ui.settings import Settings
from toolsift.ui.window import MainWindow, open_windows

# How long the window waits for a worker thread to give up the GIL. A repaint asks for it hundreds of times,
# so Python's usual 5 ms would turn one of 7 ms into one of 400.
_SWITCH_SECONDS = 0.00005


@contextlib.contextmanager
def _on_stop_signal(stop: Callable[[int], None]) -> Iterator[None]:
    """Python runs a handler only when it next runs at all, so the signal also wakes Qt through a socket."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    reader, writer = socket.socketpair()
    with reader, writer:
        writer.setblocking(False)
        notifier = QSocketNotifier(reader.fileno(), QSocketNotifier.Type.Read)
        numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]

        def take() -> None:
            if (number := reader.recv(1)[0]) in numbers:
                stop(number)

        notifier.activated.connect(take)
        earlier_socket = signal.set_wakeup_fd(writer.fileno())
        earlier = {number: signal.signal(number, lambda *_: None) for number in numbers}
        try:
            yield
        finally:
            notifier.setEnabled(False)
            signal.set_wakeup_fd(earlier_socket)
            for number, handler in earlier.items():
                signal.signal(number, handler)


def _empty_window(settings: Settings) -> MainWindow:
    window = MainWindow(settings)
    add_menus(window)
    SampleShower(window, partial(_empty_window, settings))
    return window


def create_window(launch: LaunchOptions, settings: Settings) -> MainWindow:
    was_damaged = settings.is_damaged
    window = _empty_window(settings)
    window.sources.connections.timeout = launch.timeout
    if launch.project:
        _show_named_sources(window, launch, launch.project)
    else:
        if not window.projects.resume():
            _show_first_page(window)
        window.projects.offer_recovery(only_outdated=True)
    _apply_flags(window.context, launch)
    notice = window.context.notice
    if was_damaged:
        notice.say("The settings file was damaged, so some preferences are back at their defaults.", "warning")
    if launch.failure:
        notice.fail(launch.failure)
    window.prompt_bar.prompt.setFocus()
    window.indexes.start()
    return window


def _show_named_sources(window: MainWindow, launch: LaunchOptions, project: Project) -> None:
    connections, notice = window.sources.connections, window.context.notice
    window.projects.show(project)
    for source in window.context.project.contents.sources:
        # The command line has listed it already, so the user has asked for it.
        if isinstance(source.address, Server) and source.listed_at and not source.is_snapshot:
            connections.agree(source.address)
    for server in launch.to_connect:
        connections.agree_and_connect(server)
    if launch.offered:
        message = f"{plural(len(launch.offered), 'server')} in the configuration: not started."
        message = "\n".join([message, *(problem.message for problem in project.contents.skipped)])
        notice.say(message, offer=("Pick Servers…", partial(connections.offer, launch.offered)))
    elif project.contents.skipped:
        notice.say("\n".join(problem.message for problem in project.contents.skipped), "warning")
    window.projects.offer_recovery()


def _show_first_page(window: MainWindow) -> None:
    """The sample, until the author has opened something of their own. Then the start page, which lists that."""
    settings, notice = window.context.settings, window.context.notice
    if settings.texts("recent") and settings.text("start") != "sample":
        project = Project()
    else:
        project = opened_sample(samples()[0])
    # Why the last project did not open, if it did not.
    failure = notice.text()
    window.projects.show(project)
    notice.setVisible(bool(failure))


def _apply_flags(context: WindowContext, launch: LaunchOptions) -> None:
    project = context.project
    if launch.profile is not None:
        context.view_host(project.find_host(launch.profile))
    if launch.top is not None and project.hosts.viewed.has_ranker:
        project.override("top", launch.top)
    if launch.prompt is not None:
        project.set_prompt(launch.prompt)


def _require_x11_libraries() -> None:
    """Without one, Qt would abort the process, with a message that names at most a guess."""
    chosen = os.environ.get("QT_QPA_PLATFORM") or ("wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb")
    plugin = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath), "platforms", "libqxcb.so")
    if chosen == "xcb" and plugin.is_file() and not can_load(str(plugin)):
        raise ToolsiftError(why_qt_failed(f"{plugin} needs a library that is missing."))


def application() -> QApplication:
    running = QApplication.instance()
    if running is None and sys.platform == "linux":
        _require_x11_libraries()
    app = running if isinstance(running, QApplication) else QApplication(["toolsift"])
    app.setApplicationName("Toolsift")
    app.setDesktopFileName("toolsift")
    app.setApplicationVersion(__version__)
    # The one style that follows the palette on every platform.
    app.setStyle("Fusion")
    return app


class _FileOpenFilter(QObject):
    """The Finder sends a file as an event, where other systems pass an argument."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._opening = window.sources.opener
        # From a terminal, the arguments come as events too, and they are open already.
        self._arguments = {os.path.realpath(each) for each in sys.orig_argv}

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            if (path := os.path.realpath(event.file())) in self._arguments:
                self._arguments.remove(path)
            else:
                self._opening.open_paths([Path(event.file())])
            return True
        return False


def _self_test(launch: LaunchOptions) -> int:
    with tempfile.TemporaryDirectory() as folder:
        window = create_window(launch, Settings(QSettings(f"{folder}/settings.ini", QSettings.Format.IniFormat)))
        window.show()
        QApplication.processEvents()
        is_sound = window.explorer.table.model.rowCount() and not window.windowIcon().pixmap(32).isNull()
        window.close_without_asking()
    return 0 if is_sound else 1


@contextlib.contextmanager
def tuned_interpreter() -> Iterator[None]:
    """The collector and the threads, set so that neither holds up the window."""
    thresholds, interval = gc.get_threshold(), sys.getswitchinterval()
    garbage_collection.tune_for_window()
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        sys.setswitchinterval(interval)


@tuned_interpreter()
def open_window(launch: LaunchOptions) -> int:
    app = application()
    if launch.is_self_test:
        return _self_test(launch)
    window = create_window(launch, Settings.of_user())
    window.show()
    if sys.platform == "darwin":
        app.installEventFilter(_FileOpenFilter(window))

    def keep_work() -> bool:
        kept = [each.projects.keep_copy() for each in open_windows()]
        return all(kept)

    def tell(message: str) -> None:
        for each in open_windows():
            each.context.notice.fail(message)

    def stop(number: int) -> None:
        # Nobody is there to be asked, so unsaved work is left for the next launch to recover.
        keep_work()
        for each in open_windows():
            each.indexes.close()
            each.context.tasks.shut_down()
        app.exit(128 + number)

    with _on_stop_signal(stop), error_boundary(tell, keep_work):
        return app.exec()
