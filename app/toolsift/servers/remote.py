"""The two HTTP transports. The SDK follows a redirect only within the origin, so headers stay where they belong."""

import contextlib
import re
from collections.abc import AsyncIterator
from typing import Any

import httpx2
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client

from toolsift import limits
from toolsift.catalogue.source import RemoteServer
from toolsift.errors import ToolsiftError
from toolsift.servers.job import Attempt, own_version
from toolsift.servers.sign_in import browser_auth


def check(server: RemoteServer) -> None:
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
async def remote_transport(server: RemoteServer, attempt: Attempt, *, legacy: bool) -> AsyncIterator[Any]:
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

    def __init__(self, server: RemoteServer, attempt: Attempt, legacy: bool) -> None:
        headers = httpx2.Headers({"User-Agent": f"toolsift/{own_version()}"})
        headers.update([(name, value.strip()) for name, value in server.headers])
        has_credentials = "Authorization" in headers or httpx2.URL(server.url).userinfo
        auth = None if has_credentials else browser_auth(server.url, attempt)
        # The attempt's clock does the timing, and a stream of notifications may be silent for days.
        super().__init__(headers=headers, auth=auth, timeout=None)
        self._attempt, self._legacy = attempt, legacy

    async def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        attempt, listens = self._attempt, request.method == "GET"
        try:
            response = await super().send(request, **options)
        except httpx2.TransportError:
            attempt.hang_up()
            raise
        if listens and not self._legacy:
            if response.is_error:
                attempt.hang_up(gone=False)
        elif request.method != "DELETE":
            attempt.http_status = response.status_code
        if not self._legacy and _opens_without_session(request):
            attempt.hang_up(gone=False)
        if self._legacy and response.is_error and not listens:
            attempt.fail(f"it answered HTTP {response.status_code} to a message.")  # The SDK would wait on.
        self._measure(response, last=listens and self._legacy and response.is_success)
        return response

    def _measure(self, response: httpx2.Response, *, last: bool) -> None:
        """Counts the bytes after decompression, which is why it wraps this method and not the stream."""
        chunks, attempt = response.aiter_bytes, self._attempt

        async def counted(chunk_size: int | None = None) -> AsyncIterator[bytes]:
            try:
                async for chunk in chunks(chunk_size):
                    attempt.count(len(chunk))
                    yield chunk
            finally:
                if last:
                    attempt.hang_up()

        response.aiter_bytes = counted  # type: ignore[method-assign, assignment]


def _opens_without_session(request: httpx2.Request) -> bool:
    """On the previous protocol, the SDK listens for notifications only within a session."""
    is_sessionless = request.method == "POST" and "Mcp-Session-Id" not in request.headers
    return is_sessionless and b'"notifications/initialized"' in request.read()
