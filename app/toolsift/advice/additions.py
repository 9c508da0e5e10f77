"""Puts missing words into a short plain sentence or a search hint, in the phrases that the cases use them in."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile
from typing import Literal

from toolsift.advice.case_words import CaseWords, Word, compounds_in, may_end_phrase, words_in_text
from toolsift.advice.missing_words import FEWEST_CASES, MissingWord, WordGap
from toolsift.catalogue.tool import Tool
from toolsift.text.english import (
    FUNCTION_WORDS,
    is_plural,
    name_words,
    other_number,
    stem,
    with_article,
    with_sentence,
    word_set,
)
from toolsift.text.verbs import READING_VERBS, WRITING_VERBS, base_verb
from toolsift.text.wording import joined, quoted

# More than this in one sentence is a run of keywords.
MOST_PHRASES = 4
# For a word of the cases that stands alone and that other tools' cases use too, or that says
# that the tool can do something new.
_FEWEST_TO_BE_SURE = 3
_LONGEST_ACTION = 5
# They tell a reader something only beside another word.
_TOO_BROAD = word_set(
    "user users business record records description descriptions content search lookup setting generation"
)
# The user does these, with the tool's help.
_DONE_BY_PEOPLE = word_set("learn understand explore discover improve optimize watch listen")

PhraseKind = Literal["action", "thing", "input", "choice"]
# Neighbouring words, and in how many cases they are so.
_Pairs = Counter[tuple[str, str]]


@dataclass(frozen=True, slots=True)
class Phrase:
    """A few words that read well together, such as "file a bug" or "exchange rate"."""

    kind: PhraseKind
    text: str
    # Those of its words that the tool lacks. It has the others.
    words: tuple[MissingWord, ...]


@dataclass(frozen=True, slots=True)
class Addition:
    """Phrases for one tool, and where they go. A hint costs no tokens, but few hosts read one."""

    phrases: tuple[Phrase, ...] = ()
    in_description: bool = True
    in_hint: bool = False

    @property
    def words(self) -> list[MissingWord]:
        return list(dict.fromkeys(word for phrase in self.phrases for word in phrase.words))

    @property
    def sentence(self) -> str:
        return _sentences(self.phrases) if self.in_description else ""

    @property
    def hint(self) -> str:
        return ", ".join(word.text for word in self.words) if self.in_hint else ""

    def with_phrase(self, phrase: Phrase) -> "Addition":
        """It takes the place of any lone word that it has, which would otherwise be said twice."""
        kept = (each for each in self.phrases if each.text not in phrase.text.split())
        return replace(self, phrases=(*kept, phrase))

    def without(self, phrase: Phrase) -> "Addition":
        return replace(self, phrases=tuple(each for each in self.phrases if each != phrase))

    def has_room_for(self, phrase: Phrase) -> bool:
        """False if it would say nothing new, or the same thing twice."""
        said = {stem(word) for each in self.phrases for word in each.text.split()}
        is_new = not set(phrase.words) <= set(self.words) and stem(phrase.text) not in said
        return is_new and len(self.phrases) < MOST_PHRASES

    def applied_to(self, tool: Tool) -> Tool:
        if hint := self.hint:
            tool = tool.with_search_hint(", ".join(filter(None, [tool.search_hint.strip(), hint])))
        sentence = self.sentence
        return replace(tool, description=with_sentence(tool.description, sentence)) if sentence else tool


def _sentences(phrases: Sequence[Phrase]) -> str:
    def texts(kind: PhraseKind) -> list[str]:
        return _with_endings_shared([phrase.text for phrase in phrases if phrase.kind == kind])

    # Most hosts match a word only in the form that was searched for, so a singular stays singular.
    plurals = [text for text in texts("thing") if is_plural(text)]
    singulars = [text for text in texts("thing") if text not in plurals]
    # With few small words: some hosts match "for" and "to" too, and a sentence in every tool would move them all.
    sentences = [f"Can {joined(actions, 'or')}."] if (actions := texts("action")) else []
    if plurals:
        sentences.append(f"Covers {joined(plurals)}.")
    if singulars:
        sentences.append(f"Handles {joined(singulars, 'or')} requests.")
    if inputs := texts("input"):
        sentences.append(f"Takes the {joined(inputs)}.")
    return " ".join([*sentences, *(f"The {text}." for text in texts("choice"))])


def _with_endings_shared(texts: Sequence[str]) -> list[str]:
    """As in "create or generate a video"."""
    firsts: dict[str, list[str]] = {}
    for text in texts:
        first, _, ending = text.partition(" ")
        if ending.startswith("for "):
            first, ending = f"{first} for", ending.removeprefix("for ")
        firsts.setdefault(ending or f" {first}", []).append(first if ending else "")
    return [f"{joined(words, 'or')} {ending}".strip() for ending, words in firsts.items()]


def phrases_for(gap: WordGap) -> list[Phrase]:
    """One for each missing word that reads well in any, in the order of the words."""
    pairs = Counter(pair for found in gap.cases.values() for pair in _distinct_pairs(gap, found.texts))
    phrases = []
    for word in gap.missing.values():
        kind, text = _phrase_of(word, gap, pairs)
        if text:
            others = [gap.missing[each] for each in text.split() if kind in ("action", "thing") and each in gap.missing]
            phrases.append(Phrase(kind, gap.own.spelled(text), tuple(dict.fromkeys([word, *others]))))
    return list({phrase.text: phrase for phrase in phrases}.values())


def repeated_phrases(gap: WordGap, texts: Iterable[str]) -> list[Phrase]:
    """The noun phrases of these texts that are made of the tool's own words. They say nothing new of it."""
    phrases = {}
    for text in texts:
        words = words_in_text(text)
        nouns = [(word.text,) for word in words if not word.is_verb and (word.is_head or word.text in gap.own.named)]
        for run in (*compounds_in(words, only_whole=True), *nouns):
            if gap.own.words.issuperset(run) and may_end_phrase(run[-1]):
                repeats = tuple(
                    MissingWord(word, "repeat" if word in gap.own.described else "name", word, ()) for word in run
                )
                phrases[run] = Phrase("thing", gap.own.spelled(" ".join(run)), repeats)
    return list(phrases.values())


def _distinct_pairs(gap: WordGap, texts: Sequence[Sequence[Word]]) -> dict[tuple[str, str], None]:
    """Those that a sentence may have."""
    pairs = (pair for text in texts for pair in compounds_in(text))
    return dict.fromkeys(pair for pair in pairs if all(map(gap.allows, pair)) and gap.suite.is_noun(pair[1]))


def _phrase_of(word: MissingWord, gap: WordGap, pairs: _Pairs) -> tuple[PhraseKind, str]:
    spelled_out = " ".join(name_words(word.basis)).lower()
    if word.evidence == "choice":
        return "choice", f"{spelled_out} can be {quoted(word.text)}"
    if word.evidence == "input" and len(word.cases) < FEWEST_CASES:
        return "input", spelled_out
    name = gap.own.name_from_verb
    if word.evidence == "name" and word.text in name and len(name) <= _LONGEST_ACTION and base_verb(name[0]) == name[0]:
        return "action", _action(name[0], " ".join(name[1:]))
    if gap.suite.is_verb(word.text) and gap.own.can(word.text):
        return "action", _action_of(word, gap, pairs)
    return "thing", _thing_of(word, gap, pairs)


def _action_of(verb: MissingWord, gap: WordGap, pairs: _Pairs) -> str:
    """With what it is most often done to."""
    objects = Counter(
        each for found in gap.cases.values() for each in dict.fromkeys(_objects_of(verb.text, found, gap))
    )
    if verb.evidence == "cases" and (verb.text in WRITING_VERBS or verb.text in _DONE_BY_PEOPLE):
        return ""
    fewest = FEWEST_CASES if verb.text in READING_VERBS else _FEWEST_TO_BE_SURE
    for (modifier, noun), count in objects.most_common():
        is_compound = pairs[modifier, noun] >= FEWEST_CASES or gap.own.is_about(f"{modifier} {noun}")
        # A tool that lists orders does not "get an order".
        if noun not in gap.own.words and other_number(noun) in gap.own.words and not is_plural(noun):
            noun = other_number(noun)
        thing = [modifier, noun] if is_compound and gap.allows(modifier) else [noun]
        if (count >= fewest or verb.evidence != "cases") and any(map(gap.is_at_home, thing)):
            return _action(verb.text, " ".join(thing))
    return ""


def _action(verb: str, thing: str) -> str:
    has_grammar = not FUNCTION_WORDS.isdisjoint(thing.split())
    return f"{verb}{' for' if verb in ('search', 'look') else ''} {thing if has_grammar else with_article(thing)}"


def _thing_of(word: MissingWord, gap: WordGap, pairs: _Pairs) -> str:
    """Beside a word that ties it to this tool, if any does."""
    is_at_home, is_frequent = gap.is_at_home(word.text), len(word.cases) >= _FEWEST_TO_BE_SURE
    for pair, count in pairs.most_common():
        if word.text in pair:
            other = pair[pair[0] == word.text]
            is_usual = count >= FEWEST_CASES and _is_telling(pair, gap)
            is_anchored = is_at_home and gap.own.is_about(other) and _TOO_BROAD.isdisjoint(pair)
            if is_usual or (is_anchored and (is_frequent or _is_ever_whole(pair, gap))):
                return " ".join(pair)
    is_sure = word.evidence != "cases" or is_frequent or len(word.cases) == gap.suite.cases_with(word.text)
    is_noun = gap.suite.is_noun(word.text) and word.text not in _TOO_BROAD
    return word.text if is_noun and is_at_home and is_sure else ""


def _is_telling(pair: tuple[str, str], gap: WordGap) -> bool:
    if pair[1] in _TOO_BROAD:
        return gap.own.is_about(pair[0])
    return any(gap.is_at_home(word) and word not in _TOO_BROAD for word in pair)


def _is_ever_whole(pair: tuple[str, str], gap: WordGap) -> bool:
    return any(pair in compounds_in(text, only_whole=True) for found in gap.cases.values() for text in found.texts)


def _objects_of(verb: str, found: CaseWords, gap: WordGap) -> Iterator[tuple[str, str]]:
    """The last two words of the noun phrase after each use of the verb. The first may be empty."""
    for text in found.texts:
        for at, (word, following) in enumerate(pairwise(text)):
            if word.text == verb and word.is_verb and not following.is_verb:
                rest = takewhile(lambda each: each.continues, text[at + 2 :])
                *_, modifier, noun = ("", following.text, *(each.text for each in rest))
                is_noun = gap.suite.is_noun(noun) and not noun.endswith("ing")
                if is_noun and gap.allows(noun) and not gap.own.only_qualifies(noun):
                    yield modifier, noun
