"""The ways in which languages quote a text: what a literal's source means, and how to spell new characters in it."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

from toolsift.catalogue.readers.syntax.parsed import join_surrogates

# Stands for a part of a text that is only known when the program runs.
HOLE = "\ufffc"

_ESCAPE = (
    r"\\(?:u[dD][89abAB][\da-fA-F]{2}\\u[\da-fA-F]{4}|u\{[\da-fA-F]{1,6}\}|u[\da-fA-F]{4}|U[\da-fA-F]{8}"
    r"|x[\da-fA-F]{2}|N\{[^}]+\}|[0-7]{1,3}|\r\n|.)"
)
_UNESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "a": "\a", "s": " "}
_ESCAPED = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


class UnquotableError(Exception):
    """A literal of this kind has no way to hold a character."""

    def __init__(self, character: str) -> None:
        super().__init__(f"this kind of string cannot hold {character!r}")


class Character(NamedTuple):
    """One character of a literal's value, and how its source spells it."""

    value: str
    source: str


@dataclass(frozen=True)
class Quoting:
    """One kind of literal, such as a Python f-string in double quotes."""

    opening: str = ""
    closing: str = ""
    has_escapes: bool = False
    is_multiline: bool = False
    # Characters with a spelling of their own, such as a brace that is doubled.
    spellings: tuple[tuple[str, str], ...] = ()
    # A pattern for what a format string has filled in.
    placeholder: str = ""
    # A pattern for what, besides the closing mark, would be read as syntax.
    reserved: str = ""
    # What starts each line of a comment.
    line_prefix: str = ""
    # The format of an escape for a code point.
    code_point: str = "\\u{:04x}"
    # Python keeps the backslash of an escape that it does not know.
    known_escapes: str = ""
    # Rust skips the indentation after a backslash that ends a line.
    joins_indented_lines: bool = False
    # The literal that this one is written inside, as JSON may be in a string.
    outer: "Quoting | None" = None
    # To use when this one cannot hold a text.
    fallback: "Quoting | None" = None

    def within(self, outer: "Quoting") -> "Quoting":
        return replace(self, outer=outer if self.outer is None else self.outer.within(outer))

    def read(self, source: str) -> Iterator[Character]:
        """The characters of what stands between the marks. A line continuation has an empty value."""
        for token in _tokens(self).finditer(source):
            text = token[0]
            match token.lastgroup:
                case "spelling":
                    yield Character(next(value for value, spelling in self.spellings if spelling == text), text)
                case "placeholder":
                    yield Character(HOLE, text)
                case "newline":
                    yield Character("\n", text)
                case "escape" if self.known_escapes and text[1] not in self.known_escapes:
                    yield from (Character(each, each) for each in text)
                case "escape":
                    yield Character(_unescaped(text), text)
                case _:
                    yield from (Character(each, each) for each in text)

    def spell(self, character: str, following: str) -> str:
        """`following` is the next few characters, or as many as there are before the closing mark."""
        spelled = self._spell(character, following)
        if self.outer is None:
            return spelled
        rest = spelled + following + self.closing
        return "".join(self.outer.spell(each, rest[at + 1 :]) for at, each in enumerate(spelled))

    def _spell(self, character: str, following: str) -> str:
        if spelling := dict(self.spellings).get(character):
            return spelling
        if character in "\n\t" and self.is_multiline:
            return character
        closes = self.closing and (character + following + self.closing).startswith(self.closing)
        is_syntax = closes or (self.reserved and re.match(self.reserved, character + following))
        if not self.has_escapes:
            if is_syntax or unicodedata.category(character) in ("Cc", "Cs"):
                raise UnquotableError(character)
            return character
        if is_syntax:
            return f"\\{character}"
        if character in _ESCAPED:
            return _ESCAPED[character]
        return (
            character if character.isprintable() or ord(character) > 0xFFFF else self.code_point.format(ord(character))
        )


# C's string, which Go, Java, C# and JSON share.
PLAIN = Quoting('"', '"', has_escapes=True)
BRACES_DOUBLED = (("{", "{{"), ("}", "}}"))
# What a format string's value is read as, in the two families.
BRACE_FORMAT = Quoting(is_multiline=True, spellings=BRACES_DOUBLED, placeholder=r"\{[^{}]*\}")
PERCENT_FORMAT = Quoting(
    is_multiline=True, spellings=(("%", "%%"),), placeholder=r"%(?:\(\w+\))?[-+#\d.$\[\]]*[a-zA-Z]"
)


@cache
def _tokens(quoting: Quoting) -> re.Pattern[str]:
    prefix = rf"[ \t]*{re.escape(quoting.line_prefix)}" if quoting.line_prefix else ""
    continuation = r"\\\r?\n\s*|" if quoting.joins_indented_lines else ""
    kinds = {
        "spelling": "|".join(re.escape(spelling) for _, spelling in quoting.spellings),
        "placeholder": quoting.placeholder,
        "escape": continuation + _ESCAPE if quoting.has_escapes else "",
        "newline": rf"(?:\r\n?|\n){prefix}",
        "plain": r"[\w ]+|.",
    }
    return re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in kinds.items() if pattern), re.DOTALL)


def _unescaped(escape: str) -> str:
    kind, rest = escape[1], escape[2:]
    try:
        if kind in "\r\n":
            return ""
        if kind == "N" and rest:
            return unicodedata.lookup(rest[1:-1])
        if kind in "uUx" and rest:
            return join_surrogates("".join(chr(int(each, 16)) for each in rest.strip("{}").split("\\u")))
        return chr(int(escape[1:], 8)) if kind in "01234567" else _UNESCAPED.get(kind, kind)
    except (KeyError, ValueError):
        return HOLE
