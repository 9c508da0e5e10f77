"""Tells when a file has changed, however the editor saved it."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

# Editors write in several steps, and the file is whole only after the last.
_SETTLE_MILLISECONDS = 200

# When a file was modified, its size and its inode, or None if it is not there.
Stamp = tuple[int, int, int] | None


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def _paths_to_watch(path: Path) -> list[Path]:
    """A watch ends with its file or folder, so the nearest folders above are watched for their return."""
    existing = (each for each in (path, *path.parents) if _stamp(each))
    # The file, its folder, and the folder that would see that one moved away.
    return list(islice(existing, 3))


class FileWatcher(QObject):
    """Watches files by path, so that one which is replaced, or deleted and put back, is still watched."""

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
        wanted = {str(each) for path in self._stamps for each in _paths_to_watch(path)}
        watched = {*self._watcher.files(), *self._watcher.directories()}
        if watched - wanted:
            self._watcher.removePaths(list(watched - wanted))
        if wanted - watched:
            self._watcher.addPaths(list(wanted - watched))

    def accept(self, path: Path) -> None:
        """The file is about to be read, so how it is now is no change to tell of."""
        if path in self._stamps:
            self._stamps[path] = _stamp(path)

    def _wait(self) -> None:
        # Not restarted, or a busy folder would put the reload off for ever.
        if not self._settle.isActive():
            self._settle.start()

    def _compare(self) -> None:
        # Afresh, since a folder may have been replaced by another of its name. First, so that no change is missed.
        if watched := [*self._watcher.files(), *self._watcher.directories()]:
            self._watcher.removePaths(watched)
        self.watch(self._stamps)
        stamps = {path: _stamp(path) for path in self._stamps}
        changed = [path for path in stamps if stamps[path] != self._stamps[path]]
        self._stamps = stamps
        for path in changed:
            self.changed.emit(path)
