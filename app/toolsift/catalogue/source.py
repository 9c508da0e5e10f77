"""The tools of one file or server."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from itertools import count
from typing import NamedTuple

from toolsift.catalogue.address import Address, Server
from toolsift.catalogue.tool import Tool


class Problem(NamedTuple):
    """Something wrong that did not stop the rest from loading."""

    source: str
    message: str


@dataclass(frozen=True, eq=False)
class Source:
    name: str
    tools: tuple[Tool, ...] = field(repr=False)
    # Where it came from, in words for people.
    location: str = ""
    # How to load it again, and which of the sources found there it is. A paste has no address.
    address: Address | None = None
    part: str = ""
    # In words for people, such as "OpenAPI 3.1".
    format: str = ""
    # A server's own account of itself.
    title: str = ""
    instructions: str = ""
    # About the source as a whole, such as entries that were skipped. A tool carries its own.
    problems: tuple[str, ...] = ()

    # The same for each copy of one load, such as a renamed one, and new for every load.
    version: object = field(default_factory=object, repr=False)
    # For a server that has not answered yet: whether to take the name that it reports.
    awaits_name: bool = False

    @property
    def is_unlisted(self) -> bool:
        return isinstance(self.address, Server) and not self.format

    def renamed(self, name: str) -> "Source":
        if name == self.name:
            return self
        return replace(self, name=name, tools=tuple(replace(tool, source=name) for tool in self.tools))


def unused_name(name: str, taken: Collection[str], separator: str = "-") -> str:
    if name not in taken:
        return name
    return next(new for number in count(2) if (new := f"{name}{separator}{number}") not in taken)
