"""An input schema as the tree of inputs that a person reads it as."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from toolsift.catalogue.tool import Pointer, Schema
from toolsift.io.json_text import compact

_INDEX = re.compile(r"0|[1-9][0-9]{0,9}")
_COMBINERS = ("anyOf", "oneOf", "allOf")
_CONSTRAINTS = ("default", "const", "format", "pattern", "minimum", "maximum", "minLength", "maxLength")


def locate(root: Any, reference: str) -> tuple[Any, Pointer]:
    """What a local `$ref` points at, or None, and the way there. Nothing is ever fetched."""
    if reference != "#" and not reference.startswith("#/"):
        return None, ()
    value = root
    way: list[str | int] = []
    for escaped in reference.split("/")[1:]:
        step = unquote(escaped).replace("~1", "/").replace("~0", "~")
        if isinstance(value, dict) and step in value:
            value = value[step]
            way.append(step)
        elif isinstance(value, list) and _INDEX.fullmatch(step) and int(step) < len(value):
            value = value[int(step)]
            way.append(int(step))
        else:
            return None, ()
    return value, tuple(way)


def follow(root: Any, reference: str) -> Any:
    return locate(root, reference)[0]


@dataclass(frozen=True)
class Input:
    """One input. Its children are made on request, since references can multiply without end."""

    name: str
    required: bool
    _schema: Any
    _root: Schema
    _followed: frozenset[str] = frozenset()

    def _forms(self) -> tuple[list[Schema], list[str], frozenset[str]]:
        """The schema and all that it refers to or combines; what could not be followed; what was."""
        forms: list[Schema] = []
        notes, followed = [], set()
        waiting = [self._schema]
        for schema in waiting:
            if not isinstance(schema, dict):
                continue
            forms.append(schema)
            reference = schema.get("$ref")
            if isinstance(reference, str) and reference not in followed:
                followed.add(reference)
                if reference in self._followed:
                    notes.append(f"{reference.rpartition('/')[2]} again")
                elif (target := follow(self._root, reference)) is None:
                    notes.append(f"missing {reference}")
                else:
                    waiting.append(target)
            waiting += [part for key in _COMBINERS for part in _listed(schema.get(key))]
        return forms, notes, self._followed | followed

    @property
    def type(self) -> str:
        forms, notes, _ = self._forms()
        names = [_type_name(name, form) for form in forms for name in _listed(form.get("type"))]
        return " | ".join(dict.fromkeys(names + notes)) or "any"

    @property
    def description(self) -> str:
        texts = (form.get("description") for form in self._forms()[0])
        return next((text for text in texts if isinstance(text, str)), "")

    @property
    def constraints(self) -> list[str]:
        forms = self._forms()[0]
        found = [f"one of {', '.join(map(compact, _listed(form['enum'])))}" for form in forms if "enum" in form]
        return found + [f"{key} {compact(form[key])}" for form in forms for key in _CONSTRAINTS if key in form]

    def children(self) -> Iterator["Input"]:
        forms, _, followed = self._forms()
        for form in forms:
            if isinstance(properties := form.get("properties"), dict):
                required = _listed(form.get("required"))
                for name, schema in properties.items():
                    yield Input(name, name in required, schema, self._root, followed)
            if isinstance(items := form.get("items"), dict) and set(items) - {"type", "description"}:
                yield Input("each item", False, items, self._root, followed)


def inputs_of(schema: Schema) -> list[Input]:
    return list(Input("", False, schema, schema, frozenset("#")).children())


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def _type_name(name: object, form: Schema) -> str:
    item = form["items"].get("type") if isinstance(form.get("items"), dict) else None
    return f"{item}[]" if name == "array" and isinstance(item, str) else str(name)
