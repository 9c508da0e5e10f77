"""Asks a running MCP server for its tools. Nothing else is ever requested.

Callbacks are called in the task that awaits, so they may touch the window.
"""

from collections.abc import Callable
from functools import partial

from toolsift.catalogue.source import LocalServer, Server, Source
from toolsift.runtime.garbage_collection import collecting_here
from toolsift.servers.background import Post, run_apart

# How long a cancelled call waits for its connection to close. Only processes must be gone by then.
_LOCAL_PATIENCE = 10.0
_REMOTE_PATIENCE = 0.5


async def list_server(
    server: Server,
    *,
    name: str = "",
    timeout: float = 30,
    progress: Callable[[str], None] | None = None,
    open_browser: Callable[[str], object] | None = None,
) -> Source:
    """Connect, list every page and disconnect. `timeout` is for each answer, and stands still during sign-in."""
    sources: list[Source] = []
    await _run(server, name, timeout, sources.append, progress, open_browser, watch=False)
    return sources[0]


async def watch_server(
    server: Server,
    *,
    listed: Callable[[Source], None],
    name: str = "",
    timeout: float = 30,
    progress: Callable[[str], None] | None = None,
    open_browser: Callable[[str], object] | None = None,
) -> None:
    """Call `listed` now and whenever the list changes. Returns if the server cannot announce changes, or goes away."""
    await _run(server, name, timeout, listed, progress, open_browser, watch=True)


async def _run(
    server: Server,
    name: str,
    timeout: float,
    listed: Callable[[Source], None],
    progress: Callable[[str], None] | None,
    open_browser: Callable[[str], object] | None,
    *,
    watch: bool,
) -> None:
    async def work(post: Post) -> None:
        # Here, so that the SDK's slow import falls on the connection's thread.
        from toolsift.servers.connection import serve
        from toolsift.servers.job import Job

        await serve(
            Job(
                server,
                name,
                timeout,
                watch,
                listed=lambda source: post(partial(listed, source)),
                progress=lambda text: post(partial(progress, text)) if progress else None,
                open_browser=(lambda url: post(partial(open_browser, url))) if open_browser else None,
            )
        )

    with collecting_here():
        await run_apart(work, patience=_LOCAL_PATIENCE if isinstance(server, LocalServer) else _REMOTE_PATIENCE)
