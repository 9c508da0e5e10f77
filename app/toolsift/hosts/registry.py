"""The built-in hosts, and the host that a user's profile makes."""

import tomllib
from functools import cache

from toolsift.hosts.host import Host, Limit
from toolsift.io.resources import resource
from toolsift.ranking.profile import Profile
from toolsift.ranking.profile_files import DEFAULT_PROFILE, is_builtin

SPECIFICATION = "mcp"
# The built-in profiles of 0.1.0. Under any other id, a project's own profile comes before a built-in host.
RESERVED_IDS = frozenset(
    "anthropic codex fastmcp hermes hermes-gated hybrid okapi pydantic-ai semantic sift tinyagents "  # noqa: SIM905
    "verb-gate verb-gate-strict".split()
)


@cache
def builtin_hosts() -> dict[str, Host]:
    hosts = {}
    for host_id, table in tomllib.loads(resource("hosts.toml").read_text(encoding="utf-8")).items():
        limits = tuple(Limit(host_id, **limit) for limit in table.pop("limits", ()))
        hosts[host_id] = Host(host_id, limits=limits, **table)
    return hosts


def default_host() -> Host:
    return builtin_hosts()[DEFAULT_PROFILE]


def may_gate_by_verb(host_id: str) -> bool:
    """True too of a user's profile, which is not known by its id alone."""
    host = builtin_hosts().get(host_id)
    return host is None or (host.has_ranker and host.profile.verbs is not None)


def host_of(profile: Profile) -> Host:
    """A user's profile that has a built-in host's id is told apart from that host."""
    if is_builtin(profile):
        return builtin_hosts()[profile.id]
    suffix = " (yours)" if profile.id in builtin_hosts() else ""
    return Host(
        id=profile.id + suffix,
        title=(profile.title or profile.id) + suffix,
        group="yours",
        summary=profile.summary or "A profile of your own.",
        own_profile=profile,
    )
