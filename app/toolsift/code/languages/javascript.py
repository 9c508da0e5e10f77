"""JavaScript and TypeScript."""

import re
from typing import ClassVar

from tree_sitter import Node

from toolsift.code.quoting import PERCENT_FORMAT, Quoting
from toolsift.code.syntax import (
    Choice,
    Declaration,
    Entry,
    Import,
    Insertion,
    Language,
    Reference,
    Shape,
    children,
    field,
    fields,
    following,
    leading,
    name_of,
    string,
    text_of,
    usual_quoting,
)

_TEMPLATE = Quoting("`", "`", has_escapes=True, is_multiline=True, reserved=r"\$\{")
_RAW = Quoting("`", "`", is_multiline=True, reserved=r"\$\{|\\\Z")
_FUNCTIONS = ("function_declaration", "function_expression", "arrow_function", "method_definition")
_CLASSES = ("class_declaration", "abstract_class_declaration", "class", "enum_declaration")


class JavaScript(Language):
    """A tagged template is a call with the template as its argument."""

    title = family = "JavaScript"
    suffixes: ClassVar[tuple[str, ...]] = (".js", ".mjs", ".cjs", ".jsx")
    grammar = ("tree_sitter_javascript", "language")
    declaration_pattern = r"(?:const|let|var|function|class|enum) +NAME\b|\bNAME *="
    needs_imports = True
    format_strings = PERCENT_FORMAT
    names = frozenset({"identifier", "type_identifier", "shorthand_property_identifier", "this"})
    wrappers = frozenset(
        {"parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"}
        | {"await_expression", "spread_element", "decorator", "computed_property_name", "type_annotation"}
    )
    lists = frozenset({"array", "object"})
    blocks = scopes = frozenset({"statement_block"})

    def shape(self, node: Node) -> Shape:
        match node.type:
            case "string":
                mark = text_of(node.children[0])
                return string(node, Quoting(mark, mark, has_escapes=True))
            case "template_string":
                is_raw = text_of(field(node.parent, "function")) == "String.raw"
                return string(node, _RAW if is_raw else _TEMPLATE, children(node, "template_substitution"))
            case "member_expression":
                return Reference(text_of(field(node, "property")), field(node, "object"))
            case "subscript_expression":
                return self.subscript(field(node, "object"), field(node, "index"))
            case "sequence_expression":
                # As in `(0, module.call)(…)`, which compilers write.
                return Choice(children(node)[-1:])
            case "call_expression" | "new_expression":
                arguments = field(node, "arguments")
                is_tagged = arguments and arguments.type == "template_string"
                entries = [Entry(arguments)] if arguments and is_tagged else self.entries(arguments)
                return self.call(field(node, "function") or field(node, "constructor"), entries)
            case "assignment_expression":
                return self.assignment(field(node, "left"), field(node, "right"))
            case "variable_declarator" | "enum_assignment":
                return Declaration("value", field(node, "name"), types=fields(node, "type"), value=field(node, "value"))
            case "public_field_definition" | "field_definition" | "required_parameter" | "optional_parameter":
                name = next(iter(fields(node, "name", "property", "pattern")), None)
                return Declaration(
                    "value", name, _decorators(node), types=fields(node, "type"), value=field(node, "value")
                )
            case kind if kind in _FUNCTIONS:
                parameters = children(field(node, "parameters")) + fields(node, "parameter")
                return Declaration(
                    "function", field(node, "name"), _decorators(node), None, parameters, value=field(node, "body")
                )
            case kind if kind in _CLASSES:
                members, bases = children(field(node, "body")), children(node, "class_heritage")
                return Declaration("type", field(node, "name"), _decorators(node), None, members, bases)
        return super().shape(node)

    def entry(self, node: Node) -> Entry:
        key = field(node, "key")
        if node.type == "pair" and key and (value := field(node, "value")):
            is_computed = key.type == "computed_property_name"
            return Entry(value, children(key)[0] if is_computed else key, is_computed)
        return Entry(node, node if node.type == "shorthand_property_identifier" else field(node, "name"))

    def annotated_by(self, node: Node) -> Node | None:
        is_beside = node.type == "decorator" and node.parent and node.parent.type in ("class_body", "export_statement")
        return following(node, "decorator") if is_beside else None

    def addition(self, node: Node) -> Insertion | None:
        if node.type != "call_expression" or not re.match(r"z\s*\.", text_of(node)):
            return None
        return Insertion(node.end_byte, ".describe(", usual_quoting(node), ")")

    def imports(self, root: Node) -> dict[str, Import]:
        found = {}
        for statement in children(root, "import_statement"):
            module = name_of(field(statement, "source"))
            for clause in children(next(iter(children(statement, "import_clause")), None)):
                for each in children(clause) or [clause]:
                    name = text_of(field(each, "name"))
                    found[text_of(field(each, "alias")) or name or text_of(each)] = Import(module, name)
        for statement in children(root, "lexical_declaration", "variable_declaration"):
            for declarator in children(statement):
                call, pattern = field(declarator, "value"), field(declarator, "name")
                if text_of(field(call, "function")) == "require":
                    module = name_of(next(iter(children(field(call, "arguments"))), None))
                    names = map(text_of, children(pattern))
                    found |= {name: Import(module, name) for name in names} or {text_of(pattern): Import(module)}
        return found


class TypeScript(JavaScript):
    """Its grammar extends JavaScript's."""

    title = "TypeScript"
    suffixes: ClassVar[tuple[str, ...]] = (".ts", ".mts", ".cts")
    grammar = ("tree_sitter_typescript", "language_typescript")


class Tsx(TypeScript):
    """TypeScript with JSX, which has a grammar of its own."""

    suffixes = (".tsx",)
    grammar = ("tree_sitter_typescript", "language_tsx")


def _decorators(node: Node) -> list[Node]:
    return [each for each in leading(node, "decorator") if each.type == "decorator"] + children(node, "decorator")
