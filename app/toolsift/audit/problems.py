"""Turns all that an audit found into a short list: one problem for each cause, the worst first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Literal

from toolsift.audit.costs import ServerCost
from toolsift.audit.loading import (
    HIDDEN,
    PAGED,
    RESPELT,
    Loading,
    effect_of,
    fact_of,
    gravity,
    limit_of,
    outcome_of,
)
from toolsift.audit.misses import MISS_CAUSES, Miss, grouped_by_search
from toolsift.audit.scope import AuditScope
from toolsift.audit.siblings import Siblings
from toolsift.catalogue.tool import Tool
from toolsift.hosts.host import SURENESS, Host, Sureness
from toolsift.hosts.registry import SPECIFICATION
from toolsift.lint.cost import output_tokens
from toolsift.lint.linter import LintReport
from toolsift.lint.rule import SEVERITIES, Finding, Rule, Severity
from toolsift.lint.rules.dialects import OLDER_DRAFT
from toolsift.lint.rules.inputs import INVALID_SCHEMA, UNDESCRIBED
from toolsift.lint.rules.limits import TOO_MANY_TOOLS
from toolsift.lint.settings import LintSettings
from toolsift.suite.evaluation import Status
from toolsift.suite.verdict import Verdict
from toolsift.text.wording import joined, plural, quoted, roughly, shortened

# The values of `kind` in `audit --json`.
ProblemKind = Literal[
    "fails-all", "dropped", "changed", "too-many-tools", "not-found", "siblings", "definition", "case-fails", "cost"
]
_FEWEST_FOR_A_HABIT = 3
# Output schemas or repeats are a problem above this share of what they are part of, and this many tokens.
_LARGE_SHARE = 0.4
_FEWEST_SPARE_TOKENS = 200
_MANY_SPARE_TOKENS = 2000


class _Urgency(IntEnum):
    """The order among problems of one severity."""

    FAILS_ALL = auto()
    DROPPED = auto()
    CASE_FAILS = auto()
    NOT_FOUND_BY_NAME = auto()
    CHANGED = auto()
    DEFINITION = auto()
    SIBLINGS = auto()
    NOT_FOUND = auto()
    COST = auto()
    NOT_FOUND_BY_VARIANT = auto()
    DOUBTFUL = auto()


@dataclass(frozen=True, eq=False)
class AuditProblem:
    """One cause, with all whom it affects. `example` is a fact about the first of them, which can be reproduced."""

    kind: ProblemKind
    # A rule's id, or what else tells it from other problems of its kind.
    cause: str
    severity: Severity
    urgency: _Urgency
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


def _subject(scope: AuditScope, slots: Sequence[int]) -> str:
    return shortened(scope.catalogue.tool(slots[0]).name, 48) if len(slots) == 1 else plural(len(slots), "tool")


def _slots_of(scope: AuditScope, findings: Iterable[Finding]) -> list[int]:
    slots = map(scope.catalogue.slot, dict.fromkeys(finding.key for finding in findings if finding.key.name))
    return [slot for slot in slots if slot is not None]


def _hosts_among(scope: AuditScope, host_ids: Iterable[str]) -> list[Host]:
    named = set(host_ids)
    return [host for host in scope.hosts if host.id in named]


def _as_clause(title: str) -> str:
    return title[0].lower() + title[1:]


def _by_rule(findings: Iterable[Finding]) -> dict[Rule, list[Finding]]:
    by_rule = defaultdict(list)
    for finding in findings:
        by_rule[finding.rule].append(finding)
    return by_rule


def _gravest(findings: Iterable[Finding]) -> Severity:
    return min((finding.severity for finding in findings), key=SEVERITIES.index)


def loading_problems(scope: AuditScope, loading: Loading, settings: LintSettings) -> Iterator[AuditProblem]:
    faults = [fault for faults in (loading.of_servers, *loading.by_slot.values()) for fault in faults]
    for rule, group in _by_rule(each for each in faults if not settings.waiver_of(each.rule.id, each.key)).items():
        # The grid shows these two, but the tool does just what its author meant.
        if rule in (HIDDEN, RESPELT) or rule.id in settings.off:
            continue
        group = [fault for fault in group if fault.severity != "advice"] or group
        yield _loading_problem(scope, rule, sorted(group, key=gravity))


def _loading_problem(scope: AuditScope, rule: Rule, faults: Sequence[Finding]) -> AuditProblem:
    worst = faults[0]
    limit = limit_of(worst)
    outcome = outcome_of(worst)
    urgency = {"fails-all": _Urgency.FAILS_ALL, "dropped": _Urgency.DROPPED, "changed": _Urgency.CHANGED}[outcome]
    if worst.severity == "advice" or (limit.doubtful and rule is not PAGED):
        urgency = _Urgency.DOUBTFUL
    subject = worst.tool.name or worst.tool.source
    example = f"{subject}: {fact_of(worst)}" if subject else f"{scope.host(limit.host).title}: {limit.says}"
    return AuditProblem(
        kind="too-many-tools" if rule is TOO_MANY_TOOLS else outcome,
        cause=rule.id,
        severity=_gravest(faults),
        urgency=urgency,
        summary=_loading_summary(scope, rule, faults),
        example=example,
        why=rule.why,
        remedy=rule.remedy,
        slots=_slots_of(scope, faults),
        hosts=_hosts_among(scope, (fault.violation.host for fault in faults)),
        sureness=limit.sureness,
        findings=faults,
    )


def _loading_summary(scope: AuditScope, rule: Rule, faults: Sequence[Finding]) -> str:
    worst = faults[0]
    limit = limit_of(worst)
    if rule is TOO_MANY_TOOLS:
        return f"{fact_of(worst)[:-1]}, and {scope.host(limit.host).title} takes {limit.most:,}"
    if not worst.tool.name:
        return f"No tool loads: {_as_clause(rule.title)}" if limit.effect == "fails-all" else rule.title
    slots = _slots_of(scope, (fault for fault in faults if gravity(fault)[:2] == gravity(worst)[:2]))
    is_one = len(slots) == 1
    if outcome_of(worst) == "changed":
        return f"{_subject(scope, slots)}: {_as_clause(rule.title)}"
    if effect_of(worst) == "dropped":
        what = f"{'may be' if limit.doubtful else 'is' if is_one else 'are'} dropped"
    else:
        take = "may take" if limit.doubtful else "takes" if is_one else "take"
        what = f"{take} the whole {'server' if limit.host == SPECIFICATION else 'request'} down"
    return f"{_subject(scope, slots)} {what}: {_as_clause(rule.title)}"


def definition_problems(scope: AuditScope, report: LintReport, loading: Loading) -> Iterator[AuditProblem]:
    """Lint's errors and warnings, less those that loading has told of.

    Its advice stays in the findings, but for inputs with no description where that is the server's habit.
    """
    told = {(fault.rule, fault.key) for faults in loading.by_slot.values() for fault in faults}
    told |= {(INVALID_SCHEMA, key) for rule, key in told if rule is OLDER_DRAFT}
    # Both of two clashing tools have a finding, though only one is dropped.
    findings = [
        each
        for each in report.findings
        if (each.severity != "advice" or each.rule is UNDESCRIBED)
        and each.key.name
        and told.isdisjoint([(each.rule, each.key), (each.rule, each.violation.related)])
    ]
    for rule, group in _by_rule(findings).items():
        slots = _slots_of(scope, group)
        if rule is UNDESCRIBED and len(slots) < _FEWEST_FOR_A_HABIT:
            continue
        yield AuditProblem(
            kind="definition",
            cause=rule.id,
            severity=_gravest(group),
            urgency=_Urgency.DEFINITION,
            summary=f"{_subject(scope, slots)}: {_as_clause(rule.title)}",
            example=f"{group[0].tool.name}: {group[0].violation.message}",
            why=rule.why,
            remedy=rule.remedy,
            slots=slots,
            hosts=_hosts_among(scope, (finding.violation.host for finding in group)),
            findings=group,
        )


def _miss_group(miss: Miss) -> tuple[str, str]:
    kind = miss.search.kind
    # A variant misses for the word that was changed, whatever else is so.
    return (kind, "") if kind in ("number", "synonym") else ("name" if kind == "name" else "short-name", miss.cause)


def miss_problems(scope: AuditScope, misses: Sequence[Miss]) -> Iterator[AuditProblem]:
    groups = defaultdict(list)
    for miss in misses:
        groups[_miss_group(miss)].append(miss)
    for (kind, cause), group in groups.items():
        group = [miss for same in grouped_by_search(group) for miss in same]
        first = group[0]
        slots = list(dict.fromkeys(miss.slot for miss in group))
        is_one = len(slots) == 1
        own = "its" if is_one else "their"
        titles = {each.search.kind == "title" for each in group}
        shorter = joined(("title" if is_title else "name without the prefix" for is_title in sorted(titles)), "or")
        by, severity, urgency = _BY_SEARCH_KIND[kind]
        how = f": {MISS_CAUSES[first.cause]}" if cause else ""
        summary = f"{'is' if is_one else 'are'} not found by {by.format(own=own, shorter=shorter)}{how}"
        instead = f" It sends {joined(first.rivals, most=4)}." if first.sent else ""
        yield AuditProblem(
            kind="not-found",
            cause=f"{kind}:{cause}" if cause else kind,
            severity=severity,
            urgency=urgency,
            summary=f"{_subject(scope, slots)} {summary}",
            example=first.fact + instead,
            why=first.reason,
            remedy=first.remedy,
            slots=slots,
            hosts=_hosts_among(scope, (miss.host.id for miss in group)),
            search=first.search.text,
            misses=group,
        )


_BY_SEARCH_KIND: dict[str, tuple[str, Severity, _Urgency]] = {
    "name": ("{own} own name", "warning", _Urgency.NOT_FOUND_BY_NAME),
    "short-name": ("{own} {shorter}", "warning", _Urgency.NOT_FOUND),
    "number": ("the singular or plural of {own} name", "advice", _Urgency.NOT_FOUND_BY_VARIANT),
    "synonym": ("a usual synonym of {own} verb", "advice", _Urgency.NOT_FOUND_BY_VARIANT),
}


def sibling_problems(scope: AuditScope, pairs: Sequence[Siblings], report: LintReport) -> Iterator[AuditProblem]:
    tool, key = scope.catalogue.tool, scope.catalogue.key

    def are_twins(pair: Siblings) -> bool:
        return any(each.severity != "advice" and each.violation.related == key(pair[1]) for each in report.of(pair[0]))

    pairs = [pair for pair in pairs if not are_twins(pair)]
    if not pairs:
        return
    first = pairs[0]
    names = f"{tool(first.first).name} and {tool(first.second).name}"
    which = shortened(names, 80) if len(pairs) == 1 else f"{len(pairs):,} pairs of tools"
    yield AuditProblem(
        kind="siblings",
        cause="siblings",
        severity="warning",
        urgency=_Urgency.SIBLINGS,
        summary=f"{which}: nothing says which to prefer",
        example=f"For {quoted(first.search)}, {first.hosts[0].title} sends both {names}.",
        why="A search for either sends both, and neither description says when to choose it, so the model guesses.",
        remedy="Say in each when to use it, and name the other for the rest. Or merge the two.",
        slots=list(dict.fromkeys(slot for pair in pairs for slot in (pair.first, pair.second))),
        hosts=_hosts_among(scope, (host.id for pair in pairs for host in pair.hosts)),
        search=first.search,
        siblings=pairs,
    )


def case_problems(scope: AuditScope, verdict: Verdict | None) -> Iterator[AuditProblem]:
    """A failure that is unconfirmed is no fact yet, and is left to the suite."""
    results = verdict.after if verdict else ()
    failing = [at for at, result in enumerate(results) if result.label in (Status.FAILED.value, Status.FALLBACK.value)]
    if verdict is None or not failing:
        return
    first = failing[0]
    slots = (results[at].slot for at in failing)
    fail = "fails" if len(failing) == 1 else "fail"
    yield AuditProblem(
        kind="case-fails",
        cause="case-fails",
        severity="warning",
        urgency=_Urgency.CASE_FAILS,
        summary=f"{len(failing):,} of {plural(verdict.tally.total, 'case')} in your suite {fail}",
        example=f"{quoted(shortened(verdict.cases[first].prompt, 100))}, on {verdict.worst_host(first).host.title}.",
        why=results[first].reason,
        remedy="Open the case, and write the words that it misses into the description.",
        slots=list(dict.fromkeys(slot for slot in slots if slot is not None)),
        hosts=list(dict.fromkeys(verdict.worst_host(at).host for at in failing)),
        failing_cases=failing,
    )


def cost_problems(scope: AuditScope, servers: Sequence[ServerCost]) -> Iterator[AuditProblem]:
    slots = {scope.catalogue.tool(slot): slot for slot in scope.my_slots}

    def problem(cause: str, spare: dict[Tool, int], summary: str, example: str) -> AuditProblem:
        severity: Severity = "warning" if sum(spare.values()) >= _MANY_SPARE_TOKENS else "advice"
        heaviest_first = [slots[tool] for tool in sorted(spare, key=lambda tool: -spare[tool])]
        return AuditProblem("cost", cause, severity, _Urgency.COST, summary, example, *_COSTS[cause], heaviest_first)

    outputs = {tool: tokens for each in servers for tool in each.tools if (tokens := _heavy_output(tool))}
    if outputs:
        tool = max(outputs, key=outputs.__getitem__)
        subject = _subject(scope, [slots[each] for each in outputs])
        summary = f"{subject}: output schemas are most of the size, at {roughly(sum(outputs.values()))} tokens"
        example = f"{tool.name}: {outputs[tool]:,} tokens of output schema, and {tool.estimated_tokens:,} for the rest."
        yield problem("output-schemas", outputs, summary, example)

    repeats = [repeat for server in servers for repeat in server.repeats if not repeat.is_output]
    within: dict[Tool, int] = defaultdict(int)
    for repeat in repeats:
        for tool, times in repeat.copies.items():
            within[tool] += repeat.tokens * (times - 1)
    within = {tool: spare for tool, spare in within.items() if _is_large(spare, tool.estimated_tokens)}
    if within:
        tool = max(within, key=within.__getitem__)
        repeat = max(repeats, key=lambda each: each.tokens * (each.copies[tool] - 1))
        subject = _subject(scope, [slots[each] for each in within])
        summary = f"{subject}: a part of the schema is repeated, at {roughly(sum(within.values()))} tokens"
        times = repeat.copies[tool]
        example = f"{tool.name}: {repeat.label} is written {times:,} times, at {repeat.tokens:,} tokens each."
        yield problem("repeated-in-tool", within, summary, example)

    for server in servers:
        shared = [repeat for repeat in server.repeats if len(repeat.copies) > 1 and not repeat.is_output]
        spare = sum(repeat.tokens * (len(repeat.copies) - 1) for repeat in shared)
        if spare >= _MANY_SPARE_TOKENS and _is_large(spare, server.definitions):
            across: dict[Tool, int] = defaultdict(int)
            for repeat in shared:
                for tool in repeat.copies:
                    across[tool] += repeat.tokens
            share = f"{spare / server.definitions:.0%} of {server.source.name}’s {roughly(server.definitions)} tokens"
            example = f"{shared[0].label} is written {shared[0].where}, at {shared[0].tokens:,} tokens each."
            yield problem("repeated-across-tools", across, f"{share} are the same parts of schemas again", example)


_COSTS = {
    "output-schemas": (
        "Every client downloads them, and a host that shows them to the model, as code modes do, pays for each.",
        "Drop the descriptions of fields that explain themselves, or the schema if no client reads it.",
    ),
    "repeated-in-tool": (
        "Each copy is paid for whenever the tool is sent.",
        "Write the part once under $defs, and refer to it with $ref.",
    ),
    "repeated-across-tools": (
        "Tools cannot share a part, so a host that sends every tool pays for each copy on every turn.",
        "Leave out the $defs that a tool does not use, and say long explanations once, in the server’s instructions.",
    ),
}


def _is_large(tokens: int, whole: int) -> bool:
    return tokens >= max(_FEWEST_SPARE_TOKENS, whole * _LARGE_SHARE)


def _heavy_output(tool: Tool) -> int:
    """Its output schema's tokens, if they are more than all the rest."""
    tokens = output_tokens(tool)
    return tokens if tokens >= max(_FEWEST_SPARE_TOKENS, tool.estimated_tokens) else 0
