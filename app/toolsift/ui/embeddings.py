"""Gets the embedding model with the user's consent, and keeps its work off the window's thread."""

import threading
from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from toolsift.errors import ToolsiftError
from toolsift.ranking.profile import Profile
from toolsift.ranking.semantic.availability import HOW_TO_GET_EXTRA, describe_download, download, has_extra
from toolsift.ui.context import WindowContext
from toolsift.ui.tasks import in_thread
from toolsift.ui.widgets.dialogs import ask


class _DownloadCancelled(ToolsiftError):
    """Ends a download from inside its progress callback."""


class EmbeddingWorker(QObject):
    """Offers the download of a model, and empties the session's embedding queue on a thread."""

    # Crosses from other threads.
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

    def _offer(self, host: Profile) -> None:
        if has_extra():
            question = f"{host.id} needs an embedding model, which is downloaded once."
            ask(
                self._context.window,
                question,
                describe_download(host),
                ("Download", partial(self._start_download, host)),
            )
        else:
            self._context.notice.say(HOW_TO_GET_EXTRA, "warning")

    def _start_download(self, host: Profile) -> None:
        self._context.tasks.start("download", "Downloading the model", self._download(host), self._context.notice.fail)

    async def _download(self, host: Profile) -> None:
        stop = threading.Event()

        def progress(share: float) -> None:
            if stop.is_set():
                raise _DownloadCancelled("The download was cancelled.")
            self._progressed.emit("download", f"Downloading the model: {share:.0%}")

        try:
            await in_thread(download, host, progress)
        finally:
            stop.set()
        project = self._context.project
        if host != project.hosts.chosen:
            project.set_host(host)
        project.take_new_embeddings()

    def _catch_up(self) -> None:
        if not self._is_paused and "embedding" not in self._context.tasks.subjects and self._queue.is_behind:
            self._context.tasks.start("embedding", "", self._embed(), self._context.notice.fail)

    async def _embed(self) -> None:
        stop = threading.Event()

        def progress(share: float) -> None:
            if share < 1 and not stop.is_set():
                self._progressed.emit("embedding", f"Embedding the tools: {share:.0%}. Ranks are provisional.")

        try:
            while self._queue.is_behind:
                await in_thread(self._queue.catch_up, progress, stop)
                self._context.project.take_new_embeddings()
        except BaseException:
            self._is_paused = True
            raise
        finally:
            stop.set()
        # For anything that was wanted in the moment before this task is taken off the list.
        QTimer.singleShot(20, self, self._catch_up)

    def _report(self, subject: str, status: str) -> None:
        self._context.tasks.report(subject, status)
