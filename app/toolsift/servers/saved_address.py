"""Puts a `${NAME}` in the place of each secret in a server's address, before the address is written down."""

import re
from dataclasses import replace
from itertools import pairwise

from toolsift.catalogue.source import LocalServer, RemoteServer, Server, unused_name
from toolsift.secrets.storage import REFERENCE
from toolsift.servers.secrecy import is_secret_name, literal_parts, secrets_in

_SCHEME = re.compile(r"(?:(?:Bearer|Basic|Token) +)?", re.IGNORECASE)
_FLAG = re.compile(r"-[\w-]+")
_FLAG_WITH_VALUE = re.compile(r"(-*[\w-]+)(=|: +)(.+)", re.DOTALL)


def without_secrets(server: Server, source: str) -> Server:
    namer = _Namer(source)
    return _local(server, namer) if isinstance(server, LocalServer) else _remote(server, namer)


def left_out_values(server: Server, source: str) -> dict[str, str]:
    """Each name that `without_secrets` puts in, with the value that it stands for."""
    namer = _Namer(source)
    if isinstance(server, LocalServer):
        _local(server, namer)
    else:
        _remote(server, namer)
    return namer.values


class _Namer:
    """Names begin with the source's, so that one server is never handed another's key."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._names: dict[str, str] = {}
        self.values: dict[str, str] = {}

    def reference(self, secret: str, label: str) -> str:
        if secret not in self._names:
            name = "_".join(re.findall(r"[A-Z0-9]+", f"{self._source} {label}".upper())) or "SECRET"
            self._names[secret] = unused_name(f"_{name}" if name[0].isdigit() else name, self._names.values(), "_")
        self.values[self._names[secret]] = secret
        return f"${{{self._names[secret]}}}"

    def whole(self, value: str, label: str) -> str:
        """All of it is secret, but for a scheme and the variables that it names."""
        scheme = match[0] if (match := _SCHEME.match(value)) else ""
        rest = _without_defaults(value.removeprefix(scheme))
        return scheme + (self.reference(rest, label) if _spells_something(rest) else rest)

    def within(self, text: str, label: str) -> str:
        """Only the parts that look secret are."""
        secrets = sorted(set(secrets_in(text)), key=lambda secret: (-len(secret), secret))
        if not secrets:
            return text

        def named(match: re.Match[str]) -> str:
            return _without_defaults(match[0]) if match["name"] else self.reference(match[0], label)

        # A short one, such as the password in postgres://me:postgres@host, must not take other words with it.
        shapes = (
            re.escape(each) if len(each) > 12 else rf"(?<![^\W_]){re.escape(each)}(?![^\W_]|://)" for each in secrets
        )
        return re.sub("|".join([REFERENCE.pattern, *shapes]), named, text)


def _without_defaults(text: str) -> str:
    return REFERENCE.sub(lambda match: f"${{{match['name']}}}" if match["default"] else match[0], text)


def _spells_something(value: str) -> bool:
    return any(part.strip(" :") for part in literal_parts(value))


def _local(server: LocalServer, namer: _Namer) -> LocalServer:
    def argument(before: str, word: str) -> str:
        if _FLAG.fullmatch(before) and is_secret_name(before) and not word.startswith("-"):
            return namer.whole(word, before)
        if (pair := _FLAG_WITH_VALUE.fullmatch(word)) and (is_secret_name(pair[1]) or before in ("-H", "--header")):
            return pair[1] + pair[2] + namer.whole(pair[3], pair[1])
        return namer.within(word, "secret")

    def variable(name: str, value: str) -> str:
        if not is_secret_name(name):
            return namer.within(value, name)
        value = _without_defaults(value)
        if not _spells_something(value):
            return value
        namer.values[name] = value
        return f"${{{name}}}"

    return replace(
        server,
        command=namer.within(server.command, "secret"),
        arguments=tuple(argument(*pair) for pair in pairwise(("", *server.arguments))),
        environment=tuple((name, variable(name, value)) for name, value in server.environment),
    )


def _remote(server: RemoteServer, namer: _Namer) -> RemoteServer:
    def parameter(pair: str) -> str:
        name, equals, value = pair.partition("=")
        return name + equals + namer.whole(value, name) if equals else namer.whole(pair, "query")

    # A fragment is never sent.
    place, mark, query = server.url.partition("#")[0].partition("?")
    place = re.sub(r"(?<=://)[^/]*(?=@)", lambda user: namer.whole(user[0], "userinfo"), place, count=1)
    url = namer.within(place, "secret") + mark + "&".join(map(parameter, query.split("&")))
    return replace(server, url=url, headers=tuple((name, namer.whole(value, name)) for name, value in server.headers))
