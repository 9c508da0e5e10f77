"""Opens projects, and keeps a copy of unsaved work in case of a crash."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer

from toolsift.errors import ToolsiftError
from toolsift.project.file import Opened, load_project
from toolsift.project.project import Project
from toolsift.project.recovery import Abandoned, Recovery
from toolsift.project.workspace import Workspace
from toolsift.ui.context import WindowContext
from toolsift.ui.project.saving import Saving

_COPY_MILLISECONDS = 1000


class Projects(QObject):
    def __init__(self, context: WindowContext, saving: Saving) -> None:
        super().__init__(context.window)
        self._context, self._saving = context, saving
        self.recovery = Recovery()
        self._has_warned = False
        self._copy_soon = QTimer(self, singleShot=True, interval=_COPY_MILLISECONDS)
        self._copy_soon.timeout.connect(self.keep_copy)
        context.session.workspace_changed.connect(self._note_change)
        saving.saved.connect(self.keep_copy)

    def new(self) -> None:
        self._saving.once_safe(partial(self._show, Project(Workspace(), self._context.session.host), None, None))

    def open(self, path: Path) -> None:
        self._saving.once_safe(partial(self._context.attempt, lambda: self.show(load_project(path))))

    def show(self, opened: Opened) -> None:
        self._show(opened.project, opened.path, opened.stamp)
        if opened.problems:
            self._context.notice.say("\n".join(opened.problems), "warning")

    def _show(self, project: Project, path: Path | None, stamp: str | None, *, is_saved: bool = True) -> None:
        self._context.notice.hide()
        self._context.session.open(project)
        self._saving.forget_edits_file()
        self._saving.mark_saved(path, stamp, is_current=is_saved)

    def resume(self) -> bool:
        """Bring back work that a crash left, or else the last project."""
        settings = self._context.settings
        last = "" if settings.text("start") == "sample" else settings.text("project")
        if any(map(self._recover, self.recovery.abandoned()[:1])):
            return True
        return bool(last) and Path(last).exists() and self._context.attempt(lambda: self.show(load_project(Path(last))))

    def offer_recovery(self) -> None:
        for abandoned in self.recovery.abandoned()[:1]:
            self._context.notice.say(
                "Toolsift did not close properly last time, and kept your unsaved work.", "warning"
            )
            self._context.notice.offer("Recover It", partial(self._saving.once_safe, partial(self._recover, abandoned)))

    def _recover(self, abandoned: Abandoned) -> bool:
        try:
            project = abandoned.load()
        except ToolsiftError as error:
            self._context.notice.fail(f"Unsaved work could not be recovered. {error}")
            self._context.notice.offer("Discard It", abandoned.discard)
            return False
        self._show(project, abandoned.path, abandoned.stamp, is_saved=False)
        if self.keep_copy():
            abandoned.discard()
            self._context.notice.say("Toolsift did not close properly last time. Your unsaved work is back.", "warning")
        return True

    def _note_change(self) -> None:
        # Not restarted, so that steady typing is copied once a second.
        if not self._copy_soon.isActive():
            self._copy_soon.start()

    def keep_copy(self) -> bool:
        try:
            if self._saving.has_unsaved():
                self.recovery.keep(self._context.session.project, self._saving.path, self._saving.stamp)
            else:
                self.recovery.discard()
        except ToolsiftError as error:
            if not self._has_warned:
                self._context.notice.say(f"Your unsaved work would not survive a crash. {error}", "warning")
            self._has_warned = True
            return False
        self._has_warned = False
        return True

    def close(self) -> None:
        self._copy_soon.stop()
        self.recovery.discard()
