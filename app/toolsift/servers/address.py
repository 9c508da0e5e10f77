"""A server's address in its three forms: shown without secrets, saved with names for them, and filled in to connect."""

import base64
import re
import shlex
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from toolsift.catalogue.source import LocalServer, RemoteServer, Server, Variables
from toolsift.errors import ReadError
from toolsift.io import files
from toolsift.secrets import detection
from toolsift.secrets.redaction import MASK, Placeholders, Redactor, masked
from toolsift.secrets.storage import Expander, is_public, names_in


def _texts_of(server: Server) -> list[str]:
    """Every part of the address that may hold a `${NAME}`."""
    if isinstance(server, LocalServer):
        return [
            server.command,
            *server.arguments,
            server.folder,
            server.environment_file,
            *(value for _, value in server.environment),
        ]
    return [server.url, *(value for _, value in server.headers), server.oauth.client_id, server.oauth.secret]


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
    expander = Expander(_texts_of(server))
    expand = expander.expand
    for value in expander.secret_values:
        redactor.add(value)

    def fill(variables: Variables) -> Variables:
        """One that is only ${NAME:-} is left out if that has no value, since empty is not the same as unset."""
        pairs = ((name, stated, expand(stated)) for name, stated in variables)
        return tuple((name, value) for name, stated, value in pairs if value or not stated.endswith(":-}"))

    if isinstance(server, LocalServer):
        server = replace(
            server,
            command=expand(server.command),
            arguments=tuple(map(expand, server.arguments)),
            folder=expand(server.folder),
            environment=_variables_in(expand(server.environment_file)) + fill(server.environment),
        )
        _remember_local(server, redactor)
    else:
        oauth = replace(server.oauth, client_id=expand(server.oauth.client_id), secret=expand(server.oauth.secret))
        server = replace(server, url=expand(server.url).strip(), headers=fill(server.headers), oauth=oauth)
        _remember_remote(server, redactor)
    return server


def _variables_in(file: str) -> Variables:
    if not file:
        return ()
    path = Path(file).expanduser()
    with files.reading(f"its file of variables, {path}"):
        if path.exists() and not path.is_file():
            raise ReadError("it is not a file.")
        return tuple(files.read_variables(path).items())


def _remember_local(server: LocalServer, redactor: Redactor) -> None:
    words = [server.command, *server.arguments]
    for word, secrets in zip(words, detection.secrets_in_arguments(words), strict=True):
        redactor.add_spans(word, secrets)
    for name, value in server.environment:
        redactor.add_spans(value, detection.secrets_in_variable(name, value))


def _remember_remote(server: RemoteServer, redactor: Redactor) -> None:
    redactor.add_spans(server.url, detection.secrets_in_url(server.url))
    redactor.add(server.oauth.secret)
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


def without_secrets(server: Server, source: str) -> Server:
    """The address as it is saved. Its new names begin with that of the source."""
    return _separate_secrets(server, source)[0]


def left_out_values(server: Server, source: str) -> dict[str, str]:
    """Each name that `without_secrets` puts in, with the value that it stands for."""
    return _separate_secrets(server, source)[1]


def variables_to_set(server: Server, source: str) -> list[str]:
    """Those that the saved address needs from the environment, and that not every machine has."""
    names = (name for text in _texts_of(without_secrets(server, source)) for name in names_in(text))
    return [name for name in dict.fromkeys(names) if not is_public(name)]


def _separate_secrets(server: Server, source: str) -> tuple[Server, dict[str, str]]:
    typed_names = [name for text in _texts_of(server) for name in names_in(text)]
    placeholders = Placeholders(source, taken=typed_names)
    if isinstance(server, LocalServer):
        return _saved_local(server, placeholders), placeholders.values
    return _saved_remote(server, placeholders), placeholders.values


def _saved_local(server: LocalServer, placeholders: Placeholders) -> LocalServer:
    words = [server.command, *server.arguments]
    command, *arguments = map(placeholders.replace, words, detection.secrets_in_arguments(words))
    environment = []
    for name, value in server.environment:
        secrets = detection.secrets_in_variable(name, value)
        if secrets and detection.is_secret_name(name) and not names_in(value):
            environment.append((name, placeholders.replace_variable(name, value)))
        else:
            # Not the variable's name alone, which would pass for all of its value.
            environment.append((name, placeholders.replace(value, secrets, label=f"{name} secret")))
    return replace(server, command=command, arguments=tuple(arguments), environment=tuple(environment))


def _saved_remote(server: RemoteServer, placeholders: Placeholders) -> RemoteServer:
    # A fragment is never sent.
    url = server.url.partition("#")[0]
    url = placeholders.replace(url, detection.secrets_in_url(url))
    headers = tuple(
        (name, placeholders.replace(value, detection.secrets_in_header(name, value))) for name, value in server.headers
    )
    secret = server.oauth.secret
    secret = placeholders.replace(secret, detection.secrets_in_header("client secret", secret))
    return replace(server, url=url, headers=headers, oauth=replace(server.oauth, secret=secret))
