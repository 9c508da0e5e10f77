"""From a parsed document to its sources."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from toolsift import limits
from toolsift.catalogue.readers.definitions import kind_of, read_tool
from toolsift.catalogue.readers.envelopes import Listing, find_listings, server_info
from toolsift.catalogue.readers.formats import Format, format_of
from toolsift.catalogue.readers.openapi import is_openapi, read_openapi
from toolsift.catalogue.source import Source, unused_name
from toolsift.catalogue.tool import Pointer, Tool
from toolsift.errors import ReadError
from toolsift.text.wording import joined, quoted, shortened

_EXPECTED = "expected a list of tools, each with a name and a description, an OpenAPI specification or MCP servers"


def read_document(document: Any, name: str, location: str = "") -> list[Source]:
    return read_sources(document, name, location)


def has_tools(document: Any) -> bool:
    """Whether it surely defines tools, as a dump does that also says how its servers were started."""
    return is_openapi(document) or any(listing.is_certain for listing in find_listings(document)[0])


def read_sources(document: Any, name: str, location: str, lines: Sequence[int] = (), table: str = "") -> list[Source]:
    """`lines` gives the line of each item of a document made of records, and `table` the format if they are rows."""
    try:
        if is_openapi(document):
            return [read_openapi(document, name, location)]
        listings, barren = find_listings(document)
        if not listings:
            raise ReadError(f"found {_found(document)}, but {_EXPECTED}.")
        parts = _parts(listings)
        notes = [f"{_place(pointer, lines)} was skipped: it holds no tools." for pointer in barren]
        sources = [
            _source(own, part or name, part, location, lines, table, [] if at else notes)
            for at, (part, own) in enumerate(parts.items())
        ]
    except RecursionError as error:  # Only in values that did not come from a text.
        raise ReadError(f"{limits.NESTED_TOO_DEEP}.") from error
    if any(listing.entries for listing in listings) and not any(source.tools for source in sources):
        skipped = next(problem for source in sources for problem in source.problems)
        raise ReadError(f"none of its entries is a tool with a name and a description. {skipped}")
    return sources


def _parts(listings: list[Listing]) -> dict[str, list[Listing]]:
    """The listings of each server. Those of no server, such as pages, make one source."""
    holders = {id(listing.holder) for listing in listings}
    parts: dict[str, list[Listing]] = {}
    names: dict[int, str] = {}
    seen: Counter[str] = Counter()
    for listing in listings:
        if id(listing.holder) not in names:
            name = listing.server_name(among_others=len(holders) > 1)
            seen[name] += 1
            names[id(listing.holder)] = name and unused_name(f"{name}-{seen[name]}" if name in parts else name, parts)
        parts.setdefault(names[id(listing.holder)], []).append(listing)
    return parts


def _source(
    listings: list[Listing], name: str, part: str, location: str, lines: Sequence[int], table: str, notes: list[str]
) -> Source:
    tools: list[Tool] = []
    problems = []
    formats = [Format(table) if table else format_of(listing) for listing in listings]
    for listing, form in zip(listings, formats, strict=True):
        for pointer, entry in listing.entries:
            key = str(pointer[-1]) if listing.keyed else ""
            result = read_tool(entry, name, pointer, needs_schema=form.needs_schema, key=key)
            if isinstance(result, Tool):
                tools.append(result)
            else:
                way = pointer if lines or len(listings) > 1 else pointer[len(listing.pointer) :]
                problems.append(f"{_place(way, lines)} was skipped: {result}.")
    if any(listings[-1].holder.get(key) is not None for key in ("nextCursor", "next_cursor")):
        problems.append("This is only one page of the server's list: it ends with a nextCursor. The rest is missing.")
    holder = listings[0].holder
    info = server_info(holder)
    return Source(
        name,
        tuple(tools),
        location,
        part=part,
        format=formats[0].name,
        title=_first_text(*map(holder.get, ("title", "display_name")), info.get("title"), holder.get("name")),
        instructions="" if formats[0].name.startswith("OpenAI") else _first_text(holder.get("instructions")),
        problems=(*problems, *notes),
    )


def _first_text(*values: object) -> str:
    return next((value for value in values if isinstance(value, str) and value), "")


def _place(pointer: Pointer, lines: Sequence[int]) -> str:
    steps = [str(step + 1 if isinstance(step, int) else step) for step in pointer]
    if lines and pointer and isinstance(pointer[0], int):
        line = lines[pointer[0]]
        return f"Entry {'.'.join(steps[1:])} from line {line}" if steps[1:] else f"Line {line}"
    return f"Entry {'.'.join(steps) or 1}"


def _found(document: Any) -> str:
    if not isinstance(document, dict):
        return kind_of(document)
    error = document.get("error")
    if isinstance(message := error.get("message") if isinstance(error, dict) else error, str):
        return f"a reply with the error {quoted(shortened(message, 120))}"
    return f"an object with {joined(shortened(str(key), 40) for key in document)}" if document else "an empty object"
