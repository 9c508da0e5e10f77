"""Where a tool's estimated tokens go."""

from typing import NamedTuple

from toolsift.catalogue.tokens import estimate
from toolsift.catalogue.tool import Tool
from toolsift.jsontext import compact


class Cost(NamedTuple):
    """Each part includes its key and punctuation in the definition."""

    name: int
    description: int
    schema: int

    @property
    def total(self) -> int:
        return self.name + self.description + self.schema


def breakdown(tool: Tool) -> Cost:
    # By ever longer beginnings of the definition, so that rounding cannot set the parts apart from the whole.
    named = estimate(compact({"name": tool.name})[:-1])
    described = estimate(compact({"name": tool.name, "description": tool.description})[:-1])
    return Cost(named, described - named, tool.estimated_tokens - described)
