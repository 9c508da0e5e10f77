"""The user's own profiles: opening one, and saving the what-if settings as one."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from toolsift.project.project import PROFILE_FILE
from toolsift.ui.context import WindowContext

_FILTER = "Profiles (*.toml);;All files (*)"


class ProfileCommands:
    """Opens and saves profile files. One that is opened joins the project, and stays on offer in others."""

    def __init__(self, context: WindowContext) -> None:
        self._context = context

    def choose(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self._context.window, "Open Profile", "", _FILTER)
        if name:
            self._context.attempt(partial(self._open, Path(name)))

    def save(self) -> None:
        self._context.ask_where_to_save("Save as Profile", "my-host.toml", _FILTER, self._save)

    def _save(self, path: Path) -> None:
        context = self._context
        text = context.project.hosts.profile_text()

        def write(overwrite: bool) -> None:
            context.project.guard.write(path, text, PROFILE_FILE, overwrite=overwrite)

        done = f"Saved. Scripts can pass it as --profile {path}"
        context.save(path, write, partial(context.attempt, partial(self._open, path), done))

    def _open(self, path: Path) -> None:
        project = self._context.project
        host = project.find_host(path)
        project.set_hosts(replace(project.hosts.with_own([host]), library=(*project.hosts.library, host.profile)))
        self._context.view_host(host)
        self._context.settings.keep_recent("profiles", str(path.absolute()))
