"""Finds the JSON, the YAML and the tables in a text that has talk around them."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple

from toolsift import limits
from toolsift.catalogue.readers.syntax.detection import parse_text
from toolsift.errors import ReadError
from toolsift.importing.records import Record, RecordReader
from toolsift.importing.tables import csv_header, csv_records, markdown_tables, under_title
from toolsift.io.json_text import blanked, check_no_repeated_key, fences, parse_json
from toolsift.suite.files import parse_document

_THINKING = re.compile(r"<(think|thinking)>.*?(?:</\1>|\Z)", re.DOTALL)
_QUOTE_MARKS = re.compile(r"^(?:> ?){1,3}(?!>)", re.MULTILINE)
_BRACKET_OR_TEXT = re.compile(r'"(?:[^"\\\n]++|\\.)*+"|[{}\[\]]')
_DATA_START = re.compile(r"""(?:\[\s*+)?\{\s*+(?:["'“”„‘]|\w++\s*+:)""")
# Only the quotation marks that open or close a value, since a prompt may have its own.
_CURLY_TEXT = re.compile(r"""(?<=[{\[,:])(\s*+)[“”„"]((?:[^\n\\]|\\.)*?)[“”"](?=\s*+(?:[:}\]]|,\s*+[“”„"\]}]))""")
_BARE_QUOTE = re.compile(r'(?<!\\)"')
_PLAIN_APOSTROPHES = str.maketrans("‘’", "''")
YAML_START = re.compile(r"(?:\s*+(?:#.*+|---\r?|%YAML.*+)\n)*+\s*+(?:-\s++)?(?:\{|[\"']?[\w$.-]++[\"']?[ \xa0]*+:\s)")
_TITLE = re.compile(r"(?:#++ |\*\*)[\d.*` ]*+([^*`:]++)[*`: ]*+")
_DEEPEST_REPAIR = 4


class Unwrapped(NamedTuple):
    """The records in a text, and what is known of the rest."""

    records: list[Record]
    # Whether they all came from tables, as in a document that somebody keeps.
    is_only_tables: bool
    # Where there is an object that could not be read, as in an answer that was cut short.
    damaged_lines: list[int]


def without_thinking(text: str) -> str:
    """Also without the marks of a quotation, and with plain line ends. Every line keeps its number."""
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return _QUOTE_MARKS.sub("", _THINKING.sub(lambda match: blanked(match[0]), text))


def unwrap(text: str, reader: RecordReader) -> Unwrapped:
    records: list[Record] = []
    pieces = []
    done = 0
    for _, start, end in fences(text):
        line = text.count("\n", 0, start) + 1
        if in_block := _block_records(text[start:end], line, reader):
            records += in_block
            pieces += [text[done:start], blanked(text[start:end])]
            done = end
    rest = "".join(pieces) + text[done:]
    values, damaged = _json_values(rest)
    titles = _titles(rest)
    for line, value in values:
        records += under_title(reader.records_in(value, f"line {line}"), titles[line - 1], reader)
    is_only_tables = not any(reader.names_prompt(key) for record in records for key in record.values)
    # A table in a fence is a table too.
    tables = markdown_tables(re.sub(r"(?m)^[ \t]*+(?:```|~~~).*", "", rest), reader)
    rows = [record for table in tables for record in table]
    # A document may also show JSON that has nothing to do with its cases.
    records = [each for each in records if not rows or _is_wanted(each, reader)] + rows
    return Unwrapped(records or _unfenced_csv(rest, reader), is_only_tables and bool(rows), damaged)


def _titles(text: str) -> list[str]:
    """For each line, the last heading at or above it."""
    titles = [""]
    for line in text.split("\n"):
        titles.append(match[1] if (match := _TITLE.fullmatch(line)) else titles[-1])
    return titles[1:]


def _is_wanted(record: Record, reader: RecordReader) -> bool:
    """Whether it may be a case or a rewording."""
    return any(map(reader.names_prompt, record.values)) or "description" in record.values


def _block_records(block: str, line: int, reader: RecordReader) -> list[Record]:
    """Those of a fenced block of YAML or CSV."""
    if block.lstrip().startswith(("{", "[", "|")):
        return []
    if YAML_START.match(block):
        with suppress(ReadError):
            records = reader.records_in(parse_document(block, as_yaml=True).document, f"the block at line {line}")
            return [record for record in records if _is_wanted(record, reader)]
        return []
    return _unfenced_csv("\n" * (line - 1) + block, reader)


def _unfenced_csv(text: str, reader: RecordReader) -> list[Record]:
    """From a header that names the prompt and more, to the first blank line."""
    skipped = len(text) - len(text.lstrip("\n"))
    header = csv_header(text[skipped:], reader)
    if header is None or header.line_index < 0 or header.delimiter == "|" or len(header.headings) < 2:
        return []
    if not any(map(reader.names_prompt, header.headings)) or any(len(cell.split()) > 4 for cell in header.headings):
        return []
    header = header._replace(line_index=header.line_index + skipped, offset=header.offset + skipped)
    end = re.compile(r"\n[ \t]*+(?:\n|```)").search(text, header.offset)
    return csv_records(text[: end.start() + 1 if end else None], header)


def _json_values(text: str) -> tuple[list[tuple[int, Any]], list[int]]:
    """Each with its line. Where a list or an object cannot be read, those inside it still are."""
    ends = _closing_brackets(text)
    values, damaged = [], []
    # The ends of the unreadable ones that are open here.
    failed: list[int] = []
    line, counted_to, done = 1, 0, 0
    for start, end in ends.items():
        if start < done or not _DATA_START.match(text, start):
            continue
        line += text.count("\n", counted_to, start)
        counted_to = start
        failed = [each for each in failed if each > start]
        value = _repaired(text[start:end], line) if end and len(failed) < _DEEPEST_REPAIR else None
        if value is not None:
            values.append((line, value))
            done = end
            continue
        failed.append(end)
        if text[start] == "{":
            damaged.append(line)
    return values, damaged


def _closing_brackets(text: str) -> dict[int, int]:
    """From each opening bracket, in order, to the end of the one that closes it, or to 0."""
    ends: dict[int, int] = {}
    open_at: list[int] = []
    for token in _BRACKET_OR_TEXT.finditer(text):
        if token[0] in ("{", "["):
            ends[token.start()] = 0
            open_at = [*open_at[-limits.NESTING :], token.start()]
        elif open_at and text[open_at[-1]] + token[0] in ("{}", "[]"):
            ends[open_at.pop()] = token.end()
    return ends


def _repaired(text: str, line: int) -> Any:
    """As JSON, as JSON whose quotation marks a chat has curled, or as Python or JavaScript would print it."""
    attempts: tuple[Callable[[], Any], ...] = (
        lambda: parse_json(text),
        lambda: parse_json(_CURLY_TEXT.sub(_straightened, text)),
        lambda: _parsed_whole(text),
        lambda: _parsed_whole(text.translate(_PLAIN_APOSTROPHES)),
    )
    for attempt in attempts:
        try:
            value = attempt()
        except ReadError:
            continue
        check_no_repeated_key(text, first_line=line)
        return value
    return None


def _straightened(match: re.Match[str]) -> str:
    inner = _BARE_QUOTE.sub(r'\\"', match[2])
    return f'{match[1]}"{inner}"'


def _parsed_whole(text: str) -> Any:
    parsed = parse_text(text)
    if parsed.problems:
        raise ReadError(parsed.problems[0].message)
    return parsed.document
