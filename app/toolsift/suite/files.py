"""Reads and writes suites as JSON Lines, YAML and CSV."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from toolsift.catalogue.readers.syntax.detection import parse_text
from toolsift.catalogue.readers.syntax.parsed import Parsed
from toolsift.catalogue.readers.syntax.yaml import parse_yaml
from toolsift.errors import ReadError, ToolsiftError
from toolsift.io.files import read_text, reading
from toolsift.io.guard import WriteGuard
from toolsift.io.json_text import compact, unfenced
from toolsift.suite.case import Case
from toolsift.suite.csv_format import find_header, headless_records, table_records, table_text
from toolsift.suite.fields import case_from, field_for, record_of, with_distinct_ids

_JSON = re.compile(r"""(?:\s*+(?://|#).*+)*+\s*+(?:\[\s*+)?(?:\{\s*+["'}/]|(?<=[\[\s])\]\s*+\Z)|\s*+\[\s*+"|\s*+```""")
_YAML = re.compile(r"""^[ \t\xa0-]*+(?:\{.*)?["']?(?:prompt|cases)["']? *+:(?:\s|\Z)""", re.MULTILINE | re.IGNORECASE)
_FENCE = re.compile(r"\A\s*+```.*+|^```\s*+\Z", re.MULTILINE)
_COMMENTS = re.compile(r"(?:\s*+(?:#.*+|---))*+\s*+")
_PLAIN_IN_YAML = re.compile(r"(?!(?:true|false|null|yes|no|on|off|y|n)\Z)[a-z][\w ./?!'()-]*+(?<! )", re.IGNORECASE)
_UNPRINTABLE_IN_YAML = re.compile("[\x7f-\xa0\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")


def load_suite(path: Path) -> list[Case]:
    with reading(path):
        return _cases(read_text(path), path.suffix.lower(), is_file=True)


def parse_suite(text: str) -> list[Case]:
    """For pastes, which may also be bare prompts, or rows of a prompt and its tools."""
    return _cases(text, "", is_file=False)


def suite_text(path: Path, cases: Iterable[Case]) -> str:
    """The text to write to `path`, in the format that its suffix names."""
    writers = {".jsonl": _json_lines, ".yaml": _yaml, ".yml": _yaml, ".csv": table_text}
    if path.suffix.lower() not in writers:
        raise ToolsiftError(f"Cannot write {path}: a suite's name must end in .jsonl, .yaml, .yml or .csv.")
    return writers[path.suffix.lower()](list(cases))


def save_suite(path: Path, cases: Iterable[Case]) -> None:
    WriteGuard().write(path, suite_text(path, cases))


def _cases(text: str, suffix: str, *, is_file: bool) -> list[Case]:
    text, cases = text.lstrip("\ufeff"), []
    for at, (line, record) in enumerate(_records(text, suffix, is_file=is_file)):
        try:
            cases.append(case_from(record, needs_expected=is_file))
        except ReadError as error:
            line = line or _line_of_item(text, at)
            raise ReadError(error.cause if line else f"case {at + 1}: {error.cause}", line) from error
    return with_distinct_ids(cases)


def _records(text: str, suffix: str, *, is_file: bool) -> Iterable[tuple[int | None, Any]]:
    if not text.strip() or (is_file and _COMMENTS.fullmatch(text)):
        return []
    bare = _FENCE.sub("", text) if text.lstrip().startswith("```") else text
    if suffix in (".yaml", ".yml"):
        return _items(parse_yaml(bare))
    if _JSON.match(bare) or suffix in (".jsonl", ".json", ".ndjson"):
        return _items(parse_text(unfenced(bare)))
    is_table = suffix in (".csv", ".tsv")
    if not is_table and _YAML.search(bare):
        return _items(parse_yaml(bare))
    if header := find_header(bare, lenient=is_file):
        return table_records(bare, header, needs_expected=is_file)
    if is_file:
        raise ReadError("expected cases as JSON Lines, YAML, or a table with prompt and expected columns.")
    return headless_records(bare)


def _items(parsed: Parsed) -> list[tuple[int | None, Any]]:
    # A catalogue can do without a bad line. A suite that did would pass on less than it says.
    for note in parsed.notes:
        raise ReadError(f"{note.predicate.removeprefix('was skipped: ')}.", note.line)
    items: list[tuple[int | None, Any]] = []
    lines = [span.line for span in parsed.records]
    for line, value in zip(lines, parsed.document, strict=True) if lines else [(None, parsed.document)]:
        inner = value
        if isinstance(value, dict) and "cases" in value and "prompt" not in map(field_for, value):
            inner = value["cases"] or []
        items += [(line, item) for item in (inner if isinstance(inner, list) else [inner]) if item is not None]
    return items


def _line_of_item(text: str, at: int) -> int | None:
    """Only a mistake pays for this second reading. JSON is near enough to YAML to share it."""
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        node = YAML(typ="safe", pure=True).compose(text)
    except (YAMLError, AssertionError, OverflowError, RecursionError, TypeError, ValueError):  # As in parse_yaml.
        return None
    if node is not None and node.id == "mapping":
        node = next((value for key, value in node.value if key.value == "cases"), node)
    if node is None:
        return None
    items = [item for item in node.value if not item.tag.endswith(":null")] if node.id == "sequence" else [node]
    return int(items[at].start_mark.line) + 1 if at < len(items) else None


def _json_lines(cases: Sequence[Case]) -> str:
    return "".join(f"{compact(record_of(case))}\n" for case in cases)


def _yaml(cases: Sequence[Case]) -> str:
    blocks = ("\n  ".join(f"{key}: {_flow(value)}" for key, value in record_of(case).items()) for case in cases)
    return "".join(f"- {block}\n" for block in blocks) or "[]\n"


def _flow(value: Any, *, nested: bool = False) -> str:
    """A field to a line, which reads well in a diff."""
    if isinstance(value, tuple):
        return f"[{', '.join(_flow(item, nested=True) for item in value)}]"
    if isinstance(value, str) and _PLAIN_IN_YAML.fullmatch(value) and not (nested and "?" in value):
        return value
    return _UNPRINTABLE_IN_YAML.sub(lambda match: f"\\u{ord(match[0]):04x}", compact(value))
