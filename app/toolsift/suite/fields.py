"""From a record as people write it, in any format, to a case."""

import difflib
import hashlib
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from toolsift.errors import ReadError, ToolsiftError
from toolsift.io.json_text import parse_json
from toolsift.io.validation import validated
from toolsift.ranking.query import check_length
from toolsift.suite.case import Case

FIELDS = tuple(Case.model_fields)
LISTS = ("expected", "any_of", "never", "queries", "tags", "core")
_BY_LETTERS = {name.replace("_", ""): name for name in FIELDS}
_SPELLINGS = _BY_LETTERS | {
    "caseid": "id",
    "prompts": "prompt",
    "expectedtool": "expected",
    "expectedtools": "expected",
    "query": "queries",
    "tag": "tags",
    "topk": "top",
}
# Near a field's name, but words in their own right.
_UNRELATED = frozenset(("score", "result", "idx", "uid", "stop", "promptid", "expectedargs", "unexpected", "series"))
_NAME_GAP = re.compile(r"[,;|\r\n]")
# A comma is at home in a query.
_QUERY_GAP = re.compile(r"[;|\r\n]")
_JSON_LIST = re.compile(r'\s*\[\s*["\[\]]')


def _letters(key: str) -> str:
    return re.sub(r"\(.*\)|[\s_*:.\ufeff\u200b-]", "", key.lower())


def field_for(key: str) -> str | None:
    return _SPELLINGS.get(_letters(key))


@lru_cache(maxsize=256)
def _checked_field(key: str) -> str | None:
    letters = _letters(key)
    if letters in _SPELLINGS or letters in _UNRELATED:
        return _SPELLINGS.get(letters)
    shuffled = [known for known in _BY_LETTERS if sorted(known) == sorted(letters)]
    if near := shuffled or difflib.get_close_matches(letters, _BY_LETTERS, 1, 0.8):
        raise ReadError(f"{key.strip()} is not a field of a case. Did you mean {_BY_LETTERS[near[0]]}?")
    return None


def fields_for(keys: Iterable[str]) -> list[str | None]:
    """None for an unrelated key. A misspelt one is an error, since ignoring it would drop a check."""
    fields = list(map(_checked_field, keys))
    for name in filter(None, fields):
        if fields.count(name) > 1:
            raise ReadError(f"{name} is given twice.")
    return fields


def items_in(field: str, text: str) -> Any:
    """A list that is written as one text."""
    if _JSON_LIST.match(text):
        return _json_in(field, text)
    items = [item.strip() for item in (_QUERY_GAP if field == "queries" else _NAME_GAP).split(text)]
    if field != "queries" and text.lstrip().startswith("[") and text.rstrip().endswith("]"):
        items = [item.strip("[]' ") for item in items]
    return list(filter(None, items))


def _json_in(field: str, text: str) -> Any:
    try:
        return parse_json(text)
    except ReadError as error:
        raise ReadError(f"{field} is {error.cause}") from error


def _text(value: Any) -> Any:
    return str(value) if isinstance(value, int | float) and not isinstance(value, bool) else value


def _pairs(value: Any) -> Any:
    items = items_in("outranks", value) if isinstance(value, str) else value
    if not isinstance(items, list):
        return items
    if len(items) == 2 and all(isinstance(item, str) and ">" not in item for item in items):
        return [items]
    pairs = [[name.strip() for name in item.split(">")] if isinstance(item, str) else item for item in items]
    if any(not isinstance(pair, list) or len(pair) != 2 for pair in pairs):
        raise ReadError("outranks should hold pairs, such as winner > loser.")
    return [list(map(_text, pair)) for pair in pairs]


def _value(field: str, value: Any) -> Any:
    if field in LISTS:
        if isinstance(value := _text(value), str):
            value = items_in(field, value)
        return list(map(_text, value)) if isinstance(value, list) else value
    if field == "outranks":
        return _pairs(value)
    if field == "results" and isinstance(value, str):
        return _json_in(field, value)
    return _text(value) if field in ("id", "prompt") else value


def case_from(record: object, *, needs_expected: bool) -> Case:
    """Its id is empty if the record has none."""
    if isinstance(record, str) and not needs_expected:
        record = {"prompt": record}
    if not isinstance(record, Mapping):
        raise ReadError("a case should be an object with prompt and expected.")
    given = {name: value for name, value in zip(fields_for(record), record.values(), strict=True) if name}
    if needs_expected and "prompt" in given:
        check_expectation(given)
    values = {
        name: _value(name, value)
        for name, value in given.items()
        if value is not None and (name == "prompt" or not isinstance(value, str) or value.strip())
    }
    case = validated(Case, {"id": ""} | values)
    try:
        for text in (case.prompt, *case.queries):
            check_length(text)
    except ToolsiftError as error:
        raise ReadError(str(error)) from error
    return case


def check_expectation(fields: Iterable[str | None]) -> None:
    if {"expected", "any_of", "never", "outranks"}.isdisjoint(fields):
        raise ReadError("expected is missing. Name the tools that must be sent, or leave it empty if none is needed.")


def with_distinct_ids(cases: list[Case]) -> list[Case]:
    """A missing id comes from the prompt, so that it outlives changes to the other cases."""
    given, copies, distinct = {case.id for case in cases}, dict[str, int](), []
    used: set[str] = set()
    for case in cases:
        name = stem = case.id or f"case-{hashlib.sha256(case.prompt.encode('utf-8', 'replace')).hexdigest()[:6]}"
        while name in used or (name != case.id and name in given):
            copies[stem] = copies.get(stem, 1) + 1
            name = f"{stem}-{copies[stem]}"
        used.add(name)
        distinct.append(case if name == case.id else case.model_copy(update={"id": name}))
    return distinct


def record_of(case: Case) -> dict[str, Any]:
    """Without the optional fields that say nothing."""
    return {name: value for name in FIELDS if (value := getattr(case, name)) or name in ("id", "prompt", "expected")}
