"""The user's own profiles: opening one, and saving the what-if settings as one."""

import contextlib
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog

from toolsift.errors import ToolsiftError
from toolsift.ranking.profiles import load_profile, merged, save_profile, settings_of_copy
from toolsift.ranking.what_if import nested
from toolsift.ui.shell import Shell

_KINDS = "Profiles (*.toml);;All files (*)"


class OwnProfiles(QObject):
    def __init__(self, shell: Shell) -> None:
        super().__init__(shell.window)
        self._shell = shell
        for name in shell.settings.texts("profiles"):
            # One that has since been moved or spoilt is simply not offered. Opening it says why.
            with contextlib.suppress(ToolsiftError):
                shell.session.add_host(load_profile(Path(name)))

    def choose(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self._shell.window, "Open Profile", "", _KINDS)
        if name:
            self._shell.attempt(partial(self._open, Path(name)))

    def save(self) -> None:
        session = self._shell.session
        name, _ = QFileDialog.getSaveFileName(self._shell.window, "Save as Profile", "my-host.toml", _KINDS)
        settings = merged(settings_of_copy(session.host), nested(session.departures))
        if name and self._shell.attempt(partial(save_profile, Path(name), settings)):
            self._shell.attempt(partial(self._open, Path(name)), f"Saved. Scripts can pass it as --profile {name}")

    def _open(self, path: Path) -> None:
        self._shell.session.set_host(load_profile(path))
        self._shell.settings.keep_recent("profiles", str(path.absolute()))
