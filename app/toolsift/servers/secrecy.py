"""A server's address as it is shown, without its secrets, and as it is used, with its variables filled in."""

import base64
import re
import shlex
from dataclasses import replace
from urllib.parse import unquote

from toolsift.catalogue.source import LocalServer, RemoteServer, Server, Variables
from toolsift.secrets import detection
from toolsift.secrets.redaction import MASK, Redactor, masked
from toolsift.secrets.storage import Expander


def texts_of(server: Server) -> list[str]:
    """Every part of the address that may hold a `${NAME}`."""
    if isinstance(server, LocalServer):
        return [server.command, *server.arguments, server.folder, *(value for _, value in server.environment)]
    return [server.url, *(value for _, value in server.headers)]


def location_of(server: Server) -> str:
    """The server in words for people, less any secret that was typed into its command or URL."""
    if isinstance(server, LocalServer):
        words = [server.command, *server.arguments]
        shown = map(masked, words, detection.secrets_in_arguments(words))
        # A secret may also be repeated where nothing marks it as one.
        redactor = Redactor()
        _remember_local(server, redactor)
        return " ".join(_shell_quoted(redactor.clean(word)) for word in shown)
    try:
        url = str(server)
    except ValueError:
        return "the server"
    return masked(url, detection.secrets_in_text(url))


def _shell_quoted(word: str) -> str:
    """A mask alone is no reason for quotes."""
    unmasked = word.replace(MASK, "x")
    return word if shlex.quote(unmasked) == unmasked else shlex.quote(word)


def filled(server: Server, redactor: Redactor) -> Server:
    """The server with its variables' values in place. The redactor learns every secret in it."""
    expander = Expander(texts_of(server))
    expand = expander.expand
    for value in expander.secret_values:
        redactor.add(value)

    def fill(variables: Variables) -> Variables:
        return tuple((name, expand(value)) for name, value in variables)

    if isinstance(server, LocalServer):
        arguments = tuple(map(expand, server.arguments))
        server = LocalServer(expand(server.command), arguments, expand(server.folder), fill(server.environment))
        _remember_local(server, redactor)
    else:
        server = replace(server, url=expand(server.url).strip(), headers=fill(server.headers))
        _remember_remote(server, redactor)
    return server


def _remember_local(server: LocalServer, redactor: Redactor) -> None:
    words = [server.command, *server.arguments]
    for word, secrets in zip(words, detection.secrets_in_arguments(words), strict=True):
        redactor.add_spans(word, secrets)
    for name, value in server.environment:
        redactor.add_spans(value, detection.secrets_in_variable(name, value))


def _remember_remote(server: RemoteServer, redactor: Redactor) -> None:
    redactor.add_spans(server.url, detection.secrets_in_url(server.url))
    for _, value in server.headers:
        redactor.add(value)
        # Without its scheme, whichever that is.
        redactor.add(value.partition(" ")[2])
        redactor.add_spans(value, detection.secrets_in_text(value))
    if user := re.match(r"\w+://([^/?#]*)@", server.url):
        name, _, password = map(unquote, user[1].partition(":"))
        # This is how they travel, and so how a server would quote them.
        basic = base64.b64encode(f"{name}:{password}".encode(errors="replace")).decode()
        for secret in (name, password, basic):
            redactor.add(secret)
