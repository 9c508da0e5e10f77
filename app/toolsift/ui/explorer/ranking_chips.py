"""Two lines of chips for a ranking: how the host read the text, and how many tools were left at each step."""

from collections.abc import Iterator

from toolsift.ranking.direct import DirectMatch
from toolsift.ranking.query import QueryWord, WordUse
from toolsift.ranking.reasons import direct_search_clause, fallback_warning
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
        return [Chip("Type a prompt to see which tools the host sends to the model.", colours().muted)]
    if selection.direct:
        return list(_direct_chips(selection.direct))
    return [*_intent_chips(selection), *_word_chips(selection)]


def _direct_chips(direct: DirectMatch) -> Iterator[Chip]:
    scheme = colours()
    yield Chip("Looks up by", scheme.muted, strong=True)
    yield Chip(direct.label, scheme.text, scheme.border, f"No word is scored, since {direct_search_clause(direct)}.")
    if direct.unknown_names:
        why = "The host has loaded no tool with these names. Upper and lower case must match."
        yield Chip("No such tool", scheme.muted, tooltip=why, strong=True, indent=_GROUP_INDENT)
        yield Chip(" ".join(direct.unknown_names), scheme.warning, tooltip=why)


def _intent_chips(selection: Selection) -> Iterator[Chip]:
    if not (selection.fit or selection.verb_cues):
        return
    scheme = colours()
    background = scheme.series_tint(selection.verb_series) if selection.fit else scheme.border
    if not selection.verb_cues:
        yield Chip("No verb that the host knows, so every tool passes", scheme.muted)
        return
    yield Chip("Wants to", scheme.muted, strong=True)
    for cue in selection.verb_cues:
        why = f"From the word {quoted(cue.word)}, the host takes it that the user wants to {cue.verb.label.lower()}."
        is_plain = cue.word.lower() == cue.verb.label.lower()
        yield Chip(
            cue.verb.label if is_plain else f"{cue.verb.label} ({quoted(cue.word)})", scheme.text, background, why
        )
    if selection.fit:
        for verb in selection.fit.also_accepted:
            why = f"Someone who searches usually wants the content too, so {verb.label} tools also pass the verb check."
            yield Chip(f"or {verb.label}", scheme.muted, tooltip=why)


def _word_chips(selection: Selection) -> Iterator[Chip]:
    scheme = colours()
    groups: dict[WordUse, dict[str, QueryWord]] = {use: {} for use in WordUse}
    verb_starts = {cue.start for cue in selection.verb_cues}
    for word in selection.query.words:
        use = WordUse.SEARCHED if word.expansion else word.use
        # A verb has done its work, whether or not a tool has it.
        if use is WordUse.SEARCHED or word.start not in verb_starts:
            groups[use].setdefault(word.text.lower(), word)

    follows_intents = bool(selection.fit or selection.verb_cues)
    yield Chip("Matched", scheme.muted, strong=True, indent=_GROUP_INDENT if follows_intents else 0)
    searched = list(groups[WordUse.SEARCHED].values())
    for word in searched[:_MOST_WORDS]:
        yield _searched_word_chip(selection, word, scheme)
    if not selection.query.terms:
        outcome = ", so it returns every tool" if selection.admits_all else ""
        yield Chip(f"no word that this host can use{outcome}", scheme.warning)
    elif not searched:
        yield Chip("nothing", scheme.warning)
    yield from _required_chips(selection, scheme)
    yield from _synonym_chips(selection, scheme)

    for use, title, foreground, why in (
        (WordUse.UNKNOWN, "No tool has", scheme.text, "No tool has these words in the text that this host reads."),
        (WordUse.COMMON, "Too common", scheme.text, "So many tools have these words that this host drops them."),
        (WordUse.IGNORED, "Ignored", scheme.muted, "This host drops these words before it scores."),
    ):
        if texts := list(groups[use]):
            yield Chip(title, scheme.muted, tooltip=why, strong=True, indent=_GROUP_INDENT)
            yield Chip(" ".join(texts[:_MOST_WORDS]), foreground, tooltip=why)


def _required_chips(selection: Selection, scheme: Colours) -> Iterator[Chip]:
    if terms := selection.query.required_terms:
        why = "A tool must match each of these words."
        yield Chip("Must have", scheme.muted, tooltip=why, strong=True, indent=_GROUP_INDENT)
        yield Chip(" ".join(terms[:_MOST_WORDS]), scheme.text, tooltip=why)


def _synonym_chips(selection: Selection, scheme: Colours) -> Iterator[Chip]:
    if selection.query.synonyms:
        why = "The host adds these words. A tool that matches no others comes after every tool that does."
        yield Chip("The host adds", scheme.muted, tooltip=why, strong=True, indent=_GROUP_INDENT)
    for term, synonym in selection.query.synonyms.items():
        yield _term_chip(selection, f"{synonym.word} (for {quoted(synonym.trigger)})", term, scheme)


def _searched_word_chip(selection: Selection, word: QueryWord, scheme: Colours) -> Chip:
    text = word.text.lower()
    if word.expansion:
        text += f" → {' '.join(word.expansion)}"
    return _term_chip(selection, text, word.term, scheme)


def _term_chip(selection: Selection, text: str, term: str, scheme: Colours) -> Chip:
    known_terms = selection.query.known_terms
    background = scheme.border
    # Where a score is made of words and not of fields, each word has the colour of its component.
    if not (selection.profile.scores_by_field or selection.profile.points) and term in known_terms:
        background = scheme.series_tint(known_terms.index(term))
    tool_count = selection.scorer.index.tools_with(term)
    return Chip(text, scheme.text, background, f"{quoted(term)} is in {plural(tool_count, 'tool')}.")


def funnel_chips(selection: Selection) -> list[Chip]:
    """How many tools there are, and how many of them pass the gate, score and are sent."""
    scheme = colours()
    catalogue = selection.catalogue
    all_tokens = roughly(catalogue.estimated_tokens)
    chips = [Chip(plural(len(catalogue), "tool"), scheme.text)]
    chips += _loading_chips(selection, scheme)
    if selection.is_blank:
        chips.append(Chip(f"{all_tokens} tokens", scheme.muted, tooltip=_TOKENS_TOOLTIP, indent=_GROUP_INDENT))
        return chips

    arrow = Chip("→", scheme.muted)
    searched = selection.registry.searched_count
    gated = selection.gated - len(selection.registry.dropped)
    if selection.fit:
        chips += [arrow, Chip(f"{searched - gated:,} pass the verb check", scheme.text)]
    found = len(selection.sent) + selection.counts[Stage.BELOW_CUT]
    is_scored = not (selection.direct or selection.admits_all)
    if gated and not selection.fit:
        # These gates look only at tools that score.
        chips += [arrow, Chip(f"{found + gated:,} match", scheme.text)]
        chips += [arrow, Chip(f"{found:,} pass the host’s rules", scheme.text)]
    else:
        chips += [arrow, Chip(f"{found:,} {'match' if is_scored else 'found'}", scheme.text)]
    if warning := fallback_warning(selection):
        chips.append(Chip(f"⚠ {warning}", scheme.warning, scheme.warning_tint, warning, indent=4))
    else:
        chips += [arrow, Chip(f"{len(selection.sent):,} sent", scheme.text, strong=True)]
        tooltip = f"{_TOKENS_TOOLTIP} All of the tools would cost {all_tokens}."
        chips.append(
            Chip(f"{roughly(selection.sent_tokens)} tokens", scheme.muted, tooltip=tooltip, indent=_GROUP_INDENT)
        )
    return chips


def _loading_chips(selection: Selection, scheme: Colours) -> Iterator[Chip]:
    """The tools that no search for words can find, to be taken from the whole."""
    if dropped := len(selection.registry.dropped):
        why = "The host does not load these tools. Select one to see why."
        yield Chip(f"− {dropped:,} dropped", scheme.warning, tooltip=why)
    if always_loaded := len(selection.up_front):
        why = "The host sends these tools before any search."
        yield Chip(f"− {always_loaded:,} always loaded", scheme.text, tooltip=why)
