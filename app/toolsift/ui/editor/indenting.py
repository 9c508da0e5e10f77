"""Indents new lines. A docstring may be served with its indentation, and a line without it would spoil the code."""

import textwrap

# Less than this is a list's indentation, and no docstring's.
_LEAST_MARGIN = 4


def _indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def margin_of(text: str) -> str:
    """What all lines but the first start with, if the text looks like a docstring."""
    later = text.split("\n")[1:]
    margin = min([_indent_of(line) for line in later if line.strip()] or later[-1:], key=len, default="")
    return margin if len(margin.expandtabs()) >= _LEAST_MARGIN else ""


def indent_after(line: str, text: str) -> str:
    """For the line that follows this one of the text."""
    return max(_indent_of(line) if line.strip() else "", margin_of(text), key=len)


def indented_for(text: str, pasted: str) -> str:
    """With the text's margin on each line but the first, unless it has one of its own."""
    first, newline, rest = pasted.partition("\n")
    return pasted if margin_of(pasted) else first + newline + textwrap.indent(rest, margin_of(text))
