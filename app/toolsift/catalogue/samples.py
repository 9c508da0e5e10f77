"""The catalogues that ship with Toolsift, each with prompts to try."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from toolsift.io.resources import resource


class SamplePrompt(NamedTuple):
    """A prompt to try on a sample, with a note on what it shows."""

    text: str
    note: str
    # The name of the tool that should win, if one should.
    star: str = ""


class TourStep(NamedTuple):
    """One step of a sample's tour."""

    text: str
    # What the author does that ends it: "pin" or "present". Empty for a step that is only read.
    until: str = ""


class Sample(NamedTuple):
    """One entry of resources/samples/samples.toml. Its tools are in the file at `path`."""

    id: str
    title: str
    summary: str
    prompts: tuple[SamplePrompt, ...]
    # The steps of a tour that starts from the first prompt.
    tour: tuple[TourStep, ...]

    @property
    def path(self) -> Path:
        return resource("samples", f"{self.id}.json")


@cache
def samples() -> tuple[Sample, ...]:
    """The first is what a first launch shows."""
    listing = tomllib.loads(resource("samples", "samples.toml").read_text(encoding="utf-8"))
    found = []
    for entry in listing["sample"]:
        prompts = tuple(SamplePrompt(**prompt) for prompt in entry["prompts"])
        tour = tuple(TourStep(**step) for step in entry.get("tour", ()))
        found.append(Sample(entry["id"], entry["title"], entry["summary"], prompts, tour))
    return tuple(found)


def is_bundled(location: str) -> bool:
    """Whether a source comes with Toolsift, as the samples and the tools of the example run do."""
    return sample_at(location) is not None or location == str(resource("scenarios", "tools.json"))


def sample_at(location: str) -> Sample | None:
    return next((sample for sample in samples() if str(sample.path) == location), None)
