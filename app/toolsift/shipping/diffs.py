"""Unified diffs: exact for `patch`, and cut to size for people."""

import difflib
import re

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_LONG_LINE = 2_000
_PIECE = re.compile(r'(?:"(?:[^"\\\n]++|\\.)*+"|[^,\n])*+[,\n]?')


def unified(name: str, before: str, after: str) -> str:
    return _diff(name, _LINE.findall(before), _LINE.findall(after))


def preview(name: str, before: str, after: str) -> str:
    """A minified line is shown in pieces, a value each."""
    if before == after:
        return ""
    old, new = (re.split(r"\r\n?|\n", text) for text in (before, after))
    if any(len(line) > _LONG_LINE for line in set(old) ^ set(new)) or (len(old) <= 2 and len(before) > 200):
        old, new = ([piece for line in lines for piece in _PIECE.findall(line) if piece] for lines in (old, new))
    return _diff(
        name, *([f"{line}\n" for line in (lines if lines[-1] else lines[:-1])] for lines in (old or [""], new or [""]))
    )


def _diff(name: str, old: list[str], new: list[str]) -> str:
    # Without the common ends, since difflib is slow on a large file of similar lines.
    head = max(_common(old, new) - 3, 0)
    tail = max(_common(old[head:][::-1], new[head:][::-1]) - 6, 0)
    lines = []
    for line in difflib.unified_diff(old[head : len(old) - tail], new[head : len(new) - tail]):
        if line.startswith("@@"):
            line = re.sub(r"(?<=[-+])\d+", lambda number: str(int(number[0]) + head), line)
        lines.append(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n")
    # A tab ends a name that has spaces.
    end = "\t\n" if " " in name else "\n"
    return "".join([f"--- a/{name}{end}+++ b/{name}{end}", *lines[2:]]) if lines else ""


def _common(old: list[str], new: list[str]) -> int:
    return next((at for at, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
