"""YAML as plain JSON values, with aliases counted at their full size before anything expands them."""

import math
import re
import warnings
from typing import Any, NamedTuple

from toolsift import limits
from toolsift.catalogue.readers.syntax.parsed import Note, Parsed, Span, line_at, whole_characters
from toolsift.errors import ReadError

_TAG = "tag:yaml.org,2002:"
_TYPED = frozenset(_TAG + name for name in ("bool", "int", "float"))
# These keep their spelling, so that a tool can be called `true`, `007` or `1.10`.
_TEXT_KEYS = frozenset(("name", "description", "title", "summary", "operationId"))
# Roughly what a value adds to JSON besides its own text.
_PUNCTUATION = 8
# Text copied from a web page has no-break spaces around its keys, which YAML would take for letters.
_KEY = re.compile(r"^[ \xa0-]*+[\w$]++:(?:[ \xa0]++|\r?$)", re.MULTILINE)


class _Built(NamedTuple):
    value: Any
    size: int
    depth: int


def parse_yaml(text: str) -> Parsed:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    if "\xa0" in text:
        text = _KEY.sub(lambda match: match[0].replace("\xa0", " "), text)
    # The parser in C would crash on deep nesting, where this one raises.
    yaml = YAML(typ="safe", pure=True)
    builder = _Builder(yaml.constructor)
    try:
        with warnings.catch_warnings(action="ignore"):  # About anchors used twice, which is valid.
            nodes = [node for node in yaml.compose_all(text) if node.tag != _TAG + "null"]
            built = [builder.build(node) for node in nodes]
    except YAMLError as error:
        raise _placed(error, text) from error
    except RecursionError as error:
        raise ReadError(f"{limits.NESTED_TOO_DEEP}.") from error
    except (AssertionError, OverflowError, TypeError, ValueError) as error:  # Unknown versions, impossible escapes.
        raise ReadError(f"not valid YAML: {error}.") from error
    if not built:
        raise ReadError("found only comments or empty values, but expected tools.")
    _check_size(sum(each.size for each in built))
    whole, notes = Span(0, len(text)), tuple(builder.notes)
    if len(built) == 1:
        return Parsed(built[0].value, "YAML", whole, notes=notes)
    spans = tuple(Span(node.start_mark.index, node.end_mark.index, node.start_mark.line + 1) for node in nodes)
    return Parsed([each.value for each in built], "YAML", whole, spans, notes)


def _placed(error: Any, text: str) -> ReadError:
    if mark := getattr(error, "problem_mark", None):
        cause = "it is indented with a tab, not spaces" if text.startswith("\t", mark.index) else error.problem
        return ReadError(f"not valid YAML: {cause or error.context}.", mark.line + 1, mark.column + 1)
    if hasattr(error, "position"):
        return ReadError(f"not valid YAML: {error.reason}.", line_at(text, error.position))
    return ReadError(f"not valid YAML: {error}.")


def _check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise ReadError(f"with its aliases expanded, {limits.FILE_TOO_LARGE}.")


class _Builder:
    def __init__(self, constructor: Any) -> None:
        self._constructor = constructor
        # None while a node is being built.
        self._built: dict[int, _Built | None] = {}
        self.notes: list[Note] = []

    def build(self, node: Any, as_text: bool = False) -> _Built:
        if node.id == "scalar":
            return _Built(self._scalar(node, as_text), len(node.value) + _PUNCTUATION, 0)
        if id(node) in self._built:
            if done := self._built[id(node)]:
                return done
            raise ReadError(f"an alias holds itself, so {limits.NESTED_TOO_DEEP}.", node.start_mark.line + 1)
        self._built[id(node)] = None
        if node.id == "sequence":
            parts = list(map(self.build, node.value))
        else:
            parts = [self.build(value, str(key.value) in _TEXT_KEYS) for key, value in _pairs(node)]
        size = sum(part.size for part in parts) + _PUNCTUATION
        size += 0 if node.id == "sequence" else sum(len(key.value) for key, _ in node.value)
        depth = max((part.depth for part in parts), default=0) + 1
        _check_size(size)
        if depth > limits.NESTING:
            raise ReadError(f"{limits.NESTED_TOO_DEEP}.")
        values = [part.value for part in parts]
        done = self._built[id(node)] = _Built(
            values if node.id == "sequence" else self._dict(node, values), size, depth
        )
        return done

    def _dict(self, node: Any, values: list[Any]) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for (key, _), value in zip(node.value, values, strict=True):
            others = value if isinstance(value, list) else [value]
            if key.tag == _TAG + "merge" and all(isinstance(other, dict) for other in others):
                for other in reversed(others):
                    merged.update(other)
                continue
            name = whole_characters(key.value)
            if name in own:
                self.notes.append(Note(key.start_mark.line + 1, f"repeats the key {name}, so the earlier was skipped"))
            own[name] = value
        return merged | own

    def _scalar(self, node: Any, as_text: bool) -> Any:
        if node.tag == _TAG + "null":
            return None
        if node.tag in _TYPED and not as_text and len(node.value) < 1000:
            try:
                value = self._constructor.yaml_constructors[node.tag](self._constructor, node)
            except (LookupError, ValueError):
                return node.value
            if not isinstance(value, float) or math.isfinite(value):
                return value
        return whole_characters(node.value)


def _pairs(node: Any) -> Any:
    for key, _ in node.value:
        if key.id != "scalar":
            raise ReadError(
                "found a list or an object as a key, but expected text. Put values such as {{this}} in quotes.",
                key.start_mark.line + 1,
            )
    return node.value
