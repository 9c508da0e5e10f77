"""Lists and dicts as Python prints them, also with an SDK's `Tool(name=…)` objects. Nothing is run."""

import ast
import math
import warnings
from typing import Any

from toolsift import limits
from toolsift.catalogue.readers.syntax.parsed import whole_characters
from toolsift.errors import ReadError
from toolsift.io.json_text import compact

_WORDS = {"true": True, "false": False, "null": None, "inf": "Infinity", "nan": "NaN"}
_LONGEST_NUMBER_BITS = 10_000


def parse_python(text: str) -> Any:
    body = text.lstrip()
    above = text.count("\n", 0, len(text) - len(body))
    try:
        with warnings.catch_warnings(action="ignore"):  # About escapes such as \d.
            # Python's source cannot hold half an emoji, except as an escape.
            tree = ast.parse("\n" * above + body.rstrip().encode("utf-8", "backslashreplace").decode(), mode="eval")
        return _value(tree.body)
    except SyntaxError as error:
        if "too many nested" in error.msg:
            raise ReadError(f"{limits.NESTED_TOO_DEEP}.") from error
        raise ReadError(f"not a valid Python value: {error.msg.rstrip('.')}.", error.lineno, error.offset) from error
    except (RecursionError, MemoryError) as error:
        raise ReadError(f"{limits.NESTED_TOO_DEEP}.") from error
    except ValueError as error:
        raise ReadError(f"not a valid Python value: {error}.") from error


def _value(node: ast.expr) -> Any:
    match node:
        case ast.Constant(value=str(text)):
            return whole_characters(text)
        case ast.Constant(value=float(number)):
            return number if math.isfinite(number) else "Infinity"
        case ast.Constant(value=int(whole)) if whole.bit_length() < _LONGEST_NUMBER_BITS:
            return whole
        case ast.Constant(value=None):
            return None
        case ast.Name(id=word) if word in _WORDS:
            return _WORDS[word]
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float()) | ast.Name(id="inf") as operand):
            size = _value(operand)
            return f"-{size}" if isinstance(size, str) else -size
        case ast.List(elts=items) | ast.Tuple(elts=items) | ast.Set(elts=items):
            return list(map(_value, items))
        case ast.Dict(keys=keys, values=values) if all(keys):
            return {_key(key): _value(value) for key, value in zip(keys, values, strict=True) if key}
        case ast.Call(args=[], keywords=fields) if fields and all(field.arg for field in fields):
            # An object prints its unset fields too.
            return {field.arg: value for field in fields if (value := _value(field.value)) is not None}
        case ast.Call(args=[ast.Constant(value=str(text))], keywords=[]):  # Such as AnyUrl('…').
            return text
    raise ReadError("found Python code, but expected plain values. Print the list, and use that.", node.lineno)


def _key(node: ast.expr) -> str:
    key = _value(node)
    return key if isinstance(key, str) else compact(key)
