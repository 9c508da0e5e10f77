"""One suite on two versions of a catalogue."""

from collections.abc import Iterable
from functools import cache

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.diff import changes_between
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.tool import Tool
from toolsift.ranking.profile import Profile
from toolsift.ranking.ranker import Ranker
from toolsift.suite.case import Case
from toolsift.suite.evaluation import SuiteResult, judge


def case_changes(
    old: Catalogue, new: Catalogue, cases: Iterable[Case], profile: Profile, top: int | None = None
) -> tuple[SuiteResult, SuiteResult]:
    """A case may name a tool as either version does. Each result's slots are those of its own catalogue."""
    cases, are_single = tuple(cases), len(old.sources) == len(new.sources) == 1
    if are_single and old.sources[0].name != new.sources[0].name:
        # Some hosts index the source's name, and what the two files are called must not move a case.
        old = Catalogue([old.sources[0].renamed(new.sources[0].name)])
    pairs = [(was, now) for was, now in changes_between(old, new) if was and now]
    gone = {source.name for source in old.sources} ^ {source.name for source in new.sources}

    def results(own: Catalogue, other: Catalogue, counterparts: dict[Tool, Tool]) -> SuiteResult:
        @cache
        def local(reference: str) -> str:
            source, _, name = reference.partition("/")
            is_known = own.matching(reference) or other.matching(reference)
            if name and not is_known and are_single:
                reference = name
            if own.matching(reference):
                return reference
            if len(slots := other.matching(reference)) == 1:
                if tool := counterparts.get(other.tools[slots[0]]):
                    return f"{tool.source}/{tool.name}"
                if source in gone:
                    return other.tools[slots[0]].name
            return reference

        ranker = Ranker(DraftedCatalogue(own), profile)
        return SuiteResult(cases, [judge(ranker, case.with_tools_renamed(local), top) for case in cases])

    return results(old, new, {now: was for was, now in pairs}), results(new, old, dict(pairs))
