"""Finds the lists of tools in a document, whatever envelope they came in, and whose they are."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from toolsift.catalogue.readers.definitions import has_inputs, is_definition
from toolsift.catalogue.tool import Pointer

DECLARATIONS = ("functionDeclarations", "function_declarations")
_LISTS = ("tools", "functions", *DECLARATIONS)
# What these hold has names and descriptions too.
_NOT_TOOLS = frozenset(("prompts", "resources", "resourceTemplates", "resource_templates", "messages", "contents"))
_SERVER_LISTS = ("servers", "mcpServers", "mcp_servers")
_ENVELOPES = frozenset((*_LISTS, *_SERVER_LISTS, "result", "data", "body", "request", "response", "toolConfig"))
_TOOL_FIELDS = frozenset(("name", "description", "title", "annotations", "type", "function", "strict"))

Entry = tuple[Pointer, Any]


@dataclass(frozen=True)
class Listing:
    pointer: Pointer
    entries: list[Entry]
    # The object around the list, which may say whose it is.
    holder: dict[str, Any] = field(default_factory=dict)
    # Whether the document calls these tools, or they only look it.
    declared: bool = False
    # Whether each entry's key can stand for its name.
    keyed: bool = False

    @property
    def is_certain(self) -> bool:
        return any(is_definition(entry) and (self.declared or has_inputs(entry)) for _, entry in self.entries)

    def server_name(self, among_others: bool) -> str:
        """A name at the top of a file is a title: only a file that lists servers names its sources."""
        keys = [step for step in self.pointer if isinstance(step, str)]
        in_list = any(isinstance(step, int) for step in self.pointer) or any(key in _SERVER_LISTS for key in keys)
        if len(self.pointer) < 2 and not among_others:
            return ""
        stated = [self.holder.get(key) for key in ("server_name", "serverName")]
        if among_others or in_list:
            own_keys = [key for key in reversed(keys) if key not in _ENVELOPES]
            stated += [
                self.holder.get("server"),
                self.holder.get("name"),
                *own_keys[:1],
                server_info(self.holder).get("name"),
            ]
        return next((name for name in stated if isinstance(name, str) and name.strip()), "")


def server_info(holder: dict[str, Any]) -> dict[str, Any]:
    infos = (holder.get(key) for key in ("serverInfo", "server_info", "server"))
    return next((info for info in infos if isinstance(info, dict)), {})


def find_listings(document: Any) -> tuple[list[Listing], list[Pointer]]:
    """The lists of tools, and the neighbours of those lists that hold none."""
    barren: list[Pointer] = []
    listings = _search(document, (), barren)
    if not listings and isinstance(document, list):
        listings = [Listing((), list(_entries(document, ())))]
    if any(listing.declared and listing.is_certain for listing in listings):
        doubtful = [not (listing.declared or listing.is_certain) for listing in listings]
        barren += [listing.pointer for listing, drop in zip(listings, doubtful, strict=True) if drop]
        listings = [listing for listing, drop in zip(listings, doubtful, strict=True) if not drop]
    return listings, barren


def _search(value: Any, pointer: Pointer, barren: list[Pointer]) -> list[Listing]:
    if isinstance(value, list):
        if any(map(_is_tool, value)):
            return [Listing(pointer, list(_entries(value, pointer)))]
        return _among(list(enumerate(value)), pointer, barren)
    if not isinstance(value, dict):
        return []
    if own := [listing for key in _LISTS for listing in _declared(value, key, pointer, barren)]:
        return own
    if _is_tool(value) and (has_inputs(value) or (not pointer and _TOOL_FIELDS.issuperset(value))):
        if not pointer or "description" in value or value.keys().isdisjoint(("parameters", "arguments")):
            return [Listing(pointer, [(pointer, value)])]
    elif _is_keyed(value, declared=False):
        return [_keyed(value, pointer, {})]
    return _among([(key, child) for key, child in value.items() if key not in _NOT_TOOLS], pointer, barren)


def _among(children: list[tuple[Any, Any]], pointer: Pointer, barren: list[Pointer]) -> list[Listing]:
    found = {key: _search(child, (*pointer, key), barren) for key, child in children}
    fruitful = [key for key, listings in found.items() if listings]
    # Among servers or records, one without tools was skipped. An envelope's other fields are no loss.
    alike = all(isinstance(child, dict | list) for _, child in children) and _ENVELOPES.isdisjoint(fruitful)
    if fruitful and (alike or isinstance(fruitful[0], int)):
        barren += [(*pointer, key) for key, listings in found.items() if not listings]
    return [listing for listings in found.values() for listing in listings]


def _declared(holder: dict[str, Any], key: str, pointer: Pointer, barren: list[Pointer]) -> list[Listing]:
    value, pointer = holder.get(key), (*pointer, key)
    if isinstance(value, list):
        return [Listing(pointer, list(_entries(value, pointer)), holder, declared=True)]
    if isinstance(value, dict) and not _is_tool(value) and _is_keyed(value, declared=key == "tools"):
        return [_keyed(value, pointer, holder)]
    return _search(value, pointer, barren)


def _entries(values: list[Any], pointer: Pointer) -> Iterator[Entry]:
    """The entries in order, with groups such as Gemini's declarations and OpenAI's namespaces opened."""
    for at, value in enumerate(values):
        if isinstance(value, list) and value:
            yield from _entries(value, (*pointer, at))
        elif isinstance(value, dict) and (key := _inner_list(value)):
            yield from _entries(value[key], (*pointer, at, key))
            if key in DECLARATIONS:
                yield from (((*pointer, at, other), {other: {}}) for other in value if other != key)
        else:
            yield (*pointer, at), value


def _inner_list(value: dict[str, Any]) -> str:
    for key in _LISTS:
        if isinstance(value.get(key), list) and not has_inputs(value):
            return key
    return ""


def _holds_tools(value: dict[str, Any]) -> bool:
    return any(isinstance(value.get(key), dict | list) for key in _LISTS) and not has_inputs(value)


def _is_tool(value: Any) -> bool:
    return is_definition(value) and not _holds_tools(value)


def _is_keyed(value: dict[str, Any], *, declared: bool) -> bool:
    """Whether this files tools under their names."""
    if not _ENVELOPES.isdisjoint(value) and not all(isinstance(child, dict) for child in value.values()):
        return False
    children = [(key, child) for key, child in value.items() if isinstance(child, dict)]
    if any(_holds_tools(child) for _, child in children):
        return False
    tools = sum(
        (declared and ("description" in child or has_inputs(child)))
        or (has_inputs(child) and ("description" in child or "parameters" not in child))
        or (child.get("name") == key and "description" in child)
        for key, child in children
    )
    return tools > 0 and tools * 2 >= len(children)


def _keyed(value: dict[str, Any], pointer: Pointer, holder: dict[str, Any]) -> Listing:
    entries: list[Entry] = [((*pointer, key), child) for key, child in value.items()]
    return Listing(pointer, entries, holder, declared=bool(holder), keyed=True)
