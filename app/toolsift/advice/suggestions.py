"""Small, honest edits, each tried on the index before it is offered."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from toolsift.advice.candidates import Candidates
from toolsift.advice.changes import Change, changed
from toolsift.advice.misreadings import false_intents
from toolsift.advice.renames import better_name
from toolsift.catalogue.drafts import Draft
from toolsift.catalogue.edits import Edit, edit_for
from toolsift.ranking.ranker import Ranker
from toolsift.ranking.selection import Selection, Stage
from toolsift.text.wording import joined, ordinal, quoted

_MOST_OFFERED = 3
_MOST_TRIED = 6
_MOST_COMBINED = 3
# More than this in one sentence is a run of keywords.
_MOST_TOPICS = 2


@dataclass(frozen=True, slots=True)
class Suggestion:
    summary: str
    # Both are the tool's whole change from its source, earlier drafts included.
    draft: Draft
    edit: Edit
    rank: int
    is_sent: bool
    renames: bool


class _Trial(NamedTuple):
    changes: tuple[Change, ...]
    draft: Draft
    # Infinite for a tool that has none.
    rank: float
    score: float

    @property
    def standing(self) -> tuple[float, float]:
        return self.rank, -self.score

    @property
    def renames(self) -> bool:
        return any(change.name for change in self.changes)

    @property
    def claims(self) -> int:
        return sum(change.is_claim for change in self.changes)


def suggest(selection: Selection, slot: int) -> list[Suggestion]:
    """Best first: those that get the tool sent, and of those, the ones that keep its name."""
    rank = selection.rank(slot) or math.inf
    if rank == 1 or selection.is_blank or selection.stage(slot) is Stage.REMOVED:
        return []
    start = _Trial((), selection.catalogue.draft(slot), rank, float(selection.scores[slot]))
    changes = list(islice(Candidates(selection, slot), _MOST_TRIED))
    trials = [] if _is_gated_by_name(selection, slot) else _built_on(start, changes, selection, slot)
    if name := better_name(selection, slot):
        renamed = _tried((Change(f"Rename it to {name}", name=name),), selection, slot)
        if renamed.standing < start.standing:
            trials.append(renamed)
            trials += _built_on(renamed, changes, selection, slot) if renamed.rank > selection.top else []
    better = sorted(
        (trial for trial in trials if trial.rank < rank),
        key=lambda trial: (trial.rank > selection.top, trial.renames, trial.rank, trial.claims, len(trial.changes)),
    )
    needed = [trial for trial in better if not any(_outdoes(other, trial, selection.top) for other in better)]
    return [_offer(trial, selection.top) for trial in needed[:_MOST_OFFERED]]


def _is_gated_by_name(selection: Selection, slot: int) -> bool:
    refusal = selection.refusal(slot)
    return refusal is not None and not refusal.reads_description


def _tried(changes: tuple[Change, ...], selection: Selection, slot: int) -> _Trial:
    draft = selection.catalogue.draft(slot)
    tool = changed(draft.tool, changes, selection.scorer.index.analyser, set(selection.query.terms))
    draft = replace(draft, tool=tool)
    ranker = Ranker(selection.catalogue.with_draft(draft), selection.profile, selection.queue)
    after = ranker.select(selection.query.prompt, selection.top)
    return _Trial(changes, draft, after.rank(slot) or math.inf, float(after.scores[slot]))


def _built_on(start: _Trial, changes: Sequence[Change], selection: Selection, slot: int) -> list[_Trial]:
    """Each change alone, then the best ones together for as long as the tool is not sent."""
    singles = [_tried((*start.changes, change), selection, slot) for change in changes]
    # A gain in score counts even if the rank stays, since a gate may need two words at once.
    trials = sorted((each for each in singles if each.standing < start.standing), key=lambda each: each.standing)
    if not trials:
        return []
    best = trials[0]
    for change in [trial.changes[-1] for trial in trials[1:]]:
        if best.rank <= selection.top or len(best.changes) == _MOST_COMBINED:
            break
        if _adds_to(best.changes, change):
            together = _tried((*best.changes, change), selection, slot)
            if together.standing < best.standing:
                trials.append(best := together)
    return trials


def _adds_to(changes: Sequence[Change], change: Change) -> bool:
    if change.topic and sum(bool(each.topic) for each in changes) == _MOST_TOPICS:
        return False
    return bool(change.brings.difference(*(each.brings for each in changes)))


def _outdoes(smaller: _Trial, larger: _Trial, top: int) -> bool:
    """Whether a part of an edit already does all that is needed."""
    return set(smaller.changes) < set(larger.changes) and smaller.rank <= max(larger.rank, top)


def _offer(trial: _Trial, top: int) -> Suggestion:
    sentences = [f"{each.summary}{', if that is true of it' if each.is_claim else ''}." for each in trial.changes]
    if trial.renames:
        sentences.append("A rename breaks callers.")
    rank = int(trial.rank)
    return Suggestion(" ".join(sentences), trial.draft, edit_for(trial.draft), rank, rank <= top, trial.renames)


def shortfall(selection: Selection, slot: int, suggestions: Sequence[Suggestion]) -> str:
    """Empty unless the tool stays out whichever suggestion is taken."""
    is_settled = selection.is_blank or selection.stage(slot) in (Stage.SENT, Stage.REMOVED)
    if is_settled or any(each.is_sent for each in suggestions):
        return ""
    if suggestions:
        best = ordinal(min(each.rank for each in suggestions))
        return f"No honest edit that was tried is enough: the best gives {best}, and the host sends {selection.top:,}."
    if not selection.query.terms:
        return "No edit can help: the prompt has no word that this host can use."
    if not _is_gated_by_name(selection, slot):
        return "No honest edit was found that ranks it higher for this prompt."
    if misread := false_intents(selection):
        return (
            f"No honest edit is enough: the host misread {joined(quoted(cue.word) for cue in misread)} in the prompt."
        )
    return "No honest edit is enough: the gate reads only the name, and another verb could misstate what the tool does."
