"""From drafts to the values that must change in a document, in the spelling that it already uses."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from toolsift.catalogue.drafts import Draft
from toolsift.catalogue.edits import EMPTY_SCHEMA, edit_for
from toolsift.catalogue.readers.definitions import SCHEMA_KEYS, unwrapped
from toolsift.catalogue.readers.envelopes import find_listings
from toolsift.catalogue.readers.syntax.detection import parse_text
from toolsift.catalogue.readers.syntax.parsed import Parsed
from toolsift.catalogue.source import Source
from toolsift.catalogue.tool import Pointer, Tool
from toolsift.io.json_text import compact
from toolsift.shipping.changes import GONE, Change, NewKey, Obstacle, differences, spliced, value_at
from toolsift.shipping.json_splices import JsonText

_INPUT_KEYS = (*SCHEMA_KEYS, "arguments")


def tool_changes(parsed: Parsed, source: Source, draft: Draft, number: int) -> Iterator[Change]:
    """`number` tells the additions to one list apart."""
    old, new = draft.original, draft.tool
    if old is None:
        yield _addition(parsed, source, new, number)
        return
    entry = _entry(old)
    if draft.removed:
        yield Change(entry, GONE)
        return
    body = value_at(parsed.document, old.origin)
    if new.name != old.name:
        if entry and entry[-1] == old.name:
            yield Change(entry, NewKey(new.name))
        if "name" in body:
            yield Change((*old.origin, "name"), new.name)
    if new.description != old.description:
        yield Change((*old.origin, "description"), new.description)
    if compact(new.input_schema) != compact(old.input_schema):
        key = next((key for key in _INPUT_KEYS if body.get(key) is not None), None)
        if key is None:
            yield Change((*old.origin, _schema_key(parsed, source)), dict(new.input_schema))
        else:
            yield from _schema_changes((*old.origin, key), body[key], draft, old)


def _entry(tool: Tool) -> Pointer:
    return tool.origin[: len(tool.origin) - len(unwrapped(tool.raw)[1])]


def _schema_key(parsed: Parsed, source: Source) -> str:
    holders = [parsed.columns, *(unwrapped(tool.raw)[0] for tool in source.tools)]
    usual = "parameters" if source.format.startswith(("OpenAI", "Gemini")) else "inputSchema"
    return next((key for holder in holders for key in SCHEMA_KEYS if key in holder), usual)


def _schema_changes(pointer: Pointer, stated: Any, draft: Draft, old: Tool) -> Iterator[Change]:
    if isinstance(stated, dict) and len(stated) == 1 and isinstance(stated.get("json"), dict | str):
        yield from _schema_changes((*pointer, "json"), stated["json"], draft, old)
    elif isinstance(stated, str):
        inner = parse_text(stated)
        if inner.syntax != "JSON":
            raise Obstacle("its input schema is text that is not JSON")
        changes = list(_schema_changes((), inner.document, draft, old))
        if changes and not changes[0].pointer:
            yield Change(pointer, compact(changes[0].value))
        else:
            yield Change(pointer, spliced(stated, JsonText(stated, inner, "utf-8").splices(changes)))
    elif isinstance(stated, list):
        reworded = edit_for(draft).parameters
        if reworded is None:
            raise Obstacle("its inputs are a list of arguments, which cannot hold a whole schema")
        usual = "desc" if any(isinstance(each, dict) and "desc" in each for each in stated) else "description"
        for at, argument in enumerate(stated):
            if isinstance(argument, dict) and (text := reworded.get(str(argument.get("name")))) is not None:
                key = next((key for key in ("desc", "description") if key in argument), usual)
                yield Change((*pointer, at, key), text or GONE)
    else:
        yield from differences(pointer, stated, _respelled(stated, old.input_schema, draft.tool.input_schema))


def _respelled(stated: Any, old: Any, new: Any) -> Any:
    """The new schema, with what did not change as the file spells it, such as the type "STRING"."""
    if compact(old) == compact(new):
        return stated
    if not (isinstance(stated, dict) and isinstance(old, dict) and isinstance(new, dict)):
        return new
    merged = {k: _respelled(stated[k], old[k], v) if k in stated and k in old else v for k, v in new.items()}
    unread = {key: value for key, value in stated.items() if key not in old and key not in new}
    return (
        {key: (merged | unread)[key] for key in stated if key in merged or key in unread} | merged if unread else merged
    )


def _addition(parsed: Parsed, source: Source, tool: Tool, number: int) -> Change:
    if not source.tools:
        listings, _ = find_listings(parsed.document)
        if len(listings) != 1:
            raise Obstacle("its source has no tool to show where a new one goes")
        return Change(
            (*listings[0].pointer, len(value_at(parsed.document, listings[0].pointer)) + number), tool.definition
        )
    last = source.tools[-1]
    entry, (model, way) = _entry(last), unwrapped(last.raw)
    if not entry:
        raise Obstacle("the file is one tool, and has no list to add to")
    body: dict[str, Any] = {"type": model["type"]} if model.get("type") in ("function", "custom") else {}
    body |= {"name": tool.name} if "name" in model else {}
    body["description"] = tool.description
    key = _schema_key(parsed, replace(source, tools=source.tools[::-1]))
    schema: Any = dict(tool.input_schema)
    if isinstance(model.get(key), dict) and list(model[key]) == ["json"]:
        schema = {"json": schema}
    if not parsed.columns or key in parsed.columns or schema not in ({}, EMPTY_SCHEMA):
        body[key] = schema
    if way:
        body = ({"type": last.raw["type"]} if "type" in last.raw else {}) | {str(way[0]): body}
    siblings = value_at(parsed.document, entry[:-1])
    if isinstance(siblings, dict) and tool.name in siblings:
        raise Obstacle("the file lists its tools by name, and has one of that name")
    return Change((*entry[:-1], len(siblings) + number if isinstance(siblings, list) else tool.name), body)
