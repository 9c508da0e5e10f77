"""Reads new descriptions out of an assistant's answer."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from toolsift.importing.answers.lists import TALK, unquoted
from toolsift.importing.answers.wrapping import YAML_START, unwrap, without_thinking
from toolsift.importing.records import RecordReader
from toolsift.importing.tool_names import ToolFinder
from toolsift.io.csv_text import heading_letters
from toolsift.io.json_text import fences

_TOOL_KEY = re.compile(r"tool(?:name)?|name")
_NEW = "new|better|improved|revised|rewritten|reworded|proposed|suggested|updated"
# The surest first.
_DESCRIPTION_KEYS = (rf"(?:{_NEW})(?:description)?|rewording|after", r"(?:tool)?description")
_LABEL = re.compile(rf"\A[-*#\s]*+(?:(?:{_NEW}|tool) )*description\**:\**\s*+", re.IGNORECASE)
_NAME_FIRST = re.compile(
    r"[-*#\s]*+(?:\d+[.)]\s++)?[*`]*+(?:tool:?[*` ]++)?([^\s:*`]++)[*`]*+(?:\s*+[:→–—-][*\s]*+(.*)|\s*+)", re.I
)


class Rewordings(NamedTuple):
    """The new description for each slot, and the names in the answer that mean no one tool."""

    descriptions: dict[int, str]
    unknown: list[str]


def read_rewordings(text: str, finder: ToolFinder, only_tool: str = "") -> Rewordings:
    """A description that names no tool is for `only_tool`."""
    text = without_thinking(text)
    is_bare_yaml = YAML_START.match(text) and not text.lstrip().startswith("{") and not any(fences(text))
    pairs = list(_in_records(f"```\n{text}" if is_bare_yaml else text, finder)) or list(_in_prose(text, finder))
    rewordings = Rewordings({}, [])
    for name, description in pairs:
        slots = finder.slots(name or only_tool)
        if len(slots) == 1 and any(map(str.isalpha, description)):
            rewordings.descriptions.setdefault(slots[0], description.strip())
        elif name and len(slots) != 1:
            rewordings.unknown.append(name)
    return rewordings


def _in_records(text: str, finder: ToolFinder) -> Iterator[tuple[str, str]]:
    for values, _ in unwrap(text, RecordReader(finder.is_tool)).records:
        texts = {heading_letters(key): value for key, value in values.items() if isinstance(value, str)}
        name = next((value for key, value in texts.items() if _TOOL_KEY.fullmatch(key)), "")
        # Where a tool's name is a key and a text is its value, the records call that text a prompt.
        if f'"{name}":' in text and "prompt" in texts:
            texts.setdefault("description", texts["prompt"])
        keys = [key for pattern in _DESCRIPTION_KEYS for key in texts if re.fullmatch(pattern, key)]
        if keys:
            yield name, texts[keys[0]]


def _in_prose(text: str, finder: ToolFinder) -> Iterator[tuple[str, str]]:
    """The first paragraph after each tool's name, or else the one description that the whole text is."""
    sections: list[tuple[str, list[str]]] = [("", [])]
    for line in text.split("\n"):
        named = _NAME_FIRST.fullmatch(line)
        if named and finder.is_tool(named[1]):
            sections.append((named[1], [named[2] or ""]))
        else:
            sections[-1][1].append(line)
    for name, lines in sections[1:] or sections:
        yield name, _description_in("\n".join(lines))


def _description_in(section: str) -> str:
    if block := next(fences(section), None):
        return unquoted(section[block.start : block.end])
    section = section.strip()
    if TALK.match(section) or section.partition("\n")[0].endswith(":"):
        # What follows the colon on the same line may be the description.
        section = re.sub(r"\A[^:\n]*+:?", "", section).strip()
    lines = [line for line in section.split("\n") if not TALK.match(line)]
    start = next((at for at, line in enumerate(lines) if _LABEL.match(line)), 0)
    # What follows the first paragraph is the model's commentary on it.
    description = unquoted(_LABEL.sub("", "\n".join(lines[start:])).strip().partition("\n\n")[0])
    return "" if description.startswith(("{", "[")) else description
