"""Several JSON values in one text: a line each, or one after another as `jq` prints them."""

import json
import re

from toolsift.catalogue.readers.syntax.parsed import Note, Parsed, Span
from toolsift.errors import ReadError
from toolsift.io.json_text import check_nesting, parse_json, without_extras

_GAP = re.compile(r"[\s,]*")


def parse_lines(text: str) -> Parsed | None:
    """None unless this is JSON Lines. One broken document must not pass for it."""
    lines, start = [], 0
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip() and not line.lstrip().startswith(("//", "#")):
            lines.append((line.strip(), Span(start, start + len(line), number)))
        start += len(line) + 1
    opens = [line.startswith(("{", "[")) for line, _ in lines]
    if sum(opens) < 2:
        return None
    first, last = lines[0][0], lines[-1][0]
    if not _is_record(first) and not (all(opens) and first[0] == "{" and first[-1] not in "[{,:" and _is_record(last)):
        return None
    values, spans, notes = [], [], []
    for line, span in lines:
        try:
            values.append(parse_json(line.removesuffix(",")))
            spans.append(span)
        except ReadError as error:
            notes.append(Note(span.line, f"was skipped: {error.cause.removesuffix('.')}"))
    return Parsed(values, "JSON Lines", Span(0, len(text)), tuple(spans), tuple(notes))


def _is_record(line: str) -> bool:
    try:
        return isinstance(parse_json(line.removesuffix(",")), dict | list)
    except ReadError:
        return False


def parse_series(text: str) -> Parsed | None:
    """None unless the text is whole objects and lists, and nothing else."""
    plain = without_extras(text)
    check_nesting(plain)
    decoder = json.JSONDecoder(strict=False)
    spans = [Span(0, 0)]
    while (start := _after_gap(plain, spans[-1].end)) < len(plain):
        if plain[start] not in "{[":
            return None
        try:
            end = decoder.raw_decode(plain, start)[1]
        except ValueError:
            return None
        spans.append(Span(start, end, spans[-1].line + plain.count("\n", spans[-1].start, start)))
    values = [parse_json(plain[start:end]) for start, end, _ in spans[1:]]
    return Parsed(values, "JSON", Span(0, len(text)), tuple(spans[1:])) if values else None


def _after_gap(text: str, offset: int) -> int:
    gap = _GAP.match(text, offset)
    return gap.end() if gap else offset
