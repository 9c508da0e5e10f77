"""The providers and clients that a project can aim at. Their limits are data, in resources/targets.toml."""

import tomllib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

from toolsift.catalogue.tool import Tool
from toolsift.io.resources import resource
from toolsift.lint.rule import Fix, Rule, Violation


@dataclass(frozen=True)
class Limit:
    """The file explains the fields."""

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

    def hit(self, fact: str, path: str, *, span: tuple[int, int] | None = None, fix: Fix | None = None) -> Violation:
        message = f"{fact} {TARGETS[self.target].title}: {self.says[0].lower()}{self.says[1:]}"
        return Violation(message, path, span, fix, "warning" if self.doubtful or self.soft else "error", self.target)


@dataclass(frozen=True)
class Target:
    id: str
    title: str
    summary: str
    limits: tuple[Limit, ...] = ()


@dataclass(frozen=True, eq=False)
class TargetRule(Rule):
    """Looks at one tool, for the chosen targets. It gives a hit for each place and target."""

    check: Callable[[Tool, Sequence[str]], Iterable[Violation]]


TARGETS: dict[str, Target] = {
    name: Target(name, row["title"], row["summary"], tuple(Limit(name, **limit) for limit in row["limits"]))
    for name, row in tomllib.loads(resource("targets.toml").read_text(encoding="utf-8")).items()
}


def limits_of(kind: str, targets: Sequence[str]) -> tuple[Limit, ...]:
    return _limits_of(kind, tuple(targets))


@lru_cache(maxsize=256)
def _limits_of(kind: str, targets: tuple[str, ...]) -> tuple[Limit, ...]:
    chosen = (target for target in TARGETS.values() if target.id in targets)
    return tuple(limit for target in chosen for limit in target.limits if limit.kind == kind)


def catalogue_hits(tool_count: int, targets: Sequence[str]) -> Iterable[tuple[Rule, Violation]]:
    """The limits that no one tool breaks."""
    from toolsift.lint.rules.limits import TOO_MANY_TOOLS  # That module is built on this one.

    for limit in limits_of("tool-count", targets):
        if tool_count > limit.most:
            yield TOO_MANY_TOOLS, limit.hit(f"There are {tool_count:,} tools.", "name")
