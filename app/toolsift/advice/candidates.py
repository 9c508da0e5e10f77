"""Edits to a tool that are worth trying for a prompt. None is known to help until it is ranked."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from toolsift.advice.prompt_tokens import PromptToken, WordRole, noun_phrases, prompt_tokens
from toolsift.catalogue.tool import Tool
from toolsift.ranking.analysis import analyser_for
from toolsift.ranking.fields import reads
from toolsift.ranking.profile import TextRules
from toolsift.ranking.selection import Selection
from toolsift.ranking.verbs import NAME_SEGMENTS, verb_of
from toolsift.text.english import (
    VAGUE,
    WORD,
    by_stem,
    exclusion_clauses,
    name_words,
    stem,
    with_sentence,
    without_spans,
)
from toolsift.text.verbs import base_verb, implies_action, name_verb, synonyms, true_verbs
from toolsift.text.wording import joined, quoted

_LONGEST_PHRASE = 3
_MOST_HINTS = 2
# A description's first word, and the rest of its first sentence.
_OPENING = re.compile(r"\s*([A-Za-z]+) ([^.\n]*)")
# "Lists and deletes" would not survive a change to its first verb alone.
_SECOND_VERB = re.compile(r"(?:\band|\bor|\bthen|,) [a-z]+s\b")
_VERB_TEMPLATES = ("Use it to {}.", "It can {}.", "Helps {}.")
_INPUT_TEMPLATES = ("It takes the {} as an input.", "Accepts a given {}.", "Input: {}.")
_NAME_TEMPLATES = ("Its name stands for {}.", "Also called {}.")
_TOPIC_TEMPLATES = ("Use it when someone asks about {}.", "It helps with questions on {}.", "Also covers {}.")
# What these say is said of the tool itself. An input's description may well give "Oslo" as an example.
_OWN_FIELDS = ("description", "name", "title")


@dataclass(frozen=True, slots=True)
class CandidateEdit:
    """One small edit to a tool. Exactly one of `sentence`, `topic`, `hint`, `first_word` and `name` is set."""

    summary: str
    # Of the prompt's words that it adds to the tool.
    added_stems: frozenset[str] = frozenset()
    sentence: str = ""
    # The topics of several edits share one sentence.
    topic: str = ""
    # Words for the end of the search hint.
    hint: str = ""
    # The description's first word, and what replaces it.
    first_word: tuple[str, str] | None = None
    name: str = ""
    # Whether it says something that the tool does not yet say anywhere.
    is_claim: bool = False


def with_edits(tool: Tool, edits: Sequence[CandidateEdit], selection: Selection) -> Tool:
    name = tool.name
    description = tool.description
    for edit in edits:
        if edit.first_word:
            description = description.replace(*edit.first_word, 1)
        if edit.name:
            name = edit.name
    sentences = [edit.sentence for edit in edits if edit.sentence]
    if topics := [quoted(edit.topic) for edit in edits if edit.topic]:
        sentences.append(_neutral_sentence(_TOPIC_TEMPLATES, joined(topics, "or"), selection))
    if sentences:
        description = with_sentence(description, " ".join(sentences))
    if hints := [edit.hint for edit in edits if edit.hint]:
        tool = tool.with_search_hint(", ".join(filter(None, [tool.search_hint.strip(), *hints])))
    return replace(tool, name=name, description=description)


def _neutral_sentence(templates: Sequence[str], text: str, selection: Selection) -> str:
    """In the template whose own words match the prompt least, so that a gain never comes from "when" or "it"."""
    prompt_terms = set(selection.query.terms)

    def matches(template: str) -> int:
        return len(selection.scorer.index.matches_in(template, "description", prompt_terms))

    return min(templates, key=matches).format(text)


def _stems(words: Iterable[str]) -> frozenset[str]:
    return frozenset(map(stem, words))


class DescriptionEdits:
    """Iterates over the edits that would add words of a selection's prompt to one tool's description or hint."""

    def __init__(self, selection: Selection, slot: int) -> None:
        tool = selection.catalogue.tool(slot)
        self._selection = selection
        self._slot = slot
        self._tool = tool
        self._index = selection.scorer.index
        self._tokens = prompt_tokens(selection.query.prompt)
        self._prompt_terms = set(selection.query.terms)
        self._described_terms: dict[str, bool] = {}

        clauses = exclusion_clauses(tool.description)
        affirmed = WORD.findall(without_spans(tool.description, clauses))
        excluded = [word for start, end in clauses for word in WORD.findall(tool.description, start, end)]
        self._affirmed_words = {word.lower() for word in affirmed}
        self._words_by_field = {
            "description": by_stem(affirmed),
            "name": by_stem(name_words(tool.name)),
            "title": by_stem(WORD.findall(tool.title)),
            "inputs": by_stem(WORD.findall(" ".join(tool.parameters.values()))),
        }
        self._excluded_stems = _stems(excluded).difference(
            self._words_by_field["description"], self._words_by_field["name"]
        )

    def __iter__(self) -> Iterator[CandidateEdit]:
        """Those that only repeat what the tool says come first."""
        yield from self._name_edits()
        yield from self._verb_edits()
        if reads(self._selection.profile, "search_hint"):
            yield from islice(filter(None, dict.fromkeys(map(self._hint_edit, self._phrases()))), _MOST_HINTS)
        covered: set[str] = set()
        for edit in self._input_edits():
            covered |= edit.added_stems
            yield edit
        topic_edits = dict.fromkeys(map(self._topic_edit, self._phrases()))
        uncovered = [edit for edit in topic_edits if edit and not edit.added_stems <= covered]
        yield from sorted(uncovered, key=lambda edit: edit.is_claim)

    def _lacks(self, word: str) -> bool:
        """Whether the host searches for the word, and does not find it in the description."""
        terms = self._index.analyser.terms(word)
        return any(term in self._prompt_terms and not self._describes(term) for term in terms)

    def _describes(self, term: str) -> bool:
        if term not in self._described_terms:
            self._described_terms[term] = bool(self._index.matches_in(self._tool.description, "description", [term]))
        return self._described_terms[term]

    def _since(self, fault: str) -> str:
        """A clause that blames the host's way of matching words, unless it matches none."""
        return f", since this host {fault}" if self._selection.profile.scores_words else ""

    def _wanted(self, words: Sequence[str]) -> list[str]:
        """Those of the words that the prompt has and the description lacks."""
        prompt_stems = _stems(token.text for token in self._tokens if token.role is not WordRole.FILLER)
        return [word for word in words if stem(word) in prompt_stems and self._lacks(word)]

    def _field_with(self, word: str) -> str:
        """The first of the tool's fields that has the word in any form, or an empty string."""
        return next((field for field, words in self._words_by_field.items() if stem(word) in words), "")

    def _name_edits(self) -> Iterator[CandidateEdit]:
        words = name_words(self._tool.name)
        terms = self._index.analyser.terms
        hidden = [word for word in self._wanted(words) if not self._index.holds(terms(word)[0], self._slot)]
        if hidden:
            text = quoted(" ".join(words).lower())
            summary = f"Spell out the name as {text}{self._since('does not find those words in it')}"
            sentence = _neutral_sentence(_NAME_TEMPLATES, text, self._selection)
            yield CandidateEdit(summary, _stems(hidden), sentence=sentence)

    def _verb_edits(self) -> Iterator[CandidateEdit]:
        tool_verbs = true_verbs(self._tool.name, self._tool.description)
        opening = _OPENING.match(self._tool.description)
        first_word = opening[1] if opening and not _SECOND_VERB.search(opening[2]) else ""
        for token in self._tokens:
            if token.role is not WordRole.VERB or not self._lacks(token.text):
                continue
            verb = token.text.lower()
            if first_word.lower() in (f"{verb}s", f"{verb}es"):
                plain = first_word[: len(verb)]
                summary = f"Begin with {quoted(plain)} for {quoted(first_word)}"
                if self._selection.profile.scores_words:
                    summary += ", which this host takes for another word"
                yield CandidateEdit(summary, _stems([verb]), first_word=(first_word, plain))
            elif verb in tool_verbs and (phrase := self._object_of(token)):
                thing = self._text(phrase)
                text = f"{verb} {thing}" if thing.endswith("s") else f"{verb} the {thing}"
                stems = _stems(each.text for each in (token, *phrase))
                sentence = _neutral_sentence(_VERB_TEMPLATES, text, self._selection)
                yield CandidateEdit(f"Say that it can {quoted(text)}", stems, sentence=sentence, is_claim=True)

    def _object_of(self, verb: PromptToken) -> list[PromptToken]:
        """What the verb acts on, if the tool is about that too."""
        phrase = next((phrase for phrase in self._phrases() if phrase[0].start > verb.start), [])
        if phrase and self._field_with(phrase[-1].text) in _OWN_FIELDS and self._has_all(phrase):
            return phrase
        return []

    def _has_all(self, phrase: Sequence[PromptToken]) -> bool:
        return all(self._field_with(token.text) for token in phrase)

    def _input_edits(self) -> Iterator[CandidateEdit]:
        prompt_words = {token.text.lower() for token in self._tokens}
        for name in self._tool.parameters:
            words = [word.lower() for word in name_words(name)]
            spelled_out = " ".join(words)
            wanted = [word for word in self._wanted(words) if not base_verb(word) and word not in VAGUE]
            if wanted and prompt_words.issuperset(words):
                sentence = _neutral_sentence(_INPUT_TEMPLATES, spelled_out, self._selection)
                yield CandidateEdit(f"Mention its input {quoted(name)}", _stems(wanted), sentence=sentence)
            for choice in self._choices(name):
                choice_words = name_words(choice)
                wanted = self._wanted(choice_words)
                if wanted and prompt_words.issuperset(name_words(choice.lower())):
                    sentence = f"Its {spelled_out} can be {quoted(' '.join(choice_words))}."
                    summary = f"Mention {quoted(choice)}, a choice for its input {quoted(name)}"
                    yield CandidateEdit(summary, _stems(wanted), sentence=sentence)

    def _choices(self, name: str) -> list[str]:
        schema = self._tool.input_schema["properties"][name]
        choices = schema.get("enum") if isinstance(schema, dict) else None
        if not isinstance(choices, list):
            return []
        return [choice for choice in choices if isinstance(choice, str)]

    def _may_be_added(self, token: PromptToken) -> bool:
        """False for one user's data, for what the tool is not for, and for an action that it does not do."""
        if token.role is WordRole.FILLER:
            return True
        if stem(token.text) in self._excluded_stems:
            return False
        if token.role is WordRole.PROPER_NAME:
            return self._field_with(token.text) in _OWN_FIELDS
        if token.role is WordRole.SUBJECT and implies_action(token.text):
            is_own_noun = not base_verb(token.text) and token.text in self._affirmed_words
            return is_own_noun or stem(token.text) in self._words_by_field["name"]
        return token.role is WordRole.SUBJECT

    def _phrases(self) -> Iterator[list[PromptToken]]:
        """The end of each of the prompt's noun phrases, as far back as its words may be added."""
        for whole in noun_phrases(self._tokens):
            start = max((at + 1 for at, token in enumerate(whole) if not self._may_be_added(token)), default=0)
            phrase = whole[start:]
            if not any(token.text == "per" for token in whole):
                phrase = phrase[-_LONGEST_PHRASE:]
            # What is left of "Oslo office" or "delete requests" without its first word is another subject.
            lost_only_first_word_of_prompt = start == 1 and whole[0].start == 0
            if start and not lost_only_first_word_of_prompt and not self._has_all(phrase):
                continue
            if any(token.role is not WordRole.FILLER and token.text.lower() not in VAGUE for token in phrase):
                yield phrase

    def _text(self, phrase: Sequence[PromptToken]) -> str:
        return self._selection.query.prompt[phrase[0].start : phrase[-1].end]

    def _hint_edit(self, phrase: Sequence[PromptToken]) -> CandidateEdit | None:
        hint = self._tool.search_hint
        words = [token.text.lower() for token in phrase if token.role is not WordRole.FILLER]
        searched = self._prompt_terms.intersection(words)
        lacking = searched.difference(match.term for match in self._index.matches_in(hint, "search_hint", searched))
        if not lacking:
            return None
        text = self._text(phrase)
        is_claim = any(self._field_with(word) not in _OWN_FIELDS for word in lacking)
        return CandidateEdit(f"Add {quoted(text)} to its search hint", _stems(lacking), hint=text, is_claim=is_claim)

    def _topic_edit(self, phrase: Sequence[PromptToken]) -> CandidateEdit | None:
        lacking = [token.text for token in phrase if token.role is not WordRole.FILLER and self._lacks(token.text)]
        if not lacking:
            return None
        text = self._text(phrase)
        fields = list(dict.fromkeys(map(self._field_with, lacking)))
        summary = f"Mention {quoted(text)}"
        if fields == ["description"]:
            forms = joined(quoted(self._words_by_field["description"][stem(word)]) for word in lacking)
            summary += self._since(f"does not match it with {forms}")
        elif "" not in fields:
            summary += f", from its {joined(fields)}"
        is_claim = any(field not in _OWN_FIELDS for field in fields)
        return CandidateEdit(summary, _stems(lacking), topic=text, is_claim=is_claim)


def rename_edit(selection: Selection, slot: int) -> CandidateEdit | None:
    """To a free name that means the same, and that the host reads better."""
    tool = selection.catalogue.tool(slot)
    words = name_words(tool.name)
    verb = name_verb(tool.name, tool.description)
    host_verb = _synonym_known_to_host(verb)
    reads_verbs = bool(selection.fit and selection.verb_cues)
    if reads_verbs and host_verb and NAME_SEGMENTS[host_verb] is not verb_of("_".join(words)).verb:
        words.remove(verb)
        words.insert(0, host_verb)
    name = "_".join(words)
    name = name.upper() if tool.name.isupper() else name.lower()
    if not name or name == tool.name or selection.catalogue.matching(name):
        return None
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
    return CandidateEdit(f"Rename it to {name}", name=name) if is_better else None


def _synonym_known_to_host(word: str) -> str:
    verb = base_verb(word)
    return next((each for each in (verb, *sorted(synonyms(verb))) if each in NAME_SEGMENTS), "")
