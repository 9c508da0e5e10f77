"""Tells when a file has changed, however the editor saved it, and when a folder has new files."""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from PySide6.QtCore import QFileSystemWatcher, QObject, QTimer, Signal

from toolsift.catalogue.folder_loading import entries_within
from toolsift.ui.sliced_job import SlicedJob

# Editors write in several steps, and the file is whole only after the last.
_SETTLE_MILLISECONDS = 200
# The system tells nothing once a folder has gone, nor on some network drives, so the files are also looked at.
_POLL_MILLISECONDS = 1500
# The rest are only looked at. On macOS each takes a file descriptor, and on Windows it locks the folders above.
_MOST_SYSTEM_WATCHES = 0 if sys.platform == "win32" else 100

# When a file was modified, its size and its inode, or None if it is not there.
Stamp = tuple[int, int, int] | None


def _stamp(path: str) -> Stamp:
    try:
        status = os.stat(path)  # noqa: PTH116
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def _stamps_at(path: Path) -> Iterator[tuple[str, Stamp]]:
    """Of a file, or of each file in a folder."""
    if not os.path.isdir(path):  # noqa: PTH112
        yield str(path), _stamp(str(path))
        return
    for entry in entries_within(path):
        if not isinstance(entry, OSError):
            yield entry.path, _stamp(entry.path)


class FileWatcher(QObject):
    """Watches files and folders by path, so that one which is replaced, or deleted and put back, is still watched."""

    # With a dict from each watched Path that has changed to the set of its files that did.
    changed = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._stamps: dict[Path, dict[str, Stamp]] = {}
        self._watcher = QFileSystemWatcher(self)
        self._look = SlicedJob(self)
        self._settle = QTimer(self, singleShot=True, interval=_SETTLE_MILLISECONDS)
        self._settle.timeout.connect(self._start_looking)
        self._poll = QTimer(self, interval=_POLL_MILLISECONDS)
        self._poll.timeout.connect(self._wait)
        self._poll.start()
        self._watcher.fileChanged.connect(self._wait)
        self._watcher.directoryChanged.connect(self._wait)

    def watch(self, paths: Iterable[Path]) -> None:
        known = self._stamps
        self._stamps = {path: known[path] if path in known else dict(_stamps_at(path)) for path in paths}
        # The folder too: saving by rename replaces the file, and ends the watch on it.
        candidates = [str(each) for path in self._stamps for each in (path, path.parent)]
        candidates += (file for stamps in self._stamps.values() for file in stamps)
        wanted = set(filter(_stamp, list(dict.fromkeys(candidates))[:_MOST_SYSTEM_WATCHES]))
        watched = {*self._watcher.files(), *self._watcher.directories()}
        if watched - wanted:
            self._watcher.removePaths(list(watched - wanted))
        if wanted - watched:
            self._watcher.addPaths(list(wanted - watched))

    def stop(self) -> None:
        self._poll.stop()
        self._look.stop()
        self.watch([])

    def accept(self, paths: Iterable[Path]) -> None:
        """They are about to be read, so how they are now is no change to tell of."""
        for path in self._stamps.keys() & set(paths):
            self._stamps[path] = dict(_stamps_at(path))

    def _wait(self) -> None:
        # Not restarted, or a busy folder would put the reload off for ever.
        if self._stamps and not self._settle.isActive():
            self._settle.start()

    def _start_looking(self) -> None:
        if not self._look.is_busy:
            self._look.start(self._compare())

    def _compare(self) -> Iterator[None]:
        changed = {}
        for path, before in list(self._stamps.items()):
            now = {}
            for file, stamp in _stamps_at(path):
                now[file] = stamp
                yield
            # It may have been accepted, or let go, meanwhile.
            if now != before and self._stamps.get(path) is before:
                self._stamps[path] = now
                changed[path] = {Path(file) for file, _ in now.items() ^ before.items()}
        if not changed:
            return
        # Afresh, since a watch may be on a file or a folder that another has replaced.
        if watched := [*self._watcher.files(), *self._watcher.directories()]:
            self._watcher.removePaths(watched)
        self.watch(list(self._stamps))
        self.changed.emit(changed)
