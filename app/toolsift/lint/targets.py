"""The providers and clients that a project can aim at. Their limits are data, in resources/targets.toml."""

import tomllib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from toolsift.catalogue.tool import Tool
from toolsift.io.resources import resource
from toolsift.lint.rule import Fix, Rule, Severity, Violation


@dataclass(frozen=True)
class Limit:
    """One thing that a target rejects or cuts: an entry of targets.toml, which explains the fields."""

    target: str
    kind: str
    says: str
    evidence: str
    read: str
    doubtful: bool = False
    soft: bool = False
    most: int = 0
    allowed: str = ""
    first: str = ""
    keywords: Sequence[str] = ()

    def violation(
        self, fact: str, path: str, *, span: tuple[int, int] | None = None, fix: Fix | None = None
    ) -> Violation:
        """`fact` is a sentence about the tool. The message goes on to quote the limit."""
        message = f"{fact} {TARGETS[self.target].title}: {self.says[0].lower()}{self.says[1:]}"
        severity: Severity = "warning" if self.doubtful or self.soft else "error"
        return Violation(message, path, span, fix, severity, self.target)


@dataclass(frozen=True)
class Target:
    """A provider's API or a client, with its limits on tool definitions."""

    id: str
    title: str
    summary: str
    limits: tuple[Limit, ...] = ()


@dataclass(frozen=True, eq=False)
class TargetRule(Rule):
    """Looks at one tool, for the chosen targets. It gives a violation for each place and target."""

    check: Callable[[Tool, Sequence[str]], Iterable[Violation]]


def _load_targets() -> dict[str, Target]:
    targets = {}
    for name, table in tomllib.loads(resource("targets.toml").read_text(encoding="utf-8")).items():
        limits = tuple(Limit(name, **limit) for limit in table["limits"])
        targets[name] = Target(name, table["title"], table["summary"], limits)
    return targets


TARGETS = _load_targets()


def limits_of(kind: str, targets: Sequence[str]) -> tuple[Limit, ...]:
    return _limits_of(kind, tuple(targets))


@lru_cache(maxsize=256)
def _limits_of(kind: str, targets: tuple[str, ...]) -> tuple[Limit, ...]:
    chosen = (target for target in TARGETS.values() if target.id in targets)
    return tuple(limit for target in chosen for limit in target.limits if limit.kind == kind)
