"""A call's arguments: what is wrong with them, where that is in typed text, and an example to start from."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from toolsift.catalogue.readers.schemas import rewritten
from toolsift.catalogue.readers.syntax.parsed import Parsed, Span
from toolsift.catalogue.tool import Pointer, Schema
from toolsift.lint.arguments_example import example_of
from toolsift.shipping.changes import Obstacle
from toolsift.shipping.json_splices import JsonText
from toolsift.text.wording import quoted, shortened

_MOST_ERRORS = 100
_SECONDS = 1.0
_PATTERN_SECONDS = 0.1
_deadline: ContextVar[float] = ContextVar("deadline")


class ArgumentError(NamedTuple):
    path: tuple[str | int, ...]
    message: str


class Unchecked(Exception):
    """No verdict could be reached. It is raised, not reported, so that `not` and `anyOf` cannot take it for one."""

    def __init__(self, reason: str, about: object = None) -> None:
        super().__init__(reason)
        self.about = about


class Checker:
    """Judges values by a schema or by parts of it, within one allowance of time for them all."""

    def __init__(self, root: Schema, seconds: float = _SECONDS) -> None:
        self._root, self._seconds = root, seconds
        self._validator: Any = None

    def errors(self, value: object, part: Schema | None = None) -> list[ArgumentError]:
        """Raises Unchecked, and nothing else."""
        from referencing.exceptions import Unresolvable

        try:
            if self._validator is None:
                self._validator = _validator(self._root)
                self._ends = time.monotonic() + self._seconds
            _deadline.set(self._ends)
            validator = self._validator if part is None else self._validator.evolve(schema=_undeclared(part))
            return [_reported(error) for error in islice(validator.iter_errors(value), _MOST_ERRORS)]
        except Unchecked:
            raise
        except Unresolvable as error:
            raise Unchecked(f"the schema refers to {quoted(shortened(str(error.ref)))}, which is not in it") from error
        except RecursionError as error:
            raise Unchecked("the schema refers to itself without end, or the value is nested too deeply") from error
        except BaseException as error:
            # jsonschema expects a valid schema. Its Rust maps turn a RecursionError into a panic, not an Exception.
            if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
                raise
            raise Unchecked(f"the schema is invalid ({shortened(str(error), 80)})") from error


def argument_errors(schema: Schema, arguments: object) -> list[ArgumentError]:
    """Every error, in the schema's own dialect. Nothing is fetched, and a failure to check is an error too."""
    try:
        return Checker(schema).errors(arguments)
    except Unchecked as error:
        return [ArgumentError(_place_of(error.about, arguments), f"Could not be checked: {error}.")]


def example_arguments(schema: Schema) -> dict[str, Any]:
    """Arguments to start from: as many of the inputs as can be given valid values."""
    checker = Checker(schema)

    def fits(value: object, part: Schema) -> bool:
        try:
            return not checker.errors(value, part)
        except Unchecked:
            return False

    example = example_of(schema, fits)
    return example if isinstance(example, dict) else {}


def span_of(text: str, path: Sequence[str | int]) -> tuple[int, int] | None:
    """Where the value at this path lies in JSON text, if it is there."""
    try:
        node = JsonText(text, Parsed(None, "JSON", Span(0, len(text))), "utf-8").tree()
        for step in path:
            node = node.members[step]
    except (Obstacle, LookupError, TypeError, ValueError):  # Text that is being typed is seldom whole.
        return None
    return node.start, node.end


def _place_of(text: object, arguments: object) -> Pointer:
    """Where that very string is, as a value or a key."""
    waiting: list[tuple[Pointer, object]] = [((), arguments)] if isinstance(text, str) else []
    for place, value in islice(waiting, 10_000):
        if value is text or (place and place[-1] is text):
            return place
        members = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
        waiting += [((*place, key), member) for key, member in members]
    return ()


def _reported(error: Any) -> ArgumentError:
    # "Not valid under any of the given schemas" helps nobody, where only one of them is of the value's type.
    while error.context and error.validator in ("anyOf", "oneOf"):
        other = {each.schema_path[0] for each in error.context if each.validator == "type" and not each.path}
        near = [each for each in error.context if each.schema_path and each.schema_path[0] not in other]
        if len({each.schema_path[0] for each in near}) != 1:
            break
        error = near[0]
    # The value leads most messages, and a long one would crowd out the reason.
    value = repr(error.instance)
    message = error.message.replace(value, shortened(value), 1) if len(value) > 60 else error.message
    return ArgumentError(tuple(error.absolute_path), shortened(message, 240))


def _undeclared(schema: Schema) -> Any:
    """At each `$schema`, jsonschema would go back to its own validator, which has no time limits."""
    return rewritten(dict(schema), lambda part: part.pop("$schema", None))


def _validator(schema: Schema) -> Any:
    from jsonschema.validators import Draft202012Validator, validator_for
    from referencing import Registry

    declared = schema.get("$schema")
    dialect = validator_for({"$schema": declared if isinstance(declared, str) else ""}, default=Draft202012Validator)
    # An empty registry, which has no way to retrieve anything.
    return _bounded(dialect, "patternProperties" in repr(schema))(_undeclared(schema), registry=Registry())


@cache
def _bounded(dialect: Any, has_key_patterns: bool) -> Any:
    from jsonschema.validators import extend

    keywords = dict(dialect.VALIDATORS)
    keywords |= {"pattern": _pattern, "patternProperties": _pattern_properties, "additionalProperties": _additional}
    if has_key_patterns and "unevaluatedProperties" in keywords:
        keywords["unevaluatedProperties"] = _unevaluated
    make: Any = extend
    return make(dialect, {keyword: _timed(check) for keyword, check in keywords.items()})


def _timed(check: Callable[..., Any]) -> Callable[..., Any]:
    def timed(*arguments: Any) -> Any:
        if time.monotonic() > _deadline.get():
            raise Unchecked("the schema takes too long to apply")
        return check(*arguments)

    return timed


def _matches(pattern: str, text: str) -> bool:
    import regex

    named = f"the pattern {quoted(shortened(pattern))}"
    # Compiling has no timeout, and unrolls the least count of each repeat.
    size = 1
    for count in regex.findall(r"\)\{(\d+)", pattern):
        size *= max(int(count), 1)
    if size * max(map(int, regex.findall(r"(?<!\\[a-z])\{(\d+)", pattern)), default=1) > 1_000_000:
        raise Unchecked(f"{named} repeats too much", text)
    try:
        if time.monotonic() > _deadline.get():
            raise TimeoutError
        return regex.search(pattern, text, timeout=_PATTERN_SECONDS) is not None
    except TimeoutError as error:
        raise Unchecked(f"{named} takes too long on this text", text) from error
    except regex.error as error:
        raise Unchecked(f"{named} is not a regular expression", text) from error


def _pattern(validator: Any, pattern: str, value: object, schema: Schema) -> Iterator[Any]:
    from jsonschema import ValidationError

    if isinstance(value, str) and not _matches(pattern, value):
        yield ValidationError(f"{value!r} does not match {quoted(pattern)}")


def _pattern_properties(validator: Any, patterns: Schema, value: object, schema: Schema) -> Iterator[Any]:
    for key, member in value.items() if isinstance(value, dict) else ():
        for pattern, part in patterns.items():
            if _matches(pattern, key):
                yield from validator.descend(member, part, path=key, schema_path=pattern)


def _additional(validator: Any, allowed: object, value: object, schema: Schema) -> Iterator[Any]:
    from jsonschema import ValidationError

    for key, member in value.items() if isinstance(value, dict) else ():
        if key in schema.get("properties", ()) or any(_matches(p, key) for p in schema.get("patternProperties", ())):
            continue
        if allowed is False:
            yield ValidationError(f"{key!r} is not one of the allowed properties", path=[key])
        elif isinstance(allowed, dict):
            yield from validator.descend(member, allowed, path=key)


def _unevaluated(validator: Any, allowed: object, value: object, schema: Schema) -> None:
    # jsonschema would match the keys with `re`, which cannot be stopped.
    if isinstance(value, dict) and value and allowed is not True:
        raise Unchecked("unevaluatedProperties is not supported together with patternProperties")
