"""An input schema as the tree of inputs that a person reads it as."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from toolsift.catalogue.schema import follow as follow
from toolsift.catalogue.schema import forms_of, properties_of, reference_of
from toolsift.catalogue.tool import Schema
from toolsift.io.json_text import compact

_CONSTRAINTS = ("default", "const", "format", "pattern", "minimum", "maximum", "minLength", "maxLength")


@dataclass(frozen=True)
class Input:
    """One input of a tool, as a person reads it. Its children are made on request, since references can recurse."""

    name: str
    required: bool
    _schema: Any
    _root: Schema
    # The references that led here, which are not followed again.
    _outer_references: frozenset[str] = frozenset()

    @cached_property
    def _forms(self) -> list[Schema]:
        return forms_of(self._schema, self._root, not_followed=self._outer_references, most=sys.maxsize)

    @property
    def _references(self) -> list[str]:
        return [reference for reference in map(reference_of, self._forms) if reference is not None]

    @property
    def type(self) -> str:
        names = [_type_name(name, form) for form in self._forms for name in _one_or_many(form.get("type"))]
        for reference in self._references:
            if reference in self._outer_references:
                names.append(f"{reference.rpartition('/')[2]} again")
            elif follow(self._root, reference) is None:
                names.append(f"missing {reference}")
        return " | ".join(dict.fromkeys(names)) or "any"

    @property
    def description(self) -> str:
        texts = (form.get("description") for form in self._forms)
        return next((text for text in texts if isinstance(text, str)), "")

    @property
    def constraints(self) -> list[str]:
        enums = [_one_or_many(form["enum"]) for form in self._forms if "enum" in form]
        choices = [f"one of {', '.join(map(compact, values))}" for values in enums]
        others = [f"{key} {compact(form[key])}" for form in self._forms for key in _CONSTRAINTS if key in form]
        return choices + others

    def children(self) -> Iterator["Input"]:
        references = self._outer_references.union(self._references)
        for form in self._forms:
            required = _one_or_many(form.get("required"))
            for name, schema in properties_of(form).items():
                yield Input(name, name in required, schema, self._root, references)
            items = form.get("items")
            if isinstance(items, dict) and set(items) - {"type", "description"}:
                yield Input("each item", False, items, self._root, references)


def inputs_of(schema: Schema) -> list[Input]:
    return list(Input("", False, schema, schema, frozenset({"#"})).children())


def _one_or_many(value: Any) -> list[Any]:
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def _type_name(name: object, form: Schema) -> str:
    items = form.get("items")
    item_type = items.get("type") if isinstance(items, dict) else None
    return f"{item_type}[]" if name == "array" and isinstance(item_type, str) else str(name)
