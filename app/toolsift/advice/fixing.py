"""Finds the edits for a whole suite, and measures what they gain on cases that they were not made from."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from toolsift.advice.case_words import words_in
from toolsift.advice.fitting import Fitter, ToolEdit, tools_of
from toolsift.advice.gaps import gap_text
from toolsift.advice.overclaims import Overclaim
from toolsift.advice.trials import Baseline, Trial
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.hosts.host import Host
from toolsift.ranking.ranker import Ranker
from toolsift.runtime.steps import Steps
from toolsift.suite.case import Case
from toolsift.suite.evaluation import Status, SuiteResult
from toolsift.suite.verdict import Verdict, host_verdict_steps
from toolsift.text.wording import joined, plural, quoted, shortened

DEFAULT_BUDGET = 500
FEWEST_TO_MEASURE = 30
_ONE_HELD_OUT_IN = 3
# Where each stage ends, as a share of all the work.
_JUDGED, _MEASURED, _FITTED = 0.1, 0.45, 0.95


class HeldOut(NamedTuple):
    """How many cases were held out, and the share of them that passes, as a mean over the hosts."""

    cases: int
    before: float
    after: float


class Gap(NamedTuple):
    """A tool that still misses these cases with the edits, and what it lacks for the first."""

    slot: int
    cases: Sequence[int]
    # The position of the host that the text is about.
    host: int
    text: str


@dataclass(frozen=True)
class FixPlan:
    """What `fix_steps` found. Its slots are those of `catalogue`, which is without the edits."""

    catalogue: DraftedCatalogue
    edited: DraftedCatalogue
    edits: Sequence[ToolEdit]
    verdict: Verdict
    held_out: HeldOut | None
    gaps: Sequence[Gap]
    # Those whose sentence no edit removes.
    overclaims: Sequence[Overclaim]
    # How many edits were left out for each reason.
    over_budget: int
    unsafe: int
    # The prompt that many of the unsafe edits would break, if there is one.
    holding_up: str

    @property
    def tokens(self) -> int:
        return sum(edit.tokens for edit in self.edits)

    def broken_by(self, edit: ToolEdit) -> list[int]:
        results = {at: self.verdict.telling_host(at).after.by_case[at] for at in self.verdict.cases_that_are("broken")}
        return [at for at, result in results.items() if edit.slot in (*result.sent, *result.wanted)]

    def needs_text(self, edit: ToolEdit) -> str:
        """Empty if it is safe by itself, as far as the cases at risk show."""
        names = [self.catalogue.tool(slot).name for slot in edit.needs]
        if not names:
            return ""
        return f"By itself it breaks a case. Take it with the edit{'s' * (len(names) > 1)} to {joined(names)}."

    @property
    def unconfirmed(self) -> int:
        cases = range(len(self.verdict.cases))
        return sum(any(each.after.by_case[at].unconfirmed for each in self.verdict.by_host) for at in cases)

    @property
    def summary(self) -> str:
        verdict = self.verdict
        if not self.edits:
            is_done = verdict.tally.passed == verdict.tally.total
            return f"Every case passes {verdict.where}." if is_done else f"Toolsift has no sound edit {verdict.where}."
        effects = ", ".join(phrase for effect, phrase in verdict.effect_phrases if effect in ("fixed", "broken"))
        return f"{plural(len(self.edits), 'edit')}, {self.tokens:+,} tokens: {effects} {verdict.where}."

    @property
    def gain_text(self) -> str:
        """Empty if there is no edit."""
        if not self.edits:
            return ""
        made_from = "That is on the cases that the edits were made from."
        if self.held_out is None:
            return f"{made_from} The gain on others is not measured: that takes {FEWEST_TO_MEASURE} different cases."
        cases, before, after = self.held_out
        return f"{made_from} On {cases:,} cases held out of a trial run, passes went from {before:.1%} to {after:.1%}."

    @property
    def notes(self) -> list[str]:
        notes = []
        if count := self.unconfirmed:
            notes.append(
                f"{plural(count, 'unconfirmed miss is', 'unconfirmed misses are')} left alone, for want of a search."
            )
        if self.over_budget:
            notes.append(f"{plural(self.over_budget, 'more edit')} would help, with a larger budget.")
        if self.unsafe:
            notes.append(
                f"{plural(self.unsafe, 'edit is', 'edits are')} left out for breaking a case or an obvious search."
            )
        if self.holding_up:
            prompt = quoted(shortened(self.holding_up))
            notes.append(f"Many of them would break {prompt}. Make that pass with room to spare, and try again.")
        return notes


def fix_steps(
    rankers: Mapping[Host, Ranker],
    cases: Sequence[Case],
    guards: Sequence[Case],
    is_editable: Callable[[int], bool],
    budget: int,
    top: int | None,
    progress: Callable[[float], object],
) -> Steps[FixPlan]:
    """`guards` must not break, and count for nothing else. `progress` is told the share that is done."""

    def stage(start: float, end: float) -> Callable[[float], object]:
        return lambda share: progress(start + share * (end - start))

    baseline = Baseline(list(rankers.values()), [*cases, *guards], top, is_editable)
    for at in range(len(baseline.cases)):
        yield from baseline.judge(baseline.trials([at]))
        progress(at / len(baseline.cases) * _JUDGED)
    judged = [at for at in range(len(cases)) if baseline.results[Trial(0, at)].status is not Status.LIVE_ONLY]
    guarded = range(len(cases), len(baseline.cases))

    held_out = None
    if held := (yield from _positions_to_hold_out(baseline, judged)):
        others = sorted(set(judged) - set(held))
        trial_edits = yield from Fitter(baseline, others, guarded, budget).steps(stage(_JUDGED, _MEASURED))
        held_out = yield from _measured(baseline, trial_edits, held)

    fitter = Fitter(baseline, judged, guarded, budget)
    edits = yield from fitter.steps(stage(_MEASURED, _FITTED))
    edited = baseline.with_tools(tools_of(edits))
    by_host = []
    for position, (host, ranker) in enumerate(rankers.items()):
        before = SuiteResult(ranker, cases, [baseline.results[Trial(position, at)] for at in range(len(cases))], top)
        after = ranker.with_catalogue(edited) if edits else ranker
        by_host.append((yield from host_verdict_steps(host, ranker, after, cases, top, [before])))
    verdict = Verdict(cases, by_host)
    gaps = yield from _gaps(fitter, baseline, verdict, top)
    standing = [claim for claim in fitter.overclaims if all(edit.removal != claim for edit in edits)]
    left_out = len(fitter.over_budget), len(fitter.unsafe)
    holding_up = next((baseline.cases[trial.case].prompt for trial in fitter.holding_up), "")
    return FixPlan(baseline.catalogue, edited, edits, verdict, held_out, gaps, standing, *left_out, holding_up)


def _positions_to_hold_out(baseline: Baseline, judged: Sequence[int]) -> Steps[list[int]]:
    """A third of each tool's cases. Those that say the same stay together, or one would give the other away."""
    groups: dict[frozenset[str] | str, list[int]] = {}
    for at in judged:
        case = baseline.cases[at]
        groups.setdefault(words_in(case).signature or case.prompt, []).append(at)
        yield
    if len(groups) < FEWEST_TO_MEASURE:
        return []

    def order(group: list[int]) -> tuple[list[int], bytes]:
        prompt = min(baseline.cases[at].prompt for at in group)
        wanted = baseline.results[Trial(0, group[0])].wanted
        return sorted(wanted), hashlib.sha256(prompt.encode("utf-8", "replace")).digest()

    return [at for group in sorted(groups.values(), key=order)[::_ONE_HELD_OUT_IN] for at in group]


def _measured(baseline: Baseline, edits: Sequence[ToolEdit], positions: Sequence[int]) -> Steps[HeldOut]:
    trials = baseline.trials(positions)
    results = yield from baseline.judge_with(tools_of(edits), trials)
    before, after = (sum(side[trial].passed for trial in trials) / len(trials) for side in (baseline.results, results))
    return HeldOut(len(positions), before, after)


def _gaps(fitter: Fitter, baseline: Baseline, verdict: Verdict, top: int | None) -> Steps[list[Gap]]:
    """Those with the most cases first."""
    gaps = []
    for slot, misses in fitter.misses_by_slot.items():
        if left := [trial for trial in misses if not verdict.by_host[trial.host].after.by_case[trial.case].passed]:
            after = verdict.by_host[left[0].host].after
            text = after.by_case[left[0].case].text
            selection = after.ranker.select(text, verdict.cases[left[0].case].top or top)
            where = f"For {quoted(shortened(text))} on {verdict.by_host[left[0].host].host.title}"
            cases = list(dict.fromkeys(trial.case for trial in left))
            lacking = f"{where}: {gap_text(selection, slot, fitter.gap_of(slot))}"
            gaps.append(Gap(slot, cases, left[0].host, lacking + _unsafe_text(fitter, baseline, slot)))
            yield
    return sorted(gaps, key=lambda gap: -len(gap.cases))


def _unsafe_text(fitter: Fitter, baseline: Baseline, slot: int) -> str:
    """Of the tool's edit that was left out, if one was."""
    for edit in fitter.unsafe:
        if edit.slot == slot and edit.addition.words and (broken := fitter.broken_by_unsafe.get(slot)):
            words = joined(quoted(word.text) for word in edit.addition.words)
            return f" Adding {words} would break {quoted(shortened(baseline.cases[broken[0].case].prompt))}."
    return ""
