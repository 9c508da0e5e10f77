"""The safety net: which obvious searches the drafts lose. It needs no suite, and is never counted with the cases."""

import re
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import chain
from operator import attrgetter
from typing import NamedTuple

from toolsift.audit.misses import is_found
from toolsift.audit.searches import SearchMaker, words_of_name
from toolsift.catalogue.drafts import DraftedCatalogue
from toolsift.catalogue.tool import Tool
from toolsift.hosts.host import Host
from toolsift.ranking.ranker import Ranker
from toolsift.text.english import FUNCTION_WORDS, WORD
from toolsift.text.verbs import USUAL_SYNONYMS
from toolsift.text.wording import joined, plural, quoted, shortened

# With more of my tools than this, those that a draft is least likely to affect are left out.
MOST_TOOLS = 1000
_NAMES_IN_A_STEP = 500
_MOST_WORDS = 100
_MOST_NAMED = 5
_LETTERS_COMPARED = 4


class HostRankers(NamedTuple):
    """One host's ranker without the drafts, and with them."""

    host: Host
    original: Ranker
    drafted: Ranker


class NetChange(NamedTuple):
    """An obvious search whose tool the drafts push out or bring in, on these hosts."""

    slot: int
    search: str
    hosts: Sequence[Host]


@dataclass(frozen=True)
class SafetyNet:
    """What the drafts do to the obvious searches of the tools that have been tried."""

    catalogue: DraftedCatalogue
    lost: Sequence[NetChange]
    # Looked for only among the drafted tools.
    gained: Sequence[NetChange]
    tools_tried: int
    my_tool_count: int
    is_finished: bool

    @property
    def changes(self) -> list[NetChange]:
        return [*self.lost, *self.gained]

    @property
    def pushed_out(self) -> list[int]:
        return list(dict.fromkeys(change.slot for change in self.lost))

    @property
    def summary(self) -> str:
        """As in "get_issue pushed out" and "no tool pushed out"."""
        slots = self.pushed_out
        # "Pushed out" would be taken to be about the prompt, for which the edited tool may just have risen.
        if slots and set(slots) <= self.catalogue.shipping_by_slot.keys():
            return f"{plural(len(self.lost), 'obvious search', 'obvious searches')} lost"
        if len(slots) == 1:
            return f"{shortened(self.catalogue.tool(slots[0]).name, 32)} pushed out"
        return self.count_text

    @property
    def count_text(self) -> str:
        return f"{plural(len(self.pushed_out), 'tool')} pushed out" if self.lost else "no tool pushed out"

    @property
    def losses(self) -> str:
        """A sentence on the tools that are pushed out, or nothing."""
        if not self.lost:
            return ""
        first_losses = {change.slot: change for change in reversed(self.lost)}
        clauses = (
            f"{shortened(self.catalogue.tool(slot).name)} for {quoted(shortened(first_losses[slot].search))}"
            for slot in self.pushed_out
        )
        hosts = joined(dict.fromkeys(host.title for change in self.lost for host in change.hosts), "or")
        return f"With the drafts, {hosts} no longer sends {joined(clauses, 'or', most=_MOST_NAMED)}."

    @property
    def method(self) -> str:
        tried = f"all {self.my_tool_count:,}" if self.tools_tried >= self.my_tool_count else f"{self.tools_tried:,}"
        so_far = "" if self.is_finished else " so far"
        return (
            "A tool is pushed out if a host sent it for an obvious search, such as its own name, and no longer does. "
            f"The searches for {tried} of your tools were tried{so_far}. They are not counted with your cases."
        )


def safety_net_steps(
    hosts: Sequence[HostRankers], neighbours: Set[str], first: Iterable[int] = ()
) -> Iterator[SafetyNet | None]:
    """Yields None after each search. It yields a net once the likeliest tools are tried, and again at the end.

    `first` are the slots to try first, such as those that were pushed out a keystroke ago. There must be a host.
    """
    catalogue = hosts[0].drafted.catalogue
    maker = SearchMaker.of(catalogue)
    drafted_sources = {draft.key.source for draft in catalogue.shipping}
    sources = sorted(catalogue.base.sources, key=lambda source: source.name not in drafted_sources)
    spans = [catalogue.base.slots_of(source.name) for source in sources if source.name not in neighbours]
    my_tool_count = sum(map(len, spans)) + len(catalogue.added) - len(catalogue.removed)
    likeliest = chain(first, catalogue.shipping_by_slot, _named_for_changed_words(catalogue, spans))
    lost: list[NetChange] = []
    gained: list[NetChange] = []
    tried: set[int] = set()
    for slots, is_last in ((likeliest, False), (chain(*spans), True)):
        for slot in slots:
            if len(tried) >= MOST_TOOLS:
                break
            if slot is None or slot in tried or slot in catalogue.removed or slot >= catalogue.slot_count:
                yield None
                continue
            tried.add(slot)
            for search in maker.searches(catalogue.tool(slot)):
                moves = {}
                for each in hosts:
                    moves[each.host] = _move(each, slot, search.text)
                    yield None
                for changes, sign in ((lost, -1), (gained, 1)):
                    if moved_on := [host for host, move in moves.items() if move == sign]:
                        changes.append(NetChange(slot, search.text, moved_on))
        by_slot = attrgetter("slot")
        yield SafetyNet(
            catalogue, sorted(lost, key=by_slot), sorted(gained, key=by_slot), len(tried), my_tool_count, is_last
        )


def _move(rankers: HostRankers, slot: int, search: str) -> int:
    """-1 if the drafts push the tool out, 1 if they bring a drafted tool in, and otherwise 0."""
    catalogue = rankers.drafted.catalogue
    if slot in catalogue.added:
        return 0
    is_found_now = is_found(rankers.drafted.select(search), slot)
    if is_found_now and slot not in catalogue.shipping_by_slot:
        return 0
    return is_found_now - is_found(rankers.original.select(search), slot)


def _words_in(tool: Tool | None) -> set[str]:
    if tool is None:
        return set()
    texts = (tool.description, tool.search_hint, *tool.parameters, *tool.parameters.values())
    return {*words_of_name(tool.name), *WORD.findall(" ".join(texts).lower())}


def _named_for_changed_words(catalogue: DraftedCatalogue, spans: Sequence[range]) -> Iterator[int | None]:
    """The tools whose names have a word that a draft adds or removes. None is a pause in a long scan."""
    words: set[str] = set()
    for draft in catalogue.shipping:
        words |= _words_in(draft.change.old) ^ _words_in(draft.change.new)
        yield None
    words |= {verb for verb, synonyms in USUAL_SYNONYMS.items() if not words.isdisjoint(synonyms)}
    starts = sorted({word[:_LETTERS_COMPARED] for word in words - FUNCTION_WORDS if len(word) > 2})[:_MOST_WORDS]
    if not starts:
        return
    has_word = re.compile("|".join(map(re.escape, starts))).search
    tools = catalogue.base.tools
    for at, slot in enumerate(chain(*spans)):
        if has_word(tools[slot].name.lower()):
            yield slot
        elif at % _NAMES_IN_A_STEP == 0:
            yield None
