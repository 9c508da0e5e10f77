"""String literals as they stand in a file, and runs of them that make one text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from tree_sitter import Node

from toolsift.code.file import CodeFile
from toolsift.code.quoting import HOLE, Character, Quoting
from toolsift.code.syntax import String


@dataclass(frozen=True, eq=False)
class StringLiteral:
    """A literal, a doc comment, or a stretch of one that has its own quoting. Offsets are bytes, marks included."""

    start: int
    end: int
    quoting: Quoting
    opening: str
    characters: Sequence[Character]
    closing: str
    # A template's expressions, by their position among the characters.
    insets: Mapping[int, Node] = field(default_factory=dict)
    # What each further line of a comment starts with.
    line_prefix: str = ""
    # The indentation of further lines that is no part of the text.
    margin: str = ""

    @classmethod
    def read(cls, file: CodeFile, string: String) -> "StringLiteral":
        quoting = string.quoting
        at, end = string.start + len(quoting.opening), string.end - len(quoting.closing)
        characters: list[Character] = []
        insets = {}
        # Line continuations have no value, so each goes with the character after it.
        continuation = ""
        for inset in (*string.insets, None):
            found = list(quoting.read(file.text(at, inset.start_byte if inset else end)))
            if inset:
                found.append(Character(HOLE, file.text(inset.start_byte, inset.end_byte)))
                at = inset.end_byte
            for each in found:
                if each.value:
                    characters.append(Character(each.value, continuation + each.source) if continuation else each)
                continuation = "" if each.value else continuation + each.source
            if inset:
                insets[len(characters) - 1] = inset
        indent = file.indent_at(string.start)
        prefix = indent + quoting.line_prefix if quoting.line_prefix else ""
        margin = " " if prefix else indent if string.is_indented else ""
        closing = continuation + quoting.closing
        return cls(string.start, string.end, quoting, quoting.opening, characters, closing, insets, prefix, margin)

    @cached_property
    def value(self) -> str:
        return "".join(each.value for each in self.characters)

    def offset_of(self, at: int) -> int:
        return self.start + len((self.opening + "".join(each.source for each in self.characters[:at])).encode())

    def read_as(self, inner: Quoting) -> "StringLiteral":
        """With its value read once more, as that of a format string is."""
        if inner.outer:
            return self.read_as(inner.outer).read_as(replace(inner, outer=None))
        characters, at = [], 0
        for each in inner.read(self.value):
            source = "".join(outer.source for outer in self.characters[at : at + len(each.source)])
            characters.append(Character(each.value or HOLE, source))
            at += len(each.source)
        return replace(self, quoting=inner.within(self.quoting), characters=characters, insets={})

    def part(self, start: int, end: int, inner: Quoting) -> "StringLiteral":
        bare = replace(self, opening="", characters=self.characters[start:end], closing="")
        return replace(bare, start=self.offset_of(start), end=self.offset_of(end)).read_as(inner)


@dataclass(frozen=True)
class Run:
    """Literals that follow each other in the source and in the text: the unit that an edit rewrites."""

    file: CodeFile
    start: int
    literals: Sequence[StringLiteral] = field(compare=False)
    # What stands between two of them in the source, or None where no more can be added.
    operator: str | None = field(default=None, compare=False)
    # And what stands between them in the text.
    separator: str = field(default="", compare=False)

    @classmethod
    def of(
        cls, file: CodeFile, literals: Sequence[StringLiteral], operator: str | None = None, separator: str = ""
    ) -> "Run":
        return cls(file, literals[0].start, literals, operator, separator)

    @cached_property
    def value(self) -> str:
        return self.separator.join(each.value for each in self.literals)

    @cached_property
    def starts(self) -> list[int]:
        """Where each literal starts in the value."""
        starts = [0]
        for literal in self.literals[:-1]:
            starts.append(starts[-1] + len(literal.value) + len(self.separator))
        return starts

    def offset_of(self, at: int) -> int:
        start, literal = [each for each in zip(self.starts, self.literals, strict=True) if each[0] <= at][-1]
        return min(literal.offset_of(at - start), literal.end)
