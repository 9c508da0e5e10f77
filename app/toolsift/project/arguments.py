"""SOURCE arguments, as the command line and the API take them."""

import os
import re
import shlex
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import urlsplit

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.loading import Loaded, load_path, load_standard_input
from toolsift.catalogue.source import ConfiguredServer, LocalServer, Problem, RemoteServer, Server, Source, Variables
from toolsift.errors import ToolsiftError
from toolsift.io import files
from toolsift.servers.secrecy import location_of
from toolsift.text.wording import did_you_mean

_URL = re.compile(r"https?://", re.IGNORECASE)
_ASSIGNMENT = re.compile(r"([\w.-]+)=(.*)", re.DOTALL)


@dataclass(frozen=True)
class Reach:
    """Which servers to talk to besides those named by URL, and how."""

    commands: Sequence[str] = ()
    folder: str = ""
    environment: Variables = field(default=(), repr=False)
    headers: Variables = field(default=(), repr=False)
    # Consent to start the servers that a file names: all of them, or these.
    allow_all: bool = False
    allowed: Sequence[str] = ()


def is_url(text: str) -> bool:
    return _URL.match(text) is not None


def remote_server(url: str, headers: Variables = ()) -> RemoteServer:
    try:
        host = urlsplit(url).hostname
    except ValueError:
        host = None
    if not (host and is_url(url)):
        raise ToolsiftError("A server’s URL starts with http:// or https://, and has a host.")
    return RemoteServer(url, headers=headers)


def local_server(line: str, folder: str = "", environment: Variables = ()) -> tuple[str, LocalServer]:
    """A command as a shell would split it, and the name before it in `NAME=COMMAND`, if there is one."""
    lexer = shlex.shlex(line, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if os.name == "nt":
        lexer.escape = ""
    try:
        words = list(lexer)
    except ValueError as error:
        raise ToolsiftError(f"The server’s command cannot be split into words: {str(error).lower()}.") from error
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


def variables(lines: Iterable[str], separator: str) -> Variables:
    """`NAME=value` or `Name: value`. A name alone stands for the environment's or the keyring's value."""
    pairs = []
    for line in filter(str.strip, lines):
        name, separated, value = (part.strip() for part in line.partition(separator))
        if not re.fullmatch(r"[\w.-]+", name) or not (separated or separator == "="):
            # Not quoted back, since it may be a key.
            raise ToolsiftError(
                f"Write each {'variable as NAME=value' if separator == '=' else 'header as Name: value'}."
            )
        pairs.append((name, value if separated else f"${{{name}}}"))
    return tuple(pairs)


def unlisted(server: Server, name: str = "") -> Source:
    """Holds a server's place until it has answered."""
    if isinstance(server, RemoteServer):
        stand_in = urlsplit(server.url).hostname or "server"
    else:
        stand_in = Path(server.command).stem
    return Source(name or stand_in, (), location_of(server), server, awaits_name=not name)


def read_arguments(arguments: Iterable[str | Path | Loaded], reach: Reach) -> Loaded:
    """Files are read, and each server gets an `unlisted` source. Nothing is started."""
    loaded = Loaded()
    for argument in arguments:
        found = argument if isinstance(argument, Loaded) else _read_argument(argument, reach)
        allowed = [each for each in found.servers if reach.allow_all or each.name in reach.allowed]
        found.sources += [unlisted(each.server, each.name) for each in allowed]
        loaded.extend(replace(found, servers=[each for each in found.servers if each not in allowed]))
    for line in reach.commands:
        name, server = local_server(line, reach.folder, reach.environment)
        loaded.sources.append(unlisted(server, name))
    for name in set(reach.allowed) - {source.name for source in loaded.sources}:
        hint = did_you_mean(name, (each.name for each in loaded.servers))
        raise ToolsiftError(f"No file here names a server called {name}.{hint}")
    return loaded


def _read_argument(argument: str | Path, reach: Reach) -> Loaded:
    if isinstance(argument, Path):
        return load_path(argument)
    name, equals, rest = argument.partition("=")
    # A file that exists wins, even with `=` in its name.
    if not (equals and name) or is_url(argument) or files.exists(argument):
        name, rest = "", argument
    if not rest:
        raise ToolsiftError("A SOURCE cannot be empty.")
    if is_url(rest):
        return Loaded([unlisted(remote_server(rest, reach.headers), name)])
    # Path.expanduser raises for an unknown user, where a shell leaves the text as it is.
    path = Path(os.path.expanduser(rest) if name else rest)  # noqa: PTH111
    return (load_standard_input() if rest == "-" else load_path(path)).named(name)


def catalogue_from(loaded: Loaded, timeout: float) -> Catalogue:
    """List the servers, all at once, and wait for them."""
    sources = loaded.sources
    if any(source.is_unlisted for source in sources):
        from toolsift.servers.blocking import list_servers

        sources = list_servers(sources, timeout)
    return Catalogue(sources, [*loaded.skipped, *map(_not_started, loaded.servers)])


def _not_started(configured: ConfiguredServer) -> Problem:
    server = configured.server
    # The arguments are left out, since configurations often have keys among them.
    target = f"run {server.command}" if isinstance(server, LocalServer) else f"connect to {location_of(server)}"
    flags = f"--allow-server {shlex.quote(configured.name)} or --allow-servers"
    return Problem(configured.name, f"Not started: {configured.named_in} would {target}. To agree, add {flags}.")
