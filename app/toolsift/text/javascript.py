"""How JavaScript measures, trims and sorts text, for the hosts that are written in it."""

import re
import string
import unicodedata

# What its \s and trim() take for white space. Python's differs in a few control characters.
WHITESPACE = "\t\n\v\f\r \xa0\u1680\u2028\u2029\u202f\u205f\u3000\ufeff" + "".join(map(chr, range(0x2000, 0x200B)))
SPACES = re.compile(f"[{WHITESPACE}]+")

_ASCII_IN_COLLATED_ORDER = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$" + string.digits + string.ascii_lowercase
_COLLATED = {ord(character): place for place, character in enumerate(_ASCII_IN_COLLATED_ORDER)}


def length(text: str) -> int:
    """In UTF-16 units, of which a character beyond U+FFFF takes two."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2


def cut(text: str, units: int) -> str:
    """The first so many units, less a character that the cut would halve."""
    text = text[:units]
    if text.isascii():
        return text
    halved = text.encode("utf-16-le", "surrogatepass")[: 2 * units].decode("utf-16-le", "surrogatepass")
    return halved if text.startswith(halved) else halved[:-1]


def trim(text: str) -> str:
    return text.strip(WHITESPACE)


def collation_key(text: str) -> tuple[str, str, str]:
    """Sorts as localeCompare does in English: by letters, then by accents, then with lowercase first."""
    if text.isascii():
        letters = text.lower().translate(_COLLATED)
        return letters, letters, text.swapcase()
    decomposed = unicodedata.normalize("NFD", text)
    with_accents = "".join(map(_collated, decomposed.lower()))
    letters = "".join(_collated(each) for each in decomposed.lower() if not unicodedata.combining(each))
    return letters, with_accents, decomposed.swapcase()


def _collated(character: str) -> str:
    """Other punctuation and symbols, emoji among them, come after those of ASCII and before the digits."""
    if not character.isascii() and unicodedata.category(character)[0] in "PS":
        return "~".translate(_COLLATED) + character
    return character.translate(_COLLATED)
