"""Connects in whichever way the server understands, lists, and listens for changes."""

import contextlib
from collections.abc import Callable
from functools import partial
from typing import Any

import anyio
from mcp import Client, MCPError
from mcp.client.subscriptions import SubscriptionLost
from mcp.types import REQUEST_TIMEOUT, Implementation, ToolListChangedNotification

from toolsift.catalogue.source import LocalServer, RemoteServer
from toolsift.errors import ToolsiftError
from toolsift.servers import remote
from toolsift.servers.background import in_thread
from toolsift.servers.commands import locate
from toolsift.servers.failures import explain, refusal
from toolsift.servers.job import Attempt, Job, own_version
from toolsift.servers.local import local_transport
from toolsift.servers.pages import CallNext, Pages
from toolsift.servers.quiet import silence_libraries
from toolsift.servers.secrecy import filled, location_of

# A current server that is merely slow to start loses nothing by this: it refuses the old handshake, and is asked again.
_PROBE_SECONDS = 1.5
_SUBSCRIBE_SECONDS = 2.0
# Changes come in bursts, and some servers announce one after every listing.
_SETTLE_SECONDS = 0.2
# What the protocol says that a server with only the legacy transport answers to a POST.
_TRY_SSE_AFTER = (400, 404, 405)


async def serve(job: Job) -> None:
    silence_libraries()
    try:
        server = await in_thread(partial(filled, job.server, job.redactor))
        attempt = await (_local(job, server) if isinstance(server, LocalServer) else _remote(job, server))
    except (ToolsiftError, OSError, ValueError, RuntimeError) as error:
        failure = refusal(job, str(error))
    else:
        if attempt is None:
            return
        failure = explain(attempt)
    # Outside the handler, so that no error that quotes a secret is chained to it.
    raise failure


async def _local(job: Job, server: LocalServer) -> Attempt | None:
    job.progress(f"Starting {job.name or location_of(job.server)}…")
    transport = partial(local_transport, await locate(server))
    failed = await _try(job, transport, middleware=[_impatient_probe(min(_PROBE_SECONDS, job.timeout / 3))])
    if failed and failed.gone and not failed.connected:
        # Some older servers exit when the first message is not the handshake that they know.
        return await _try(job, transport, mode="legacy")
    return failed


async def _remote(job: Job, server: RemoteServer) -> Attempt | None:
    job.progress(f"Connecting to {job.name or location_of(job.server)}…")
    remote.check(server)
    failed = None
    if server.transport != "sse":
        failed = await _try(job, partial(remote.remote_transport, server, legacy=False))
        if not failed or failed.connected or server.transport == "http" or failed.http_status not in _TRY_SSE_AFTER:
            return failed
    again = await _try(job, partial(remote.remote_transport, server, legacy=True), mode="legacy")
    # If it is no SSE server either, the first answer says more.
    return failed if failed and again and not again.connected and again.http_status in _TRY_SSE_AFTER else again


async def _try(
    job: Job, transport: Callable[[Attempt], Any], *, mode: str = "auto", middleware: list[Any] | None = None
) -> Attempt | None:
    """Do the whole job over one connection. Gives the attempt back if it failed."""
    attempt, finished = Attempt(job), False
    pages = Pages(attempt)

    async def on_message(message: object) -> None:
        if isinstance(message, ToolListChangedNotification):
            attempt.news.set()

    try:
        with attempt.scope:
            attempt.set_waiting(True)
            async with Client(
                transport(attempt),
                mode=mode,
                middleware=[pages.intercept, *(middleware or ())],
                message_handler=on_message,
                client_info=Implementation(name="toolsift", version=own_version()),
            ) as client:
                attempt.connected = True
                job.progress("Listing tools…")
                await _list(client, pages, attempt)
                finished = True
                # Bounds the farewell, which a server may never answer.
                attempt.scope.deadline = anyio.current_time() + _SUBSCRIBE_SECONDS
    except Exception as error:
        attempt.failure = attempt.failure or error
    await anyio.lowlevel.checkpoint()
    return None if finished or (attempt.has_listed and attempt.gone) else attempt


async def _list(client: Client, pages: Pages, attempt: Attempt) -> None:
    tools = client.server_capabilities.tools
    watching = attempt.job.watch and tools is not None and tools.list_changed
    async with anyio.create_task_group() as tasks:
        if watching and client.session.discover_result:
            # Before the first listing, so that no change falls between the two.
            attempt.set_waiting(False)
            subscribed = anyio.Event()
            tasks.start_soon(_subscribe, client, attempt, subscribed)
            with anyio.move_on_after(_SUBSCRIBE_SECONDS):
                await subscribed.wait()
        while True:
            attempt.news = anyio.Event()
            attempt.job.listed(await pages.read(client))
            attempt.has_listed = True
            if not watching or attempt.deaf:
                break
            await attempt.news.wait()
            await anyio.sleep(_SETTLE_SECONDS)
            if attempt.deaf:
                break
        tasks.cancel_scope.cancel()


async def _subscribe(client: Client, attempt: Attempt, subscribed: anyio.Event) -> None:
    with contextlib.suppress(MCPError, SubscriptionLost):
        async with client.listen(tools_list_changed=True) as changes:
            if changes.honored.tools_list_changed:
                # If this came late, the first listing may already be out of date.
                attempt.news.set()
                subscribed.set()
                async for _ in changes:
                    attempt.news.set()
    attempt.hang_up(gone=False)
    subscribed.set()


def _impatient_probe(seconds: float) -> Callable[[Any, CallNext], Any]:
    """Middleware that spares a server that ignores the current protocol's first request the SDK's wait of 10 s."""
    probed = False

    async def probe(message: Any, call_next: CallNext) -> dict[str, Any]:
        nonlocal probed
        if probed or message.method != "server/discover":
            return await call_next(message)
        probed = True
        with anyio.move_on_after(seconds):
            return await call_next(message)
        raise MCPError(REQUEST_TIMEOUT, "The probe was not answered")

    return probe
