"""Text to terms. Splitting runs once per text, and everything else once per distinct word."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from toolsift.ranking.profile import StemmerName, TextRules
from toolsift.ranking.splitting import SPLITTERS

_TEXTS_KEPT = 64
_STEMS_KEPT = 50_000


class Token(NamedTuple):
    start: int
    end: int
    # Empty for a stop word.
    term: str


@cache
def stemmer(name: StemmerName) -> Callable[[str], str]:
    """Snowball's English stemmer changed between versions: "adding" was "ad", and is now "add"."""
    if name == "snowball-2":
        from py_rust_stemmers import SnowballStemmer

        return lru_cache(_STEMS_KEPT)(SnowballStemmer("english").stem_word)
    if name == "snowball-3":
        from Stemmer import Stemmer

        return lru_cache(_STEMS_KEPT)(Stemmer("english", 0).stemWord)
    return str


def _cut(stem: Callable[[str], str], letters: int) -> Callable[[str], str]:
    return lru_cache(_STEMS_KEPT)(lambda word: word if word.isdigit() else stem(word)[:letters])


class Analyser:
    def __init__(self, rules: TextRules) -> None:
        # The window marks the same few names and descriptions on every keystroke.
        self.tokens_of_shown = lru_cache(_TEXTS_KEPT)(lambda text: tuple(self.tokens(text)))
        self._stop_words = rules.stop_words
        self._splitter = SPLITTERS[rules.words]
        self._stem = stemmer(rules.stemmer)
        if rules.longest_stem:
            self._stem = _cut(self._stem, rules.longest_stem)
        self.words = self._splitter.words

    def normalised(self, words: Sequence[str]) -> list[str]:
        """Each word's term, or an empty string for a stop word."""
        return ["" if word in self._stop_words else self._stem(word) for word in map(str.lower, words)]

    def terms(self, text: str) -> list[str]:
        return [term for term in self.normalised(self.words(text)) if term]

    def tokens(self, text: str) -> Iterator[Token]:
        """The terms with their places in the text, for marking."""
        placed = list(self._splitter.placed_words(text))
        for (start, end, _), term in zip(placed, self.normalised([word for *_, word in placed]), strict=True):
            yield Token(start, end, term)


class PairAnalyser(Analyser):
    def __init__(self, rules: TextRules) -> None:
        super().__init__(rules)
        self._single = Analyser(rules)
        self.words = self._pairs

    def _pairs(self, text: str) -> list[str]:
        return list(map(" ".join, pairwise(self._single.terms(text))))

    def normalised(self, words: Sequence[str]) -> list[str]:
        return list(words)

    def tokens(self, text: str) -> Iterator[Token]:
        for first, second in pairwise(token for token in self._single.tokens(text) if token.term):
            yield Token(first.start, second.end, f"{first.term} {second.term}")


@cache
def analyser_for(rules: TextRules) -> Analyser:
    return PairAnalyser(rules) if rules.pairs else Analyser(rules)
