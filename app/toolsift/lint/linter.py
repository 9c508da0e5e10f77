"""Runs the rules a little at a time, and after a change reruns only what it can affect."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from time import perf_counter
from typing import Any, Literal

from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.tool import Tool, ToolKey
from toolsift.lint.neighbourhood import Neighbourhood, NeighbourRule
from toolsift.lint.registry import all_rules
from toolsift.lint.report import LintReport
from toolsift.lint.rule import SEVERITIES, Finding, Rule, ToolRule, Violation
from toolsift.lint.settings import DEFAULT_TARGETS, LintSettings, Waiver
from toolsift.lint.targets import TARGETS, TargetRule, catalogue_hits

_SLICE_SECONDS = 0.001
_Step = Literal["notes", "check"]


class Linter:
    """All work that is left waits in queues of slots, so a run may be abandoned at any yield."""

    def __init__(self, rules: Iterable[Rule] | None = None) -> None:
        self.report = LintReport()
        chosen = all_rules() if rules is None else list(rules)
        self._own_rules = [rule for rule in chosen if isinstance(rule, ToolRule | TargetRule)]
        self._neighbourhoods = [Neighbourhood(rule) for rule in chosen if isinstance(rule, NeighbourRule)]
        self._catalogue: DraftedCatalogue | None = None
        self._settings = LintSettings()
        self._targets: tuple[str, ...] = DEFAULT_TARGETS
        self._waivers: dict[tuple[str, str, str], Waiver] = {}

        self._tools: dict[int, tuple[ToolKey, Tool]] = {}
        self._own_hits: dict[int, tuple[tuple[Rule, Violation], ...]] = {}
        self._neighbour_hits: dict[Rule, dict[int, list[Violation]]] = {each.rule: {} for each in self._neighbourhoods}
        self._count_hits: dict[int, list[tuple[Rule, Violation]]] = {}
        self._findings: dict[int, tuple[Finding, ...]] = {}
        self._waived: dict[int, list[tuple[Finding, Waiver]]] = {}
        self._counts = dict.fromkeys(SEVERITIES, 0)
        # By rule id, step and slot. An entry goes when that step is run again.
        self._failures: dict[tuple[str, _Step, int], str] = {}

        self._unread: set[int] = set()
        self._unchecked: set[int] = set()
        self._unreported: set[int] = set()

    @property
    def failures(self) -> Mapping[str, str]:
        return self.report.failures

    def steps(self, catalogue: DraftedCatalogue, settings: LintSettings) -> Iterator[float]:
        """Yields progress from 0 to 1. Once it ends, `report` is of this catalogue."""
        self._take_catalogue(catalogue)
        self._take_settings(settings)
        self._count_tools(catalogue)
        # Each stage fills only later queues. The numbers are rough shares of the time.
        stages: list[tuple[set[int], Callable[[int], None], float]] = [
            (self._unread, lambda slot: self._read(catalogue, slot), 0.25),
            (self._unchecked, self._check, 0.55),
            *((each.stale, self._comparer(each), 0.15 / len(self._neighbourhoods)) for each in self._neighbourhoods),
            (self._unreported, self._report, 0.05),
        ]
        done, pause = 0.0, perf_counter() + _SLICE_SECONDS
        for queue, work, share in stages:
            size = len(queue)
            while queue:
                work(queue.pop())
                if perf_counter() >= pause:
                    yield min(done + share * (1 - len(queue) / size), 1.0)
                    pause = perf_counter() + _SLICE_SECONDS
            # An emptied set keeps its table, and popping from that is slow.
            queue.clear()
            done += share
        self.report = LintReport(
            catalogue, self._findings.copy(), self._waived.copy(), self._counts.copy(), self._standing_failures()
        )
        yield 1.0

    def _take_catalogue(self, catalogue: DraftedCatalogue) -> None:
        old, self._catalogue = self._catalogue, catalogue
        if old is None or old.base is not catalogue.base:
            self._unread.update(range(max(catalogue.slots, old.slots if old else 0)))
        else:
            drafted = old.changes.keys() | catalogue.changes.keys()
            self._unread.update(slot for slot in drafted if old.changes.get(slot) is not catalogue.changes.get(slot))

    def _take_settings(self, settings: LintSettings) -> None:
        old, self._settings = self._settings, settings
        # A project from a later version may name targets that this one lacks.
        chosen = DEFAULT_TARGETS if settings.targets is None else settings.targets
        targets = tuple(target for target in dict.fromkeys(chosen) if target in TARGETS)
        if targets != self._targets:
            self._targets = targets
            self._unchecked.update(self._tools)
            self._unreported.update(self._tools)
        if settings.off != old.off or settings.waivers != old.waivers:
            self._waivers = {(each.rule, each.source, each.tool): each for each in settings.waivers}
            self._unreported.update(self._tools)

    def _count_tools(self, catalogue: DraftedCatalogue) -> None:
        """Too many tools is no one tool's fault, so the last one carries the finding."""
        self._unreported.update(self._count_hits)
        self._count_hits = {}
        if self._settings.targets is not None and (hits := list(catalogue_hits(len(catalogue), self._targets))):
            removed = set(catalogue.removed)
            last = next(slot for slot in reversed(range(catalogue.slots)) if slot not in removed)
            self._count_hits[last] = hits
            self._unreported.add(last)

    def _read(self, catalogue: DraftedCatalogue, slot: int) -> None:
        draft = catalogue.changes.get(slot)
        if slot >= catalogue.slots or (draft and draft.removed):
            if gone := self._tools.pop(slot, None):
                for each in self._neighbourhoods:
                    each.file(slot, gone[0], {})
                self._failures = {key: text for key, text in self._failures.items() if key[2] != slot}
                self._unchecked.add(slot)
            return
        key, tool = catalogue.key(slot), catalogue.tool(slot)
        if self._tools.get(slot) == (key, tool):
            return
        self._tools[slot] = key, tool
        for each in self._neighbourhoods:
            self._failures.pop((each.rule.id, "notes", slot), None)
            try:
                notes = each.rule.notes(tool)
            except Exception as error:
                notes = {}
                self._fail(each.rule, "notes", slot, error)
            each.file(slot, key, notes)
        self._unchecked.add(slot)

    def _check(self, slot: int) -> None:
        self._unreported.add(slot)
        if slot not in self._tools:
            self._own_hits.pop(slot, None)
            return
        tool = self._tools[slot][1]
        found: list[tuple[Rule, Violation]] = []
        for rule in self._own_rules:
            arguments = (tool, self._targets) if isinstance(rule, TargetRule) else (tool,)
            found += [(rule, hit) for hit in self._guarded(rule, slot, rule.check, *arguments)]
        self._own_hits[slot] = tuple(found)

    def _comparer(self, neighbourhood: Neighbourhood) -> Callable[[int], None]:
        known = self._neighbour_hits[neighbourhood.rule]

        def compare(slot: int) -> None:
            tool = self._tools[slot][1] if slot in self._tools else None
            hits = self._guarded(neighbourhood.rule, slot, neighbourhood.check, slot, tool)
            if hits != known.pop(slot, []):
                self._unreported.add(slot)
            if hits:
                known[slot] = hits

        return compare

    def _report(self, slot: int) -> None:
        self._waived.pop(slot, None)
        for finding in self._findings.pop(slot, ()):
            self._counts[finding.severity] -= 1
        if slot not in self._tools:
            return
        key, tool = self._tools[slot]
        standing = []
        for rule, hit in self._hits(slot):
            if rule.id in self._settings.off:
                continue
            finding = Finding(rule, key, tool, hit)
            if waiver := self._waivers.get((rule.id, key.source, key.name)):
                self._waived.setdefault(slot, []).append((finding, waiver))
            else:
                standing.append(finding)
                self._counts[finding.severity] += 1
        if standing:
            self._findings[slot] = tuple(sorted(standing, key=lambda each: SEVERITIES.index(each.severity)))

    def _hits(self, slot: int) -> Iterator[tuple[Rule, Violation]]:
        yield from self._own_hits[slot]
        yield from self._count_hits.get(slot, ())
        for rule, known in self._neighbour_hits.items():
            for hit in known.get(slot, ()):
                # Nothing is an error unless a chosen target rejects it.
                unchosen = hit.target and hit.target not in self._targets
                yield rule, hit._replace(severity="warning", target="") if unchosen else hit

    def _guarded(
        self, rule: Rule, slot: int, check: Callable[..., Iterable[Violation]], *given: Any
    ) -> list[Violation]:
        """A rule that trips on an odd tool must not hide what the others find."""
        hits: list[Violation] = []
        if self._failures:
            self._failures.pop((rule.id, "check", slot), None)
        try:
            hits.extend(check(*given))
        except Exception as error:
            self._fail(rule, "check", slot, error)
        return hits

    def _fail(self, rule: Rule, step: _Step, slot: int, error: Exception) -> None:
        if slot in self._tools:
            _, tool = self._tools[slot]
            self._failures[rule.id, step, slot] = f"{tool.name}: {error!r}"

    def _standing_failures(self) -> dict[str, str]:
        failures = sorted(self._failures.items())
        return {rule_id: text for (rule_id, _, _), text in failures if rule_id not in self._settings.off}

    def run(self, catalogue: DraftedCatalogue, settings: LintSettings) -> LintReport:
        for _ in self.steps(catalogue, settings):
            pass
        return self.report


def lint(catalogue: DraftedCatalogue, settings: LintSettings | None = None) -> LintReport:
    return Linter().run(catalogue, settings or LintSettings())
