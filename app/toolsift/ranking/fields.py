"""The pieces of a tool that a profile can index."""

from collections.abc import Callable
from typing import NamedTuple

from toolsift.catalogue.tool import Tool
from toolsift.ranking.profile import FieldName


class Field(NamedTuple):
    label: str
    text: Callable[[Tool], str]


FIELDS: dict[FieldName, Field] = {
    "name": Field("name", lambda tool: tool.name),
    "description": Field("description", lambda tool: tool.description),
    "parameter_names": Field("input names", lambda tool: " ".join(tool.parameters)),
    "parameter_descriptions": Field("input descriptions", lambda tool: " ".join(tool.parameters.values())),
}
