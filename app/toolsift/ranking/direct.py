"""Searches that ask for tools by name, and are not scored. A profile's `names.direct` lists the forms that it has."""

import json
import re
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from toolsift.ranking.ordering import TieOrder
from toolsift.ranking.profile import DirectFormName, Profile
from toolsift.ranking.registry import NameIndex, Registry
from toolsift.text import javascript

_SELECT = re.compile(r"select:([^\n\r\u2028\u2029]+)", re.IGNORECASE | re.ASCII)
_MOST_SELECTED = 64
_IDENTIFIER = re.compile(r"[A-Za-z_$][A-Za-z0-9_$]*")
_SEGMENT = re.compile(r'\.([\w$]+)|\["([^"]*)"\]')


class DirectMatch(NamedTuple):
    """The tools that a search names, in the order that the host returns them. No other tool is returned."""

    form: DirectFormName
    slots: list[int]
    # The names that a `select:` asks for and no tool has.
    unknown_names: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return {"select": "select", "full-name": "full name", "prefix": "name prefix", "path": "exact path"}[self.form]


def could_be_written_on(profile: Profile, search: str) -> bool:
    """A model writes `select:` only where its host has told it of that form."""
    return "select" in profile.names.direct or not _SELECT.fullmatch(search)


class DirectSearch:
    """Tries each of a profile's direct forms in turn. A Ranker makes one."""

    def __init__(self, registry: Registry, profile: Profile, tie_order: TieOrder) -> None:
        self._registry = registry
        self._tie_order = tie_order
        self._forms = profile.names.direct
        # What every registered name starts with.
        self._prefix = profile.registered_name.partition("{")[0].lower()

    @cached_property
    def _registered(self) -> NameIndex:
        return NameIndex(self._registry)

    def match(self, search: str) -> DirectMatch | None:
        finders: dict[DirectFormName, Callable[[str], DirectMatch | None]] = {
            "select": self._selected,
            "full-name": self._by_full_name,
            "prefix": self._by_prefix,
            "path": self._by_path,
        }
        return next(filter(None, (finders[form](search) for form in self._forms)), None)

    def _selected(self, search: str) -> DirectMatch | None:
        match = _SELECT.fullmatch(search)
        if not match:
            return None
        own_names = NameIndex(self._registry, "name")
        methods = NameIndex(self._registry, "method")
        slots = []
        unknown = []
        for name in map(javascript.trim, match[1].split(",")[:_MOST_SELECTED]):
            found = self._registered.spelled_as(name) or {*own_names.spelled_as(name), *methods.spelled_as(name)}
            slots += self._tie_order.sorted(list(found))
            if name and not found:
                unknown.append(name)
        return DirectMatch("select", list(dict.fromkeys(slots)), tuple(unknown))

    def _by_full_name(self, search: str) -> DirectMatch | None:
        name = javascript.trim(search)
        slots = self._registered.spelled_as(name) or self._registered.equal_to(name.lower())
        if not slots:
            return None
        deferred_first = sorted(self._tie_order.sorted(slots), key=lambda slot: self._registry[slot].is_up_front)
        return DirectMatch("full-name", deferred_first[:1])

    def _by_prefix(self, search: str) -> DirectMatch | None:
        prefix = javascript.trim(search).lower()
        if not prefix.startswith(self._prefix) or prefix == self._prefix:
            return None
        up_front = self._registry.up_front
        slots = [slot for slot in self._registered.starting_with(prefix) if slot not in up_front]
        return DirectMatch("prefix", self._tie_order.sorted(slots)) if slots else None

    def _by_path(self, search: str) -> DirectMatch | None:
        """A path, with or without `tools.` before it, or the JavaScript that calls it."""
        text = javascript.trim(search)
        paths = NameIndex(self._registry, "path")
        slots = paths.spelled_as(text.removeprefix("tools."))
        if not slots and text.startswith("tools"):
            segments = [plain or quoted for plain, quoted in _SEGMENT.findall(text)]
            if text == _call_expression(segments):
                slots = paths.spelled_as(".".join(segments))
        return DirectMatch("path", slots) if slots else None


def _call_expression(segments: list[str]) -> str:
    steps = (f".{each}" if _IDENTIFIER.fullmatch(each) else f"[{json.dumps(each)}]" for each in segments)
    return "tools" + "".join(steps)
