"""Indents and wraps new lines. A docstring may be served as it is written, and its draft goes back so too."""

import re
import textwrap

_EMPTY_LINE_NEXT = re.compile(r"[ \t]*\n[ \t]*\n")
_HEADING_OR_EMPTY_LINE = re.compile(r"\A.*:\r?\n|\n[ \t\r]*\n")
_LIST_ITEM = re.compile(r"[ \t]*(?:[-*•]|\d+[.)]) +")
_PARAMETER_ENTRY = re.compile(r"[ \t]*:?\w+(?: \w+)?(?: \(.*\))?: ")
# Code keeps to one of these common limits.
_WIDTHS = (79, 88, 100, 120)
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


def has_sections(text: str) -> bool:
    """Such a text belongs at the margin, and not under the line above it."""
    return _HEADING_OR_EMPTY_LINE.search(text.strip()) is not None


def fitted(pasted: str, before: str, after: str, original: str) -> str:
    """What to insert between `before` and `after`, so that the draft keeps the original's layout."""
    if not pasted.strip():
        return pasted
    margin = margin_of(original)
    line_start = before.rpartition("\n")[2]
    indent = line_start if margin and line_start.isspace() else ""
    text = _indented(pasted.replace("\r\n", "\n"), max(indent, margin, key=len)).removeprefix(indent)
    body = text.rstrip()
    if "\n" not in text[len(body) :]:
        return text
    # Copied lines end in a line break, which is one too many at the end or before an empty line.
    if not after:
        return body + original[len(original.rstrip()) :]
    if after.isspace() or _EMPTY_LINE_NEXT.match(after):
        return body
    return text.rstrip(" \t") + max(indent, margin, key=len) if after[0].strip() else text


def _indented(pasted: str, margin: str) -> str:
    """With the margin on each line but the first, unless it has one of its own."""
    if margin.startswith(" "):
        pasted = pasted.replace("\t", " " * _LEAST_MARGIN)
    first, *rest = pasted.split("\n")
    own_margin = margin_of(pasted)
    is_section = first.endswith(":") and not _indent_of(first) and len(own_margin) <= len(margin)
    if own_margin and not is_section:
        return pasted
    return "\n".join([first, *(margin + line if line.strip() else line for line in rest)])


def wrapped(lines: str, original: str) -> str:
    """Within the first common limit that a docstring keeps to. Any other text stays as it is."""
    if len(lines) <= _WIDTHS[0]:  # As for most keys, which then need not read the original.
        return lines
    margin, longest = margin_of(original), max(map(len, original.split("\n")))
    width = next((each for each in _WIDTHS if longest <= each), 0)
    if not (margin and width):
        return lines
    return "\n".join(_wrapped_line(line, margin, width) for line in lines.split("\n"))


def _wrapped_line(line: str, margin: str, width: int) -> str:
    words, indent = line.rstrip(), indent_after(line, margin)
    if len(words) <= width:
        return line
    if item := _LIST_ITEM.match(line):
        indent += " " * len(item[0].lstrip())
    elif _PARAMETER_ENTRY.match(line) and (indent != margin or line.lstrip().startswith(":")):
        indent += " " * _LEAST_MARGIN
    wrapper = textwrap.TextWrapper(
        width,
        initial_indent=_indent_of(line),
        subsequent_indent=indent,
        expand_tabs=False,
        replace_whitespace=False,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return wrapper.fill(words.lstrip(" \t")) + line[len(words) :]


def frame_of(draft: str, original: str) -> tuple[int, int]:
    """How many characters at each end of the draft only put a docstring's quotes on lines of their own."""
    edge = f"\n{margin_of(original)}"
    if edge == "\n" or not draft.strip():
        return 0, 0
    opens = draft.startswith(edge) and original.startswith(edge)
    closes = draft.endswith(edge) and original.endswith(edge)
    return len(edge) if opens else 0, len(edge) if closes else 0
