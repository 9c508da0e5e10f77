"""The one verdict: which cases a change to the catalogue fixes, breaks and moves, over a project's hosts.

It is computed by generators that yield after each case, so that the window can run them between keystrokes.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Literal, NamedTuple

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.diff import changes_between
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.tool import Tool
from toolsift.hosts.host import Host
from toolsift.ranking.profile import Profile
from toolsift.ranking.ranker import Ranker
from toolsift.runtime.steps import Steps, run_to_end
from toolsift.suite.case import Case
from toolsift.suite.evaluation import CaseResult, Status, SuiteResult, judge
from toolsift.text.wording import joined, plural

Effect = Literal["broken", "fixed", "down", "up"]
# Where hosts differ on a case, it counts as the first of these that any of them gives.
EFFECTS: tuple[Effect, ...] = ("broken", "fixed", "down", "up")
# A case's result over several hosts is likewise that of the first of these labels.
_WORST_FIRST = ("failed", "fallback", "unconfirmed", "passed", "live-only")


@dataclass(frozen=True)
class HostVerdict:
    """One suite on one host, before a change and after it. Each side's slots are those of its own ranker."""

    host: Host
    before: SuiteResult
    after: SuiteResult

    @cached_property
    def effects(self) -> dict[int, Effect]:
        """By position in the suite, for the cases that the change does something to."""
        if self.before is self.after:
            return {}
        effects = map(_effect, self.before.by_case, self.after.by_case)
        return {at: effect for at, effect in enumerate(effects) if effect}

    def cases_that_are(self, effect: Effect) -> list[int]:
        return [at for at, each in self.effects.items() if each == effect]


def _effect(before: CaseResult, after: CaseResult) -> Effect | None:
    if before.passed != after.passed:
        return "fixed" if after.passed else "broken"
    was = before.worst_place, before.rank or math.inf
    now = after.worst_place, after.rank or math.inf
    if was == now:
        return None
    return "up" if now < was else "down"


class Tally(NamedTuple):
    """A verdict's numbers, which every view and command shows alike. Each counts cases."""

    total: int
    # On every host.
    passed_before: int
    passed: int
    # They fail only where the prompt stood in for a search.
    unconfirmed: int
    thin: int
    fixed: int
    # Those of `fixed` that still do not pass on some host.
    fixed_in_part: int
    broken: int
    # Those of `broken` that are unconfirmed wherever they broke.
    broken_unconfirmed: int
    # These two changed rank, and neither began nor ceased to pass.
    up: int
    down: int


@dataclass(frozen=True)
class Verdict:
    """One suite over several hosts, before a change and after it. A case counts once, by its worst host."""

    cases: Sequence[Case]
    by_host: Sequence[HostVerdict]
    # Hosts that were asked for, and that have no ranker.
    unranked: Sequence[Host] = ()

    def on(self, host: Host) -> HostVerdict | None:
        return next((each for each in self.by_host if each.host.id == host.id), None)

    @cached_property
    def effects(self) -> dict[int, Effect]:
        """By position in the suite, in its order, for the cases that the change does something to."""
        effects: dict[int, Effect] = {}
        for effect in EFFECTS:
            for each in self.by_host:
                for at in each.cases_that_are(effect):
                    effects.setdefault(at, effect)
        return dict(sorted(effects.items()))

    def cases_that_are(self, effect: Effect) -> list[int]:
        return [at for at, each in self.effects.items() if each == effect]

    def hosts_with_effect(self, at: int) -> list[HostVerdict]:
        """Those that give the case its entry in `effects`, the ones where that is confirmed first."""
        hosts = [each for each in self.by_host if at in each.effects and each.effects[at] == self.effects[at]]
        return sorted(hosts, key=lambda each: each.after.by_case[at].unconfirmed)

    def worst_host(self, at: int) -> HostVerdict:
        """The one on which the case does worst after the change. There must be a host with a ranker."""
        return min(self.by_host, key=lambda each: _worst_first(each.after.by_case[at]))

    def is_fixed_in_part(self, at: int) -> bool:
        """Fixed on some hosts, and still not passing on another."""
        return self.effects.get(at) == "fixed" and not self.after[at].passed

    def telling_host(self, at: int) -> HostVerdict:
        """The one on which to show the case: where the change did most to it, or else where it does worst."""
        return self.hosts_with_effect(at)[0] if at in self.effects else self.worst_host(at)

    @cached_property
    def before(self) -> list[CaseResult]:
        """Each case's worst result. Empty if no host has a ranker."""
        return _worst_results(each.before for each in self.by_host)

    @cached_property
    def after(self) -> list[CaseResult]:
        return _worst_results(each.after for each in self.by_host)

    @cached_property
    def tally(self) -> Tally:
        effects = list(self.effects.values())
        broken = [self.telling_host(at).after.by_case[at] for at in self.cases_that_are("broken")]
        return Tally(
            total=sum(result.status is not Status.LIVE_ONLY for result in self.after),
            passed_before=sum(result.passed for result in self.before),
            passed=sum(result.passed for result in self.after),
            unconfirmed=sum(result.unconfirmed for result in self.after),
            thin=sum(bool(result.thinness) for result in self.after),
            fixed=effects.count("fixed"),
            fixed_in_part=sum(map(self.is_fixed_in_part, self.effects)),
            broken=len(broken),
            broken_unconfirmed=sum(result.unconfirmed for result in broken),
            up=effects.count("up"),
            down=effects.count("down"),
        )

    # Its words, here so that no two places tell it differently.

    @property
    def where(self) -> str:
        if len(self.by_host) == 1:
            return f"on {self.by_host[0].host.title}"
        return f"across {plural(len(self.by_host), 'host')}"

    @property
    def effect_phrases(self) -> list[tuple[Effect, str]]:
        """Fixed and broken always, and moves if there are any."""
        tally = self.tally
        doubt = f" ({tally.broken_unconfirmed:,} unconfirmed)" if tally.broken_unconfirmed else ""
        some = "" if tally.fixed_in_part == tally.fixed else f"{tally.fixed_in_part:,} "
        in_part = f" ({some}on some hosts only)" if tally.fixed_in_part else ""
        phrases: list[tuple[Effect, str]] = [
            ("fixed", f"{tally.fixed:,} fixed{in_part}"),
            ("broken", f"{tally.broken:,} broken{doubt}"),
        ]
        if tally.up:
            phrases.append(("up", f"{tally.up:,} moved up"))
        if tally.down:
            phrases.append(("down", f"{tally.down:,} moved down"))
        return phrases

    @property
    def effects_text(self) -> str:
        """As in "2 fixed, 0 broken, 1 moved down across 3 hosts"."""
        return f"{', '.join(phrase for _, phrase in self.effect_phrases)} {self.where}"

    @property
    def passes_text(self) -> str:
        """As in "5 of 7 cases pass (1 thin), 2 unconfirmed"."""
        tally = self.tally
        text = f"{tally.passed:,} of {plural(tally.total, 'case passes', 'cases pass')}"
        if tally.thin:
            text += f" ({tally.thin:,} thin)"
        if tally.unconfirmed:
            text += f", {tally.unconfirmed:,} unconfirmed"
        return text

    @property
    def summary(self) -> str:
        if not self.by_host:
            return self.unranked_text or "No case is judged, since Toolsift cannot rank as any of your hosts does."
        return f"{self.effects_text} · {self.passes_text}"

    @property
    def unranked_text(self) -> str:
        """A sentence on the hosts that are left out, if there are any."""
        titles = [host.title for host in self.unranked if host.is_product]
        if not titles:
            return ""
        return f"No case is judged on {joined(titles, 'or')}, whose ranking is not modelled."


def _worst_first(result: CaseResult) -> tuple[int, bool, float]:
    return _WORST_FIRST.index(result.label), not result.thinness, -result.worst_place


def _worst_results(sides: Iterable[SuiteResult]) -> list[CaseResult]:
    by_host = [side.by_case for side in sides]
    if len(by_host) == 1:
        return list(by_host[0])
    return [min(results, key=_worst_first) for results in zip(*by_host, strict=True)]


def suite_steps(ranker: Ranker, cases: Sequence[Case], top: int | None = None) -> Steps[SuiteResult]:
    by_case = []
    for case in cases:
        by_case.append(judge(ranker, case, top))
        yield
    return SuiteResult(ranker, cases, by_case, top)


def evaluate(ranker: Ranker, cases: Sequence[Case], top: int | None = None) -> SuiteResult:
    return run_to_end(suite_steps(ranker, cases, top))


def host_verdict_steps(
    host: Host,
    before: Ranker,
    after: Ranker,
    cases: Sequence[Case],
    top: int | None = None,
    known: Sequence[SuiteResult] = (),
) -> Steps[HostVerdict]:
    """A side that is among the `known` results is not judged again."""
    results = list(known)
    sides = []
    for ranker in (before, after):
        result = next((each for each in results if each.is_of(ranker, cases, top)), None)
        if result is None:
            result = yield from suite_steps(ranker, cases, top)
            results.append(result)
        sides.append(result)
    return HostVerdict(host, *sides)


def verdict_between_versions(
    old: Catalogue,
    new: Catalogue,
    cases: Sequence[Case],
    hosts: Sequence[tuple[Host, Profile | None]],
    top: int | None = None,
) -> Verdict:
    """For two versions of a catalogue, where a case may name a tool as either version does.

    Each host comes with the profile to rank by, if it has one.
    """
    if len(old.sources) == len(new.sources) == 1:
        # Some hosts index the source's name, and what the two files are called must not move a case.
        old = Catalogue([old.sources[0].renamed(new.sources[0].name)])
    old_to_new = {was: now for was, now in changes_between(old, new) if was and now}
    new_to_old = {now: was for was, now in old_to_new.items()}
    old_cases = _in_terms_of(old, new, new_to_old, cases)
    new_cases = _in_terms_of(new, old, old_to_new, cases)
    by_host = []
    for host, profile in hosts:
        if profile:
            before = evaluate(Ranker(DraftedCatalogue(old), profile), old_cases, top)
            after = evaluate(Ranker(DraftedCatalogue(new), profile), new_cases, top)
            by_host.append(HostVerdict(host, before, after))
    return Verdict(new_cases, by_host, [host for host, profile in hosts if profile is None])


def _in_terms_of(own: Catalogue, other: Catalogue, counterparts: dict[Tool, Tool], cases: Sequence[Case]) -> list[Case]:
    """The cases, with each tool named as `own` names it. `counterparts` leads from the other's tools to its."""
    have_one_source = len(own.sources) == len(other.sources) == 1
    unshared_sources = {source.name for source in own.sources} ^ {source.name for source in other.sources}

    @cache
    def translated(reference: str) -> str:
        source, _, name = reference.partition("/")
        is_known = own.matching(reference) or other.matching(reference)
        if name and have_one_source and not is_known:
            reference = name
        slots = other.matching(reference)
        if own.matching(reference) or len(slots) != 1:
            return reference
        theirs = other.tools[slots[0]]
        if tool := counterparts.get(theirs):
            return f"{tool.source}/{tool.name}"
        return theirs.name if source in unshared_sources else reference

    return [case.with_tools_renamed(translated) for case in cases]
