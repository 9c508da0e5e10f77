"""What shipping is made of: changes to a document's values, the splices that make them in its text, and diffs."""

import difflib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from toolsift.catalogue.tool import Pointer

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
# Up to a comma that is outside any string.
_UP_TO_COMMA = re.compile(r'(?:"(?:[^"\\\n]++|\\.)*+"|[^,\n])*+[,\n]?')
_LONG_LINE = 2_000
_LONG_ONLY_LINE = 200
_MOST_PAIRS_COMPARED_AGAIN = 10_000
_CONTEXT_LINES = 3


class WriteError(Exception):
    """Why a file cannot hold a change, as a clause. `rewrite` adds which draft and which file."""


@dataclass(frozen=True)
class SetValue:
    """Replace the value at a pointer. A key that the object lacks is added at its end."""

    pointer: Pointer
    value: Any


@dataclass(frozen=True)
class RemoveValue:
    """Take the value at a pointer out of its list or object."""

    pointer: Pointer


@dataclass(frozen=True)
class RenameKey:
    """Give the value at a pointer another key, in the same position."""

    pointer: Pointer
    key: str


@dataclass(frozen=True)
class AppendValue:
    """Add a value at the end of the list or object at a pointer. A list ignores the key."""

    pointer: Pointer
    key: str
    value: Any


# Every pointer is into the document as it was read, so the changes of one write do not depend on their order.
ValueChange = SetValue | RemoveValue | RenameKey | AppendValue


def set_or_remove(pointer: Pointer, text: str) -> ValueChange:
    return SetValue(pointer, text) if text else RemoveValue(pointer)


def value_at(document: Any, pointer: Pointer) -> Any:
    for step in pointer:
        document = document[step]
    return document


class Splice(NamedTuple):
    """Put `text` in the place of the characters from `start` to `end`."""

    start: int
    end: int
    text: str


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """The text with all the splices made. Insertions at one offset keep their order."""
    parts = []
    copied_to = 0
    for splice in [*sorted(splices, key=lambda each: (each.start, each.end)), Splice(len(text), len(text), "")]:
        if splice.start < copied_to:
            raise WriteError("two edits change the same text")
        parts += [text[copied_to : splice.start], splice.text]
        copied_to = splice.end
    return "".join(parts)


def newline_of(text: str) -> str:
    """The line ending that the text uses."""
    first = text.find("\n")
    if first > 0 and text[first - 1] == "\r":
        return "\r\n"
    if first < 0 and "\r" in text:
        return "\r"
    return "\n"


def exact_diff(name: str, before: str, after: str) -> str:
    """A unified diff that `patch` and `git apply` take."""
    return _unified_diff(name, _LINE.findall(before), _LINE.findall(after))


def line_after(before: str, after: str, line: int) -> int:
    """The number that a line has after the change, or the nearest if it is itself changed."""
    blocks = _LineMatcher(None, _LINE.findall(before), _LINE.findall(after)).get_matching_blocks()
    return line + next((each.b - each.a for each in reversed(blocks) if each.size and each.a < line), 0)


def readable_diff(name: str, before: str, after: str) -> str:
    """A unified diff to show, in which minified text has a line for each value."""
    if before == after:
        return ""
    old = re.split(r"\r\n?|\n", before)
    new = re.split(r"\r\n?|\n", after)
    changes_long_line = any(len(line) > _LONG_LINE for line in set(old) ^ set(new))
    is_one_long_line = len(old) <= 2 and len(before) > _LONG_ONLY_LINE
    if changes_long_line or is_one_long_line:
        old = _split_at_commas(old)
        new = _split_at_commas(new)
    return _unified_diff(name, _with_newlines(old), _with_newlines(new))


def _split_at_commas(lines: list[str]) -> list[str]:
    # Not findall, which would keep the GIL from the window for the whole of a minified file.
    return [piece[0] for line in lines for piece in _UP_TO_COMMA.finditer(line) if piece[0]]


def _with_newlines(lines: list[str]) -> list[str]:
    if lines and not lines[-1]:
        lines = lines[:-1]
    return [f"{line}\n" for line in lines]


class _LineMatcher(difflib.SequenceMatcher[str]):
    """In a long file difflib starts no match at a line that is common, and would show such lines as changed."""

    a: list[str]
    b: list[str]

    def get_matching_blocks(self) -> list[difflib.Match]:
        blocks: list[difflib.Match] = []
        old_at = new_at = 0
        for block in super().get_matching_blocks():
            old, new = self.a[old_at : block.a], self.b[new_at : block.b]
            if 0 < len(old) * len(new) <= _MOST_PAIRS_COMPARED_AGAIN:
                missed = difflib.SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()[:-1]
                blocks += (difflib.Match(old_at + a, new_at + b, size) for a, b, size in missed)
            blocks.append(block)
            old_at, new_at = block.a + block.size, block.b + block.size
        return blocks


def _span(start: int, end: int) -> str:
    """As a hunk's heading has it. An empty one is named by the line before it."""
    return str(end) if end - start == 1 else f"{start + (end > start)},{end - start}"


def _unified_diff(name: str, old: list[str], new: list[str]) -> str:
    # The common start and end are left out, since difflib is slow on a large file of similar lines.
    head = max(_common_prefix_length(old, new) - _CONTEXT_LINES, 0)
    tail = max(_common_prefix_length(old[head:][::-1], new[head:][::-1]) - 2 * _CONTEXT_LINES, 0)
    lines = []
    matcher = _LineMatcher(None, old[head : len(old) - tail], new[head : len(new) - tail])
    for hunk in matcher.get_grouped_opcodes(_CONTEXT_LINES):
        first, last = hunk[0], hunk[-1]
        lines.append(f"@@ -{_span(head + first[1], head + last[2])} +{_span(head + first[3], head + last[4])} @@\n")
        for kind, old_from, old_to, new_from, new_to in hunk:
            sign = " " if kind == "equal" else "-"
            lines += (sign + line for line in old[head + old_from : head + old_to])
            lines += (f"+{line}" for line in new[head + new_from : head + new_to] if kind != "equal")
    lines = [line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines]
    if not lines:
        return ""
    # A tab ends a name that has spaces.
    end = "\t\n" if " " in name else "\n"
    return "".join([f"--- a/{name}{end}+++ b/{name}{end}", *lines])


def _common_prefix_length(old: list[str], new: list[str]) -> int:
    for index, (old_line, new_line) in enumerate(zip(old, new, strict=False)):
        if old_line != new_line:
            return index
    return min(len(old), len(new))
