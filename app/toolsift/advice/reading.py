"""A prompt as a person reads it: what is asked, what it is about, and what is only this user's data."""

import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from toolsift.advice.actions import action
from toolsift.advice.english import DETERMINERS, FUNCTION_WORDS, PARTICLES, PRAISE, WORD

# Advice is given on every keystroke, and a request says what it wants early.
_CHARACTERS_READ = 1_000
_VALUE = re.compile(
    r"""<[^<>]*>|\{[^{}]*\}|\[[^\[\]]*\]|"[^"]*"|“[^”]*”|‘[^’]*’|`[^`]*`|(?<!\w)'[^']*'(?!\w)"""
    r"|\b(?:named|called|titled)\s+\S+|\bsaying\b[^.]*|(?<!\S)\S*(?:[\d_@#\\]|\w[.:/]+\w)\S*"
)
# "That" as often begins a clause: "items that contain the word".
_ARTICLES = DETERMINERS - {"that"}
_BEFORE_A_VERB = frozenset({"i", "we", "you", "please"})


class Role(Enum):
    FILLER = auto()
    VERB = auto()
    SUBJECT = auto()
    PROPER_NAME = auto()


class Said(NamedTuple):
    text: str
    start: int
    role: Role
    # Whether only a space or a hyphen parts it from the word before.
    follows: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)


@lru_cache(8)
def read(prompt: str) -> tuple[Said, ...]:
    """The prompt's words, less placeholders, quotations, numbers and identifiers."""
    text = prompt if len(prompt) <= _CHARACTERS_READ else prompt[:_CHARACTERS_READ].rpartition(" ")[0]
    text = _VALUE.sub(lambda match: "\0" * len(match[0]), text)
    matches = list(WORD.finditer(text))
    words: list[Said] = []
    for at, match in enumerate(matches):
        gap = text[words[-1].end if words else 0 : match.start()]
        opens = "\0" not in gap[-2:] and (not words or any(mark in gap for mark in ".?!\n"))
        after = text[match.end() : matches[at + 1].end()].lower() if at + 1 < len(matches) else ""
        before = words[-1].text.lower() if words and gap == " " else ""
        role = _role(match[0], before, after.removeprefix(" "), opens)
        words.append(Said(match[0], match.start(), role, bool(words) and gap in (" ", "-")))
    return tuple(words)


def runs(words: Sequence[Said]) -> Iterator[list[Said]]:
    """The stretches of words that name one thing, such as "money back" or "requests per second"."""
    run: list[Said] = []
    for at, word in enumerate(words):
        is_content = word.role in (Role.SUBJECT, Role.PROPER_NAME)
        links = word.text == "per" and any(
            each.follows and each.role is Role.SUBJECT for each in words[at + 1 : at + 2]
        )
        if run and word.follows and (is_content or links or word.text in PARTICLES):
            run.append(word)
            continue
        if run:
            yield run
        run = [word] if is_content else []
    if run:
        yield run


def _role(word: str, before: str, after: str, opens: bool) -> Role:
    lower = word.lower()
    if lower in FUNCTION_WORDS or lower in PRAISE or (len(word) == 1 and word.isascii()):
        return Role.FILLER
    if not opens and word != lower:
        return Role.PROPER_NAME
    is_known = action(word) == lower and (opens or before in ("to", "and", "then", "or"))
    has_object = after in _ARTICLES and before not in _ARTICLES
    if is_known or has_object or before in _BEFORE_A_VERB:
        return Role.VERB
    return Role.SUBJECT if word == lower else Role.PROPER_NAME
