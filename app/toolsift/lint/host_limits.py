"""What the rules about hosts' limits share: their type, finding the limits of a kind, and reporting a broken one."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from toolsift.catalogue.tool import Tool
from toolsift.hosts.host import Limit
from toolsift.hosts.registry import builtin_hosts
from toolsift.lint.rule import Fix, Rule, Severity, Violation


@dataclass(frozen=True, eq=False)
class HostRule(Rule):
    """Looks at one tool, for the hosts with these ids. It gives a violation for each place and host."""

    check: Callable[[Tool, Sequence[str]], Iterable[Violation]]


def violation_of(
    limit: Limit, fact: str, path: str, *, span: tuple[int, int] | None = None, fix: Fix | None = None
) -> Violation:
    """`fact` is a sentence about the tool. The message goes on to quote the limit."""
    message = f"{fact} {builtin_hosts()[limit.host].title}: {limit.says[0].lower()}{limit.says[1:]}"
    severity: Severity = "warning" if limit.doubtful or limit.soft else "error"
    return Violation(message, path, span, fix, severity, limit.host, limit=limit)


def limits_of(kind: str, hosts: Sequence[str]) -> tuple[Limit, ...]:
    return _limits_of(kind, tuple(hosts))


@lru_cache(maxsize=256)
def _limits_of(kind: str, hosts: tuple[str, ...]) -> tuple[Limit, ...]:
    known = (builtin_hosts()[host] for host in hosts if host in builtin_hosts())
    return tuple(limit for host in known for limit in host.limits if limit.kind == kind)
