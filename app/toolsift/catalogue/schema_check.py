"""Checks an input schema against its own dialect of JSON Schema.

A metaschema judges each keyword by itself, and catalogues repeat the same few endlessly. So jsonschema is
asked about one keyword at a time and its answers are kept: the same verdicts, many times sooner.
"""

import json
import warnings
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice
from typing import Any

from toolsift.catalogue.inputs import follow
from toolsift.catalogue.readers.definitions import kind_of
from toolsift.catalogue.readers.schemas import HOLDS_NAMED_SCHEMAS, HOLDS_SCHEMAS
from toolsift.catalogue.tool import Pointer, Schema
from toolsift.text.wording import joined, quoted, shortened

_MOST_PROBLEMS = 10
_FREE_TEXT = frozenset(("description", "title", "$comment"))
# The one exception: up to draft 4, these are valid only beside their bound.
_BOUNDS = {"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"}


def schema_problems(schema: Schema) -> tuple[str, ...]:
    try:
        problems = list(islice(_problems(dict(schema)), _MOST_PROBLEMS + 1))
    except Exception as error:  # Such as a pattern that overflows `re`. One odd schema must not stop the rest.
        return (f"Its input schema could not be checked: {shortened(str(error), 100)}.",)
    if len(problems) > _MOST_PROBLEMS:
        problems[-1] = "Its input schema has more problems than these."
    return tuple(problems)


def _problems(root: dict[str, Any]) -> Iterator[str]:
    declared = root.get("$schema")
    dialect = _dialect(declared if isinstance(declared, str) else "")
    # Each schema with its place, whether the dialect knows it for one, and the schemas with an $id around it.
    waiting: list[tuple[dict[str, Any], Pointer, bool, tuple[Schema, ...]]] = [(root, (), True, ())]
    while waiting:
        schema, place, judged, scopes = waiting.pop()
        if place and "$id" in schema:
            scopes = (*scopes, schema)
        inner = []
        for keyword, value in schema.items():
            rest, children, shape = _split(keyword, value)
            if judged:
                for way, fault in _faults(dialect, _question(keyword, rest, schema)):
                    yield f"Its input schema is invalid at {_dotted(place + way)}: {fault}."
            if children:
                known = judged and _looks_inside(dialect, keyword, shape)
                inner += [(child, (*place, keyword, *way), known, scopes) for way, child in children]
        waiting += reversed(inner)
        reference = schema.get("$ref")
        if isinstance(reference, str) and not _resolves(reference, root, scopes, dialect):
            why = "which is not in it" if reference.startswith("#") else "which is outside it and is never fetched"
            target = quoted(shortened(reference, 120))
            yield f"Its input schema refers at {_dotted((*place, '$ref'))} to {target}, {why}."


def _split(keyword: str, value: Any) -> tuple[Any, list[tuple[Pointer, dict[str, Any]]], str]:
    """A keyword's value without its subschemas; those; and the form in which it holds one."""
    if keyword in HOLDS_NAMED_SCHEMAS and isinstance(value, dict):
        rest = {key: child for key, child in value.items() if not isinstance(child, dict)}
        if keyword == "patternProperties":
            rest = {key: rest.get(key, {}) for key in value}
        return rest, [((key,), child) for key, child in value.items() if isinstance(child, dict)], '{"a": %s}'
    if keyword in HOLDS_SCHEMAS and isinstance(value, dict):
        return {}, [((), value)], "%s"
    if keyword in HOLDS_SCHEMAS and isinstance(value, list):
        hollow: list[Any] = [{} if isinstance(child, dict) else child for child in value]
        return hollow, [((at,), child) for at, child in enumerate(value) if isinstance(child, dict)], "[%s]"
    return value, [], ""


def _question(keyword: str, value: Any, schema: Schema) -> str:
    """A schema of this one keyword, less the details on which no verdict depends."""
    if keyword == "default" or (keyword in _FREE_TEXT and isinstance(value, str)):
        return "{}"
    if keyword in ("required", "enum") and isinstance(value, list) and value:
        if len({name for name in value if isinstance(name, str)}) == len(value):
            value = ["a"]
    elif keyword == "examples" and isinstance(value, list):
        value = []
    elif _BOUNDS.get(keyword, "") in schema and keyword in _BOUNDS:
        return json.dumps({keyword: value, _BOUNDS[keyword]: 0})
    return json.dumps({keyword: value})


@lru_cache(maxsize=64)
def _dialect(declared: str) -> Any:
    from jsonschema.validators import Draft202012Validator, validator_for

    return validator_for({"$schema": declared}, default=Draft202012Validator)


@cache
def _metaschema(dialect: Any) -> Any:
    return dialect(dialect.META_SCHEMA, format_checker=dialect.FORMAT_CHECKER)


@lru_cache(maxsize=2**14)
def _faults(dialect: Any, question: str) -> tuple[tuple[Pointer, str], ...]:
    from jsonschema.exceptions import best_match

    found: dict[Pointer, str] = {}
    with warnings.catch_warnings(action="ignore"):  # `re` warns about some valid patterns.
        for error in _metaschema(dialect).iter_errors(json.loads(question)):
            # Draft 3 lists schemas among its types, which best_match cannot rank.
            closest = best_match([error]) if "anyOf" in dialect.VALIDATORS else error
            found.setdefault(tuple(closest.absolute_path), _worded(closest))
    return tuple(found.items())


@cache
def _looks_inside(dialect: Any, keyword: str, shape: str) -> bool:
    """Whether the dialect has subschemas there, as shown by its objecting to a bad one alone."""
    good, bad = (f'{{"{keyword}": {shape % child}}}' for child in ("{}", '{"type": 5}'))
    return not _faults(dialect, good) and bool(_faults(dialect, bad))


def _worded(error: Any) -> str:
    wanted = error.validator_value
    if error.validator == "anyOf" and error.context:
        return _worded(error.context[0])
    if error.validator in ("type", "enum"):
        choices = joined(map(str, wanted), "or") if isinstance(wanted, list) else wanted
        return f"found {kind_of(error.instance)}, but expected {choices}"
    return shortened(error.message, 160)


def _resolves(reference: str, root: Schema, scopes: tuple[Schema, ...], dialect: Any) -> bool:
    if not scopes and follow(root, reference) is not None:
        return True
    from referencing import Registry
    from referencing.exceptions import Unresolvable
    from referencing.jsonschema import specification_with

    specification = specification_with(dialect.META_SCHEMA["$schema"])
    # An empty registry, which has no way to retrieve anything.
    registry: Registry[Any] = Registry()
    try:
        resolver = registry.resolver_with_root(specification.create_resource(root))
        for scope in scopes:
            resolver = resolver.in_subresource(specification.create_resource(scope))
        resolver.lookup(reference)
    except (Unresolvable, AttributeError, LookupError, TypeError, ValueError):  # It expects a valid schema.
        return False
    return True


def _dotted(place: Pointer) -> str:
    return ".".join(map(str, place)) or "its top"
