"""The servers that a client's configuration names. Nothing here starts one, or fills in a placeholder."""

from collections.abc import Iterator
from typing import Any, Literal
from urllib.parse import urlsplit

from toolsift.catalogue.readers.definitions import SCHEMA_KEYS, is_true, kind_of
from toolsift.catalogue.source import ConfiguredServer, LocalServer, RemoteServer, Server, Variables, unused_name
from toolsift.errors import ReadError
from toolsift.io.json_text import compact

_SERVER_LIST_KEYS = ("mcpServers", "mcp_servers", "mcp.servers", "context_servers")
# Tools and specifications are most of a large file, and need no search.
_NON_SETTINGS_KEYS = (*SCHEMA_KEYS, "openapi", "swagger")
_URL_KEYS = ("url", "serverUrl", "httpUrl")
_TRANSPORTS: dict[str, Literal["http", "sse"]] = {"sse": "sse", "http": "http", "streamablehttp": "http"}


def server_lists(value: Any, parent: str = "") -> Iterator[dict[str, Any]]:
    """Each object that holds servers by name, however deep in a client's settings."""
    if isinstance(value, list):
        for item in value:
            yield from server_lists(item)
    elif isinstance(value, dict) and value.keys().isdisjoint(_NON_SETTINGS_KEYS):
        for key, child in value.items():
            if isinstance(child, dict) and _is_server_list(key, child, parent):
                yield child
            else:
                yield from server_lists(child, key)


def _is_server_list(key: str, value: dict[str, Any], parent: str) -> bool:
    if key != "servers":
        return key in _SERVER_LIST_KEYS
    # Other settings have servers too.
    entries = (entry for entry in value.values() if isinstance(entry, dict))
    return parent == "mcp" or any(field in entry for entry in entries for field in ("command", *_URL_KEYS))


def read_servers(lists: list[dict[str, Any]], location: str) -> tuple[list[ConfiguredServer], list[str]]:
    """The servers, and a sentence for each entry that gives none."""
    servers: dict[str, ConfiguredServer] = {}
    problems = []
    for name, entry in (pair for entries in lists for pair in entries.items()):
        try:
            unique = unused_name(name, servers)
            server = _server(entry)
            servers[unique] = ConfiguredServer(unique, server, location, always_load=entry.get("alwaysLoad") is True)
        except ReadError as error:
            problems.append(f"The server {name} was skipped: {error}.")
    if not servers and not problems:
        raise ReadError("found a client's configuration with no servers, but expected at least one.")
    return list(servers.values()), problems


def _server(entry: Any) -> Server:
    # Messages give no values, which may be secrets.
    if not isinstance(entry, dict):
        raise ReadError(f"it is {'text' if isinstance(entry, str) else kind_of(entry)}, not an object")
    if is_true(entry.get("disabled")) or entry.get("enabled") is False:
        raise ReadError("it is disabled in this file")
    kind = str(entry.get("type") or entry.get("transport") or "").lower().replace("-", "").replace("_", "")
    url = next((entry[key] for key in _URL_KEYS if entry.get(key)), None)
    if url and (kind in _TRANSPORTS or not entry.get("command")):
        return RemoteServer(_url(url), _TRANSPORTS.get(kind, "auto"), _variables(entry, "headers"))
    command = entry.get("command")
    arguments = entry.get("args") or []
    folder = entry.get("cwd") or ""
    if not command:
        raise ReadError("it has neither a command nor a url")
    if not isinstance(command, str):
        raise ReadError("its command is not text")
    if not isinstance(folder, str):
        raise ReadError("its cwd is not text")
    if not isinstance(arguments, list) or not all(map(_is_scalar, arguments)):
        raise ReadError("its args are not a list of texts")
    return LocalServer(command, tuple(map(_as_text, arguments)), folder, _variables(entry, "env"))


def _url(url: Any) -> str:
    try:
        if isinstance(url, str) and (url.startswith("${") or urlsplit(url).scheme in ("http", "https")):
            return url
    except ValueError:
        pass
    raise ReadError("its url is not an http or https address")


def _variables(entry: dict[str, Any], key: str) -> Variables:
    values = entry.get(key) or {}
    if not isinstance(values, dict) or not all(value is None or _is_scalar(value) for value in values.values()):
        raise ReadError(f"its {key} should be an object of names and texts")
    return tuple((name, _as_text(value)) for name, value in values.items() if value is not None)


def _is_scalar(value: Any) -> bool:
    return isinstance(value, str | int | float)


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else compact(value)
