"""Brings sources into the session. One that fails is reported, and changes nothing."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog, QWidget

from toolsift.catalogue.loading import load_file
from toolsift.catalogue.source import Source
from toolsift.errors import ToolsiftError
from toolsift.samples import Sample, sample_at
from toolsift.ui.session import Session
from toolsift.ui.settings import Settings
from toolsift.ui.widgets.notice import Notice


class Opening(QObject):
    def __init__(self, window: QWidget, session: Session, settings: Settings, notice: Notice) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._settings = settings
        self._notice = notice

    def choose_files(self) -> None:
        folder = self._settings.text("folder")
        names, _ = QFileDialog.getOpenFileNames(self._window, "Open Catalogues", folder)
        self.open_paths([Path(name) for name in names])

    def open_paths(self, paths: Sequence[Path]) -> None:
        sources, failures = [], []
        for path in paths:
            try:
                sources += load_file(path)
            except ToolsiftError as error:
                failures.append(str(error))
            else:
                self._settings.keep_recent("recent", str(path.absolute()))
                self._settings.keep("folder", str(path.absolute().parent))
        if sources:
            self.add(sources)
        if failures:
            self._notice.fail("\n".join(failures))

    def open_sample(self, sample: Sample) -> None:
        self.add(load_file(sample.path))
        self._session.set_prompt(sample.prompts[0].text)

    def add(self, sources: Sequence[Source]) -> None:
        """A sample that is only being looked at makes way, and so does its prompt."""
        session, workspace = self._session, self._session.workspace
        drafted = {draft.key.source for draft in workspace.drafts}
        prompt = session.prompt
        for source in workspace.sources:
            if (sample := sample_at(source.location)) and source.name not in drafted:
                workspace = workspace.without_source(source.name)
                prompt = "" if any(prompt == each.text for each in sample.prompts) else prompt
        try:
            session.change("Open", workspace.with_sources_added(sources))
        except ToolsiftError as error:
            self._notice.fail(error)
            return
        self._notice.hide()
        session.set_prompt(prompt)
