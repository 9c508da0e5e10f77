"""Indents new lines. A docstring may be served with its indentation, and a line without it would spoil the code."""

# Less than this is a list's indentation, and no docstring's.
_LEAST_MARGIN = 4


def _indent_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]


def margin_of(text: str) -> str:
    """What all lines but the first start with, if the text looks like a docstring."""
    later = text.split("\n")[1:]
    margin = min([_indent_of(line) for line in later if line.strip()] or later[-1:], key=len, default="")
    return margin if len(margin.expandtabs()) >= _LEAST_MARGIN else ""


def indent_after(line: str, margin: str) -> str:
    return max(_indent_of(line) if line.strip() else "", margin, key=len)


def indented(pasted: str, margin: str) -> str:
    """With the margin on each line but the first, unless it has one of its own."""
    if margin.startswith(" "):
        pasted = pasted.replace("\t", " " * _LEAST_MARGIN)
    first, *rest = pasted.split("\n")
    lines = [first, *(margin + line if line.strip() else line for line in rest)]
    return pasted if margin_of(pasted) else "\n".join(lines)


def frame_of(draft: str, original: str) -> tuple[int, int]:
    """How many characters at each end of the draft only put a docstring's quotes on lines of their own."""
    edge = f"\n{margin_of(original)}"
    if edge == "\n" or not draft.strip():
        return 0, 0
    opens = draft.startswith(edge) and original.startswith(edge)
    closes = draft.endswith(edge) and original.endswith(edge)
    return len(edge) if opens else 0, len(edge) if closes else 0
