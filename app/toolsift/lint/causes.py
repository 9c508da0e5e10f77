"""Folds findings by cause, so that one rule of one host is one line however many tools break it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from toolsift.catalogue.tool import ToolKey
from toolsift.hosts.host import Host
from toolsift.hosts.registry import builtin_hosts
from toolsift.lint.rule import SEVERITIES, Finding, Rule, Severity

_CATALOGUE_RULE = "too-many-tools"
_ANY_HOST = re.compile(r"\b[Aa] host\b")


class Cause(NamedTuple):
    """A rule, at one severity, on the host whose limit it is. `host_id` is empty for a rule that holds on any host."""

    rule: Rule
    severity: Severity
    host_id: str

    @property
    def host(self) -> Host | None:
        return builtin_hosts().get(self.host_id)

    @property
    def is_about_all_tools(self) -> bool:
        return self.rule.id == _CATALOGUE_RULE

    @property
    def title(self) -> str:
        """The rule's title, with the host named in it."""
        if self.host is None:
            return self.rule.title
        if self.host.is_product and _ANY_HOST.search(self.rule.title):
            return _ANY_HOST.sub(self.host.title, self.rule.title, count=1)
        return f"{self.rule.title} ({self.host.title})"


def cause_of(finding: Finding) -> Cause:
    return Cause(finding.rule, finding.severity, finding.violation.host)


def fault_and_limit(finding: Finding) -> tuple[str, str]:
    """The message in two: what is wrong with the tool, and the host's limit if it goes on to quote one."""
    message = finding.violation.message
    host = cause_of(finding).host
    at = message.rfind(f" {host.title}: ") if host else -1
    return (message, "") if at < 0 else (message[:at], message[at + 1 :])


@dataclass(frozen=True, eq=False)
class FindingGroup:
    """The findings that have one cause, in the order that they were given."""

    cause: Cause
    findings: Sequence[Finding]

    @cached_property
    def tools(self) -> list[ToolKey]:
        return list(dict.fromkeys(finding.key for finding in self.findings))

    def common_faults(self) -> list[tuple[str, list[ToolKey]]]:
        """Each different fault with the tools that have it, the most common first."""
        pairs = dict.fromkeys((fault_and_limit(finding)[0], finding.key) for finding in self.findings)
        tools_by_fault: dict[str, list[ToolKey]] = {}
        for fault, key in pairs:
            tools_by_fault.setdefault(fault, []).append(key)
        return sorted(tools_by_fault.items(), key=lambda item: -len(item[1]))

    def limits(self) -> list[str]:
        """The host's limits that the findings quote."""
        return list(dict.fromkeys(limit for _, limit in map(fault_and_limit, self.findings) if limit))


def grouped_by_cause(findings: Iterable[Finding]) -> list[FindingGroup]:
    """The gravest first, and among those the one that touches most tools."""
    by_cause: dict[Cause, list[Finding]] = {}
    for finding in findings:
        by_cause.setdefault(cause_of(finding), []).append(finding)
    groups = [FindingGroup(cause, found) for cause, found in by_cause.items()]
    return sorted(groups, key=lambda group: (SEVERITIES.index(group.cause.severity), -len(group.tools)))
