"""Finds who else would change with a text in the code."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from toolsift.catalogue.schema import label_of, subschemas_of
from toolsift.catalogue.tool import Tool
from toolsift.code.fields import texts_of
from toolsift.code.file import Code, Hop
from toolsift.code.found import Found, ToolInCode
from toolsift.code.names import Names
from toolsift.code.strings import Run
from toolsift.code.syntax import Declaration, Reference
from toolsift.code.text import Segment
from toolsift.shipping.splices import WriteError
from toolsift.shipping.text_edits import RunEdit

# Fewer characters than this are in many texts by chance.
_LEAST_TO_SUSPECT = 12
_DESCRIBES = re.compile(r"(?i)descri\w*\W*$")


class Sharer(NamedTuple):
    """Another tool's field, or a description in the code that is of no listed tool."""

    name: str
    # The field, or the place inside one.
    part: str = ""
    # Only where the part is a field of its own.
    tool: Tool | None = None

    def label(self, beside: str) -> str:
        """The part goes without saying where it is the edited field."""
        return self.name if self.part in ("", beside) else f"{self.name} ({self.part})"


class Sharing:
    """Knows which strings each text of the located tools is made from."""

    def __init__(self, names: Names, located: Mapping[Tool, ToolInCode]) -> None:
        self._names = names
        self._segments: dict[Run, list[tuple[Sharer, Segment]]] = defaultdict(list)
        # Texts that were not traced to a string, and that any string which is used indirectly may be behind.
        self._untraced: list[tuple[Sharer, str, bool]] = []
        self._references: set[Code] = set()
        # Parameters with no description, by their declaration.
        self._undescribed: dict[Code | None, list[Sharer]] = defaultdict(list)
        for tool, in_code in located.items():
            for field, served in texts_of(tool).items():
                sharer = Sharer(tool.name, field, tool)
                text = in_code.of(field).text
                if declaration := in_code.of(field).declaration:
                    self._undescribed[declaration].append(sharer)
                for segment in text.segments if text else ():
                    self._references.update(hop.reference for hop in segment.via)
                    if segment.run:
                        self._segments[segment.run].append((sharer, segment))
                if (served or in_code.registration is None) and not (text and text.is_known):
                    self._untraced.append((sharer, " ".join(served.split()), in_code.registration is None))
            for place, schema in subschemas_of(tool.input_schema):
                is_nested = len(place) > 2 and isinstance(schema.get("description"), str)
                if is_nested:
                    sharer = Sharer(tool.name, f"nested: {label_of(place)}")
                    self._untraced.append((sharer, " ".join(schema["description"].split()), False))

    def sharers(self, tool: Tool, field: str, found: Found, edits: Sequence[RunEdit]) -> list[Sharer]:
        """Raises if the change might alter what the program does, to which no agreement on wording extends."""
        assert found.text is not None
        changed = [segment for segment in found.text.segments if any(_touches(edit, segment) for edit in edits)]
        sharers = [sharer for edit in edits for sharer, segment in self._segments[edit.run] if _touches(edit, segment)]
        sharers += self._undescribed[found.declaration]
        for segment in changed:
            sharers += self._suspects(segment, found, field)
            for use in (each for hop in segment.via for each in self._other_uses(hop, found)):
                if not _DESCRIBES.search(use.file.before_on_line(use.node.start_byte)):
                    raise WriteError(f"the words are in a constant that {use.place} also uses, perhaps as a value")
                sharers.append(Sharer(f"the description at {use.place}"))
        return [each for each in dict.fromkeys(sharers) if (each.tool, each.part) != (tool, field)]

    def _suspects(self, segment: Segment, found: Found, field: str) -> Iterator[Sharer]:
        words = " ".join(segment.text.split())
        is_indirect = bool(segment.via) or found.is_outside
        for sharer, served, is_lost in self._untraced:
            is_inside = is_indirect and len(words) >= _LEAST_TO_SUSPECT and words in served
            if is_inside or (served == words and (is_indirect or is_lost) and (words or sharer.part == field)):
                yield sharer

    def _other_uses(self, hop: Hop, found: Found) -> Iterator[Code]:
        """Of a constant that holds the text itself. A whole schema is also used to check arguments, harmlessly."""
        reference = hop.reference.shape
        if found.code is None or isinstance(found.code.shape, Declaration):
            # A doc is no part of the value of what it documents.
            return
        holds_text = hop not in found.code.via or found.code in self._names.values(hop.target)
        if holds_text and isinstance(reference, Reference):
            for in_other_files in (False, True):
                uses = self._names.uses(hop.target, reference.name, in_other_files=in_other_files)
                yield from (use for use in uses if use not in self._references)


def _touches(edit: RunEdit, segment: Segment) -> bool:
    return edit.run == segment.run and edit.start <= segment.start + len(segment.text) and segment.start <= edit.end
