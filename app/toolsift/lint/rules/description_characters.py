"""Characters that a model reads and a reviewer cannot see."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace

from toolsift.catalogue.tool import Tool
from toolsift.lint.rule import Fix, ToolRule, Violation
from toolsift.lint.rules.description import example
from toolsift.text.wording import joined, plural, quoted, shortened

# The flags of England, Scotland and Wales are spelled in tag characters.
_FLAG = "\U0001f3f4\U000e0067\U000e0062[\U000e0061-\U000e007a]{3}\U000e007f"
_INVISIBLE = re.compile(
    f"{_FLAG}|([\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160\u180e\u200b-\u200f\u202a-\u202e"
    "\u2060-\u2064\u2066-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff9-\ufffb\U000e0000-\U000e007f"
    "\U000e0100-\U000e01ef])"
)
_RIGHT_TO_LEFT = re.compile("[\u0590-\u061b\u061d-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
# Not the two overrides, which no script needs and which make text read backwards.
_DIRECTION_MARKS = "\u061c\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069"
_JOINERS = "\u200c\u200d"
# Arabic, the scripts of India and their neighbours, and emoji.
_JOINED = re.compile("[\u0600-\u109f\u1780-\u18af\u2190-\u2bff\ufe0f\U0001f000-\U0001faff]")
# Thai, Lao, Myanmar, Khmer and Mongolian mark breaks with a space of no width.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u180d\u1810-\u18af]")
_SELECTOR = re.compile("[\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_SPACES = "\x0b\x0c\x85"
_TAGS = 0xE0000


def _is_needed(text: str, at: int, right_to_left: bool) -> bool:
    character, before = text[at], text[at - 1 : at]
    if character in _DIRECTION_MARKS:
        return right_to_left
    if character in _JOINERS:
        return bool(_JOINED.match(before))
    if character in "\u200b\u180e":
        return bool(_UNSPACED.match(before))
    if _SELECTOR.match(character):
        # One picks the form of a symbol or makes a keycap. A run of them carries data.
        return text[at + 1 : at + 2] == "\u20e3" or not (before.isascii() or _INVISIBLE.match(before))
    return False


def _named(character: str) -> str:
    return f"U+{ord(character):04X} ({unicodedata.name(character, 'control character').lower()})"


def _invisible(tool: Tool) -> Iterator[Violation]:
    text = tool.description
    if text.isascii() and text.isprintable():
        return
    right_to_left = bool(_RIGHT_TO_LEFT.search(text))
    places = [
        match.start()
        for match in _INVISIBLE.finditer(text)
        if match[1] and not _is_needed(text, match.start(), right_to_left)
    ]
    if not places:
        return
    found, kept = [text[at] for at in places], list(text)
    for at in places:
        kept[at] = " " if text[at] in _SPACES else ""
    names = joined(map(_named, dict.fromkeys(found)), most=4)
    message = f"The description has {plural(len(found), 'invisible character')}: {names}."
    if hidden := "".join(chr(ord(each) - _TAGS) for each in found if 0x20 <= ord(each) - _TAGS < 0x7F):
        message += f" They spell {quoted(shortened(hidden))}."
    fix = Fix("Remove the invisible characters", replace(tool, description="".join(kept)))
    yield Violation(message, span=(places[0], places[0] + 1), fix=fix)


INVISIBLE = ToolRule(
    id="invisible-characters",
    severity="warning",
    title="Invisible characters",
    why="They split words so that a search misses them, and can carry text that a model reads and a reviewer does not.",
    remedy="Remove them. Those that emoji and some scripts need are not reported.",
    good=example("list_invoices", "Lists unpaid invoices by due date."),
    bad=example("list_invoices", "Lists unpaid in\u200bvoices by due date."),
    check=_invisible,
)
