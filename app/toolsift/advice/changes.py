"""One small change to a tool, and how a few of them are written into it."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

from toolsift.catalogue.tool import Tool
from toolsift.ranking.analysis import Analyser
from toolsift.text.wording import joined, quoted

_TOPIC_FRAMES = ("Use it when someone asks about {}.", "It helps with questions on {}.", "Also covers {}.")


@dataclass(frozen=True, slots=True)
class Change:
    summary: str
    # The prompt's words that it brings in, by root.
    brings: frozenset[str] = frozenset()
    # Each change sets one of these four.
    sentence: str = ""
    topic: str = ""
    opening: tuple[str, str] | None = None
    name: str = ""
    # Whether it says something that the tool does not yet say anywhere.
    is_claim: bool = False


def neutral(frames: Sequence[str], analyser: Analyser, terms: Container[str]) -> str:
    """The frame whose own words match the prompt least, so that a gain never comes from "when" or "it"."""
    return min(frames, key=lambda frame: sum(term in terms for term in analyser.terms(frame)))


def changed(tool: Tool, changes: Sequence[Change], analyser: Analyser, terms: Container[str]) -> Tool:
    description = tool.description
    for change in changes:
        if change.opening:
            description = description.replace(*change.opening, 1)
    sentences = [change.sentence for change in changes if change.sentence]
    if topics := [quoted(change.topic) for change in changes if change.topic]:
        sentences.append(neutral(_TOPIC_FRAMES, analyser, terms).format(joined(topics, "or")))
    if sentences:
        description = _continued(description.rstrip()) + " ".join(sentences)
    return replace(tool, name=next((each.name for each in changes if each.name), tool.name), description=description)


def _continued(description: str) -> str:
    if not description:
        return ""
    if description[-1] in ".!?。":
        return f"{description} "
    # A full stop would spoil a list, a link or a code block.
    last_word = description.rsplit(maxsplit=1)[-1]
    return f"{description}. " if "\n" not in description and last_word.isalnum() else f"{description}\n\n"
