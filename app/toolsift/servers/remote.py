"""A remote server: the two HTTP transports, and signing in with OAuth in the user's browser.

The SDK follows a redirect only within the origin, so headers stay where they belong.
"""

import contextlib
import json
import math
import re
import threading
import time
import webbrowser
from collections.abc import AsyncIterator
from functools import partial
from typing import Any

import httpx2
from mcp.client.oauth import Challenge, OAuthApp, StoreKey, UserAuth, authorize_in_browser
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from toolsift import __version__, limits
from toolsift.catalogue.source import RemoteServer
from toolsift.errors import ToolsiftError
from toolsift.secrets import storage
from toolsift.servers.attempt import ConnectionAttempt, in_daemon_thread

# Not the service of named keys, so that no ${NAME} in a configuration file can reach a token.
_OAUTH_SERVICE = "toolsift-oauth"

_SECRET_FIELDS = frozenset({"access_token", "refresh_token", "id_token", "client_secret", "code_verifier"})

# Whatever is short-lived or the keyring did not take, with the time at which it expires.
_tokens_in_memory: dict[str, tuple[str, float]] = {}
_tokens_lock = threading.Lock()


def check_remote(server: RemoteServer) -> None:
    """Refuse what the HTTP library would, in words that do not quote a value."""
    try:
        url = httpx2.URL(server.url)
    except (httpx2.InvalidURL, ValueError):
        raise ToolsiftError("its address is not a valid URL.") from None
    if url.scheme not in ("http", "https") or not url.host:
        raise ToolsiftError("its address must begin with http:// or https:// and a host.")
    for name, value in server.headers:
        if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII):
            raise ToolsiftError("the name of one of its headers has a space or a sign that HTTP does not allow.")
        if not re.fullmatch(r"[\t -~]*", value.strip()):
            raise ToolsiftError(f"the value of its header {name} has a line break or a character outside ASCII.")


@contextlib.asynccontextmanager
async def remote_transport(server: RemoteServer, attempt: ConnectionAttempt, *, legacy: bool) -> AsyncIterator[Any]:
    client = _ObservedClient(server, attempt, legacy)
    if legacy:
        async with sse_client(
            server.url, httpx_client_factory=lambda *_, **__: client, max_sse_event_size=limits.FILE_BYTES
        ) as streams:
            yield streams
    else:
        async with (
            client,
            streamable_http_client(server.url, http_client=client, max_sse_event_size=limits.FILE_BYTES) as streams,
        ):
            yield streams


class _ObservedClient(httpx2.AsyncClient):
    """Notes what the SDK keeps to itself: the status, the size, and the end of the stream of notifications."""

    def __init__(self, server: RemoteServer, attempt: ConnectionAttempt, legacy: bool) -> None:
        headers = httpx2.Headers({"User-Agent": f"toolsift/{__version__}"})
        headers.update([(name, value.strip()) for name, value in server.headers])
        has_credentials = "Authorization" in headers or httpx2.URL(server.url).userinfo
        auth = None if has_credentials else _browser_auth(server.url, attempt)
        # The attempt has its own time-out, and a stream of notifications may be silent for days.
        super().__init__(headers=headers, auth=auth, timeout=None)
        self._attempt = attempt
        self._legacy = legacy

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        try:
            response = await super().send(request, **options)
        except httpx2.TransportError:
            self._attempt.note_disconnected()
            raise
        if self._legacy:
            self._observe_sse(request, response)
        else:
            self._observe_streamable(request, response)
        if not options.get("stream"):
            return response
        is_whole_connection = self._legacy and request.method == "GET" and response.is_success
        return _with_body(response, _CountedBody(response, self._attempt, is_whole_connection))

    def _observe_sse(self, request: httpx2.Request, response: httpx2.Response) -> None:
        if request.method != "DELETE":
            self._attempt.http_status = response.status_code
        if request.method != "GET" and response.is_error:
            self._attempt.fail(f"it answered HTTP {response.status_code} to a message.")  # The SDK would wait on.

    def _observe_streamable(self, request: httpx2.Request, response: httpx2.Response) -> None:
        if request.method not in ("GET", "DELETE"):
            self._attempt.http_status = response.status_code
        refuses_to_notify = request.method == "GET" and response.is_error
        if refuses_to_notify or _opens_without_session(request):
            self._attempt.end_notifications()


class _CountedBody(httpx2.AsyncByteStream):
    """A response's body, counted against the limit on size after it is decompressed."""

    def __init__(self, response: httpx2.Response, attempt: ConnectionAttempt, is_whole_connection: bool) -> None:
        self._response = response
        self._attempt = attempt
        self._is_whole_connection = is_whole_connection

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async with contextlib.aclosing(self._response.aiter_bytes()) as chunks:
            async for chunk in chunks:
                self._attempt.count_bytes(len(chunk))
                yield chunk

    async def aclose(self) -> None:
        if self._is_whole_connection:
            self._attempt.note_disconnected()
        await self._response.aclose()


def _with_body(response: httpx2.Response, decompressed: httpx2.AsyncByteStream) -> httpx2.Response:
    headers = response.headers.copy()
    headers.pop("Content-Encoding", None)
    copy = httpx2.Response(
        response.status_code,
        headers=headers,
        stream=decompressed,
        request=response.request,
        extensions=response.extensions,
        history=response.history,
    )
    copy.next_request = response.next_request
    return copy


def _opens_without_session(request: httpx2.Request) -> bool:
    """On the previous protocol, the SDK listens for notifications only within a session."""
    is_sessionless = request.method == "POST" and "Mcp-Session-Id" not in request.headers
    return is_sessionless and b'"notifications/initialized"' in request.read()


def _browser_auth(url: str, attempt: ConnectionAttempt) -> httpx2.Auth:
    request = attempt.request

    async def open_url(start: str) -> None:
        # Always on the SDK's loopback listener, which redirects only to an https or a loopback address.
        request.progress("Waiting for you to sign in, in your browser…")
        if request.open_browser:
            request.open_browser(start)
        elif not await in_daemon_thread(partial(webbrowser.open, start)):
            request.progress(f"No browser could be opened. To sign in, open {start}")

    async def authorize(auth: UserAuth, challenge: Challenge | None) -> None:
        with attempt.timeout_paused():
            await authorize_in_browser(auth, challenge, open_url=open_url)

    return OAuthApp("Toolsift", store=_TokenStore(attempt), authorization_handler=authorize).auth(url, user_id="local")


class _TokenStore:
    """The SDK's `OAuthStore`. It reads before every request, so what the keyring said is remembered."""

    def __init__(self, attempt: ConnectionAttempt) -> None:
        self._attempt = attempt
        self._known: dict[StoreKey, str | None] = {}

    async def get(self, key: StoreKey, /) -> str | None:
        if key not in self._known:
            # The keyring may be asking for its password.
            with self._attempt.timeout_paused():
                self._known[key] = await in_daemon_thread(partial(_read_token, str(key)))
            self._remember_secrets(self._known[key])
        return self._known[key]

    async def compare_and_set(self, key: StoreKey, expected: str | None, value: str | None, ttl: int | None, /) -> bool:
        self._remember_secrets(value)
        try:
            with self._attempt.timeout_paused():
                return await in_daemon_thread(partial(_swap_token, str(key), expected, value, ttl))
        finally:
            self._known.pop(key, None)

    def _remember_secrets(self, value: str | None) -> None:
        def remember(record: dict[str, Any]) -> None:
            for name in _SECRET_FIELDS & record.keys():
                if isinstance(record[name], str):
                    self._attempt.request.redactor.add(record[name])

        with contextlib.suppress(ValueError):
            json.loads(value or "null", object_hook=remember)


def _read_token(name: str) -> str | None:
    value, expires = _tokens_in_memory.get(name, (None, 0))
    return value if time.time() < expires else storage.stored(name, _OAUTH_SERVICE)


def _swap_token(name: str, expected: str | None, value: str | None, ttl: int | None) -> bool:
    with _tokens_lock:
        if _read_token(name) != expected:
            return False
        if value is not None and ttl is None:
            with contextlib.suppress(ToolsiftError):
                storage.store(name, value, _OAUTH_SERVICE)
                # Some backends take a value and keep nothing.
                if storage.stored(name, _OAUTH_SERVICE) == value:
                    _tokens_in_memory.pop(name, None)
                    return True
        storage.forget(name, _OAUTH_SERVICE)
        if value is None:
            _tokens_in_memory.pop(name, None)
        else:
            expires = math.inf if ttl is None else time.time() + ttl
            _tokens_in_memory[name] = (value, expires)
        return True
