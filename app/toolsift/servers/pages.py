"""Follows a server's pages and turns them into a source."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from mcp import Client, MCPError
from mcp.types import CONNECTION_CLOSED, METHOD_NOT_FOUND

from toolsift import limits
from toolsift.catalogue.readers.documents import read_document
from toolsift.catalogue.source import Source
from toolsift.errors import ToolsiftError
from toolsift.servers.job import Attempt
from toolsift.servers.secrecy import location_of
from toolsift.text.wording import plural

PAGES = 10_000

CallNext = Callable[[Any], Awaitable[dict[str, Any]]]

_EMPTY_PAGE = {"tools": [], "resultType": "complete", "ttlMs": 0, "cacheScope": "private"}


class Pages:
    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self._raw: dict[str, Any] = {}

    async def intercept(self, message: Any, call_next: CallNext) -> dict[str, Any]:
        """Middleware that takes each page before the SDK can reject all of it for one invalid tool."""
        result = await call_next(message)
        if message.method != "tools/list":
            return result
        self._raw = result
        return _EMPTY_PAGE

    async def read(self, client: Client) -> Source:
        attempt, job, info = self._attempt, self._attempt.job, client.server_info
        attempt.received = 0
        entries, problems = await self._entries(client)
        attempt.set_waiting(False)
        attempt.received = 0
        name, location = job.name or (info.name.strip() if info else "") or "server", location_of(job.server)
        source = read_document({"tools": entries}, name, location)[0] if entries else Source(name, ())
        clean = job.redactor.clean
        return replace(
            source,
            tools=tuple(
                replace(tool, problems=tuple(map(clean, tool.problems))) if tool.problems else tool
                for tool in source.tools
            ),
            location=location,
            address=job.server,
            format=f"MCP server, protocol {client.protocol_version}",
            title=(info.title if info else None) or "",
            instructions=client.instructions or "",
            problems=tuple(map(clean, (*attempt.stray_lines, *problems, *source.problems))),
        )

    async def _entries(self, client: Client) -> tuple[list[Any], list[str]]:
        pages: list[list[Any]] = []
        seen: set[str] = set()
        cursor: str | None = None
        count, problem = 0, ""
        while True:
            try:
                page, cursor = await self._page(client, cursor)
            except MCPError as error:
                if error.code == METHOD_NOT_FOUND and not pages and not client.server_capabilities.tools:
                    break
                # An empty cursor is a cursor, but some servers mean the end by it.
                if cursor != "" or error.code == CONNECTION_CLOSED:
                    raise
                problem = "The server gave an empty cursor and then refused it, so its list may be incomplete."
                break
            if cursor not in seen or page not in pages:
                pages.append(page)
                count += len(page)
            if count > limits.TOOLS:
                raise ToolsiftError(f"it has more than the limit of {limits.TOOLS:,} tools.")
            if cursor in seen:
                problem = "The server repeated a cursor, so the listing stopped there and may be incomplete."
            if cursor is None or problem:
                break
            if len(pages) >= PAGES:
                raise ToolsiftError(f"its list has more than the limit of {PAGES:,} pages.")
            seen.add(cursor)
            # Not for every one of thousands of pages, each of which would repaint the window.
            if len(pages) < 20 or len(pages) % 20 == 0:
                self._attempt.job.progress(f"Listed {plural(count, 'tool')} so far…")
        problem = problem or ("" if count else "The server has no tools.")
        return [entry for page in pages for entry in page], [problem] if problem else []

    async def _page(self, client: Client, cursor: str | None) -> tuple[list[Any], str | None]:
        self._attempt.set_waiting(True)
        await client.list_tools(cursor=cursor)
        raw, self._raw = self._raw, {}
        if not isinstance(raw.get("tools"), list):
            raise ToolsiftError("its answer to tools/list has no list of tools.")
        following = raw.get("nextCursor")
        return raw["tools"], None if following is None else str(following)
