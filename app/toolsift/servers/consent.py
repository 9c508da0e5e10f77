"""What the user agrees to before a server from a file is started or contacted."""

import hashlib
import json
import re
import shlex
from pathlib import Path

from toolsift.catalogue.source import LocalServer, Server
from toolsift.secrets.storage import MASK, REFERENCE, Redactor
from toolsift.servers.secrecy import is_secret_name, secrets_in


def fingerprint(server: Server) -> str:
    """Changes with anything that decides what is run or where secrets go."""
    facts: list[object]
    if isinstance(server, LocalServer):
        facts = ["local", server.command, server.arguments, _folder(server), sorted(dict(server.environment).items())]
    else:
        facts = ["remote", server.url, server.transport, sorted(server.headers, key=lambda header: header[0].lower())]
    return hashlib.sha256(json.dumps(facts).encode()).hexdigest()


def describe(server: Server) -> str:
    """Plain text, a fact a line. Variables stay as ${NAME}, so that it shows which secrets are handed over."""
    if isinstance(server, LocalServer):
        # Nothing in a command is hidden: whatever looked like a secret could be the code that runs.
        lines = [f"Command: {shlex.join([server.command, *server.arguments])}", f"Folder: {_folder(server)}"]
        lines += [f"Variable: {name}={_shown(name, value)}" for name, value in server.environment]
    else:
        # A secret is hidden where it stands, so that one spelled like the host cannot hide the host.
        url = re.sub(r"(?<=://)[^/?#\\]*(?=@)", lambda user: _references_only(user[0]), server.url, count=1)
        url = re.sub(r"([?&])([^=&]*)=([^&]*)", lambda pair: f"{pair[1]}{pair[2]}={_shown(pair[2], pair[3])}", url)
        lines = [f"URL: {url}", *(f"Header: {name}: {_shown(name, value)}" for name, value in server.headers)]
    return "\n".join(map(_visible, lines))


def _folder(server: LocalServer) -> str:
    """In full, because `python server.py` is another program in another folder."""
    return server.folder if server.folder.startswith(("$", "~")) else str(Path(server.folder).absolute())


def _shown(name: str, value: str) -> str:
    if is_secret_name(name):
        return _references_only(value)
    redactor = Redactor()
    for secret in secrets_in(value):
        redactor.add(secret)
    masked = redactor.clean(value)
    # Masking must never hide which variables are read.
    return masked if REFERENCE.findall(masked) == REFERENCE.findall(value) else _references_only(value)


def _references_only(value: str) -> str:
    scheme = re.match(r"(Bearer |Basic )?", value)
    pieces = [scheme[0] if scheme else ""]
    done = len(pieces[0])
    for reference in REFERENCE.finditer(value):
        shown = f"${{{reference['name']}:-{MASK}}}" if reference["default"] else reference[0]
        pieces += [MASK if reference.start() > done else "", shown]
        done = reference.end()
    return "".join(pieces) + (MASK if done < len(value) else "")


def _visible(line: str) -> str:
    """Stricter than `wording.printable`: characters of no width, and line separators, can hide things too."""
    return "".join(character if character.isprintable() else ascii(character)[1:-1] for character in line)
