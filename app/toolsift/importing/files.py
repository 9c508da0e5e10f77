"""Reads whatever the author picks: tells what kind of file or text it is, and gives it to that kind's reader."""

import io
import logging
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

from toolsift import limits
from toolsift.errors import ReadError
from toolsift.importing import adk
from toolsift.importing.answers.lists import TALK, ListReader
from toolsift.importing.answers.wrapping import YAML_START, unwrap, without_thinking
from toolsift.importing.found import FieldMapping, FoundCases, comparable
from toolsift.importing.logs.streaming import read_log
from toolsift.importing.promptfoo import PromptfooReader, is_promptfoo
from toolsift.importing.records import Record, RecordReader
from toolsift.importing.tables import csv_header, csv_records, sheet_records
from toolsift.importing.tool_names import ToolFinder
from toolsift.io import files
from toolsift.io.json_text import fences
from toolsift.io.spreadsheets import read_sheets
from toolsift.suite.case import MODEL_WRITTEN, Case
from toolsift.suite.fields import CONDITIONS, field_for
from toolsift.suite.files import parse_document, suite_in
from toolsift.text.wording import joined, plural

log = logging.getLogger(__name__)

ANSWER = "an assistant's answer"
# Every request has this sentence.
ANSWER_LAYOUT = "Answer with one JSON object on each line, in a code block, in this form:"
_YAML = (".yaml", ".yml")
_TABLES = (".csv", ".tsv")
_PROSE = (".md", ".markdown", ".txt")
_STARTS_BRACKETED = re.compile(r"(?:\s*+(?://|#(?!#)).*+)*+\s*+(?:\{|\[\s*+[{\[\]\"'])")
# A line at the margin that no JSON has, or a curled quotation mark where a key starts.
_NOT_ONLY_JSON = re.compile(r"^(?:```|[A-Za-z][^{}\[\]\"\n]*+$)|[{,]\s*+[“”„‘]\w++[“”’]\s*+:", re.MULTILINE)
_FENCE_AT_MARGIN = re.compile(r"^(?:```|~~~)", re.MULTILINE)
_DOCUMENT_START = re.compile(r"\s*+(?:#|<!--|---|.*\|)")
_PLACEHOLDER = re.compile(r"<[^<>]*>")
_NOTHING_FOUND = (
    "found no cases. Expected a suite, an agent's log, another tool's evaluation file, a table, or an assistant's "
    "answer. A bare column of prompts needs the heading “prompt”."
)


class CaseReader:
    """Reads files and texts for one catalogue and suite. Its result has no cases only if a field must be chosen."""

    def __init__(self, finder: ToolFinder, cases: Iterable[Case] = (), fields: FieldMapping | None = None) -> None:
        self._finder = finder
        self._prompts = {comparable(case.prompt) for case in cases}
        self._records = RecordReader(finder.is_tool, fields)

    def read_file(self, path: Path, progress: Callable[[float], object] = lambda share: None) -> FoundCases:
        """`progress` hears the share that has been read, and may raise to stop."""
        with files.reading(path), path.open("rb") as stream:
            found = self._read_stream(stream, path, progress)
        log.info("Found %d cases in %s", len(found.cases), found.kind)
        return replace(found, label=path.name, files=[path, *found.files])

    def read_stream(self, stream: BinaryIO, label: str) -> FoundCases:
        with files.reading(label):
            # On Windows, a pipe says that it can seek.
            whole = io.BytesIO(files.read_stream(stream))
            return replace(self._read_stream(whole, None, lambda share: None), label=label)

    def read_answer(self, text: str, only_tool: str = "") -> FoundCases:
        """A text that a model is known to have written. Its prompts are for `only_tool` unless they name another."""
        found = replace(self._read_prose(text, only_tool), kind=ANSWER, origin="model", label="the answer")
        if only_tool:
            found.cases = [case if case.names_a_tool else replace(case, expected=(only_tool,)) for case in found.cases]
        return found

    def _read_stream(self, stream: BinaryIO, path: Path | None, progress: Callable[[float], object]) -> FoundCases:
        if not stream.seekable():
            stream = io.BytesIO(files.read_stream(stream))
        size = stream.seek(0, io.SEEK_END)
        if size > limits.FILE_BYTES:
            raise ReadError(f"{limits.FILE_TOO_LARGE}.")
        stream.seek(0)
        is_workbook = files.may_be_workbook(stream.read(8))
        found = None if is_workbook else read_log(stream, lambda: progress(stream.tell() / max(size, 1)))
        if found is None:
            stream.seek(0)
            data = files.read_stream(stream)
            found = self._read_workbook(data) if is_workbook else self._read_text(files.sure_text(data), path)
        if not (found.cases or found.fields):
            cause = _NOTHING_FOUND if found.kind == ANSWER else f"found no prompts in it, as {found.kind}."
            raise ReadError(" ".join([cause, *found.notes]))
        return found

    def _read_workbook(self, data: bytes) -> FoundCases:
        sheets = [(sheet.name, sheet_records(sheet, self._records)) for sheet in read_sheets(data)]
        used = [name for name, records in sheets if self._names_prompt(records)]
        records = [record for name, each in sheets if name in used or not used for record in each]
        found = self._read_records(records, "a spreadsheet", None)
        if skipped := [name for name, records in sheets if records and used and name not in used]:
            found.notes.append(f"Skipped the sheets with no column of prompts: {joined(skipped)}.")
        return found

    def _names_prompt(self, records: list[Record]) -> bool:
        return any(self._records.names_prompt(key) for record in records[:1] for key in record.values)

    def _read_text(self, text: str, path: Path | None) -> FoundCases:
        text = text.lstrip("\ufeff")
        suffix = path.suffix.lower() if path else ""
        if not text.strip():
            raise ReadError("it is empty.")
        if found := self._read_fenced_format(text, path):
            return found
        is_talk = _is_talk(text) or (suffix not in _TABLES and _FENCE_AT_MARGIN.search(text))
        data = None if is_talk else self._read_data(text, path, suffix)
        if data and (data.cases or suffix not in (*_PROSE, "")):
            # Nobody keeps JSON of their own under such a name.
            is_pasted = suffix in _PROSE and _STARTS_BRACKETED.match(text)
            return replace(data, kind=ANSWER, origin="model") if is_pasted else data
        prose = self._read_prose(text)
        return prose if prose.cases or not data else data

    def _read_fenced_format(self, text: str, path: Path | None) -> FoundCases | None:
        """Another tool's file that was copied from a page, fence and all."""
        blocks = list(fences(text)) if text.lstrip().startswith("```") else []
        if len(blocks) == 1:
            with suppress(ReadError):
                return self._read_known_format(parse_document(text[blocks[0].start : blocks[0].end]).document, path)
        return None

    def _read_known_format(self, document: Any, path: Path | None) -> FoundCases | None:
        if self._records.chosen:
            return None
        if is_promptfoo(document):
            return PromptfooReader(document, path and path.parent, self._load_data).read()
        return adk.read_eval_set(document) if adk.is_eval_set(document) else None

    def _read_data(self, text: str, path: Path | None, suffix: str) -> FoundCases | None:
        """None unless the text is nothing but JSON, YAML or CSV."""
        is_json = suffix not in _YAML + _TABLES and bool(_STARTS_BRACKETED.match(text))
        is_yaml = not is_json and (suffix in _YAML or (suffix not in _TABLES and bool(YAML_START.match(text))))
        if is_json or is_yaml:
            try:
                parsed = parse_document(text, as_yaml=is_yaml)
            except ReadError:
                if _NOT_ONLY_JSON.search(text) if is_json else suffix not in _YAML:
                    return None
                raise
            places = [f"line {span.line}" for span in parsed.records]
            found = self._read_document(parsed.document, places, path)
        else:
            header = csv_header(text, self._records)
            is_csv = header and header.delimiter != "|" and (suffix not in _PROSE or header.line_index <= 0)
            if not (
                header and (suffix in _TABLES or (is_csv and any(map(self._records.names_prompt, header.headings))))
            ):
                return None
            found = self._read_records(csv_records(text, header), "a table", path)
        return self._as_suite(text, suffix, found) or found

    def _read_document(self, document: Any, places: list[str], path: Path | None) -> FoundCases:
        if found := self._read_known_format(document, path):
            return found
        if places and all(isinstance(item, dict) for item in document):
            records = self._records.records_among(list(map(Record, document, places)))
        else:
            records = self._records.records_in(document)
        return self._read_records(records, "a list of records", path)

    def _read_records(self, records: list[Record], kind: str, path: Path | None) -> FoundCases:
        if known := self._read_known_format([record.values for record in records], path):
            return known
        found = self._records.read(records, FoundCases(kind, "evaluation"))
        if found.cases and all(MODEL_WRITTEN in case.tags or not case.prompt for case in found.cases):
            return replace(found, kind=ANSWER, origin="model")
        return found

    def _load_data(self, path: Path) -> Any:
        """A document, or the rows of a table."""
        data = files.read_bytes(path)
        if files.may_be_workbook(data):
            return [record.values for sheet in read_sheets(data)[:1] for record in sheet_records(sheet, self._records)]
        text = files.sure_text(data)
        if path.suffix.lower() in _TABLES and (header := csv_header(text, self._records)):
            return [record.values for record in csv_records(text, header)]
        return parse_document(text, as_yaml=path.suffix.lower() in _YAML).document

    def _as_suite(self, text: str, suffix: str, found: FoundCases) -> FoundCases | None:
        """A file whose fields are a suite's own is held to a suite's rules, and keeps all that it says."""
        own = {field for field, path in found.mapping.items() if field_for(path) == field}
        is_nested = any(path.rpartition(".")[0] in found.mapping.values() for path in found.fields)
        if self._records.chosen or "prompt" not in own or own.isdisjoint(CONDITIONS) or is_nested:
            return None
        if "expected" in found.mapping.keys() - own:
            return None
        try:
            return FoundCases("a suite", "suite", suite_in(text, suffix))
        except ReadError as error:
            # Calls in place of names, or records deeper down, make it another tool's file after all.
            if "is not a field" in error.cause or "is given twice" in error.cause:
                raise
            return None

    def _read_prose(self, text: str, only_tool: str = "") -> FoundCases:
        files.check_no_conflict(text)
        text = without_thinking(text)
        records, is_only_tables, damaged_lines = unwrap(text, self._records)
        found = self._records.read(records, FoundCases(ANSWER, "model"))
        # An answer may repeat the form that was asked for.
        found.cases = [case for case in found.cases if not _PLACEHOLDER.fullmatch(case.prompt or case.id)]
        if not found.cases and ANSWER_LAYOUT in text:
            raise ReadError("it holds the request. Give only the assistant's answer to it.")
        if not found.cases:
            lists = ListReader(self._finder.is_tool, lambda prompt: comparable(prompt) in self._prompts, only_tool)
            listed = RecordReader(self._finder.is_tool).read(lists.read(text), FoundCases(ANSWER, "model"))
            # Any text may have a list. It is one of cases only if it says something about one.
            if said := [case for case in listed.cases if case.names_a_tool or case.queries]:
                found = FoundCases(ANSWER, "model", said)
                if count := len(listed.cases) - len(said):
                    found.notes.append(f"Skipped {plural(count, 'line')} of a list that names no tool.")
        elif is_only_tables and _DOCUMENT_START.match(text) and not _is_talk(text):
            found = replace(found, kind="Markdown tables", origin="evaluation")
        if damaged_lines:
            lines = joined(map(str, dict.fromkeys(damaged_lines)), most=5)
            found.notes.append(f"Skipped JSON that is cut off or damaged, at line {lines}.")
        return found


def _is_talk(text: str) -> bool:
    """Whether it opens or closes as an assistant does."""
    first, last = text.lstrip().partition("\n")[0], text.rstrip().rpartition("\n")[2]
    return bool(TALK.match(first) or (TALK.match(last) and re.search(r"\n\s*\n[^\n]*\Z", text.rstrip()[-2000:])))
