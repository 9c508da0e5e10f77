"""Gets the embedding model with the user's consent, and keeps its work off the window's thread."""

import logging
import threading
from functools import partial
from time import perf_counter

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from toolsift.errors import ToolsiftError
from toolsift.hosts.host import Host
from toolsift.ranking.semantic.availability import HOW_TO_GET_EXTRA, describe_download, download, has_extra
from toolsift.ui.context import WindowContext
from toolsift.ui.tasks import in_thread
from toolsift.ui.widgets.dialogs import ask

log = logging.getLogger(__name__)


class _DownloadCancelled(ToolsiftError):
    """Ends a download from inside its progress callback."""


class EmbeddingWorker(QObject):
    """Offers the download of a model, and empties the session's embedding queue on a thread."""

    # With a task's subject and its status. A signal, since it is sent from other threads.
    _progressed = Signal(str, str)

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context.window)
        self._context = context
        # After a cancel or a failure, nothing starts again until another host is chosen.
        self._is_paused = False
        self._queue = context.session.embedding_queue
        context.session.embeddings_wanted.connect(self._catch_up, Qt.ConnectionType.QueuedConnection)
        self._progressed.connect(self._report)
        context.model_wanted.connect(self._offer)
        context.session.host_changed.connect(self._resume)

    def close(self) -> None:
        self._is_paused = True

    def _resume(self) -> None:
        self._is_paused = False

    def _offer(self, host: Host) -> None:
        if not has_extra():
            self._context.notice.say(HOW_TO_GET_EXTRA, "warning")
            return
        question = f"{host.title} needs an embedding model, which is downloaded once."
        accept = ("Download", partial(self._start_download, host))
        ask(self._context.window, question, describe_download(host.profile), accept)

    def _start_download(self, host: Host) -> None:
        self._context.tasks.start("download", "Downloading the model", self._download(host), self._context.notice.fail)

    async def _download(self, host: Host) -> None:
        stop = threading.Event()

        def progress(share: float) -> None:
            if stop.is_set():
                raise _DownloadCancelled("The download was cancelled.")
            self._progressed.emit("download", f"Downloading the model: {share:.0%}")

        try:
            await in_thread(download, host.profile, progress)
        finally:
            stop.set()
        project = self._context.project
        if host != project.hosts.viewed:
            project.view_host(host)
        project.take_new_embeddings()

    def _catch_up(self) -> None:
        tasks = self._context.tasks
        if self._is_paused or "embedding" in tasks.subjects:
            return
        if self._queue.is_behind:
            tasks.start("embedding", "", self._embed(), self._context.notice.fail)

    async def _embed(self) -> None:
        stop = threading.Event()

        def progress(share: float) -> None:
            if share < 1 and not stop.is_set():
                self._progressed.emit("embedding", f"Embedding the tools: {share:.0%}. Ranks are provisional.")

        try:
            while self._queue.is_behind:
                started = perf_counter()
                await in_thread(self._queue.catch_up, progress, stop)
                log.debug("Emptied the embedding queue in %.2f s", perf_counter() - started)
                self._context.project.take_new_embeddings()
        except BaseException as error:
            log.info("Embedding is paused after %s", type(error).__name__)
            self._is_paused = True
            raise
        finally:
            stop.set()
        # For anything that was wanted in the moment before this task is taken off the list.
        QTimer.singleShot(20, self, self._catch_up)

    def _report(self, subject: str, status: str) -> None:
        self._context.tasks.report(subject, status)
