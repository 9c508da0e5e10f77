"""What the drafts do to the cases, the tokens and the findings. Both forms of the report tell this."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from toolsift.catalogue.diff import ToolChange, summary_of
from toolsift.catalogue.drafts import Draft, DraftedCatalogue
from toolsift.lint.linter import Linter
from toolsift.lint.rule import Finding
from toolsift.ranking.profile import Profile
from toolsift.ranking.ranker import Ranker
from toolsift.report.review import Review
from toolsift.suite.evaluation import Status, SuiteResult, evaluate, moved
from toolsift.text.wording import joined, plural, roughly, shortened

Tone = Literal["good", "bad", "warning", "plain"]


class Trial(NamedTuple):
    """The cases under one profile."""

    profile: Profile
    old: Ranker
    new: Ranker
    before: SuiteResult
    after: SuiteResult
    fixed: list[int]
    broken: list[int]


class MovedCase(NamedTuple):
    kind: Literal["broken", "fixed", "failing"]
    at: int
    # Where the case did so, the main host first.
    trials: list[Trial]


def change_of(draft: Draft) -> ToolChange:
    return ToolChange(draft.original, None if draft.removed else draft.tool)


def signed(count: int) -> str:
    return f"{'−' if count < 0 else '+' if count else ''}{abs(count):,}"


class Assessment:
    def __init__(self, review: Review) -> None:
        self.review = review
        base = review.catalogue.base
        self.title = shortened(review.title or joined([each.name for each in base.sources], most=4) or "No tools", 120)
        self.drafts = list(review.catalogue.changes.values())
        self.before = DraftedCatalogue(base)
        self.after = DraftedCatalogue(base, review.catalogue.drafts.unrejected())
        self.edits = list(self.after.changes.values())
        others = {each.id: each for each in review.profiles if review.cases and each.id != review.profile.id}
        self.trials = [self._trial(profile) for profile in (review.profile, *others.values())]
        self.main = self.trials[0]
        self.broken = self._moves("broken")
        self.fixed = self._moves("fixed")
        self.failing = [
            MovedCase("failing", at, [self.main])
            for at, (was, now) in enumerate(zip(self.main.before.by_case, self.main.after.by_case, strict=True))
            if not (was.passed or now.passed or now.status is Status.LIVE_ONLY)
        ]
        linter = Linter()
        was = linter.run(self.before, review.lint).findings
        self.findings = linter.run(self.after, review.lint)
        self.new_findings = _beyond(self.findings.findings, was)
        self.resolved_findings = _beyond(was, self.findings.findings)
        self.new_errors = [each for each in self.new_findings if each.severity == "error"]

    def _trial(self, profile: Profile) -> Trial:
        old, new = Ranker(self.before, profile), Ranker(self.after, profile)
        before = evaluate(old, self.review.cases, self.review.top)
        after = evaluate(new, self.review.cases, self.review.top) if self.edits else before
        return Trial(profile, old, new, before, after, *moved(before, after))

    def _moves(self, kind: Literal["broken", "fixed"]) -> list[MovedCase]:
        moves: dict[int, MovedCase] = {}
        for trial in self.trials:
            for at in trial.broken if kind == "broken" else trial.fixed:
                moves.setdefault(at, MovedCase(kind, at, [])).trials.append(trial)
        return list(moves.values())

    @property
    def tone(self) -> Tone:
        if not self.edits:
            return "warning" if self.failing or self.findings.counts["error"] else "plain"
        return "bad" if self.broken or self.new_errors else "good" if self.fixed else "plain"

    @property
    def headline(self) -> str:
        results = self.main.after
        if not self.edits:
            cases = f"{results.passed:,} of {plural(results.total, 'case')} passing" if results.total else "no cases"
            start = "Every edit is rejected" if self.drafts else "No edits"
            return f"{start}: {cases}, {plural(self.findings.counts['error'], 'error')}"
        errors = f", with {plural(len(self.new_errors), 'new error')}" if self.new_errors else ""
        edits, ending = plural(len(self.edits), "edit"), len(self.edits) == 1
        if not results.total:
            return f"{edits}, not tested by any case{errors}"
        fixed = plural(len(self.fixed), "case") if self.fixed else "no cases"
        broken = f"{len(self.broken):,}" if self.broken else "none"
        return f"{edits} fix{'es' * ending} {fixed} and break{'s' * ending} {broken}{errors}"

    @property
    def what_changed(self) -> str:
        if not self.drafts:
            return f"{plural(len(self.after), 'tool')} in {plural(len(self.after.base.sources), 'source')}."
        decisions: Counter[str] = Counter(draft.decision or "undecided" for draft in self.drafts)
        words = {"accepted": "accepted", "undecided": "undecided", "rejected": "rejected and left out of the verdict"}
        decided = ", ".join(f"{decisions[key]:,} {text}" for key, text in words.items() if decisions[key])
        return f"Of {plural(len(self.before), 'tool')}: {summary_of(map(change_of, self.edits))}. Decisions: {decided}."

    @property
    def tokens(self) -> str:
        now = roughly(self.after.estimated_tokens)
        return f"{roughly(self.before.estimated_tokens)} → {now}" if self.edits else now


def _beyond(findings: Sequence[Finding], others: Sequence[Finding]) -> list[Finding]:
    """A message may quote text or count words, so one that only reads differently is still the same finding."""
    left = list(findings)
    unmatched = list(others)
    for by_message in (True, False):
        left, unmatched = _unmatched(left, unmatched, by_message), _unmatched(unmatched, left, by_message)
    return left


def _unmatched(findings: list[Finding], others: list[Finding], by_message: bool) -> list[Finding]:
    def identity(each: Finding) -> tuple[object, ...]:
        return each.rule.id, each.key, each.severity, each.hit.path, each.hit.target, by_message and each.hit.message

    spare = Counter(map(identity, others))
    left = []
    for finding in findings:
        spare[key := identity(finding)] -= 1
        if spare[key] < 0:
            left.append(finding)
    return left
