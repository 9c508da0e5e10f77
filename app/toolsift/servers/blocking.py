"""Lists servers for callers that have no event loop to run them on."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

from toolsift.catalogue.source import Server, Source
from toolsift.errors import ToolsiftError
from toolsift.servers.listing import list_server


def list_servers(sources: Sequence[Source], timeout: float) -> list[Source]:
    """The same sources, with each unlisted one filled in."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return asyncio.run(_list_all(sources, timeout))
    # As in a notebook, whose own loop cannot be entered twice.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, _list_all(sources, timeout)).result()


async def _list_all(sources: Sequence[Source], timeout: float) -> list[Source]:
    async def list_one(source: Source) -> Source:
        if not (source.is_unlisted and isinstance(source.address, Server)):
            return source
        name = "" if source.awaits_name else source.name
        return replace(await list_server(source.address, name=name, timeout=timeout), part=source.part)

    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(list_one(source)) for source in sources]
    except* ToolsiftError as failures:
        raise ToolsiftError("\n".join(map(str, failures.exceptions))) from None
    return [task.result() for task in tasks]
