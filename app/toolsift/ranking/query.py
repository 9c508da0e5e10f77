"""A prompt as a profile reads it."""

from enum import Enum
from functools import cached_property, lru_cache
from typing import NamedTuple

from toolsift import limits
from toolsift.errors import ToolsiftError
from toolsift.ranking.analysis import Analyser
from toolsift.ranking.index import Index
from toolsift.ranking.profile import QueryRules


class WordUse(Enum):
    """What the host does with a word of the prompt."""

    SEARCHED = "searched"
    UNKNOWN = "in no tool"
    COMMON = "in too many tools"
    IGNORED = "ignored"


class QueryWord(NamedTuple):
    """A word of the prompt, and what became of it."""

    text: str
    start: int
    end: int
    term: str
    use: WordUse
    expansion: tuple[str, ...] = ()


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


class Query:
    """A prompt's terms, after a profile's query rules. `Ranker.select` makes one for each prompt."""

    def __init__(self, prompt: str, rules: QueryRules, index: Index) -> None:
        check_length(prompt)
        self.prompt = prompt
        self._rules = rules
        self._index = index
        # A profile lists words, which must be stemmed as the prompt's are before they can match.
        self._stop_terms = _as_terms(index.analyser, rules.stop_words)
        self._expansions = _expansions(index.analyser, tuple(rules.expand.items()))
        terms = [term for term in index.analyser.terms(prompt) if self._keeps(term)]
        if self._expansions:
            terms += [added for term in terms for added in self._expansion(term)]
        # What is scored, in order. Unless the profile says otherwise, a repeated word counts again.
        self.terms = list(dict.fromkeys(terms)) if rules.distinct else terms

    def _keeps(self, term: str) -> bool:
        return len(term) >= self._rules.shortest and term not in self._stop_terms and not self._is_common(term)

    def _is_common(self, term: str) -> bool:
        share = self._rules.common_share
        return share is not None and self._index.tools_with(term) >= max(2, share * len(self._index.catalogue))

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
        for start, end, term in self._index.analyser.tokens(self.prompt):
            text = self.prompt[start:end]
            if term and self._keeps(term):
                use = WordUse.SEARCHED if term in known else WordUse.UNKNOWN
                words.append(QueryWord(text, start, end, term, use, self._expansion(term)))
            else:
                is_common = term not in self._stop_terms and self._is_common(term)
                words.append(QueryWord(text, start, end, term, WordUse.COMMON if is_common else WordUse.IGNORED))
        return words

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {word.term: word.text.lower() for word in reversed(self.words)}

    def spelling(self, term: str) -> str:
        """The term as the prompt has it, since a stem is often no word."""
        return self._spellings.get(term, term)
