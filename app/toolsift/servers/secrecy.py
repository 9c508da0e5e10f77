"""Tells which parts of a server's address are secret, and fills in the ones that it only names."""

import base64
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from urllib.parse import unquote, unquote_plus

from toolsift.catalogue.source import LocalServer, RemoteServer, Server, Variables
from toolsift.secrets.storage import REFERENCE, Redactor, expand

_SECRET_NAME = re.compile(
    r"secret|passw(or)?d|passphrase|credential|authorization|cookie|signature"
    r"|(key|token)s?(?![a-z])|(?<![a-z])(auth|pass|pat|pwd|sig|dsn|jwt|bearer)(?![a-z])",
    re.IGNORECASE,
)
# Each has one group, which is the secret.
_SECRET_SHAPES = (
    re.compile(r"\b((?:[sr]k[-_]|gh[opsur]_|github_pat_|glpat-|xox[a-z]-|hf_|AKIA|AIza|eyJ)[\w.-]{12,})"),
    re.compile(r"\b(?:Bearer|Basic) +([^\s\"']+)"),
    re.compile(r"://(?:[^/\s:@]*:)?([^/\s]+)@"),
)
_ASSIGNMENT = re.compile(r"(?<![\w-])([\w-]+)(?:=|: +(?!Bearer |Basic ))(?=([^\s&#]+))")


def is_secret_name(name: str) -> bool:
    return bool(_SECRET_NAME.search(name))


def secrets_in(text: str) -> Iterator[str]:
    """The parts that look secret, by their shape or by the name that they are given."""
    found = [secret for shape in _SECRET_SHAPES for secret in shape.findall(text)]
    found += [value for name, value in _ASSIGNMENT.findall(text) if is_secret_name(name)]
    for secret in found:
        yield from literal_parts(secret)


def literal_parts(value: str) -> list[str]:
    """What a value spells out, as against the variables that it names."""
    return [part for part in REFERENCE.sub(lambda match: f"\0{match['default'] or ''}\0", value).split("\0") if part]


def location_of(server: Server) -> str:
    """The server in words for people, less any secret that was typed into its command."""
    redactor = Redactor()
    if isinstance(server, LocalServer):
        _remember_local(server, redactor)
    try:
        text = str(server)
    except ValueError:
        return "the server"
    for secret in secrets_in(text) if isinstance(server, RemoteServer) else ():
        redactor.add(secret)
    return redactor.clean(text)


def filled(server: Server, redactor: Redactor) -> Server:
    """The server with its variables' values in place. The redactor learns every secret in it."""

    def fill(variables: Variables) -> Variables:
        return tuple((name, expand(value, redactor)) for name, value in variables)

    if isinstance(server, LocalServer):
        arguments = tuple(expand(argument, redactor) for argument in server.arguments)
        command, folder = expand(server.command, redactor), expand(server.folder, redactor)
        server = LocalServer(command, arguments, folder, fill(server.environment))
        _remember_local(server, redactor)
    else:
        server = replace(server, url=expand(server.url, redactor).strip(), headers=fill(server.headers))
        _remember_remote(server, redactor)
    return server


def _remember_local(server: LocalServer, redactor: Redactor) -> None:
    options = [
        (flag, value)
        for flag, value in pairwise(("", *server.arguments))
        if not value.startswith("-") and re.fullmatch(r"-[\w-]+", flag)
    ]
    secrets = [
        part for name, value in (*server.environment, *options) if is_secret_name(name) for part in literal_parts(value)
    ]
    for text in (*server.arguments, *(value for _, value in server.environment)):
        secrets += secrets_in(text)
    for secret in secrets:
        redactor.add(secret)


def _remember_remote(server: RemoteServer, redactor: Redactor) -> None:
    secrets = list(secrets_in(server.url))
    for _, value in server.headers:
        secrets += [value, value.partition(" ")[2], *secrets_in(value)]
    for pair in server.url.partition("?")[2].split("&"):
        value = pair.split("=", 1)[-1]
        secrets += [value, unquote_plus(value)]
    if user := re.match(r"\w+://([^/?#]*)@", server.url):
        name, _, password = map(unquote, user[1].partition(":"))
        # The last is how it travels, and so how a server would quote it.
        secrets += [user[1], name, password, base64.b64encode(f"{name}:{password}".encode(errors="replace")).decode()]
    for secret in secrets:
        redactor.add(secret)
