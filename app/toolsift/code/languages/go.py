"""Go, with the descriptions that struct tags hold."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from toolsift.code.quoting import PLAIN, Quoting
from toolsift.code.syntax import (
    Choice,
    Collection,
    Declaration,
    DocPart,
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

_RAW_TAG = Quoting("`", "`")
# Go's own idiom for a backtick: close the string, add one, and open another.
_RAW = Quoting("`", "`", is_multiline=True, spellings=(("`", '` + "`" + `'),), fallback=PLAIN)
_TAG = re.compile(r'(\w*(?:desc|doc|jsonschema|mcp)\w*):"((?:[^"\\]|\\.)*)"')
# One option among others, in which a comma has a backslash before it.
_OPTION = re.compile(r"(?:^|,)description=((?:\\\\,|[^,])*)")
_OPTION_QUOTING = Quoting(is_multiline=True, spellings=((",", "\\,"),), outer=PLAIN)


class Go(Language):
    """Composite literals are calls, and a field's tag is its doc."""

    title = "Go"
    suffixes = (".go",)
    grammar = ("tree_sitter_go", "language")
    declaration_pattern = r"(?:^\s*|func |type |const |var |\) )NAME\b(?:[(\[]| +[\w=*\[])"
    names = frozenset({"identifier", "type_identifier", "package_identifier"})
    wrappers = frozenset({"parenthesized_expression", "unary_expression", "expression_list", "variadic_argument"})

    def shape(self, node: Node) -> Shape:
        match node.type:
            case "interpreted_string_literal" | "raw_string_literal":
                return string(node, _RAW if node.type == "raw_string_literal" else PLAIN)
            case "selector_expression" | "qualified_type":
                owner, name = children(node)[0], children(node)[-1]
                return Reference(text_of(name), owner)
            case "index_expression":
                return self.subscript(field(node, "operand"), field(node, "index")) or Choice(children(node))
            case "literal_value" if node.parent and node.parent.type != "composite_literal":
                return Collection(self.entries(node))
            case "call_expression":
                types = fields(node, "type_arguments")
                return self.call(field(node, "function"), self.entries(field(node, "arguments")), *types)
            case "composite_literal":
                return self.call(field(node, "type"), self.entries(field(node, "body")))._replace(receiver=None)
            case "short_var_declaration" | "assignment_statement" if text_of(field(node, "operator")) in ("", "="):
                return self.assignment(next(iter(children(field(node, "left"))), None), field(node, "right"))
            case "const_spec" | "var_spec" | "parameter_declaration" | "field_declaration":
                doc = next((string(each, _RAW_TAG) for each in children(node, "raw_string_literal")), None)
                return Declaration(
                    "value", field(node, "name"), (), doc, (), fields(node, "type"), field(node, "value")
                )
            case "function_declaration" | "method_declaration" | "func_literal":
                parameters = children(field(node, "parameters"))
                # Several names may share a type, and each takes an argument.
                names = [name for each in parameters for name in (*fields(each, "name")[:-1], each)]
                return Declaration("function", field(node, "name"), members=names, value=field(node, "body"))
            case "type_spec":
                return Declaration("type", field(node, "name"), types=fields(node, "type"))
        return super().shape(node)

    def entry(self, node: Node) -> Entry:
        if node.type == "keyed_element":
            key, value = (children(each)[0] for each in children(node))
            return Entry(value, key, is_computed=True)
        return Entry(children(node)[0] if node.type == "literal_element" else node)

    def doc_parts(self, doc: str) -> Iterator[DocPart]:
        for tag in _TAG.finditer(doc):
            if option := _OPTION.search(tag[2]):
                start, end = (tag.start(2) + at for at in option.span(1))
                yield DocPart("", start, end, _OPTION_QUOTING)
            else:
                yield DocPart("", *tag.span(2), PLAIN)
