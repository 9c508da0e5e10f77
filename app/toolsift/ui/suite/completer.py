"""Completes the names of tools as an author types them."""

import re
from collections.abc import Iterable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCompleter, QLineEdit, QWidget

from toolsift.catalogue.drafts import DraftedCatalogue


def tool_names(catalogue: DraftedCatalogue) -> list[str]:
    """Each tool as a case names it: with its source, if another tool has the same name."""
    base = catalogue.base
    names = []
    for tool in base:
        is_unique = len(base.slots_by_name[tool.name]) == 1
        names.append(tool.name if is_unique else f"{tool.source}/{tool.name}")
    return names + [catalogue.tool(slot).name for slot in catalogue.added]


class ListCompleter(QCompleter):
    """Completes the last of several names in a line."""

    def __init__(self, names: Iterable[str], parent: QWidget) -> None:
        self._names = dict.fromkeys(names)
        super().__init__(list(self._names), parent)
        self.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.setFilterMode(Qt.MatchFlag.MatchContains)
        self._earlier_names = ""

    def splitPath(self, path: str) -> list[str]:
        last = re.split(r"[,;>]", path)[-1].lstrip()
        self._earlier_names = path[: len(path) - len(last)]
        # A list that stayed open over a whole name would swallow the next click. No name has a line break.
        return ["\n" if last in self._names else last]

    def pathFromIndex(self, index: Any) -> str:
        return self._earlier_names + super().pathFromIndex(index)


def add_completer(line: QLineEdit, names: Iterable[str]) -> None:
    line.setCompleter(ListCompleter(names, line))
