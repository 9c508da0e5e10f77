"""Finds the catalogue's tool behind a name that a host, another program or a model has spelled in its own way."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cached_property

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.suite.evaluation import matching, reference_to
from toolsift.text.wording import did_you_mean

_PREFIX = re.compile(r"\A(?:mcp(?:__|[_.:-])|(?:functions|default_api|tools)\.)")
# These surely end a server's name. One underscore or hyphen may as well be inside a tool's own.
_CLEAR_JOINT = re.compile(r"__|[./:]")
_ANY_JOINT = re.compile(r"__|[./:_-]")
# Hosts cut a name at about this length, and most then end it with a hash.
_SHORTEST_CUT_NAME = 60
_LONGEST_NAME = 300
_HASH = re.compile(r"_?[0-9a-f]{40}\Z|[_-][0-9a-f]{6,16}\Z")


def _folded(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def _words(name: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", name.casefold())) - {"mcp", "server", "tools"}


class ToolFinder:
    """Gives each tool as a case should name it. It fills the catalogue's caches, so a thread needs its own copy."""

    def __init__(self, catalogue: DraftedCatalogue) -> None:
        self._catalogue = catalogue
        self._known: dict[str, list[int]] = {}

    def is_tool(self, name: str) -> bool:
        return bool(self.slots(name))

    def references(self, name: str) -> list[str]:
        """One if the name is clear, none if it is unknown, and several if it is ambiguous."""
        return [reference_to(self._catalogue, slot) for slot in self.slots(name)]

    def references_like(self, pattern: str) -> list[str]:
        """For a pattern with wildcards, which may start with the server."""
        own = pattern.rpartition("__")[2]
        slots = (slot for slot in range(len(self._catalogue.base)) if fnmatchcase(self._catalogue.key(slot).name, own))
        return [reference_to(self._catalogue, slot) for slot in slots]

    def nearest_hint(self, name: str) -> str:
        """A question that follows a sentence, or nothing if no tool's name is near."""
        return did_you_mean(name, self._catalogue.base.slots_by_name)

    def slots(self, name: str) -> list[int]:
        if name not in self._known:
            self._known[name] = self._find(name) if len(name) <= _LONGEST_NAME else []
        return self._known[name]

    def foreign_names(self, names: Iterable[str]) -> set[str]:
        """Of one log's names, those of another server that only has a tool of the same name as one in the catalogue."""
        guessed = {name: self.guessed_server(name) for name in names if self.is_tool(name)}
        named_sources = {
            self._source(self.slots(name)[0]) for name in guessed if self._server(name) and not guessed[name]
        }
        return {name for name in guessed if guessed[name] and self._source(self.slots(name)[0]) in named_sources}

    def guessed_server(self, name: str) -> str:
        """The server in a known name, if that is not what the catalogue calls the tool's source."""
        server = self._server(name)
        return "" if any(self._is_called(slot, server) for slot in self.slots(name)) else server

    def _server(self, name: str) -> str:
        own = {_folded(self._catalogue.key(slot).name) for slot in self.slots(name)}
        if _folded(_PREFIX.sub("", name)) in own:
            return ""
        return next((server for server, rest in _divisions(name) if _folded(rest) in own), "")

    def _find(self, name: str) -> list[int]:
        bare = _PREFIX.sub("", name)
        if slots := matching(self._catalogue, name) or matching(self._catalogue, bare):
            return slots
        # Not for a name that is known to hold a server, or a server "list" with a tool "mail" would pass for list_mail.
        if not name.startswith("mcp__") and (slots := self._by_folded_name.get(_folded(bare), [])):
            return slots
        for server, rest in _divisions(name):
            candidates = matching(self._catalogue, rest) or self._by_folded_name.get(_folded(rest), [])
            if slots := self._of_server(candidates, server, is_sure=_is_clearly_divided(name, server)):
                return slots
        return self._find_cut(name)

    def _of_server(self, slots: list[int], server: str, *, is_sure: bool) -> list[int]:
        """A source is often named after its file, so a server of no known name may be any of them."""
        if own := [slot for slot in slots if self._is_called(slot, server)]:
            return own
        is_another_source = _folded(server) in map(_folded, (source.name for source in self._catalogue.base.sources))
        return slots if is_sure and not is_another_source else []

    def _find_cut(self, name: str) -> list[int]:
        if len(name) < _SHORTEST_CUT_NAME:
            return []
        for server, rest in _divisions(_HASH.sub("", name)):
            if start := _folded(rest):
                cut = [slot for key, slots in self._by_folded_name.items() if key.startswith(start) for slot in slots]
                if slots := self._of_server(cut, server, is_sure=_is_clearly_divided(name, server)):
                    return slots
        return []

    def _source(self, slot: int) -> str:
        return self._catalogue.key(slot).source

    def _is_called(self, slot: int, server: str) -> bool:
        source = self._source(slot)
        if _folded(source) == _folded(server):
            return True
        # As in claude_ai_Gmail for gmail, or github for github-mcp-server.
        words = _words(source)
        return bool(words) and (words == _words(server) or re.split(r"[\W_]+", server.casefold())[-1:] == [*words])

    @cached_property
    def _by_folded_name(self) -> dict[str, list[int]]:
        slots = defaultdict(list)
        for slot in range(self._catalogue.slot_count):
            if folded := _folded(self._catalogue.key(slot).name):
                slots[folded].append(slot)
        return dict(slots)


def _divisions(name: str) -> Iterator[tuple[str, str]]:
    """Each way to read the name as a server and a tool, the longest tool first."""
    bare = _PREFIX.sub("", name)
    for joint in (_CLEAR_JOINT if "__" in bare else _ANY_JOINT).finditer(bare):
        yield bare[: joint.start()], bare[joint.end() :]


def _is_clearly_divided(name: str, server: str) -> bool:
    bare = _PREFIX.sub("", name)
    return name.startswith("mcp_") or _CLEAR_JOINT.match(bare, len(server)) is not None
