"""Folds faults, findings, misses, siblings and failing cases into problems: one for each cause."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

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
from toolsift.audit.problem import AuditProblem, Urgency, subject_of
from toolsift.audit.scope import AuditScope
from toolsift.audit.siblings import Siblings
from toolsift.hosts.host import Host
from toolsift.hosts.registry import SPECIFICATION
from toolsift.lint.linter import LintReport
from toolsift.lint.rule import SEVERITIES, Finding, Rule, Severity
from toolsift.lint.rules.dialects import OLDER_DRAFT
from toolsift.lint.rules.inputs import INVALID_SCHEMA, UNDESCRIBED
from toolsift.lint.rules.limits import TOO_MANY_TOOLS
from toolsift.lint.rules.other_tools import MISSING_TOOL
from toolsift.lint.settings import LintSettings
from toolsift.suite.evaluation import Status
from toolsift.suite.verdict import Verdict
from toolsift.text.wording import joined, plural, quoted, shortened

# Lint's advice that is a plain fact and not a matter of taste, with the number of tools from which it is a problem.
_TELLING_ADVICE: dict[Rule, int] = {MISSING_TOOL: 1, UNDESCRIBED: 3}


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
        group.sort(key=gravity)
        if rule is TOO_MANY_TOOLS:
            # A limit that my tools break by themselves is the one that I can do something about.
            group.sort(key=lambda fault: limit_of(fault).most >= len(scope.my_slots))
        yield _loading_problem(scope, rule, group)


def _loading_problem(scope: AuditScope, rule: Rule, faults: Sequence[Finding]) -> AuditProblem:
    worst = faults[0]
    limit = limit_of(worst)
    outcome = outcome_of(worst)
    urgency = {"fails-all": Urgency.FAILS_ALL, "dropped": Urgency.DROPPED, "changed": Urgency.CHANGED}[outcome]
    severity = _gravest(faults)
    if worst.severity == "advice" or (limit.doubtful and rule is not PAGED):
        urgency = Urgency.DOUBTFUL
        # A limit that may have gone, on a host that may not be the author's, is no reason to stop work.
        severity = severity if scope.are_hosts_chosen else "advice"
    elif rule is TOO_MANY_TOOLS and len(scope.my_slots) <= limit.most:
        urgency = Urgency.DOWN_TO_NEIGHBOURS
    subject = worst.tool.name or worst.tool.source
    example = f"{subject}: {fact_of(worst)}" if subject else f"{scope.host(limit.host).title}: {limit.says}"
    return AuditProblem(
        kind="too-many-tools" if rule is TOO_MANY_TOOLS else outcome,
        cause=rule.id,
        severity=severity,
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
        return f"{subject_of(scope, slots)}: {_as_clause(rule.title)}"
    if effect_of(worst) == "dropped":
        what = f"{'may be' if limit.doubtful else 'is' if is_one else 'are'} dropped"
    else:
        take = "may take" if limit.doubtful else "takes" if is_one else "take"
        what = f"{take} the whole {'server' if limit.host == SPECIFICATION else 'request'} down"
    return f"{subject_of(scope, slots)} {what}: {_as_clause(rule.title)}"


def definition_problems(scope: AuditScope, report: LintReport, loading: Loading) -> Iterator[AuditProblem]:
    """Lint's errors and warnings, less those that loading has told of.

    Its advice stays in the findings, but for the rules in `_TELLING_ADVICE`.
    """
    told = {(fault.rule, fault.key) for faults in loading.by_slot.values() for fault in faults}
    told |= {(INVALID_SCHEMA, key) for rule, key in told if rule is OLDER_DRAFT}
    # Both of two clashing tools have a finding, though only one is dropped.
    findings = [
        each
        for each in report.findings
        if (each.severity != "advice" or each.rule in _TELLING_ADVICE)
        and each.key.name
        and told.isdisjoint([(each.rule, each.key), (each.rule, each.violation.related)])
    ]
    for rule, group in _by_rule(findings).items():
        slots = _slots_of(scope, group)
        if len(slots) < _TELLING_ADVICE.get(rule, 0):
            continue
        yield AuditProblem(
            kind="definition",
            cause=rule.id,
            severity=_gravest(group),
            urgency=Urgency.DEFINITION,
            summary=f"{subject_of(scope, slots)}: {_as_clause(rule.title)}",
            example=f"{group[0].tool.name}: {group[0].violation.message}",
            why=rule.why,
            remedy=rule.remedy,
            slots=slots,
            hosts=_hosts_among(scope, (finding.violation.host for finding in group)),
            findings=group,
        )


def _miss_group(miss: Miss) -> tuple[str, str]:
    kind = miss.search.kind
    # A variant or a title misses for the words in which it differs from the name, whatever else is so.
    return kind, miss.cause if kind in ("name", "short-name") else ""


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
        by, severity, urgency = _BY_SEARCH_KIND[kind]
        # A model that wants this server's tool, and not a neighbour's, is likely to say whose.
        if cause == "neighbours":
            severity, urgency = ("warning" if kind == "name" else "advice"), Urgency.DOWN_TO_NEIGHBOURS
        how = f": {MISS_CAUSES[first.cause]}" if cause else ""
        summary = f"{'is' if is_one else 'are'} not found by {by.format(own=own)}{how}"
        instead = f" It sends {joined(first.rivals, most=4)}." if first.sent else ""
        yield AuditProblem(
            kind="not-found",
            cause=f"{kind}:{cause}" if cause else kind,
            severity=severity,
            urgency=urgency,
            summary=f"{subject_of(scope, slots)} {summary}",
            example=first.fact + instead,
            why=first.reason,
            remedy=first.remedy,
            slots=slots,
            hosts=_hosts_among(scope, (miss.host.id for miss in group)),
            search=first.search.text,
            misses=group,
        )


_BY_SEARCH_KIND: dict[str, tuple[str, Severity, Urgency]] = {
    "name": ("{own} own name", "warning", Urgency.NOT_FOUND_BY_NAME),
    "short-name": ("{own} name without the prefix", "warning", Urgency.NOT_FOUND),
    "title": ("{own} title", "advice", Urgency.NOT_FOUND_BY_VARIANT),
    "number": ("the singular or plural of {own} name", "advice", Urgency.NOT_FOUND_BY_VARIANT),
    "synonym": ("a usual synonym of {own} verb", "advice", Urgency.NOT_FOUND_BY_VARIANT),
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
        urgency=Urgency.SIBLINGS,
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
        urgency=Urgency.CASE_FAILS,
        summary=f"{len(failing):,} of {plural(verdict.tally.total, 'case')} in your suite {fail}",
        example=f"{quoted(shortened(verdict.cases[first].prompt, 100))}, on {verdict.worst_host(first).host.title}.",
        why=results[first].reason,
        remedy="Open the case, and write the words that it misses into the description.",
        slots=list(dict.fromkeys(slot for slot in slots if slot is not None)),
        hosts=list(dict.fromkeys(verdict.worst_host(at).host for at in failing)),
        failing_cases=failing,
    )
