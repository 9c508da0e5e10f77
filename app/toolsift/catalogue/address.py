"""Where a source comes from, so that it can be loaded again."""

import shlex
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

# Names with values that may hold ${NAME}, which is filled in only at the moment of connecting.
Variables = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class FileAddress:
    path: Path

    def __str__(self) -> str:
        return str(self.path)


@dataclass(frozen=True)
class LocalServer:
    command: str
    arguments: tuple[str, ...] = ()
    folder: str = ""
    environment: Variables = field(default=(), repr=False)

    def __str__(self) -> str:
        return shlex.join([self.command, *self.arguments])


@dataclass(frozen=True)
class RemoteServer:
    url: str = field(repr=False)
    # "auto" tries streamable HTTP, and then the legacy SSE.
    transport: Literal["auto", "http", "sse"] = "auto"
    headers: Variables = field(default=(), repr=False)

    def __str__(self) -> str:
        """Without the parts where keys are commonly put."""
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


Server = LocalServer | RemoteServer
Address = FileAddress | Server


@dataclass(frozen=True)
class ConfiguredServer:
    """A server that a client's configuration file names. Nothing has been started."""

    name: str
    server: Server
    # The file, in words for people.
    named_in: str = ""
