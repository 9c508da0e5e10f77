"""Says in plain sentences what became of a prompt and of each tool."""

import math

from toolsift.ranking.selection import Selection, Stage
from toolsift.text.wording import number, ordinal, plural, roughly


def reason_for(selection: Selection, slot: int) -> str:
    """The stage that the tool reached, and the cause."""
    stage = selection.stage(slot)
    if stage is Stage.REMOVED:
        return "Removed by a draft, so the host never sees it."
    if why := selection.why_dropped(slot):
        return f"Dropped on loading: {why}."
    if slot in selection.up_front and slot not in selection.sent:
        return "Sent before any search, since it is always loaded."
    if stage is Stage.GATED and (gate := selection.failed_gate(slot)):
        ungated = selection.ungated_rank(slot)
        otherwise = f"be {ordinal(ungated)}" if ungated else "still have no score"
        return f"Gated out: {gate.reason(slot)}. With the gate off it would {otherwise}."
    if stage is Stage.NO_SCORE:
        return f"No score: {_why_no_score(selection, slot)}."
    rank = ordinal(selection.rank(slot) or 0)
    basis = _unusual_basis(selection, slot)
    if stage is Stage.SENT:
        return f"Sent, {rank} of {len(selection.sent):,}.{basis}"
    score = selection.scores[slot]
    last = selection.scores[selection.sent[-1]]
    if score > last:
        gap = "Tools with the exact verb take every place."
    elif score == last:
        gap = f"It ties with the last tool sent, at {number(last)}, and loses on {selection.profile.ties} order."
    elif math.isinf(last):
        gap = "The prompt is another tool’s exact name, which comes first."
    else:
        gap = f"It is {number(last - score)} short of the last tool sent."
    return f"Below the cut: it is {rank}, and the host sends {selection.top:,}. {gap}{basis}"


def _unusual_basis(selection: Selection, slot: int) -> str:
    if name_match := selection.name_match(slot):
        if math.isinf(name_match.score):
            return " The prompt is its exact name, which comes first."
        return " No tool scores on words, so the host falls back on names that contain the prompt."
    return " It scores on its verb alone, with no word of the prompt." if selection.on_verb_alone(slot) else ""


def _why_no_score(selection: Selection, slot: int) -> str:
    if selection.profile.meaning:
        return "its text is not near the prompt in meaning"
    if not selection.query.terms:
        return "the prompt has no word that this host can use"
    if selection.matched_terms(slot):
        return f"its matches come to {number(selection.scores[slot])}, and only scores above 0 are kept"
    return "none of the prompt’s words is in the text that this host reads"


def fallback_warning(selection: Selection) -> str:
    """Empty unless the host would send everything."""
    if not selection.fallback or selection.is_blank or not len(selection.catalogue):
        return ""
    found = f"Only {plural(len(selection.sent), 'result')}" if selection.sent else "No results"
    return (
        f"{found}. Below {selection.profile.send_all_below}, the host sends the whole catalogue: "
        f"{plural(len(selection.catalogue), 'tool')}, {roughly(selection.catalogue.estimated_tokens)} tokens."
    )
