"""Finds the few words, as the cases use them, that each missing word reads well in."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import Literal

from toolsift.advice.case_words import CaseWords, Word, compounds_in, may_end_phrase, words_in_text
from toolsift.advice.missing_words import FEWEST_CASES, MissingWord, WordGap
from toolsift.text.english import (
    VAGUE,
    is_plural,
    name_words,
    other_number,
    stem,
    with_article,
    word_set,
)
from toolsift.text.verbs import ALSO_NOUNS, READING_VERBS, WRITING_VERBS, base_verb

# For a word of the cases that stands alone and that other tools' cases use too, or that says
# that the tool can do something new.
_FEWEST_TO_BE_SURE = 3
# Such a word says what the tool is for only if this share of its cases has it. Below that it is a detail.
_LEAST_SHARE_ALONE = 0.3
_LONGEST_THING = 3
# They tell a reader something only beside another word.
_TOO_BROAD = word_set(
    "user users business record records description descriptions content search lookup setting generation"
)
# The user does these, with the tool's help.
_DONE_BY_PEOPLE = word_set("learn understand explore discover improve optimize watch listen")
# In a sentence the verb is two words, which a host would not match.
_SPELT_AS_NOUNS = word_set("lookup setup backup cleanup checkout rollback")
_INFLECTED = re.compile(r"(?:[^s]s|ed|ing|[eo]r|ion|ment)\Z")

PhraseKind = Literal["action", "thing", "alias", "input", "choice"]
# Neighbouring words, and in how many cases they are so.
_Pairs = Counter[tuple[str, str]]


@dataclass(frozen=True, slots=True)
class Phrase:
    """A few words that read well together, such as "file a bug" or "exchange rate"."""

    kind: PhraseKind
    text: str
    # Those of its words that the tool lacks. It has the others.
    words: tuple[MissingWord, ...]

    @property
    def is_bare(self) -> bool:
        """True of a lone singular that only the cases speak for. It seldom names a kind of request."""
        return self.words[0].evidence == "cases" and " " not in self.text and not is_plural(self.text)

    @property
    def is_vague(self) -> bool:
        """Such a phrase is better than nothing, and no more."""
        return self.is_bare and len(self.words[0].cases) < _FEWEST_TO_BE_SURE


def phrases_for(gap: WordGap) -> list[Phrase]:
    """For each missing word that reads well in any, in the order of the words."""
    pairs = _pairs_in(gap)
    phrases = []
    for word in gap.missing.values():
        kind, text = _phrase_of(word, gap, pairs)
        # The plainer action is for when the other's extra word would break a case.
        has_plainer = kind == "action" and word.text not in gap.own.name_as_action
        plainer = _action_of(word, gap, Counter()) if has_plainer else ""
        for each in filter(None, [text, plainer]):
            others = [gap.missing[one] for one in each.split() if kind in ("action", "thing") and one in gap.missing]
            spelled = each if kind == "choice" else gap.own.spelled(each)
            phrases.append(Phrase(kind, spelled, tuple(dict.fromkeys([word, *others]))))
    return list({phrase.text: phrase for phrase in phrases}.values())


def padding_for(gap: WordGap, texts: Iterable[str]) -> list[Phrase]:
    """Its missing nouns bare, and the noun phrases of these texts that are made of its own words. They say little."""
    phrases: dict[tuple[str, ...], Phrase] = {
        (text,): Phrase("thing", text, (word,)) for text, word in gap.missing.items() if gap.suite.is_noun(text)
    }
    for text in texts:
        words = words_in_text(text)
        nouns = [(word.text,) for word in words if not word.is_verb and (word.is_head or word.text in gap.own.named)]
        for run in (*compounds_in(words, only_whole=True), *nouns):
            if gap.own.words.issuperset(run) and may_end_phrase(run[-1]) and not any(map(gap.suite.is_value, run)):
                repeats = tuple(
                    MissingWord(word, "repeat" if word in gap.own.described else "name", word, ()) for word in run
                )
                phrases[run] = Phrase("thing", gap.own.spelled(" ".join(run)), repeats)
    return list(phrases.values())


def _pairs_in(gap: WordGap) -> _Pairs:
    """Not two that are as often apart or the other way round, as in "size and colour": those are a list."""
    pairs = Counter(pair for found in gap.cases.values() for pair in _distinct_pairs(gap, found.texts))
    otherwise: _Pairs = Counter()
    for found in gap.cases.values():
        for first, second in (pair for text in found.texts for pair in pairwise(text)):
            if not second.continues and first.is_head and second.is_head and not first.continues:
                otherwise.update([(first.text, second.text), (second.text, first.text)])
    return Counter({pair: count for pair, count in pairs.items() if count > otherwise[pair]})


def _distinct_pairs(gap: WordGap, texts: Sequence[Sequence[Word]]) -> dict[tuple[str, str], None]:
    """Those that a sentence may have."""
    pairs = (pair for text in texts for pair in compounds_in(text))
    return dict.fromkeys(
        (first, last)
        for first, last in pairs
        if gap.allows(first) and gap.allows(last) and gap.suite.is_noun(last) and stem(first) != stem(last)
    )


def _phrase_of(word: MissingWord, gap: WordGap, pairs: _Pairs) -> tuple[PhraseKind, str]:
    if word.evidence == "choice":
        return "choice", gap.own.spelled_choice(word.text)
    if word.evidence == "input" and len(word.cases) < FEWEST_CASES:
        return "input", "" if word.basis in _TOO_BROAD else spelled_out(word.basis)
    name = gap.own.name_as_action
    if word.evidence == "name" and word.text in name:
        if name[0] in _SPELT_AS_NOUNS:
            return "thing", " ".join([*name[1:], name[0]])
        return "action", _action(name[0], " ".join(name[1:]))
    if gap.suite.is_verb(word.text) and gap.own.can(word.text):
        return "action", _action_of(word, gap, pairs)
    # As a noun, the synonym of a verb means something else: "show" is no longer "get".
    if base_verb(word.text) and base_verb(word.basis) and word.evidence == "synonym":
        return "thing", ""
    thing = _thing_of(word, gap, pairs)
    if word.evidence == "synonym":
        return _synonym_phrase(word, gap, thing)
    return ("input", spelled_out(word.basis)) if word.evidence == "input" and thing == word.text else ("thing", thing)


def _synonym_phrase(word: MissingWord, gap: WordGap, thing: str) -> tuple[PhraseKind, str]:
    """Where its own word stands. Alone it would claim more: a tool that links issues does not handle tickets."""
    if restated := _name_with(word, gap):
        return "action", restated
    brings_more = any(each != word.text and each in gap.missing for each in thing.removeprefix(word.text).split())
    if not thing or brings_more or (is_plural(thing) and gap.own.is_subject(word.basis)):
        return "thing", thing
    return "alias", word.text


def _name_with(synonym: MissingWord, gap: WordGap) -> str:
    """As "create a ticket link", for create_issue_link. Empty if it does not fit there."""
    name = gap.own.name_as_action
    verb, *thing = [synonym.text if stem(each) == stem(synonym.basis) else each for each in name] or [""]
    if verb == synonym.text:
        fits = not _INFLECTED.search(verb)
    else:
        fits = synonym.text in thing and gap.suite.is_noun(synonym.text) and not any(map(is_plural, thing[:-1]))
    return _action(verb, " ".join(thing)) if fits and verb not in _SPELT_AS_NOUNS else ""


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
        # Only the tool's own word is sure to take an article: nothing can "rewrite a tone".
        is_countable = len(thing) > 1 or is_plural(noun) or gap.own.has_form_of(noun) or gap.own.evidence_for(noun)
        if (count >= fewest or verb.evidence != "cases") and is_countable and any(map(gap.is_at_home, thing)):
            return _action(verb.text, " ".join(thing))
    return ""


def _action(verb: str, thing: str) -> str:
    return f"{verb}{' for' if verb in ('search', 'look') else ''} {with_article(thing)}"


def _thing_of(word: MissingWord, gap: WordGap, pairs: _Pairs) -> str:
    """Beside a word that ties it to this tool, if any does."""
    is_at_home, is_frequent = gap.is_at_home(word.text), len(word.cases) >= _FEWEST_TO_BE_SURE
    for pair, count in pairs.most_common():
        if word.text in pair:
            other = pair[pair[0] == word.text]
            is_usual = count >= FEWEST_CASES and _is_telling(pair, gap)
            is_own = gap.own.is_about(other) and not gap.own.is_aside(other)
            is_anchored = is_at_home and is_own and _TOO_BROAD.isdisjoint(pair)
            # What qualifies the tool's own word in just one case is that user's wish, as "cheap" is.
            is_plain = (word.text == pair[1] or word.evidence != "cases") and (is_frequent or _is_ever_whole(pair, gap))
            if (is_usual or (is_anchored and is_plain)) and (text := _completed(pair, gap)):
                return text
    if not (is_at_home and _can_stand_alone(word, gap)):
        return ""
    if is_plural(word.text) or word.evidence not in ("name", "form"):
        return word.text
    # Alone, the singular of its own word would read as padding.
    modifier = gap.own.modifier_of(word.basis)
    if modifier and len(word.cases) < FEWEST_CASES:
        return f"{modifier} {word.text}"
    return word.text if len(word.cases) >= FEWEST_CASES or word.text in gap.own.named else ""


def _can_stand_alone(word: MissingWord, gap: WordGap) -> bool:
    """A bare singular says little, unless it is the tool's subject. "Post requests" are something else."""
    text, count = word.text, len(word.cases)
    if not gap.suite.is_noun(text) or text in _TOO_BROAD or text in ALSO_NOUNS or gap.own.is_aside(text):
        return False
    if word.evidence == "cases":
        is_theme = count >= _LEAST_SHARE_ALONE * len(gap.cases)
        return is_theme and (count >= _FEWEST_TO_BE_SURE or count == gap.suite.cases_with(text))
    return is_plural(text) or count >= FEWEST_CASES or word.evidence == "input" or gap.own.is_subject(word.basis)


def _completed(pair: tuple[str, str], gap: WordGap) -> str:
    """Empty for a piece of a longer phrase, such as "estate listings", unless the word that it lacks may be added."""
    texts = [text for found in gap.cases.values() for text in found.texts]
    after = {
        "" if last.is_head or text[at + 2].text in VAGUE else text[at + 2].text
        for text in texts
        for at, (first, last) in enumerate(pairwise(text))
        if last.continues and (first.text, last.text) == pair
    }
    if len(after) == 1 and "" not in after:
        return ""
    words = list(pair)
    while len(words) <= _LONGEST_THING and (before := _always_before(words[0], texts, gap)):
        words.insert(0, before)
    return " ".join(words) if len(words) <= _LONGEST_THING and all(map(gap.allows, words)) else ""


def _always_before(word: str, texts: Iterable[Sequence[Word]], gap: WordGap) -> str:
    """As "real" is before "estate". Empty if the word also comes alone."""
    before = [
        text[at - 1].text if each.continues else ""
        for text in texts
        for at, each in enumerate(text)
        if each.text == word
    ]
    is_bound = len(before) >= FEWEST_CASES and len(set(before)) == 1 and word not in gap.own.described
    return before[0] if is_bound else ""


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


def spelled_out(name: str) -> str:
    """An input's name as words."""
    return " ".join(name_words(name)).lower()
