"""Says in plain sentences what became of a prompt and of each tool."""

import math

from toolsift.ranking.direct import DirectMatch
from toolsift.ranking.query import WordUse
from toolsift.ranking.selection import Selection, Stage
from toolsift.text.wording import joined, number, ordinal, plural, quoted, roughly

# What a tool that ties with the last one sent loses on, by the profile's `ties`.
_TIE_LOSSES = {
    "catalogue": "loses because it is listed later",
    "name": "loses because its name sorts later",
    "registered-name": "loses because the host’s name for it sorts later",
    "collated": "loses because the host’s name for it is later in the alphabet",
    "unknown": "could win or lose on the real host. Toolsift keeps ties in the order that they are listed",
}
# What a search does that is not scored, by its form.
_DIRECT_SEARCHES = {
    "select": "selects tools by name",
    "full-name": "is the host’s full name for a tool",
    "prefix": "is the start of the host’s names for some tools",
    "path": "is a tool’s exact path",
}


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
        return f"Gated out: the host drops it because {gate.reason(slot)}. Without that rule it would {otherwise}."
    if stage is Stage.NO_SCORE:
        return f"No score: {_why_no_score(selection, slot)}."
    rank = ordinal(selection.rank(slot) or 0)
    basis = _unusual_basis(selection, slot)
    if stage is Stage.SENT:
        return f"Sent, {rank} of {len(selection.sent):,}.{basis}"
    return f"Below the cut: it is {rank}, and the host sends {selection.top:,}. {_gap(selection, slot)}{basis}"


def direct_search_clause(direct: DirectMatch) -> str:
    return f"the search {_DIRECT_SEARCHES[direct.form]}"


def _gap(selection: Selection, slot: int) -> str:
    """What keeps a tool that has a rank behind the last one sent."""
    last_slot = selection.sent[-1]
    score = selection.scores[slot]
    last = selection.scores[last_slot]
    is_led = last_slot in selection.leaders and slot not in selection.leaders
    if is_led or (math.isinf(last) and score < last):
        return f"The {selection.query.noun} is another tool’s exact name, which comes first."
    if selection.is_ranked_first(last_slot) and not selection.is_ranked_first(slot):
        if selection.query.synonyms:
            return f"Tools with one of the {selection.query.noun}’s own words take every place."
        if score >= last:
            return "Tools whose verb is the one that the prompt wants take every place."
    if score == last:
        return f"It ties with the last tool sent, at {number(last)}, and {_TIE_LOSSES[selection.profile.ties]}."
    return f"Its score is {number(last - score)} below that of the last tool sent."


def _unusual_basis(selection: Selection, slot: int) -> str:
    noun = selection.query.noun
    name_match = selection.name_match(slot)
    if selection.direct:
        return f" No word is scored, since {direct_search_clause(selection.direct)}."
    if selection.admits_all:
        return f" The {noun} has no word that this host can use, so it returns every tool."
    if slot in selection.leaders or (name_match and math.isinf(name_match.score)):
        return f" The {noun} is its exact name, which comes first."
    if name_match:
        return f" No tool scores on words, so the host falls back on names that contain the {noun}."
    if selection.query.synonyms and not selection.is_ranked_first(slot) and (terms := selection.matched_terms(slot)):
        words = joined(quoted(selection.query.spelling(term)) for term in terms)
        return f" It matches only {words}, which the host adds to the {noun}, and such tools come last."
    return f" It scores on its verb alone, with no word of the {noun}." if selection.on_verb_alone(slot) else ""


def _why_no_score(selection: Selection, slot: int) -> str:
    query = selection.query
    if selection.direct:
        return f"{direct_search_clause(selection.direct)}, and the host returns no other"
    if selection.profile.meaning:
        return f"its text is not near the {query.noun} in meaning"
    if not query.terms:
        return f"the {query.noun} has no word that this host can use"
    if selection.matched_terms(slot):
        return f"its matches come to {number(selection.scores[slot])}, and only scores above 0 are kept"
    index = selection.scorer.index
    unused = (word for word in query.words if word.use in (WordUse.COMMON, WordUse.IGNORED))
    if held := dict.fromkeys(
        quoted(word.text.lower()) for word in unused if word.term and index.holds(word.term, slot)
    ):
        return f"it matches only {joined(held)}, which this host leaves out of the {query.noun}"
    return f"none of the {query.noun}’s words matches the text that this host reads"


def fallback_warning(selection: Selection) -> str:
    """Empty unless the host would send everything."""
    if not selection.fallback or selection.is_blank or not len(selection.catalogue):
        return ""
    found = f"Only {plural(len(selection.sent), 'result')}" if selection.sent else "No results"
    return (
        f"{found}. With fewer than {selection.profile.send_all_below}, the host sends the whole catalogue: "
        f"{plural(len(selection.catalogue), 'tool')}, {roughly(selection.catalogue.estimated_tokens)} tokens."
    )
