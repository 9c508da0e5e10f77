"""What the window remembers between runs. A value that is missing or damaged reads as its default."""

import json

from PySide6.QtCore import QByteArray, QSettings

_MOST_RECENT = 10


class Settings:
    """Typed reading and writing of a `QSettings`. Each write is saved at once."""

    def __init__(self, store: QSettings) -> None:
        self._store = store

    @classmethod
    def of_user(cls) -> "Settings":
        return cls(QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "toolsift", "toolsift"))

    @property
    def is_damaged(self) -> bool:
        self._store.allKeys()  # The file is parsed only when it is read.
        return self._store.status() == QSettings.Status.FormatError

    def text(self, key: str, default: str = "") -> str:
        value = self._store.value(key)
        return value if isinstance(value, str) else default

    def state(self, key: str) -> QByteArray:
        value = self._store.value(key)
        return value if isinstance(value, QByteArray) else QByteArray()

    def texts(self, key: str) -> list[str]:
        # As JSON, since QSettings reads a list of one back as a plain string.
        try:
            values = json.loads(self.text(key, "[]"))
        except ValueError:
            return []
        if not isinstance(values, list):
            return []
        return [value for value in values if isinstance(value, str)]

    def keep(self, key: str, value: str | QByteArray | list[str]) -> None:
        if isinstance(value, list):
            value = json.dumps(value)
        self._store.setValue(key, value)
        self._store.sync()

    def keep_recent(self, key: str, value: str, most: int = _MOST_RECENT) -> None:
        """Put a value at the front of a list, which has no repeats."""
        values = list(dict.fromkeys([value, *self.texts(key)]))
        self.keep(key, values[:most])
