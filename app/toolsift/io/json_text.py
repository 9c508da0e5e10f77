"""JSON in and out, within the limits and with errors that give the place."""

import json
import re
import threading
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from toolsift import limits
from toolsift.errors import ReadError

CURLY_QUOTES = "“”„‟‘’"
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))
# So that a file of nothing but brackets is refused in little time and memory.
_MARKS_AT_ONCE = 2**20
_COMMENT = r"//[^\r\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
# The group is a whole run of plain JSON. Strings are matched so that nothing inside one is taken for a comment.
_PLAIN_OR_EXTRA = re.compile(
    rf'((?:"[^"\\]*+(?:\\.[^"\\]*+)*+"?|[^"/,\xa0]++|,(?!\s*+(?:(?:{_COMMENT})\s*+)*+[\]}}]))++)|{_COMMENT}|[\xa0,]',
    re.DOTALL,
)
_FENCE = re.compile(r"^[ \t]*+(`{3,}+|~{3,}+)[ \t]*+([\w+-]*+)[^`\n]*+$", re.MULTILINE)
_KEY_OR_BRACE = re.compile(r"""("(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+')(\s*+:)?|//.*+|[{}]""")
_JSON_START = re.compile(r'\s*+(?:\{|\[\s*+[{\["\]]|/[/*])')


class Fence(NamedTuple):
    """A fenced block of Markdown, and where its content lies in the text."""

    language: str
    start: int
    end: int


def parse_json(text: str) -> Any:
    """Comments and trailing commas are allowed, and cost nothing where there are none."""
    try:
        return _parse_plain(text)
    except ReadError as error:
        if limits.NESTED_TOO_DEEP in error.cause and "/" not in text:  # So none of the brackets is in a comment.
            raise
        if _stopped_at_second_value(text, error):
            raise
        plain = without_extras(text)
        if plain == text:
            raise
    return _parse_plain(plain)


def _stopped_at_second_value(text: str, error: ReadError) -> bool:
    """As in JSON Lines, where searching the whole text for comments would change nothing."""
    cause = error.__cause__
    return isinstance(cause, json.JSONDecodeError) and cause.msg == "Extra data" and text[cause.pos] in "{["


def without_extras(text: str) -> str:
    """Spaces take the place of comments, trailing commas and a web page's no-break spaces, so every position holds."""
    return _PLAIN_OR_EXTRA.sub(lambda match: match[1] or blanked(match[0]), text)


def blanked(text: str) -> str:
    """Spaces in the place of all but the line breaks."""
    return "\n".join(" " * len(line) for line in text.split("\n"))


def fences(text: str) -> Iterator[Fence]:
    if "```" not in text and "~~~" not in text:
        return
    opening = None
    for mark in _FENCE.finditer(text):
        if opening is None:
            opening = mark
        elif mark[1].startswith(opening[1]) and not mark[2]:
            yield Fence(opening[2].lower(), opening.end() + 1, mark.start())
            opening = None
    if opening:
        yield Fence(opening[2].lower(), min(opening.end() + 1, len(text)), len(text))


def unfenced(text: str) -> str:
    """The JSON in a Markdown fence, still on its own line numbers. Any other text comes back as it is."""
    if _JSON_START.match(text):
        return text
    blocks = [fence for fence in fences(text) if text[fence.start : fence.end].lstrip().startswith(("{", "[", "/"))]
    if len(blocks) > 1:
        raise ReadError(f"found {len(blocks)} fenced blocks of JSON, but expected one.")
    if not blocks:
        return text
    _, start, end = blocks[0]
    return blanked(text[:start]) + text[start:end]


def check_no_repeated_key(text: str, matters: Callable[[str], object] = bool, first_line: int = 1) -> None:
    """A parser keeps only the last value of a key that one object has twice."""
    open_objects: list[set[str]] = []
    for token in _KEY_OR_BRACE.finditer(text):
        if token[0] == "{":
            open_objects.append(set())
        elif token[0] == "}":
            del open_objects[-1:]
        elif token[2] and open_objects:
            key = token[1][1:-1]
            if key in open_objects[-1] and matters(key):
                raise ReadError(f"{key} is given twice.", first_line + text.count("\n", 0, token.start()))
            open_objects[-1].add(key)


def _parse_plain(text: str) -> Any:
    if not text.strip():
        raise ReadError("it is empty.")
    check_nesting(text)
    try:
        is_main = threading.current_thread() is threading.main_thread()
        return (_DECODER if is_main else _YIELDING_DECODER).decode(text)
    except json.JSONDecodeError as error:
        if not text[error.pos :].strip() or error.msg.startswith("Unterminated"):
            cause = "it ends too early"
        elif text[error.pos] in CURLY_QUOTES:
            cause = f'it has curly quotation marks, such as {text[error.pos]}, where JSON needs straight ones (")'
        else:
            cause = error.msg[0].lower() + error.msg[1:].removesuffix(" at")
        raise ReadError(f"not valid JSON: {cause}.", error.lineno, error.colno) from error
    except ValueError as error:
        raise ReadError("it holds a number that is too long to read.") from error


def _finite(literal: str) -> float | str:
    value = float(literal)
    return literal if abs(value) == float("inf") else value


# JSON has no NaN or Infinity, and what Toolsift reads it must be able to write.
_DECODER = json.JSONDecoder(strict=False, parse_constant=str, parse_float=_finite)
# Python hands over the GIL only in Python code, so without a hook a worker would hold up the window to the end.
_YIELDING_DECODER = json.JSONDecoder(
    strict=False, parse_constant=str, parse_float=_finite, object_hook=lambda fields: fields
)


def parse_json_at(plain: str, start: int) -> tuple[Any, int]:
    """The value that starts there, and where it ends. The text must have passed `check_nesting`. Raises ValueError."""
    return _DECODER.raw_decode(plain, start)


def check_nesting(text: str) -> None:
    """Count brackets outside strings, far faster than a walk over the parsed document would."""
    is_short = len(text) < _MARKS_AT_ONCE
    if len(text) <= limits.NESTING or (is_short and text.count("[") + text.count("{") <= limits.NESTING):
        return
    unescaped = text.encode("utf-8", "replace").replace(b"\\\\", b"").replace(b'\\"', b"")
    all_marks = np.frombuffer(unescaped.translate(None, _NOT_STRUCTURE), np.uint8)
    depth, is_in_string = 0, False
    for start in range(0, len(all_marks), _MARKS_AT_ONCE):
        marks = all_marks[start : start + _MARKS_AT_ONCE]
        quotes = marks == ord('"')
        in_strings = np.logical_xor.accumulate(quotes) ^ is_in_string
        brackets = marks[~(quotes | in_strings)]
        opens = (brackets == ord("[")) | (brackets == ord("{"))
        steps = np.where(opens, np.int8(1), np.int8(-1))
        if depth + int(steps.cumsum(dtype=np.int32).max(initial=0)) > limits.NESTING:
            raise ReadError(f"{limits.NESTED_TOO_DEEP}.")
        depth, is_in_string = depth + int(steps.sum()), bool(in_strings[-1])


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def pretty(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)
