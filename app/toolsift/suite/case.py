"""A case: one prompt, and which tools a host must and must not send for it."""

from collections.abc import Callable, Iterable
from typing import Any

from pydantic import Field

from toolsift.io.validation import StrictModel


class Case(StrictModel):
    """One case of a suite, read from a file or pinned in the window. It names tools as `name` or `source/name`."""

    id: str
    prompt: str
    # All must be sent. With no tool named in any field, the case says that none is needed.
    expected: tuple[str, ...] = ()
    any_of: tuple[str, ...] = ()
    never: tuple[str, ...] = ()
    # Pairs, winner first.
    outranks: tuple[tuple[str, str], ...] = ()
    # Of the tools that it expects, one must rank first.
    must_be_first: bool = False
    top: int | None = Field(default=None, ge=1)
    # What a model would search for. A search host ranks these in place of the prompt.
    queries: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    # For live runs: tools that are never deferred, and a canned result for a tool.
    core: tuple[str, ...] = ()
    results: dict[str, Any] = Field(default_factory=dict)

    def with_tools_renamed(self, rename: Callable[[str], str]) -> "Case":
        renamed: dict[str, object] = {}
        for field in ("expected", "any_of", "never", "core"):
            renamed[field] = tuple(rename(tool) for tool in getattr(self, field))
        renamed["outranks"] = tuple((rename(winner), rename(loser)) for winner, loser in self.outranks)
        renamed["results"] = {rename(tool): result for tool, result in self.results.items()}
        return self.model_copy(update=renamed)


def unused_id(cases: Iterable[Case]) -> str:
    taken = {case.id for case in cases}
    number = len(taken) + 1
    while f"case-{number}" in taken:
        number += 1
    return f"case-{number}"
