"""An estimate of a text's tokens that needs no tokenizer. docs/cost.md gives the method and its errors."""

import math
import string
from operator import mul

# Beyond ASCII, a character is known by its first byte in UTF-8, which roughly tells its script.
_CLASSES = {
    "a": string.ascii_lowercase.encode(),
    "A": string.ascii_uppercase.encode(),
    "0": string.digits.encode(),
    ".": string.punctuation.encode(),
    "2": bytes(range(0xC2, 0xE0)),  # Accented Latin, Greek, Cyrillic, Hebrew, Arabic.
    "i": b"\xe0\xe1",  # The scripts of South and Southeast Asia.
    "k": bytes(range(0xEA, 0xEE)),  # Korean.
    "3": bytes([*range(0xE2, 0xEA), 0xEE, 0xEF]),  # Chinese, Japanese, symbols.
    "4": bytes(range(0xF0, 0xF5)),  # Emoji.
}
_CLASS_BY_BYTE = {byte: ord(name) for name, members in _CLASSES.items() for byte in members}
# Tables for `bytes.translate`.
_CLASS_OF = bytes(_CLASS_BY_BYTE.get(byte, ord(" ")) for byte in range(256))
_IS_PUNCTUATION = bytes(byte in _CLASSES["."] for byte in range(256))

# Tokens for each of `features`, from `python -m tests.cost.calibrate`. None is negative: more text never costs less.
WEIGHTS = (0.163, 0.418, 1.274, 0.117, 0.615, 0.323, 0.424, 0.697, 0.948, 5.585)


def features(text: str) -> tuple[int, ...]:
    """Small letters, capitals, digits, spaces, edges of runs of punctuation, then characters of each other class."""
    data = text.encode("utf-8", "replace")
    count = data.translate(_CLASS_OF).count
    # As one number, so that every byte is compared with the one before it in a single step.
    punctuation = int.from_bytes(data.translate(_IS_PUNCTUATION))
    edges = (punctuation ^ (punctuation >> 8)).bit_count()
    ascii_counts = (count(b"a"), count(b"A"), count(b"0"), data.count(b" "), edges)
    if text.isascii():
        return ascii_counts
    return (*ascii_counts, count(b"2"), count(b"i"), count(b"k"), count(b"3"), count(b"4"))


def estimate(text: str) -> int:
    return math.ceil(sum(map(mul, WEIGHTS, features(text))))
