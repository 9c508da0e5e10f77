"""Saves the work as a project or as an edits file, and knows whether closing would lose any of it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.edits import edits_document, load_edits, save_edits
from toolsift.catalogue.samples import sample_at
from toolsift.catalogue.source import FileAddress
from toolsift.errors import ToolsiftError
from toolsift.project.file import save_project, stamp_of
from toolsift.project.workspace import Workspace
from toolsift.text.wording import plural
from toolsift.ui.context import WindowContext
from toolsift.ui.widgets.dialogs import ask

_EDITS = "Edits (*.json);;All files (*)"
Then = Callable[[], object] | None


def _authored(workspace: Workspace) -> tuple[object, ...]:
    """What only a project can hold. Each part is false until the author has put something in it."""
    reviewed = [(each.key, each.decision, each.note) for each in workspace.drafts if each.decision or each.note]
    return workspace.cases, workspace.notes, workspace.lint, reviewed


class Saving(QObject):
    saved = Signal()

    def __init__(self, context: WindowContext) -> None:
        super().__init__(context.window)
        self._context = context
        self._session = context.session
        self.path: Path | None = None
        # Of the project file as it was last read or written, to notice someone else's change.
        self.stamp: str | None = None
        self._saved: object = None
        self._edits_path: Path | None = None
        self._saved_edits: object = None

    def mark_saved(self, path: Path | None, stamp: str | None, *, is_current: bool = True) -> None:
        self.path, self.stamp, self._saved = path, stamp, self._contents() if is_current else None
        if path:
            self._context.settings.keep_recent("recent", str(path.absolute()))
        self._context.settings.keep("project", str(path.absolute()) if path else "")
        self.saved.emit()

    def mark_edits_saved(self, path: Path | None) -> None:
        self._edits_path, self._saved_edits = path, edits_document(self._session.workspace.drafts)
        self.saved.emit()

    def forget_edits_file(self) -> None:
        self._edits_path = self._saved_edits = None

    def _contents(self) -> object:
        """All that is worth asking about. The prompt, and which host is being looked at, are not."""
        workspace = self._session.workspace
        sources = [
            (each.name, each.address, each.part, None if isinstance(each.address, FileAddress) else each.version)
            for each in workspace.sources
        ]
        drafts = [(draft.key, draft.removed, draft.conflict, draft.tool.definition) for draft in workspace.drafts]
        return sources, workspace.unchecked, drafts, _authored(workspace)

    def has_unsaved(self) -> bool:
        if self.path:
            return self._contents() != self._saved
        workspace = self._session.workspace
        return any(_authored(workspace)) or bool(
            workspace.drafts and edits_document(workspace.drafts) != self._saved_edits
        )

    def save(self, then: Then = None) -> None:
        if self.path is None:
            if self._edits_path and not any(_authored(self._session.workspace)):
                self._write_edits(self._edits_path, then)
            else:
                self.save_as(then)
        elif stamp_of(self.path) in (self.stamp, None):
            self._write(self.path, then)
        else:
            question = f"{self.path.name} has been changed by someone else since you opened it."
            copy, overwrite = partial(self.save_as, then), partial(self._write, self.path, then)
            ask(
                self._context.window,
                question,
                "Overwriting it loses their changes.",
                ("Save As…", copy),
                ("Overwrite", overwrite),
            )

    def save_as(self, then: Then = None) -> None:
        sources = self._session.workspace.sources
        beside = next(
            (
                each.address.path.parent
                for each in sources
                if isinstance(each.address, FileAddress) and not sample_at(each.location)
            ),
            Path(),
        )
        suggested = self.path or beside / f"{Path(sources[0].name).name if sources else 'project'}.toolsift"
        name, _ = QFileDialog.getSaveFileName(
            self._context.window, "Save Project", str(suggested), "Projects (*.toolsift)"
        )
        if not name:
            return
        path = Path(name if name.endswith(".toolsift") else f"{name}.toolsift")
        # The dialog has asked about the name as it was typed, and not about this one.
        if path != Path(name) and path.exists():
            ask(
                self._context.window,
                f"{path.name} exists.",
                "Replace it?",
                ("Replace", partial(self._write, path, then)),
            )
        else:
            self._write(path, then)

    def _write(self, path: Path, then: Then) -> None:
        if (
            self._context.attempt(
                lambda: self.mark_saved(path, save_project(path, self._session.project)), f"Saved {path}."
            )
            and then
        ):
            then()

    def export_edits(self) -> None:
        name, _ = QFileDialog.getSaveFileName(
            self._context.window, "Save Drafts", str(self._edits_path or "edits.json"), _EDITS
        )
        if name:
            self._write_edits(Path(name), None)

    def _write_edits(self, path: Path, then: Then) -> None:
        workspace = self._session.workspace

        def write() -> None:
            if any(
                isinstance(s.address, FileAddress) and s.address.path.resolve() == path.resolve()
                for s in workspace.sources
            ):
                raise ToolsiftError(f"{path} is an open catalogue. To change it, use File ▸ Ship Drafts.")
            save_edits(path, workspace.drafts)
            self.mark_edits_saved(path)

        if self._context.attempt(write, f"Saved {plural(len(workspace.drafts), 'draft')} to {path}.") and then:
            then()

    def choose_edits(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self._context.window, "Load Drafts", str(self._edits_path or ""), _EDITS)
        if name:
            self._context.attempt(partial(self._load_edits, Path(name)))

    def _load_edits(self, path: Path) -> None:
        workspace = self._session.workspace
        drafts = load_edits(path, DraftedCatalogue(Catalogue(workspace.sources), workspace.drafts))
        self._session.change("Load Drafts", workspace.with_drafts(drafts))
        self._context.notice.hide()
        if not workspace.drafts:
            self.mark_edits_saved(path)

    def once_safe(self, then: Callable[[], object]) -> None:
        """Go on at once if nothing would be lost, and else when the user has saved or let it go."""
        if self.has_unsaved():
            question = f"Save your changes to {self.path.name} first?" if self.path else "Save your work first?"
            ask(
                self._context.window,
                question,
                "If you do not, they are lost." if self.path else "If you do not, your drafts and cases are lost.",
                ("Save", partial(self.save, then)),
                ("Discard", then),
            )
        else:
            then()
