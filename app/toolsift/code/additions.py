"""Finds where a description can be added to a tool or a parameter that has none."""

import re
from collections.abc import Iterator, Sequence

from toolsift.code.file import Code
from toolsift.code.quoting import PLAIN
from toolsift.code.strings import Run, StringLiteral
from toolsift.code.syntax import Call, Collection, Insertion, String, name_of, text_of
from toolsift.code.text import Segment, Text

_TAKES_DESCRIPTION = re.compile(r"(?i)(?:tool|schema|param|arg)$")


def room_for_description(codes: Sequence[Code], beside: str) -> Text | None:
    """An empty text, with the syntax that declares it in its marks. `beside` is a key that it may follow."""
    for code in codes:
        for addition in (*filter(None, [code.file.language.addition(code.node)]), *_after_key(code, beside)):
            file, (at, before, quoting, after) = code.file, addition
            # A new line starts at the indentation of the code that it is added to.
            indent = file.indent_at(at)
            before, after = (each.replace("\n", file.newline + indent) for each in (before, after))
            margin = indent if quoting.is_multiline else ""
            literal = StringLiteral(at, at, quoting, before + quoting.opening, (), quoting.closing + after)
            return Text([Segment("", Run.of(file, [literal]), 0, code.via)], margin)
    return None


def _after_key(code: Code, key: str) -> Iterator[Insertion]:
    """A further entry, written as its neighbour is."""
    shape = code.shape
    if not (isinstance(shape, Call | Collection) and code.file.language.has_description_key):
        return
    if isinstance(shape, Call) and not _TAKES_DESCRIPTION.search(shape.name):
        return
    for entry in shape.entries:
        string = code.at(entry.value).shape
        if entry.key and name_of(entry.key).lower() == key and isinstance(string, String):
            old = name_of(entry.key)
            new_key = text_of(entry.key).replace(old, "Description" if old.istitle() else "description")
            sign = re.sub(r"\s+", " ", code.file.text(entry.key.end_byte, entry.value.start_byte))
            gap = " " if code.file.before_on_line(entry.key.start_byte).strip() else "\n"
            quoting = string.quoting if string.quoting.opening == "'" else PLAIN
            yield Insertion(entry.value.end_byte, f",{gap}{new_key}{sign}", quoting)
