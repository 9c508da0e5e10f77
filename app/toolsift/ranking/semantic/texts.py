"""What the model reads of a tool."""

import re

from toolsift.catalogue.tool import Tool
from toolsift.ranking.semantic.encoder import VIEW_BREAK

_NAME_BREAK = re.compile(r"[\W_]+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+(?![a-z])|(?<=[。！？])|\n")
_MOST_SENTENCES = 12
_OPENING = 2


def _spelled_out(name: str) -> str:
    return _NAME_BREAK.sub(" ", name).strip().lower()


def text_of(tool: Tool) -> str:
    """A long description is read twice, whole and its opening alone, since the opening says what the tool is for.

    The inputs' names help. Their descriptions, which sibling tools share, drown what sets a tool apart.
    """
    inputs = ", ".join(map(_spelled_out, tool.parameters))
    sentences = sentences_of(tool)
    views = [" ".join(sentences[:_OPENING]), tool.description] if len(sentences) > _OPENING else [tool.description]
    return VIEW_BREAK.join(f"{_spelled_out(tool.name)}: {view}" + (inputs and f" Inputs: {inputs}") for view in views)


def sentences_of(tool: Tool) -> list[str]:
    """The description's first sentences, or the name where there are none."""
    pieces = (" ".join(piece.split()) for piece in _SENTENCE_BREAK.split(tool.description))
    return [piece for piece in pieces if any(map(str.isalpha, piece))][:_MOST_SENTENCES] or [tool.name]
