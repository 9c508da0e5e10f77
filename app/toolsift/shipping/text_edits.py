"""From an original and a draft to the fewest changes in the strings that the code builds the original from."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

from toolsift.code.quoting import HOLE
from toolsift.code.strings import Run
from toolsift.code.text import Segment, Text
from toolsift.shipping.splices import WriteError
from toolsift.text.diff import common_ends
from toolsift.text.wording import quoted, shortened

_TOKEN = re.compile(r"\w+|\S")
_START_OF_LINE_WITH_TEXT = re.compile(r"(?<=\n)(?=[ \t]*(?:\S|\Z))")


class RunEdit(NamedTuple):
    """Put `text` in the place of a stretch of a run's value."""

    run: Run
    start: int
    end: int
    text: str


class _Hunk(NamedTuple):
    """What lies between two words that stay, as it was and as it is to be."""

    # How many characters other than white space come before it.
    after: int
    old: str
    new: str


def run_edits(text: Text, original: str, draft: str) -> list[RunEdit]:
    """`text` must say the original."""
    if not draft.strip() and text.is_docstring and (run := text.segments[0].run):
        (segment,) = text.segments
        if segment.start == 0 and run.value[len(segment.text) :].strip():
            raise WriteError("with no description, the docstring’s next section would be taken for it")
        return [RunEdit(run, segment.start, segment.start + len(segment.text), "")]
    alignment = _Alignment(text, original)
    edits = [edit for hunk in _hunks(original, draft) for edit in alignment.edits(hunk)]
    if "\n" in original.strip() and "\n" not in draft and original == original.rstrip():
        edits += _closing_up(text)
    return edits


def _closing_up(text: Text) -> Iterator[RunEdit]:
    """Python strips the indentation of a docstring's closing quotes only while it has a second line of text."""
    (segment, *others) = text.segments
    if (
        text.is_docstring
        and not others
        and segment.run
        and segment.text == segment.run.value
        and segment.text[:1].strip()
    ):
        yield RunEdit(segment.run, len(segment.text.rstrip()), len(segment.text), "")


def _hunks(old: str, new: str) -> Iterator[_Hunk]:
    old_tokens, new_tokens = list(_TOKEN.finditer(old)), list(_TOKEN.finditer(new))
    old_words, new_words = [each[0] for each in old_tokens], [each[0] for each in new_tokens]
    before = [0, *accumulate(map(len, old_words))]
    old_at = new_at = after = 0
    for in_old, in_new in _kept(old_words, new_words):
        hunk = _Hunk(after, old[old_at : old_tokens[in_old].start()], new[new_at : new_tokens[in_new].start()])
        if hunk.old != hunk.new:
            yield hunk
        old_at, new_at, after = old_tokens[in_old].end(), new_tokens[in_new].end(), before[in_old + 1]
    if old[old_at:] != new[new_at:]:
        yield _Hunk(after, old[old_at:], new[new_at:])


def _kept(old: list[str], new: list[str]) -> Iterator[tuple[int, int]]:
    """The common start and end come first, or an added sentence could be matched word by word with its neighbour."""
    head, tail = common_ends(old, new)
    old_end, new_end = len(old) - tail, len(new) - tail
    yield from zip(range(head), range(head), strict=True)
    matcher = SequenceMatcher(None, old[head:old_end], new[head:new_end], autojunk=old_end - head > 2000)
    for in_old, in_new, size in matcher.get_matching_blocks():
        yield from ((head + in_old + at, head + in_new + at) for at in range(size))
    yield from zip(range(old_end, len(old)), range(new_end, len(new)), strict=True)


class _Alignment:
    """Pairs each character of the served text, white space aside, with the one in the code's text that gives it."""

    def __init__(self, text: Text, served: str) -> None:
        self._text = text
        self._served = served
        self._served_gaps = re.split(r"\S", served)
        self._segments = list(
            zip(accumulate((len(each.text) for each in text.segments), initial=0), text.segments, strict=False)
        )
        starts = text.line_up(served)
        assert starts is not None
        # For a character that a hole gives, the range of the holes that stand together there.
        self._ranges: list[tuple[int, int]] = []
        part, holes = 0, (0, 0)
        for found in re.finditer(rf"({HOLE}(?:\s*{HOLE})*)|\S", text.value):
            if found[1]:
                part += found[1].count(HOLE)
                holes = found.span()
                self._ranges += [holes] * (starts[part] - len(self._ranges))
            else:
                self._ranges.append(found.span())

    def edits(self, hunk: _Hunk) -> Iterator[RunEdit]:
        start, end, new = self._stretch(hunk)
        segments = [(at, segment) for at, segment in self._segments if at <= end and start <= at + len(segment.text)]
        cut = [(at, segment) for at, segment in segments if max(at, start) < min(at + len(segment.text), end)]
        if any(segment.run is None for _, segment in cut) or not any(segment.run for _, segment in segments):
            raise self._refusal(hunk)
        # New words go where the fewest names lead, which other tools are the least likely to share.
        _, home = min((each for each in cut or segments if each[1].run), key=lambda each: len(each[1].via))
        for at, segment in cut or segments:
            if segment.run and (cut or segment is home):
                first, last = max(start - at, 0), min(end - at, len(segment.text))
                text = _START_OF_LINE_WITH_TEXT.sub(self._margin(segment), new) if segment is home else ""
                yield RunEdit(segment.run, segment.start + first, segment.start + last, text)

    def _stretch(self, hunk: _Hunk) -> tuple[int, int, str]:
        """The stretch of the code's text to replace. White space that stays is left as the code has it."""
        code, (first, old, new) = self._text.value, hunk
        last = first + len("".join(old.split()))
        start = self._ranges[first - 1][1] if first else 0
        end = self._ranges[last][0] if last < len(self._ranges) else len(code)
        if start > end or any(code[at] == HOLE for at, _ in self._ranges[first:last]):
            raise self._refusal(hunk)
        for trim in (str.lstrip, str.rstrip) if first == 0 else (str.rstrip, str.lstrip):
            old_gap, new_gap, code_gap = (_trimmed_off(each, trim(each)) for each in (old, new, code[start:end]))
            if old_gap == new_gap and (code_gap or not old_gap):
                old, new = trim(old), trim(new)
                start, end = (start + len(code_gap), end) if trim is str.lstrip else (start, end - len(code_gap))
        if not old and HOLE in code[start:end]:
            # Holes that gave nothing need not stop an addition.
            end = start
        return start, end, new

    def _refusal(self, hunk: _Hunk) -> WriteError:
        """Quotes the first part that is filled in at run time, of those that the hunk reaches."""
        reached = self._ranges[hunk.after : hunk.after + max(len("".join(hunk.old.split())), 1)]
        hole = next((each for each in reached if self._text.value[each[0]] == HOLE), None)
        offsets = [
            found.start()
            for found, each in zip(re.finditer(r"\S", self._served), self._ranges, strict=True)
            if each == hole
        ]
        part = quoted(shortened(self._served[offsets[0] : offsets[-1] + 1], 40)) if offsets else "a part"
        return WriteError(f"the draft changes {part}, which is filled in at run time")

    def _margin(self, segment: Segment) -> str:
        """The indentation that the code has in this run and the served text lacks."""
        at = next(at for at, each in self._segments if each is segment)
        ends = [0, *(end for _, end in self._ranges)]
        starts = [*(start for start, _ in self._ranges), len(self._text.value)]
        fallback = self._text.margin
        for served_gap, start, end in zip(self._served_gaps, ends, starts, strict=True):
            _, newline, indent = self._text.value[start:end].rpartition("\n")
            if not newline or indent.strip() or not at <= start <= end <= at + len(segment.text):
                continue
            if "\n" in served_gap and (indent or end < len(self._text.value)):
                return indent[: max(len(indent) - len(served_gap.rpartition("\n")[2]), 0)]
            if start == 0:
                fallback = indent
        return fallback


def _trimmed_off(text: str, rest: str) -> str:
    return text.replace(rest, "", 1) if rest else text
