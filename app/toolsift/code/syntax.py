"""The few shapes that all languages' code is seen as, and the base of the classes that tell a node's shape."""

import importlib
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import ClassVar, Literal, NamedTuple

import tree_sitter
from tree_sitter import Node

from toolsift.code.quoting import BRACE_FORMAT, Quoting

Kind = Literal["function", "type", "value"]


class String(NamedTuple):
    """A literal or a doc comment, by its bytes in the file, marks included."""

    start: int
    end: int
    quoting: Quoting
    # The expressions that a template has in it, each with its braces.
    insets: Sequence[Node] = ()
    # Whether its lines are indented with the code, and the indentation is no part of the text.
    is_indented: bool = False


class Concatenation(NamedTuple):
    """Texts that are joined by an operator, or by nothing."""

    parts: Sequence[Node]
    operator: str


class Reference(NamedTuple):
    """A name, or a member of something: `name`, `owner.name` or `owner["name"]`."""

    name: str
    owner: Node | None = None


class Entry(NamedTuple):
    """An argument or an element. One that is known by its position has no key."""

    value: Node
    key: Node | None = None
    # Whether a name as the key may be that of a constant.
    is_computed: bool = False


class Call(NamedTuple):
    """A call, a constructor, a macro, or a literal of a named type."""

    name: str
    entries: Sequence[Entry] = ()
    receiver: Node | None = None
    # The function or type that is called, and any type arguments.
    callees: Sequence[Node] = ()


class Collection(NamedTuple):
    """A list, a tuple, a map or an object."""

    entries: Sequence[Entry]


class Choice(NamedTuple):
    """The value is one of these. Brackets and casts are a choice of one."""

    options: Sequence[Node]


class Declaration(NamedTuple):
    """A function, a type, or a constant, variable, field or parameter."""

    kind: Kind
    name: Node | None
    # Decorators, attributes and annotations.
    annotations: Sequence[Node] = ()
    doc: String | None = None
    # A function's parameters, or all that is declared in a type.
    members: Sequence[Node] = ()
    # A value's type, or a type's bases.
    types: Sequence[Node] = ()
    # A function's is its body.
    value: Node | None = None
    # Set by `owner.name = …`, which makes no local variable.
    is_attribute: bool = False


Shape = String | Concatenation | Reference | Call | Collection | Choice | Declaration | None


class DocPart(NamedTuple):
    """A stretch of a doc's text that a framework may take as a description."""

    # The parameter that it describes, or nothing for the documented thing itself.
    parameter: str
    start: int
    end: int
    # Its own quoting, if it has one inside the doc's.
    quoting: Quoting | None = None
    # How much further than the doc its later lines are indented.
    hang: str = ""


class Insertion(NamedTuple):
    """How to give a description to something that has none: a literal at an offset, with code on each side."""

    at: int
    before: str
    quoting: Quoting
    after: str = ""


class Import(NamedTuple):
    """What a name in a file stands for: `name` in a module. The module itself has no name."""

    module: str
    name: str = ""


class Language:
    """Says which shape each node of one grammar has. A subclass fills in the tables, and adds the rest in `shape`."""

    title: ClassVar[str]
    suffixes: ClassVar[tuple[str, ...]]
    # Set by languages that can use each other's names.
    family: ClassVar[str] = ""
    # The grammar's package, and its function.
    grammar: ClassVar[tuple[str, str]]
    # A pattern for a declaration of NAME, which spares parsing the files that only use it.
    declaration_pattern: ClassVar[str]
    # Whether a name from another file must be imported.
    needs_imports: ClassVar[bool] = False

    # Whether what takes a tool's name by key also takes its description so.
    has_description_key: ClassVar[bool] = True

    # How a call named `format` reads its text.
    format_strings: ClassVar[Quoting] = BRACE_FORMAT

    # Node types.
    names: ClassVar[frozenset[str]] = frozenset({"identifier", "type_identifier"})
    wrappers: ClassVar[frozenset[str]] = frozenset()
    lists: ClassVar[frozenset[str]] = frozenset()
    blocks: ClassVar[frozenset[str]] = frozenset({"block"})
    # Besides functions and types, where a variable's scope ends.
    scopes: ClassVar[frozenset[str]] = frozenset({"block"})

    def parser(self) -> tree_sitter.Parser:
        package, function = self.grammar
        return tree_sitter.Parser(tree_sitter.Language(getattr(importlib.import_module(package), function)()))

    def shape(self, node: Node) -> Shape:
        if node.type in self.names:
            return Reference(text_of(node))
        if node.type in self.wrappers:
            return Choice(children(node)[:1])
        if node.type in self.lists:
            return Collection(self.entries(node))
        if node.type in ("binary_expression", "binary_operator", "boolean_operator"):
            return _binary(node)
        if node.type in ("ternary_expression", "conditional_expression"):
            return Choice(fields(node, "consequence", "alternative"))
        return None

    def entries(self, node: Node | None) -> list[Entry]:
        """Of a list, or of a call's arguments."""
        return [self.entry(child) for child in children(node)]

    def entry(self, node: Node) -> Entry:
        return Entry(node)

    def call(self, callee: Node | None, entries: Sequence[Entry], *types: Node) -> Call:
        called = callee and self.shape(callee)
        if callee and isinstance(called, Reference):
            return Call(called.name, entries, called.owner, [callee, *types])
        return Call("", entries, callee, types)

    def assignment(self, target: Node | None, value: Node | None, types: Sequence[Node] = ()) -> Shape:
        reference = target and self.shape(target)
        if not (target and isinstance(reference, Reference)):
            return None
        name = target if reference.owner is None else children(target)[-1]
        return Declaration("value", name, types=types, value=value, is_attribute=reference.owner is not None)

    def subscript(self, owner: Node | None, index: Node | None) -> Reference | None:
        return Reference(name_of(index), owner) if index and isinstance(self.shape(index), String) else None

    def annotated_by(self, node: Node) -> Node | None:
        """The declaration that a node annotates, where the grammar puts the two side by side."""
        return None

    def results(self, body: Node) -> Iterator[Node]:
        """The expressions that a function returns."""
        if body.type not in self.blocks:
            yield body
            return
        pending = children(body)
        while pending:
            node = pending.pop()
            if node.type in ("return_statement", "return_expression"):
                yield from children(node)[:1]
            elif not isinstance(self.shape(node), Declaration | Call):
                pending += children(node)

    def imports(self, root: Node) -> dict[str, Import]:
        """By the name that each has in the file."""
        return {}

    def doc_parts(self, doc: str) -> Iterable[DocPart]:
        return [DocPart("", 0, len(doc))]

    def addition(self, node: Node) -> Insertion | None:
        """For a tool or a parameter with no description, if the language has a way of its own to give one."""
        return None

    def is_test(self, node: Node) -> bool:
        """Whether it is among tests that share a file with the code."""
        return False

    def accepts(self, code: str) -> bool:
        """A stricter check than the grammar's, where one is at hand."""
        return True


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def name_of(node: Node | None) -> str:
    """An identifier, or a simple string without its marks."""
    return text_of(node).strip("\"'`")


def children(node: Node | None, *types: str) -> list[Node]:
    """Those that are neither punctuation nor comments, or those of some types."""
    found = node.named_children if node else []
    return [each for each in found if (each.type in types if types else "comment" not in each.type)]


def field(node: Node | None, name: str) -> Node | None:
    return node and node.child_by_field_name(name)


def fields(node: Node | None, *names: str) -> list[Node]:
    return [each for name in names if node for each in node.children_by_field_name(name) if each.is_named]


def ancestors(node: Node) -> Iterator[Node]:
    parent = node.parent
    while parent is not None:
        yield parent
        parent = parent.parent


def string(node: Node, quoting: Quoting, insets: Sequence[Node] = (), *, is_indented: bool = False) -> String:
    return String(node.start_byte, node.end_byte, quoting, insets, is_indented)


def usual_quoting(node: Node) -> Quoting:
    """With the mark that the node's file has more of, in a language that has both."""
    source = [node, *ancestors(node)][-1].text or b""
    mark = "'" if source.count(b"'") > source.count(b'"') else '"'
    return Quoting(mark, mark, has_escapes=True)


def leading(node: Node, *types: str) -> list[Node]:
    """The comments, and the nodes of these types, that stand directly before a node."""
    found = []
    before = node.prev_named_sibling
    while before is not None and (before.type in types or "comment" in before.type):
        found.append(before)
        before = before.prev_named_sibling
    return found[::-1]


def following(node: Node, *skipped: str) -> Node | None:
    """The reverse of `leading`."""
    after = node.next_named_sibling
    while after is not None and (after.type in skipped or "comment" in after.type):
        after = after.next_named_sibling
    return after


def doc_comment(nodes: Sequence[Node]) -> String | None:
    """The lines among them that start with three slashes, if they stand together."""
    lines = [at for at, node in enumerate(nodes) if re.match("///(?!/)", text_of(node))]
    if not lines or lines[-1] - lines[0] >= len(lines):
        return None
    first, last = nodes[lines[0]], nodes[lines[-1]]
    end = last.start_byte + len((last.text or b"").rstrip(b"\r\n"))
    return String(first.start_byte, end, Quoting("///", is_multiline=True, line_prefix="///"))


def _binary(node: Node) -> Shape:
    operator = text_of(field(node, "operator"))
    if operator in ("or", "||", "??", "|"):
        return Choice(fields(node, "left", "right"))
    if operator != "+":
        return None
    parts: list[Node] = []
    while text_of(field(node, "operator")) == "+" and (left := field(node, "left")):
        parts += fields(node, "right")
        node = left
    return Concatenation([node, *reversed(parts)], "+") if parts else None
