"""Changes values in JSON and JSON Lines, and leaves every other character alone."""

import json
import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Any, Literal

from toolsift.catalogue.readers.syntax.parsed import ParsedText
from toolsift.catalogue.tool import Pointer
from toolsift.shipping.splices import (
    AppendValue,
    RemoveValue,
    RenameKey,
    SetValue,
    Splice,
    ValueChange,
    WriteError,
    newline_of,
)

_COMMENT = r"//[^\r\n]*+|/\*.*?\*/"
# A comment, or in the group a string, a bracket or a bare value.
_TOKEN = re.compile(rf'{_COMMENT}|("(?:[^"\\]++|\\.)*+"|[\[\]{{}}]|[\w.+-]++)', re.DOTALL)
_NEXT_COMMA = re.compile(rf"(?:\s++|{_COMMENT})*+,", re.DOTALL)
_RECORD_END = re.compile(r"[ \t,]*+(?:\r\n?|\n)?")
# Each of these ends where JSON begins: at once, at the start of a later line, or after a label such as `data:`.
_JSON_AT_START = re.compile(rf"(?:\s++|{_COMMENT})*+(?=[\[{{])", re.DOTALL)
_JSON_AT_MARGIN = re.compile(r"^(?=\{|\[\s*+\{)", re.MULTILINE)
_JSON_AFTER_LABEL = re.compile(r"(?:^|[=:\t\ufeff] *+)(?=\{|\[\s*+\{)", re.MULTILINE)
_ESCAPE = re.compile(r"\\(?:u[0-9a-fA-F]{4}|.)")
# Some encoders always escape these.
_OPTIONAL_ESCAPES = {"/": "\\/", "<": "\\u003c", ">": "\\u003e", "&": "\\u0026"}
# It looks back last, since a pattern that starts with plain text is found many times as fast.
_SPACE_AFTER_COLON = re.compile(r'": (?<!\\": )')
_INDENT = re.compile(r"[ \t]*+")
_FIRST_INDENT = re.compile(r'[\r\n]([ \t]++)["{]')
_ALIASED = "its text is shared through a YAML alias, so changing it would change other places too"
_NOT_WHOLE = "its JSON is broken up by other text"

# "records" is a run of lines or YAML documents, with no brackets around it.
NodeKind = Literal["scalar", "object", "list", "records"]


@dataclass(eq=False, slots=True)
class ValueNode:
    """Where a value lies in the text, with a node for each value inside it."""

    start: int
    end: int
    kind: NodeKind = "scalar"
    members: "dict[str | int, ValueNode]" = field(default_factory=dict)
    key: "ValueNode | None" = None
    # Only in YAML: whether it is laid out by indentation, a scalar's style (' " | >), and whether an alias shares it.
    is_block: bool = False
    style: str = ""
    is_aliased: bool = False

    @property
    def start_with_key(self) -> int:
        return (self.key or self).start


@dataclass
class MemberChanges:
    """The members that one list or object loses, renames and gains."""

    removed: set[ValueNode] = field(default_factory=set)
    new_keys: dict[ValueNode, str] = field(default_factory=dict)
    added: list[tuple[str | int, Any]] = field(default_factory=list)


def scan_json(text: str, start: int, end: int) -> ValueNode:
    """The first object or list between the offsets."""
    lead_in = (
        _JSON_AT_START.match(text, start, end)
        or _JSON_AT_MARGIN.search(text, start, end)
        or _JSON_AFTER_LABEL.search(text, start, end)
    )
    open_nodes: list[ValueNode] = []
    key = None
    for match in _TOKEN.finditer(text, lead_in.end() if lead_in else start, end):
        token = match[1]
        if not token:
            continue
        if token in ("]", "}"):
            node = open_nodes.pop()
            node.end = match.end()
        else:
            node = ValueNode(match.start(), match.end())
            if open_nodes:
                parent = open_nodes[-1]
                if parent.kind == "list":
                    parent.members[len(parent.members)] = node
                elif key is None:
                    key = node
                else:
                    parent.members[_key_text(text, key)] = node
                    node.key = key
                    key = None
            if token in ("[", "{"):
                node.kind = "list" if token == "[" else "object"
                open_nodes.append(node)
        if not open_nodes:
            return node
    raise WriteError(_NOT_WHOLE)


def _key_text(text: str, key: ValueNode) -> Any:
    try:
        return json.loads(text[key.start : key.end], strict=False)
    except ValueError as error:  # A bracket in the text around the JSON was taken for its start.
        raise WriteError(_NOT_WHOLE) from error


class JsonEditor:
    """Turns changes to values into splices of one JSON text, in that text's own layout and escapes.

    YAML's flow style has the same brackets and commas, so `YamlEditor` builds on this.
    """

    def __init__(self, text: str, parsed: ParsedText, encoding: str) -> None:
        self.text = text
        self.parsed = parsed
        self.encoding = encoding
        self.newline = newline_of(text)

    def splices(self, changes: Iterable[ValueChange]) -> Iterator[Splice]:
        root = self.tree()
        by_parent: dict[ValueNode, MemberChanges] = defaultdict(MemberChanges)
        for change in changes:
            if isinstance(change, AppendValue):
                by_parent[_node_at(root, change.pointer)].added.append((change.key, change.value))
                continue
            if not change.pointer:
                raise WriteError("the file is this one tool, and has no list to change")
            parent = _node_at(root, change.pointer[:-1])
            key = change.pointer[-1]
            node = parent.members.get(key)
            match change:
                case SetValue() if node is None:
                    by_parent[parent].added.append((key, change.value))
                case SetValue() if node and not node.is_aliased:
                    yield self.replace_value(node, change.value, parent)
                case RemoveValue() if node:
                    by_parent[parent].removed.add(node)
                case RenameKey() if node and node.key:
                    by_parent[parent].new_keys[node] = change.key
                    yield self.replace_value(node.key, change.key, parent)
                case _:
                    raise WriteError(_ALIASED)
        # Innermost first, for additions that land on the same offset.
        for parent in sorted(by_parent, key=lambda node: (-node.start, node is root)):
            members = by_parent[parent]
            _require_distinct_keys(parent, members)
            if members.removed or members.added:
                yield from self.change_members(parent, members)

    def tree(self) -> ValueNode:
        if not self.parsed.records:
            return scan_json(self.text, self.parsed.span.start, self.parsed.span.end)
        records = (scan_json(self.text, span.start, span.end) for span in self.parsed.records)
        return ValueNode(0, len(self.text), "records", dict(enumerate(records)))

    def replace_value(self, node: ValueNode, value: Any, parent: ValueNode) -> Splice:
        is_multiline = self._is_multiline(node if node.members else parent)
        indent = self._indent_at(node.start_with_key) if is_multiline else None
        return Splice(node.start, node.end, self.dump(value, indent))

    def change_members(self, parent: ValueNode, changes: MemberChanges) -> Iterator[Splice]:
        if parent.kind == "records":
            yield from self._change_records(parent, changes)
            return
        members = list(parent.members.values())
        comma_ends = {node: comma.end() for node in members if (comma := _NEXT_COMMA.match(self.text, node.end))}
        has_trailing_comma = bool(members) and members[-1] in comma_ends
        for node in changes.removed:
            yield self._removal(node, comma_ends.get(node, node.end))
        kept = [node for node in members if node not in changes.removed]
        if kept:
            last = kept[-1]
            needs_comma = bool(changes.added) or has_trailing_comma
            if last in comma_ends and not needs_comma:
                yield Splice(comma_ends[last] - 1, comma_ends[last], "")
            elif last not in comma_ends and changes.added:
                yield Splice(last.end, last.end, ",")
        if changes.added:
            new_members = self._new_members(parent, changes.added)
            end = self.back_over_space(parent.end - 1)
            yield Splice(end, end, f"{new_members}," if has_trailing_comma else new_members)

    def _removal(self, node: ValueNode, end: int) -> Splice:
        start = self.back_over_space(node.start_with_key)
        follows_comment = self._last_slashes_before(start) >= self.line_start(start)
        if follows_comment and not self._is_at_line_end(end):
            start = node.start_with_key  # The line break ends the comment, and must stay.
        return Splice(start, end, "")

    def _new_members(self, parent: ValueNode, added: list[tuple[str | int, Any]]) -> str:
        indent = None
        gap = " " if self._is_spaced and parent.members else ""
        if self._is_multiline(parent):
            indent = self._indent_at(_last_member(parent).start_with_key)
            gap = self.newline + indent
        texts = []
        for key, value in added:
            label = self.dump(key) + self._colon if parent.kind == "object" else ""
            texts.append(gap + label + self.dump(value, indent))
        return ",".join(texts)

    def _change_records(self, records: ValueNode, changes: MemberChanges) -> Iterator[Splice]:
        for node in changes.removed:
            ending = _RECORD_END.match(self.text, node.end)
            yield Splice(node.start, ending.end() if ending else node.end, "")
        last = _last_member(records)
        end = self.parsed.span.end
        is_at_line_start = self.text[end - 1] in "\r\n" or last in changes.removed
        for _, value in changes.added:
            record = self.dump(value, "" if self._is_multiline(last) else None)
            yield Splice(end, end, record + self.newline if is_at_line_start else self.newline + record)

    def dump(self, value: Any, indent: str | None = None) -> str:
        """The value as this file would write it: on one line, or on several that each start with `indent`."""
        if indent is None:
            comma = ", " if self._is_spaced else ","
            text = json.dumps(value, ensure_ascii=self._escapes_non_ascii, separators=(comma, self._colon))
        else:
            text = json.dumps(value, ensure_ascii=self._escapes_non_ascii, indent=self._indent_step)
            text = text.replace("\n", self.newline + indent)
        if not text.isascii():
            text = "".join(each if self.can_encode(each) else json.dumps(each)[1:-1] for each in text)
        for character, escape in self._always_escaped.items():
            text = text.replace(character, escape)
        return text

    def can_encode(self, text: str) -> bool:
        return text.encode(self.encoding, "replace").decode(self.encoding) == text

    def back_over_space(self, offset: int) -> int:
        while offset and self.text[offset - 1].isspace():
            offset -= 1
        return offset

    def line_start(self, offset: int) -> int:
        return self._line_starts[bisect_right(self._line_starts, offset) - 1]

    def _indent_at(self, offset: int) -> str:
        indent = _INDENT.match(self.text, self.line_start(offset), offset)
        return indent[0] if indent else ""

    def _last_slashes_before(self, offset: int) -> int:
        count = bisect_right(self._slashes, offset - len("//"))
        return self._slashes[count - 1] if count else -1

    # These two are looked up, since searching back would cross the whole of a minified file for each change.
    @cached_property
    def _line_starts(self) -> list[int]:
        returns = re.finditer("\r", self.text.partition("\n")[0])
        return [0, *(found.end() for found in chain(returns, re.finditer("\n", self.text)))]

    @cached_property
    def _slashes(self) -> list[int]:
        return [found.start() for found in re.finditer("//", self.text)]

    def _is_at_line_end(self, offset: int) -> bool:
        return self.text[offset : offset + 200].lstrip(" \t").startswith(("\r", "\n"))

    def _is_multiline(self, node: ValueNode) -> bool:
        return bool(node.members) and self.line_start(_last_member(node).start_with_key) > node.start

    @cached_property
    def _escapes(self) -> set[str]:
        # Not findall, which would keep the GIL from the window for the whole file.
        return {found[0] for found in _ESCAPE.finditer(self.text)}

    @cached_property
    def _always_escaped(self) -> dict[str, str]:
        return {
            character: escape
            for character, escape in _OPTIONAL_ESCAPES.items()
            if escape in self._escapes and character not in self.text.replace(escape, "")
        }

    @cached_property
    def _escapes_non_ascii(self) -> bool:
        codes = (int(escape[2:], 16) for escape in self._escapes if len(escape) > 2)
        return self.text.isascii() and any(code > 127 for code in codes)

    @cached_property
    def _is_spaced(self) -> bool:
        return bool(_SPACE_AFTER_COLON.search(self.text)) or self.parsed.syntax == "YAML"

    @property
    def _colon(self) -> str:
        return ": " if self._is_spaced else ":"

    @cached_property
    def _indent_step(self) -> str:
        found = _FIRST_INDENT.search(self.text)
        return found[1] if found else "  "


def _node_at(root: ValueNode, pointer: Pointer) -> ValueNode:
    node = root
    for step in pointer:
        # What the document has and the text lacks came through an alias or a merge key.
        if step not in node.members or node.members[step].is_aliased:
            raise WriteError(_ALIASED)
        node = node.members[step]
    return node


def _last_member(node: ValueNode) -> ValueNode:
    return next(reversed(node.members.values()))


def _require_distinct_keys(parent: ValueNode, changes: MemberChanges) -> None:
    """Only the keys that are left after all the changes count, so tools can swap or take over names."""
    if parent.kind != "object":
        return
    keys = [changes.new_keys.get(node, key) for key, node in parent.members.items() if node not in changes.removed]
    keys += [key for key, _ in changes.added]
    for key, count in Counter(keys).items():
        if count > 1:
            raise WriteError(f"the file lists its tools by name, and would have two called {key}")
