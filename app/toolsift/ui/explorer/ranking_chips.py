"""Two lines of chips for a ranking: how the host read the text, and how many tools were left at each step."""

from collections.abc import Iterator

from toolsift.ranking.query import QueryWord, WordUse
from toolsift.ranking.reasons import fallback_warning
from toolsift.ranking.selection import Selection, Stage
from toolsift.text.wording import plural, quoted, roughly
from toolsift.ui.theme import Colours, colours
from toolsift.ui.widgets.chips import Chip

_GROUP_INDENT = 12
_MOST_WORDS = 60
_TOKENS_TOOLTIP = "An estimate of what these definitions cost on every turn."


def query_chips(selection: Selection) -> list[Chip]:
    """How the host read the prompt: its intents, and what became of each word."""
    if selection.is_blank:
        return [Chip("With no prompt, the table shows the whole catalogue.", colours().muted)]
    return [*_intent_chips(selection), *_word_chips(selection)]


def _intent_chips(selection: Selection) -> Iterator[Chip]:
    if not (selection.fit or selection.verb_cues):
        return
    scheme = colours()
    background = scheme.series_tint(selection.verb_series) if selection.fit else scheme.border
    yield Chip("Intent", scheme.muted, strong=True)
    for cue in selection.verb_cues:
        why = f"The word {quoted(cue.word)} gives the prompt the intent {cue.verb.label}."
        yield Chip(f"{cue.verb.label} ← {cue.word}", scheme.text, background, why)
    if selection.fit:
        why = "Someone who searches usually wants the content too, so List accepts Read."
        for verb in selection.fit.also_accepted:
            yield Chip(f"also keeps {verb.label}", scheme.muted, tooltip=why)
    if not selection.verb_cues:
        why = "The prompt has no verb that the gate knows, so every tool passes."
        yield Chip("none", scheme.muted, tooltip=why)


def _word_chips(selection: Selection) -> Iterator[Chip]:
    scheme = colours()
    groups: dict[WordUse, dict[str, QueryWord]] = {use: {} for use in WordUse}
    for word in selection.query.words:
        use = WordUse.SEARCHED if word.expansion else word.use
        groups[use].setdefault(word.text.lower(), word)

    follows_intents = bool(selection.fit or selection.verb_cues)
    yield Chip("Words", scheme.muted, strong=True, indent=_GROUP_INDENT if follows_intents else 0)
    searched = list(groups[WordUse.SEARCHED].values())
    for word in searched[:_MOST_WORDS]:
        yield _searched_word_chip(selection, word, scheme)
    if not selection.query.terms:
        yield Chip("none that this host can use", scheme.warning)
    elif not searched:
        yield Chip("none match", scheme.warning)

    for use, foreground, why in (
        (WordUse.UNKNOWN, scheme.text, "No tool has these words in the text that this host reads."),
        (WordUse.COMMON, scheme.text, "So many tools have these words that this host drops them."),
        (WordUse.IGNORED, scheme.muted, "This host drops these words before it scores."),
    ):
        if texts := list(groups[use]):
            yield Chip(use.value.capitalize(), scheme.muted, tooltip=why, strong=True, indent=_GROUP_INDENT)
            yield Chip(" ".join(texts[:_MOST_WORDS]), foreground, tooltip=why)


def _searched_word_chip(selection: Selection, word: QueryWord, scheme: Colours) -> Chip:
    text = word.text.lower()
    if word.expansion:
        text += f" → {' '.join(word.expansion)}"
    known_terms = selection.query.known_terms
    background = scheme.border
    # Where a score is made of words and not of fields, each word has the colour of its component.
    if not selection.profile.scores_by_field and word.term in known_terms:
        background = scheme.series_tint(known_terms.index(word.term))
    tool_count = selection.scorer.index.tools_with(word.term)
    return Chip(text, scheme.text, background, f"{quoted(word.term)} is in {plural(tool_count, 'tool')}.")


def funnel_chips(selection: Selection) -> list[Chip]:
    """How many tools there are, and how many of them pass the gate, score and are sent."""
    scheme = colours()
    catalogue = selection.catalogue
    all_tokens = roughly(catalogue.estimated_tokens)
    chips = [Chip(plural(len(catalogue), "tool"), scheme.text)]
    if selection.is_blank:
        chips.append(Chip(f"·  {all_tokens} tokens", scheme.muted, tooltip=_TOKENS_TOOLTIP))
        return chips

    arrow = Chip("→", scheme.muted)
    if selection.fit or selection.gated:
        chips += [arrow, Chip(f"{len(catalogue) - selection.gated:,} pass the gate", scheme.text)]
    counts = selection.counts
    scored = counts[Stage.SENT] + counts[Stage.BELOW_CUT]
    chips += [arrow, Chip(f"{scored:,} score", scheme.text)]
    if warning := fallback_warning(selection):
        chips.append(Chip(f"⚠ {warning}", scheme.warning, scheme.warning_tint, warning, indent=4))
    else:
        chips += [arrow, Chip(f"{counts[Stage.SENT]:,} sent", scheme.text, strong=True)]
        tokens = f"·  {roughly(selection.sent_tokens)} of {all_tokens} tokens"
        chips.append(Chip(tokens, scheme.muted, tooltip=_TOKENS_TOOLTIP))
    return chips
