"""Tells when a file has changed, however the editor saved it."""

from collections.abc import Iterable
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

# Editors write in several steps, and the file is whole only after the last.
_SETTLE_MILLISECONDS = 200
# The system tells nothing once a folder has gone, nor on some network drives, so the files are also looked at.
_POLL_MILLISECONDS = 1500

# When a file was modified, its size and its inode, or None if it is not there.
Stamp = tuple[int, int, int] | None


def _stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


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
        self._poll = QTimer(self, interval=_POLL_MILLISECONDS)
        self._poll.timeout.connect(self._wait)
        self._poll.start()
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

    def stop(self) -> None:
        self._poll.stop()
        self.watch([])

    def accept(self, path: Path) -> None:
        """The file is about to be read, so how it is now is no change to tell of."""
        if path in self._stamps:
            self._stamps[path] = _stamp(path)

    def _wait(self) -> None:
        # Not restarted, or a busy folder would put the reload off for ever.
        if not self._settle.isActive():
            self._settle.start()

    def _compare(self) -> None:
        stamps = {path: _stamp(path) for path in self._stamps}
        changed = [path for path in stamps if stamps[path] != self._stamps[path]]
        if not changed:
            return
        self._stamps = stamps
        # Afresh, since a watch may be on a file or a folder that another has replaced.
        if watched := [*self._watcher.files(), *self._watcher.directories()]:
            self._watcher.removePaths(watched)
        self.watch(stamps)
        for path in changed:
            self.changed.emit(path)
