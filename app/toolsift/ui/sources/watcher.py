"""Tells when a file has changed, however the editor saved it."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

# Editors write in several steps, and the file is whole only after the last.
_SETTLE_MILLISECONDS = 200

Stamp = tuple[int, int, int] | None


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


class Watcher(QObject):
    # With the file's Path.
    changed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._stamps: dict[Path, Stamp] = {}
        self._watcher = QFileSystemWatcher(self)
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MILLISECONDS)
        self._settle.timeout.connect(self._compare)
        self._watcher.fileChanged.connect(self._wait)
        self._watcher.directoryChanged.connect(self._wait)

    def watch(self, paths: Iterable[Path]) -> None:
        self._stamps = {path: self._stamps[path] if path in self._stamps else _stamp(path) for path in paths}
        # The folder too: saving by rename replaces the file, and ends the watch on it.
        wanted = {str(each) for path in self._stamps for each in (path, path.parent) if _stamp(each)}
        watched = {*self._watcher.files(), *self._watcher.directories()}
        if watched - wanted:
            self._watcher.removePaths(list(watched - wanted))
        if wanted - watched:
            self._watcher.addPaths(list(wanted - watched))

    def _wait(self) -> None:
        # Not restarted, or a busy folder would put the reload off for ever.
        if not self._settle.isActive():
            self._settle.start()

    def _compare(self) -> None:
        changed = [path for path, stamp in self._stamps.items() if _stamp(path) != stamp]
        self._stamps |= {path: _stamp(path) for path in changed}
        self.watch(self._stamps)
        for path in changed:
            self.changed.emit(path)
