"""What a tool says of itself: its words, its actions, and the evidence that it gives for another word."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Literal

from toolsift.advice.case_words import OF_ANY_REQUEST, compounds_in, may_end_phrase, words_in_text
from toolsift.catalogue.tool import Tool
from toolsift.text.english import (
    FUNCTION_WORDS,
    VAGUE,
    WORD,
    by_stem,
    exclusion_clauses,
    first_sentence,
    is_plural,
    name_words,
    stem,
    without_spans,
    word_set,
)
from toolsift.text.synonyms import synonym_stem, synonym_stems_of
from toolsift.text.verbs import (
    ALSO_NOUNS,
    COMMON_VERBS,
    READING_VERBS,
    base_verb,
    implies_action,
    name_verb,
    opening_verb,
    true_verbs,
    verbs_agree,
)

# The strongest first.
Evidence = Literal["name", "form", "synonym", "choice", "input", "cases", "repeat"]

_ASIDE = re.compile(
    r"\b(?:including|such as|based on|filter(?:ing|ed)|allowing|optionally"
    r"|(?:in|within|for|to|on|at) an? (?:specifi\w+|given))\b.*| — .*",
    re.I | re.S,
)
# A tool for "a game of chess" is not one for games.
_KIND_OF = re.compile(r"\ban? \w+ of\b", re.I)
_LONGEST_NAMED_THING = 2
# An acronym, or a name between plain words. A run of capitals is as likely a title.
_CAPITALISED = re.compile(r"\b([A-Z]{2,5})\b|\b[a-z]+ ([A-Z][A-Za-z]*[a-z])(?= [a-z])")
# A tool that only reads may lead to one of these, but does not make it.
_COMMITMENTS = frozenset(map(stem, ("book", "reserve", "purchase")))
# Inputs that any tool may have.
_PLUMBING = word_set("user page limit offset cursor query sort order count max min size token text input string number")


class ToolWords:
    """Read once from the name, the description and the inputs of one tool. It knows nothing of any case."""

    def __init__(self, tool: Tool) -> None:
        clauses = exclusion_clauses(tool.description)
        affirmed = WORD.findall(without_spans(tool.description, clauses).lower())
        named = [word.lower() for word in (*name_words(tool.name), *WORD.findall(tool.title))]
        self.described = frozenset(affirmed)
        self.named = frozenset(named)
        self.words = self.described | self.named
        self._stems = frozenset(map(stem, self.words))
        # A form or a synonym of a word that comes up in passing would say something new.
        opening = first_sentence(without_spans(tool.description, clauses))
        main_words = [*named, *WORD.findall(opening.lower())]
        heads = {stem(word.text) for word in words_in_text(opening) if word.is_head}.union(map(stem, named[-1:]))
        self._modifiers = {stem(first) for first, _ in compounds_in(words_in_text(opening))} - heads
        self._modifier_of = dict(pair for text in (" ".join(named), opening) for pair in _modifiers_in(text))
        first_head = next((word.text for word in words_in_text(opening)[1:] if word.is_head), "")
        self._subjects = frozenset(map(stem, (*named, first_head)))
        plain = FUNCTION_WORDS.union(WORD.findall(tool.description))
        capitalised = (acronym or name for acronym, name in _CAPITALISED.findall(tool.description))
        self._spellings = {word.lower(): word for word in capitalised if word.lower() not in plain}
        main_terms = [*main_words, *map(" ".join, pairwise(main_words))]
        self._main = by_stem(main_terms)
        self._by_synonym_stem = {synonym_stem(term): term for term in reversed(main_terms)}
        core = _KIND_OF.sub("", _ASIDE.sub("", opening))
        subject = (word for word in WORD.findall(core.lower()) if word not in VAGUE)
        self._asides = set(map(stem, main_words)).difference(map(stem, (*named, *subject)))
        excluded = (stem(word) for start, end in clauses for word in WORD.findall(tool.description, start, end))
        self._excluded = frozenset(excluded).difference(self._stems)
        self._verbs = {base_verb(name_verb(tool.name, tool.description)), opening_verb(tool.description)} - {""}
        self.name_as_action = _name_as_action(tool, frozenset(map(stem, affirmed)))
        self._true_verbs = true_verbs(tool.name, tool.description)
        inputs = dict(_input_words(tool))
        self._inputs = {word.lower(): evidence for word, evidence in inputs.items()}
        self._choices = {word.lower(): word for word, evidence in inputs.items() if evidence[0] == "choice"}

    def has_form_of(self, word: str) -> bool:
        return stem(word) in self._stems

    def is_about(self, word: str) -> bool:
        """Whether its name or its first sentence has the word in any form."""
        return stem(word) in self._main

    def modifier_of(self, word: str) -> str:
        """As "academic" for "papers", from its first sentence or its name. Empty if it has none."""
        return self._modifier_of.get(stem(word), "")

    def is_subject(self, word: str) -> bool:
        """Whether its name has the word, or it is the first thing that its description speaks of."""
        return stem(word) in self._subjects

    def is_aside(self, word: str) -> bool:
        """Whether its first sentence has the word only in a detail, as after "including"."""
        return stem(word) in self._asides

    def only_qualifies(self, word: str) -> bool:
        """True of "order" for a tool that gets order templates, which does not get an order."""
        return stem(word) in self._modifiers

    def spelled(self, text: str) -> str:
        """With the capitals of its own acronyms and names."""
        return " ".join(self._spellings.get(word, word) for word in text.split())

    def spelled_choice(self, word: str) -> str:
        """As its schema has it, since a model may pass it on."""
        return self._choices[word]

    def can(self, verb: str) -> bool:
        """False if the word says an action, and the tool is known to do another."""
        if verb in ALSO_NOUNS and self.is_about(verb) and verb not in self._verbs:
            return False
        if not (self._verbs and implies_action(verb)):
            return True
        return any(verbs_agree(base_verb(verb), own) or stem(own) in synonym_stems_of(verb) for own in self._verbs)

    def rules_out(self, word: str) -> bool:
        """True of what it says that it is not for, and of an action that is not its own."""
        only_reads = self._verbs and self._verbs <= READING_VERBS
        if only_reads and stem(word) in _COMMITMENTS and (not self.is_about(word) or self.is_aside(word)):
            return True
        return stem(word) in self._excluded or not (self.has_form_of(word) or self.can(word))

    def evidence_for(self, word: str) -> tuple[Evidence, str] | None:
        """With what it rests on."""
        if word in self.named:
            return "name", word
        if own := self._main.get(stem(word)):
            return "form", own
        if word in self._true_verbs:
            return "synonym", min(self._verbs)
        if synonyms := synonym_stems_of(word).intersection(self._by_synonym_stem):
            return "synonym", self._by_synonym_stem[min(synonyms)]
        return self._inputs.get(word)


def _modifiers_in(text: str) -> Iterator[tuple[str, str]]:
    """A noun's stem, and the word before it. Not of a longer phrase: "word cloud images" are no cloud images."""
    pairs = list(compounds_in(words_in_text(text)))
    modified = {last for _, last in pairs}
    for first, last in pairs:
        is_gerund = first.endswith("ing") and implies_action(first)
        if len(first) > 2 and may_end_phrase(first) and not is_gerund and first not in modified:
            yield stem(last), first


def _name_as_action(tool: Tool, described: frozenset[str]) -> list[str]:
    """Such as ["list", "pay", "runs"]. Empty unless its name from the verb on reads as English."""
    words = [word.lower() for word in name_words(tool.name) if word.lower() not in OF_ANY_REQUEST]
    verb = name_verb(tool.name, tool.description).lower()
    if verb not in words[:-1] or base_verb(verb) != verb:
        return []
    thing = words[words.index(verb) + 1 :]
    # As in rotateImageAction, or getRoomsAvailable.
    is_unexplained = stem(thing[-1]) not in described and stem(thing[0]) in described
    is_state = is_plural(thing[0]) and thing[-1].endswith(("able", "ible", "ed"))
    if len(thing) > 1 and (is_unexplained or is_state):
        thing.pop()
    is_plain = len(thing) <= _LONGEST_NAMED_THING and FUNCTION_WORDS.isdisjoint(thing)
    return [verb, *thing] if is_plain else []


def _input_words(tool: Tool) -> Iterator[tuple[str, tuple[Evidence, str]]]:
    """Not those of the inputs' descriptions, which are full of examples."""
    for name in tool.parameters:
        schema = tool.input_schema["properties"][name]
        words = [word.lower() for word in name_words(name) if word.lower() not in VAGUE]
        # A switch, such as include_done, is not a thing that it takes.
        is_thing = 0 < len(name_words(name)) <= _LONGEST_NAMED_THING and words and not _is_switch(words, schema)
        if is_thing and words[-1] not in _PLUMBING and not base_verb(words[-1]):
            yield words[-1], ("input", name)
        choices = schema.get("enum") if isinstance(schema, dict) else None
        for choice in choices if isinstance(choices, list) else ():
            if isinstance(choice, str) and choice.isalpha():
                yield choice, ("choice", name)


def _is_switch(words: Sequence[str], schema: object) -> bool:
    is_boolean = isinstance(schema, dict) and schema.get("type") == "boolean"
    return is_boolean or (len(words) > 1 and words[0] in COMMON_VERBS - ALSO_NOUNS)
