"""The user's own profiles: opening one, and saving the what-if settings as one."""

import contextlib
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QFileDialog

from toolsift.errors import ToolsiftError
from toolsift.ranking.overrides import nested
from toolsift.ranking.profile_files import load_profile, merged, save_profile, settings_of_copy
from toolsift.ui.context import WindowContext

_KINDS = "Profiles (*.toml);;All files (*)"


class OwnProfiles(QObject):
    def __init__(self, context: WindowContext) -> None:
        super().__init__(context.window)
        self._context = context
        for name in context.settings.texts("profiles"):
            # One that has since been moved or spoilt is simply not offered. Opening it says why.
            with contextlib.suppress(ToolsiftError):
                context.session.add_host(load_profile(Path(name)))

    def choose(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self._context.window, "Open Profile", "", _KINDS)
        if name:
            self._context.attempt(partial(self._open, Path(name)))

    def save(self) -> None:
        session = self._context.session
        name, _ = QFileDialog.getSaveFileName(self._context.window, "Save as Profile", "my-host.toml", _KINDS)
        settings = merged(settings_of_copy(session.host), nested(session.departures))
        if name and self._context.attempt(partial(save_profile, Path(name), settings)):
            self._context.attempt(partial(self._open, Path(name)), f"Saved. Scripts can pass it as --profile {name}")

    def _open(self, path: Path) -> None:
        self._context.session.set_host(load_profile(path))
        self._context.settings.keep_recent("profiles", str(path.absolute()))
