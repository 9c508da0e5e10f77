"""What my tools cost beyond their definitions, and what each host pays for them up front and for a search."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from toolsift.audit.repeats import Repeat, boilerplate_steps, repeat_steps
from toolsift.audit.scope import AuditScope
from toolsift.catalogue.source import Source
from toolsift.catalogue.tokens import estimate
from toolsift.catalogue.tool import Tool
from toolsift.hosts.host import Host
from toolsift.lint.cost import output_tokens
from toolsift.ranking.registration import Registrar
from toolsift.runtime.steps import Steps
from toolsift.text import javascript
from toolsift.text.english import first_sentence
from toolsift.text.wording import joined

_LISTED = {"nothing": "nothing", "names": "every name", "lines": "a list of the tools", "signatures": "signatures"}


class ServerCost(NamedTuple):
    """One of my sources' estimated tokens, with the drafts."""

    source: Source
    tools: Sequence[Tool]
    definitions: int
    instructions: int
    output_schemas: int
    repeats: Sequence[Repeat]
    boilerplate: Mapping[str, Sequence[Tool]]


class HostCost(NamedTuple):
    """What one host's model is sent of my tools. A host whose search can be off or on has one of these for each."""

    host: Host
    is_searching: bool
    up_front: int
    # None where it does not search, or where how many it sends is not known.
    per_search: int | None
    # What `up_front` is for, as a phrase.
    sends: str

    @property
    def title(self) -> str:
        is_optional = self.is_searching and self.host.has_optional_search
        return f"{self.host.title}, search on" if is_optional else self.host.title


@dataclass(frozen=True)
class Costs:
    """The estimates for my sources, and for the hosts."""

    servers: Sequence[ServerCost]
    hosts: Sequence[HostCost]

    @property
    def instructions(self) -> int:
        return sum(server.instructions for server in self.servers)

    @property
    def output_schemas(self) -> int:
        return sum(server.output_schemas for server in self.servers)

    @property
    def repeats(self) -> list[Repeat]:
        return sorted((each for server in self.servers for each in server.repeats), key=lambda each: -each.spare_tokens)


def server_cost_steps(scope: AuditScope) -> Steps[list[ServerCost]]:
    by_source: dict[str, list[Tool]] = {source.name: [] for source in scope.my_sources}
    for tool in map(scope.catalogue.tool, scope.my_slots):
        by_source[tool.source].append(tool)
    servers = []
    for source in scope.my_sources:
        tools = by_source[source.name]
        definitions = outputs = 0
        for tool in tools:
            definitions += tool.estimated_tokens
            outputs += output_tokens(tool)
            yield
        repeats = yield from repeat_steps(tools)
        boilerplate = yield from boilerplate_steps(tools)
        instructions = estimate(source.instructions)
        servers.append(ServerCost(source, tools, definitions, instructions, outputs, repeats, boilerplate))
    return servers


def cost_steps(scope: AuditScope) -> Steps[Costs]:
    servers = yield from server_cost_steps(scope)
    everything = sum(server.definitions for server in servers)
    hosts = []
    for host in scope.hosts:
        if not host.is_product:
            continue
        narrows = host.has_ranker or host.lists != "nothing"
        if not narrows or host.has_optional_search:
            sends = "every definition, at most" if host.search == "unknown" else "every definition"
            hosts.append(HostCost(host, False, everything, None, sends))
        if narrows:
            hosts.append((yield from _narrowed_cost_steps(host, servers)))
    return Costs(servers, hosts)


def _narrowed_cost_steps(host: Host, servers: Sequence[ServerCost]) -> Steps[HostCost]:
    """A search is taken to fill every place with one of my tools of average size."""
    registrar = Registrar(host.profile, [server.source for server in servers]) if host.has_ranker else None
    always_loaded = 0
    sizes = []
    names = lines = 0
    for tool in (tool for server in servers for tool in server.tools):
        registration = registrar.register(tool) if registrar else None
        if registration and registration.is_up_front:
            always_loaded += tool.estimated_tokens
        elif registration is None or registration.is_searched:
            sizes.append(tool.estimated_tokens)
            if host.lists != "nothing":
                names += estimate(f"{registration.registered_name if registration else tool.name},")
            if host.lists == "lines":
                lines += estimate(first_sentence(tool.description))
        yield
    listing = _listing_tokens(host, names, names + lines, sum(sizes))
    instructions = sum(_instruction_tokens(host, server.source) for server in servers)
    parts = {_LISTED[host.lists]: listing, "instructions": instructions, "tools that are always loaded": always_loaded}
    per_search = None
    if host.has_ranker:
        per_search = round(min(host.profile.top, len(sizes)) * sum(sizes) / max(len(sizes), 1))
    sends = joined(part for part, tokens in parts.items() if tokens) or "nothing"
    return HostCost(host, True, sum(parts.values()), per_search, sends)


def _listing_tokens(host: Host, names: int, lines: int, definitions: int) -> int:
    if host.lists == "signatures":
        return min(definitions, host.listing_tokens)
    if host.lists == "lines":
        return next((tokens for tokens in (lines, names) if tokens <= host.listing_tokens), 0)
    return names


def _instruction_tokens(host: Host, source: Source) -> int:
    """Counted only for a host that is known to pass them on."""
    limit = host.limit("instructions-cut")
    return estimate(javascript.cut(source.instructions, limit.most)) if limit else 0
