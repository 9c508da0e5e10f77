"""Vectors on disk, by model and text. It is only a cache, so no failure of it stops a ranking."""

import hashlib
import sqlite3
import zlib
from collections.abc import Callable, Iterable
from contextlib import closing, suppress

import numpy as np
import platformdirs

from toolsift.ranking.semantic.encoder import Vector

# Raise it when `Encoder` would give a text another vector.
_VERSION = 1


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="surrogatepass")).digest()


class Store:
    def __init__(self, identity: str) -> None:
        name = _digest(f"{_VERSION} {identity}").hex()[:24]
        self._path = platformdirs.user_cache_path("toolsift", appauthor=False) / "vectors" / f"{name}.sqlite"

    def read(self, texts: Iterable[str]) -> dict[str, Vector]:
        found: dict[str, Vector] = {}

        def read(database: sqlite3.Connection) -> None:
            for text in texts:
                row = database.execute("SELECT vector, crc FROM vectors WHERE text = ?", (_digest(text),)).fetchone()
                if row and isinstance(row[0], bytes) and zlib.crc32(row[0]) == row[1]:
                    found[text] = np.frombuffer(row[0], np.int16)

        self._use(read)
        return found

    def write(self, vectors: dict[str, Vector]) -> None:
        rows = [(_digest(text), each.tobytes(), zlib.crc32(each.tobytes())) for text, each in vectors.items()]
        if rows:
            self._use(lambda database: database.executemany("REPLACE INTO vectors VALUES (?, ?, ?)", rows))

    def _use(self, action: Callable[[sqlite3.Connection], object]) -> None:
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._path, timeout=2)) as database, database:
                database.execute("PRAGMA synchronous = OFF")
                database.execute("CREATE TABLE IF NOT EXISTS vectors (text BLOB PRIMARY KEY, vector BLOB, crc INT)")
                action(database)
        except (OSError, sqlite3.OperationalError):
            pass  # Busy, full or read-only.
        except sqlite3.DatabaseError:
            with suppress(OSError):
                self._path.unlink()
