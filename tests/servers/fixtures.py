"""Servers for tests to talk to, on stdio and on 127.0.0.1, and a keyring that is not the user's.

good              "notes", with `search` and `create_note`; it cannot announce changes
many [COUNT]      5,000 tools
changing FILE     a tool for each word in FILE, announced when it changes: write it with `set_tools`
changing-legacy   the same on the previous protocol; it exits when FILE is deleted
hang              never answers, and ignores a request to end
crash             says "Cannot reach the database." and exits with status 3

raw_server.py has the rest.
"""

import contextlib
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import keyring
import psutil
from keyring.backend import KeyringBackend

from toolsift.catalogue.source import LocalServer
from toolsift.io.guard import WriteGuard

_HERE = Path(__file__).parent


def local_server(kind: str, *arguments: object, folder: object = "", **environment: object) -> LocalServer:
    script = _HERE / ("sdk_server.py" if kind in ("good", "many", "changing") else "raw_server.py")
    variables = tuple((name, str(value)) for name, value in environment.items())
    return LocalServer(sys.executable, (str(script), kind, *map(str, arguments)), str(folder), variables)


@contextlib.contextmanager
def http_server(kind: str, *arguments: object) -> Iterator[str]:
    """The URL of a running server. The arguments include --http, --json, --sse or --oauth."""
    command = [sys.executable, str(_HERE / "sdk_server.py"), kind, *map(str, arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.kill()


def set_tools(file: Path, *names: str) -> Path:
    """In one step, so that a changing server never reads half of it."""
    WriteGuard().write(file, " ".join(names))
    return file


def survivors(pid_file: Path) -> list[int]:
    """Of the processes that a raw server started with PID_FILE wrote down, those that still run."""
    pids = [int(word) for word in pid_file.read_text().split()]
    assert pids
    alive = []
    for pid in pids:
        with contextlib.suppress(psutil.NoSuchProcess):
            if psutil.Process(pid).status() != psutil.STATUS_ZOMBIE:
                alive.append(pid)
    return alive


class MemoryKeyring(KeyringBackend):
    priority = 0

    def __init__(self):
        super().__init__()
        self.values, self.broken, self.longest = {}, False, sys.maxsize

    def get_password(self, service, username):
        if self.broken:
            raise RuntimeError("No bus.")
        return self.values.get((service, username))

    def set_password(self, service, username, password):
        if self.broken or len(password.encode("utf-16-le")) > 2 * self.longest:
            raise RuntimeError(f"Cannot keep {password}.")
        self.values[service, username] = password

    def delete_password(self, service, username):
        del self.values[service, username]


def use_memory_keyring(monkeypatch) -> MemoryKeyring:
    backend = MemoryKeyring()
    # Not `set_keyring`: putting the old one back would mean finding the real one first.
    monkeypatch.setattr(keyring.core, "_keyring_backend", backend)
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    return backend
