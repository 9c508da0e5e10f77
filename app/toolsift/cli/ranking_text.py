"""A selection, as text for a terminal."""

from toolsift.cli.output import print_table, say
from toolsift.ranking.query import WordUse
from toolsift.ranking.reasons import fallback_warning
from toolsift.ranking.selection import Selection, Stage
from toolsift.ranking.verbs import Verb, verb_of
from toolsift.text.wording import number, plural, quoted, roughly, shortened


def print_selection(selection: Selection) -> None:
    profile, counts = selection.profile, selection.counts
    say(f"Prompt   {shortened(selection.query.prompt, 300)}")
    say(f"Profile  {profile.id} ({profile.fidelity_label}), top {selection.top}")
    if selection.fit:
        say(f"Intent   {', '.join(f'{cue.verb.label} ← {quoted(cue.word)}' for cue in selection.intents) or 'none'}")
    say(f"Words    {shortened(_words(selection), 600) or 'none'}")
    stages = ", ".join(f"{counts[stage]:,} {stage.label.lower()}" for stage in Stage if stage is not Stage.REMOVED)
    say(f"Funnel   {plural(len(selection.catalogue), 'tool')}: {stages}")
    say(f"Tokens   {roughly(selection.sent_tokens)} of {roughly(selection.catalogue.estimated_tokens)} (estimates)")
    if warning := fallback_warning(selection):
        say(f"Warning  {warning}")
    if selection.sent:
        say()
        header = ["#", "Tool", "Source", *(["Verb"] if selection.fit else []), "Score", "Made of"]
        rows = (_row(selection, rank, slot) for rank, slot in enumerate(selection.sent, 1))
        print_table(header, rows, right=("#", "Score"))


def _words(selection: Selection) -> str:
    groups = []
    for use in WordUse:
        words = dict.fromkeys(
            word.text.lower() + (f" (→ {' '.join(word.expansion)})" if word.expansion else "")
            for word in selection.query.words
            if word.use is use
        )
        if words:
            groups.append(f"{use.value}: {' '.join(words)}")
    return "; ".join(groups)


def _row(selection: Selection, rank: int, slot: int) -> list[str]:
    tool = selection.catalogue.tool(slot)
    verb = verb_of(tool.name).verb
    verb_cell = ["—" if verb is Verb.NEUTRAL else verb.label] if selection.fit else []
    parts = ", ".join(f"{part.label} {number(part.value)}" for part in selection.components(slot) if part.value)
    note = " (verb alone)" if selection.on_verb_alone(slot) else ""
    return [str(rank), tool.name, tool.source, *verb_cell, number(selection.scores[slot]), parts + note]
