"""What hosts do to a tool's names and texts as they load it. A profile's [loading] table picks among these."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable
from functools import cache
from typing import Any, NamedTuple

from toolsift.ranking.profile import CleanerName, SpellingName
from toolsift.text import javascript
from toolsift.text.english import word_set

_NOT_WORD = re.compile(r"[^A-Za-z0-9_]")
_NOT_WORD_OR_HYPHEN = re.compile(r"[^A-Za-z0-9_-]")
_NOT_IN_INPUT_NAME = re.compile(r"[^A-Za-z0-9_.-]")
_NOT_IN_IDENTIFIER = re.compile(r"[^A-Za-z0-9_$]")
_SEPARATOR = re.compile(f"[-.{javascript.WHITESPACE}]")
_LONGEST_INPUT_NAME = 64
_RESERVED_WORDS = word_set(
    """abstract arguments await boolean break byte case catch char class const continue debugger default delete do
    double else enum eval export extends false final finally float for function goto if implements import in instanceof
    int interface let long native new null package private protected public return short static super switch
    synchronized this throw throws transient true try typeof undefined var void volatile while with yield"""
)

_GAP = javascript.SPACES.pattern
_OVERRIDE = re.compile(
    f"(?:ignore|disregard){_GAP}(?:all{_GAP})?(?:previous|prior|above){_GAP}instructions", re.IGNORECASE | re.ASCII
)
_SYSTEM_PROMPT = re.compile(f"system{_GAP}prompt", re.IGNORECASE | re.ASCII)
# The flag of Scotland, for one, is spelled in tag characters.
_FLAG_OR_TAG = re.compile("(\U0001f3f4[\U000e0020-\U000e007e]+\U000e007f)|[\U000e0000-\U000e007f]")


def underscored(text: str) -> str:
    return _NOT_WORD.sub("_", text)


def _with_units_replaced(text: str, filler: str) -> str:
    return _NOT_WORD_OR_HYPHEN.sub(lambda match: filler * javascript.length(match[0]), text)


def _underscored_keeping_hyphens(text: str) -> str:
    return _with_units_replaced(text, "_")


def _claude_server(name: str) -> str:
    safe = _underscored_keeping_hyphens(name)
    return re.sub("_+", "_", safe).removesuffix("_") if name.startswith("claude.ai ") else safe


def _hyphenated(text: str, prefix: str) -> str:
    safe = _with_units_replaced(javascript.trim(text), "-")
    return safe if safe[:1].isalpha() else prefix + safe


def _identifier(name: str) -> str:
    safe = _NOT_IN_IDENTIFIER.sub("", _SEPARATOR.sub("_", name))
    if not safe or safe[0].isdigit():
        return f"_{safe}"
    return f"{safe}_" if safe in _RESERVED_WORDS else safe


class Spelling(NamedTuple):
    """How a host makes a server's name and a tool's name safe."""

    server: Callable[[str], str]
    tool: Callable[[str], str]


SPELLINGS: dict[SpellingName, Spelling] = {
    "underscores": Spelling(underscored, underscored),
    "keep-hyphens": Spelling(_underscored_keeping_hyphens, _underscored_keeping_hyphens),
    "claude": Spelling(_claude_server, _underscored_keeping_hyphens),
    "hyphens": Spelling(lambda name: _hyphenated(name, "mcp-"), lambda name: _hyphenated(name, "tool-")),
    "identifier": Spelling(str, _identifier),
}


class NameClaims:
    """Hands out distinct names. One that is taken gets the first free number from 2, and is cut to make room for it."""

    def __init__(self, separator: str, taken: Iterable[str] = ()) -> None:
        self._separator = separator
        self._taken = set(taken)
        # So that many claims of one name do not each count up from 2.
        self._last_numbers: dict[str, int] = {}

    def claim(self, name: str, longest: int | None, key: Callable[[str], str] = str) -> str:
        """Two names clash if their keys are equal."""
        candidate = name
        number = self._last_numbers.get(key(name), 1)
        while key(candidate) in self._taken:
            number += 1
            suffix = f"{self._separator}{number}"
            candidate = name[: longest and longest - len(suffix)] + suffix
        self._last_numbers[key(name)] = number
        self._taken.add(key(candidate))
        return candidate


def is_safe_input_name(name: str) -> bool:
    return 0 < len(name) <= _LONGEST_INPUT_NAME and not _NOT_IN_INPUT_NAME.search(name)


def safe_input_names(names: Collection[str]) -> list[str]:
    """Those that are safe already stay, and the others are made safe and distinct."""
    safe = list(filter(is_safe_input_name, names))
    claims = NameClaims("_", safe)
    for name in names:
        if not is_safe_input_name(name):
            plain = _NOT_IN_INPUT_NAME.sub("_", name)[:_LONGEST_INPUT_NAME] or "param"
            safe.append(claims.claim(plain, _LONGEST_INPUT_NAME))
    return safe


@cache
def _invisible() -> Any:
    # Its Unicode tables are newer than Python's, so that fewer characters pass for unassigned.
    import regex

    return regex.compile(r"[\p{Cf}\p{Co}\p{Cn}]")


def _visible(text: str) -> str:
    while not text.isascii():
        cleaned = _invisible().sub("", unicodedata.normalize("NFKC", text))
        if cleaned == text:
            break
        text = cleaned
    return text


def _without_tags(text: str) -> str:
    return text if text.isascii() else _FLAG_OR_TAG.sub(r"\1", text)


def _redacted(text: str) -> str:
    text = javascript.trim(text)
    # The patterns are slow, and few descriptions have either word.
    lowered = text.lower()
    if "instructions" in lowered:
        text = _OVERRIDE.sub("[redacted MCP metadata instruction]", text)
    return _SYSTEM_PROMPT.sub("system prompt", text) if "prompt" in lowered else text


CLEANERS: dict[CleanerName, Callable[[str], str]] = {
    "none": str,
    "visible": _visible,
    "no-tags": _without_tags,
    "redacted": _redacted,
}
