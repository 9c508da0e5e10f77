"""Secrets by name: their values in the environment and the system keyring, and filling in a `${NAME}`."""

import logging
import os
import re
from collections.abc import Iterable
from pathlib import Path

from toolsift.errors import ToolsiftError
from toolsift.text.wording import joined

log = logging.getLogger(__name__)

SERVICE = "toolsift"
# ${NAME}, ${env:NAME} or ${input:NAME}, with a default after ":-" that is plain text or one more ${NAME}.
REFERENCE = re.compile(r"\$\{(?:env:|input:)?(?P<name>[\w.-]+?)(?::-(?P<default>\$\{[\w.-]+\}|[^}]*))?\}")

# Masking these would hide the very paths that an error is about.
_PUBLIC = frozenset({"PATH", "HOME", "USER", "USERPROFILE", "APPDATA", "LOCALAPPDATA", "PWD", "TMPDIR", "TEMP"})


def lookup(name: str) -> str | None:
    """From the environment, else the system keyring, which may block while it asks to be unlocked."""
    return os.environ[name] if name in os.environ else stored(name)


def stored(name: str, service: str = SERVICE) -> str | None:
    try:
        import keyring

        return keyring.get_password(service, name)
    except Exception as error:  # Each backend fails in its own way.
        log.debug("The keyring could not be read: %s", type(error).__name__)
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


def is_public(name: str) -> bool:
    return name in _PUBLIC or name == "userHome"


def names_in(text: str) -> list[str]:
    """The names that the text refers to, those in defaults too."""
    names = []
    for reference in REFERENCE.finditer(text):
        names += [reference["name"], *names_in(reference["default"] or "")]
    return names


class Expander:
    """Fills in the references of some texts that belong together. Each name is looked up once."""

    def __init__(self, texts: Iterable[str]) -> None:
        """Raises if any name has no value, and names them all."""
        self._values: dict[str, str | None] = {}
        self._missing: list[str] = []
        for text in texts:
            self.expand(text)
        if self._missing:
            raise ToolsiftError(_no_value_message(list(dict.fromkeys(self._missing))))

    @property
    def secret_values(self) -> list[str]:
        return [value for name, value in self._values.items() if value and not is_public(name)]

    def expand(self, text: str) -> str:
        return REFERENCE.sub(self._value_of, text)

    def _value_of(self, reference: re.Match[str]) -> str:
        name, default = reference.group("name", "default")
        if name == "userHome":
            return str(Path.home())
        if name not in self._values:
            self._values[name] = lookup(name)
        value = self._values[name]
        if not value and default is not None:
            return self.expand(default)
        if value is None:
            self._missing.append(name)
        return value or ""


def _no_value_message(names: list[str]) -> str:
    verb, pronoun = ("has", "it") if len(names) == 1 else ("have", "each")
    return (
        f"{joined(names, most=len(names))} {verb} no value. Set {pronoun} as an environment variable, "
        f"or keep it in the system keyring under the service “{SERVICE}”."
    )
