"""Finds a name for a tool that a host would read better."""

from toolsift.ranking.analysis import analyser_for
from toolsift.ranking.profile import TextRules
from toolsift.ranking.selection import Selection
from toolsift.ranking.verbs import NAME_SEGMENTS, verb_of
from toolsift.text.english import name_words
from toolsift.text.verbs import base_verb, name_verb, synonyms


def better_name(selection: Selection, slot: int) -> str:
    """A free name that means the same, and that the host reads better. Empty if there is none."""
    tool = selection.catalogue.tool(slot)
    words = name_words(tool.name)
    verb = name_verb(tool.name, tool.description)
    host_verb = _synonym_known_to_host(verb)
    reads_verbs = bool(selection.fit and selection.verb_cues)
    if reads_verbs and host_verb and NAME_SEGMENTS[host_verb] is not verb_of("_".join(words)).verb:
        in_place = [host_verb if word == verb else word for word in words]
        is_read_there = verb_of("_".join(in_place)).verb is NAME_SEGMENTS[host_verb]
        words = in_place if is_read_there else [host_verb, *(word for word in words if word != verb)]
    name = "_".join(words)
    name = name.upper() if tool.name.isupper() else name.lower()
    if not name or name == tool.name or selection.catalogue.matching(name):
        return ""
    taken = verb_of(name).verb
    if reads_verbs and taken is not verb_of(tool.name).verb:
        # Passing the gate under another verb, or by hiding the true one, would be a lie.
        is_better = taken is NAME_SEGMENTS.get(host_verb)
    else:
        # Where a host gives points, a word earns more as a part of the name than inside one.
        splitting = TextRules(words="name-parts") if selection.profile.points else selection.profile.text
        terms = analyser_for(splitting).terms
        new_terms = set(terms(name)).difference(terms(tool.name))
        is_better = not new_terms.isdisjoint(selection.query.terms)
    return name if is_better else ""


def _synonym_known_to_host(word: str) -> str:
    verb = base_verb(word)
    return next((each for each in (verb, *sorted(synonyms(verb))) if each in NAME_SEGMENTS), "")
