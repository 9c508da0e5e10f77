"""Tags each word of a prompt as a verb, a subject, a proper name or filler, as a person would read it."""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from toolsift.text.english import DETERMINERS, FUNCTION_WORDS, PRAISE, WORD
from toolsift.text.verbs import ALSO_NOUNS, OTHER_VERBS, VERB_LINKS, VERB_SUBJECTS, base_verb

# Advice is given on every keystroke, and a request says what it wants early.
_CHARACTERS_READ = 1_000
# One user's data: placeholders, quotations, numbers and identifiers.
_VALUE = re.compile(
    r"""<[^<>]*>|\{[^{}]*\}|\[[^\[\]]*\]|"[^"]*"|“[^”]*”|‘[^’]*’|`[^`]*`|(?<!\w)'[^']*'(?!\w)"""
    r"|\b(?:named|called|titled)\s+\S+|\bsaying\b[^.]*|(?<!\S)\S*(?:[\d_@#\\]|\w[.:/]+\w)\S*"
)
# Fills the place of a value, so that the other words keep their positions.
_BLANK = "\0"
# "That" as often begins a clause: "items that contain the word".
_OPENS_AN_OBJECT = DETERMINERS - {"that"}


class WordRole(Enum):
    """The part that a word plays in a prompt. A subject is a common word for what the prompt is about."""

    FILLER = auto()
    VERB = auto()
    SUBJECT = auto()
    PROPER_NAME = auto()


class PromptToken(NamedTuple):
    """One word of a prompt, with its position and its role."""

    text: str
    start: int
    role: WordRole
    # Whether only a space or a hyphen parts it from the word before.
    is_adjacent: bool

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def is_content(self) -> bool:
        return self.role in (WordRole.SUBJECT, WordRole.PROPER_NAME)


@lru_cache(8)
def prompt_tokens(prompt: str) -> tuple[PromptToken, ...]:
    """The prompt's words, less placeholders, quotations, numbers and identifiers."""
    text = prompt if len(prompt) <= _CHARACTERS_READ else prompt[:_CHARACTERS_READ].rpartition(" ")[0]
    text = _VALUE.sub(lambda match: _BLANK * len(match[0]), text)
    matches = list(WORD.finditer(text))
    tokens: list[PromptToken] = []
    for at, match in enumerate(matches):
        previous_end = tokens[-1].end if tokens else 0
        gap = text[previous_end : match.start()]
        follows_value = _BLANK in gap[-2:]
        follows_stop = not tokens or any(mark in gap for mark in ".?!\n")
        before = tokens[-1].text.lower() if tokens and gap == " " else ""
        after = ""
        if at + 1 < len(matches):
            after = text[match.end() : matches[at + 1].end()].lower().removeprefix(" ")
        role = _role(match[0], before, after, opens_sentence=follows_stop and not follows_value)
        if at == 1 and before and tokens[0].is_content and _is_verb_of_search(match[0], after):
            role = WordRole.VERB
        is_adjacent = bool(tokens) and gap in (" ", "-")
        tokens.append(PromptToken(match[0], match.start(), role, is_adjacent))
    return tuple(tokens)


def _role(word: str, before: str, after: str, *, opens_sentence: bool) -> WordRole:
    lower = word.lower()
    if lower in FUNCTION_WORDS or lower in PRAISE or (len(word) == 1 and word.isascii()):
        return WordRole.FILLER
    if not opens_sentence and word != lower:
        return WordRole.PROPER_NAME
    may_be_verb = opens_sentence or before in VERB_LINKS or before == "or"
    is_known_verb = may_be_verb and (base_verb(word) == lower or lower in OTHER_VERBS)
    has_object = after in _OPENS_AN_OBJECT and before not in _OPENS_AN_OBJECT
    if is_known_verb or has_object or before in VERB_SUBJECTS:
        return WordRole.VERB
    return WordRole.SUBJECT if word == lower else WordRole.PROPER_NAME


def _is_verb_of_search(word: str, after: str) -> bool:
    """Of a second word. A model often searches for a service, a verb and its object: "mail archive thread"."""
    return base_verb(word) == word and word not in ALSO_NOUNS and after.isalpha() and after not in FUNCTION_WORDS
