"""Finds the places where code registers a tool of a given name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from tree_sitter import Node

from toolsift.code.descriptions import NAME_KEY
from toolsift.code.evaluation import Evaluator
from toolsift.code.file import Code, CodeFile, folded
from toolsift.code.names import Names, declared_by, declared_name, enclosing
from toolsift.code.quoting import HOLE
from toolsift.code.syntax import (
    Call,
    Choice,
    Collection,
    Concatenation,
    Declaration,
    Entry,
    Reference,
    Shape,
    String,
    ancestors,
    name_of,
    text_of,
)

_ABOUT_TOOLS = re.compile(r"(?i)tool|kernel_?function|ai_?function")
_ABOUT_OTHERS = re.compile(r"(?i)(?:prompt|resource)(?:_?template|attribute)?\b")
_SCHEMA_KEY = re.compile(r"(?:input|args|json)?schema|parameters|params|inputs?")
_REGISTERS = re.compile(r"(?i)mcp|tool|register|expose")
# A name and its description may be two of a short tuple's items, but not of a long list's.
_LONGEST_TUPLE = 6
_MOST_CONSTANTS = 3


@dataclass(frozen=True)
class ToolRegistration:
    """Code that ties a name to what may be a tool's definition."""

    # Where the name stands.
    name: Code
    # The calls, objects and declarations that make up the definition, the innermost first.
    roots: tuple[Code, ...]
    # Whether it speaks of a tool or has a schema, and so is more than a mention of the name.
    is_marked: bool
    # For a function or a class that has the name, and that nothing is seen to register.
    is_unregistered: bool = False


class RegistrationFinder:
    """From each string or declaration that has the name, it goes outward to the definition that the name is part of."""

    def __init__(self, names: Names, evaluator: Evaluator) -> None:
        self._names = names
        self._evaluator = evaluator

    def in_file(self, file: CodeFile, name: str, word: str, *, follows_far: bool) -> Iterator[ToolRegistration]:
        """`word` is the name's last, and `follows_far` takes a constant's uses in other files too."""
        for occurrence in file.occurrences(word):
            if file.language.is_test(occurrence.node):
                continue
            if string := _string_around(occurrence):
                if self._is_name(string, name):
                    yield from self._around(string, string, follows_far, _MOST_CONSTANTS)
            elif declaration := declared_by(occurrence):
                yield from self._of_declaration(declaration, name, follows_far)
            elif folded(text_of(occurrence.node)) == folded(name):
                yield from _of_key(occurrence)

    def _is_name(self, string: Code, name: str) -> bool:
        shape = string.shape
        if not isinstance(shape, String) or shape.end - shape.start > len(name.encode(errors="replace")) + 60:
            return False
        value = self._evaluator.literal(string, shape).value
        return " " not in value.replace(name, "") and folded(value.rpartition(HOLE)[2]) == folded(name)

    def _around(self, name: Code, site: Code, follows_far: bool, constants_left: int) -> Iterator[ToolRegistration]:
        """`site` is an expression that comes to the name."""
        holder, entry = _holder(site)
        constant: tuple[Code, str] | None = None
        match holder.shape if holder else None:
            case _ if holder is None:
                yield from self._of_getter(name, site)
            case Choice() | Concatenation() | Reference():
                yield from self._around(name, holder, follows_far, constants_left)
            case Declaration(kind="function"):
                yield from self._of_getter(name, site)
            case Declaration():
                constant = holder, declared_name(holder)
                yield from _of_member(name, holder)
            case Call() if entry is None:
                yield from self._around(name, holder, follows_far, constants_left)
            case _ if entry and entry.key == site.node:
                yield from _registration(name, [site.at(entry.value)], holder)
            case _ if entry and entry.key and not NAME_KEY.fullmatch(folded(name_of(entry.key))):
                constant = site, name_of(entry.key)
            case Collection(entries) if entry:
                if entry.key or (len(entries) <= _LONGEST_TUPLE and entry in entries[:2]):
                    yield from _registration(name, _definition_around(holder))
            case Call(called, entries):
                yield from _registration(name, _definition_around(holder))
                if len(entries) == 1 and not _ABOUT_TOOLS.search(called):
                    # It may only convert the name, as `String::from` does.
                    yield from self._around(name, holder, follows_far, constants_left)
        if constant and constants_left:
            for use in self._uses(*constant, follows_far):
                yield from self._around(use, use, follows_far, constants_left - 1)

    def _uses(self, target: Code, name: str, follows_far: bool) -> Iterator[Code]:
        yield from self._names.uses(target, name, in_other_files=False)
        if follows_far:
            yield from self._names.uses(target, name, in_other_files=True)

    def _of_getter(self, name: Code, site: Code) -> Iterator[ToolRegistration]:
        function = enclosing(site, "function")
        if function and isinstance(shape := function.shape, Declaration) and shape.value:
            returned = site.file.language.results(shape.value)
            if NAME_KEY.fullmatch(folded(declared_name(function))) and site.node in returned:
                yield from _of_member(name, function)

    def _of_declaration(self, code: Code, name: str, follows_far: bool) -> Iterator[ToolRegistration]:
        """A function, a class or a constant that gives the tool its own name."""
        declaration = code.shape
        has_the_name = folded(declared_name(code)) in (folded(name) + ending for ending in ("", "async", "tool"))
        if not (has_the_name and isinstance(declaration, Declaration)):
            return
        own_name = code.at(declaration.name or code.node)
        if declaration.kind == "value":
            if declaration.value and _ABOUT_TOOLS.search(_called(code.at(declaration.value))):
                yield from _registration(own_name, [code.at(declaration.value)])
            return
        annotations = [code.at(each) for each in declaration.annotations]
        if any(self._gives_other_name(each, name) for each in annotations):
            return
        registrations = [each for each in _registration(own_name, [code]) if each.is_marked]
        if not registrations:
            for use in self._uses(code, declared_name(code), follows_far):
                holder, entry = _holder(use)
                if holder and entry and not self._gives_other_name(holder, name):
                    around = [] if isinstance(holder.shape, Collection) else _definition_around(holder)
                    found = _registration(own_name, [*around, code], *_lists_and_calls_around(holder))
                    registrations += (each for each in found if each.is_marked or not around)
        called = [_called(each) for each in annotations]
        if not registrations and not any(map(_ABOUT_OTHERS.search, called)):
            is_decorated = any(map(self._may_register, annotations))
            registrations = [ToolRegistration(own_name, (code,), is_marked=False, is_unregistered=not is_decorated)]
        yield from registrations

    def _may_register(self, decorator: Code) -> bool:
        """By its name, or by what its own code does. Another framework's, such as a command line's, does not."""
        parts = list(_chain(decorator))
        own = [
            each for part in parts if isinstance(call := part.shape, Call) for each in self._names.callees(part, call)
        ]
        own += (each for each in self._names.values(decorator) if isinstance(each.shape, Declaration))
        return bool(_REGISTERS.search(_called(decorator))) or any(
            _ABOUT_TOOLS.search(text_of(each.node)) for each in own
        )

    def _gives_other_name(self, code: Code, name: str) -> bool:
        for call in _chain(code):
            shape = call.shape
            if not (isinstance(shape, Call) and _ABOUT_TOOLS.search(shape.name)):
                continue
            for at, entry in enumerate(shape.entries):
                is_name = NAME_KEY.fullmatch(folded(name_of(entry.key))) if entry.key else at == 0
                given = self._evaluator.constant(call.at(entry.value)) if is_name else None
                if given and " " not in given and not folded(given).endswith(folded(name)):
                    return True
        return False


def _string_around(code: Code) -> Code | None:
    nodes = (code.node, *islice(ancestors(code.node), 1))
    return next((each for each in map(code.at, nodes) if isinstance(each.shape, String)), None)


def _holder(code: Code) -> tuple[Code | None, Entry | None]:
    """The nearest node whose shape has this one as a part, and the entry that it is, if it is one."""
    node = code.node
    for ancestor in islice(ancestors(node), 5):
        # In Rust's macros, a call's name stands before its arguments, and not above them.
        beside = [ancestor.prev_named_sibling] if ancestor.type == "token_tree" else []
        for each in filter(None, (*beside, ancestor.parent if beside else None, ancestor)):
            shape = code.file.shape(each)
            if isinstance(shape, Call | Collection):
                for entry in shape.entries:
                    if node in (entry.value, entry.key):
                        return code.at(each), entry
            if node in _parts(shape) and not _is_callee_of_parent(code.at(each)):
                return code.at(each), None
    return None, None


def _is_callee_of_parent(code: Code) -> bool:
    parent = code.node.parent
    return parent is not None and isinstance(call := code.file.shape(parent), Call) and code.node in call.callees


def _parts(shape: Shape) -> Sequence[Node | None]:
    match shape:
        case Choice(parts) | Concatenation(parts):
            return parts
        case Call(receiver=part) | Reference("value", part):
            return [part]
        case Declaration(annotations=annotations, value=value):
            return [*annotations, value]
    return ()


def _definition_around(code: Code) -> list[Code]:
    """A call or an object, the chain that it is part of, the calls that it is passed to, and what they annotate."""
    roots = [code]
    if isinstance(shape := code.shape, Call) and shape.name in ("", "super", "__init__") and not shape.callees[1:]:
        is_to_base = re.match(r"super\b|: *base\b", text_of(code.node))
        roots += filter(None, [enclosing(code, "type") if is_to_base else None])
    while True:
        if annotated := code.file.language.annotated_by(code.node):
            return [*roots, code.at(annotated)]
        holder, entry = _holder(code)
        shape = holder.shape if holder else None
        if holder and isinstance(shape, Declaration) and code.node in shape.annotations:
            return [*roots, holder]
        is_passed = isinstance(shape, Call) and (entry is None or _is_only_one_passed(code, entry, shape))
        if not holder or not (is_passed or isinstance(shape, Choice)):
            return roots
        roots.append(holder)
        code = holder


def _is_only_one_passed(code: Code, entry: Entry, call: Call) -> bool:
    """As opposed to one of a list of tools."""
    if entry.key and folded(name_of(entry.key)) != "tool":
        return False
    alike = [
        each
        for each in call.entries
        if _called(code.at(each.value)) == _called(code) and each.value.type == code.node.type
    ]
    return len(alike) == 1


def _lists_and_calls_around(code: Code) -> Iterator[Code]:
    holder: Code | None = code
    for _ in range(3):
        if holder:
            yield holder
            holder, _ = _holder(holder)


def _of_key(name: Code) -> Iterator[ToolRegistration]:
    """An entry of an object that has the tools by name."""
    holder, entry = _holder(name)
    if holder and entry and entry.key == name.node and isinstance(name.at(entry.value).shape, Call | Collection):
        yield from _registration(name, [name.at(entry.value)])


def _of_member(name: Code, member: Code) -> Iterator[ToolRegistration]:
    """A class or an object that has the name as a field or from a method."""
    if not NAME_KEY.fullmatch(folded(declared_name(member))):
        return
    shape = member.shape
    is_local = enclosing(member, "function") and not (isinstance(shape, Declaration) and shape.is_attribute)
    if not is_local and (own_type := enclosing(member, "type")):
        yield from _registration(name, [own_type])


def _chain(code: Code) -> Iterator[Code]:
    """`a.b().c()` from its last call to its first."""
    yield code
    match code.shape:
        case Choice([part]) | Call(receiver=Node() as part):
            yield from _chain(code.at(part))


def _called(code: Code) -> str:
    """The names in a chain of calls."""
    return " ".join(shape.name for each in _chain(code) if isinstance(shape := each.shape, Call | Reference))


def _registration(name: Code, roots: Sequence[Code], *context: Code) -> Iterator[ToolRegistration]:
    words, keys = [], []
    for code in (*roots, *context):
        shape = code.shape
        if isinstance(shape, Declaration):
            words += [_called(code.at(each)).partition(" ")[0] for each in shape.annotations]
            if shape.kind == "type" or code in context:
                words += [declared_name(code), *map(text_of, shape.types)]
        elif isinstance(shape, Call):
            words.append(shape.name or _called(code))
        if isinstance(shape, Call | Collection) and code not in context:
            keys += [folded(name_of(entry.key)) for entry in shape.entries]
    is_about_tools = any(map(_ABOUT_TOOLS.search, words))
    if is_about_tools or not any(map(_ABOUT_OTHERS.search, words)):
        yield ToolRegistration(name, tuple(roots), is_about_tools or any(map(_SCHEMA_KEY.fullmatch, keys)))
