"""Java."""

from tree_sitter import Node

from toolsift.code.quoting import PERCENT_FORMAT, PLAIN, Quoting
from toolsift.code.syntax import (
    Call,
    Choice,
    Declaration,
    Entry,
    Language,
    Reference,
    Shape,
    children,
    field,
    fields,
    string,
    text_of,
)

_TEXT_BLOCK = Quoting('"""', '"""', has_escapes=True, is_multiline=True)


class Java(Language):
    """Annotations are calls, and a text block is indented with the code."""

    title = "Java"
    suffixes = (".java",)
    grammar = ("tree_sitter_java", "language")
    declaration_pattern = r"[\w>\]] +NAME\b\s*(?:[=({<]|extends|implements)"
    format_strings = PERCENT_FORMAT
    names = frozenset({"identifier", "type_identifier", "this"})
    wrappers = frozenset({"parenthesized_expression", "class_literal"})
    lists = frozenset({"array_initializer", "element_value_array_initializer"})
    blocks = scopes = frozenset({"block", "constructor_body"})

    def shape(self, node: Node) -> Shape:
        match node.type:
            case "string_literal":
                is_block = text_of(node).startswith('"""')
                return string(node, _TEXT_BLOCK if is_block else PLAIN, is_indented=is_block)
            case "field_access" | "scoped_type_identifier" | "method_reference":
                return Reference(text_of(children(node)[-1]), children(node)[0])
            case "array_creation_expression":
                return Choice(fields(node, "value"))
            case "annotation" | "marker_annotation" | "method_invocation" | "explicit_constructor_invocation":
                called = text_of(field(node, "name")).rpartition(".")[2]
                callees = fields(node, "name") if node.type == "method_invocation" else []
                return Call(called, self.entries(field(node, "arguments")), field(node, "object"), callees)
            case "object_creation_expression":
                return self.call(field(node, "type"), self.entries(field(node, "arguments")))
            case "assignment_expression" if text_of(field(node, "operator")) == "=":
                return self.assignment(field(node, "left"), field(node, "right"))
            case "variable_declarator" | "formal_parameter":
                whole = node.parent if node.type == "variable_declarator" else node
                name, value = field(node, "name"), field(node, "value")
                return Declaration("value", name, _annotations(whole), types=fields(whole, "type"), value=value)
            case "method_declaration" | "constructor_declaration" | "lambda_expression":
                name, parameters = field(node, "name"), children(field(node, "parameters"))
                return Declaration("function", name, _annotations(node), None, parameters, value=field(node, "body"))
            case "class_declaration" | "record_declaration" | "interface_declaration":
                declared = children(field(node, "parameters")) + children(field(node, "body"))
                members = [member for each in declared for member in fields(each, "declarator") or [each]]
                bases = fields(node, "superclass", "interfaces")
                return Declaration("type", field(node, "name"), _annotations(node), None, members, bases)
        return super().shape(node)

    def entry(self, node: Node) -> Entry:
        if node.type == "element_value_pair" and (value := field(node, "value")):
            return Entry(value, field(node, "key"))
        return Entry(node)


def _annotations(node: Node | None) -> list[Node]:
    return [
        each for group in children(node, "modifiers") for each in children(group, "annotation", "marker_annotation")
    ]
