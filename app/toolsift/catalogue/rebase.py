"""Lays a source's drafts over a newer version of it. No draft is dropped here, and no delta is changed."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.delta import Likeness
from toolsift.catalogue.drafts import Draft, Drafts, DraftState, unused_key
from toolsift.catalogue.source import Source
from toolsift.catalogue.tool import ToolKey

# For tools whose fate is certain, as after shipping: the name that each has now, or None if it was removed.
KnownNames = Mapping[ToolKey, str | None]


class Rebased(NamedTuple):
    """The drafts after a reload, and what became of them."""

    drafts: Drafts
    # From each draft's key before the reload to its key now.
    keys: dict[ToolKey, ToolKey]
    # From old to new, the names of the tools that the source now calls something else.
    renames: dict[str, str]
    # The drafts that the source has just come to match, which can be retired.
    to_retire: list[ToolKey]


class _Candidate(NamedTuple):
    """A tool of the new version that may be a draft's."""

    slot: int
    # How many of the description and the inputs are the draft's.
    matches: int
    keeps_name: bool
    keeps_occurrence: bool


class Rebaser:
    """One new version of a source. It serves every state in the undo history, and these share most drafts."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self._catalogue = Catalogue([source])
        self._likenesses: dict[tuple[Draft, int], Likeness] = {}
        self._laid_over: dict[tuple[Draft, int], Draft] = {}

    def rebase(self, drafts: Drafts, known: KnownNames) -> Rebased:
        own = [draft for draft in drafts if draft.key.source == self.source.name]
        slots = _assign(self._candidates(own, known))
        rebased = {draft: self._over(draft, slot) for draft, slot in slots.items()}
        taken = {draft.key for draft in own}
        for draft in own:
            if draft not in slots:
                rebased[draft] = self._without_tool(draft, taken)
                taken.add(rebased[draft].key)
        for draft in self._confirmed_removals(rebased, known):
            rebased[draft] = replace(rebased[draft], state=DraftState.IN_SOURCE)
        keys = {old.key: new.key for old, new in rebased.items()}
        renames = {
            old.key.name: new.key.name
            for old, new in rebased.items()
            if old.key.name != new.key.name and not old.delta.is_new
        }
        to_retire = [new.key for old, new in rebased.items() if _is_newly_in_source(old, new) and not new.invalid_text]
        return Rebased(Drafts(rebased.get(draft, draft) for draft in drafts), keys, renames, to_retire)

    def _candidates(self, drafts: Sequence[Draft], known: KnownNames) -> dict[Draft, list[_Candidate]]:
        """Each draft's possible tools, the likeliest first."""
        given_up = Counter(each.key.name for each in drafts if _gives_up_name(each))
        known_names = {name for key, name in known.items() if key.source == self.source.name}
        candidates = {}
        for draft in drafts:
            if draft.key in known:
                slots = self._catalogue.slots_by_name.get(known[draft.key] or "", [])
            else:
                slots = self._slots_for(draft, given_up, known_names)
            found = [self._candidate(draft, slot) for slot in slots]
            candidates[draft] = sorted(found, key=_rank, reverse=True)
        return candidates

    def _candidate(self, draft: Draft, slot: int) -> _Candidate:
        key = self._catalogue.key(slot)
        keeps_name = draft.original is not None and key.name == draft.key.name
        return _Candidate(slot, sum(self._likeness(draft, slot)), keeps_name, key == draft.key)

    def _likeness(self, draft: Draft, slot: int) -> Likeness:
        if (draft, slot) not in self._likenesses:
            self._likenesses[draft, slot] = draft.delta.likeness(self._catalogue.tools[slot])
        return self._likenesses[draft, slot]

    def _slots_for(self, draft: Draft, given_up: Counter[str], others_names: set[str | None]) -> list[int]:
        by_name, delta = self._catalogue.slots_by_name, draft.delta
        names = [delta.original.name, delta.name]
        if draft.original is not None:
            names.insert(0, draft.key.name)
        # A name that is known to be another tool's now cannot be this one's.
        names = [name for name in dict.fromkeys(names) if name not in others_names]
        slots = (slot for name in names if name is not None for slot in by_name.get(name, ()))
        return [slot for slot in slots if self._may_be_tool_of(draft, slot, given_up)]

    def _may_be_tool_of(self, draft: Draft, slot: int, given_up: Counter[str]) -> bool:
        """The name is enough where the draft's tool was last seen under it. Any other name needs more."""
        name, likeness = self._catalogue.tools[slot].name, self._likeness(draft, slot)
        if draft.original is not None and name == draft.key.name and draft.key.occurrence > 0:
            # To remove a stranger that came under the name of an absent tool would be worse than to go on waiting.
            was_absent = draft.state is not DraftState.APPLIED
            return any(likeness) or not (draft.removed and was_absent)
        if name == draft.delta.name and not draft.removed:
            # One more tool must have the drafted name than would have it anyway.
            others = draft.namesake_count - given_up[name]
            return all(likeness) or len(self._catalogue.slots_by_name[name]) > others
        # It has left this name, or lost it, so another tool may have it by now.
        return likeness.description

    def _over(self, draft: Draft, slot: int) -> Draft:
        if (draft, slot) in self._laid_over:
            return self._laid_over[draft, slot]
        delta, current = draft.delta, self._catalogue.tools[slot]
        is_met = not draft.removed and delta.is_met_by(current)
        namesakes = [each for each in self._catalogue.slots_by_name.get(delta.name or "", ()) if each != slot]
        self._laid_over[draft, slot] = replace(
            draft,
            key=self._catalogue.key(slot),
            original=current,
            tool=delta.laid_over(current),
            namesake_count=max(draft.namesake_count, len(namesakes)),
            state=DraftState.IN_SOURCE if is_met else DraftState.APPLIED,
            conflict="" if is_met else delta.conflict_with(current),
            rebased_from=delta,
        )
        return self._laid_over[draft, slot]

    def _without_tool(self, draft: Draft, taken: set[ToolKey]) -> Draft:
        """A new tool is new again, and any other draft waits."""
        delta, key = draft.delta, draft.key
        if self._catalogue.slot(key) is not None or (delta.is_new and key.occurrence > 0):
            key = unused_key(key.source, key.name, taken)
        return replace(
            draft,
            key=key,
            original=None if delta.is_new else delta.original,
            tool=delta.laid_over(delta.original),
            state=DraftState.APPLIED if delta.is_new else DraftState.WAITING,
            conflict=delta.conflict,
            rebased_from=delta,
        )

    def _confirmed_removals(self, rebased: Mapping[Draft, Draft], known: KnownNames) -> list[Draft]:
        """A tool's absence alone proves nothing, since another branch or a half-written file would lack it too."""
        waiting = [old for old, new in rebased.items() if new.state is DraftState.WAITING]
        came_with_the_rest = all(old.removed for old in waiting) and any(
            _is_newly_in_source(*each) for each in rebased.items()
        )
        reused = {new.key.name for new in rebased.values() if _has_new_name(new)}
        return [
            old
            for old in waiting
            if old.removed
            and (
                old.state is DraftState.IN_SOURCE
                or old.key in known
                or old.key.name in reused
                or (came_with_the_rest and old.ships)
            )
        ]


def _gives_up_name(draft: Draft) -> bool:
    """Whether its tool had its key's name until now, and is to lose it."""
    if draft.original is None or draft.state is not DraftState.APPLIED:
        return False
    return draft.removed or draft.tool.name != draft.key.name


def _rank(candidate: _Candidate) -> tuple[int, bool, bool]:
    return candidate.matches, candidate.keeps_name, candidate.keeps_occurrence


def _has_new_name(draft: Draft) -> bool:
    """Whether the source has the draft's tool under its drafted name."""
    is_found = draft.original is not None and draft.state is not DraftState.WAITING
    return is_found and draft.key.name == draft.delta.name


def _is_newly_in_source(old: Draft, new: Draft) -> bool:
    return new.state is DraftState.IN_SOURCE and old.state is not DraftState.IN_SOURCE


def _assign(candidates: Mapping[Draft, Sequence[_Candidate]]) -> dict[Draft, int]:
    """Give each tool to at most one draft, so that renames which swap or reuse names resolve as a whole."""
    slots: dict[Draft, int] = {}
    holders: dict[int, Draft] = {}
    pairs = [(candidate, draft) for draft, own in candidates.items() for candidate in own]
    for candidate, draft in sorted(pairs, key=lambda pair: _rank(pair[0]), reverse=True):
        if draft not in slots and candidate.slot not in holders:
            slots[draft], holders[candidate.slot] = candidate.slot, draft
    for draft in candidates:
        if draft in slots:
            continue
        for moved, slot in _chain_of_moves(draft, candidates, holders):
            if slot is None:
                del slots[moved]
            else:
                slots[moved], holders[slot] = slot, moved
    return slots


def _chain_of_moves(
    draft: Draft, candidates: Mapping[Draft, Sequence[_Candidate]], holders: Mapping[int, Draft]
) -> Iterable[tuple[Draft, int | None]]:
    """Where texts cannot tell tools apart: moves that give this draft a tool, with no other draft worse off."""
    moves: dict[Draft, int | None] = {}
    options = candidates[draft]
    while options and draft not in moves:
        wanted = options[0]
        moves[draft] = wanted.slot
        holder = holders.get(wanted.slot)
        if holder is None:
            return moves.items()
        held = next(each for each in candidates[holder] if each.slot == wanted.slot)
        if held.matches > wanted.matches:
            break
        is_twin = wanted.matches == len(Likeness._fields)
        if holder.removed and is_twin and not (draft.delta.is_new or draft.removed):
            return (moves | {holder: None}).items()
        draft = holder
        options = [each for each in candidates[holder] if each is not held and each.matches >= held.matches]
    return ()
