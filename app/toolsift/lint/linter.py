"""Finds the rules and runs them a little at a time. After a change it reruns only what that can affect."""

import importlib
import logging
import pkgutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from time import perf_counter
from typing import Any, Literal, NamedTuple

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.tool import Tool, ToolKey
from toolsift.lint import rules
from toolsift.lint.cross_tool import CrossToolIndex, CrossToolRule, KeyedTool
from toolsift.lint.host_limits import HostRule
from toolsift.lint.rule import SEVERITIES, Finding, Rule, Severity, ToolRule, Violation
from toolsift.lint.rules.limits import TOO_MANY_TOOLS, check_tool_count
from toolsift.lint.settings import DEFAULT_HOSTS, LintSettings, Waiver

log = logging.getLogger(__name__)

_SLICE_SECONDS = 0.001
_NO_TOOL = Tool("")
_NO_SLOT = -1
# Which of a rule's functions raised.
_RuleFunction = Literal["entries", "check"]


@dataclass(frozen=True, eq=False)
class LintReport:
    """What one run of a Linter found in one catalogue. It never changes, and is empty before the first run."""

    catalogue: DraftedCatalogue | None = None
    by_slot: Mapping[int, Sequence[Finding]] = field(default_factory=dict, repr=False)
    waived_by_slot: Mapping[int, Sequence[tuple[Finding, Waiver]]] = field(default_factory=dict, repr=False)
    counts: dict[Severity, int] = field(default_factory=lambda: dict.fromkeys(SEVERITIES, 0))
    # For each rule that is switched on and raised on this catalogue: its id, then the last such tool and the error.
    failures: Mapping[str, str] = field(default_factory=dict)
    # Those that are no one tool's fault. Their tool has no name and no source.
    of_catalogue: Sequence[Finding] = ()

    def of(self, slot: int) -> Sequence[Finding]:
        """One tool's findings, the gravest first."""
        return self.by_slot.get(slot, ())

    @cached_property
    def findings(self) -> list[Finding]:
        """By severity, then in catalogue order."""
        groups: dict[Severity, list[Finding]] = {severity: [] for severity in SEVERITIES}
        for findings in (self.of_catalogue, *map(self.of, self._slots())):
            for finding in findings:
                groups[finding.severity].append(finding)
        return [finding for group in groups.values() for finding in group]

    @cached_property
    def waived(self) -> list[tuple[Finding, Waiver]]:
        return [pair for slot in sorted(self.waived_by_slot) for pair in self.waived_by_slot[slot]]

    def _slots(self) -> Sequence[int]:
        catalogue = self.catalogue
        if catalogue is None or not catalogue.added:
            return sorted(self.by_slot)
        # A new tool has a slot after the last, but stands at the end of its source.
        return [slot for source in catalogue.base.sources for slot in catalogue.slots_of(source.name)]


def all_rules() -> list[Rule]:
    """By severity, then by id."""
    return list(_discovered_rules())


@cache
def _discovered_rules() -> tuple[Rule, ...]:
    modules = [
        importlib.import_module(f"{rules.__name__}.{each.name}") for each in pkgutil.iter_modules(rules.__path__)
    ]
    found = {value for module in modules for value in vars(module).values() if isinstance(value, Rule)}
    return tuple(sorted(found, key=lambda rule: (SEVERITIES.index(rule.severity), rule.id)))


class _WorkQueue(NamedTuple):
    slots: set[int]
    pop: Callable[[], int]
    process: Callable[[int], None]
    # Its rough share of a whole run's time.
    share: float


class Linter:
    """Keeps what the rules found in each tool from one run to the next. `report` is of the last finished run.

    All work that is left waits in queues of slots, so a run may be abandoned at any yield.
    """

    def __init__(self, rules: Iterable[Rule] | None = None) -> None:
        self.report = LintReport()
        chosen = all_rules() if rules is None else list(rules)
        self._tool_rules = [rule for rule in chosen if isinstance(rule, ToolRule | HostRule)]
        self._indexes = [CrossToolIndex(rule) for rule in chosen if isinstance(rule, CrossToolRule)]
        self._catalogue: DraftedCatalogue | None = None
        self._settings = LintSettings()
        self._hosts: tuple[str, ...] = DEFAULT_HOSTS
        self._neighbours: Set[str] = frozenset()

        # Each int in these is a slot.
        self._tools: dict[int, KeyedTool] = {}
        self._tool_violations: dict[int, tuple[tuple[Rule, Violation], ...]] = {}
        self._cross_tool_violations: dict[Rule, dict[int, list[Violation]]] = {each.rule: {} for each in self._indexes}
        self._findings: dict[int, tuple[Finding, ...]] = {}
        self._waived: dict[int, list[tuple[Finding, Waiver]]] = {}
        # An entry goes when that function of that rule is run on the slot again.
        self._failures: dict[int, dict[tuple[str, _RuleFunction], str]] = {}
        self._counts = dict.fromkeys(SEVERITIES, 0)

        self._unread: set[int] = set()
        self._unchecked: set[int] = set()
        self._unreported: set[int] = set()

    def run(
        self, catalogue: DraftedCatalogue, settings: LintSettings, neighbours: Set[str] = frozenset()
    ) -> LintReport:
        for _ in self.steps(catalogue, settings, neighbours):
            pass
        return self.report

    def steps(
        self, catalogue: DraftedCatalogue, settings: LintSettings, neighbours: Set[str] = frozenset()
    ) -> Iterator[float]:
        """Yields progress from 0 to 1. Once it ends, `report` is of this catalogue.

        The tools of the sources named in `neighbours` have no findings, but other tools are compared with them.
        """
        self._set_catalogue(catalogue)
        self._set_settings(settings)
        self._set_neighbours(neighbours)
        changed = len(self._unread)
        # Processing one queue fills only later ones.
        queues = [
            _WorkQueue(self._unread, self._unread.pop, partial(self._read, catalogue), 0.25),
            _WorkQueue(self._unchecked, self._unchecked.pop, self._check_tool, 0.55),
        ]
        for index in self._indexes:
            check = partial(self._check_across_tools, index)
            queues.append(_WorkQueue(index.stale, index.pop_stale, check, 0.15 / len(self._indexes)))
        queues.append(_WorkQueue(self._unreported, self._unreported.pop, self._update_findings, 0.05))

        done = 0.0
        slice_end = perf_counter() + _SLICE_SECONDS
        for slots, pop, process, share in queues:
            size = len(slots)
            while slots:
                process(pop())
                if perf_counter() >= slice_end:
                    yield min(done + share * (1 - len(slots) / size), 1.0)
                    slice_end = perf_counter() + _SLICE_SECONDS
            # An emptied set keeps its table, and popping from that is slow.
            slots.clear()
            done += share
        self.report = self._report(catalogue)
        log.debug("Linted %d changed tools of %d: %s", changed, len(catalogue), self.report.counts)
        yield 1.0

    def _report(self, catalogue: DraftedCatalogue) -> LintReport:
        waived, counts = self._waived.copy(), self._counts.copy()
        of_catalogue = self._count_findings(catalogue)
        if waiver := self._settings.waiver_of(TOO_MANY_TOOLS.id, ToolKey("", "")):
            waived[_NO_SLOT] = [(finding, waiver) for finding in of_catalogue]
            of_catalogue = []
        for finding in of_catalogue:
            counts[finding.severity] += 1
        return LintReport(catalogue, self._findings.copy(), waived, counts, self._failures_by_rule(), of_catalogue)

    def _set_catalogue(self, catalogue: DraftedCatalogue) -> None:
        old = self._catalogue
        self._catalogue = catalogue
        if old is None:
            self._unread.update(range(catalogue.slot_count))
        elif old.base is not catalogue.base:
            self._unread.update(range(max(catalogue.slot_count, old.slot_count)))
        else:
            drafted = old.shipping_by_slot.keys() | catalogue.shipping_by_slot.keys()
            self._unread.update(
                slot for slot in drafted if old.shipping_by_slot.get(slot) is not catalogue.shipping_by_slot.get(slot)
            )

    def _set_settings(self, settings: LintSettings) -> None:
        old = self._settings
        self._settings = settings
        chosen = DEFAULT_HOSTS if settings.targets is None else settings.targets
        hosts = tuple(dict.fromkeys(chosen))
        if hosts != self._hosts:
            self._hosts = hosts
            self._unchecked.update(self._tools)
            self._unreported.update(self._tools)
        if settings.off != old.off or settings.waivers != old.waivers:
            self._unreported.update(self._tools)

    def _set_neighbours(self, neighbours: Set[str]) -> None:
        moved = self._neighbours ^ neighbours
        self._neighbours = neighbours
        if moved:
            self._unchecked.update(slot for slot, (key, _) in self._tools.items() if key.source in moved)

    def _count_findings(self, catalogue: DraftedCatalogue) -> list[Finding]:
        if self._settings.targets is None or TOO_MANY_TOOLS.id in self._settings.off:
            return []
        theirs = sum(len(catalogue.base.slots_of(source)) for source in self._neighbours)
        violations = check_tool_count(len(catalogue), self._hosts, len(catalogue) - theirs)
        return [Finding(TOO_MANY_TOOLS, ToolKey("", ""), _NO_TOOL, violation) for violation in violations]

    def _read(self, catalogue: DraftedCatalogue, slot: int) -> None:
        """Takes the slot's tool from the catalogue, and indexes it if it has changed."""
        draft = catalogue.shipping_by_slot.get(slot)
        if slot >= catalogue.slot_count or (draft and draft.removed):
            self._forget(slot)
            return
        keyed = KeyedTool(catalogue.key(slot), catalogue.tool(slot))
        if self._tools.get(slot) == keyed:
            return
        self._tools[slot] = keyed
        for index in self._indexes:
            self._clear_failure(slot, index.rule, "entries")
            try:
                index.update(slot, keyed)
            except Exception as error:
                self._record_failure(slot, index.rule, "entries", error)
        self._unchecked.add(slot)

    def _forget(self, slot: int) -> None:
        if slot not in self._tools:
            return
        del self._tools[slot]
        for index in self._indexes:
            index.update(slot, None)
        self._failures.pop(slot, None)
        self._unchecked.add(slot)

    def _tool(self, slot: int) -> Tool | None:
        return self._tools[slot][1] if slot in self._tools else None

    def _check_tool(self, slot: int) -> None:
        self._unreported.add(slot)
        tool = self._tool(slot)
        if tool is None or tool.source in self._neighbours:
            self._tool_violations.pop(slot, None)
            return
        found: list[tuple[Rule, Violation]] = []
        for rule in self._tool_rules:
            arguments = (tool, self._hosts) if isinstance(rule, HostRule) else (tool,)
            found += [(rule, violation) for violation in self._run_check(slot, rule, rule.check, *arguments)]
        self._tool_violations[slot] = tuple(found)

    def _check_across_tools(self, index: CrossToolIndex, slot: int) -> None:
        by_slot = self._cross_tool_violations[index.rule]
        violations = self._run_check(slot, index.rule, index.check, slot)
        if violations != by_slot.pop(slot, []):
            self._unreported.add(slot)
        if violations:
            by_slot[slot] = violations

    def _update_findings(self, slot: int) -> None:
        """Turns the slot's violations into findings, less those of rules that are off or waived."""
        self._waived.pop(slot, None)
        for finding in self._findings.pop(slot, ()):
            self._counts[finding.severity] -= 1
        if slot not in self._tool_violations:
            return
        key, tool = self._tools[slot]
        findings = []
        for rule, violation in self._violations(slot):
            if rule.id in self._settings.off:
                continue
            finding = Finding(rule, key, tool, violation)
            if waiver := self._settings.waiver_of(rule.id, key):
                self._waived.setdefault(slot, []).append((finding, waiver))
            else:
                findings.append(finding)
                self._counts[finding.severity] += 1
        if findings:
            self._findings[slot] = tuple(sorted(findings, key=lambda each: SEVERITIES.index(each.severity)))

    def _violations(self, slot: int) -> Iterator[tuple[Rule, Violation]]:
        yield from self._tool_violations[slot]
        for rule, by_slot in self._cross_tool_violations.items():
            for violation in by_slot.get(slot, ()):
                if violation.host and violation.host not in self._hosts:
                    # Nothing is an error unless one of my hosts rejects it.
                    yield rule, violation._replace(severity="warning", host="")
                else:
                    yield rule, violation

    def _run_check(
        self, slot: int, rule: Rule, check: Callable[..., Iterable[Violation]], *arguments: Any
    ) -> list[Violation]:
        """A rule that trips on an odd tool must not hide what the others find."""
        self._clear_failure(slot, rule, "check")
        violations: list[Violation] = []
        try:
            violations.extend(check(*arguments))
        except Exception as error:
            self._record_failure(slot, rule, "check", error)
        return violations

    def _clear_failure(self, slot: int, rule: Rule, function: _RuleFunction) -> None:
        if slot in self._failures:
            self._failures[slot].pop((rule.id, function), None)

    def _record_failure(self, slot: int, rule: Rule, function: _RuleFunction, error: Exception) -> None:
        log.debug("The rule %s raised %s", rule.id, type(error).__name__)
        if tool := self._tool(slot):
            self._failures.setdefault(slot, {})[rule.id, function] = f"{tool.name}: {error!r}"

    def _failures_by_rule(self) -> dict[str, str]:
        failures = {}
        for slot in sorted(self._failures.keys() & self._tool_violations.keys()):
            for (rule_id, _), text in sorted(self._failures[slot].items()):
                if rule_id not in self._settings.off:
                    failures[rule_id] = text
        return failures


def lint(catalogue: DraftedCatalogue, settings: LintSettings | None = None) -> LintReport:
    return Linter().run(catalogue, settings or LintSettings())
