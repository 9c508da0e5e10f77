"""One prompt, and what must become of it."""

from collections.abc import Callable, Iterable
from typing import Any

from pydantic import Field

from toolsift.io.validation import StrictModel


class Case(StrictModel):
    """Tools are named as `name` or `source/name`."""

    id: str
    prompt: str
    # All must be sent. With no tool named in any field, the case says that none is needed.
    expected: tuple[str, ...] = ()
    any_of: tuple[str, ...] = ()
    never: tuple[str, ...] = ()
    # Pairs, winner first.
    outranks: tuple[tuple[str, str], ...] = ()
    top: int | None = Field(default=None, ge=1)
    # What a model would search for. A search host ranks these in place of the prompt.
    queries: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    # For live runs: tools that are never deferred, and a canned result for a tool.
    core: tuple[str, ...] = ()
    results: dict[str, Any] = Field(default_factory=dict)

    def with_tools_renamed(self, rename: Callable[[str], str]) -> "Case":
        lists = {name: tuple(map(rename, getattr(self, name))) for name in ("expected", "any_of", "never", "core")}
        outranks = tuple((rename(winner), rename(loser)) for winner, loser in self.outranks)
        results = {rename(tool): result for tool, result in self.results.items()}
        return self.model_copy(update={**lists, "outranks": outranks, "results": results})


def unused_id(cases: Iterable[Case]) -> str:
    taken = {case.id for case in cases}
    return next(name for number in range(len(taken) + 1, 2 * len(taken) + 2) if (name := f"case-{number}") not in taken)
