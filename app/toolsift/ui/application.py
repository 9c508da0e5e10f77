"""Starts Qt, builds the window, and shows in it what the command line asked for."""

import contextlib
import gc
import signal
import socket
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QSettings, QSocketNotifier
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from toolsift import __version__
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.samples import samples
from toolsift.catalogue.source import Server
from toolsift.project.launch import Launch
from toolsift.project.workspace import Workspace
from toolsift.text.wording import plural
from toolsift.ui.error_boundary import error_boundary
from toolsift.ui.help import show_guide
from toolsift.ui.menu_bar import add_menus
from toolsift.ui.settings import Settings
from toolsift.ui.window import MainWindow

# A catalogue is millions of objects and no cycles. Walking them as often as Python would stalls typing.
_COLLECTOR_THRESHOLDS = (5_000, 5, 2_000)


@contextlib.contextmanager
def on_stop_signal(stop: Callable[[int], None]) -> Iterator[None]:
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


def create_window(launch: Launch, settings: Settings) -> MainWindow:
    window = MainWindow(launch, settings)
    add_menus(window)
    _start(window, launch)
    return window


def _start(window: MainWindow, launch: Launch) -> None:
    session, was_damaged = window.session, window.settings.is_damaged
    window.sources.connections.timeout = launch.timeout
    if launch.opened:
        window.projects.show(launch.opened)
        window.projects.offer_recovery()
    elif launch.catalogue is not None:
        _open_catalogue(window, launch, launch.catalogue)
        window.projects.offer_recovery()
    elif not window.projects.resume():
        failure = window.notice.text()
        window.sources.opening.open_sample(samples()[0])
        session.history.clear()
        window.notice.setVisible(bool(failure))
        if not (failure or window.settings.text("guided")):
            window.settings.keep("guided", "yes")
            show_guide(window.notice)
    if launch.profile is not None and launch.profile != session.host:
        session.set_host(launch.profile)
    if launch.top is not None:
        session.depart("top", launch.top)
    if launch.prompt is not None:
        session.set_prompt(launch.prompt)
    if was_damaged:
        window.notice.say("The settings file was damaged, so some preferences are back at their defaults.", "warning")
    if launch.failure:
        window.notice.fail(launch.failure)
    window.prompt_bar.prompt.setFocus()


def _open_catalogue(window: MainWindow, launch: Launch, catalogue: DraftedCatalogue) -> None:
    connections = window.sources.connections
    window.session.start(Workspace(catalogue.base.sources, drafts=catalogue.drafts))
    window.saving.mark_edits_saved(launch.edits_file)
    for source in catalogue.base.sources:
        if source.is_unlisted and isinstance(source.address, Server):
            connections.agree_and_connect(source.address)
    if launch.offered:
        window.notice.say(f"{plural(len(launch.offered), 'server')} in the configuration: not started.")
        window.notice.offer("Pick Servers…", partial(connections.offer, launch.offered))
    elif catalogue.base.skipped:
        window.notice.say("\n".join(problem.message for problem in catalogue.base.skipped), "warning")


def application() -> QApplication:
    running = QApplication.instance()
    app = running if isinstance(running, QApplication) else QApplication(["toolsift"])
    app.setApplicationName("Toolsift")
    app.setDesktopFileName("toolsift")
    app.setApplicationVersion(__version__)
    # The one style that follows the palette on every platform.
    app.setStyle("Fusion")
    return app


class _FinderOpens(QObject):
    """The Finder sends a file as an event, where other systems pass an argument."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._opening = window.sources.opening

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._opening.open_paths([Path(event.file())])
            return True
        return False


def _try_window(launch: Launch) -> int:
    with tempfile.TemporaryDirectory() as folder:
        window = create_window(launch, Settings(QSettings(f"{folder}/settings.ini", QSettings.Format.IniFormat)))
        window.show()
        QApplication.processEvents()
        is_sound = window.explorer.table.model.rowCount() and not window.windowIcon().pixmap(32).isNull()
        window.close_without_asking()
    return 0 if is_sound else 1


def open_window(launch: Launch) -> int:
    gc.set_threshold(*_COLLECTOR_THRESHOLDS)
    app = application()
    if launch.is_trial:
        return _try_window(launch)
    window = create_window(launch, Settings.of_user())
    window.show()
    if sys.platform == "darwin":
        app.installEventFilter(_FinderOpens(window))

    def stop(number: int) -> None:
        # Nobody is there to be asked, so unsaved work is left for the next launch to recover.
        window.projects.keep_copy()
        window.context.tasks.shut_down()
        app.exit(128 + number)

    with on_stop_signal(stop), error_boundary(window.notice, window.projects.keep_copy):
        return app.exec()
