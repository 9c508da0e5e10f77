"""Follows a name to what it stands for, and finds the uses of a constant, within a file and across files."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import PurePosixPath

from tree_sitter import Node

from toolsift.code.codebase import Codebase
from toolsift.code.file import Code, CodeFile, folded
from toolsift.code.syntax import Call, Choice, Collection, Declaration, Import, Reference, ancestors, name_of, text_of

MOST_HOPS = 8
# A name that more files than this declare, or use, is followed only where something else points to the file.
_MOST_FILES = 24
_SELF = frozenset({"self", "this", "cls", "Self"})
_IMPORT_OR_EXPORT = re.compile(r"import|use_declaration|export_specifier")


class Names:
    """Where scopes alone cannot decide, it gives every likely declaration, and the text that is sought decides."""

    def __init__(self, codebase: Codebase) -> None:
        self.codebase = codebase
        self._in_file: dict[tuple[CodeFile, str], list[Code]] = {}
        self._scopes: dict[tuple[CodeFile, str], dict[Code, Code]] = {}
        self._elsewhere: dict[tuple[object, ...], list[Code]] = {}

    def targets(self, code: Code) -> list[Code]:
        """The declarations, entries or arguments that a reference may mean."""
        reference = code.shape
        if not isinstance(reference, Reference) or len(code.via) >= MOST_HOPS:
            return []
        if reference.owner is not None:
            return [each.reached_from(code) for each in self._members(code.at(reference.owner), reference.name)]
        if local := self._in_scope(code, reference.name):
            found = (code.arguments.get(each.node) or code.at(each.node).reached_from(code) for each in local)
            return [each for each in found if each not in local or isinstance(each.shape, Declaration)]
        return [each.reached_from(code) for each in self._imported(code.file, reference.name)]

    def values(self, code: Code) -> Iterator[Code]:
        """What an expression may come to, past brackets, conditions and names."""
        match code.shape:
            case Choice(options):
                further = [code.at(each) for each in options]
            case Reference():
                further = self.targets(code)
            case Declaration(kind="value", value=Node() as value):
                further = [code.at(value)]
            case _:
                further = []
        if not further:
            yield code
        for each in further:
            yield from self.values(each)

    def callees(self, code: Code, call: Call) -> Iterator[Code]:
        """The functions and types of the codebase that a call names. A function has the call's arguments."""
        for callee in call.callees[:1]:
            for target in self.values(code.at(callee)):
                declaration = target.shape
                if isinstance(declaration, Declaration) and declaration.kind != "value":
                    yield replace(target, arguments=_arguments(code, call, target, declaration))

    def uses(self, target: Code, name: str, *, in_other_files: bool) -> Iterator[Code]:
        """The references to a declaration or an entry."""
        for file in self._files_that_may_use(target, name) if in_other_files else [target.file]:
            aliases = [alias for alias, imported in file.imports.items() if imported.name == name != alias]
            for occurrence in (each for word in (name, *aliases) for each in file.occurrences(word)):
                reference = _whole_reference(occurrence)
                if reference and target in self.targets(reference) and _is_use(reference, target):
                    yield reference

    def _files_that_may_use(self, target: Code, name: str) -> list[CodeFile]:
        if _is_local(target):
            return []
        found = self.codebase.files_with(name)
        if len(found) > _MOST_FILES:
            path = PurePosixPath(target.file.name)
            near = {each for word in (path.stem, path.parent.name) for each in self.codebase.files_with(name, word)}
            found = [each for each in found if each in near or _are_neighbours(each, target.file)]
        return [each for each in found if each is not target.file and _share_language(each, target.file)]

    def _declared_in(self, file: CodeFile, name: str) -> list[Code]:
        if (file, name) not in self._in_file:
            named = (each for each in file.occurrences(name) if name_of(each.node) == name)
            self._in_file[file, name] = list(filter(None, map(declared_by, named)))
        return self._in_file[file, name]

    def _in_scope(self, code: Code, name: str) -> list[Code]:
        if (code.file, name) not in self._scopes:
            declared = self._declared_in(code.file, name)
            self._scopes[code.file, name] = {each: _scope(each) for each in declared if not _is_attribute(each)}
        scopes = self._scopes[code.file, name]
        visible = {each: scope for each, scope in scopes.items() if scope.holds(code) and not _is_own_value(each, code)}
        innermost = min(visible.values(), key=lambda scope: scope.node.end_byte - scope.node.start_byte, default=None)
        return [each for each, scope in visible.items() if scope == innermost]

    def _imported(self, file: CodeFile, name: str) -> list[Code]:
        if not file.language.needs_imports:
            return self._in_other_files(file, name, "")
        imported = file.imports.get(name) or file.imports.get("*")
        return self._in_other_files(file, imported.name or name, imported.module) if imported else []

    def _members(self, owner: Code, name: str) -> list[Code]:
        owner_shape = owner.shape
        owner_name = owner_shape.name if isinstance(owner_shape, Reference) else ""
        if owner_name in _SELF:
            own_type = enclosing(owner, "type")
            return [each for each in self._declared_in(owner.file, name) if own_type and _is_member(each, own_type)]
        found = []
        for value in self.values(owner):
            shape = value.shape
            if isinstance(shape, Collection | Call):
                found += [value.at(each.value) for each in shape.entries if name_of(each.key) == name]
            for type_ in self.callees(value, shape) if isinstance(shape, Call) else [value]:
                if isinstance(declared := type_.shape, Declaration) and declared.kind == "type":
                    found += [each for each in self._declared_in(type_.file, name) if _is_member(each, type_)]
        if found or not owner_name:
            return found
        if name == "value" and (members := self.targets(owner)):
            # Of an enum's member.
            return members
        if self._in_scope(owner, owner_name):
            return []
        imported = owner.file.imports.get(owner_name, Import(owner_name))
        module = imported.name or imported.module
        return [each for each in self._in_other_files(owner.file, name, module) if _is_in_module(each, module)]

    def _in_other_files(self, user: CodeFile, name: str, module: str) -> list[Code]:
        """From the likeliest files that declare it: the module's, those beside the user, and then any."""
        key = user.language, user.path.parent, name, module
        if key not in self._elsewhere:
            others = [each for each in self.codebase.files_with(name) if _share_language(each, user)]
            in_module = [each for each in others if _last_word(module or name) in each.module_names]
            beside = [each for each in (in_module if module else others) if _are_neighbours(each, user)]
            groups = (beside, in_module, others if len(others) <= _MOST_FILES else [])
            declarations = ([each for file in group for each in self._exported(file, name)] for group in groups)
            self._elsewhere[key] = next(filter(None, declarations), [])
        return [each for each in self._elsewhere[key] if each.file is not user]

    def _exported(self, file: CodeFile, name: str) -> list[Code]:
        pattern = file.language.declaration_pattern.replace("NAME", re.escape(name))
        if not any(re.search(pattern, each) for each in file.around_each(name)):
            return []
        return [each for each in self._declared_in(file, name) if not _is_local(each)]


def declared_by(name: Code) -> Code | None:
    """The declaration whose name this node is."""
    for depth, node in enumerate(ancestors(name.node)):
        shape = name.file.shape(node)
        if isinstance(shape, Declaration) and shape.name == name.node:
            return name.at(node)
        if isinstance(shape, Declaration) and shape.kind == "function" and name.node in shape.members:
            # A bare parameter is its own declaration.
            return name
        if depth == 2:
            break
    return None


def enclosing(code: Code, kind: str) -> Code | None:
    for node in ancestors(code.node):
        if isinstance(shape := code.file.shape(node), Declaration) and shape.kind == kind:
            return code.at(node)
    return None


def declared_name(code: Code) -> str:
    shape = code.shape
    return name_of(shape.name) if isinstance(shape, Declaration) else shape.name if isinstance(shape, Reference) else ""


def _scope(declaration: Code) -> Code:
    file = declaration.file
    for node in ancestors(declaration.node):
        shape = file.shape(node)
        if node.type in file.language.scopes or (isinstance(shape, Declaration) and shape.kind != "value"):
            return declaration.at(node)
    return declaration.at(file.tree.root_node)


def _is_local(code: Code) -> bool:
    return enclosing(code, "function") is not None


def _is_attribute(code: Code) -> bool:
    return isinstance(shape := code.shape, Declaration) and shape.is_attribute


def _is_own_value(declaration: Code, reference: Code) -> bool:
    """As in `name = name.strip()`."""
    return (
        isinstance(shape := declaration.shape, Declaration) and shape.kind == "value" and declaration.holds(reference)
    )


def _is_member(declaration: Code, type_: Code) -> bool:
    return _scope(declaration) == type_ or (_is_attribute(declaration) and type_.holds(declaration))


def _share_language(first: CodeFile, second: CodeFile) -> bool:
    return (first.language.family or first.language) == (second.language.family or second.language)


def _are_neighbours(first: CodeFile, second: CodeFile) -> bool:
    return first.name.rpartition("/")[0] == second.name.rpartition("/")[0]


@cache
def _last_word(module: str) -> str:
    return folded(re.split(r"[./]", re.sub(r"(?:/index)?\.[cm]?[jt]sx?$", "", module))[-1])


def _is_in_module(declaration: Code, module: str) -> bool:
    own_type = enclosing(declaration, "type")
    is_of_type = own_type is not None and declared_name(own_type) == module
    return is_of_type or _last_word(module) in declaration.file.module_names


def _whole_reference(word: Code) -> Code | None:
    """`owner.name` where the word is its last part."""
    for node in list(ancestors(word.node))[:2]:
        shape = word.file.shape(node)
        if isinstance(shape, Reference) and shape.owner and not word.at(shape.owner).holds(word):
            return word.at(node)
    return word if isinstance(word.shape, Reference) else None


def _is_use(reference: Code, target: Code) -> bool:
    if target.holds(reference) or declared_by(reference):
        return False
    around = list(ancestors(reference.node))[:3]
    if any(_IMPORT_OR_EXPORT.search(node.type) for node in around):
        return False
    return not any(node.type == "assignment_expression" and "exports" in text_of(node.children[0]) for node in around)


def _arguments(code: Code, call: Call, function: Code, declaration: Declaration) -> dict[Node, Code]:
    parameters: Sequence[Node] = [each for each in declaration.members if text_of(each) not in _SELF]
    by_position = (entry.value for entry in call.entries if entry.key is None)
    bound = dict(zip(parameters, by_position, strict=False))
    by_key = {name_of(entry.key): entry.value for entry in call.entries if entry.key}
    for parameter in parameters:
        if (name := declared_name(function.at(parameter))) in by_key:
            bound[parameter] = by_key[name]
    return {parameter: code.at(value) for parameter, value in bound.items()}
