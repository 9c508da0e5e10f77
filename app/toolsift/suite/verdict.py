"""The before-and-after verdict: which cases a change to the catalogue fixes, and which it breaks.

It is computed by a generator that yields after each case, so that the window can run it between keystrokes.
"""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TypeVar

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.diff import changes_between
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.tool import Tool
from toolsift.ranking.profile import Profile
from toolsift.ranking.ranker import Ranker
from toolsift.suite.case import Case
from toolsift.suite.evaluation import SuiteResult, judge

T = TypeVar("T")
# Work that yields often, and returns its result at the end.
Steps = Generator[None, None, T]


@dataclass(frozen=True)
class Verdict:
    """One suite on one host, before a change and after it. Each side's slots are those of its own ranker."""

    before: SuiteResult
    after: SuiteResult

    @property
    def profile(self) -> Profile:
        return self.after.ranker.profile

    @cached_property
    def fixed(self) -> list[int]:
        """Positions in the suite."""
        return _passing_only_in(self.after, self.before)

    @cached_property
    def broken(self) -> list[int]:
        return _passing_only_in(self.before, self.after)


def _passing_only_in(result: SuiteResult, other: SuiteResult) -> list[int]:
    pairs = zip(result.by_case, other.by_case, strict=True)
    return [at for at, (own, others) in enumerate(pairs) if own.passed and not others.passed]


def run_to_end(steps: Steps[T]) -> T:
    while True:
        try:
            next(steps)
        except StopIteration as end:
            result: T = end.value
            return result


def suite_steps(ranker: Ranker, cases: Sequence[Case], top: int | None = None) -> Steps[SuiteResult]:
    by_case = []
    for case in cases:
        by_case.append(judge(ranker, case, top))
        yield
    return SuiteResult(ranker, cases, by_case, top)


def evaluate(ranker: Ranker, cases: Sequence[Case], top: int | None = None) -> SuiteResult:
    return run_to_end(suite_steps(ranker, cases, top))


def verdict_steps(
    before: Ranker, after: Ranker, cases: Sequence[Case], top: int | None = None, known: Sequence[SuiteResult] = ()
) -> Steps[Verdict]:
    """A side that is among the `known` results is not judged again."""
    results = list(known)
    sides = []
    for ranker in (before, after):
        result = next((each for each in results if each.is_of(ranker, cases, top)), None)
        if result is None:
            result = yield from suite_steps(ranker, cases, top)
            results.append(result)
        sides.append(result)
    return Verdict(*sides)


def verdict_between_versions(
    old: Catalogue, new: Catalogue, cases: Sequence[Case], profile: Profile, top: int | None = None
) -> Verdict:
    """For two versions of a catalogue, where a case may name a tool as either version does."""
    if len(old.sources) == len(new.sources) == 1:
        # Some hosts index the source's name, and what the two files are called must not move a case.
        old = Catalogue([old.sources[0].renamed(new.sources[0].name)])
    old_to_new = {was: now for was, now in changes_between(old, new) if was and now}
    new_to_old = {now: was for was, now in old_to_new.items()}
    before = evaluate(Ranker(DraftedCatalogue(old), profile), _in_terms_of(old, new, new_to_old, cases), top)
    after = evaluate(Ranker(DraftedCatalogue(new), profile), _in_terms_of(new, old, old_to_new, cases), top)
    return Verdict(before, after)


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
