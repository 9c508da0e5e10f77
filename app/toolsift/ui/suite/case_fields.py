"""A case's fields as the text that an author types."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.errors import ReadError
from toolsift.io.json_text import parse_json, pretty
from toolsift.io.validation import validated
from toolsift.suite.case import Case

_LISTS = ("expected", "any_of", "never", "core", "tags")
_SEPARATOR = re.compile(r"[,;\n]")


def text_of(case: Case, field: str) -> str:
    value = getattr(case, field)
    if field in _LISTS:
        return ", ".join(value)
    if field == "outranks":
        return ", ".join(map(" > ".join, value))
    if field == "results":
        return pretty(value) if value else ""
    return "\n".join(value) if field == "queries" else str(value or "")


def with_texts(case: Case, texts: Mapping[str, str]) -> Case:
    changed = {field: _value(field, text.strip()) for field, text in texts.items() if text != text_of(case, field)}
    result = validated(Case, case.model_dump() | changed)
    if not (result.prompt.strip() and result.id):
        raise ReadError("A case needs a prompt and an id.")
    return result


def _value(field: str, text: str) -> Any:
    items = [item.strip() for item in _SEPARATOR.split(text) if item.strip()]
    if field == "outranks":
        if any(item.count(">") != 1 for item in items):
            raise ReadError("Write each pair as winner > loser.")
        return [[name.strip() for name in item.split(">")] for item in items]
    if field == "queries":
        return [line.strip() for line in text.split("\n") if line.strip()]
    if field == "results":
        return parse_json(text or "{}")
    return items if field in _LISTS else (text or None) if field == "top" else text


def tool_names(catalogue: DraftedCatalogue) -> list[str]:
    base = catalogue.base
    names = [each.name if len(base.slots_by_name[each.name]) == 1 else f"{each.source}/{each.name}" for each in base]
    return names + [catalogue.tool(slot).name for slot in catalogue.added]


class ListCompleter(QCompleter):
    """Completes the last of several names in a line."""

    def __init__(self, names: Iterable[str], parent: QWidget) -> None:
        super().__init__(list(names), parent)
        self.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.setFilterMode(Qt.MatchFlag.MatchContains)
        self._earlier = ""

    def splitPath(self, path: str) -> list[str]:
        last = re.split(r"[,;>]", path)[-1].lstrip()
        self._earlier = path[: len(path) - len(last)]
        return [last]

    def pathFromIndex(self, index: Any) -> str:
        return self._earlier + super().pathFromIndex(index)


def completing(line: QLineEdit, names: Iterable[str]) -> QLineEdit:
    line.setCompleter(ListCompleter(names, line))
    return line
