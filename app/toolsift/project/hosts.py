"""The hosts that a project can rank as, and which one it does."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from toolsift.ranking.overrides import Overrides, nested, overridden, tunables_of
from toolsift.ranking.profile import Profile
from toolsift.ranking.profile_files import (
    DEFAULT_PROFILE,
    builtin_ids,
    builtin_profiles,
    is_builtin,
    load_profile,
    merged,
    profile_text,
    settings_of_copy,
)
from toolsift.ranking.semantic.availability import is_ready


@dataclass(frozen=True)
class Hosts:
    """A value that never changes. All of it but `library` is saved with the project."""

    chosen: Profile = field(default_factory=lambda: load_profile(DEFAULT_PROFILE))
    # The what-if settings that differ from the chosen host's own.
    overrides: Overrides = field(default_factory=dict)
    # The project's own profiles, so that a colleague has them too.
    own: tuple[Profile, ...] = ()
    # The user's profiles from elsewhere, which are only on offer.
    library: tuple[Profile, ...] = ()

    @cached_property
    def by_name(self) -> dict[str, Profile]:
        """Every host on offer."""
        return _by_name([*builtin_profiles(), *self.library, *self.own, self.chosen])

    @property
    def name(self) -> str:
        return _name_of(self.chosen)

    @cached_property
    def overridden(self) -> Profile:
        return overridden(self.chosen, self.overrides)

    def ready(self) -> dict[str, Profile]:
        """Those that can rank without a download."""
        return {name: host for name, host in self.by_name.items() if is_ready(host)}

    def describe_overrides(self) -> list[str]:
        tunables = (each for each in tunables_of(self.chosen) if each.path in self.overrides)
        return [each.describe(self.overrides[each.path]) for each in tunables]

    def others_to_report(self) -> list[Profile]:
        """The hosts that a report judges on besides the chosen one, the same on every machine."""
        hosts = _by_name([*builtin_profiles(), *self.own])
        return [host for name, host in hosts.items() if name != self.name and not host.meaning]

    def own_called(self, profile_id: str) -> Profile | None:
        """One of the project's own profiles. It never hides a built-in one."""
        if profile_id in builtin_ids():
            return None
        return next((each for each in (*self.own, self.chosen) if each.id == profile_id), None)

    def profile_text(self) -> str:
        """A profile file that ranks as the chosen host does with its overrides."""
        return profile_text(merged(settings_of_copy(self.chosen), nested(self.overrides)))

    def with_chosen(self, host: Profile, overrides: Overrides | None = None) -> "Hosts":
        usual = {tunable.path: tunable.value for tunable in tunables_of(host)}
        changed = {path: value for path, value in (overrides or {}).items() if usual.get(path, value) != value}
        hosts = self
        # A host that was saved whole in place of its id must stay on offer.
        if not is_builtin(self.chosen) and self.chosen not in (*self.own, *self.library):
            hosts = self.with_own(self.chosen)
        return replace(hosts, chosen=host, overrides=changed)

    def with_own(self, host: Profile) -> "Hosts":
        return replace(self, own=tuple({each.id: each for each in (*self.own, host)}.values()))


def _name_of(host: Profile) -> str:
    return f"{host.id} (yours)" if host.id in builtin_ids() and not is_builtin(host) else host.id


def _by_name(hosts: Iterable[Profile]) -> dict[str, Profile]:
    named = {_name_of(host): host for host in hosts}
    # Those that need a model go last, so that arrowing through the list never stops at a download.
    return dict(sorted(named.items(), key=lambda pair: bool(pair[1].meaning)))
