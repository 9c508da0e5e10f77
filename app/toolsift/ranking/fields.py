"""The pieces of a tool that a profile can index."""

import re
from collections.abc import Callable
from typing import NamedTuple

from toolsift.catalogue.tool import Tool
from toolsift.ranking.profile import FieldName, Profile

_UNSAFE = re.compile(r"[^A-Za-z0-9_]")
_PLACEHOLDER = re.compile(r"\{(source|name)\}")


class FieldContext(NamedTuple):
    """What a field may need besides the tool."""

    registered_name: str
    instructions: str


class ToolField(NamedTuple):
    """A piece of a tool: what it is called in messages, and how to get its text."""

    label: str
    text: Callable[[Tool, FieldContext], str]


def registered_name(tool: Tool, template: str) -> str:
    """The name that the host knows the tool by. A host that adds a prefix also makes both parts safe."""
    if template == "{name}":
        return tool.name
    return _PLACEHOLDER.sub(lambda match: _UNSAFE.sub("_", getattr(tool, match[1])), template)


def _source_label(tool: Tool, _: FieldContext) -> str:
    words = _UNSAFE.sub("_", f"{tool.source}_{tool.name}").split("_")
    return "" if tool.source in words else tool.source


def _enum_values(tool: Tool, _: FieldContext) -> str:
    """The words that the inputs accept, also in lists, unions and nested objects."""
    values: list[str] = []
    schemas: list[object] = [tool.input_schema]
    # The list grows as it is read, so no depth of nesting overflows the stack.
    for schema in schemas:
        if not isinstance(schema, dict):
            continue
        for key, member in schema.items():
            if key == "enum" and isinstance(member, list):
                values += [value for value in member if isinstance(value, str)]
            elif key in ("properties", "$defs") and isinstance(member, dict):
                schemas += member.values()
            elif key in ("items", "anyOf", "oneOf", "allOf"):
                schemas += member if isinstance(member, list) else [member]
    return " ".join(dict.fromkeys(values))


FIELDS: dict[FieldName, ToolField] = {
    "name": ToolField("name", lambda tool, _: tool.name),
    "registered_name": ToolField(
        "registered name", lambda tool, context: registered_name(tool, context.registered_name)
    ),
    "safe_name": ToolField("callable name", lambda tool, _: _UNSAFE.sub("_", tool.name)),
    "source": ToolField("server name", lambda tool, _: tool.source),
    "source_label": ToolField("server label", _source_label),
    "title": ToolField("title", lambda tool, _: tool.title),
    "description": ToolField("description", lambda tool, _: tool.description),
    "instructions": ToolField("server instructions", lambda _, context: context.instructions),
    "parameter_names": ToolField("input names", lambda tool, _: " ".join(tool.parameters)),
    "parameter_descriptions": ToolField("input descriptions", lambda tool, _: " ".join(tool.parameters.values())),
    "enum_values": ToolField("input choices", _enum_values),
}
_WRITTEN_BY_AUTHORS: tuple[FieldName, ...] = ("title", "description", "parameter_names", "parameter_descriptions")


def reads(profile: Profile, field: FieldName) -> bool:
    """Whether the field can affect a score. A registered name holds the name."""
    return bool(profile.fields.get(field) or (field == "name" and profile.fields.get("registered_name")))


def unseen(profile: Profile) -> list[str]:
    """What an author writes that can make no difference on this host."""
    return [FIELDS[field].label for field in _WRITTEN_BY_AUTHORS if not profile.fields.get(field)]


def approximation(profile: Profile, tool: Tool) -> str:
    """Where the host treats this one tool in a way that Toolsift does not reproduce."""
    if profile.invents_descriptions and not tool.description:
        return "The host would write a short description for it. Toolsift indexes none."
    if profile.longest_name and len(registered_name(tool, profile.registered_name)) > profile.longest_name:
        return f"The host may shorten and hash a name over {profile.longest_name} characters. Toolsift does not."
    return ""
