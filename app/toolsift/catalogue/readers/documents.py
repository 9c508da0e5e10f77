"""Finds the tools in a parsed document, whatever envelope they came in."""

from collections import deque
from typing import Any

from toolsift.catalogue.readers.definitions import is_definition, kind_of, read_tool
from toolsift.catalogue.source import Source
from toolsift.catalogue.tool import Pointer, Tool
from toolsift.errors import ReadError
from toolsift.wording import joined


def read_document(document: Any, name: str, location: str = "") -> list[Source]:
    entries, pointer = _tool_list(document)
    results = [read_tool(entry, name, (*pointer, at)) for at, entry in enumerate(entries)]
    tools = tuple(result for result in results if isinstance(result, Tool))
    skipped = tuple(
        f"Entry {at} was skipped: {result}." for at, result in enumerate(results, 1) if isinstance(result, str)
    )
    if skipped and not tools:
        raise ReadError(f"none of its entries is a tool. {skipped[0]}")
    return [Source(name, tools, location, problems=skipped)]


def _tool_list(document: Any) -> tuple[list[Any], Pointer]:
    """The shallowest list of tools."""
    waiting: deque[tuple[Any, Pointer]] = deque([(document, ())])
    while waiting:
        value, pointer = waiting.popleft()
        if isinstance(value, list) and (pointer[-1:] in ((), ("tools",)) or any(map(is_definition, value))):
            return value, pointer
        if isinstance(value, dict):
            waiting.extend((child, (*pointer, key)) for key, child in value.items())
    found = f"an object with {joined(document)}" if document and isinstance(document, dict) else kind_of(document)
    raise ReadError(f"found {found}, but expected a list of tools, each with a name and a description.")
