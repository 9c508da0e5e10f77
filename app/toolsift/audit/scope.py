"""What an audit is of: my tools, among their neighbours, on some hosts."""

from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass
from functools import cached_property

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.source import Source
from toolsift.hosts.host import Host
from toolsift.ranking.ranker import Ranker


@dataclass(frozen=True, eq=False)
class AuditScope:
    """The catalogue with its drafts, and the hosts. A project makes one for each audit."""

    catalogue: DraftedCatalogue
    neighbours: Set[str]
    hosts: Sequence[Host]
    # False where the author has named none, and the usual ones stand in.
    are_hosts_chosen: bool
    # Those of `hosts` on which the obvious searches are tried.
    searched_hosts: Sequence[Host]
    # For a host that has one. The first call for a host builds its index.
    ranker_on: Callable[[Host], Ranker]

    @cached_property
    def my_sources(self) -> list[Source]:
        return [source for source in self.catalogue.base.sources if source.name not in self.neighbours]

    @cached_property
    def my_slots(self) -> list[int]:
        """In catalogue order, less the tools that a draft removes."""
        removed = set(self.catalogue.removed)
        slots = (slot for source in self.my_sources for slot in self.catalogue.slots_of(source.name))
        return [slot for slot in slots if slot not in removed]

    @cached_property
    def host_ids(self) -> tuple[str, ...]:
        return tuple(host.id for host in self.hosts)

    def host(self, host_id: str) -> Host:
        return self.hosts[self.host_ids.index(host_id)]
