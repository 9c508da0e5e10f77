"""What the drafts do to the cases, the tokens and the findings. Both forms of the report tell this."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from toolsift.catalogue.diff import summary_of
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.lint.linter import Linter
from toolsift.lint.rule import Finding
from toolsift.live.transcript import Transcript
from toolsift.project.project import Project
from toolsift.suite.evaluation import Status
from toolsift.suite.verdict import Verdict, run_to_end
from toolsift.text.wording import joined, plural, roughly, shortened

Tone = Literal["good", "bad", "warning", "plain"]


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
        self.transcripts, self.top = transcripts, top
        self.prompt, self.cases, self.notes = project.prompt, project.contents.cases, project.contents.notes
        self.overrides = joined(project.hosts.describe_overrides(), most=20)
        self.after = project.catalogue
        self.before = DraftedCatalogue(self.after.base)
        sources = joined([source.name for source in self.after.base.sources], most=4)
        self.title = shortened(project.path.stem if project.path else sources or "No tools", 120)

        self.shipping = self.after.shipping
        self.drafts = project.drafts_to_review()
        self.left_out = len(project.contents.drafts) - len(self.drafts)

        others = project.hosts.others_to_report() if self.cases else []
        self.main = run_to_end(project.verdict_steps(top=top))
        self.verdicts = [self.main, *(run_to_end(project.verdict_steps(host, top)) for host in others)]
        self.broken = self._moved("broken")
        self.fixed = self._moved("fixed")
        self.failing = [
            MovedCase("failing", at, [self.main])
            for at, (was, now) in enumerate(zip(self.main.before.by_case, self.main.after.by_case, strict=True))
            if not (was.passed or now.passed or now.status is Status.LIVE_ONLY)
        ]

        linter = Linter()
        earlier = linter.run(self.before, project.contents.lint)
        self.findings = linter.run(self.after, project.contents.lint)
        self.rule_failures = {**earlier.failures, **self.findings.failures}
        self.new_findings = _beyond(self.findings.findings, earlier.findings)
        self.resolved_findings = _beyond(earlier.findings, self.findings.findings)
        self.new_errors = [each for each in self.new_findings if each.severity == "error"]

    def _moved(self, kind: Literal["broken", "fixed"]) -> list[MovedCase]:
        moved: dict[int, MovedCase] = {}
        for verdict in self.verdicts:
            for at in verdict.broken if kind == "broken" else verdict.fixed:
                moved.setdefault(at, MovedCase(kind, at, [])).verdicts.append(verdict)
        return list(moved.values())

    @property
    def tone(self) -> Tone:
        if self.shipping and (self.broken or self.new_errors):
            return "bad"
        if self.rule_failures:
            return "warning"
        if self.shipping:
            return "good" if self.fixed else "plain"
        return "warning" if self.failing or self.findings.counts["error"] else "plain"

    @property
    def headline(self) -> str:
        results = self.main.after
        if not self.shipping:
            start = "Every edit is rejected" if self.drafts and not self.left_out else "No edits"
            cases = f"{results.passed:,} of {plural(results.total, 'case')} passing" if results.total else "no cases"
            return f"{start}: {cases}, {plural(self.findings.counts['error'], 'error')}"
        errors = f", with {plural(len(self.new_errors), 'new error')}" if self.new_errors else ""
        edits = plural(len(self.shipping), "edit")
        if not results.total:
            return f"{edits}, not tested by any case{errors}"
        fix, spoil = ("fixes", "breaks") if len(self.shipping) == 1 else ("fix", "break")
        fixed = plural(len(self.fixed), "case") if self.fixed else "no cases"
        broken = f"{len(self.broken):,}" if self.broken else "none"
        return f"{edits} {fix} {fixed} and {spoil} {broken}{errors}"

    @property
    def what_changed(self) -> str:
        left_out = ""
        if self.left_out:
            left_out = f" Left out: {plural(self.left_out, 'draft')} that cannot ship as the sources are now."
        if not self.drafts:
            return f"{plural(len(self.after), 'tool')} in {plural(len(self.after.base.sources), 'source')}.{left_out}"
        decisions: Counter[str] = Counter(draft.decision or "undecided" for draft in self.drafts)
        words = {"accepted": "accepted", "undecided": "undecided", "rejected": "rejected and left out of the verdict"}
        decided = ", ".join(f"{decisions[key]:,} {text}" for key, text in words.items() if decisions[key])
        changes = summary_of(draft.change for draft in self.shipping)
        return f"Of {plural(len(self.before), 'tool')}: {changes}. Decisions: {decided}.{left_out}"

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


def _beyond(findings: Sequence[Finding], others: Sequence[Finding]) -> list[Finding]:
    """A message may quote text or count words, so one that only reads differently is still the same finding."""
    own_rest = _unmatched(findings, others, by_message=True)
    others_rest = _unmatched(others, findings, by_message=True)
    return _unmatched(own_rest, others_rest, by_message=False)


def _unmatched(findings: Sequence[Finding], others: Sequence[Finding], *, by_message: bool) -> list[Finding]:
    def identity(each: Finding) -> tuple[object, ...]:
        return (
            each.rule.id,
            each.key,
            each.severity,
            each.violation.path,
            each.violation.target,
            by_message and each.violation.message,
        )

    spare = Counter(map(identity, others))
    left = []
    for finding in findings:
        key = identity(finding)
        spare[key] -= 1
        if spare[key] < 0:
            left.append(finding)
    return left
