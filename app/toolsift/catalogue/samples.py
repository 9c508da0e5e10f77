"""The catalogues that ship with Toolsift, each with prompts to try."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from toolsift.io.resources import resource


class SamplePrompt(NamedTuple):
    text: str
    note: str


class Sample(NamedTuple):
    id: str
    title: str
    prompts: tuple[SamplePrompt, ...]

    @property
    def path(self) -> Path:
        return resource("samples", f"{self.id}.json")


@cache
def samples() -> tuple[Sample, ...]:
    """The first is what a first launch shows."""
    listing = tomllib.loads(resource("samples", "samples.toml").read_text(encoding="utf-8"))
    return tuple(
        Sample(sample["id"], sample["title"], tuple(SamplePrompt(**prompt) for prompt in sample["prompts"]))
        for sample in listing["sample"]
    )


def sample_at(location: str) -> Sample | None:
    return next((sample for sample in samples() if str(sample.path) == location), None)
