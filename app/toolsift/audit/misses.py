"""Can it be found? Tries the obvious searches for each of my tools, and says why a host does not send one."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from toolsift.audit.scope import AuditScope
from toolsift.audit.searches import SEARCH_KINDS, ObviousSearch, SearchMaker, words_of_name
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.tool import Tool
from toolsift.hosts.host import Host
from toolsift.ranking.fields import reads
from toolsift.ranking.ranker import Ranker
from toolsift.ranking.reasons import reason_for
from toolsift.ranking.rivals import place
from toolsift.ranking.selection import Selection
from toolsift.runtime.steps import Steps
from toolsift.text.english import FUNCTION_WORDS, first_sentence, words_of
from toolsift.text.wording import joined, ordinal, quoted

MissCause = Literal["gated", "word-unmatched", "my-tools", "neighbours"]
MISS_CAUSES: dict[MissCause, str] = {
    "gated": "gated out by a rule of the host",
    "word-unmatched": "a word of the name is missing from the description",
    "my-tools": "even among your own tools",
    "neighbours": "only beside neighbours",
}


def is_found(selection: Selection, slot: int) -> bool:
    """A host that falls back on sending everything has not lost the tool."""
    return selection.is_sent(slot) or (selection.fallback and not selection.why_dropped(slot))


@dataclass(frozen=True, eq=False)
class Miss:
    """One obvious search for which one host does not send the tool."""

    slot: int
    search: ObviousSearch
    host: Host
    ranker: Ranker
    rank: int | None
    # The slots of the tools that are sent.
    sent: Sequence[int]
    # The words of the search that nothing in the tool matches, as the host reads it.
    unmatched: Sequence[str]
    is_gated: bool
    # Whether the host would send it if it had only my tools.
    is_only_beside_neighbours: bool

    @property
    def tool(self) -> Tool:
        return self.ranker.catalogue.tool(self.slot)

    @property
    def cause(self) -> MissCause:
        if self.is_gated:
            return "gated"
        if self.unmatched:
            return "word-unmatched"
        return "neighbours" if self.is_only_beside_neighbours else "my-tools"

    @property
    def place(self) -> str:
        if self.rank:
            return ordinal(self.rank)
        return "gated out" if self.is_gated else "no score"

    @property
    def rivals(self) -> list[str]:
        """The names of the tools that are sent, with their source where it is another."""
        tool = self.ranker.catalogue.tool
        own = tool(self.slot).source
        return [each.name if each.source == own else f"{each.source}/{each.name}" for each in map(tool, self.sent)]

    @property
    def fact(self) -> str:
        """A sentence that `toolsift rank` bears out."""
        name = self.tool.name
        top = self.ranker.profile.top
        what = f"puts {name} {self.place}, and sends {top:,}" if self.rank else f"does not send {name}"
        return f"For {quoted(self.search.text)}, {self.host.title} {what}."

    @cached_property
    def reason(self) -> str:
        """It ranks again, since keeping every miss's scores would take far too much memory."""
        sentences = [reason_for(self.ranker.select(self.search.text), self.slot)]
        own_words = words_of_name(self.tool.name)
        if unread := [word for word in self.unmatched if word in own_words]:
            words = joined(map(quoted, unread))
            sentences.append(f"{self.host.title} does not split this name into words, so it misses {words} there.")
        elif self.unmatched and self.rank:
            sentences.append(f"Nothing that the host reads in it matches {joined(map(quoted, self.unmatched), 'or')}.")
        if self.is_only_beside_neighbours:
            sentences.append("Without the neighbours it would be sent.")
        elif self.cause == "my-tools" and any("/" in rival for rival in self.rivals):
            sentences.append("It would not be sent with only your own tools either.")
        if self.host.search_caveat:
            sentences.append(self.host.search_caveat)
        elif self.host.lists == "names":
            sentences.append("The model sees every name, so it may still ask for this one.")
        return " ".join(sentences)

    @cached_property
    def remedy(self) -> str:
        """The least change that is tried and brings it in, or else the one that comes nearest."""
        profile = self.ranker.profile
        if self.is_gated and profile.verbs:
            return "Start the name with the verb for what the tool does."
        if profile.meaning:
            return "Say plainly, at the start of its description, what it does."
        catalogue = self.ranker.catalogue
        nearest = "Give it a more specific name: its wording is not what holds it back."
        best_rank = self.rank or math.inf
        for advice, tool in self._rewordings():
            draft = catalogue.draft(self.slot).with_tool(tool, catalogue.base)
            selection = self.ranker.with_catalogue(catalogue.with_draft(draft)).select(self.search.text)
            if self.slot in selection.sent:
                return f"{advice} That would make it {place(selection, self.slot)} on {self.host.title}."
            if (rank := selection.rank(self.slot) or math.inf) < best_rank:
                best_rank = rank
                nearest = f"{advice} That alone would make it {ordinal(int(rank))}: it also needs a more specific name."
        return nearest

    def _rewordings(self) -> Iterator[tuple[str, Tool]]:
        tool = self.tool
        words = [word for word in dict.fromkeys(self.search.text.split()) if word not in FUNCTION_WORDS]
        if missing := self.unmatched or [word for word in words if word not in words_of(tool.description)]:
            # At the start, since a host may cut off the end.
            tool = replace(tool, description=f"{' '.join(missing)}. {tool.description}")
            yield f"Use {joined(map(quoted, missing))} in its description.", tool
        both = f"Use {joined(map(quoted, missing))} in its description, and " if missing else ""
        if reads(self.ranker.profile, "search_hint"):
            advice = f"{'give' if both else 'Give'} it the search hint {quoted(self.search.text)}."
            yield both + advice, tool.with_search_hint(f"{self.search.text} {tool.search_hint}".strip())
        short = f"{self.search.text}. {first_sentence(self.tool.description)}"
        advice = (
            f"Cut its description to a sentence or two, such as its first and one that says "
            f"{quoted(self.search.text)}: long texts rank lower."
        )
        if len(short) < len(tool.description):
            yield advice, replace(tool, description=short)
        advice = f"Add a sentence on when to use it, with {joined(map(quoted, words))}: each mention counts."
        yield advice, replace(self.tool, description=f"{' '.join(words)}. {self.tool.description}")


@dataclass(frozen=True)
class Findability:
    """What came of trying every obvious search on every host that searches."""

    search_count: int
    misses: Sequence[Miss]

    @cached_property
    def by_search(self) -> list[list[Miss]]:
        return grouped_by_search(self.misses)


def grouped_by_search(misses: Sequence[Miss]) -> list[list[Miss]]:
    """The misses of each search for each tool. First come the most obvious, and those that miss on most hosts."""
    by_search: dict[tuple[int, str], list[Miss]] = {}
    for miss in misses:
        by_search.setdefault((miss.slot, miss.search.text), []).append(miss)

    def order(same: list[Miss]) -> tuple[int, ...]:
        search = same[0].search
        is_beside = all(miss.is_only_beside_neighbours for miss in same)
        return list(SEARCH_KINDS).index(search.kind), -len(same), is_beside, search.text.count(" ")

    return sorted(by_search.values(), key=order)


class _HostSearcher:
    """Tries searches on one host. It ranks among my tools alone only when a neighbour took a place."""

    def __init__(self, scope: AuditScope, host: Host) -> None:
        self._scope = scope
        self._host = host
        self._ranker = scope.ranker_on(host)

    def misses(self, slot: int, searches: Sequence[ObviousSearch]) -> Iterator[Miss | None]:
        """One value for each search that is tried. If its own name misses it, the other searches say nothing new."""
        if not self._ranker.registry.is_searched[slot]:
            return
        for search in searches:
            selection = self._ranker.select(search.text)
            if is_found(selection, slot):
                yield None
                continue
            yield self._miss(selection, slot, search)
            if search.kind == "name":
                return

    def _miss(self, selection: Selection, slot: int, search: ObviousSearch) -> Miss:
        query = selection.query
        matched = selection.matched_terms(slot)
        terms = [term for term in dict.fromkeys(query.terms) if term not in matched and term not in query.synonyms]
        # A host that compares meanings needs no word to match.
        unmatched = [] if selection.profile.meaning else [query.spelling(term) for term in terms]
        is_gated = selection.failed_gate(slot) is not None
        is_only_beside = self._is_found_among_mine(selection, slot)
        rank = selection.rank(slot)
        return Miss(slot, search, self._host, self._ranker, rank, selection.sent, unmatched, is_gated, is_only_beside)

    def _is_found_among_mine(self, selection: Selection, slot: int) -> bool:
        catalogue = self._scope.catalogue
        if len(self._scope.my_sources) == len(catalogue.base.sources):
            return False
        ranker = self._ranker_of_mine
        own_slot = ranker.catalogue.slot(catalogue.key(slot))
        assert own_slot is not None
        return ranker.select(selection.query.prompt).is_sent(own_slot)

    @cached_property
    def _ranker_of_mine(self) -> Ranker:
        catalogue, sources = self._scope.catalogue, self._scope.my_sources
        return self._ranker.with_catalogue(DraftedCatalogue(catalogue.base.with_only(sources), catalogue.drafts))


def findability_steps(scope: AuditScope, progress: Callable[[], object]) -> Steps[Findability]:
    """`progress` is told of each tool on each host."""
    maker = SearchMaker.of(scope.catalogue)
    searches = {}
    names: set[tuple[str, str]] = set()
    for slot in scope.my_slots if scope.searched_hosts else ():
        tool = scope.catalogue.tool(slot)
        searches[slot] = maker.searches(tool)
        names.update((tool.source, search.text) for search in searches[slot][:1])
        yield
    misses = []
    for host in scope.searched_hosts:
        searcher = _HostSearcher(scope, host)
        for slot, own in searches.items():
            # A variant that is another tool's name is a search for that tool.
            source = scope.catalogue.tool(slot).source
            tried = [each for each in own if each.kind == "name" or (source, each.text) not in names]
            for miss in searcher.misses(slot, tried):
                if miss:
                    misses.append(miss)
                yield
            progress()
    return Findability(sum(map(len, searches.values())), misses)
