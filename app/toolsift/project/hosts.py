"""The hosts that a project has on offer, and the one that is being looked at."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from toolsift.hosts.host import GROUPS, Host
from toolsift.hosts.registry import RESERVED_IDS, builtin_hosts, default_host, host_of
from toolsift.ranking.overrides import Overrides, nested, overridden, tunables_of
from toolsift.ranking.profile import Profile
from toolsift.ranking.profile_files import merged, profile_text, settings_of_copy
from toolsift.ranking.semantic.availability import is_ready


@dataclass(frozen=True)
class Hosts:
    """A value that never changes. All of it but `library` is saved with the project.

    Which hosts the project ships to is work that can be undone, so that is in `Contents`.
    """

    viewed: Host = field(default_factory=default_host)
    # The what-if settings that differ from the viewed host's own.
    overrides: Overrides = field(default_factory=dict)
    # The project's own profiles, so that a colleague has them too.
    own: tuple[Profile, ...] = ()
    # The user's profiles from elsewhere, which are only on offer.
    library: tuple[Profile, ...] = ()

    @cached_property
    def by_id(self) -> dict[str, Host]:
        """Every host on offer, group by group."""
        hosts = [*builtin_hosts().values(), *map(host_of, (*self.library, *self.own)), self.viewed]
        return {host.id: host for host in sorted(hosts, key=lambda host: list(GROUPS).index(host.group))}

    @cached_property
    def overridden(self) -> Profile:
        """How the viewed host ranks, with the what-if settings. It must have a ranker."""
        return overridden(self.viewed.profile, self.overrides)

    def profile_of(self, host: Host) -> Profile | None:
        """What a host ranks by in this project: what-if settings count for the viewed one."""
        if not host.has_ranker:
            return None
        return self.overridden if host.id == self.viewed.id else host.profile

    def describe_overrides(self) -> list[str]:
        if not self.overrides:
            return []
        tunables = (each for each in tunables_of(self.viewed.profile) if each.path in self.overrides)
        return [each.describe(self.overrides[each.path]) for each in tunables]

    def called(self, name: str) -> Host | None:
        """The host that a flag or a project file means by this name."""
        if name not in RESERVED_IDS:
            for profile in (*self.own, self.viewed.own_profile):
                if profile and profile.id == name:
                    return host_of(profile)
        return self.by_id.get(name)

    def profile_text(self) -> str:
        """A profile file that ranks as the viewed host does with its overrides."""
        return profile_text(merged(settings_of_copy(self.viewed.profile), nested(self.overrides)))

    def with_viewed(self, host: Host, overrides: Overrides | None = None) -> "Hosts":
        changed = {}
        if overrides:
            usual = {tunable.path: tunable.value for tunable in tunables_of(host.profile)}
            changed = {path: value for path, value in overrides.items() if usual.get(path, value) != value}
        hosts = self
        # A host that was saved whole in place of its id must stay on offer.
        if self.viewed.own_profile not in (*self.own, *self.library):
            hosts = self.with_own([self.viewed])
        return replace(hosts, viewed=host, overrides=changed)

    def with_own(self, hosts: Iterable[Host]) -> "Hosts":
        """With the profiles of any of these that are not built in."""
        profiles = (*self.own, *(host.own_profile for host in hosts if host.own_profile))
        return replace(self, own=tuple({each.id: each for each in profiles}.values()))


def is_ready_to_rank(host: Host) -> bool:
    """Whether it has a ranker that needs no download."""
    return host.has_ranker and is_ready(host.profile)
