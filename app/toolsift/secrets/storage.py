"""Secrets by name: where their values are found, and how they are kept out of messages."""

import json
import os
import re
from pathlib import Path
from urllib.parse import quote, quote_plus

from toolsift.errors import ToolsiftError

SERVICE = "toolsift"
MASK = "***"
REFERENCE = re.compile(r"\$\{(?:env:|input:)?(?P<name>[\w.-]+?)(?::-(?P<default>[^}]*))?\}")

# Masking these would hide the very paths that an error is about.
_PUBLIC = frozenset({"PATH", "HOME", "USER", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "PWD", "TMPDIR", "TEMP"})
# Masking a value such as "1" protects nothing and garbles every number.
_SHORTEST = 3
_SHORTEST_INSIDE_A_WORD = 8


class Redactor:
    """Remembers secret values, and masks them wherever they turn up."""

    def __init__(self) -> None:
        self._values: set[str] = set()

    def add(self, value: str) -> None:
        # Line by line too, because output is often cut into lines or indented.
        for part in (value, *value.splitlines()):
            if len(part := part.strip()) >= _SHORTEST:
                raw = part.encode("utf-8", "replace")
                escaped = (json.dumps(part)[1:-1], repr(part)[1:-1], quote(raw), quote(raw, safe=""), quote_plus(raw))
                self._values.update((part, *escaped))

    def clean(self, text: str) -> str:
        spans = sorted(match.span() for value in self._values for match in re.finditer(_pattern(value), text))
        pieces, done = [], 0
        for start, end in spans:
            if start >= done:
                pieces += [text[done:start], MASK]
            done = max(done, end)
        return "".join(pieces) + text[done:]


def _pattern(value: str) -> str:
    literal = re.escape(value)
    return literal if len(value) >= _SHORTEST_INSIDE_A_WORD else rf"(?<![^\W_]){literal}(?![^\W_])"


def lookup(name: str) -> str | None:
    """From the environment, else the system keyring, which may block while it asks to be unlocked."""
    return os.environ[name] if name in os.environ else stored(name)


def stored(name: str, service: str = SERVICE) -> str | None:
    try:
        import keyring

        return keyring.get_password(service, name)
    except Exception:  # Each backend fails in its own way.
        return None


def store(name: str, value: str, service: str = SERVICE) -> None:
    try:
        import keyring

        keyring.set_password(service, name, value)
    except Exception:
        # Not chained: a backend's error may quote the value.
        raise ToolsiftError(
            f"Cannot keep {name}: there is no system keyring, or it is locked. Unlock or install one "
            f"(such as GNOME Keyring or KWallet), or set the environment variable {name} instead."
        ) from None


def forget(name: str, service: str = SERVICE) -> None:
    try:
        import keyring

        keyring.delete_password(service, name)
    except Exception:  # It was not there, or there is no keyring.
        return


def expand(text: str, redactor: Redactor | None = None) -> str:
    """Fill in each ${NAME}, and tell the redactor the values that went in."""

    def fill(reference: re.Match[str]) -> str:
        name, default = reference["name"], reference["default"]
        if name == "userHome":
            return str(Path.home())
        value = lookup(name)
        if not value and default is not None:
            return default
        if value is None:
            raise ToolsiftError(
                f"{name} has no value. Set it as an environment variable, "
                f"or keep it in the system keyring under the service “{SERVICE}”."
            )
        if redactor and name not in _PUBLIC:
            redactor.add(value)
        return value

    return REFERENCE.sub(fill, text)
