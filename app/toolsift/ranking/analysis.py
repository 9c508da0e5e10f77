"""Text to terms, in the ways that hosts do it. Splitting runs once per text, and the rest once per distinct word."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import chain, pairwise
from typing import Any, NamedTuple

from toolsift.ranking.profile import SplitName, StemmerName, TextRules
from toolsift.ranking.suffix_stemmer import is_ies_plural, suffix_stem
from toolsift.text import javascript

ASCII_WORD = re.compile(r"[A-Za-z0-9]+")
_LETTER_DIGIT_OR_SPACE = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256))
_CHUNK = re.compile(r"\S+")
# A class of this many letters takes milliseconds to compile, so it is left as text until one is met.
_IDEOGRAPH = r"[\u3400-\u4dbf\u4e00-\u9fff]"
_LATIN = r"0-9a-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u02af\u1e00-\u1eff"
# Thai, Lao, Tibetan, Burmese, Khmer, kana and Han, and Hangul, which joins particles to its words.
_UNSPACED = r"\u0e00-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U000323af"
# In a word's shape: a plural such as IDs, a run of capitals, or an ordinary word.
_CASED_PART = re.compile(r"A{2,}s(?![as])|A+(?![as])|A?[as]+")
# Capitals with any plural s, an ordinary word, or a number. Other scripts are matched through ASCII stand-ins.
_IDENTIFIER_PART = re.compile(r"[A-Z]+s?(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_STAND_INS = {"Lu": "A", "Ll": "a", "Nd": "0", "Nl": "0", "No": "0"}
_TEXTS_KEPT = 512
_LONGEST_READ_WHOLE = 300
_AFTER_SENTENCE = re.compile(r"\. |\n")
_STEMS_KEPT = 50_000


def ascii_words_only(text: str) -> str:
    """With a space for each character that is in no ASCII_WORD. Splitting this is several times as fast as matching."""
    return text.encode("ascii", "replace").translate(_LETTER_DIGIT_OR_SPACE).decode()


class Splitter:
    """One host's way to cut text into words: it prepares the text, and finds a pattern in that.

    `non_ascii_pattern` is for the `regex` module, where `re` cannot say it. It is used only on text that needs it.
    """

    def __init__(self, pattern: str, prepare: Callable[[str], str] = str, non_ascii_pattern: str = "") -> None:
        self._source = pattern
        self._non_ascii_source = non_ascii_pattern
        self._prepare = prepare

    @cached_property
    def _ascii_pattern(self) -> re.Pattern[str]:
        return re.compile(self._source)

    @cached_property
    def _non_ascii_pattern(self) -> Any:
        import regex

        return regex.compile(self._non_ascii_source, regex.VERSION1)

    def _pattern(self, text: str) -> Any:
        return self._non_ascii_pattern if self._non_ascii_source and not text.isascii() else self._ascii_pattern

    def words(self, text: str) -> list[str]:
        text = self._prepare(text)
        words: list[str] = self._pattern(text).findall(text)
        return words

    def placed_words(self, text: str) -> Iterator[tuple[int, int, str]]:
        """Each word after its start and end. Where preparing changes a chunk's length, its words span all of it."""
        for start, chunk in self._chunks(text):
            prepared = self._prepare(chunk)
            for match in self._pattern(prepared).finditer(prepared):
                span = match.span() if len(prepared) == len(chunk) else (0, len(chunk))
                yield start + span[0], start + span[1], match[0]

    def _chunks(self, text: str) -> list[tuple[int, str]]:
        return [(0, text)] if text.isascii() else [(match.start(), match[0]) for match in _CHUNK.finditer(text)]


class AsciiSplitter(Splitter):
    """Keeps runs of ASCII letters and digits."""

    def __init__(self) -> None:
        super().__init__(ASCII_WORD.pattern)

    def words(self, text: str) -> list[str]:
        return ascii_words_only(text).split()


class SeparatorSplitter(Splitter):
    """Lowercases, and breaks only at JavaScript's white space and at some other characters."""

    def __init__(self, separators: str = "") -> None:
        super().__init__(f"[^{separators}{javascript.WHITESPACE}]+", str.lower)

    def _chunks(self, text: str) -> list[tuple[int, str]]:
        if len(text.lower()) == len(text):
            return [(0, text)]
        return [(match.start(), match[0]) for match in re.finditer(f"[^{javascript.WHITESPACE}]+", text)]


class WholeAndPartsSplitter(Splitter):
    """Keeps each identifier whole, and follows it with its parts if it has several."""

    def words(self, text: str) -> list[str]:
        words = []
        for word in super().words(text):
            words.append(word)
            if not _is_ordinary(word) and len(parts := _identifier_parts(word)) > 1:
                words += parts
        return words

    def placed_words(self, text: str) -> Iterator[tuple[int, int, str]]:
        for word_start, _, word in super().placed_words(text):
            spans = [(0, len(word))] if _is_ordinary(word) else _whole_and_part_spans(word)
            for start, end in spans:
                yield word_start + start, word_start + end, word[start:end]


def _is_ordinary(word: str) -> bool:
    """True of most words, which plainly have one part."""
    return word.isascii() and word.isalpha() and (word.islower() or word.istitle())


def _whole_and_part_spans(word: str) -> list[tuple[int, int]]:
    stand_in = word if word.isascii() else "".join(map(_ascii_stand_in, word))
    parts = [match.span() for match in _IDENTIFIER_PART.finditer(stand_in)]
    return [(0, len(word)), *parts] if len(parts) > 1 else [(0, len(word))]


def _identifier_parts(word: str) -> list[str]:
    if word.isascii():
        return _IDENTIFIER_PART.findall(word)
    return [word[start:end] for start, end in _whole_and_part_spans(word)[1:]]


def _ascii_stand_in(letter: str) -> str:
    return letter if letter.isascii() else _STAND_INS.get(unicodedata.category(letter), " ")


class AnyScriptSplitter(Splitter):
    """Also splits at case changes, and reads a script without spaces as overlapping pairs of characters."""

    def words(self, text: str) -> list[str]:
        words = []
        for word in super().words(text):
            if word.isascii() and (word.islower() or word.istitle() or word.isupper()):
                words.append(word)
            else:
                words += [word[start:end] for start, end in _part_spans(word)]
        return words

    def placed_words(self, text: str) -> Iterator[tuple[int, int, str]]:
        for word_start, word_end, word in super().placed_words(text):
            has_own_length = word_end - word_start == len(word)
            for start, end in _part_spans(word):
                span = (word_start + start, word_start + end) if has_own_length else (word_start, word_end)
                yield *span, word[start:end]


@lru_cache(4096)
def _part_spans(word: str) -> tuple[tuple[int, int], ...]:
    if not word.isascii() and re.match(f"[{_UNSPACED}]", word):
        return tuple((at, min(at + 2, len(word))) for at in range(max(len(word) - 1, 1)))
    shape = "".join(map(_letter_shape, word))
    parts = tuple(match.span() for match in _CASED_PART.finditer(shape))
    # Two parts may be one word, as GitHub is, which others write without the capital.
    return ((0, len(word)), *parts) if len(parts) == 2 else parts


def _letter_shape(letter: str) -> str:
    if letter.isupper():
        return "A"
    return "s" if letter == "s" else "a"


def _composed(text: str) -> str:
    return unicodedata.normalize("NFKC", text)


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def _transliterated(text: str) -> str:
    if text.isascii():
        return text.lower()
    from anyascii import anyascii

    # Codex's table ends each Chinese syllable with a space, where anyascii runs them together.
    return anyascii(re.sub(_IDEOGRAPH, r"\g<0> ", text)).lower()


SPLITTERS: dict[SplitName, Splitter] = {
    "ascii": AsciiSplitter(),
    # Two other characters give ASCII letters when lowercased: the Kelvin sign, and İ, which gives i and a dot.
    "ascii-camel-case": Splitter(
        r"[A-Za-z0-9\u212a](?:[a-z0-9\u212a]+|(?<![a-z0-9])[A-Z]+)*", lambda text: text.replace("İ", "i\u0307")
    ),
    "spaces": SeparatorSplitter(),
    "name-parts": SeparatorSplitter("_."),
    "whole-and-parts": WholeAndPartsSplitter(r"\w+"),
    "unicode": Splitter(r"[^\W_]{2,}", _folded),
    "unicode-by-script": Splitter(rf"[{_LATIN}]+|[^\W_{_LATIN}]+", str.casefold),
    "camel-case": Splitter(
        r"[A-Z]*[a-z0-9]+|[A-Z]+",
        non_ascii_pattern=r"[\p{Alphabetic}\p{N}](?:(?!(?<=[\p{Lowercase}\p{N}])\p{Uppercase})[\p{Alphabetic}\p{N}])*",
    ),
    "any-script": AnyScriptSplitter(
        r"[A-Za-z]+|[0-9]+",
        _composed,
        non_ascii_pattern=rf"[[\p{{L}}\p{{M}}]&&[{_UNSPACED}]]+|[[\p{{L}}\p{{M}}]--[{_UNSPACED}]]+|\p{{N}}+",
    ),
    # Unicode's word boundaries (UAX 29), as they come out on ASCII.
    "unicode-words": Splitter(
        r"(?<!\w)_*[a-z0-9]\w*(?:(?:(?<=[a-z])[.':](?=[a-z])|(?<=[0-9])[.',;](?=[0-9]))\w+)*", _transliterated
    ),
}


class Token(NamedTuple):
    """A term, and where its word is in the text."""

    start: int
    end: int
    # Empty for a stop word.
    term: str


@cache
def _stemmer(name: StemmerName) -> Callable[[str], str]:
    """Snowball's English stemmer changed between versions: "adding" was "ad", and is now "add"."""
    if name == "snowball-2":
        from py_rust_stemmers import SnowballStemmer

        return lru_cache(_STEMS_KEPT)(SnowballStemmer("english").stem_word)
    if name == "snowball-3":
        from Stemmer import Stemmer

        return lru_cache(_STEMS_KEPT)(Stemmer("english", 0).stemWord)
    return lru_cache(_STEMS_KEPT)(suffix_stem) if name == "suffixes" else str


def _truncated(stem: Callable[[str], str], letters: int) -> Callable[[str], str]:
    return lru_cache(_STEMS_KEPT)(lambda word: word if word.isdigit() else stem(word)[:letters])


class Analyser:
    """Turns text into terms by one profile's text rules. Profiles with equal rules share one, from `analyser_for`."""

    def __init__(self, rules: TextRules) -> None:
        # The window marks the same few names and descriptions on every keystroke.
        self.cached_tokens = lru_cache(_TEXTS_KEPT)(lambda text: tuple(self.tokens(text)))
        self._stop_words = rules.stop_words
        self._splitter = SPLITTERS[rules.words]
        self._stem = _stemmer(rules.stemmer)
        if rules.longest_stem:
            self._stem = _truncated(self._stem, rules.longest_stem)
        self.words = self._splitter.words

    def normalised(self, words: Sequence[str]) -> list[str]:
        """Each word's term, or an empty string for a stop word."""
        return ["" if word in self._stop_words else self._stem(word) for word in map(str.lower, words)]

    def terms(self, text: str) -> list[str]:
        return [term for term in self.normalised(self.words(text)) if term]

    def tokens(self, text: str) -> list[Token]:
        """The terms with their places in the text, for marking."""
        placed = list(self._placed_words(text))
        terms = self.normalised([word for _, _, word in placed])
        return [Token(start, end, term) for (start, end, _), term in zip(placed, terms, strict=True)]

    def tokens_among(self, text: str, terms: Collection[str]) -> list[Token]:
        """Those whose term is one of these. A long text is read by sentences, since a key changes only one."""
        if len(text) <= _LONGEST_READ_WHOLE:
            return [token for token in self.cached_tokens(text) if token.term in terms]
        edges = (0, *(match.end() for match in _AFTER_SENTENCE.finditer(text)), len(text))
        return [
            Token(first + start, first + end, term)
            for first, last in pairwise(edges)
            for start, end, term in self.cached_tokens(text[first:last])
            if term in terms
        ]

    def _placed_words(self, text: str) -> Iterator[tuple[int, int, str]]:
        return self._splitter.placed_words(text)


class TwoReadingsAnalyser(Analyser):
    """For the suffixes stemmer: a plural in "ies" is followed by itself without the "s", and so gives two terms."""

    def __init__(self, rules: TextRules) -> None:
        super().__init__(rules)
        self.words = self._words

    def _words(self, text: str) -> list[str]:
        words = self._splitter.words(text)
        return list(chain.from_iterable(map(_readings, words))) if "ies" in text.lower() else words

    def _placed_words(self, text: str) -> Iterator[tuple[int, int, str]]:
        placed = self._splitter.placed_words(text)
        if "ies" not in text.lower():
            return placed
        return ((start, end, reading) for start, end, word in placed for reading in _readings(word))


def _readings(word: str) -> tuple[str, ...]:
    return (word, word[:-1]) if is_ies_plural(word.lower()) else (word,)


class PairAnalyser(Analyser):
    """An analyser whose terms are pairs of neighbouring terms, joined by a space."""

    def __init__(self, rules: TextRules) -> None:
        super().__init__(rules)
        self._single = Analyser(rules)
        self.words = self._pairs

    def _pairs(self, text: str) -> list[str]:
        return list(map(" ".join, pairwise(self._single.terms(text))))

    def normalised(self, words: Sequence[str]) -> list[str]:
        return list(words)

    def tokens(self, text: str) -> list[Token]:
        pairs = pairwise(token for token in self._single.tokens(text) if token.term)
        return [Token(first.start, second.end, f"{first.term} {second.term}") for first, second in pairs]


@cache
def analyser_for(rules: TextRules) -> Analyser:
    if rules.pairs:
        return PairAnalyser(rules)
    return TwoReadingsAnalyser(rules) if rules.stemmer == "suffixes" else Analyser(rules)
