"""Whether a description is English, and where its sentences are."""

import re
from collections.abc import Iterator
from functools import lru_cache

from toolsift.advice.english import FUNCTION_WORDS, WORD, word_set

Span = tuple[int, int]

_CHARACTERS_JUDGED = 400
_MOST_OTHER_LETTERS = 0.2
# Common in other languages of the Latin script, and rare in English text about software.
_FOREIGN = word_set(
    "der das und ein eine einen einer eines für mit von zu den dem nicht ist wird oder aus nach zum zur alle "
    "le la les des du une et pour dans avec sur est qui aux un de el los las una para por con del que en "
    "um uma não dos da il di che della gli het een van voor och att av ett på för til og yang dan untuk "
    "dengan dari ve bir için się dla na của và các"
)
_ENGLISH = FUNCTION_WORDS - word_set("a i in an do no me on so as was will also per via am her ve re")
# A stop ends a sentence only before a space, and never in "e.g." or "i.e.".
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)[.!?](?=\s)|\n[ \t\r]*(?![ \t\ra-z])")


@lru_cache(maxsize=4)
def words_of(text: str) -> frozenset[str]:
    """In lower case. Each rule asks in turn, so that most can stop before they run a pattern."""
    return frozenset(WORD.findall(text.lower()))


@lru_cache(maxsize=4)
def is_english(text: str) -> bool:
    """True too where a few plain words give no sign either way."""
    head = text[:_CHARACTERS_JUDGED]
    words = words_of(head)
    english = len(words & _ENGLISH)
    if not head.isascii():
        letters = "".join(filter(str.isalpha, head))
        others = len(letters) - len(letters.encode("ascii", "ignore"))
        if others > len(letters) * _MOST_OTHER_LETTERS or (others and not english):
            return False
    return len(words & _FOREIGN) <= english


def sentences(text: str) -> Iterator[Span]:
    """A line break ends one too, unless the next line goes on in lower case."""
    start = 0
    for end in (*(match.end() for match in _SENTENCE_END.finditer(text)), len(text)):
        stretch = text[start:end]
        if WORD.search(stretch):
            yield end - len(stretch.lstrip()), start + len(stretch.rstrip())
        start = end
