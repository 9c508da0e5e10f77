"""OpenClaw's stemmer, which takes up to three English endings off a word."""

from toolsift.text import javascript
from toolsift.text.english import word_set

_PROTECTED = word_set("alias analysis atlas axis basis bonus bus canvas focus gas lens news plus status virus")
_ENDINGS = ("ies", "ing", "ed", "ly", "es", "er", "s", "e")
_SHORTEST_STEM = 3
_ROUNDS = 3
_MAY_END_DOUBLED = "aeioulsfz"


def is_ies_plural(word: str) -> bool:
    """Such a word has two readings: "stories" is from "story", and "movies" from "movie"."""
    return word.endswith("ies") and javascript.length(word) > 4


def singular(word: str) -> str:
    if is_ies_plural(word):
        return f"{word[:-3]}y"
    return word.removesuffix("s") if javascript.length(word) > 4 and not word.endswith("ss") else word


def suffix_stem(word: str) -> str:
    """Of a plural in "ies", this gives the reading with "y". The analyser adds the other as a word of its own."""
    if is_ies_plural(word):
        return singular(word)
    for _ in range(_ROUNDS):
        if not word.endswith(_ENDINGS):
            break
        word = _without_ending(word)
    return word


def _without_ending(word: str) -> str:
    if word in _PROTECTED or word.endswith("ss"):
        return word
    for ending in _ENDINGS:
        rest = word.removesuffix(ending)
        if rest == word or javascript.length(rest) < _SHORTEST_STEM:
            continue
        if ending == "ies":
            return f"{rest}y"
        return _undoubled(rest) if ending in ("ing", "ed", "er") else rest
    return word


def _undoubled(stem: str) -> str:
    is_doubled = stem[-1] == stem[-2] and stem[-1] not in _MAY_END_DOUBLED and javascript.length(stem[-1]) == 1
    return stem[:-1] if is_doubled and javascript.length(stem) > _SHORTEST_STEM else stem
