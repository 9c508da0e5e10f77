"""The types of lint: a rule, the violations that its check yields, and the findings that the linter makes of them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple

from toolsift.catalogue.schema import changed_at
from toolsift.catalogue.tool import Pointer, Schema, Tool, ToolKey
from toolsift.hosts.host import Limit

# An error: one of my hosts rejects the tool. A warning: it is likely to be missed, confused or misused.
Severity = Literal["error", "warning", "advice"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "advice")


class Fix:
    """A correction that needs no judgement. `tool` is the whole tool as it would be afterwards."""

    def __init__(self, label: str, tool: Tool | Callable[[], Tool]) -> None:
        self.label = label
        self._tool = tool

    @classmethod
    def at(cls, label: str, tool: Tool, place: Pointer, change: Callable[[Schema], Schema]) -> "Fix":
        """Of one subschema. The copy is made on demand: one for each fault of a wide schema would fill the memory."""
        return cls(label, partial(changed_at, tool, place, change))

    @property
    def tool(self) -> Tool:
        if not isinstance(self._tool, Tool):
            self._tool = self._tool()
        return self._tool


class Violation(NamedTuple):
    """One place where a tool breaks a rule, as the rule's check reports it."""

    message: str
    # A field such as "name" or "annotations", or a dotted path that starts with "input_schema" or "output_schema".
    path: str = "description"
    # Into the description, where the path is that.
    span: tuple[int, int] | None = None
    fix: Fix | None = None
    # Where it is not the rule's usual one.
    severity: Severity | None = None
    # The id of the host whose limit it breaks.
    host: str = ""
    # Another tool that is involved, such as a twin.
    related: ToolKey | None = None
    limit: Limit | None = None


@dataclass(frozen=True, eq=False)
class Rule:
    """A rule's id, reasons and examples, from which docs/rules.md is made. Subclasses add the check."""

    id: str
    severity: Severity
    title: str
    why: str
    remedy: str
    # Small catalogues of MCP definitions: the first draws no finding from this rule, and the second does.
    good: Sequence[Mapping[str, Any]]
    bad: Sequence[Mapping[str, Any]]


@dataclass(frozen=True, eq=False)
class ToolRule(Rule):
    """Looks at one tool and nothing else, so its violations hold for as long as that tool does."""

    check: Callable[[Tool], Iterable[Violation]]


class Finding(NamedTuple):
    """A violation, with the rule and the tool that it belongs to."""

    rule: Rule
    key: ToolKey
    tool: Tool
    violation: Violation

    @property
    def severity(self) -> Severity:
        return self.violation.severity or self.rule.severity

    @property
    def subject(self) -> str:
        """What it is about, for people."""
        return self.tool.name or "All tools"
