"""C#, with its XML doc comments."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tree_sitter import Node

from toolsift.code.quoting import BRACES_DOUBLED, PLAIN, Quoting
from toolsift.code.syntax import (
    Call,
    Choice,
    Declaration,
    DocPart,
    Entry,
    Kind,
    Language,
    Reference,
    Shape,
    String,
    children,
    doc_comment,
    field,
    fields,
    leading,
    string,
    text_of,
)

_ELEMENT = re.compile(r'<(summary|param)(?: +name="(\w+)")? *>(.*?)</\1>', re.DOTALL)
_XML = Quoting(is_multiline=True, spellings=(("<", "&lt;"), (">", "&gt;"), ("&", "&amp;")), placeholder="<[^<>]*>")
_MOST_QUOTES = 9
_STRINGS = ("string_literal", "verbatim_string_literal", "raw_string_literal", "interpolated_string_expression")
_FUNCTIONS = ("method_declaration", "constructor_declaration", "local_function_statement", "lambda_expression")


class CSharp(Language):
    """An object's initialiser counts among its constructor's arguments."""

    title = "C#"
    suffixes = (".cs",)
    grammar = ("tree_sitter_c_sharp", "language")
    declaration_pattern = r"[\w>\]?] +NAME\b\s*[=({:<]"
    has_description_key = False
    wrappers = frozenset(
        {"parenthesized_expression", "arrow_expression_clause", "collection_element", "expression_element"}
    )
    lists = frozenset({"initializer_expression", "collection_expression", "tuple_expression"})

    def shape(self, node: Node) -> Shape:
        match node.type:
            case kind if kind in _STRINGS:
                return _string(node)
            case "member_access_expression" | "qualified_name":
                name = field(node, "name")
                return Reference(text_of(name).partition("<")[0], children(node)[0])
            case "array_creation_expression" | "implicit_array_creation_expression":
                return Choice(children(node, "initializer_expression"))
            case "initializer_expression" if node.parent and "object_creation" in node.parent.type:
                return None
            case "attribute":
                arguments = children(node, "attribute_argument_list")
                return Call(text_of(field(node, "name")).rpartition(".")[2], self._all_entries(arguments))
            case "invocation_expression":
                return self.call(field(node, "function"), self.entries(field(node, "arguments")))
            case "object_creation_expression" | "implicit_object_creation_expression" | "constructor_initializer":
                entries = self._all_entries(children(node, "argument_list", "initializer_expression"))
                return self.call(field(node, "type"), entries)
            case "assignment_expression" if node.parent and node.parent.type != "initializer_expression":
                return self.assignment(field(node, "left"), field(node, "right"))
            case "variable_declarator" | "parameter" | "property_declaration":
                name, last = field(node, "name"), children(node)[-1]
                return _declaration("value", node)._replace(
                    types=fields(node, "type"), value=None if last == name else last
                )
            case "accessor_list":
                return Choice(
                    [
                        each
                        for accessor in children(node)
                        for body in fields(accessor, "body")
                        for each in self.results(body)
                    ]
                )
            case kind if kind in _FUNCTIONS:
                return _declaration("function", node)._replace(
                    members=children(field(node, "parameters")), value=field(node, "body")
                )
            case "class_declaration" | "record_declaration" | "struct_declaration":
                lists = children(node, "parameter_list", "declaration_list")
                members = [member for each in lists for child in children(each) for member in _declared(child)]
                return _declaration("type", node)._replace(members=members, types=children(node, "base_list"))
        return super().shape(node)

    def _all_entries(self, lists: list[Node]) -> list[Entry]:
        return [entry for each in lists for entry in self.entries(each)]

    def entry(self, node: Node) -> Entry:
        if node.type in ("argument", "attribute_argument"):
            return Entry((children(node) or [node])[-1], field(node, "name"))
        key, value = field(node, "left"), field(node, "right")
        if node.type == "assignment_expression" and key and value:
            is_indexed = key.type == "element_binding_expression"
            return Entry(value, children(children(key)[0])[0] if is_indexed else key, is_indexed)
        return Entry(node)

    def doc_parts(self, doc: str) -> Iterator[DocPart]:
        for element in _ELEMENT.finditer(doc):
            yield DocPart(element[2] or "", *element.span(3), _XML)


def _string(node: Node) -> String:
    source = text_of(node)
    prefix = source.partition('"')[0]
    quotes = len(source) - len(prefix) - len(source[len(prefix) :].lstrip('"'))
    braces = BRACES_DOUBLED if "$" in prefix else ()
    quoting = replace(PLAIN, opening=f'{"$" * ("$" in prefix)}"', spellings=braces)
    is_raw = quotes >= 3 and "@" not in prefix
    if is_raw:
        quoting = _raw(prefix, quotes, is_multiline="\n" in source)
        if prefix and not children(node, "interpolation"):
            # With nothing to fill in, it can do without its dollar sign, and then hold a brace.
            quoting = replace(quoting, fallback=_raw("", quotes, is_multiline=quoting.is_multiline))
    elif "@" in prefix:
        quoting = Quoting(f'{prefix}"', '"', is_multiline=True, spellings=(*braces, ('"', '""')))
    return string(node, quoting, children(node, "interpolation"), is_indented=is_raw)


def _raw(prefix: str, quotes: int, *, is_multiline: bool) -> Quoting:
    """More marks let a text have more quotes in a row."""
    longer = _raw(prefix, quotes + 1, is_multiline=is_multiline) if quotes < _MOST_QUOTES else None
    # C# ends a line at these separators too, and would want the indentation after them.
    marks, reserved = '"' * quotes, "|".join(filter(None, ["[\u2028\u2029]", r"\{" * prefix.count("$")]))
    return Quoting(prefix + marks, marks, is_multiline=is_multiline, reserved=reserved, fallback=longer)


def _declaration(kind: Kind, node: Node) -> Declaration:
    attributes = [each for group in children(node, "attribute_list") for each in children(group, "attribute")]
    return Declaration(kind, field(node, "name"), attributes, doc_comment(leading(node)))


def _declared(member: Node) -> list[Node]:
    """One field may declare several names."""
    variables = children(member, "variable_declaration")
    return children(variables[0], "variable_declarator") if variables else [member]
