"""Names that clash, and names that lead nowhere."""

import re
from collections.abc import Iterator
from typing import Any

from toolsift.catalogue.tool import Tool
from toolsift.io.json_text import compact
from toolsift.lint.neighbourhood import LookUp, NeighbourRule, Notes
from toolsift.lint.rule import Violation

_UNSAFE = re.compile(r"[^A-Za-z0-9_]")
_REFERENCE = re.compile(
    r"\b(?i:use|using|call|calling|see|try|prefer|run)\s+(?:the\s+)?[`'\"]?([A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)+)\b"
    r"(?![`'\"]?\s*(?:[=:]|\.\w|(?:param|field|arg|option|flag|propert|value|scope|header|filter|attribute|from)))"
)
_SAID_TO_BE_A_TOOL = re.compile(r"(?:\(\))?[`'\"]?\s+(?:tool|action|instead|first)\b")
_VERBS = re.compile(r"(?i)(?:^|_)(?:get|list|search|find|fetch|create|add|update|delete|remove|send|read|set)_")


def _tool(name: str, description: str) -> dict[str, Any]:
    return {"name": name, "description": description, "inputSchema": {"type": "object"}}


def _duplicates(tool: Tool, notes: Notes, look_up: LookUp) -> Iterator[Violation]:
    if other := next(look_up((tool.source, tool.name)), None):
        yield Violation(f"Another tool in {tool.source} has this name.", "name", target="mcp", related=other.key)


def _sanitised(tool: Tool) -> Notes:
    return {(tool.source, _UNSAFE.sub("_", tool.name)): tool.name}


def _collisions(tool: Tool, notes: Notes, look_up: LookUp) -> Iterator[Violation]:
    for source_and_name in notes:
        if other := next((each for each in look_up(source_and_name) if each.note != tool.name), None):
            message = f"It collides with {other.note} once a host sanitises names: both become"
            yield Violation(f"{message} {_UNSAFE.sub('_', tool.name)}.", "name", related=other.key)


def _known_as(tool: Tool) -> Notes:
    """Authors leave out a prefix that all their tools share."""
    name = _UNSAFE.sub("_", tool.name).lower()
    return dict.fromkeys((name, name.partition("_")[2], name.rpartition("__")[2]))


def _missing(tool: Tool, notes: Notes, look_up: LookUp) -> Iterator[Violation]:
    if "_" not in tool.description:
        return
    seen, schema = set(notes), None
    for match in _REFERENCE.finditer(tool.description):
        name = match[1].lower()
        if name in seen or not (_VERBS.search(name) or _SAID_TO_BE_A_TOOL.match(tool.description, match.end())):
            continue
        seen.add(name)
        schema = schema or compact(tool.input_schema).lower()
        # An input, or one of its values.
        if f'"{name}"' not in schema and not any(look_up(name)):
            yield Violation(f"It refers to {match[1]}, and no tool here has that name.", span=match.span(1))


DUPLICATE_NAME = NeighbourRule(
    id="duplicate-name",
    severity="error",
    title="Two tools in one source have the same name",
    why="MCP wants names to be unique within a server. A call names its tool, so only one of them can be reached.",
    remedy="Rename one, or remove it.",
    good=[_tool("get_user", "Gets a user by id."), _tool("find_user", "Finds a user by email.")],
    bad=[_tool("get_user", "Gets a user by id."), _tool("get_user", "Finds a user by email.")],
    notes=lambda tool: {(tool.source, tool.name): None},
    check=_duplicates,
)

COLLIDING_NAMES = NeighbourRule(
    id="colliding-names",
    severity="warning",
    title="Two names become one once a host sanitises them",
    why="Some hosts turn punctuation in a name into underscores, and then drop or rename one of the two tools.",
    remedy="Make the names differ by a word.",
    good=[_tool("get-user", "Gets a user by id."), _tool("find_user", "Finds a user by email.")],
    bad=[_tool("get-user", "Gets a user by id."), _tool("get_user", "Finds a user by email.")],
    notes=_sanitised,
    check=_collisions,
)

MISSING_TOOL = NeighbourRule(
    id="missing-tool",
    severity="advice",
    title="The description refers to a tool that is not here",
    why="A model may search for that tool, or call it, and fail.",
    remedy="Write the tool's present name, or take the reference out.",
    good=[_tool("get_user", "Gets a user. Call list_users for the id."), _tool("list_users", "Lists the users.")],
    bad=[_tool("get_user", "Gets a user. Call find_users for the id."), _tool("list_users", "Lists the users.")],
    notes=_known_as,
    check=_missing,
)
