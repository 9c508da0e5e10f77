"""Why a tool is where it is: what the host misread, which words leak, and whether another ranker would send it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from toolsift.advice.prompt_tokens import WordRole, prompt_tokens
from toolsift.catalogue.tool import Tool
from toolsift.ranking.analysis import Token
from toolsift.ranking.fields import FIELDS, reads
from toolsift.ranking.profile import FieldName
from toolsift.ranking.profile_files import load_profile
from toolsift.ranking.ranker import Ranker
from toolsift.ranking.reasons import reason_for
from toolsift.ranking.registration import readable_start
from toolsift.ranking.selection import Selection, Stage
from toolsift.ranking.semantic.availability import is_ready
from toolsift.ranking.verbs import NAME_SEGMENTS, SENDING_NOUNS, Cue, Verb, verb_of
from toolsift.ranking.vocabulary import WORD_CHARACTERS
from toolsift.text.diff import Span
from toolsift.text.english import (
    DETERMINERS,
    FUNCTION_WORDS,
    WORD,
    by_stem,
    exclusion_clauses,
    name_words,
    stem,
    word_set,
)
from toolsift.text.verbs import ALSO_NOUNS, base_verb, name_verb
from toolsift.text.wording import joined, number, ordinal, quoted

_MOST_TOOLS_AHEAD = 3
_TOOL_NAME = re.compile(r"[\w-]+")
_PUNCTUATION = ".,;:!?()\"'“”‘’"
_BEFORE_A_NOUN = DETERMINERS | word_set("of in on for from with about by")
_FIELDS_SEARCHED: tuple[FieldName, ...] = (
    "name",
    "title",
    "description",
    "search_hint",
    "parameter_names",
    "parameter_descriptions",
)
# Embedding more tools than this is too much work to start unasked.
_MOST_TO_EMBED = 2000


@dataclass(frozen=True, slots=True)
class Diagnosis:
    """What `diagnose` says of one tool in one selection. All of its text is whole sentences."""

    reason: str
    # The slots of the last few tools above the cut, or above the tool if it is sent, best first.
    tools_ahead: list[int]
    # The tool's score beside that of the last tool sent. Empty if the tool is sent, or a place is free.
    gap: str
    notes: list[str]


def diagnose(selection: Selection, slot: int) -> Diagnosis:
    reason = reason_for(selection, slot)
    stage = selection.stage(slot)
    if not depends_on_words(selection, slot):
        return Diagnosis(reason, [], "", _direct_notes(selection))
    notes = list(_word_notes(selection, slot)) if selection.profile.scores_words else []
    sent = selection.sent
    if stage is Stage.SENT:
        ahead = sent[: sent.index(slot)]
        return Diagnosis(reason, ahead[-_MOST_TOOLS_AHEAD:], "", notes)
    return Diagnosis(reason, sent[-_MOST_TOOLS_AHEAD:], _gap(selection, slot), notes)


def depends_on_words(selection: Selection, slot: int) -> bool:
    """False where the host compares no word with the tool, so that no wording of it can matter."""
    return bool(selection.registry.is_searched[slot]) and not (selection.is_blank or selection.direct)


def _direct_notes(selection: Selection) -> list[str]:
    if not (selection.direct and selection.direct.unknown_names):
        return []
    names = joined(map(quoted, selection.direct.unknown_names), "or")
    return [f"The host has no tool called {names}. Upper and lower case must match."]


def _word_notes(selection: Selection, slot: int) -> Iterator[str]:
    yield from _prompt_notes(selection)
    yield from _name_notes(selection, selection.catalogue.tool(slot))
    yield from _punctuation_notes(selection, slot)
    yield from _boundary_notes(selection, slot)
    yield from _hidden_word_notes(selection, slot)
    yield from _leak_notes(selection, slot)
    if unmatched := unmatched_subjects(selection, slot):
        yield f"A weak match: nothing in it matches {joined(map(quoted, unmatched), 'or')}."


def _gap(selection: Selection, slot: int) -> str:
    if len(selection.sent) < selection.top:
        return ""
    last = selection.sent[-1]
    name = selection.catalogue.tool(last).name
    scores = selection.scores
    return f"It scores {number(scores[slot])}, and the last tool sent, {name}, scores {number(scores[last])}."


def unmatched_subjects(selection: Selection, slot: int) -> list[str]:
    """What the prompt is about, if the tool scores and yet has none of it in any form."""
    if selection.scores[slot] <= 0:
        return []
    subjects = [token for token in prompt_tokens(selection.query.prompt) if token.is_content]
    if all(token.role is WordRole.PROPER_NAME for token in subjects):
        return []
    index = selection.scorer.index
    if any(index.holds(term, slot) for token in subjects for term in index.analyser.terms(token.text)):
        return []
    tool = selection.catalogue.tool(slot)
    own_stems = by_stem(name_words(tool.name) + WORD.findall(tool.description))
    if any(stem(token.text) in own_stems for token in subjects):
        return []
    return list(dict.fromkeys(token.text for token in subjects))


def false_intents(selection: Selection) -> list[Cue]:
    """The intents that the host takes from words that are not used as verbs."""
    evidence = selection.profile.evidence
    if not (selection.fit or (evidence and evidence.action)):
        return []
    return [cue for cue in selection.verb_cues if _is_no_verb(cue, selection.query.prompt)]


def _is_no_verb(cue: Cue, prompt: str) -> bool:
    tokens = prompt_tokens(prompt)
    if not tokens or cue.start > tokens[-1].end:
        return False
    # "Create a new page" and "a list of pages" do ask for what the host thinks.
    if any(token.role is WordRole.VERB and NAME_SEGMENTS.get(token.text.lower()) is cue.verb for token in tokens):
        return False
    at = next((at for at, token in enumerate(tokens) if token.start == cue.start), None)
    if at is None:  # It is inside a quotation or another value.
        return True
    token = tokens[at]
    if token.role is WordRole.VERB or at == 0 or cue.word == "list":
        return False
    word = cue.word.lower()
    if word == "new" or token.role is WordRole.PROPER_NAME:
        return True
    if [each.text.lower() for each in tokens[:at][-2:]] in (["help", "me"], ["let", "me"]):
        return False
    before = tokens[at - 1]
    is_qualified = before.role is not WordRole.FILLER or before.text.lower() in _BEFORE_A_NOUN
    may_be_noun = word in ALSO_NOUNS or word in SENDING_NOUNS
    return may_be_noun and token.is_adjacent and is_qualified


def _prompt_notes(selection: Selection) -> list[str]:
    query = selection.query
    notes = [
        f"The host misread the {query.noun}: {quoted(cue.word)} is not a verb here, "
        f"yet the host takes it to mean {cue.verb.label}."
        for cue in false_intents(selection)
    ]
    reads_only_ascii = selection.profile.text.words in ("ascii", "ascii-camel-case")
    if reads_only_ascii and not query.words and any(map(str.isalnum, query.prompt)):
        notes.append(f"This host reads only ASCII letters and digits, so the {query.noun} has no usable words.")
    return notes


def _boundary_notes(selection: Selection, slot: int) -> list[str]:
    """About words that the description has, and that a host which matches between ASCII boundaries cannot find."""
    if not any(rule.bounded and "description" in rule.fields for rule in selection.profile.points):
        return []
    index = selection.scorer.index
    description = index.text(slot, "description").lower()
    missed = [
        term
        for term in dict.fromkeys(selection.query.terms)
        if not (term[0] in WORD_CHARACTERS and term[-1] in WORD_CHARACTERS)
        if term in description and not index.holds(term, slot)
    ]
    if not missed:
        return []
    words = joined(map(quoted, missed))
    return [f"The description has {words}, but this host misses a word that starts or ends outside A to Z and 0 to 9."]


def _punctuation_notes(selection: Selection, slot: int) -> list[str]:
    """About words that miss the tool only because the host leaves a comma or a quotation mark on them."""
    if selection.profile.text.words != "spaces":
        return []
    index = selection.scorer.index
    kept = [
        term
        for term in dict.fromkeys(selection.query.terms)
        if (bare := term.strip(_PUNCTUATION)) and bare != term
        if index.holds(bare, slot) and not index.holds(term, slot)
    ]
    if not kept:
        return []
    return [f"This host splits only at spaces, so it looks for {joined(map(quoted, kept))} with the punctuation."]


def _name_notes(selection: Selection, tool: Tool) -> list[str]:
    """About the verb gate's way of reading a name, which no other host shares."""
    if not (selection.fit and selection.verb_cues):
        return []
    verb = name_verb(tool.name, tool.description)
    meant = NAME_SEGMENTS.get(base_verb(verb))
    taken = verb_of(tool.name)
    asks_only_to_read = [cue.verb for cue in selection.verb_cues] == [Verb.READ]
    if meant is Verb.LIST and taken.verb is Verb.LIST and asks_only_to_read:
        word = quoted(selection.verb_cues[0].word)
        return [f"The host takes {word} to mean Read and never List, even where a list is what is wanted."]
    if meant is None or meant is taken.verb:
        return []
    if taken.verb is Verb.NEUTRAL:
        return [
            f"The host misread the name: it misses {quoted(verb)}, since it looks for a verb only in the "
            "first three parts between underscores."
        ]
    return [f"The host misread the name: it takes {quoted(taken.word)} for the verb, not {quoted(verb)}."]


def _unmatched_words(selection: Selection, slot: int) -> list[str]:
    """The prompt's words that the host searches for, and does not find in the tool."""
    index = selection.scorer.index
    words = []
    for token in prompt_tokens(selection.query.prompt):
        if token.role is WordRole.FILLER:
            continue
        terms = index.analyser.terms(token.text)
        if terms and terms[0] in selection.query.terms and not index.holds(terms[0], slot):
            words.append(token.text.lower())
    return list(dict.fromkeys(words))


def _hidden_word_notes(selection: Selection, slot: int) -> list[str]:
    """About words of the prompt that the tool has, where the host cannot find them."""
    unmatched = _unmatched_words(selection, slot)
    notes = []
    for place, field_words in _hiding_places(selection, slot) if unmatched else ():
        if found := [word for word in unmatched if word in field_words]:
            notes.append(f"The tool has {joined(map(quoted, found))} only {place}.")
            unmatched = [word for word in unmatched if word not in field_words]
    return notes


def _hiding_places(selection: Selection, slot: int) -> Iterator[tuple[str, set[str]]]:
    """Each part of the tool in which this host can miss a word, with the words that are there."""
    tool = selection.catalogue.tool(slot)
    profile = selection.profile
    registration = selection.registry[slot]
    if reads(profile, "name") and registration.is_name_shortened and not profile.fields.get("name"):
        lost = _words_of(tool.name, "name") - _words_of(registration.registered_name, "name")
        yield "in the end of the name, which this host cuts off", lost
    if reads(profile, "name"):
        yield "inside the name, which this host does not split there", _words_of(tool.name, "name")
    if reads(profile, "description") and registration.is_description_cut:
        start = readable_start(tool.description, profile.loading)
        lost = _words_of(tool.description, "description") - _words_of(start, "description")
        yield f"after the first {profile.loading.longest_description:,} characters, where this host cuts the text", lost
    for field in _FIELDS_SEARCHED:
        if not reads(profile, field):
            words = _words_of(selection.scorer.index.text(slot, field), field)
            yield f"in the {FIELDS[field].label}, which this host does not read", words


def _words_of(text: str, field: FieldName) -> set[str]:
    if field in ("name", "parameter_names"):
        return {word.lower() for word in name_words(text)}
    return set(WORD.findall(text.lower()))


def _leak_notes(selection: Selection, slot: int) -> list[str]:
    words = leaked_words(selection, slot)
    if not words:
        return []
    note = f"It matches {joined(map(quoted, words))} only in a sentence that says what it is not for."
    rival = _rival(selection, slot)
    if rival is None:
        return [note]
    own_score = float(selection.scores[slot])
    rival_score = float(selection.scores[rival])
    if own_score == rival_score:
        margin = "level with"
    elif own_score > rival_score:
        margin = f"{number(own_score - rival_score)} ahead of"
    else:
        margin = f"{number(rival_score - own_score)} behind"
    return [f"{note} It is {margin} {selection.catalogue.tool(rival).name}."]


def _rival(selection: Selection, slot: int) -> int | None:
    """The tool that the description points to, or else the best other one."""
    description = selection.catalogue.tool(slot).description
    named: list[int] = []
    for start, end in exclusion_clauses(description):
        for name in _TOOL_NAME.findall(description, start, end):
            if not name.isalpha():
                named += selection.catalogue.matching(name)
    return next((other for other in (*named, *selection.sent) if other != slot), None)


def leaks(selection: Selection, slot: int) -> list[Span]:
    """Where the prompt matches the description inside a clause that says what the tool is not for."""
    return [(match.start, match.end) for match, is_leak in _description_matches(selection, slot) if is_leak]


def _description_matches(selection: Selection, slot: int) -> list[tuple[Token, bool]]:
    """Each match, and whether it is a leak. Empty if the description has no clause that could leak."""
    profile = selection.profile
    description = selection.catalogue.tool(slot).description
    clauses = exclusion_clauses(description)
    if not (clauses and reads(profile, "description") and depends_on_words(selection, slot)):
        return []
    text = readable_start(description, profile.loading)

    def is_leak(match: Token) -> bool:
        is_in_clause = any(start <= match.start < end for start, end in clauses)
        return is_in_clause and text[match.start : match.end].lower() not in FUNCTION_WORDS

    matches = selection.scorer.index.matches_in(text, "description", set(selection.query.known_terms))
    return [(match, is_leak(match)) for match in matches]


def leaked_words(selection: Selection, slot: int) -> list[str]:
    """The prompt's words that the tool has nowhere but in such clauses."""
    index = selection.scorer.index
    matches = _description_matches(selection, slot)
    terms = dict.fromkeys(match.term for match, is_leak in matches if is_leak)
    elsewhere = {match.term for match, is_leak in matches if not is_leak}
    for field, weight in selection.profile.fields.items():
        if terms and weight and field != "description":
            text = index.text(slot, field)
            elsewhere.update(term for term in terms if index.matches_in(text, field, [term]))
    return [selection.query.spelling(term) for term in terms if term not in elsewhere]


def second_opinion(selection: Selection, slot: int) -> str:
    """A sentence if a better ranker would send a tool that this host drops, at the same K."""
    if selection.profile.fidelity == "own" or selection.is_sent(slot) or not depends_on_words(selection, slot):
        return ""
    for profile in map(load_profile, ("sift", "hybrid")):
        if profile.meaning and not (len(selection.catalogue) <= _MOST_TO_EMBED and is_ready(profile)):
            continue
        ranker = Ranker(selection.catalogue, profile, selection.queue)
        sent = ranker.select(selection.query.prompt, selection.top).sent
        if slot in sent:
            place = ordinal(sent.index(slot) + 1)
            return f"A better ranker would send it as it is: Toolsift’s own ranker, {profile.title}, puts it {place}."
    return ""
