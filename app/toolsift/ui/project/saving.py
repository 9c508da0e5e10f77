"""Saves the work as a project or as an edits file, and asks before any of it would be lost."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from toolsift.catalogue.samples import sample_at
from toolsift.catalogue.source import FileAddress
from toolsift.errors import ToolsiftError
from toolsift.io.files import as_file_name
from toolsift.project.code_folders import sources_by_folder
from toolsift.project.format import SUFFIX
from toolsift.project.shipping_status import shipping_warnings
from toolsift.secrets import storage
from toolsift.text.wording import joined, plural
from toolsift.ui.context import WindowContext
from toolsift.ui.widgets.dialogs import ask

_EDITS_FILTER = "Edits (*.json);;All files (*)"

# What to do once the work is saved, such as to quit.
Continuation = Callable[[], object] | None


class SaveCommands:
    """The File menu's commands that save or load the author's work."""

    def __init__(self, context: WindowContext) -> None:
        self._context = context
        # The secrets that went into the keyring from this window, which need no further mention.
        self._in_keyring: dict[str, str] = {}

    def save(self, then: Continuation = None) -> None:
        project = self._context.project
        if project.path:
            self._save_project(then, project.path)
        elif project.edits_path and project.fits_edits_file:
            self._save_edits(then, project.edits_path)
        else:
            self.save_as(then)

    def save_as(self, then: Continuation = None) -> None:
        save = partial(self._save_project, then)
        self._context.ask_where_to_save("Save Project", self._suggested_path(), f"Projects (*{SUFFIX})", save)

    def _suggested_path(self) -> Path:
        project = self._context.project
        sources = project.contents.sources
        if project.path:
            return project.path
        name = as_file_name(sources[0].name) if sources else "project"
        # Beside the author's code or files, since CI reads the project from their repository.
        if folder := next(iter(sources_by_folder(project)), None):
            return folder.absolute() / (name + SUFFIX)
        for source in sources:
            if isinstance(source.address, FileAddress) and not sample_at(source.location):
                return source.address.path.with_name(name + SUFFIX)
        return Path(name + SUFFIX)

    def _save_project(self, then: Continuation, path: Path) -> None:
        def write(overwrite: bool) -> None:
            self._context.project.save(path, overwrite=overwrite)

        saved = partial(self._report_saved, path, then)
        self._context.save(path, write, saved, instead=("Save As…", partial(self.save_as, then)))

    def _report_saved(self, path: Path, then: Continuation) -> None:
        context = self._context
        left_out = context.project.left_out_secrets()
        secrets = {name: values for name, values in left_out.items() if values != {self._in_keyring.get(name)}}
        if not secrets:
            context.notice.say(f"Saved {path}.", passing=True)
            if then:
                then()
            return
        saved = f"Saved {path.name} without the {'value' if len(secrets) == 1 else 'values'} of {joined(secrets)}."
        remedy = "To connect after reopening it, keep each in the system keyring or set it as an environment variable."
        storable = {name: min(values) for name, values in secrets.items() if len(values) == 1}
        if shared := [name for name in secrets if name not in storable]:
            remedy += f" Servers give {joined(shared)} different values, so write ${{A_NAME_OF_ITS_OWN}} for each."
        store = ("Store in the Keyring", partial(self._store, storable, then)) if storable else None
        if then:
            # What comes next takes the values away, and a notice with them.
            ask(context.window, saved, remedy, store, ("Do Not Store", then))
        else:
            context.notice.say(f"{saved} {remedy}", "warning", store)

    def _store(self, secrets: dict[str, str], then: Continuation) -> None:
        store = partial(self._store_now, secrets, then)
        if taken := [name for name, value in secrets.items() if storage.stored(name) not in (None, value)]:
            question = f"The keyring has another value for {joined(taken)}."
            ask(self._context.window, question, "Another project may depend on it.", None, ("Replace", store))
        else:
            store()

    def _store_now(self, secrets: dict[str, str], then: Continuation) -> None:
        try:
            for name, value in secrets.items():
                storage.store(name, value)
                self._in_keyring[name] = value
        except ToolsiftError as error:
            others = [each for each in secrets if each != name and self._in_keyring.get(each) != secrets[each]]
            self._context.notice.fail(f"{error} The same goes for {joined(others)}." if others else error)
            return
        self._context.notice.say(f"Stored {joined(secrets)} in the keyring.", passing=True)
        if then:
            then()

    def save_edits_as(self) -> None:
        suggested = self._context.project.edits_path or "edits.json"
        self._context.ask_where_to_save("Export Drafts", suggested, _EDITS_FILTER, partial(self._save_edits, None))

    def _save_edits(self, then: Continuation, path: Path) -> None:
        context = self._context

        def write(overwrite: bool) -> None:
            context.project.save_edits(path, overwrite=overwrite)

        def saved() -> None:
            done = f"Saved {plural(len(context.project.catalogue.shipping), 'draft')} to {path}."
            warnings = shipping_warnings(context.project)
            context.notice.say("\n".join([done, *warnings]), "warning" if warnings else "", passing=not warnings)
            if then:
                then()

        context.save(path, write, saved, instead=("Save a Project…", partial(self.save_as, then)))

    def load_edits(self) -> None:
        context = self._context
        start = str(context.project.edits_path or context.settings.text("folder"))
        name, _ = QFileDialog.getOpenFileName(context.window, "Import Drafts", start, _EDITS_FILTER)
        if name and context.attempt(partial(context.project.load_edits, Path(name))):
            context.notice.hide()

    def once_safe(self, then: Callable[[], object]) -> None:
        """Go on at once if nothing would be lost, and else when the user has saved or let it go."""
        project = self._context.project
        if not project.is_unsaved:
            then()
            return
        if project.path:
            question, detail = f"Save your changes to {project.path.name} first?", "If you do not, they are lost."
        else:
            question, detail = "Save your work first?", "If you do not, your drafts and cases are lost."
        if unfinished := [draft.tool.name for draft in project.contents.drafts if draft.invalid_text]:
            detail += f" Saving also keeps what is typed for {joined(unfinished, most=3)}, which is not valid yet."
        ask(self._context.window, question, detail, ("Save", partial(self.save, then)), ("Discard", then))
