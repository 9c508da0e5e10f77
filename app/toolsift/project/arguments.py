"""Parses what names a source: a SOURCE argument, a server's command or URL, its variables and its headers."""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import urlsplit

from toolsift import limits
from toolsift.catalogue.file_loading import LoadResult
from toolsift.catalogue.loading import load_path, load_standard_input
from toolsift.catalogue.source import LocalServer, Naming, OAuthClient, RemoteServer, Server, Source, Variables
from toolsift.errors import ToolsiftError
from toolsift.io import files

_URL = re.compile(r"https?://", re.IGNORECASE)
_ASSIGNMENT = re.compile(r"([\w.-]+)=(.*)", re.DOTALL)
_WINDOWS_WORD_PART = re.compile(
    r"""(?P<space>\s+) | "(?P<double>(?:\\"(?=\S)|[^"])*+)" | (?<![^\s="'])'(?P<single>[^']*+)'
    | (?P<stray>") | (?P<plain>.)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class ServerOptions:
    """Which servers to talk to besides those named by URL, and how."""

    commands: Sequence[str] = ()
    folder: str = ""
    environment: Variables = field(default=(), repr=False)
    headers: Variables = field(default=(), repr=False)
    oauth: OAuthClient = field(default_factory=OAuthClient)
    # Consent to start the servers that a file names: all of them, or these.
    allow_all: bool = False
    allowed: Sequence[str] = ()
    timeout: float = limits.SERVER_SECONDS
    # Hears what the user must read, such as where to sign in.
    tell: Callable[[str], object] | None = None

    def allows(self, name: str) -> bool:
        return self.allow_all or name in self.allowed


def is_url(text: str) -> bool:
    return _URL.match(text) is not None


def parse_url(url: str, headers: Variables = ()) -> RemoteServer:
    try:
        host = urlsplit(url).hostname
    except ValueError:
        host = None
    if not (host and is_url(url)):
        raise ToolsiftError("A server’s URL starts with http:// or https://, and has a host.")
    return RemoteServer(url, headers=headers)


def split_command(line: str, subject: str) -> list[str]:
    """As a shell would. `subject` begins the sentence of an error."""
    try:
        return _split_on_windows(line) if sys.platform == "win32" else shlex.split(line)
    except ValueError as error:
        raise ToolsiftError(f"{subject} cannot be split into words: {str(error).lower()}.") from error


def _split_on_windows(line: str) -> list[str]:
    """A backslash and an apostrophe may be part of a path. It also reads what `shlex.join` writes."""
    words = [""]
    for part in _WINDOWS_WORD_PART.finditer(line.strip()):
        if part["space"]:
            words.append("")
        elif part["stray"]:
            raise ValueError("No closing quotation")
        else:
            words[-1] += (part["double"] or "").replace('\\"', '"') or part["single"] or part["plain"] or ""
    return words if line.strip() else []


def parse_command(line: str, folder: str = "", environment: Variables = ()) -> tuple[str, LocalServer]:
    """A server's command, and the name before it in `NAME=COMMAND`, if there is one."""
    words = split_command(line, "The server’s command")
    name = ""
    while words and (assignment := _ASSIGNMENT.fullmatch(words[0])):
        key, value = assignment.groups()
        if key.isupper() and len(words) > 1 and not shutil.which(value):
            environment += ((key, value),)
            del words[0]
        else:
            name, words[0] = key, value
            break
    if not words or not words[0]:
        raise ToolsiftError("The server’s command is empty.")
    return name, LocalServer(words[0], tuple(words[1:]), folder, environment)


def parse_variables(lines: Iterable[str], separator: str) -> Variables:
    """`NAME=value` or `Name: value`. A name alone stands for the environment's or the keyring's value."""
    pairs = []
    for line in filter(str.strip, lines):
        name, separated, value = (part.strip() for part in line.partition(separator))
        if not re.fullmatch(r"[\w.-]+", name) or not (separated or separator == "="):
            # Not quoted back, since it may be a key.
            form = "variable as NAME=value" if separator == "=" else "header as Name: value"
            raise ToolsiftError(f"Write each {form}.")
        pairs.append((name, value if separated else f"${{{name}}}"))
    return tuple(pairs)


def unlisted_source(server: Server, name: str = "", *, always_load: bool = False) -> Source:
    """Holds a server's place until it has answered."""
    from toolsift.servers.address import location_of

    if isinstance(server, RemoteServer):
        stand_in = urlsplit(server.url).hostname or "server"
    else:
        stand_in = Path(server.command).stem
    return Source(name or stand_in, (), location_of(server), server, awaits_name=not name, always_load=always_load)


def read_argument(argument: str | Path, options: ServerOptions, naming: Naming = "ids") -> LoadResult:
    """A file is read, and a server gets an unlisted source. Nothing is started."""
    if isinstance(argument, Path):
        return load_path(argument, naming)
    name, equals, rest = argument.partition("=")
    # A file that exists wins, even with `=` in its name.
    if not (equals and name) or is_url(argument) or files.exists(argument):
        name, rest = "", argument
    if not rest:
        raise ToolsiftError("A SOURCE cannot be empty.")
    if is_url(rest):
        return LoadResult([unlisted_source(replace(parse_url(rest, options.headers), oauth=options.oauth), name)])
    # Path.expanduser raises for an unknown user, where a shell leaves the text as it is.
    path = Path(os.path.expanduser(rest) if name else rest)  # noqa: PTH111
    loaded = load_standard_input(naming) if rest == "-" else load_path(path, naming)
    return loaded.named(name)
