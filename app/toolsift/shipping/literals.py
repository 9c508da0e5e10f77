"""Finds the texts in Python, TypeScript and JavaScript, and writes new ones in their quotes. Nothing is run."""

import ast
import inspect
import re
import warnings
from collections.abc import Container, Iterator
from itertools import accumulate
from typing import NamedTuple

from toolsift.catalogue.readers.syntax.parsed import whole_characters
from toolsift.shipping.changes import indent_at, line_end

_STRING = r""""(?:[^"\\\r\n]++|\\\r\n|\\.)*+"|'(?:[^'\\\r\n]++|\\\r\n|\\.)*+'|`(?:[^`\\]++|\\.)*+`"""
_REGEX = r"(?<=[(,=:!&|?])\s*+/(?![/*])(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*+\])++/"
_SCRIPT = re.compile(rf"//[^\n]*+|/\*.*?\*/|{_REGEX}|((?:{_STRING})(?:\s*+\+\s*+(?:{_STRING}))*+)", re.DOTALL)
_PART = re.compile(_STRING, re.DOTALL)
_SCRIPT_ESCAPE = re.compile(
    r"\\(?:u\{0*(10[\da-fA-F]{4}|[\da-fA-F]{1,5})\}|u([\da-fA-F]{4})|x([\da-fA-F]{2})|(.))", re.DOTALL
)
_MEANINGS = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_QUOTE = re.compile("\"\"\"|'''|\"|'")


class Literal(NamedTuple):
    start: int
    end: int
    value: str
    quote: str
    is_python: bool
    # Of a docstring that is read without its indentation.
    dedented: bool = False


def python_literals(code: str, wanted: Container[str]) -> Iterator[Literal]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return
    lines = re.findall(r"[^\r\n]*(?:\r\n?|\n|\Z)", code)
    starts = [0, *accumulate(map(len, lines))]

    def offset(line: int, column: int) -> int:
        return starts[line - 1] + len(lines[line - 1].encode()[:column].decode())

    nodes = list(ast.walk(tree))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    formatted = {part for node in nodes if isinstance(node, ast.JoinedStr) for part in ast.walk(node)}
    for node in nodes:
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in formatted:
            dedented = node in docstrings and inspect.cleandoc(node.value).strip() in wanted
            value = inspect.cleandoc(node.value).strip() if dedented else node.value
            if value in wanted:
                start, end = (
                    offset(node.lineno, node.col_offset),
                    offset(node.end_lineno or 0, node.end_col_offset or 0),
                )
                if quote := _QUOTE.search(code, start):
                    yield Literal(start, end, value, quote[0], True, dedented)


def script_literals(code: str, wanted: Container[str]) -> Iterator[Literal]:
    for match in _SCRIPT.finditer(code):
        parts = _PART.findall(match[1] or "")
        if not parts or any(part[0] == "`" and "${" in re.sub(r"\\.", "", part) for part in parts):
            continue
        value = whole_characters("".join(_SCRIPT_ESCAPE.sub(_meaning, p[1:-1].replace("\r\n", "\n")) for p in parts))
        if value not in wanted:
            continue
        before, after = code[max(match.start() - 200, 0) : match.start()], code[match.end() : match.end() + 200]
        # A tag reads the template its own way, and a + makes it only part of a text.
        is_tagged = parts[0][0] == "`" and before[-1:].isalnum()
        if not (is_tagged or before.rstrip().endswith("+") or after.lstrip().startswith("+")):
            yield Literal(*match.span(), value, parts[0][0], False)


def _meaning(escape: re.Match[str]) -> str:
    code = escape[1] or escape[2] or escape[3]
    return chr(int(code, 16)) if code else _MEANINGS.get(escape[4], escape[4])


def written(code: str, literal: Literal, text: str) -> str | None:
    """The literal with a new value. None if a docstring would lose some of its white space."""
    quote, eol = literal.quote, line_end(code)
    spans_lines = len(quote) == 3 or quote == "`"
    if literal.dedented:
        old, indent = code[literal.start : literal.end], indent_at(code, literal.start)
        first, *rest = text.split("\n")
        opens_below = old.partition(quote)[2].startswith(("\r", "\n"))
        closes_below = "\n" in old and not old.rpartition("\n")[2].removesuffix(quote).strip()
        # On a line of its own, the first line sets the margin for the rest.
        opens_below = opens_below or (bool(rest) and all(line.startswith(" ") for line in rest if line))
        value = "\n".join([f"\n{indent}{first}" if opens_below else first, *(line and indent + line for line in rest)])
        value += f"\n{indent}" if closes_below else ""
        if inspect.cleandoc(value).strip() != text:
            return None
        text = value
    kept = "\n\t" if spans_lines else ""
    body = "".join(each if each in kept else _escaped(each, literal.is_python) for each in text)
    if len(quote) == 3:
        body = re.sub(rf"{quote[0]}(?={quote[0]}|\Z)", lambda match: f"\\{match[0]}", body)
    else:
        body = body.replace(quote, f"\\{quote}")
    if quote == "`":
        body = body.replace("${", "\\${")
    return quote + body.replace("\n", eol) + quote


def _escaped(character: str, is_python: bool) -> str:
    if character in _ESCAPES or character.isprintable():
        return _ESCAPES.get(character, character)
    code = ord(character)
    return f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}" if is_python else f"\\u{{{code:x}}}"
