"""YAML as plain JSON values, with aliases counted at their full size before anything expands them."""

import math
import re
import warnings
from typing import Any, NamedTuple

from toolsift import limits
from toolsift.catalogue.readers.syntax.parsed import LineProblem, ParsedText, Span, join_surrogates, line_at
from toolsift.errors import ReadError

_TAG = "tag:yaml.org,2002:"
_TYPED_TAGS = frozenset(_TAG + name for name in ("bool", "int", "float"))
# These keep their spelling, so that a tool can be called `true`, `007` or `1.10`.
_TEXT_KEYS = frozenset(("name", "description", "title", "summary", "operationId"))
# Roughly what a value adds to JSON besides its own text.
_PUNCTUATION_BYTES = 8
# Text copied from a web page has no-break spaces around its keys, which YAML would take for letters.
_KEY_AND_SPACES = re.compile(r"^[ \xa0-]*+[\w$]++:(?:[ \xa0]++|\r?$)", re.MULTILINE)


class _SizedValue(NamedTuple):
    """A value, with its size in bytes and its depth once every alias in it is expanded."""

    value: Any
    size: int
    depth: int


def parse_yaml(text: str) -> ParsedText:
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    if "\xa0" in text:
        text = _KEY_AND_SPACES.sub(lambda match: match[0].replace("\xa0", " "), text)
    # The parser in C would crash on deep nesting, where this one raises.
    yaml = YAML(typ="safe", pure=True)
    builder = _ValueBuilder(yaml.constructor)
    try:
        with warnings.catch_warnings(action="ignore"):  # About anchors used twice, which is valid.
            nodes = [node for node in yaml.compose_all(text) if node.tag != _TAG + "null"]
            built = [builder.build(node) for node in nodes]
    except YAMLError as error:
        raise _read_error(error, text) from error
    except RecursionError as error:
        raise ReadError(f"{limits.NESTED_TOO_DEEP}.") from error
    except (AssertionError, OverflowError, TypeError, ValueError) as error:  # Unknown versions, impossible escapes.
        raise ReadError(f"not valid YAML: {error}.") from error
    if not built:
        raise ReadError("found only comments or empty values, but expected tools.")
    _check_size(sum(each.size for each in built))
    whole = Span(0, len(text))
    problems = tuple(builder.problems)
    if len(built) == 1:
        return ParsedText(built[0].value, "YAML", whole, problems=problems)
    spans = tuple(Span(node.start_mark.index, node.end_mark.index, node.start_mark.line + 1) for node in nodes)
    return ParsedText([each.value for each in built], "YAML", whole, spans, problems)


def _read_error(error: Any, text: str) -> ReadError:
    if mark := getattr(error, "problem_mark", None):
        cause = "it is indented with a tab, not spaces" if text.startswith("\t", mark.index) else error.problem
        return ReadError(f"not valid YAML: {cause or error.context}.", mark.line + 1, mark.column + 1)
    if hasattr(error, "position"):
        return ReadError(f"not valid YAML: {error.reason}.", line_at(text, error.position))
    return ReadError(f"not valid YAML: {error}.")


def _check_size(size: int) -> None:
    if size > limits.FILE_BYTES:
        raise ReadError(f"with its aliases expanded, {limits.FILE_TOO_LARGE}.")


class _ValueBuilder:
    """Builds values from the parser's nodes, each node once, so that an alias shares its value."""

    def __init__(self, constructor: Any) -> None:
        self._constructor = constructor
        # None while a node is being built.
        self._built: dict[int, _SizedValue | None] = {}
        self.problems: list[LineProblem] = []

    def build(self, node: Any, as_text: bool = False) -> _SizedValue:
        if node.id == "scalar":
            return _SizedValue(self._scalar(node, as_text), len(node.value) + _PUNCTUATION_BYTES, 0)
        if id(node) not in self._built:
            self._built[id(node)] = None
            self._built[id(node)] = self._collection(node)
        built = self._built[id(node)]
        if built is None:
            raise ReadError(f"an alias holds itself, so {limits.NESTED_TOO_DEEP}.", node.start_mark.line + 1)
        return built

    def _collection(self, node: Any) -> _SizedValue:
        is_list = node.id == "sequence"
        size = _PUNCTUATION_BYTES
        if is_list:
            parts = list(map(self.build, node.value))
        else:
            _require_scalar_keys(node)
            parts = [self.build(value, as_text=key.value in _TEXT_KEYS) for key, value in node.value]
            size += sum(len(key.value) for key, _ in node.value)
        size += sum(part.size for part in parts)
        _check_size(size)
        depth = max((part.depth for part in parts), default=0) + 1
        if depth > limits.NESTING:
            raise ReadError(f"{limits.NESTED_TOO_DEEP}.")
        values = [part.value for part in parts]
        return _SizedValue(values if is_list else self._dict(node, values), size, depth)

    def _dict(self, node: Any, values: list[Any]) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for (key, _), value in zip(node.value, values, strict=True):
            others = value if isinstance(value, list) else [value]
            if key.tag == _TAG + "merge" and all(isinstance(other, dict) for other in others):
                for other in reversed(others):
                    merged.update(other)
                continue
            name = join_surrogates(key.value)
            if name in own:
                line = key.start_mark.line + 1
                self.problems.append(LineProblem(line, f"repeats the key {name}, so the earlier was skipped"))
            own[name] = value
        return merged | own

    def _scalar(self, node: Any, as_text: bool) -> Any:
        if node.tag == _TAG + "null":
            return None
        if node.tag in _TYPED_TAGS and not as_text and len(node.value) < 1000:
            try:
                value = self._constructor.yaml_constructors[node.tag](self._constructor, node)
            except (LookupError, ValueError):
                return node.value
            if not isinstance(value, float) or math.isfinite(value):
                return value
        return join_surrogates(node.value)


def _require_scalar_keys(node: Any) -> None:
    for key, _ in node.value:
        if key.id != "scalar":
            raise ReadError(
                "found a list or an object as a key, but expected text. Put values such as {{this}} in quotes.",
                key.start_mark.line + 1,
            )
