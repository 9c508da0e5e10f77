"""Reads and writes suites as JSON Lines, YAML and CSV, and reads cases from a workbook or the clipboard."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from toolsift.catalogue.readers.syntax.detection import parse_text
from toolsift.catalogue.readers.syntax.parsed import ParsedText
from toolsift.catalogue.readers.syntax.yaml import parse_yaml
from toolsift.errors import ReadError, ToolsiftError
from toolsift.io import csv_text
from toolsift.io.files import check_no_conflict, may_be_workbook, read_bytes, reading, sure_text
from toolsift.io.json_text import check_no_repeated_key, compact, unfenced
from toolsift.io.spreadsheets import read_sheets
from toolsift.suite.case import Case
from toolsift.suite.fields import (
    ALWAYS_WRITTEN,
    FIELDS,
    case_from,
    cell_text,
    check_expectation,
    field_for,
    fields_for,
    record_of,
    states_a_condition,
    with_distinct_ids,
)

log = logging.getLogger(__name__)

# After any comments: an object, or a list that is empty or holds objects. Or else a list of texts, or a fence.
_STARTS_AS_JSON = re.compile(
    r"""(?:\s*+(?://|#).*+)*+\s*+(?:\[\s*+)?(?:\{\s*+["'}/]|(?<=[\[\s])\]\s*+\Z)|\s*+\[\s*+"|\s*+```"""
)
_YAML_CASE_KEY = re.compile(
    r"""^[ \t\xa0-]*+(?:\{.*)?["']?(?:prompt|cases)["']? *+:(?:\s|\Z)""", re.MULTILINE | re.IGNORECASE
)
_OUTER_FENCE = re.compile(r"\A\s*+```.*+|^```\s*+\Z", re.MULTILINE)
_ONLY_COMMENTS = re.compile(r"(?:\s*+(?:#.*+|---))*+\s*+")
_PLAIN_IN_YAML = re.compile(r"(?!(?:true|false|null|yes|no|on|off|y|n)\Z)[a-z][\w ./?!'()-]*+(?<! )", re.IGNORECASE)
# How a spreadsheet starts a row of sums. With no prompt, such a row is not a case.
TOTAL_LABELS = ("total", "totals", "subtotal", "grand total")
# Looser headings, for pastes only: a stored suite may use them for something else.
_GUESSED_FIELDS = dict.fromkeys(("tool", "tools", "toolname"), "expected") | dict.fromkeys(
    ("search", "searchquery", "searchqueries", "searchterms", "keywords"), "queries"
)
_NOT_IN_CSV = re.compile("[\0\ud800-\udfff]")
_UNPRINTABLE_IN_YAML = re.compile("[\x7f-\xa0\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")

# A case as its file has it, after its line if that is known.
_NumberedRecord = tuple[int | None, Any]


def load_suite(path: Path) -> list[Case]:
    with reading(path):
        data = read_bytes(path)
        if may_be_workbook(data):
            return _workbook_cases(data)
        return suite_in(sure_text(data), path.suffix.lower())


def suite_in(text: str, suffix: str) -> list[Case]:
    """The cases in the text of a file whose name ends so."""
    return _read_cases(text, suffix, is_file=True)


def parse_suite(text: str) -> list[Case]:
    """For pastes, which may also be bare prompts, or rows of a prompt and its tools."""
    return _read_cases(text, "", is_file=False)


def suite_text(path: Path, cases: Iterable[Case]) -> str:
    """The text to write to `path`, in the format that its suffix names."""
    writers = {".jsonl": _json_lines_text, ".yaml": _yaml_text, ".yml": _yaml_text, ".csv": _csv_text}
    if path.suffix.lower() not in writers:
        raise ToolsiftError(f"Cannot write {path}: a suite's name must end in .jsonl, .yaml, .yml or .csv.")
    return writers[path.suffix.lower()](list(cases))


def _workbook_cases(data: bytes) -> list[Case]:
    """Those of every sheet that has a column of prompts."""
    cases = []
    for name, rows in read_sheets(data):
        if any(field_for(cell) == "prompt" for row in rows[: csv_text.MOST_TITLE_ROWS] for cell in row):
            try:
                cases += suite_in(csv_text.written_table(rows[0], rows[1:]), ".csv")
            except ReadError as error:
                raise ReadError(f"sheet {name}, {error}") from error
    if not cases:
        raise ReadError("no sheet has cases under the headings prompt and expected. `toolsift cases` reads others.")
    return with_distinct_ids(cases)


def _read_cases(text: str, suffix: str, *, is_file: bool) -> list[Case]:
    text = text.lstrip("\ufeff")
    cases = []
    for index, (line, record) in enumerate(_records(text, suffix, is_file=is_file)):
        try:
            cases.append(case_from(record, needs_expected=is_file))
        except ReadError as error:
            line = line or _line_of_item(text, index)
            raise ReadError(error.cause if line else f"case {index + 1}: {error.cause}", line) from error
    log.debug("Read %d cases", len(cases))
    return with_distinct_ids(cases)


def _records(text: str, suffix: str, *, is_file: bool) -> Iterable[_NumberedRecord]:
    if not text.strip() or (is_file and _ONLY_COMMENTS.fullmatch(text)):
        return []
    if text.lstrip().startswith("```"):
        text = _OUTER_FENCE.sub("", text)
    if suffix in (".yaml", ".yml"):
        return _document_records(parse_document(text, as_yaml=True))
    if _STARTS_AS_JSON.match(text) or suffix in (".jsonl", ".json", ".ndjson"):
        return _document_records(parse_document(unfenced(text), matters=_is_read))
    if suffix not in (".csv", ".tsv") and _YAML_CASE_KEY.search(text):
        return _document_records(parse_document(text, as_yaml=True))
    if header := _find_header(text, is_file=is_file):
        return _table_records(text, header, is_file=is_file)
    if is_file:
        raise ReadError("expected cases as JSON Lines, YAML, or a table with prompt and expected columns.")
    return _headless_records(text)


def parse_document(text: str, *, as_yaml: bool = False, matters: Callable[[str], object] = bool) -> ParsedText:
    """JSON or YAML, read whole or refused. `matters` says which keys of JSON must not be repeated."""
    check_no_conflict(text)
    parsed = parse_yaml(text) if as_yaml else parse_text(text)
    if parsed.syntax != "YAML":
        check_no_repeated_key(text, matters)
    if parsed.problems:
        # A catalogue can do without a bad line. A suite that did would pass on less than it says.
        problem = parsed.problems[0]
        raise ReadError(f"{problem.message.removeprefix('was skipped: ')}.", problem.line)
    return parsed


def _is_read(key: str) -> bool:
    return key == "cases" or field_for(key) is not None


def _document_records(parsed: ParsedText) -> Iterator[_NumberedRecord]:
    values: list[_NumberedRecord] = [(None, parsed.document)]
    if parsed.records:
        values = [(span.line, value) for span, value in zip(parsed.records, parsed.document, strict=True)]
    for line, value in values:
        if isinstance(value, dict) and "cases" in value and "prompt" not in map(field_for, value):
            if stray := next(filter(states_a_condition, value), None):
                raise ReadError(f"{stray} is outside the cases, so it would not be checked. Put it in each case.", line)
            value = value["cases"] or []
        items = value if isinstance(value, list) else [value]
        yield from ((line, item) for item in items if item is not None)


def _line_of_item(text: str, index: int) -> int | None:
    """Only a mistake pays for this second reading. JSON is near enough to YAML to share it."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        node = YAML(typ="safe", pure=True).compose(text)
    except (YAMLError, AssertionError, OverflowError, RecursionError, TypeError, ValueError):  # As in parse_yaml.
        return None
    if node is None:
        return None
    if node.id == "mapping":
        node = next((value for key, value in node.value if key.value == "cases"), node)
    items = [item for item in node.value if not item.tag.endswith(":null")] if node.id == "sequence" else [node]
    return int(items[index].start_mark.line) + 1 if index < len(items) else None


def _find_header(text: str, *, is_file: bool) -> csv_text.CsvHeader | None:
    """The first row that names the prompt and another field, or else the first that is surely meant as a header."""
    fallback = None
    for header in csv_text.header_candidates(text):
        fields = set(filter(None, map(field_for if is_file else _guessed_field, header.headings)))
        if "prompt" in fields and len(fields) > 1:
            return header
        # In a paste, a later row that names a field may just be a prompt.
        is_header = bool(fields) if is_file else header.line_index == 0 and "prompt" in fields
        if is_header and fallback is None:
            fallback = header
    return fallback


def _table_records(text: str, header: csv_text.CsvHeader, *, is_file: bool) -> Iterator[_NumberedRecord]:
    check_no_conflict(text[: header.offset])
    try:
        fields = _column_fields(header.headings, is_file=is_file)
    except ReadError as error:
        raise ReadError(error.cause, header.line_index + 1) from error
    for line, cells in table_rows(text, header.line_index + 1, header.delimiter):
        if any(cell.strip() for cell in cells[len(fields) :]):
            raise ReadError("it has more cells than there are headings. Put quotes around a cell with a comma.", line)
        padded = cells + [""] * len(fields)
        record = {field: cell for field, cell in zip(fields, padded, strict=False) if field}
        is_total = cells[0].strip().lower() in TOTAL_LABELS and not record["prompt"].strip()
        if cells != header.headings and not is_total and any(cell.strip() for cell in record.values()):
            yield line, record


def _column_fields(headings: list[str], *, is_file: bool) -> list[str | None]:
    fields = fields_for(headings)
    if "prompt" not in fields:
        raise ReadError("there is no column called prompt.")
    if is_file:
        check_expectation(fields)
        return fields
    # A paste is shown before it is trusted, so it may guess.
    for index, heading in enumerate(headings):
        guess = _guessed_field(heading)
        if guess and guess not in fields:
            fields[index] = guess
    return fields


def _guessed_field(heading: str) -> str | None:
    return field_for(heading) or _GUESSED_FIELDS.get(csv_text.heading_letters(heading))


def _headless_records(text: str) -> Iterator[_NumberedRecord]:
    """A column of prompts, with any tools in the columns after it."""
    for line, (prompt, *tools) in table_rows(text, 0, "\t"):
        yield line, {"prompt": prompt.strip(), "expected": "\n".join(tools)}


def table_rows(text: str, first_line: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The line and the cells of each row that is not blank."""
    lines = csv_text.split_lines(text)
    for row in csv_text.read_rows(lines, first_line, delimiter):
        line = row.first_line + 1
        # Only where a row starts, since a quoted prompt may well be about a conflict.
        check_no_conflict(lines[row.first_line], line)
        # Between tabs, a quotation mark is often just part of the text.
        if row.quoting == "broken" and delimiter != "\t":
            raise ReadError("a quotation mark is stray or never closed.", line)
        if not row.is_blank:
            yield line, list(map(csv_text.from_text_cell, row.cells))


# Writing.


def _json_lines_text(cases: Sequence[Case]) -> str:
    return "".join(f"{compact(record_of(case))}\n" for case in cases)


def _yaml_text(cases: Sequence[Case]) -> str:
    """A field to a line, which reads well in a diff."""
    items = []
    for case in cases:
        lines = (f"{field}: {_yaml_value(value)}" for field, value in record_of(case).items())
        items.append("- " + "\n  ".join(lines) + "\n")
    return "".join(items) or "[]\n"


def _yaml_value(value: Any, *, in_list: bool = False) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(_yaml_value(item, in_list=True) for item in value)}]"
    if isinstance(value, str) and _PLAIN_IN_YAML.fullmatch(value) and not (in_list and "?" in value):
        return value
    return _UNPRINTABLE_IN_YAML.sub(lambda match: f"\\u{ord(match[0]):04x}", compact(value))


def _csv_text(cases: Sequence[Case]) -> str:
    used = set(ALWAYS_WRITTEN).union(*map(record_of, cases))
    columns = [field for field in FIELDS if field in used]
    rows = []
    for case in cases:
        cells = [csv_text.as_text_cell(cell_text(case, field)) for field in columns]
        if any(map(_NOT_IN_CSV.search, cells)):
            raise ToolsiftError(f"Case {case.id} has a character that CSV cannot hold. Save it as .jsonl.")
        rows.append(cells)
    return csv_text.written_table(columns, rows)
