"""A call's arguments: what is wrong with them, where that is in typed text, and an example to start from."""

import math
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from copy import deepcopy
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from toolsift.catalogue.schema import forms_of, listed, properties_of, required_of, transformed
from toolsift.catalogue.schema_check import dialect_of
from toolsift.catalogue.tool import Pointer, Schema
from toolsift.shipping.json_editor import scan_json
from toolsift.shipping.splices import WriteError
from toolsift.text.wording import quoted, shortened

_MOST_ERRORS = 100
_SECONDS = 1.0
_PATTERN_SECONDS = 0.1
_MOST_PATTERN_REPEATS = 1_000_000
# jsonschema's keyword functions take no argument of ours, and its validator classes are shared, so they read this.
_deadline: ContextVar[float] = ContextVar("deadline")
_MOST_EXAMPLE_VALUES = 2_000
_MOST_CHOICES = 20
_DEEPEST_EXAMPLE = 24
_DEEPEST_OPTIONAL_INPUT = 5
_LONGEST_EXAMPLE = 1_000
_FORMAT_EXAMPLES = {
    "date": "2026-01-31",
    "date-time": "2026-01-31T09:00:00Z",
    "time": "09:00:00Z",
    "duration": "P1D",
    "email": "name@example.com",
    "hostname": "example.com",
    "ipv4": "192.0.2.1",
    "ipv6": "2001:db8::1",
    "uri": "https://example.com",
    "url": "https://example.com",
    "uuid": "123e4567-e89b-42d3-a456-426614174000",
}
# Tried in turn against a pattern.
_TRIAL_TEXTS = ("1", "A", "a1", *_FORMAT_EXAMPLES.values())
# One piece of a pattern, and its repeat.
_PATTERN_PIECE = re.compile(r"(\[(?:\\.|[^\]\\])++\]|\\.|\(\?:|\|[^)]*+|.)(?:\{(\d{1,3})[\d,]*+\}|[*+?])?\??")
_CLASS_EXAMPLES = {r"\d": "1", r"\w": "a", r"\S": "a", r"\s": " "}


class ArgumentProblem(NamedTuple):
    """One thing that is wrong with a call's arguments, and the path to the value. It is a record, not an exception."""

    path: tuple[str | int, ...]
    message: str


class CannotCheckError(Exception):
    """No verdict could be reached. It is raised, not reported, so that `not` and `anyOf` cannot take it for one."""

    def __init__(self, reason: str, text: object = None) -> None:
        super().__init__(reason)
        # The string in the arguments that could not be checked, if one is to blame.
        self.text = text


class TimedValidator:
    """Validates values against a schema or parts of it, within one time limit for them all."""

    def __init__(self, root: Schema, seconds: float = _SECONDS) -> None:
        self._root = root
        self._seconds = seconds
        self._validator: Any = None

    def errors(self, value: object, part: Schema | None = None) -> list[ArgumentProblem]:
        """Raises Unchecked, and nothing else."""
        from referencing.exceptions import Unresolvable

        try:
            if self._validator is None:
                self._validator = _validator(self._root)
                self._deadline = time.monotonic() + self._seconds
            _deadline.set(self._deadline)
            validator = self._validator if part is None else self._validator.evolve(schema=_without_dialects(part))
            return [_argument_error(error) for error in islice(validator.iter_errors(value), _MOST_ERRORS)]
        except CannotCheckError:
            raise
        except Unresolvable as error:
            raise CannotCheckError(
                f"the schema refers to {quoted(shortened(str(error.ref)))}, which is not in it"
            ) from error
        except RecursionError as error:
            raise CannotCheckError(
                "the schema refers to itself without end, or the value is nested too deeply"
            ) from error
        except BaseException as error:
            # jsonschema expects a valid schema. Its Rust maps turn a RecursionError into a panic, not an Exception.
            if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
                raise
            raise CannotCheckError(f"the schema is invalid ({shortened(str(error), 80)})") from error


def argument_errors(schema: Schema, arguments: object) -> list[ArgumentProblem]:
    """Every error, in the schema's own dialect. Nothing is fetched, and a failure to check is an error too."""
    try:
        return TimedValidator(schema).errors(arguments)
    except CannotCheckError as error:
        return [ArgumentProblem(_place_of(error.text, arguments), f"Could not be checked: {error}.")]


def example_arguments(schema: Schema) -> dict[str, Any]:
    """Arguments to start from: as many of the inputs as can be given valid values."""
    checker = TimedValidator(schema)

    def fits(value: object, part: Schema) -> bool:
        try:
            return not checker.errors(value, part)
        except CannotCheckError:
            return False

    example = _ExampleBuilder(schema, fits).example(schema, ()).value
    return deepcopy(example) if isinstance(example, dict) else {}


def span_of(text: str, path: Sequence[str | int]) -> tuple[int, int] | None:
    """Where the value at this path lies in JSON text, if it is there."""
    try:
        node = scan_json(text, 0, len(text))
        for step in path:
            node = node.members[step]
    except (WriteError, LookupError, TypeError, ValueError):  # Text that is being typed is seldom whole.
        return None
    return node.start, node.end


def _place_of(text: object, arguments: object) -> Pointer:
    """Where that very string is, as a value or a key."""
    if not isinstance(text, str):
        return ()
    waiting: list[tuple[Pointer, object]] = [((), arguments)]
    for place, value in islice(waiting, 10_000):
        if value is text or (place and place[-1] is text):
            return place
        if isinstance(value, dict):
            waiting += [((*place, key), member) for key, member in value.items()]
        elif isinstance(value, list):
            waiting += [((*place, index), item) for index, item in enumerate(value)]
    return ()


def _argument_error(error: Any) -> ArgumentProblem:
    # "Not valid under any of the given schemas" helps nobody, where only one of them is of the value's type.
    while error.context and error.validator in ("anyOf", "oneOf"):
        of_other_type = {each.schema_path[0] for each in error.context if each.validator == "type" and not each.path}
        of_this_type = [each for each in error.context if each.schema_path and each.schema_path[0] not in of_other_type]
        if len({each.schema_path[0] for each in of_this_type}) != 1:
            break
        error = of_this_type[0]
    # The value leads most messages, and a long one would crowd out the reason.
    value = repr(error.instance)
    message = error.message.replace(value, shortened(value), 1) if len(value) > 60 else error.message
    return ArgumentProblem(tuple(error.absolute_path), shortened(message, 240))


def _without_dialects(schema: Schema) -> Any:
    """At each `$schema`, jsonschema would go back to its own validator, which has no time limits."""
    return transformed(dict(schema), lambda part: part.pop("$schema", None))


def _validator(schema: Schema) -> Any:
    from referencing import Registry

    dialect = _time_limited_dialect(dialect_of(schema), has_key_patterns="patternProperties" in repr(schema))
    # An empty registry, which has no way to retrieve anything.
    return dialect(_without_dialects(schema), registry=Registry())


@cache
def _time_limited_dialect(dialect: Any, has_key_patterns: bool) -> Any:
    from jsonschema.validators import extend

    keywords = dict(dialect.VALIDATORS)
    # jsonschema's own versions of these match with `re`, which cannot be stopped.
    keywords["pattern"] = _pattern
    keywords["patternProperties"] = _pattern_properties
    keywords["additionalProperties"] = _additional_properties
    if has_key_patterns and "unevaluatedProperties" in keywords:
        keywords["unevaluatedProperties"] = _unevaluated_properties
    untyped_extend: Any = extend
    return untyped_extend(dialect, {keyword: _timed(check) for keyword, check in keywords.items()})


def _timed(check: Callable[..., Any]) -> Callable[..., Any]:
    def timed(*arguments: Any) -> Any:
        if time.monotonic() > _deadline.get():
            raise CannotCheckError("the schema takes too long to apply")
        return check(*arguments)

    return timed


def _matches(pattern: str, text: str) -> bool:
    import regex

    named = f"the pattern {quoted(shortened(pattern))}"
    # Compiling has no timeout, and unrolls the least count of each repeat.
    group_repeats = math.prod(max(int(count), 1) for count in regex.findall(r"\)\{(\d+)", pattern))
    largest_repeat = max(map(int, regex.findall(r"(?<!\\[a-z])\{(\d+)", pattern)), default=1)
    if group_repeats * largest_repeat > _MOST_PATTERN_REPEATS:
        raise CannotCheckError(f"{named} repeats too much", text)
    try:
        if time.monotonic() > _deadline.get():
            raise TimeoutError
        return regex.search(pattern, text, timeout=_PATTERN_SECONDS) is not None
    except TimeoutError as error:
        raise CannotCheckError(f"{named} takes too long on this text", text) from error
    except regex.error as error:
        raise CannotCheckError(f"{named} is not a regular expression", text) from error


def _pattern(validator: Any, pattern: str, value: object, schema: Schema) -> Iterator[Any]:
    from jsonschema import ValidationError

    if isinstance(value, str) and not _matches(pattern, value):
        yield ValidationError(f"{value!r} does not match {quoted(pattern)}")


def _pattern_properties(validator: Any, patterns: Schema, value: object, schema: Schema) -> Iterator[Any]:
    if not isinstance(value, dict):
        return
    for key, member in value.items():
        for pattern, part in patterns.items():
            if _matches(pattern, key):
                yield from validator.descend(member, part, path=key, schema_path=pattern)


def _additional_properties(validator: Any, allowed: object, value: object, schema: Schema) -> Iterator[Any]:
    from jsonschema import ValidationError

    if not isinstance(value, dict):
        return
    for key, member in value.items():
        patterns = schema.get("patternProperties", ())
        if key in schema.get("properties", ()) or any(_matches(pattern, key) for pattern in patterns):
            continue
        if allowed is False:
            yield ValidationError(f"{key!r} is not one of the allowed properties", path=[key])
        elif isinstance(allowed, dict):
            yield from validator.descend(member, allowed, path=key)


def _unevaluated_properties(validator: Any, allowed: object, value: object, schema: Schema) -> None:
    # jsonschema would match the keys with `re`, which cannot be stopped.
    if isinstance(value, dict) and value and allowed is not True:
        raise CannotCheckError("unevaluatedProperties is not supported together with patternProperties")


class _ExampleValue(NamedTuple):
    value: Any
    is_valid: bool


class _ExampleBuilder:
    """Makes up values for one schema and its parts, preferring what its author wrote.

    `ancestors` has the ids of the schemas around a part, so that recursion ends. `variant` varies a list's items.
    """

    def __init__(self, root: Schema, fits: Callable[[object, Schema], bool]) -> None:
        self._root = root
        self._fits = fits
        self._values_left = _MOST_EXAMPLE_VALUES

    def example(self, schema: Any, ancestors: tuple[int, ...], variant: int = 0) -> _ExampleValue:
        """The first candidate that is valid, or else the first one."""
        if not isinstance(schema, dict):
            return _ExampleValue("text", is_valid=schema is not False)
        self._values_left -= 1
        if id(schema) in ancestors or len(ancestors) > _DEEPEST_EXAMPLE or self._values_left < 0:
            return _ExampleValue(None, is_valid=False)
        invalid = []
        for candidate in self._candidates(self._merged(schema), (*ancestors, id(schema)), variant):
            if self._fits(candidate, schema):
                return _ExampleValue(candidate, is_valid=True)
            invalid.append(candidate)
        return _ExampleValue(invalid[0] if invalid else None, is_valid=False)

    def _merged(self, schema: Schema) -> dict[str, Any]:
        """The schema, with what it refers to and its `allOf` folded in. The nearest keyword wins."""
        merged: dict[str, Any] = {}
        properties: dict[str, Any] = {}
        required: list[str] = []
        for form in forms_of(schema, self._root, combiners=("allOf",), most=100):
            merged = {**form, **merged}
            properties = properties_of(form) | properties
            required += required_of(form)
        for keyword in ("$ref", "allOf", "required", "properties"):
            merged.pop(keyword, None)
        if required:
            merged["required"] = required
        if properties:
            merged["properties"] = properties
        return merged

    def _candidates(self, schema: Schema, ancestors: tuple[int, ...], variant: int) -> Iterator[Any]:
        """What the author wrote, then a value for each branch, then one for each type. Null comes last."""
        yield from _stated_values(schema, variant)
        common = {key: value for key, value in schema.items() if key not in ("anyOf", "oneOf")}
        branches = listed(schema.get("anyOf")) or listed(schema.get("oneOf"))
        for branch in sorted(branches[:_MOST_CHOICES], key=lambda each: each == {"type": "null"}):
            if id(branch) not in ancestors:
                yield self.example({"allOf": [common, branch]}, (*ancestors, id(branch)), variant).value
        kinds = listed(schema.get("type")) or [schema.get("type")]
        for kind in sorted(kinds, key=lambda each: each == "null")[:7]:  # JSON Schema has seven types.
            if kind == "object" or (kind is None and ("properties" in schema or "required" in schema)):
                yield from self._objects(schema, ancestors, variant)
            elif kind == "array":
                yield self._array(schema, ancestors)
                yield []
            elif kind in ("integer", "number"):
                yield from _example_numbers(schema, variant)
            elif kind == "boolean":
                yield bool(variant % 2)
            elif kind == "null":
                yield None
            else:
                yield from _example_texts(schema, variant)

    def _objects(self, schema: Schema, ancestors: tuple[int, ...], variant: int) -> Iterator[dict[str, Any]]:
        properties = properties_of(schema)
        required = {}
        for name in required_of(schema):
            required[name] = self.example(properties.get(name, True), ancestors, variant).value
        optional = {}
        # Deep down, optional inputs would use up the limit and bury the rest.
        if len(ancestors) < _DEEPEST_OPTIONAL_INPUT:
            for name, part in properties.items():
                if name not in required:
                    example = self.example(part, ancestors, variant)
                    if example.is_valid:
                        optional[name] = example.value
        yield required | optional
        yield required
        yield required | {"key": self.example(schema.get("additionalProperties"), ancestors).value}

    def _array(self, schema: Schema, ancestors: tuple[int, ...]) -> list[Any]:
        parts = listed(schema.get("prefixItems")) or listed(schema.get("items"))
        length = max(_length_limit(schema, "minItems", 0), len(parts), 1)
        parts = parts + [schema.get("items")] * (min(length, 100) - len(parts))
        is_unique = schema.get("uniqueItems")
        return [self.example(part, ancestors, index if is_unique else 0).value for index, part in enumerate(parts)]


def _stated_values(schema: Schema, variant: int) -> list[Any]:
    if "const" in schema:
        return [schema["const"]]
    examples = [*listed(schema.get("examples")), schema.get("example"), schema.get("default")]
    values = [value for value in examples if value is not None] + listed(schema.get("enum"))
    return values[variant : variant + _MOST_CHOICES]


def _length_limit(schema: Schema, keyword: str, default: int) -> int:
    value = schema.get(keyword)
    return min(value, _LONGEST_EXAMPLE) if isinstance(value, int) and value >= 0 else default


def _example_texts(schema: Schema, variant: int) -> Iterator[str]:
    texts = [_FORMAT_EXAMPLES.get(str(schema.get("format")), f"text{variant or ''}")]
    if "pattern" in schema:
        texts += [_text_for_pattern(str(schema["pattern"])), *_TRIAL_TEXTS]
    shortest = _length_limit(schema, "minLength", 0)
    longest = _length_limit(schema, "maxLength", _LONGEST_EXAMPLE)
    for text in texts:
        yield text.ljust(shortest, text[-1])[:longest]


def _text_for_pattern(pattern: str) -> str:
    """A guess at text that matches, good for the likes of `^INV-[0-9]+$`. It is checked like any other."""
    text = ""
    for piece, count in _PATTERN_PIECE.findall(pattern[:200]):
        if piece[0] in "^$()|":
            continue
        # Of a class in brackets, take the first member.
        if piece.startswith("[^"):
            piece = "a"
        elif piece.startswith("[\\"):
            piece = piece[1:3]
        elif piece.startswith("["):
            piece = piece[1:2]
        text += _CLASS_EXAMPLES.get(piece, piece[-1:]) * int(count or 1)
    return text or "text"


def _example_numbers(schema: Schema, variant: int) -> Iterator[float]:
    def stated(*keywords: str) -> list[Any]:
        values: list[Any] = [schema.get(keyword) for keyword in keywords]
        return [value for value in values if type(value) in (int, float) and abs(value) < 1e100]

    bounds = stated("minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum")
    step = next((step for step in stated("multipleOf") if step > 1e-100), 1)
    yield step * (1 + variant)
    for bound in bounds:
        steps_to_bound = math.ceil(bound / step)
        for offset in (variant, variant + 1, -variant - 1):
            yield (steps_to_bound + offset) * step
    if bounds:
        yield (min(bounds) + max(bounds)) / 2
