"""The pieces of a tool that a profile can index."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from toolsift.catalogue.schema import COMBINERS, follow, reference_of
from toolsift.catalogue.source import Source
from toolsift.catalogue.tool import Tool
from toolsift.ranking.cleaning import safe_input_names, underscored
from toolsift.ranking.drop_rules import is_schema_unknown
from toolsift.ranking.profile import FieldName, LoadingRules, Profile
from toolsift.ranking.registration import Registrar, Registration

_OWN_DEFINITION = re.compile(r"#/(?:\$defs|definitions)/[^/]+")


class LoadedTool(NamedTuple):
    """A tool, with all else that the text of a field may need."""

    tool: Tool
    registration: Registration
    rules: LoadingRules
    # Its server's.
    instructions: str


class ToolField(NamedTuple):
    """A piece of a tool: what it is called in messages, and how to get its text."""

    label: str
    text: Callable[[LoadedTool], str]


def _short_name(loaded: LoadedTool) -> str:
    return loaded.registration.registered_name.removeprefix("mcp__")


def _source_label(loaded: LoadedTool) -> str:
    tool = loaded.tool
    name = _short_name(loaded) if loaded.registration.is_name_shortened else f"{tool.source}_{tool.name}"
    return "" if tool.source in underscored(name).split("_") else tool.source


def _inputs(loaded: LoadedTool) -> dict[str, str]:
    tool = loaded.tool
    if loaded.rules.inputs == "follow-reference":
        reference = reference_of(tool.input_schema) or ""
        target = follow(tool.input_schema, reference) if _OWN_DEFINITION.fullmatch(reference) else None
        if isinstance(target, dict):
            return replace(tool, input_schema=target).parameters
    return tool.parameters


def _input_names(loaded: LoadedTool) -> str:
    names = _inputs(loaded)
    return " ".join(safe_input_names(names) if loaded.rules.inputs == "safe-names" else names)


def _enum_values(loaded: LoadedTool) -> str:
    """The words that the inputs accept, also in lists, unions and nested objects."""
    values: list[str] = []
    schemas: list[object] = [loaded.tool.input_schema]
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
    "name": ToolField("name", lambda loaded: loaded.registration.name),
    "registered_name": ToolField("registered name", lambda loaded: loaded.registration.registered_name),
    "short_name": ToolField("unprefixed name", _short_name),
    "path": ToolField("path", lambda loaded: loaded.registration.path),
    "method": ToolField("method", lambda loaded: loaded.registration.method),
    "safe_name": ToolField("callable name", lambda loaded: underscored(loaded.tool.name)),
    "source": ToolField("server name", lambda loaded: loaded.tool.source),
    "source_label": ToolField("server label", _source_label),
    "title": ToolField("title", lambda loaded: loaded.tool.title),
    "label": ToolField("title or name", lambda loaded: loaded.tool.title or loaded.tool.name),
    "description": ToolField("description", lambda loaded: loaded.registration.description),
    "search_hint": ToolField("search hint", lambda loaded: loaded.registration.search_hint),
    "instructions": ToolField("server instructions", lambda loaded: loaded.instructions),
    "parameter_names": ToolField("input names", _input_names),
    "parameter_descriptions": ToolField("input descriptions", lambda loaded: " ".join(_inputs(loaded).values())),
    "enum_values": ToolField("input choices", _enum_values),
}
_WRITTEN_BY_AUTHORS: tuple[FieldName, ...] = ("title", "description", "parameter_names", "parameter_descriptions")
# The fields that a host makes out of another.
_MADE_FROM: dict[FieldName, FieldName] = {
    "registered_name": "name",
    "short_name": "name",
    "path": "name",
    "method": "name",
    "label": "title",
}


def written_field(indexed: FieldName) -> FieldName:
    """The field that an author writes to change an indexed one."""
    return _MADE_FROM.get(indexed, indexed)


def shows(indexed: FieldName, field: FieldName) -> bool:
    """Whether the words of a field are in an indexed one, as those of the name are in the registered name."""
    return field in (indexed, written_field(indexed))


def reads(profile: Profile, field: FieldName) -> bool:
    """Whether the field can affect a score."""
    return any(weight and shows(indexed, field) for indexed, weight in profile.fields.items())


def unseen(profile: Profile) -> list[str]:
    """What an author writes that can make no difference on this host."""
    return [FIELDS[field].label for field in _WRITTEN_BY_AUTHORS if not reads(profile, field)]


def approximation(profile: Profile, tool: Tool) -> str:
    """Where the host treats this one tool in a way that Toolsift does not reproduce."""
    rules = profile.loading
    registration = Registrar(profile, [Source(tool.source, (tool,))]).register(tool)
    if registration.why_dropped:
        return ""
    if "no-object-schema" in rules.drops and is_schema_unknown(tool):
        return "Its source gives no input schema. The host would drop a tool that is served without one."
    if profile.invents_descriptions and not registration.description:
        return "The host would write a short description for it. Toolsift adds none."
    if rules.describes_branches and (keyword := next((key for key in COMBINERS if key in tool.input_schema), "")):
        return f"The host would put a sentence about its {keyword} before its description. Toolsift adds none."
    if rules.long_names == "keep" and len(registration.registered_name) > (profile.longest_name or math.inf):
        return f"The host may shorten a name over {profile.longest_name} characters. Toolsift does not."
    return ""
