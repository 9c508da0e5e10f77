"""The two lines under the prompt: how the host read it, and how far it narrowed the catalogue."""

from collections.abc import Iterator

from toolsift.ranking.query import QueryWord, WordUse
from toolsift.ranking.reasons import fallback_warning
from toolsift.ranking.selection import Selection, Stage
from toolsift.text.wording import plural, quoted, roughly
from toolsift.ui.theme import colours
from toolsift.ui.widgets.chips import Chip

_GROUP = 12
_MOST_WORDS = 60
_ESTIMATE = "An estimate of what these definitions cost on every turn."


def reading_chips(selection: Selection) -> list[Chip]:
    if selection.is_blank:
        return [Chip("With no prompt, the table shows the whole catalogue.", colours().muted)]
    return [*_intent_chips(selection), *_word_chips(selection)]


def _intent_chips(selection: Selection) -> Iterator[Chip]:
    if not (selection.fit or selection.intents):
        return
    scheme = colours()
    ground = scheme.series_tint(selection.verb_series) if selection.fit else scheme.border
    yield Chip("Intent", scheme.muted, strong=True)
    for cue in selection.intents:
        why = f"The word {quoted(cue.word)} gives the prompt the intent {cue.verb.label}."
        yield Chip(f"{cue.verb.label} ← {cue.word}", scheme.text, ground, why)
    for verb in selection.fit.also_accepted if selection.fit else ():
        why = "Someone who searches usually wants the content too, so List accepts Read."
        yield Chip(f"also keeps {verb.label}", scheme.muted, explanation=why)
    if not selection.intents:
        yield Chip(
            "none", scheme.muted, explanation="The prompt has no verb that the gate knows, so every tool passes."
        )


def _word_chips(selection: Selection) -> Iterator[Chip]:
    scheme, query = colours(), selection.query
    groups: dict[WordUse, dict[str, QueryWord]] = {use: {} for use in WordUse}
    for word in query.words:
        groups[WordUse.SEARCHED if word.expansion else word.use].setdefault(word.text.lower(), word)
    yield Chip("Words", scheme.muted, strong=True, indent=_GROUP if selection.fit or selection.intents else 0)
    for text, word in list(groups[WordUse.SEARCHED].items())[:_MOST_WORDS]:
        holders = plural(selection.scorer.index.tools_with(word.term), "tool")
        shown = f"{text} → {' '.join(word.expansion)}" if word.expansion else text
        is_series = not selection.profile.scores_by_field and word.term in query.known_terms
        ground = scheme.series_tint(query.known_terms.index(word.term)) if is_series else scheme.border
        yield Chip(shown, scheme.text, ground, f"{quoted(word.term)} is in {holders}.")
    if not query.terms:
        yield Chip("none that this host can use", scheme.warning)
    elif not groups[WordUse.SEARCHED]:
        yield Chip("none match", scheme.warning)
    for use, ink, why in (
        (WordUse.UNKNOWN, scheme.text, "No tool has these words in the text that this host reads."),
        (WordUse.COMMON, scheme.text, "So many tools have these words that this host drops them."),
        (WordUse.IGNORED, scheme.muted, "This host drops these words before it scores."),
    ):
        if groups[use]:
            yield Chip(use.value.capitalize(), scheme.muted, explanation=why, strong=True, indent=_GROUP)
            yield Chip(" ".join(list(groups[use])[:_MOST_WORDS]), ink, explanation=why)


def funnel_chips(selection: Selection) -> list[Chip]:
    scheme, catalogue, counts = colours(), selection.catalogue, selection.counts
    whole = roughly(catalogue.estimated_tokens)
    chips = [Chip(plural(len(catalogue), "tool"), scheme.text)]
    if selection.is_blank:
        return [*chips, Chip(f"·  {whole} tokens", scheme.muted, explanation=_ESTIMATE)]
    steps = [f"{len(catalogue) - selection.gated:,} pass the gate"] if selection.fit or selection.gated else []
    steps.append(f"{counts[Stage.SENT] + counts[Stage.BELOW_CUT]:,} score")
    for step in steps:
        chips += [Chip("→", scheme.muted), Chip(step, scheme.text)]
    if warning := fallback_warning(selection):
        return [*chips, Chip(f"⚠ {warning}", scheme.warning, scheme.warning_tint, warning, indent=4)]
    return [
        *chips,
        Chip("→", scheme.muted),
        Chip(f"{counts[Stage.SENT]:,} sent", scheme.text, strong=True),
        Chip(f"·  {roughly(selection.sent_tokens)} of {whole} tokens", scheme.muted, explanation=_ESTIMATE),
    ]
