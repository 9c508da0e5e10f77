"""An entry of the audit's short list, and the order of that list."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Literal

from toolsift.audit.misses import Miss
from toolsift.audit.scope import AuditScope
from toolsift.audit.siblings import Siblings
from toolsift.hosts.host import SURENESS, Host, Sureness
from toolsift.lint.rule import SEVERITIES, Finding, Severity
from toolsift.text.wording import plural, shortened

# The values of `kind` in `audit --json`.
ProblemKind = Literal[
    "fails-all", "dropped", "changed", "too-many-tools", "not-found", "siblings", "definition", "case-fails", "cost"
]


class Urgency(IntEnum):
    """The order among problems of one severity."""

    FAILS_ALL = auto()
    DROPPED = auto()
    CASE_FAILS = auto()
    NOT_FOUND_BY_NAME = auto()
    CHANGED = auto()
    DEFINITION = auto()
    SIBLINGS = auto()
    COST = auto()
    NOT_FOUND = auto()
    DOWN_TO_NEIGHBOURS = auto()
    NOT_FOUND_BY_VARIANT = auto()
    DOUBTFUL = auto()


@dataclass(frozen=True, eq=False)
class AuditProblem:
    """One cause, with all whom it affects. `example` is a fact about the first of them, which can be reproduced."""

    kind: ProblemKind
    # A rule's id, or what else tells it from other problems of its kind.
    cause: str
    severity: Severity
    urgency: Urgency
    summary: str
    example: str
    why: str
    remedy: str
    # Of my tools. Empty where it is about a whole server, or the catalogue.
    slots: Sequence[int] = ()
    hosts: Sequence[Host] = ()
    search: str | None = None
    sureness: Sureness | None = None
    # What it was made from. One of these is filled, or none for a cost.
    findings: Sequence[Finding] = ()
    misses: Sequence[Miss] = ()
    siblings: Sequence[Siblings] = ()
    failing_cases: Sequence[int] = ()

    @property
    def order(self) -> tuple[int, ...]:
        sureness = SURENESS.index(self.sureness) if self.sureness else 0
        return SEVERITIES.index(self.severity), self.urgency, sureness, -len(self.slots)

    def search_for(self, slot: int) -> tuple[str, Sequence[Host]]:
        """The search that misses one of its tools, or that sends it with its sibling, and the hosts that do so."""
        if not self.misses:
            pair = next(pair for pair in self.siblings if slot in (pair.first, pair.second))
            return pair.search, pair.hosts
        own = [miss for miss in self.misses if miss.slot == slot]
        return own[0].search.text, [miss.host for miss in own if miss.search == own[0].search]

    @property
    def example_hosts(self) -> Sequence[Host]:
        """Those on which the example holds."""
        return self.search_for(self.slots[0])[1] if self.search else self.hosts

    @property
    def effects(self) -> dict[Host, Finding]:
        """For a problem with loading, the worst fault on each host."""
        worst = {each.violation.host: each for each in reversed(self.findings) if self.sureness}
        return {host: worst[host.id] for host in self.hosts if host.id in worst}


def subject_of(scope: AuditScope, slots: Sequence[int]) -> str:
    """To begin a summary: the one tool's name, or how many there are."""
    return shortened(scope.catalogue.tool(slots[0]).name, 48) if len(slots) == 1 else plural(len(slots), "tool")
