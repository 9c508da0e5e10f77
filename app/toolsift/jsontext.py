"""JSON in and out, within the limits and with errors that give the place."""

import json
from typing import Any

import numpy as np

from toolsift import limits
from toolsift.errors import ReadError

_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}'))


def parse_json(text: str) -> Any:
    if not text.strip():
        raise ReadError("it is empty.")
    check_nesting(text)
    try:
        # JSON has no NaN or Infinity, and what Toolsift reads it must be able to write.
        return json.loads(text, strict=False, parse_constant=str, parse_float=_finite)
    except json.JSONDecodeError as error:
        ended = not text[error.pos :].strip() or error.msg.startswith("Unterminated")
        cause = "it ends too early" if ended else error.msg[0].lower() + error.msg[1:].removesuffix(" at")
        raise ReadError(f"not valid JSON: {cause}.", error.lineno, error.colno) from error
    except ValueError as error:
        raise ReadError("it holds a number that is too long to read.") from error


def _finite(literal: str) -> float | str:
    value = float(literal)
    return literal if abs(value) == float("inf") else value


def check_nesting(text: str) -> None:
    """Count brackets outside strings, far faster than a walk over the parsed document would."""
    if text.count("[") + text.count("{") <= limits.NESTING:
        return
    unescaped = text.encode("utf-8", "replace").replace(b"\\\\", b"").replace(b'\\"', b"")
    marks = np.frombuffer(unescaped.translate(None, _NOT_STRUCTURE), np.uint8)
    quotes = marks == ord('"')
    brackets = marks[~(quotes | np.logical_xor.accumulate(quotes))]
    steps = np.where((brackets == ord("[")) | (brackets == ord("{")), np.int8(1), np.int8(-1))
    if steps.cumsum(dtype=np.int32).max(initial=0) > limits.NESTING:
        raise ReadError(f"{limits.NESTED_TOO_DEEP}.")


def compact(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def pretty(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)
