"""A prompt as a profile reads it."""

from enum import Enum
from functools import cached_property, lru_cache
from typing import NamedTuple

from toolsift import limits
from toolsift.errors import ToolsiftError
from toolsift.ranking.analysis import Analyser
from toolsift.ranking.index import ToolIndex
from toolsift.ranking.profile import Profile
from toolsift.ranking.suffix_stemmer import singular
from toolsift.text import javascript


class WordUse(Enum):
    """What the host does with a word of the prompt."""

    SEARCHED = "matched"
    UNKNOWN = "no tool has"
    COMMON = "too many tools have"
    IGNORED = "ignored"


class QueryWord(NamedTuple):
    """A word of the prompt, and what became of it."""

    text: str
    start: int
    end: int
    term: str
    use: WordUse
    expansion: tuple[str, ...] = ()


class Synonym(NamedTuple):
    """A word that the host adds to a search, and the word of the search that made it do so."""

    word: str
    trigger: str


def check_length(prompt: str) -> None:
    if len(prompt) > limits.PROMPT_CHARACTERS:
        raise ToolsiftError(
            f"The prompt has {len(prompt):,} characters, and the limit is {limits.PROMPT_CHARACTERS:,}."
        )


@lru_cache(64)
def _as_terms(analyser: Analyser, words: frozenset[str]) -> frozenset[str]:
    return frozenset(analyser.normalised(list(words)))


@lru_cache(64)
def _expansions(analyser: Analyser, pairs: tuple[tuple[str, str], ...]) -> dict[str, tuple[str, ...]]:
    """Where two words have one stem, the first is used."""
    return {analyser.normalised([word])[0]: tuple(analyser.terms(added)) for word, added in reversed(pairs)}


@lru_cache(64)
def _synonym_groups(pairs: tuple[tuple[str, str], ...]) -> list[tuple[frozenset[str], list[str]]]:
    return [(frozenset(map(singular, triggers.lower().split())), added.split()) for triggers, added in pairs]


def readable_part(prompt: str, profile: Profile) -> str:
    """As much of it as the host reads."""
    check_length(prompt)
    return javascript.cut(prompt, profile.query.longest) if profile.query.longest else prompt


class Query:
    """A prompt's terms, after a profile's query rules. `Ranker.select` makes one for each prompt.

    One that `is_direct` names tools, and has no words.
    """

    def __init__(self, prompt: str, profile: Profile, index: ToolIndex, *, is_direct: bool = False) -> None:
        self.prompt = prompt
        self.noun = profile.ranked_text
        self._text = "" if is_direct else readable_part(prompt, profile)
        self._rules = rules = profile.query
        self._index = index
        # A profile lists words, which must be stemmed as the prompt's are before they can match.
        self._stop_terms = _as_terms(index.analyser, rules.stop_words)
        self._expansions = _expansions(index.analyser, tuple(rules.expand.items()))
        terms = index.analyser.terms(self._text)[: rules.most_words]
        self.required_terms: list[str] = []
        if rules.required_mark:
            self.required_terms = list(dict.fromkeys(map(self._unmarked, filter(self._is_marked, terms))))
            terms = list(map(self._unmarked, terms))
        terms = self._kept(terms)
        if not self._expansions.keys().isdisjoint(terms):
            terms += [added for term in terms for added in self._expansion(term)]
        # By the term that each adds.
        self.synonyms = self._synonyms(set(terms)) if rules.synonyms else {}
        terms += self.synonyms
        # What is scored, in order. Unless the profile says otherwise, a repeated word counts again.
        self.terms = list(dict.fromkeys(terms)) if rules.distinct else terms

    @property
    def repeats(self) -> dict[str, int]:
        """How often each term is scored, in order. A Counter takes longer to make than all of this."""
        repeats = dict.fromkeys(self.terms, 0)
        for term in self.terms:
            repeats[term] += 1
        return repeats

    def _is_marked(self, term: str) -> bool:
        mark = self._rules.required_mark
        return bool(mark) and term.startswith(mark) and term != mark

    def _unmarked(self, term: str) -> str:
        return term.removeprefix(self._rules.required_mark) or term

    def _synonyms(self, own_terms: set[str]) -> dict[str, Synonym]:
        analyser = self._index.analyser
        words = {singular(word): word for word in map(str.lower, analyser.words(self._text))}
        synonyms: dict[str, Synonym] = {}
        for triggers, additions in _synonym_groups(tuple(self._rules.synonyms.items())):
            if triggers.isdisjoint(words):
                continue
            trigger = next(word for form, word in words.items() if form in triggers)
            for word, term in zip(additions, analyser.normalised(additions), strict=True):
                if term and term not in own_terms:
                    synonyms.setdefault(term, Synonym(word, trigger))
        return synonyms

    def weight(self, term: str) -> float:
        return self._rules.synonym_weight if term in self.synonyms else 1

    def _kept(self, terms: list[str]) -> list[str]:
        shortest, stop_terms = self._rules.shortest, self._stop_terms
        terms = [term for term in terms if len(term) >= shortest and term not in stop_terms]
        return terms if self._rules.common_share is None else [term for term in terms if not self._is_common(term)]

    def _is_common(self, term: str) -> bool:
        share = self._rules.common_share
        return share is not None and self._index.tools_with(term) >= max(2, share * self._index.registry.searched_count)

    def _expansion(self, term: str) -> tuple[str, ...]:
        return self._expansions.get(term, ())

    @cached_property
    def known_terms(self) -> list[str]:
        """The distinct terms that some tool holds."""
        return [term for term in dict.fromkeys(self.terms) if self._index.tools_with(term)]

    @cached_property
    def words(self) -> list[QueryWord]:
        known = set(self.known_terms)
        words = []
        terms_read = 0
        for start, end, marked_term in self._index.analyser.tokens(self._text):
            text = self.prompt[start:end]
            term = self._unmarked(marked_term)
            terms_read += bool(term)
            if terms_read > (self._rules.most_words or terms_read):
                words.append(QueryWord(text, start, end, term, WordUse.IGNORED))
            elif term and self._kept([term]):
                use = WordUse.SEARCHED if term in known else WordUse.UNKNOWN
                words.append(QueryWord(text, start, end, term, use, self._expansion(term)))
            else:
                is_common = term not in self._stop_terms and self._is_common(term)
                words.append(QueryWord(text, start, end, term, WordUse.COMMON if is_common else WordUse.IGNORED))
        return words

    @cached_property
    def _spellings(self) -> dict[str, str]:
        typed = {word.term: self._unmarked(word.text.lower()) for word in reversed(self.words)}
        return typed | {term: synonym.word for term, synonym in self.synonyms.items()}

    def spelling(self, term: str) -> str:
        """The term as the prompt has it, since a stem is often no word."""
        return self._spellings.get(term, term)
