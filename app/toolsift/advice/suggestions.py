"""Suggests small, truthful edits that rank a tool higher. Each is ranked before it is offered."""

import logging
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from toolsift.advice.candidates import CandidateEdit, DescriptionEdits, rename_edit, with_edits
from toolsift.advice.diagnosis import depends_on_words, false_intents
from toolsift.catalogue.drafts import Draft
from toolsift.catalogue.edits import Edit, edit_for
from toolsift.ranking.ranker import Ranker
from toolsift.ranking.reasons import direct_search_clause
from toolsift.ranking.selection import Selection, Stage
from toolsift.text.wording import joined, ordinal, quoted

log = logging.getLogger(__name__)

_MOST_OFFERED = 3
_MOST_TRIED = 6
_MOST_COMBINED = 3
# More than this in one sentence is a run of keywords.
_MOST_TOPICS = 2


@dataclass(frozen=True, slots=True)
class Suggestion:
    """An edit that `suggest` has ranked, with the rank that it gives the tool."""

    summary: str
    # Both are the tool's whole change from its source, earlier drafts included.
    draft: Draft
    edit: Edit
    rank: int
    is_sent: bool
    renames: bool


class _RankedEdits(NamedTuple):
    """Some edits applied together, and how the tool ranks with them."""

    edits: tuple[CandidateEdit, ...]
    draft: Draft
    # Infinite for a tool that has none.
    rank: float
    score: float

    @property
    def sort_key(self) -> tuple[float, float]:
        """The lower the better. A gain in score counts even at the same rank, since a gate may need two words."""
        return self.rank, -self.score

    @property
    def renames(self) -> bool:
        return any(edit.name for edit in self.edits)

    @property
    def claims(self) -> int:
        return sum(edit.is_claim for edit in self.edits)


def suggest(selection: Selection, slot: int) -> list[Suggestion]:
    """Best first: those that get the tool sent, and of those, the ones that keep its name."""
    rank = selection.rank(slot) or math.inf
    if rank == 1 or not depends_on_words(selection, slot):
        return []
    top = selection.top
    unedited = _RankedEdits((), selection.catalogue.draft(slot), rank, float(selection.scores[slot]))
    edits = list(islice(DescriptionEdits(selection, slot), _MOST_TRIED))
    results: list[_RankedEdits] = []
    if not _is_gated_by_name(selection, slot):
        results += _improvements(unedited, edits, selection, slot)
    if rename := rename_edit(selection, slot):
        renamed = _ranked((rename,), selection, slot)
        if renamed.sort_key < unedited.sort_key:
            results.append(renamed)
            if renamed.rank > top:
                results += _improvements(renamed, edits, selection, slot)
    better = [result for result in results if result.rank < rank]
    better.sort(key=lambda result: (result.rank > top, result.renames, result.rank, result.claims, len(result.edits)))
    minimal = [result for result in better if not any(_makes_needless(other, result, top) for other in better)]
    log.debug("Tried %d description edits, which gave %d suggestions", len(edits), len(minimal))
    return [_suggestion(result, top) for result in minimal[:_MOST_OFFERED]]


def _is_gated_by_name(selection: Selection, slot: int) -> bool:
    gate = selection.failed_gate(slot)
    return gate is not None and not gate.reads_description


def _ranked(edits: tuple[CandidateEdit, ...], selection: Selection, slot: int) -> _RankedEdits:
    draft = selection.catalogue.draft(slot)
    draft = replace(draft, tool=with_edits(draft.tool, edits, selection))
    ranker = Ranker(selection.catalogue.with_draft(draft), selection.profile, selection.queue)
    after = ranker.select(selection.query.prompt, selection.top)
    return _RankedEdits(edits, draft, after.rank(slot) or math.inf, float(after.scores[slot]))


def _improvements(
    start: _RankedEdits, edits: Sequence[CandidateEdit], selection: Selection, slot: int
) -> list[_RankedEdits]:
    """Adds each edit alone, then the best ones together for as long as the tool is not sent."""
    singles = [_ranked((*start.edits, edit), selection, slot) for edit in edits]
    results = [single for single in singles if single.sort_key < start.sort_key]
    if not results:
        return []
    results.sort(key=lambda result: result.sort_key)
    best = results[0]
    other_edits = [result.edits[-1] for result in results[1:]]
    for edit in other_edits:
        if best.rank <= selection.top or len(best.edits) == _MOST_COMBINED:
            break
        if _adds_to(best.edits, edit):
            together = _ranked((*best.edits, edit), selection, slot)
            if together.sort_key < best.sort_key:
                best = together
                results.append(together)
    return results


def _adds_to(edits: Sequence[CandidateEdit], edit: CandidateEdit) -> bool:
    topics = [each for each in edits if each.topic]
    if edit.topic and len(topics) == _MOST_TOPICS:
        return False
    return bool(edit.added_stems.difference(*(each.added_stems for each in edits)))


def _makes_needless(smaller: _RankedEdits, larger: _RankedEdits, top: int) -> bool:
    """Whether a part of the larger's edits already does all that is needed."""
    return set(smaller.edits) < set(larger.edits) and smaller.rank <= max(larger.rank, top)


def _suggestion(result: _RankedEdits, top: int) -> Suggestion:
    sentences = [
        f"{edit.summary}, if that is true of it." if edit.is_claim else f"{edit.summary}." for edit in result.edits
    ]
    if result.renames:
        sentences.append("A new name breaks whatever uses the old one.")
    rank = int(result.rank)
    return Suggestion(" ".join(sentences), result.draft, edit_for(result.draft), rank, rank <= top, result.renames)


def shortfall(selection: Selection, slot: int, suggestions: Sequence[Suggestion]) -> str:
    """A sentence on why no suggestion gets the tool sent. Empty if one does, or if none is needed."""
    is_settled = selection.is_blank or selection.stage(slot) in (Stage.SENT, Stage.REMOVED)
    if is_settled or any(each.is_sent for each in suggestions):
        return ""
    if suggestions:
        best = ordinal(min(each.rank for each in suggestions))
        return f"None of these changes is enough: the best gives {best}, and the host sends {selection.top:,}."
    noun = selection.query.noun
    if selection.why_dropped(slot):
        return "No wording can help until the host loads it."
    if selection.direct:
        return f"No wording can help: {direct_search_clause(selection.direct)}."
    if not (selection.query.terms or selection.profile.meaning):
        return f"No wording can help: the {noun} has no word that this host can use."
    if not _is_gated_by_name(selection, slot):
        return f"Toolsift has nothing to suggest, but words of your own may rank it higher for this {noun}."
    if misread := false_intents(selection):
        words = joined(quoted(cue.word) for cue in misread)
        return f"No description can help: the host misread {words} in the {noun}."
    return "No description can help: the host drops it for the verb in its name, and another verb would be untrue."
