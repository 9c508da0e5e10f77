"""From a draft to the values that must change in an API specification."""

from collections.abc import Iterator
from typing import Any

from toolsift.catalogue.drafts import Draft
from toolsift.catalogue.edits import edit_for
from toolsift.catalogue.inputs import locate
from toolsift.catalogue.tool import Pointer
from toolsift.io.json_text import compact
from toolsift.shipping.changes import GONE, Change, Obstacle, value_at

_Place = tuple[dict[str, Any], Pointer]


def operation_changes(document: Any, draft: Draft) -> Iterator[Change]:
    old, edit = draft.original, edit_for(draft)
    if old is None:
        raise Obstacle("a new operation needs a path and a method, which a tool does not have")
    if draft.removed:
        yield Change(old.origin, GONE)
        return
    if edit.input_schema is not None:
        raise Obstacle("a whole schema does not say which inputs go in the path, the query or the body")
    if edit.name is not None:
        yield Change((*old.origin, "operationId"), edit.name)
    if edit.description is not None:
        from_summary = old.description and old.description != old.raw.get("description")
        yield Change((*old.origin, "summary" if from_summary else "description"), edit.description)
    for name, text in (edit.parameters or {}).items():
        places = list(_input(document, old.origin, name))
        if not places:
            raise Obstacle(f"its input {name} is not stated in one place")
        # The first description on the way is the one that is read.
        owner, pointer = next((place for place in places if place[0].get("description")), None) or next(
            (place for place in places if "$ref" not in place[0]), places[0]
        )
        _refuse_if_shared(document, pointer, name)
        if text or "description" in owner:
            yield Change((*pointer, "description"), text or GONE)


def _refuse_if_shared(document: Any, pointer: Pointer, name: str) -> None:
    """Responses count too, which reading the tools back would not show."""
    text = compact(document)
    for length in range(2, len(pointer) + 1):
        reference = "/".join(["#", *(str(step).replace("~", "~0").replace("/", "~1") for step in pointer[:length])])
        if text.count(f'"$ref":{compact(reference)}') > 1:
            raise Obstacle(f"its input {name} is in {reference}, which other places share through $ref")


def _chain(document: Any, pointer: Pointer) -> list[_Place]:
    """An object, and those that its `$ref` leads through."""
    chain: list[_Place] = []
    try:
        value = value_at(document, pointer)
    except (LookupError, TypeError):
        return []
    while isinstance(value, dict) and all(pointer != seen for _, seen in chain):
        chain.append((value, pointer))
        value, pointer = locate(document, str(value.get("$ref")))
    return chain


def _schema(document: Any, place: _Place) -> list[_Place]:
    owner, pointer = place
    if isinstance(content := owner.get("content"), dict) and content:
        pointer = (*pointer, "content", min(content, key=lambda media: "json" not in media))
    return _chain(document, (*pointer, "schema"))


def _input(document: Any, operation: Pointer, name: str) -> list[_Place]:
    """The objects that may describe an input, in the order that they win."""
    bodies = [_chain(document, (*operation, "requestBody"))]
    for owner in (operation, operation[:-1]):
        for at in range(len(value_at(document, owner).get("parameters") or ())):
            if not (chain := _chain(document, (*owner, "parameters", at))):
                continue
            parameter = chain[-1][0]
            if parameter.get("in") == "body":
                bodies.append(chain)
            elif name in (parameter.get("name"), f"{parameter.get('name')}_{parameter.get('in')}"):
                return chain + _schema(document, chain[-1])
    for body in filter(None, bodies):
        schema = _schema(document, body[-1])
        waiting = schema[-1:]
        for part, pointer in waiting:
            if found := _chain(document, (*pointer, "properties", name)):
                return found
            for at in range(len(part.get("allOf") or ())):
                waiting += [each for each in _chain(document, (*pointer, "allOf", at))[-1:] if each not in waiting]
        if name == "body":
            return body + schema
    return []
