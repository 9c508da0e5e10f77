"""A patch for descriptions that live in code, and a list of what is left to copy. Code is only ever read."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from toolsift.catalogue.drafts import Draft
from toolsift.catalogue.edits import edit_for
from toolsift.errors import ReadError, ToolsiftError
from toolsift.io import files
from toolsift.io.json_text import pretty
from toolsift.shipping import diffs
from toolsift.shipping.changes import Splice, spliced
from toolsift.shipping.literals import Literal, python_literals, script_literals, written
from toolsift.text.wording import joined

_SUFFIXES = frozenset((".py", ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs"))
_NOT_SOURCE = frozenset(("node_modules", "__pycache__", "site-packages", "venv", "build", "dist", "out", "coverage"))
_BUILT = (".d.ts", ".min.js")


class Copy(NamedTuple):
    """An edit to make by hand."""

    tool: str
    field: str
    old: str
    new: str
    reason: str = ""


@dataclass(frozen=True)
class CodePatch:
    diff: str
    rest: list[Copy]
    # Every code file in the folder. The patch must not be written over one of them.
    files: tuple[Path, ...]


class _Found(NamedTuple):
    name: str
    code: str
    literal: Literal


def copies_of(drafts: Iterable[Draft]) -> list[Copy]:
    copies = []
    for draft in drafts:
        old, new, name = draft.original, draft.tool, draft.key.name
        if draft.changes_nothing:
            continue
        if old is None:
            copies.append(Copy(new.name, "new tool", "", pretty(new.definition)))
        elif draft.removed:
            copies.append(Copy(name, "removed tool", old.name, ""))
        else:
            pairs = [("name", old.name, new.name), ("description", old.description, new.description)]
            before = old.parameters
            pairs += [(f"parameter {key}", before[key], text) for key, text in new.parameters.items() if key in before]
            if edit_for(draft).input_schema is not None:
                pairs.append(("input schema", pretty(old.input_schema), pretty(new.input_schema)))
            copies += [Copy(name, *pair) for pair in pairs if pair[1] != pair[2]]
    return copies


def copy_list(copies: Iterable[Copy]) -> str:
    return "\n".join(
        f"{copy.tool}: {copy.field}{copy.reason and f' ({copy.reason})'}\n"
        f"Old:\n{copy.old or '(none)'}\nNew:\n{copy.new or '(none)'}\n"
        for copy in copies
    )


def patch_for(folder: Path, drafts: Iterable[Draft]) -> CodePatch:
    if not folder.is_dir():
        raise ToolsiftError(f"Cannot look for code in {folder}: it is not a folder.")
    copies = copies_of(drafts)
    wanted = Counter(copy.old for copy in copies if _is_text(copy) and copy.old)
    code_files = tuple(_code_files(folder))
    found = _search(folder, code_files, wanted) if wanted else {}
    splices: dict[tuple[str, str], list[Splice]] = defaultdict(list)
    rest = []
    for copy in copies:
        places = found.get(copy.old, [])
        if not (reason := _obstacle(copy, places, wanted[copy.old])):
            name, code, literal = places[0]
            if (new := written(code, literal, copy.new)) is not None:
                splices[name, code].append(Splice(literal.start, literal.end, new))
                continue
        rest.append(copy._replace(reason=reason or "a docstring would lose some of its white space"))
    patches = (diffs.unified(name, code, spliced(code, own)) for (name, code), own in sorted(splices.items()))
    return CodePatch("".join(patches), rest, code_files)


def _is_text(copy: Copy) -> bool:
    return copy.field == "description" or copy.field.startswith("parameter ")


def _obstacle(copy: Copy, places: list[_Found], edits: int) -> str:
    if not _is_text(copy):
        return "only descriptions are patched"
    if not copy.old:
        return "there is no old text to look for"
    if not places:
        return "the old text is not a whole string in the code"
    if len(places) > 1:
        return f"the old text is found {len(places)} times, in {joined(dict.fromkeys(each.name for each in places))}"
    return "several edits have this old text, and the code has it once" if edits > 1 else ""


def _search(folder: Path, code_files: Iterable[Path], wanted: Counter[str]) -> dict[str, list[_Found]]:
    found = defaultdict(list)
    for path in code_files:
        try:
            code = files.read_bytes(path).decode()
        except (OSError, ReadError, UnicodeDecodeError):
            continue
        mark = int(code.startswith("\ufeff"))
        for literal in (python_literals if path.suffix == ".py" else script_literals)(code[mark:], wanted):
            moved = literal._replace(start=literal.start + mark, end=literal.end + mark)
            found[literal.value].append(_Found(path.relative_to(folder).as_posix(), code, moved))
    return found


def _code_files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(
            name
            for name in folders
            if not (name.startswith(".") or name in _NOT_SOURCE or files.exists(Path(parent, name, "pyvenv.cfg")))
        )
        for path in (Path(parent, name) for name in sorted(names) if not name.endswith(_BUILT)):
            if path.suffix in _SUFFIXES and path.is_file() and not path.is_symlink():
                yield path
