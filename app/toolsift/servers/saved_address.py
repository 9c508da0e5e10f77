"""Puts a `${NAME}` in the place of each secret in a server's address, before the address is written down."""

from dataclasses import replace

from toolsift.catalogue.source import LocalServer, RemoteServer, Server
from toolsift.secrets import detection
from toolsift.secrets.redaction import Placeholders
from toolsift.secrets.storage import names_in
from toolsift.servers.secrecy import texts_of


def without_secrets(server: Server, source: str) -> Server:
    """The address as it is saved. Its new names begin with that of the source."""
    return _separate_secrets(server, source)[0]


def left_out_values(server: Server, source: str) -> dict[str, str]:
    """Each name that `without_secrets` puts in, with the value that it stands for."""
    return _separate_secrets(server, source)[1]


def _separate_secrets(server: Server, source: str) -> tuple[Server, dict[str, str]]:
    typed_names = [name for text in texts_of(server) for name in names_in(text)]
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
            environment.append((name, placeholders.replace(value, secrets, label=name)))
    return LocalServer(command, tuple(arguments), server.folder, tuple(environment))


def _saved_remote(server: RemoteServer, placeholders: Placeholders) -> RemoteServer:
    # A fragment is never sent.
    url = server.url.partition("#")[0]
    url = placeholders.replace(url, detection.secrets_in_url(url))
    headers = tuple(
        (name, placeholders.replace(value, detection.secrets_in_header(name, value))) for name, value in server.headers
    )
    return replace(server, url=url, headers=headers)
