"""Rust. The grammar leaves what is in a macro or an attribute as bare tokens, so those are grouped here."""

from collections.abc import Iterator
from itertools import groupby

from tree_sitter import Node

from toolsift.code.quoting import Quoting
from toolsift.code.syntax import (
    Call,
    Choice,
    Collection,
    Declaration,
    Entry,
    Language,
    Reference,
    Shape,
    ancestors,
    children,
    doc_comment,
    field,
    fields,
    following,
    leading,
    string,
    text_of,
)

_CODE_POINT = "\\u{{{:x}}}"
_STRING = Quoting('"', '"', has_escapes=True, code_point=_CODE_POINT, joins_indented_lines=True)
_BLOCK_DOC = Quoting("/**", "*/", is_multiline=True, reserved=r"/\*")
_KINDS = {"function_item": "function", "closure_expression": "function", "struct_item": "type", "impl_item": "type"}
_VALUES = ("const_item", "static_item", "let_declaration", "parameter", "field_declaration")


class Rust(Language):
    """Attributes and doc comments stand before an item, and not inside it."""

    title = "Rust"
    suffixes = (".rs",)
    grammar = ("tree_sitter_rust", "language")
    declaration_pattern = r"(?:const|static|struct|fn|ref) +NAME\b"
    wrappers = frozenset(
        {"parenthesized_expression", "attribute_item", "else_clause", "try_expression", "expression_statement"}
    )
    lists = frozenset({"array_expression", "tuple_expression"})

    def shape(self, node: Node) -> Shape:
        match node.type:
            case "string_literal":
                return string(node, _STRING)
            case "raw_string_literal":
                opening = text_of(node).partition('"')[0] + '"'
                return string(node, _raw(opening.count("#"), _raw(opening.count("#") + 1, _STRING)))
            case "identifier" if node.parent and node.parent.type == "token_tree":
                return self._token(node)
            case "token_tree":
                return Collection(self.entries(node))
            case "scoped_identifier" | "scoped_type_identifier" | "field_expression":
                return Reference(text_of(children(node)[-1]), field(node, "path") or field(node, "value"))
            case "reference_expression":
                return Choice(fields(node, "value"))
            case "if_expression":
                return Choice(fields(node, "consequence", "alternative"))
            case "block":
                return Choice(children(node)[-1:])
            case "call_expression":
                callee = field(node, "function")
                types = fields(callee, "type_arguments")
                return self.call(
                    field(callee, "function") if types else callee, self.entries(field(node, "arguments")), *types
                )
            case "struct_expression":
                return self.call(field(node, "name"), self.entries(field(node, "body")))
            case "attribute" | "macro_invocation":
                name, *rest = children(node)
                entries = [
                    each
                    for part in rest
                    for each in (self.entries(part) if part.type == "token_tree" else [Entry(part)])
                ]
                return Call(text_of(name).rpartition("::")[2], entries)
            case kind if kind in _KINDS or kind in _VALUES:
                return _declaration(node)
        return super().shape(node)

    def _token(self, name: Node) -> Shape:
        after = name.next_sibling
        after = after.next_sibling if after and after.type == "!" else after
        if after and after.type == "token_tree":
            return Call(text_of(name), self.entries(after))
        before = name.prev_sibling
        return Reference(text_of(name), before.prev_sibling if before and before.type == "::" else None)

    def entries(self, node: Node | None) -> list[Entry]:
        if node is None or node.type != "token_tree":
            return super().entries(node)
        tokens = [each for each in node.children[1:-1] if "comment" not in each.type]
        groups = (list(group) for is_comma, group in groupby(tokens, lambda each: each.type == ",") if not is_comma)
        return [entry for group in groups for entry in _token_entry(group)]

    def entry(self, node: Node) -> Entry:
        if node.type == "field_initializer" and (value := field(node, "value")):
            return Entry(value, field(node, "field"))
        return (
            Entry(children(node)[0], children(node)[0]) if node.type == "shorthand_field_initializer" else Entry(node)
        )

    def annotated_by(self, node: Node) -> Node | None:
        return following(node, "attribute_item") if node.type == "attribute_item" else None

    def results(self, body: Node) -> Iterator[Node]:
        yield body
        if body.type in self.blocks:
            yield from super().results(body)

    def is_test(self, node: Node) -> bool:
        return any(
            each.type == "mod_item" and text_of(field(each, "name")) in ("test", "tests") for each in ancestors(node)
        )


def _raw(hashes: int, fallback: Quoting) -> Quoting:
    return Quoting(f'r{"#" * hashes}"', f'"{"#" * hashes}', is_multiline=True, fallback=fallback)


def _token_entry(tokens: list[Node]) -> Iterator[Entry]:
    """Its value is the token that says the most: a string, a macro's name, or the last name of a path."""
    key = tokens[0] if len(tokens) > 2 and tokens[1].type in ("=", ":", "=>") else None
    for token in tokens[2 if key else 0 :]:
        if token.is_named and not (token.next_sibling and token.next_sibling.type == "::"):
            yield Entry(token, key)
            return


def _declaration(node: Node) -> Declaration:
    before = leading(node, "attribute_item")
    attributes = [each for each in before if each.type == "attribute_item"]
    blocks = (string(each, _BLOCK_DOC, is_indented=True) for each in before if text_of(each).startswith("/**"))
    doc = doc_comment(before) or next(blocks, None)
    name = field(node, "name") or field(node, "pattern")
    match _KINDS.get(node.type):
        case "function":
            parameters = children(field(node, "parameters"), "parameter")
            return Declaration("function", name, attributes, doc, parameters, value=field(node, "body"))
        case "type":
            members = [each for each in children(field(node, "body")) if each.type != "attribute_item"]
            return Declaration("type", name, attributes, doc, members, fields(node, "trait", "type"))
    return Declaration("value", name, attributes, doc, types=fields(node, "type"), value=field(node, "value"))
