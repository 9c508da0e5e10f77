"""A patch for descriptions and hints that are literals in Python, TypeScript or JavaScript. Code is never run."""

import ast
import inspect
import logging
import os
import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from toolsift.catalogue.drafts import Draft
from toolsift.catalogue.edits import edit_for
from toolsift.catalogue.readers.syntax.parsed import join_surrogates
from toolsift.catalogue.snapshot import with_meta
from toolsift.catalogue.tool import SEARCH_HINT_KEY
from toolsift.errors import ReadError, ToolsiftError
from toolsift.io import files
from toolsift.io.json_text import pretty
from toolsift.shipping.splices import Splice, WriteError, exact_diff, indent_at, newline_of, spliced
from toolsift.text.wording import joined

log = logging.getLogger(__name__)

_CODE_SUFFIXES = frozenset((".py", ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"))
_GENERATED_SUFFIXES = (".d.ts", ".min.js")
_SKIPPED_FOLDERS = frozenset(
    ("node_modules", "__pycache__", "site-packages", "venv", "build", "dist", "out", "coverage")
)

_HINT = "search hint"

_PYTHON_QUOTE = re.compile("\"\"\"|'''|\"|'")
_JS_STRING = r""""(?:[^"\\\r\n]++|\\\r\n|\\.)*+"|'(?:[^'\\\r\n]++|\\\r\n|\\.)*+'|`(?:[^`\\]++|\\.)*+`"""
_JS_REGEX = r"(?<=[(,=:!&|?])\s*+/(?![/*])(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*+\])++/"
# A comment or a regular expression, either of which may hold quotation marks, or in the group strings joined by +.
_JS_TOKEN = re.compile(
    rf"//[^\n]*+|/\*.*?\*/|{_JS_REGEX}|((?:{_JS_STRING})(?:\s*+\+\s*+(?:{_JS_STRING}))*+)", re.DOTALL
)
_JS_ONE_STRING = re.compile(_JS_STRING, re.DOTALL)
_JS_ESCAPE = re.compile(
    r"\\(?:u\{0*(10[\da-fA-F]{4}|[\da-fA-F]{1,5})\}|u([\da-fA-F]{4})|x([\da-fA-F]{2})|(.))", re.DOTALL
)
_JS_UNESCAPED = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f", "v": "\v", "0": "\0", "\n": ""}
_ESCAPES = {"\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}


class ManualEdit(NamedTuple):
    """One field of a draft, for the author to change by hand. `reason` says why a patch could not."""

    tool: str
    field: str
    old: str
    new: str
    reason: str = ""

    @property
    def is_patchable(self) -> bool:
        return self.field in ("description", _HINT) or self.field.startswith("parameter ")


@dataclass(frozen=True)
class CodePatch:
    """A unified diff of a folder of code, and the rest of the edits, which it could not make. `patch_for` makes it."""

    diff: str
    rest: list[ManualEdit]
    # Every code file in the folder. The patch must not be written over one of them.
    files: tuple[Path, ...]


class _CodeFile(NamedTuple):
    # Its path within the folder.
    name: str
    code: str


class _StringLiteral(NamedTuple):
    start: int
    end: int
    value: str
    quote: str
    is_python: bool
    # True of a docstring whose value is its text without the indentation.
    is_dedented: bool = False


class _Occurrence(NamedTuple):
    file: _CodeFile
    literal: _StringLiteral


def manual_edits(drafts: Iterable[Draft]) -> list[ManualEdit]:
    """Each field that the drafts change."""
    return [edit for draft in drafts if not draft.changes_nothing for edit in _field_edits(draft)]


def _field_edits(draft: Draft) -> list[ManualEdit]:
    old, new = draft.original, draft.tool
    if old is None:
        return [ManualEdit(new.name, "new tool", "", pretty(with_meta(new.definition, new)))]
    name = draft.key.name
    if draft.removed:
        return [ManualEdit(name, "removed tool", old.name, "")]
    edits = [
        ManualEdit(name, "name", old.name, new.name),
        ManualEdit(name, "description", old.description, new.description),
        ManualEdit(name, _HINT, old.search_hint, new.search_hint),
    ]
    old_parameters = old.parameters
    for parameter, text in new.parameters.items():
        if parameter in old_parameters:
            edits.append(ManualEdit(name, f"parameter {parameter}", old_parameters[parameter], text))
    if edit_for(draft).input_schema is not None:
        edits.append(ManualEdit(name, "input schema", pretty(old.input_schema), pretty(new.input_schema)))
    return [edit for edit in edits if edit.old != edit.new]


def manual_edits_text(edits: Iterable[ManualEdit]) -> str:
    """The edits as text to show or copy."""
    paragraphs = []
    for edit in edits:
        reason = f" ({edit.reason})" if edit.reason else ""
        field = f'{_HINT}, _meta["{SEARCH_HINT_KEY}"]' if edit.field == _HINT else edit.field
        paragraphs.append(f"{edit.tool}: {field}{reason}\nOld:\n{edit.old or '(none)'}\nNew:\n{edit.new or '(none)'}\n")
    return "\n".join(paragraphs)


def patch_for(folder: Path, drafts: Iterable[Draft]) -> CodePatch:
    """A description or a hint is patched only if its old text is exactly one string literal in the folder."""
    if not folder.is_dir():
        raise ToolsiftError(f"Cannot look for code in {folder}: it is not a folder.")
    edits = manual_edits(drafts)
    old_texts = Counter(edit.old for edit in edits if edit.is_patchable and edit.old)
    paths = tuple(_code_paths(folder))
    occurrences = _find_literals(folder, paths, old_texts) if old_texts else {}
    splices: dict[_CodeFile, list[Splice]] = defaultdict(list)
    rest = []
    for edit in edits:
        try:
            file, literal = _only_occurrence(edit, occurrences.get(edit.old, []), old_texts[edit.old])
            new_literal = _written_literal(file.code, literal, edit.new)
        except WriteError as error:
            rest.append(edit._replace(reason=str(error)))
        else:
            splices[file].append(Splice(literal.start, literal.end, new_literal))
    log.debug("Patched %d of %d edits, among %d code files", len(edits) - len(rest), len(edits), len(paths))
    diffs = (exact_diff(file.name, file.code, spliced(file.code, splices[file])) for file in sorted(splices))
    return CodePatch("".join(diffs), rest, paths)


def _only_occurrence(edit: ManualEdit, occurrences: list[_Occurrence], edits_of_this_text: int) -> _Occurrence:
    if not edit.is_patchable:
        raise WriteError("only descriptions and search hints are patched")
    if edit.field == _HINT and not edit.old:
        raise WriteError(f"the tool has no hint yet, so add {SEARCH_HINT_KEY} to its _meta")
    if not edit.old:
        raise WriteError("there is no old text to look for")
    if not occurrences:
        raise WriteError("the old text is not a whole string in the code")
    if len(occurrences) > 1:
        names = dict.fromkeys(occurrence.file.name for occurrence in occurrences)
        raise WriteError(f"the old text is found {len(occurrences)} times, in {joined(names)}")
    if edits_of_this_text > 1:
        raise WriteError("several edits have this old text, and the code has it once")
    return occurrences[0]


# Finding literals.


def _code_paths(folder: Path) -> Iterator[Path]:
    for parent, subfolders, names in os.walk(folder):
        subfolders[:] = sorted(name for name in subfolders if not _is_skipped(Path(parent, name)))
        for name in sorted(names):
            path = Path(parent, name)
            is_code = path.suffix in _CODE_SUFFIXES and not name.endswith(_GENERATED_SUFFIXES)
            if is_code and path.is_file() and not path.is_symlink():
                yield path


def _is_skipped(folder: Path) -> bool:
    return folder.name.startswith(".") or folder.name in _SKIPPED_FOLDERS or files.exists(folder / "pyvenv.cfg")


def _find_literals(folder: Path, paths: Iterable[Path], wanted: Container[str]) -> dict[str, list[_Occurrence]]:
    occurrences = defaultdict(list)
    for path in paths:
        try:
            code = files.read_bytes(path).decode()
        except (OSError, ReadError, UnicodeDecodeError) as error:
            log.debug("Skipped a code file: %s", type(error).__name__)
            continue
        file = _CodeFile(path.relative_to(folder).as_posix(), code)
        without_mark = code.removeprefix("\ufeff")
        shift = len(code) - len(without_mark)
        literals_in = _python_literals if path.suffix == ".py" else _javascript_literals
        for literal in literals_in(without_mark, wanted):
            shifted = literal._replace(start=literal.start + shift, end=literal.end + shift)
            occurrences[literal.value].append(_Occurrence(file, shifted))
    return occurrences


def _python_literals(code: str, wanted: Container[str]) -> Iterator[_StringLiteral]:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return
    lines = re.findall(r"[^\r\n]*(?:\r\n?|\n|\Z)", code)
    line_starts = [0, *accumulate(map(len, lines))]

    def offset(line: int, byte_column: int) -> int:
        return line_starts[line - 1] + len(lines[line - 1].encode()[:byte_column].decode())

    nodes = list(ast.walk(tree))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    in_f_strings = {part for node in nodes if isinstance(node, ast.JoinedStr) for part in ast.walk(node)}
    for node in nodes:
        if not (isinstance(node, ast.Constant) and isinstance(node.value, str)) or node in in_f_strings:
            continue
        is_dedented = node in docstrings and _dedented(node.value) in wanted
        value = _dedented(node.value) if is_dedented else node.value
        if value not in wanted:
            continue
        start = offset(node.lineno, node.col_offset)
        end = offset(node.end_lineno or 0, node.end_col_offset or 0)
        if quote := _PYTHON_QUOTE.search(code, start):
            yield _StringLiteral(start, end, value, quote[0], is_python=True, is_dedented=is_dedented)


def _dedented(docstring: str) -> str:
    return inspect.cleandoc(docstring).strip()


def _javascript_literals(code: str, wanted: Container[str]) -> Iterator[_StringLiteral]:
    for match in _JS_TOKEN.finditer(code):
        strings = _JS_ONE_STRING.findall(match[1] or "")
        if not strings or any(map(_has_placeholder, strings)):
            continue
        value = join_surrogates("".join(map(_javascript_value, strings)))
        if value not in wanted:
            continue
        start, end = match.span()
        before = code[max(start - 200, 0) : start]
        after = code[end : end + 200]
        quote = strings[0][0]
        # A tag reads the template its own way, and a + makes it only part of a text.
        is_tagged = quote == "`" and before[-1:].isalnum()
        is_part = before.rstrip().endswith("+") or after.lstrip().startswith("+")
        if not (is_tagged or is_part):
            yield _StringLiteral(start, end, value, quote, is_python=False)


def _has_placeholder(string: str) -> bool:
    return string.startswith("`") and "${" in re.sub(r"\\.", "", string)


def _javascript_value(string: str) -> str:
    def unescaped(escape: re.Match[str]) -> str:
        code = escape[1] or escape[2] or escape[3]
        return chr(int(code, 16)) if code else _JS_UNESCAPED.get(escape[4], escape[4])

    return _JS_ESCAPE.sub(unescaped, string[1:-1].replace("\r\n", "\n"))


# Writing literals.


def _written_literal(code: str, literal: _StringLiteral, text: str) -> str:
    """The literal with a new value, in its own quotation marks."""
    if literal.is_dedented:
        text = _indented_docstring(code, literal, text)
    quote = literal.quote
    is_triple = len(quote) == 3
    unescaped = "\n\t" if is_triple or quote == "`" else ""
    body = "".join(each if each in unescaped else _escaped(each, literal.is_python) for each in text)
    if is_triple:
        # Only a mark that could join others to close the literal.
        body = re.sub(rf"{quote[0]}(?={quote[0]}|\Z)", lambda match: f"\\{match[0]}", body)
    else:
        body = body.replace(quote, f"\\{quote}")
    if quote == "`":
        body = body.replace("${", "\\${")
    return quote + body.replace("\n", newline_of(code)) + quote


def _indented_docstring(code: str, literal: _StringLiteral, text: str) -> str:
    """The text, laid out as the old docstring is."""
    old = code[literal.start : literal.end]
    indent = indent_at(code, literal.start)
    first, *others = text.split("\n")
    _, _, after_opening = old.partition(literal.quote)
    # On a line of its own, the first line sets the margin for the others.
    others_are_indented = bool(others) and all(line.startswith(" ") for line in others if line)
    if after_opening.startswith(("\r", "\n")) or others_are_indented:
        first = f"\n{indent}{first}"
    lines = [first, *(indent + line if line else "" for line in others)]
    _, line_break, last_line = old.rpartition("\n")
    closes_on_own_line = line_break and not last_line.removesuffix(literal.quote).strip()
    if closes_on_own_line:
        lines.append(indent)
    docstring = "\n".join(lines)
    if _dedented(docstring) != text:
        raise WriteError("a docstring would lose some of its white space")
    return docstring


def _escaped(character: str, is_python: bool) -> str:
    if character in _ESCAPES or character.isprintable():
        return _ESCAPES.get(character, character)
    code = ord(character)
    if code < 0x10000:
        return f"\\u{code:04x}"
    return f"\\U{code:08x}" if is_python else f"\\u{{{code:x}}}"
