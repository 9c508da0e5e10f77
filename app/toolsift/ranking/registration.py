"""How a host registers tools: the names and texts that it keeps for each, and what it does when names clash."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from toolsift.catalogue.source import Source
from toolsift.catalogue.tool import Tool
from toolsift.ranking.cleaning import CLEANERS, SPELLINGS, NameClaims, Spelling
from toolsift.ranking.drop_rules import DROP_RULES
from toolsift.ranking.profile import LoadingRules, Profile
from toolsift.text import javascript

_ALWAYS_LOAD_KEY = "anthropic/alwaysLoad"
_HASH_DIGITS = 8
# No number that tells clashing names apart, with its hyphen, is longer.
_LONGEST_SUFFIX = 8


class Registration(NamedTuple):
    """One tool as a host holds it after loading."""

    # The tool's own name, cleaned as its description is.
    name: str
    # The server's part and the tool's part of the registered name.
    server: str
    method: str
    registered_name: str
    # What identifies it in the host's search, which for most is the registered name.
    path: str
    description: str
    search_hint: str = ""
    is_name_shortened: bool = False
    is_description_cut: bool = False
    is_up_front: bool = False
    # A clause, if the host does not load it.
    why_dropped: str = ""

    @property
    def is_searched(self) -> bool:
        return not (self.is_up_front or self.why_dropped)


def _filled(template: str, source: str, name: str) -> str:
    return name.join(_around_name(template, source))


@lru_cache(256)
def _around_name(template: str, source: str) -> list[str]:
    return [piece.replace("{source}", source) for piece in template.split("{name}")]


def readable_start(description: str, rules: LoadingRules) -> str:
    """The part of a description, as its author wrote it, that comes before the host's cut."""
    return javascript.cut(description, rules.longest_description) if rules.longest_description else description


class Registrar:
    """Registers the tools of some sources, as one profile says."""

    def __init__(self, profile: Profile, sources: Sequence[Source]) -> None:
        self._profile = profile
        self._rules = rules = profile.loading
        self._template = profile.registered_name
        default_spelling = Spelling(str, str) if self._template == "{name}" else SPELLINGS["underscores"]
        self._spelling = SPELLINGS[rules.spelling] if rules.spelling else default_spelling
        self._clean = CLEANERS[rules.cleaning]
        self._drop_rules = [DROP_RULES[name] for name in rules.drops]
        self._changes_nothing = self._template == "{name}" and rules == LoadingRules()
        self._servers = self._server_names(sources)
        self._namespaces = set(self._servers.values())
        self._server_lengths = sorted(set(map(len, self._namespaces)), reverse=True)
        self._always_loaded = {source.name for source in sources if source.always_load}

    def _server_names(self, sources: Sequence[Source]) -> dict[str, str]:
        longest = self._rules.longest_server
        names = {}
        claims = NameClaims("-")
        for source in sources:
            name = self._spelling.server(source.name)[:longest]
            if self._rules.clashes == "number":
                name = claims.claim(name, longest, str.lower)
            names[source.name] = name
        return names

    def register(self, tool: Tool) -> Registration:
        """As if no other tool had its name."""
        if self._changes_nothing:
            name = tool.name
            return Registration(name, tool.source, name, name, name, tool.description, tool.search_hint)
        rules = self._rules
        name = self._clean(tool.name) if rules.cleans_names else tool.name
        server = self._servers[tool.source]
        method = self._spelling.tool(name)
        whole_name = _filled(self._template, server, method)
        is_long = len(whole_name) > (self._profile.longest_name or len(whole_name))
        registered_name = whole_name
        if is_long and rules.long_names == "cut":
            method = method[: self._room_for_method(server)]
            registered_name = _filled(self._template, server, method)
        elif is_long and rules.long_names == "hash":
            registered_name = self._hashed(whole_name)
        if rules.longest_namespace:
            server, method = self._redivided(server, method)
        description, is_cut = self._description(tool)
        why_dropped = self._why_dropped(tool, whole_name, is_long=is_long)
        return Registration(
            name,
            server,
            method,
            registered_name,
            _filled(rules.path, server, method) if rules.path else registered_name,
            description,
            self._search_hint(tool),
            registered_name != whole_name,
            is_cut,
            rules.always_load and not why_dropped and self._is_always_loaded(tool),
            why_dropped,
        )

    def _room_for_method(self, server: str) -> int | None:
        longest = self._profile.longest_name
        return longest and max(longest - len(_filled(self._template, server, "")), 1)

    def _hashed(self, name: str) -> str:
        digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:_HASH_DIGITS]
        kept = max((self._profile.longest_name or 0) - _HASH_DIGITS - 1, 0)
        return f"{name[:kept]}_{digest}"

    def _redivided(self, server: str, method: str) -> tuple[str, str]:
        """The host knows only the joined name, and takes the longest server's name that starts it."""
        joined = f"{server}_{method}"
        end = next(at for at in self._server_lengths if joined[at : at + 1] == "_" and joined[:at] in self._namespaces)
        return joined[:end], joined[end + 1 :]

    def _description(self, tool: Tool) -> tuple[str, bool]:
        """The text, and whether it was cut."""
        rules = self._rules
        text = tool.description
        if not text and rules.missing_description:
            text = _filled(rules.missing_description, tool.source, tool.name)
        text = self._clean(text)
        longest = rules.longest_description
        if longest and javascript.length(text) > longest:
            return javascript.cut(text, longest) + rules.cut_marker, True
        return text, False

    def _search_hint(self, tool: Tool) -> str:
        if not tool.search_hint:
            return ""
        hint = javascript.trim(javascript.SPACES.sub(" ", self._clean(tool.search_hint)))
        return readable_start(hint, self._rules)

    def _why_dropped(self, tool: Tool, whole_name: str, *, is_long: bool) -> str:
        if is_long and self._rules.long_names == "drop":
            limit = self._profile.longest_name
            return f"its registered name would have {len(whole_name):,} characters, and the limit is {limit}"
        for rule in self._drop_rules:
            if why := rule(tool):
                return why
        return ""

    def _is_always_loaded(self, tool: Tool) -> bool:
        asked = (tool.meta or {}).get(_ALWAYS_LOAD_KEY)
        return asked if isinstance(asked, bool) else tool.source in self._always_loaded

    def family(self, registration: Registration) -> str:
        """A key that two tools share if one can affect the other's name, even through a third."""
        if self._rules.clashes != "number":
            return registration.path
        longest = self._profile.longest_name
        stem = registration.registered_name[: longest and max(longest - _LONGEST_SUFFIX, 0)]
        return stem.lower().rstrip("-0123456789")

    def settle(self, family: dict[int, Registration]) -> dict[int, Registration]:
        """One family's registrations, given by slot in catalogue order, once their clashes are settled."""
        if len(family) < 2:
            return family
        if self._rules.clashes == "number":
            return self._numbered(family)
        slots = list(family)
        winner, clause = {
            "first": (slots[0], "an earlier tool is also registered as {}"),
            "last": (slots[-1], "a later tool is also registered as {}, and replaces it"),
            "error": (None, "another tool of its server is also registered as {}, which this host takes for an error"),
        }[self._rules.clashes]
        return {
            slot: each if slot == winner else _dropped(each, clause.format(each.registered_name))
            for slot, each in family.items()
        }

    def _numbered(self, family: dict[int, Registration]) -> dict[int, Registration]:
        uses = Counter((each.server, each.name) for each in family.values())
        order = {
            slot: (javascript.collation_key(each.server), javascript.collation_key(each.name))
            for slot, each in family.items()
        }
        claims = NameClaims("-")
        settled = {}
        for slot in sorted(family, key=order.__getitem__):
            each = family[slot]
            if uses[each.server, each.name] > 1:
                settled[slot] = _dropped(each, "another tool of its server has the same name, so both are left out")
            else:
                settled[slot] = self._with_free_name(each, claims)
        return settled

    def _with_free_name(self, registration: Registration, claims: NameClaims) -> Registration:
        server = registration.server

        def key(method: str) -> str:
            return _filled(self._template, server, method).lower()

        method = claims.claim(registration.method, self._room_for_method(server), key)
        if method == registration.method:
            return registration
        return registration._replace(
            method=method,
            registered_name=_filled(self._template, server, method),
            path=_filled(self._rules.path or self._template, server, method),
        )


def _dropped(registration: Registration, why: str) -> Registration:
    return registration._replace(why_dropped=why, is_up_front=False)
