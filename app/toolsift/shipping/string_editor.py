"""Writes a run of string literals again with its edits, in its own quoting and wrapping, and keeps its comments."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from toolsift.code.quoting import HOLE, UnquotableError
from toolsift.code.strings import Run, StringLiteral
from toolsift.shipping.splices import Splice, WriteError
from toolsift.shipping.text_edits import RunEdit

# Joined strings are wrapped at the first of these common limits that their longest line keeps to.
_WIDTHS = (80, 88, 100, 120)
_TAB = 4
_COMMENT = re.compile(r"(//[^\r\n]*|#[^\r\n]*|/\*.*?\*/)", re.DOTALL)
# Whether these need an escape depends on what follows them, which an edit may change.
_MARKS = "\"'$"


class _NewCharacter(NamedTuple):
    """A character of the new value. One that was in a literal has its spelling there."""

    value: str
    # The position of the literal that it belongs to.
    slot: int
    source: str | None = None
    is_hole: bool = False


_Line = list[_NewCharacter]


def run_splices(run: Run, edits: Sequence[RunEdit]) -> list[Splice]:
    """Their offsets count the file's characters."""
    try:
        splices = list(_RunWriter(run).splices(sorted(edits, key=lambda each: each[1:3])))
    except UnquotableError as error:
        raise WriteError(str(error)) from error
    return [Splice(len(run.file.text(0, start)), len(run.file.text(0, end)), text) for start, end, text in splices]


class _RunWriter:
    """Literals that no edit touches stay as they are. Those that one edit spans are laid out again together."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._file = file = run.file
        self._literals = literals = run.literals
        # What stands between each literal and the next.
        self._glues = [file.text(first.end, second.start) for first, second in pairwise(literals)]
        self._starts_line = not file.before_on_line(literals[-1].start).strip()

    def splices(self, edits: Sequence[RunEdit]) -> Iterator[Splice]:
        characters, blocks = self._edited(edits)
        for first, last in blocks:
            lines = self._lines(self._block(characters, first, last), first, last)
            is_next_free = last + 1 < len(self._literals) and all(each != last + 1 for each, _ in blocks)
            if (
                len(lines) > last - first + 1
                and is_next_free
                and self._is_wrapped
                and not self._run.separator.strip(" ")
            ):
                # Words that spill over join the next line if it has room, rather than stand alone.
                longer = self._lines(self._block(characters, first, last + 1), first, last + 1)
                if len(longer) <= len(lines):
                    lines, last = longer, last + 1
            yield from self._write(lines, first, last)

    def _block(self, characters: _Line, first: int, last: int) -> _Line:
        block = [character for character in characters if first <= character.slot <= last]
        # The separator after the block stays where it is.
        return block[: len(block) - len(self._run.separator) * (last < len(self._literals) - 1)]

    def _edited(self, edits: Sequence[RunEdit]) -> tuple[list[_NewCharacter], list[tuple[int, int]]]:
        """The new value, and the first and last slot of each block that has changed."""
        old = []
        for slot, literal in enumerate(self._literals):
            old += [_NewCharacter(each.value, slot, each.source, each.value == HOLE) for each in literal.characters]
            old += [_NewCharacter(each, slot) for each in self._run.separator if slot < len(self._literals) - 1]
        characters: list[_NewCharacter] = []
        blocks: list[tuple[int, int]] = []
        copied_to = 0
        for _, start, end, text in edits:
            if start < copied_to:
                raise WriteError("two edits change the same text")
            first, last = self._slots(start, end)
            characters += [*old[copied_to:start], *(_NewCharacter(each, first) for each in text)]
            copied_to = end
            blocks.append((blocks.pop()[0], last) if blocks and first <= blocks[-1][1] else (first, last))
        return characters + old[copied_to:], blocks

    def _slots(self, start: int, end: int) -> tuple[int, int]:
        """Where literals touch, an addition goes to the earlier one."""
        starts, touch = self._run.starts, not self._run.separator
        first = max((slot for slot, at in enumerate(starts) if at + (touch and start == end) <= start), default=0)
        last = max((slot for slot, at in enumerate(starts) if at + touch <= end), default=0)
        return first, max(first, last)

    # Laying out.

    def _lines(self, characters: _Line, first: int, last: int) -> list[_Line]:
        """Each is to be one literal."""
        separator = self._run.separator
        if separator not in ("", " "):
            return _split(characters, separator)
        if self._is_wrapped and (first < last or self._length(characters, first) > self._room(first)):
            return self._wrapped(characters, first)
        if separator:
            return [characters]
        lines = [list(line) for _, line in groupby(characters, lambda character: character.slot)]
        return lines or [[]] * (last - first + 1 == len(self._literals))

    @property
    def _is_wrapped(self) -> bool:
        if any("\n" in self._file.text(each.start, each.end) for each in self._literals):
            return False
        return any("\n" in glue for glue in self._glues) or (self._run.operator == "" and self._starts_line)

    def _room(self, slot: int) -> int:
        """For what stands between a literal's marks."""
        literal = self._literals[slot]
        trailing = len(self._glue.partition("\n")[0].rstrip("\r"))
        longest = max(len(self._file.before_on_line(each.end).expandtabs(_TAB)) for each in self._literals) + trailing
        width = next((each for each in _WIDTHS if longest <= each), longest)
        before = len(self._file.before_on_line(literal.start).expandtabs(_TAB))
        return width - trailing - before - len(literal.opening + literal.closing)

    def _length(self, characters: _Line, slot: int) -> int:
        literal = self._literal_for(characters, slot)
        return len(self._spelled(characters, literal)) - len(literal.opening + literal.closing)

    def _wrapped(self, characters: _Line, first: int) -> list[_Line]:
        starts_with_space = sum(each.value.startswith(" ") - each.value.endswith(" ") for each in self._literals) > 0
        word = r"[^\S\n]*\S*\n+|[^\S\n]*\S+|\s+" if starts_with_space else r"\S*[^\S\n]*\n+|\S*[^\S\n]+|\S+"
        if self._run.separator:
            word = r"[^ ]* |[^ ]+"
        lines: list[_Line] = [[]]
        for found in re.finditer(word, "".join(character.value for character in characters)):
            more = characters[found.start() : found.end()]
            slot = min(first + len(lines) - 1, len(self._literals) - 1)
            line = lines[-1]
            if line and (line[-1].value == "\n" or self._length(line + more, slot) > self._room(slot)):
                lines[-1] = line[:-1] if self._run.separator else line
                lines.append([])
            lines[-1] += more
        return lines

    # Writing.

    def _write(self, lines: list[_Line], first: int, last: int) -> Iterator[Splice]:
        written = [
            self._spelled(line, self._literal_for(line, min(slot, last))) for slot, line in enumerate(lines, first)
        ]
        for slot in range(first, last + 1):
            literal = self._literals[slot]
            if slot - first >= len(written):
                yield self._removal(slot, is_from_start=first == 0 and not written)
            elif slot == last and written[slot - first + 1 :]:
                yield Splice(literal.start, literal.end, self._glue.join(written[slot - first :]))
            else:
                yield Splice(literal.start, literal.end, written[slot - first])

    @property
    def _glue(self) -> str:
        """To put before a new literal: one that the run has, if it has one without a comment."""
        plain = [glue for glue in self._glues if not _COMMENT.search(glue)]
        on_own_line = [glue for glue in plain if "\n" in glue]
        if on_own_line or (plain and not self._starts_line):
            return min(on_own_line or plain, key=lambda glue: glue.count("\n"))
        operator = {"+": " +", ",": ","}.get(self._run.operator or "", "")
        return operator + (
            self._file.newline + self._file.indent_at(self._literals[-1].start) if self._starts_line else " "
        )

    def _removal(self, slot: int, *, is_from_start: bool) -> Splice:
        """Of a literal and the operator on one side of it."""
        literal, glue = self._literals[slot], self._glues[slot if is_from_start else slot - 1]
        parts = _COMMENT.split(glue)
        parts[::2] = [re.sub(r" ?[+,]", "", each) for each in parts[::2]]
        comments = "".join(parts) if len(parts) > 1 else ""
        if is_from_start:
            return Splice(literal.start, self._literals[slot + 1].start, comments.lstrip())
        ends_line = re.match(rb"[ \t]*[\r\n]", self._file.data[literal.end : literal.end + 80])
        return Splice(self._literals[slot - 1].end, literal.end, comments.rstrip() if ends_line else comments)

    def _literal_for(self, line: _Line, slot: int) -> StringLiteral:
        """The one whose quoting the line takes: a template only if the line has an expression of it."""
        if hole := next((character for character in line if character.is_hole), None):
            return self._literals[hole.slot]
        own = self._literals[next((character.slot for character in line if character.source), slot)]
        return next((each for each in self._literals if not each.insets), own) if own.insets else own

    def _spelled(self, line: _Line, literal: StringLiteral) -> str:
        values = "".join(character.value for character in line)
        try:
            body = "".join(
                self._spell(character, values[at + 1 : at + 9], literal) for at, character in enumerate(line)
            )
        except UnquotableError:
            other = literal.quoting.fallback
            if other is None:
                raise
            return self._spelled(line, replace(literal, quoting=other, opening=other.opening, closing=other.closing))
        return literal.opening + body + literal.closing

    def _spell(self, character: _NewCharacter, following: str, literal: StringLiteral) -> str:
        if character.source is not None and (
            character.is_hole or self._literals[character.slot].quoting == literal.quoting
        ):
            is_unsure = character.source in _MARKS or (character.source == "\\" and not following)
            if not is_unsure:
                return character.source
        return literal.quoting.spell(character.value, following).replace("\n", self._file.newline + literal.line_prefix)


def _split(characters: _Line, separator: str) -> list[_Line]:
    """At each separator but those that were written inside a literal."""
    outside = "".join(character.value if character.source is None else HOLE for character in characters)
    lines, at = [], 0
    for part in outside.split(separator):
        lines.append(characters[at : at + len(part)])
        at += len(part) + len(separator)
    return lines
