"""Tells which syntax a text is in. It decides by look and not by trial, so that a fault is reported as what it is."""

import re
from dataclasses import replace

from toolsift import limits
from toolsift.catalogue.readers.syntax.parsed import Note, Parsed, Span, line_at
from toolsift.catalogue.readers.syntax.python import parse_python
from toolsift.catalogue.readers.syntax.records import parse_lines, parse_series
from toolsift.catalogue.readers.syntax.tables import DELIMITERS, Header, find_header, parse_table
from toolsift.catalogue.readers.syntax.wrappers import without_wrappers
from toolsift.catalogue.readers.syntax.yaml import parse_yaml
from toolsift.errors import ReadError
from toolsift.io.json_text import Fence, blanked, fences, parse_json
from toolsift.text.wording import joined, quoted, shortened

_BRACKETED = re.compile(r"""\s*+(?:\{|/[/*]|\[\s*+(?:[{\[\]"'/#]|[\w.]++\(|\Z)|[A-Z]\w*+\(\s*+\w++=)""")
_JSON_VALUE = re.compile(r'\s*+(?:"\s*+[\[{]|[\d.-]++\s*+\Z|(?:null|true|false)\s*+\Z)')
_LATER_BRACKET = re.compile(r"^(?:\{|\[\s*+\{)", re.MULTILINE)
_PYTHON_TOKEN = re.compile(r"""['(#]|True|False|None|[\w.]++\(|(?<="")["]""")
_BARE_FIRST_KEY = re.compile(r"[\s\[]*+\{\s*+[\w$]++\s*+:")
_SLASH_COMMENT = re.compile(r"\s/[/*]")
_YAML_KEY = re.compile(r"^[ -]*+[a-z][\w-]*+:(?:\s|\Z)", re.MULTILINE)
_YAML_LINE = re.compile(r"""^[ \t]*+(?:- |---|(?:[\w.$/-]++|"[^"\n]*+"|'[^'\n]*+') *+:(?:\s|\Z))""", re.MULTILINE)


def parse_text(text: str) -> Parsed:
    if text.startswith("\ufeff"):
        return _without_mark(text)
    if "\0" in text:
        raise ReadError("it holds binary data, not text.")
    # Both steps keep the length, and so the offsets.
    text = without_wrappers(text if "\n" in text else text.replace("\r", "\n"))
    if _BRACKETED.match(text):
        return _bracketed(text)
    blocks, header = list(fences(text)), find_header(text)
    if header and _is_table(text, header) and not (blocks and blocks[0].start <= header.start):
        return parse_table(text, header)
    if blocks and _is_markdown(text, blocks[0]):
        return _markdown(text, blocks)
    return _unfenced(text)


def _without_mark(text: str) -> Parsed:
    """A byte-order mark survives in a paste, and a second one in a file that two programs have saved."""
    body = text.lstrip("\ufeff")
    return _moved(parse_text(body), len(text) - len(body), 0)


def _unfenced(text: str) -> Parsed:
    if not text.strip():
        raise ReadError("it is empty. Expected a list of tools, an API specification or a client's configuration.")
    if _JSON_VALUE.match(text):
        value = parse_json(text)
        if isinstance(value, str):
            return Parsed(parse_json(value), "JSON in a string", Span(0, len(text)))
        return Parsed(value, "JSON", Span(0, len(text)))
    if (later := _LATER_BRACKET.search(text)) and not _YAML_KEY.search(text, 0, later.start()):
        parsed = _bracketed(blanked(text[: later.start()]) + text[later.start() :])
        if all(line.startswith(("#", "---")) or not line.strip() for line in text[: later.start()].split("\n")):
            return parsed
        note = Note(line_at(text, later.start()), "is where the data starts. The text above it was skipped")
        return replace(parsed, notes=(note, *parsed.notes))
    if _YAML_LINE.search(text):
        return parse_yaml(text)
    if text.lstrip().startswith("["):
        return _bracketed(text)
    raise _unknown(text)


def _unknown(text: str) -> ReadError:
    first, _, rest = text.strip().partition("\n")
    delimiter = max(DELIMITERS, key=first.count)
    if delimiter in first and delimiter in rest.partition("\n")[0]:
        headings = joined(quoted(shortened(cell.strip('" \r'), 30)) for cell in first.split(delimiter))
        return ReadError(f"found a table headed {headings}, but expected columns called name and description.")
    return ReadError(
        f"found the text {quoted(shortened(first, 40))}, but expected tools as JSON, JSON Lines, YAML, "
        "or a table with name and description columns."
    )


def _bracketed(text: str) -> Parsed:
    whole = Span(0, len(text))
    try:
        return Parsed(parse_json(text), "JSON", whole)
    except ReadError as error:
        fault = error
    # Before the limit is given as the cause: one bad line can unbalance the count of brackets.
    if parsed := parse_lines(text):
        return parsed
    if limits.NESTED_TOO_DEEP in fault.cause or not fault.line or not fault.column:
        raise fault
    if parsed := parse_series(text):
        return parsed
    if _BARE_FIRST_KEY.match(text) and not _SLASH_COMMENT.search(text):
        return parse_yaml(text)
    # Only where JSON stopped at something Python's. Python would join the strings around a forgotten comma.
    if _PYTHON_TOKEN.match(text.split("\n", fault.line)[fault.line - 1], fault.column - 1):
        try:
            return Parsed(parse_python(text), "Python", whole)
        except ReadError:
            if 0 <= text.find("'") < (text + '"').find('"'):
                raise
    raise fault


def _is_table(text: str, header: Header) -> bool:
    """YAML can list the words name and description too, in a comment, a text or a list of required fields."""
    line = text[header.start :].partition("\n")[0]
    if _YAML_KEY.search(text, 0, header.start) and line.startswith((" ", "\t")):
        return False
    return not (_YAML_KEY.match(line) or (line.startswith("#") and _YAML_KEY.search(text)))


def _is_markdown(text: str, first: Fence) -> bool:
    """A description in YAML can hold a fence, though never at the margin."""
    opening = text.rfind("\n", 0, first.start - 1) + 1
    return text[opening] in "`~" or not _YAML_KEY.search(text, 0, opening)


def _markdown(text: str, blocks: list[Fence]) -> Parsed:
    found: list[Parsed] = []
    faults: list[tuple[bool, int, ReadError]] = []
    above = counted = 0
    for block in blocks:
        above, counted = above + text.count("\n", counted, block.start), block.start
        body = without_wrappers(text[block.start : block.end])
        try:
            found.append(_moved(_block(body), block.start, above))
        except ReadError as error:
            placed = ReadError(error.cause, above + (error.line or 1), error.column)
            faults.append((error.line is None, above, placed))
    if not found:
        # A fault with a place of its own is in data, and not in some shell command beside it.
        raise min(faults, key=lambda fault: fault[:2])[2]
    notes = [Note(line, f"opens a block that was skipped: {str(fault).removesuffix('.')}") for _, line, fault in faults]
    notes = sorted([*notes, *(note for parsed in found for note in parsed.notes)])
    if len(found) == 1:
        return replace(found[0], notes=tuple(notes))
    spans = tuple(parsed.span for parsed in found)
    return Parsed([parsed.document for parsed in found], "Markdown", Span(0, len(text)), spans, tuple(notes))


def _block(text: str) -> Parsed:
    if _BRACKETED.match(text):
        return _bracketed(text)
    header = find_header(text)
    return parse_table(text, header) if header and _is_table(text, header) else _unfenced(text)


def _moved(parsed: Parsed, offset: int, lines: int) -> Parsed:
    span, *records = (
        Span(start + offset, end + offset, line + lines) for start, end, line in (parsed.span, *parsed.records)
    )
    notes = tuple(Note(line + lines, predicate) for line, predicate in parsed.notes)
    return replace(parsed, span=span, records=tuple(records), notes=notes)
