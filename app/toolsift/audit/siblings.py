"""Siblings that nothing tells apart: their names overlap, a search for either sends both, and neither says which."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from toolsift.audit.misses import is_found
from toolsift.audit.scope import AuditScope
from toolsift.audit.searches import SearchMaker
from toolsift.catalogue.tool import Tool
from toolsift.hosts.host import Host
from toolsift.lint.checklist import says_when
from toolsift.runtime.steps import Steps
from toolsift.text.english import is_english, word_set, words_of
from toolsift.text.verbs import OVERLAPPING_VERBS

_JOINING = word_set("and or then")
# In a name, these say that there is another tool, and not when to prefer this one.
_VARIANTS = word_set(
    "v1 v2 v3 2 new old legacy alt advanced basic simple quick fast smart enhanced extended full raw "
    "info data detail details detailed a an the"
)
_LEAST_SHARED_INPUTS = 0.5


class Siblings(NamedTuple):
    """Two of my tools, and the hosts on which the search for either's name sends both."""

    first: int
    second: int
    search: str
    hosts: Sequence[Host]


def _meaning(words: Sequence[str]) -> Hashable:
    """The same for names that differ only in order, a variant or a verb that overlaps. Plurals stay apart."""
    return tuple(sorted(OVERLAPPING_VERBS.get(word, word) for word in words if word not in _VARIANTS))


def _parts(words: Sequence[str]) -> Iterator[list[str]]:
    """What a name such as "create or update file" does: "create file" and "update file"."""
    parts = [list(part) for is_joint, part in groupby(words, _JOINING.__contains__) if not is_joint]
    if len(parts) > 1:
        yield from (part if len(part) > 1 else part + parts[-1][1:] for part in parts)


def _share_inputs(one: Tool, other: Tool) -> bool:
    own, theirs = one.parameters.keys(), other.parameters.keys()
    return len(own & theirs) >= len(own | theirs) * _LEAST_SHARED_INPUTS


def _points_to(tool: Tool, other: Tool, other_words: Sequence[str]) -> bool:
    """Whether its description helps to choose between the two."""
    text = tool.description
    if says_when(text) or "deprecated" in words_of(text) or not is_english(text):
        return True
    without_own_name = text.replace(tool.name, "") if len(tool.name) > len(other.name) else text
    names = (other.name, "_".join(other_words)) if len(other_words) > 1 else (f"`{other.name}`",)
    return any(name.lower() in without_own_name.lower() for name in names)


def _candidates(scope: AuditScope, words: dict[int, list[str]]) -> Iterator[tuple[int, int]]:
    tool = scope.catalogue.tool
    by_meaning: dict[Hashable, list[int]] = defaultdict(list)
    for slot, own in words.items():
        if meaning := _meaning(own):
            by_meaning[tool(slot).source, meaning].append(slot)
    for slots in by_meaning.values():
        for one, other in pairwise(slots):
            # Tools with the very same words are either namesakes, or for different products under two prefixes.
            if words[one] != words[other] and _share_inputs(tool(one), tool(other)):
                yield one, other
    for slot, own in words.items():
        for part in _parts(own):
            yield from ((other, slot) for other in by_meaning.get((tool(slot).source, _meaning(part)), ())[:1])


def sibling_steps(scope: AuditScope) -> Steps[list[Siblings]]:
    maker = SearchMaker.of(scope.catalogue)
    tool = scope.catalogue.tool
    prefixes, words = {}, {}
    for slot in scope.my_slots if scope.searched_hosts else ():
        prefixes[slot], words[slot] = maker.split(tool(slot))
        yield
    found = []
    for pair in _candidates(scope, words):
        one, other = pair
        yield
        if prefixes[one] != prefixes[other]:
            continue
        if _points_to(tool(one), tool(other), words[other]) or _points_to(tool(other), tool(one), words[one]):
            continue
        searches = [maker.searches(tool(slot))[0].text for slot in pair]
        hosts = []
        for host in scope.searched_hosts:
            selections = map(scope.ranker_on(host).select, searches)
            if all(is_found(selection, slot) for selection in selections for slot in pair):
                hosts.append(host)
            yield
        if hosts:
            found.append(Siblings(one, other, searches[0], hosts))
    return found
