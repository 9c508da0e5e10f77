"""Python, with docstrings in the Google, NumPy and Sphinx styles."""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from toolsift.code.quoting import BRACES_DOUBLED, Quoting
from toolsift.code.syntax import (
    Call,
    Choice,
    Collection,
    Concatenation,
    Declaration,
    DocPart,
    Entry,
    Import,
    Insertion,
    Language,
    Reference,
    Shape,
    String,
    children,
    field,
    fields,
    following,
    string,
    text_of,
    usual_quoting,
)

_DOCSTRING = Quoting('"""', '"""', has_escapes=True, is_multiline=True)
# Where a description may end: at a blank line, or at the heading of a section.
_BREAK = re.compile(r"\n[ \t]*\n|\n(?=[ \t]*(?:[A-Z][\w ]*:[ \t]*\n|[A-Z][\w ]*\n[ \t]*-{3}|[:@](?:param|arg|return)))")
# Each has the entry's indentation and the parameter's name, and ends where its description starts.
_ENTRIES = (
    re.compile(r"^([ \t]*)(?:[-*] +)?[*`]*(\w+)[*`]*(?: *\([^\n]*?\))? *:", re.MULTILINE),
    re.compile(r"^([ \t]*)(\w+)(?: *:[^\n]*)?(?=\n\1[ \t]+\S)", re.MULTILINE),
    re.compile(r"^([ \t]*)[:@](?:param|parameter|arg|argument|key|keyword) +(?:[^:\n]* )?(\w+) *:", re.MULTILINE),
)


class Python(Language):
    """A subscript of a type, such as `Annotated[…]`, is a collection."""

    title = "Python"
    suffixes = (".py",)
    grammar = ("tree_sitter_python", "language")
    declaration_pattern = r"(?:def|class|type) +NAME\b|\bNAME *[:=]"
    needs_imports = True
    wrappers = frozenset({"type", "await", "list_splat", "dictionary_splat", "decorator", "expression_statement"})
    lists = frozenset({"list", "tuple", "set", "dictionary", "expression_list"})
    scopes = frozenset()

    def shape(self, node: Node) -> Shape:
        match node.type:
            case "string":
                return _string(node)
            case "concatenated_string":
                return Concatenation(children(node), "")
            case "parenthesized_expression":
                # In brackets, a lone string can be continued on another line.
                return Concatenation(children(node), "") if children(node, "string") else Choice(children(node))
            case "conditional_expression":
                return Choice(children(node)[::2])
            case "binary_operator" if text_of(field(node, "operator")) == "%":
                return Call("sprintf", receiver=field(node, "left"))
            case "attribute":
                return Reference(text_of(field(node, "attribute")), field(node, "object"))
            case "subscript":
                member = self.subscript(field(node, "value"), field(node, "subscript"))
                return member or Collection([Entry(each) for each in fields(node, "subscript")])
            case "generic_type":
                return Collection(self.entries(children(node)[-1]))
            case "call":
                return self.call(field(node, "function"), self.entries(field(node, "arguments")))
            case "assignment":
                return self.assignment(field(node, "left"), field(node, "right"), fields(node, "type"))
            case "type_alias_statement":
                return Declaration("value", children(children(node)[0])[0], value=field(node, "right"))
            case "typed_parameter" | "default_parameter" | "typed_default_parameter":
                return Declaration("value", children(node)[0], types=fields(node, "type"), value=field(node, "value"))
            case "lambda":
                return Declaration("function", None, value=field(node, "body"))
            case "function_definition" | "class_definition":
                return _definition(node)
        return super().shape(node)

    def entry(self, node: Node) -> Entry:
        if node.type in ("pair", "keyword_argument") and (value := field(node, "value")):
            return Entry(value, field(node, "key") or field(node, "name"), is_computed=node.type == "pair")
        return Entry(node)

    def annotated_by(self, node: Node) -> Node | None:
        return following(node, "decorator") if node.type == "decorator" else None

    def imports(self, root: Node) -> dict[str, Import]:
        found = {}
        pending = children(root)
        while pending:
            node = pending.pop()
            if node.type in ("import_statement", "import_from_statement"):
                module = text_of(field(node, "module_name"))
                for each in fields(node, "name"):
                    name = text_of(field(each, "name") or each)
                    found[text_of(field(each, "alias")) or name] = Import(module, name) if module else Import(name)
                if children(node, "wildcard_import"):
                    found["*"] = Import(module)
            elif node.type != "expression_statement":
                pending += children(node)
        return found

    def doc_parts(self, doc: str) -> Iterator[DocPart]:
        yield DocPart("", 0, len(doc))
        for end in _BREAK.finditer(doc):
            yield DocPart("", 0, end.start())
        for pattern in _ENTRIES:
            for entry in pattern.finditer(doc):
                rest = re.compile(rf"[^\n]*(?:\n(?:[ \t]*\n)*{entry[1]}[ \t]+\S[^\n]*)*").match(doc, entry.end())
                yield DocPart(entry[2], entry.end(), rest.end() if rest else entry.end(), hang=f"{entry[1]}    ")

    def addition(self, node: Node) -> Insertion | None:
        if node.type == "function_definition" and (statements := children(field(node, "body"))):
            first = statements[0]
            is_on_own_line = b"\n" in (node.text or b"")[: first.start_byte - node.start_byte].rpartition(b":")[2]
            return Insertion(first.start_byte, "", _DOCSTRING, "\n") if is_on_own_line else None
        pending = (
            fields(node, "type", "value", "right") if "parameter" in node.type or node.type == "assignment" else []
        )
        while pending:
            part = pending.pop()
            if part.type == "call" and text_of(field(part, "function")).endswith("Field"):
                arguments = children(field(part, "arguments"))
                at = arguments[-1].end_byte if arguments else part.end_byte - 1
                return Insertion(at, ", description=" if arguments else "description=", usual_quoting(node))
            # Only through Annotated: a Field inside a list's type describes its items.
            if part.type in ("type", "type_parameter") or text_of(part).startswith("Annotated["):
                pending += children(part)
        return None

    def accepts(self, code: str) -> bool:
        try:
            with warnings.catch_warnings(action="ignore"):
                ast.parse(code)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return False
        return True


def _string(node: Node) -> String:
    opening = text_of(node.children[0])
    marks = opening.lstrip("rRbBfFuUtT")
    prefix = opening.removesuffix(marks)
    quoting = Quoting(
        re.sub("[rR]", "", opening),
        marks,
        has_escapes=True,
        is_multiline=len(marks) == 3,
        spellings=BRACES_DOUBLED if "f" in prefix.lower() else (),
        known_escapes="\r\n\\'\"abfnrtvxNuU01234567",
    )
    if "r" in prefix.lower():
        quoting = replace(quoting, opening=opening, has_escapes=False, reserved=r"\\\Z", fallback=quoting)
    return string(node, quoting, children(node, "interpolation"))


def _definition(node: Node) -> Declaration:
    body = field(node, "body")
    statements = children(body)
    first = children(statements[0], "string") if statements and statements[0].type == "expression_statement" else []
    doc = _string(first[0])._replace(is_indented=True) if first else None
    decorators = children(node.parent, "decorator")
    name = field(node, "name")
    if node.type == "function_definition":
        return Declaration("function", name, decorators, doc, children(field(node, "parameters")), value=body)
    members = [
        children(each)[-1] if each.type != "function_definition" and children(each) else each for each in statements
    ]
    return Declaration("type", name, decorators, doc, members, children(field(node, "superclasses")))
