"""Checks an input schema against its own dialect of JSON Schema.

A metaschema judges each keyword by itself, and catalogues repeat the same few endlessly. So jsonschema is
asked about one keyword at a time and its answers are kept: the same verdicts, many times sooner.
"""

import json
import logging
import warnings
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice
from typing import Any, NamedTuple

from toolsift.catalogue.readers.definitions import kind_of
from toolsift.catalogue.schema import HOLDS_NAMED_SCHEMAS, HOLDS_SCHEMAS, follow, subschemas_under
from toolsift.catalogue.tool import Pointer, Schema
from toolsift.text.wording import joined, quoted, shortened

log = logging.getLogger(__name__)

_MOST_PROBLEMS = 10
_FREE_TEXT = frozenset(("description", "title", "$comment"))
# The one exception: up to draft 4, these are valid only beside their bound.
_BOUNDS = {"exclusiveMinimum": "minimum", "exclusiveMaximum": "maximum"}


class _SchemaToCheck(NamedTuple):
    schema: dict[str, Any]
    place: Pointer
    # False under a keyword that the dialect does not know. There, only references are checked.
    is_in_dialect: bool
    # The schemas with an $id around it, against which its references are resolved.
    scopes: tuple[Schema, ...]


def schema_problems(schema: Schema) -> tuple[str, ...]:
    """A sentence for each problem, up to a limit. It never raises."""
    try:
        problems = list(islice(_problems(dict(schema)), _MOST_PROBLEMS + 1))
    except Exception as error:  # Such as a pattern that overflows `re`. One odd schema must not stop the rest.
        log.debug("A schema could not be checked: %s", type(error).__name__)
        return (f"Its input schema could not be checked: {shortened(str(error), 100)}.",)
    if len(problems) > _MOST_PROBLEMS:
        problems[-1] = "Its input schema has more problems than these."
    return tuple(problems)


def _problems(root: dict[str, Any]) -> Iterator[str]:
    dialect = dialect_of(root)
    waiting = [_SchemaToCheck(root, (), True, ())]
    while waiting:
        schema, place, is_in_dialect, scopes = waiting.pop()
        if place and "$id" in schema:
            scopes = (*scopes, schema)
        inner = []
        for keyword, value in schema.items():
            own_value, template = _without_subschemas(keyword, value)
            if is_in_dialect:
                for inner_place, fault in _faults(dialect, _one_keyword_schema(keyword, own_value, schema)):
                    yield f"Its input schema is invalid at {_dotted(place + inner_place)}: {fault}."
            if template and (children := subschemas_under(place, keyword, value)):
                is_known = is_in_dialect and _has_subschemas_at(dialect, keyword, template)
                inner += [_SchemaToCheck(child, pointer, is_known, scopes) for pointer, child in children]
        waiting += reversed(inner)
        reference = schema.get("$ref")
        if isinstance(reference, str) and not _resolves(reference, root, scopes, dialect):
            why = "which is not in it" if reference.startswith("#") else "which is outside it and is never fetched"
            target = quoted(shortened(reference, 120))
            yield f"Its input schema refers at {_dotted((*place, '$ref'))} to {target}, {why}."


def _without_subschemas(keyword: str, value: Any) -> tuple[Any, str]:
    """A keyword's value without the schemas in it, and a JSON template of how it holds one, if it does."""
    if keyword in HOLDS_NAMED_SCHEMAS and isinstance(value, dict):
        others = {key: child for key, child in value.items() if not isinstance(child, dict)}
        if keyword == "patternProperties":  # Its keys are checked too.
            others = {key: others.get(key, {}) for key in value}
        return others, '{"a": %s}'
    if keyword in HOLDS_SCHEMAS and isinstance(value, dict):
        return {}, "%s"
    if keyword in HOLDS_SCHEMAS and isinstance(value, list):
        return [{} if isinstance(child, dict) else child for child in value], "[%s]"
    return value, ""


def _one_keyword_schema(keyword: str, value: Any, schema: Schema) -> str:
    """As JSON, for the cache's key, and without the details on which no verdict depends."""
    if keyword == "default" or (keyword in _FREE_TEXT and isinstance(value, str)):
        return "{}"
    if keyword in ("required", "enum") and isinstance(value, list) and value:
        distinct_texts = {name for name in value if isinstance(name, str)}
        if len(distinct_texts) == len(value):
            value = ["a"]
    elif keyword == "examples" and isinstance(value, list):
        value = []
    elif keyword in _BOUNDS and _BOUNDS[keyword] in schema:
        return json.dumps({keyword: value, _BOUNDS[keyword]: 0})
    return json.dumps({keyword: value})


def dialect_of(schema: Schema) -> Any:
    """The validator class of jsonschema for the schema's `$schema`, or for 2020-12 if it names none."""
    declared = schema.get("$schema")
    return _dialect_named(declared if isinstance(declared, str) else "")


@lru_cache(maxsize=64)
def _dialect_named(declared: str) -> Any:
    from jsonschema.validators import Draft202012Validator, validator_for

    return validator_for({"$schema": declared}, default=Draft202012Validator)


@cache
def _metaschema(dialect: Any) -> Any:
    return dialect(dialect.META_SCHEMA, format_checker=dialect.FORMAT_CHECKER)


@lru_cache(maxsize=2**14)
def _faults(dialect: Any, schema_json: str) -> tuple[tuple[Pointer, str], ...]:
    from jsonschema.exceptions import best_match

    found: dict[Pointer, str] = {}
    with warnings.catch_warnings(action="ignore"):  # `re` warns about some valid patterns.
        for error in _metaschema(dialect).iter_errors(json.loads(schema_json)):
            # Draft 3 lists schemas among its types, which best_match cannot rank.
            closest = best_match([error]) if "anyOf" in dialect.VALIDATORS else error
            found.setdefault(tuple(closest.absolute_path), _message(closest))
    return tuple(found.items())


@cache
def _has_subschemas_at(dialect: Any, keyword: str, template: str) -> bool:
    """Whether the dialect has subschemas there, as shown by its objecting to a bad one alone."""
    schema_json = f'{{"{keyword}": {template}}}'
    good = schema_json % "{}"
    bad = schema_json % '{"type": 5}'
    return not _faults(dialect, good) and bool(_faults(dialect, bad))


def _message(error: Any) -> str:
    wanted = error.validator_value
    if error.validator == "anyOf" and error.context:
        return _message(error.context[0])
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
