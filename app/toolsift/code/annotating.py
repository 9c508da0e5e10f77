"""Gives a Python parameter its first description, as `Annotated[T, Field(description=…)]`, with the imports."""

import re
import sys
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from tree_sitter import Node

from toolsift.code.additions import empty_text, has_python_sdk
from toolsift.code.codebase import Codebase
from toolsift.code.file import Code, CodeFile
from toolsift.code.syntax import Insertion, ancestors, children, field, fields, text_of, usual_quoting
from toolsift.code.text import Text

_ANNOTATED = re.compile(r"(?:\w+\.)?Annotated\[")
# The modules that each name may come from. It is imported from the first.
_MODULES = {"Annotated": ("typing", "typing_extensions"), "Field": ("pydantic", "pydantic.fields")}


class NewCode(NamedTuple):
    """Code to insert at an offset. Two edits that need the same share it."""

    file: CodeFile
    at: int
    text: str


def room_in_annotation(parameter: Code, codebase: Codebase) -> tuple[Text, list[NewCode]] | None:
    """An empty text, and the other code that it needs. None unless pydantic is known to read the annotation."""
    file, node = parameter.file, parameter.node
    annotation = field(node, "type") if file.name.endswith(".py") else None
    if annotation is None or not (has_python_sdk(codebase) if "parameter" in node.type else _is_in_model(node)):
        return None
    outer = children(annotation)[0]
    if outer.type in ("generic_type", "subscript") and _ANNOTATED.match(text_of(outer)):
        last = children(children(outer)[-1] if outer.type == "generic_type" else outer)[-1]
        at, closing, names, new_code = last.end_byte, ")", ["Field"], []
    else:
        at, closing, names = annotation.end_byte, ")]", ["Annotated", "Field"]
        new_code = [NewCode(file, annotation.start_byte, "Annotated[")]
    imports = _leading_imports(file.tree.root_node)
    for name in names:
        if not _is_imported(name, imports):
            if not imports or _has_name(file, name):
                return None
            new_code.append(NewCode(file, *_import_of(name, imports, file)))
    return empty_text(parameter, Insertion(at, ", Field(description=", usual_quoting(node), closing)), new_code


def _is_in_model(node: Node) -> bool:
    owner = next((each for each in ancestors(node) if each.type.endswith("_definition")), None)
    return any(text_of(base).endswith("BaseModel") for base in children(field(owner, "superclasses")))


def _has_name(file: CodeFile, name: str) -> bool:
    """Then it means something else there, or may not be imported when the program runs."""
    return any(each.node.type == "identifier" and text_of(each.node) == name for each in file.occurrences(name))


def _leading_imports(module: Node) -> list[Node]:
    """Those at the margin that come before any function or class, less `from __future__`."""
    imports = []
    for statement in children(module):
        if statement.type.endswith("_definition"):
            break
        if statement.type in ("import_statement", "import_from_statement"):
            imports.append(statement)
    return imports


def _module_of(statement: Node) -> str:
    return text_of(field(statement, "module_name") or field(statement, "name"))


def _from_imports(name: str, imports: Sequence[Node]) -> list[Node]:
    """Those from a module that has the name."""
    return [each for each in imports if text_of(field(each, "module_name")) in _MODULES[name] and fields(each, "name")]


def _is_imported(name: str, imports: Sequence[Node]) -> bool:
    return any(name in map(text_of, fields(each, "name")) for each in _from_imports(name, imports))


def _import_of(name: str, imports: Sequence[Node], file: CodeFile) -> tuple[int, str]:
    """Where isort would put it, if the file's imports are sorted."""
    module = _MODULES[name][0]
    if statement := next((each for each in _from_imports(name, imports) if _module_of(each) == module), None):
        return _added_to(statement, name, file)
    line, newline = f"from {module} import {name}", file.newline
    group = _group_for(module, imports)
    if not group:
        standard = _group_for("typing", imports)
        if standard:
            return _end_of_line(standard[-1], file), newline * 2 + line
        return imports[0].start_byte, line + newline * 2
    earlier = [each for each in group if each.type == "import_statement" or _module_of(each) < module]
    return (_end_of_line(earlier[-1], file), newline + line) if earlier else (group[0].start_byte, line + newline)


def _group_for(module: str, imports: Sequence[Node]) -> list[Node]:
    """The first imports from the standard library, or the first from outside it, as far as an empty line."""

    def is_standard(name: str) -> bool:
        return re.split(r"[. ]", name)[0] in sys.stdlib_module_names

    absolute = (each for each in imports if not _module_of(each).startswith("."))
    alike = [each for each in absolute if is_standard(_module_of(each)) == is_standard(module)]
    gaps = (at for at, (one, other) in enumerate(pairwise(alike), 1) if other.start_point[0] > one.end_point[0] + 1)
    return alike[: next(gaps, None)]


def _added_to(statement: Node, name: str, file: CodeFile) -> tuple[int, str]:
    names = fields(statement, "name")
    is_one_a_line = not file.before_on_line(names[0].start_byte).strip()
    gap = file.newline + file.indent_at(names[0].start_byte) if is_one_a_line else " "
    later = next((each for each in names if not text_of(each).isupper() and text_of(each) > name), None)
    return (later.start_byte, f"{name},{gap}") if later else (names[-1].end_byte, f",{gap}{name}")


def _end_of_line(statement: Node, file: CodeFile) -> int:
    """After any comment."""
    return statement.end_byte + len(re.split(rb"[\r\n]", file.data[statement.end_byte :], maxsplit=1)[0])
