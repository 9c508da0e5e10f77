"""What the drafts do to the cases, the tokens and the findings, and how live runs went. Both reports tell this."""

import logging
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from toolsift.catalogue.diff import summary_of
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.lint.linter import Linter
from toolsift.lint.rule import Finding
from toolsift.live.results import outcome, summarise
from toolsift.live.transcript import Transcript
from toolsift.project.project import Project
from toolsift.suite.evaluation import Status
from toolsift.suite.verdict import Verdict, run_to_end
from toolsift.text.wording import joined, plural, roughly, shortened

log = logging.getLogger(__name__)

_MOST_NAMED = 8

Tone = Literal["good", "bad", "warning", "plain"]


class LiveTable(NamedTuple):
    """Live runs as rows of text, for both forms of the report."""

    models: list[str]
    columns: list[str]
    totals: list[str]
    # A scenario, its rate in each column, what search cost, and its first failure. Those that fail come first.
    rows: list[list[str]]


def live_table(transcripts: Sequence[Transcript]) -> LiveTable:
    summary = summarise(transcripts)
    first_failures: dict[str, str] = {}
    for run in transcripts:
        run_outcome = outcome(run)
        if run_outcome.cause:
            first_failures.setdefault(run.scenario_id, run_outcome.detail or run_outcome.cause.label)
    rows = []
    for scenario in sorted(summary.scenarios, key=lambda each: each not in first_failures):
        rates = [summary.rate(scenario, column).text for column in summary.columns]
        overhead = summary.overhead(scenario)
        rows.append([scenario, *rates, overhead.text if overhead else "", first_failures.get(scenario, "")])
    titles = [column.title for column in summary.columns]
    totals = [summary.rate(None, column).text for column in summary.columns]
    return LiveTable(summary.models, titles, totals, rows)


class MovedCase(NamedTuple):
    """A case that the drafts break or fix, or that fails both with and without them."""

    kind: Literal["broken", "fixed", "failing"]
    # Its position in the suite.
    at: int
    # Of the hosts on which it does so, the project's own first.
    verdicts: list[Verdict]


def signed(count: int) -> str:
    return f"{count:+,}".replace("-", "−") if count else "0"


class Assessment:
    """All that a report says of a project, worked out once for both of its forms."""

    def __init__(self, project: Project, transcripts: Sequence[Transcript] = (), top: int | None = None) -> None:
        """With no `top`, each host has its own K."""
        self.top = top
        self.prompt = project.prompt
        self.cases = project.contents.cases
        self.notes = project.contents.notes
        self.overrides = joined(project.hosts.describe_overrides(), most=20)
        self.live = live_table(transcripts) if transcripts else None
        # The catalogue with the drafts that ship, and without any.
        self.after = project.catalogue
        self.before = DraftedCatalogue(self.after.base)
        self.title = shortened(_title_of(project), 120)

        self.shipping = self.after.shipping
        self.drafts = project.drafts_to_review()
        reviewed = set(self.drafts)
        self.left_out = [draft for draft in project.contents.drafts if draft not in reviewed]
        self.conflicts = [draft for draft in self.shipping if draft.conflict]

        # The verdict on the project's own host.
        self.main = run_to_end(project.verdict_steps(top=top))
        self.verdicts = [self.main]
        if self.cases:
            self.verdicts += [run_to_end(project.verdict_steps(host, top)) for host in project.hosts.others_to_report()]
        self.broken = self._moved("broken")
        self.fixed = self._moved("fixed")
        self.failing = self._failing_either_way()

        linter = Linter()
        lint_before = linter.run(self.before, project.contents.lint)
        self.lint = linter.run(self.after, project.contents.lint)
        self.rule_failures = {**lint_before.failures, **self.lint.failures}
        self.new_findings = _findings_not_in(self.lint.findings, lint_before.findings)
        self.resolved_findings = _findings_not_in(lint_before.findings, self.lint.findings)
        self.new_errors = [each for each in self.new_findings if each.severity == "error"]
        log.debug("Assessed %d drafts and %d cases on %d hosts", len(self.drafts), len(self.cases), len(self.verdicts))

    @property
    def moves(self) -> list[MovedCase]:
        """The cases to show first. Beside drafts, those that fail anyway would bury what the drafts did."""
        return [*self.broken, *self.fixed] if self.shipping else self.failing

    def _failing_either_way(self) -> list[MovedCase]:
        failing = []
        for at, after in enumerate(self.main.after.by_case):
            before = self.main.before.by_case[at]
            if not (before.passed or after.passed or after.status is Status.LIVE_ONLY):
                failing.append(MovedCase("failing", at, [self.main]))
        return failing

    def _moved(self, kind: Literal["broken", "fixed"]) -> list[MovedCase]:
        moved: dict[int, MovedCase] = {}
        for verdict in self.verdicts:
            positions = verdict.broken if kind == "broken" else verdict.fixed
            for at in positions:
                moved.setdefault(at, MovedCase(kind, at, [])).verdicts.append(verdict)
        return list(moved.values())

    @property
    def tone(self) -> Tone:
        if self.shipping and (self.broken or self.new_errors):
            return "bad"
        if self.rule_failures or self.conflicts:
            return "warning"
        if self.shipping:
            return "good" if self.fixed else "plain"
        return "warning" if self.failing or self.lint.counts["error"] else "plain"

    @property
    def headline(self) -> str:
        results = self.main.after
        if not self.shipping:
            start = "Every edit is rejected" if self.drafts and not self.left_out else "No edits"
            cases = f"{results.passed:,} of {plural(results.total, 'case')} passing" if results.total else "no cases"
            return f"{start}: {cases}, {plural(self.lint.counts['error'], 'error')}"
        errors = f", with {plural(len(self.new_errors), 'new error')}" if self.new_errors else ""
        edits = plural(len(self.shipping), "edit")
        if not results.total:
            return f"{edits}, not tested by any case{errors}"
        fixes, breaks = ("fixes", "breaks") if len(self.shipping) == 1 else ("fix", "break")
        fixed = plural(len(self.fixed), "case") if self.fixed else "no cases"
        broken = f"{len(self.broken):,}" if self.broken else "none"
        return f"{edits} {fixes} {fixed} and {breaks} {broken}{errors}"

    @property
    def what_changed(self) -> str:
        if not self.drafts:
            return f"{plural(len(self.after), 'tool')} in {plural(len(self.after.base.sources), 'source')}."
        decisions: Counter[str] = Counter(draft.decision or "undecided" for draft in self.drafts)
        words = {"accepted": "accepted", "undecided": "undecided", "rejected": "rejected and left out of the verdict"}
        decided = ", ".join(f"{decisions[key]:,} {text}" for key, text in words.items() if decisions[key])
        changes = summary_of(draft.change for draft in self.shipping)
        return f"Of {plural(len(self.before), 'tool')}: {changes}. Decisions: {decided}."

    @property
    def cautions(self) -> list[str]:
        """A sentence on the drafts that are in conflict, and one on those that cannot ship."""
        sentences = []
        if self.conflicts:
            names = joined((draft.label for draft in self.conflicts), most=_MOST_NAMED)
            sentences.append(f"In conflict with a later change to the source, which shipping would replace: {names}.")
        if self.left_out:
            names = joined((draft.label for draft in self.left_out), most=_MOST_NAMED)
            sentences.append(f"Left out, and not able to ship as the sources are now: {names}.")
        return sentences

    @property
    def incomplete(self) -> str:
        """Says so if the findings cannot be trusted to be all of them."""
        if not self.rule_failures:
            return ""
        return f"The findings are incomplete, since {joined(self.rule_failures)} could not finish."

    @property
    def tokens(self) -> str:
        now = roughly(self.after.estimated_tokens)
        return f"{roughly(self.before.estimated_tokens)} → {now}" if self.shipping else now


def _title_of(project: Project) -> str:
    if project.path:
        return project.path.stem
    return joined([source.name for source in project.catalogue.base.sources], most=4) or "No tools"


def _findings_not_in(findings: Sequence[Finding], others: Sequence[Finding]) -> list[Finding]:
    """A message may quote text or count words, so one that only reads differently is still the same finding."""
    own_rest = _unmatched(findings, others, by_message=True)
    others_rest = _unmatched(others, findings, by_message=True)
    return _unmatched(own_rest, others_rest, by_message=False)


def _unmatched(findings: Sequence[Finding], others: Sequence[Finding], *, by_message: bool) -> list[Finding]:
    """The findings that are left once each of `others` has cancelled one that is the same."""

    def identity(finding: Finding) -> tuple[object, ...]:
        violation = finding.violation
        message = violation.message if by_message else ""
        return finding.rule.id, finding.key, finding.severity, violation.path, violation.target, message

    unused = Counter(map(identity, others))
    left = []
    for finding in findings:
        key = identity(finding)
        if unused[key]:
            unused[key] -= 1
        else:
            left.append(finding)
    return left
