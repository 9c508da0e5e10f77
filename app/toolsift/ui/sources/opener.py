"""Adds files and pasted text to the project. One that fails is reported, and changes nothing."""

import logging
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog

from toolsift.catalogue.file_loading import LoadResult
from toolsift.catalogue.loading import load_path, load_text
from toolsift.catalogue.samples import Sample
from toolsift.catalogue.snapshot import snapshot_text
from toolsift.catalogue.source import Source
from toolsift.errors import ToolsiftError
from toolsift.io.files import as_file_name
from toolsift.project.arguments import is_url
from toolsift.project.format import is_project
from toolsift.project.samples import opened_sample
from toolsift.text.wording import joined, plural
from toolsift.ui.context import WindowContext
from toolsift.ui.tasks import in_thread

log = logging.getLogger(__name__)


class SourceOpener(QObject):
    """Reads sources in a worker thread and adds them. Servers and projects are passed on by signals."""

    # With the list of servers that a client's configuration names.
    servers_found = Signal(object)
    url_pasted = Signal(str)
    # With its Path.
    project_found = Signal(object)
    # With what to call once the window has a project of the author's own.
    sample_in_the_way = Signal(object)

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context.window)
        self._context = context

    def choose_files(self) -> None:
        names, _ = QFileDialog.getOpenFileNames(self._context.window, "Open", self._context.settings.text("folder"))
        self.open_paths([Path(name) for name in names])

    def choose_folder(self) -> None:
        name = QFileDialog.getExistingDirectory(self._context.window, "Open", self._context.settings.text("folder"))
        if name:
            self.open_paths([Path(name)])

    def open_paths(self, paths: Sequence[Path]) -> None:
        if len(paths) == 1 and is_project(paths[0]):
            self.project_found.emit(paths[0])
        elif paths:
            status = f"Opening {joined((path.name for path in paths), most=2)}"
            self._context.tasks.start(tuple(paths), status, self._read_paths(paths), self._context.notice.fail)

    async def _read_paths(self, paths: Sequence[Path]) -> None:
        loaded = LoadResult()
        failures = []
        for path in paths:
            try:
                loaded.extend(await in_thread(load_path, path))
            except ToolsiftError as error:
                failures.append(str(error))
            else:
                self._context.settings.keep_recent("recent", str(path.absolute()))
                self._context.settings.keep("folder", str(path.absolute().parent))
        log.debug("Read %d paths, of which %d failed", len(paths), len(failures))
        self.take(loaded)
        if failures:
            self._context.notice.fail("\n".join(failures))

    def paste(self) -> None:
        self.open_data(QGuiApplication.clipboard().mimeData() or QMimeData())

    def open_data(self, data: QMimeData) -> None:
        """Whatever was pasted or dropped: files, a server's URL, or the tools themselves."""
        paths = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
        text = data.text()
        if paths:
            self.open_paths(paths)
        elif is_url(text.strip()) and len(text.split()) == 1:
            self.url_pasted.emit(text.strip())
        else:
            self.open_text(text)

    def open_text(self, text: str) -> None:
        self._context.tasks.start(object(), "Reading the text", self._read_text(text), self._context.notice.fail)

    async def _read_text(self, text: str) -> None:
        self.take(await in_thread(load_text, text, "pasted", "the pasted text"))

    def open_sample(self, sample: Sample) -> None:
        self._context.open_apart(opened_sample(sample))

    def in_own_project(self, then: Callable[[], object]) -> None:
        """Call `then` once no sample is on show, since the author's tools never join one."""
        if self._context.project.is_sample:
            self.sample_in_the_way.emit(then)
        else:
            then()

    def take(self, loaded: LoadResult) -> None:
        if loaded.sources:
            self.in_own_project(partial(self._take, loaded))
        else:
            self._take(loaded)

    def _take(self, loaded: LoadResult) -> None:
        for path in loaded.other_files:
            self._context.project.guard.add_input(path, "a client’s configuration")
        if loaded.sources:
            self.add(loaded.sources)
        if loaded.skipped:
            self._context.notice.say("\n".join(problem.message for problem in loaded.skipped), "warning")
        if loaded.servers:
            self.servers_found.emit(loaded.servers)

    def add(self, sources: Sequence[Source]) -> None:
        project = self._context.project
        earlier = project.contents.neighbours
        if not self._context.attempt(partial(project.add_sources, sources)):
            return
        self._context.notice.hide()
        if added := project.contents.neighbours - earlier:
            message = f"Added {joined(sorted(added), most=4)} to the neighbours, which compete with your tools."
            self._context.notice.say(message, offer=("Mark as Mine", partial(self._claim, added)))

    def _claim(self, names: frozenset[str]) -> None:
        project = self._context.project
        project.change("Change My Tools", project.contents.with_neighbours(project.contents.neighbours - names))

    def export(self, source: Source) -> None:
        """As it was loaded, without drafts."""

        def write(path: Path) -> None:
            done = f"Wrote {plural(len(source.tools), 'tool')} to {path}."
            self._context.save_text(path, partial(snapshot_text, [source]), "", done)

        suggested = f"{as_file_name(source.name)}.json"
        self._context.ask_where_to_save("Export Tools", suggested, "JSON (*.json);;All files (*)", write)
