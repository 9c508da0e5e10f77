"""Why a tool is where it is, in a form cheap enough for every keystroke."""

import re
from dataclasses import dataclass

from toolsift.advice.leaks import leaked_words, pointing_away
from toolsift.advice.misreadings import hidden_word_notes, name_notes, prompt_notes
from toolsift.advice.weakness import weakness
from toolsift.ranking.reasons import reason_for
from toolsift.ranking.selection import Selection, Stage
from toolsift.text.wording import joined, number, quoted

_HOLDERS = 3
_NAME = re.compile(r"[\w-]+")


@dataclass(frozen=True, slots=True)
class Diagnosis:
    reason: str
    # The last few tools above the cut, or above the tool if it is sent, best first.
    holders: list[int]
    gap: str
    notes: list[str]


def diagnose(selection: Selection, slot: int) -> Diagnosis:
    reason, stage, sent = reason_for(selection, slot), selection.stage(slot), selection.sent
    if stage is Stage.REMOVED or selection.is_blank:
        return Diagnosis(reason, [], "", [])
    notes = [
        *prompt_notes(selection),
        *name_notes(selection, selection.catalogue.tool(slot)),
        *hidden_word_notes(selection, slot),
        *_leak_notes(selection, slot),
    ]
    if unmatched := weakness(selection, slot):
        notes.append(f"A weak match: nothing in it matches {joined(map(quoted, unmatched), 'or')}.")
    if stage is Stage.SENT:
        return Diagnosis(reason, sent[: sent.index(slot)][-_HOLDERS:], "", notes)
    return Diagnosis(reason, sent[-_HOLDERS:], _gap(selection, slot), notes)


def _gap(selection: Selection, slot: int) -> str:
    if len(selection.sent) < selection.top:
        return ""
    last = selection.sent[-1]
    score, cut = selection.scores[slot], selection.scores[last]
    return f"It scores {number(score)}, and the last place goes to {_name(selection, last)} with {number(cut)}."


def _name(selection: Selection, slot: int) -> str:
    return selection.catalogue.tool(slot).name


def _leak_notes(selection: Selection, slot: int) -> list[str]:
    if not (words := leaked_words(selection, slot)):
        return []
    note = f"It matches {joined(map(quoted, words))} only in a sentence that points away from it."
    if (rival := _rival(selection, slot)) is None:
        return [note]
    own, other = float(selection.scores[slot]), float(selection.scores[rival])
    margin = "level with" if own == other else f"{number(abs(own - other))} {'ahead of' if own > other else 'behind'}"
    return [f"{note} It is {margin} {_name(selection, rival)}."]


def _rival(selection: Selection, slot: int) -> int | None:
    """The tool that the description points to, or else the best other one."""
    description = selection.catalogue.tool(slot).description
    names = (name for start, end in pointing_away(description) for name in _NAME.findall(description, start, end))
    named = [each for name in names if not name.isalpha() for each in selection.catalogue.matching(name)]
    return next((each for each in (*named, *selection.sent) if each != slot), None)
