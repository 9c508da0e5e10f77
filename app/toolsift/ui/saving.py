"""Saves and loads drafts, and knows whether closing would lose any."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.edits import edits_document, load_edits, save_edits
from toolsift.errors import ToolsiftError
from toolsift.ui.session import Session
from toolsift.ui.widgets.notice import Notice
from toolsift.ui.widgets.questions import ask
from toolsift.wording import plural

_KINDS = "Edits (*.json);;All files (*)"


class Saving(QObject):
    saved = Signal()

    def __init__(self, window: QWidget, session: Session, notice: Notice) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._notice = notice
        self.mark_saved(None)

    def mark_saved(self, path: Path | None) -> None:
        self.path = path
        self._saved = edits_document(self._session.workspace.drafts)
        self.saved.emit()

    def has_unsaved(self) -> bool:
        drafts = self._session.workspace.drafts
        return bool(drafts) and (len(drafts) != len(self._saved["edits"]) or edits_document(drafts) != self._saved)

    def save(self) -> bool:
        return self.save_to(self.path) if self.path else self.save_as()

    def save_as(self) -> bool:
        name, _ = QFileDialog.getSaveFileName(self._window, "Save Drafts", str(self.path or "edits.json"), _KINDS)
        return bool(name) and self.save_to(Path(name))

    def save_to(self, path: Path) -> bool:
        drafts = self._session.workspace.drafts
        try:
            if any(path.resolve() == Path(source.location).resolve() for source in self._session.workspace.sources):
                raise ToolsiftError(f"{path} is an open catalogue. Save the drafts to a file of their own.")
            save_edits(path, drafts)
        except ToolsiftError as error:
            self._notice.fail(error)
            return False
        self.mark_saved(path)
        self._notice.say(f"Saved {plural(len(drafts), 'draft')} to {path}.")
        return True

    def choose_edits(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self._window, "Load Drafts", str(self.path or ""), _KINDS)
        if name:
            self.load(Path(name))

    def load(self, path: Path) -> None:
        workspace = self._session.workspace
        try:
            drafts = load_edits(path, DraftedCatalogue(Catalogue(workspace.sources), workspace.drafts))
        except ToolsiftError as error:
            self._notice.fail(error)
            return
        self._session.change("Load Drafts", workspace.with_drafts(drafts))
        self._notice.hide()
        if not workspace.drafts:
            self.mark_saved(path)

    def ask_to_save(self, then: Callable[[], object]) -> None:
        def save_first() -> None:
            if self.save():
                then()

        drafts = plural(len(self._session.workspace.drafts), "draft")
        detail = "If you do not, they are lost."
        ask(self._window, f"Save your {drafts} first?", detail, ("Save", save_first), ("Discard", then))
