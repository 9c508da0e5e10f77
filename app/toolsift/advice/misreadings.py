"""Where a host takes a prompt or a name in a way that no person would."""

from toolsift.advice.actions import action, name_verb
from toolsift.advice.english import DETERMINERS, WORD, name_words, word_set
from toolsift.advice.reading import Role, read
from toolsift.catalogue.tool import Tool
from toolsift.ranking.fields import FIELDS, reads
from toolsift.ranking.profile import FieldName
from toolsift.ranking.selection import Selection
from toolsift.ranking.verbs import NAME_SEGMENTS, SENDING_NOUNS, Cue, Verb, verb_of
from toolsift.text.wording import joined, quoted

_ALSO_NOUNS = SENDING_NOUNS | word_set("draft post list search view change update set archive start reply merge")
_PREPOSITIONS = word_set("of in on for from with about by")
_OFTEN_UNSEEN: tuple[FieldName, ...] = ("name", "title", "description", "parameter_names", "parameter_descriptions")


def false_intents(selection: Selection) -> list[Cue]:
    """The intents that come only from words that are not used as verbs."""
    return [cue for cue in selection.intents if _is_no_verb(cue, selection)]


def _is_no_verb(cue: Cue, selection: Selection) -> bool:
    words = read(selection.query.prompt)
    if not words or cue.start > words[-1].end:
        return False
    # "Create a new page" and "a list of pages" do ask for what the host thinks.
    if any(each.role is Role.VERB and NAME_SEGMENTS.get(each.text.lower()) is cue.verb for each in words):
        return False
    at = next((at for at, word in enumerate(words) if word.start == cue.start), None)
    if at is None:
        return True
    word = cue.word.lower()
    if words[at].role is Role.VERB or not at or (word == "list" and cue.word.islower()):
        return False
    if word == "new" or words[at].role is Role.PROPER_NAME:
        return True
    before = words[at - 1]
    is_qualified = before.role is not Role.FILLER or before.text.lower() in DETERMINERS | _PREPOSITIONS
    return word in _ALSO_NOUNS and words[at].follows and is_qualified


def prompt_notes(selection: Selection) -> list[str]:
    notes = [
        f"The host misread the prompt: {quoted(cue.word)} is not a verb here, yet it asks for {cue.verb.label}."
        for cue in false_intents(selection)
    ]
    prompt = selection.query.prompt
    if selection.profile.text.words == "ascii" and not selection.query.terms and not prompt.isascii():
        notes.append("This host reads only ASCII letters and digits, so the prompt has no usable words.")
    return notes


def name_notes(selection: Selection, tool: Tool) -> list[str]:
    if not selection.intents or not (verb := name_verb(tool)):
        return []
    meant, taken = NAME_SEGMENTS.get(action(verb)), verb_of(tool.name)
    if meant is taken.verb is Verb.LIST and [cue.verb for cue in selection.intents] == [Verb.READ]:
        word = quoted(selection.intents[0].word)
        return [f"The host takes {word} to mean Read and never List, even where a list is what is wanted."]
    if meant is None or meant is taken.verb:
        return []
    if taken.verb is Verb.NEUTRAL:
        return [
            f"The host misread the name: it misses {quoted(verb)}, since it looks for a verb only in the "
            "first three parts between underscores."
        ]
    return [f"The host misread the name: it takes {quoted(taken.word)} for the verb, not {quoted(verb)}."]


def hidden_word_notes(selection: Selection, slot: int) -> list[str]:
    """Words of the prompt that the tool has, where the host cannot find them."""
    index, tool = selection.scorer.index, selection.catalogue.tool(slot)
    missing = dict.fromkeys(
        word.text.lower()
        for word in read(selection.query.prompt)
        if word.role is not Role.FILLER
        and (terms := index.analyser.terms(word.text))
        and terms[0] in selection.query.terms
        and not index.counts(terms[0], slot)
    )
    notes = []
    for field in _OFTEN_UNSEEN:
        is_read = reads(selection.profile, field)
        if not missing or (is_read and field != "name"):
            continue
        text = index.text(tool, field)
        held = {word.lower() for word in name_words(text)} if "name" in field else set(WORD.findall(text.lower()))
        if found := [word for word in missing if word in held]:
            place = "inside the name, which this host does not split there"
            if not is_read:
                place = f"in the {FIELDS[field].label}, which this host does not read"
            notes.append(f"The tool has {joined(map(quoted, found))} only {place}.")
            missing = dict.fromkeys(word for word in missing if word not in held)
    return notes
