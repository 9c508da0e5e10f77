"""Names that mean the same, and that a host reads better."""

from toolsift.advice.actions import action, name_verb, synonyms
from toolsift.advice.english import name_words
from toolsift.ranking.selection import Selection
from toolsift.ranking.verbs import NAME_SEGMENTS, Verb, verb_of


def better_name(selection: Selection, slot: int) -> str:
    """Empty if the name is read well as it is, or the better one is taken."""
    tool = selection.catalogue.tool(slot)
    words = name_words(tool.name)
    if selection.intents:
        words = _with_readable_verb(words, name_verb(tool))
    name = "_".join(words)
    name = name.upper() if tool.name.isupper() else name.lower()
    if not name or name == tool.name or selection.catalogue.matching(name):
        return ""
    taken = verb_of(name).verb
    if selection.intents and taken is not verb_of(tool.name).verb:
        # Passing the gate under another verb, or by hiding the true one, would be a lie.
        return name if taken is NAME_SEGMENTS.get(_known_verb(name_verb(tool))) else ""
    terms = selection.scorer.index.analyser.terms
    return name if set(terms(name)).difference(terms(tool.name)).intersection(selection.query.terms) else ""


def _known_verb(word: str) -> str:
    verb = action(word)
    return next((each for each in (verb, *sorted(synonyms(verb))) if each in NAME_SEGMENTS), "")


def _with_readable_verb(words: list[str], verb: str) -> list[str]:
    known = _known_verb(verb)
    if NAME_SEGMENTS.get(known, Verb.NEUTRAL) is verb_of("_".join(words)).verb or not known:
        return words
    at = words.index(verb)
    return [known, *words[:at], *words[at + 1 :]]
