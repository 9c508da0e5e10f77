"""Changes values in JSON and JSON Lines, and leaves every other character alone."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from toolsift.catalogue.readers.syntax.parsed import Parsed, Span
from toolsift.shipping.changes import GONE, Change, NewKey, Node, Obstacle, Splice, indent_at, line_end, line_start

_COMMENT = r"//[^\r\n]*+|/\*.*?\*/"
_TOKEN = re.compile(rf'{_COMMENT}|("(?:[^"\\]++|\\.)*+"|[\[\]{{}}]|[\w.+-]++)', re.DOTALL)
_COMMA = re.compile(rf"(?:\s++|{_COMMENT})*+,", re.DOTALL)
_OPENING = re.compile(rf"(?:\s++|{_COMMENT})*+(?=[\[{{])", re.DOTALL)
_LATER_OPENING = re.compile(r"(?:^|[=:\t\ufeff] *+)(?=\{|\[\s*+\{)", re.MULTILINE)
_MARGIN = re.compile(r"^(?=\{|\[\s*+\{)", re.MULTILINE)
_ESCAPE = re.compile(r"\\(?:u[0-9a-fA-F]{4}|.)")
_SPACED = re.compile(r'(?<!\\)": ')
SHARED = "its text is shared through a YAML alias, so changing it would change other places too"


class JsonText:
    """YAML's flow style has the same brackets and commas, so its editor builds on this one."""

    def __init__(self, text: str, parsed: Parsed, encoding: str) -> None:
        self.text, self.parsed, self.encoding = text, parsed, encoding
        self.eol = line_end(text)

    def splices(self, changes: Iterable[Change]) -> Iterator[Splice]:
        root = self.tree()
        removed: dict[Node, set[Node]] = defaultdict(set)
        added: dict[Node, list[tuple[str | int, Any]]] = defaultdict(list)
        for pointer, value in changes:
            if not pointer:
                raise Obstacle("the file is this one tool, and has no list to change")
            parent = root
            for step in pointer[:-1]:
                if step not in parent.members or parent.members[step].shared:
                    raise Obstacle(SHARED)
                parent = parent.members[step]
            node = parent.members.get(pointer[-1])
            if node is None and (value is GONE or isinstance(value, NewKey)):
                raise Obstacle(SHARED)
            if node is None:
                added[parent].append((pointer[-1], value))
            elif value is GONE:
                removed[parent].add(node)
            elif isinstance(value, NewKey) and node.key:
                yield self.replace(node.key, value.name, parent)
            elif node.shared:
                raise Obstacle(SHARED)
            else:
                yield self.replace(node, value, parent)
        # Innermost first, for additions that land on the same offset.
        for parent in sorted({*removed, *added}, key=lambda node: (-node.start, node is root)):
            yield from self.resize(parent, removed[parent], added[parent])

    def tree(self) -> Node:
        if not self.parsed.records:
            return self._scan(self.parsed.span)
        return Node(0, len(self.text), dict(enumerate(map(self._scan, self.parsed.records))), style="records")

    def _name(self, key: Node) -> Any:
        try:
            return json.loads(self.text[key.start : key.end], strict=False)
        except ValueError as error:  # A bracket in the text around the JSON was taken for its start.
            raise Obstacle("its JSON is broken up by other text") from error

    def _scan(self, span: Span) -> Node:
        searches = (_OPENING.match, _MARGIN.search, _LATER_OPENING.search)
        opening = next((found for search in searches if (found := search(self.text, span.start, span.end))), None)
        stack: list[Node] = []
        key = None
        for token in _TOKEN.finditer(self.text, opening.end() if opening else span.start, span.end):
            if not (word := token[1]):
                continue
            if word in "]}":
                node = stack.pop()
                node.end = token.end()
            else:
                node = Node(*token.span(), style=word[0])
                if stack and stack[-1].style == "[":
                    stack[-1].members[len(stack[-1].members)] = node
                elif stack and key is None:
                    key = node
                elif stack and key:
                    stack[-1].members[self._name(key)] = node
                    node.key, key = key, None
                if word in "[{":
                    stack.append(node)
            if not stack:
                return node
        raise Obstacle("its JSON is broken up by other text")

    def replace(self, node: Node, value: Any, parent: Node) -> Splice:
        spread = self._is_spread(node if node.members else parent)
        return Splice(node.start, node.end, self.dump(value, indent_at(self.text, node.first) if spread else None))

    def resize(self, parent: Node, removed: set[Node], added: list[tuple[str | int, Any]]) -> Iterator[Splice]:
        text, members = self.text, list(parent.members.values())
        if parent.style == "records":
            yield from self._resize_records(members, removed, added)
            return
        commas = {node: found.end() for node in members if (found := _COMMA.match(text, node.end))}
        trailing = bool(members) and members[-1] in commas
        kept = [node for node in members if node not in removed]
        for node in removed:
            start = self._before_space(node.first)
            if "//" in text[line_start(text, start) : start] and not self._ends_line(commas.get(node, node.end)):
                start = node.first  # The line break ends a comment, and must stay.
            yield Splice(start, commas.get(node, node.end), "")
        if kept and kept[-1] in commas and not added and not trailing:
            yield Splice(commas[kept[-1]] - 1, commas[kept[-1]], "")
        if not added:
            return
        if kept and kept[-1] not in commas:
            yield Splice(kept[-1].end, kept[-1].end, ",")
        indent = indent_at(text, members[-1].first) if self._is_spread(parent) else None
        gap = self.eol + indent if indent is not None else " " if self._spaced and members else ""
        items = [
            gap + (self.dump(key) + self._colon if parent.style == "{" else "") + self.dump(value, indent)
            for key, value in added
        ]
        at = self._before_space(parent.end - 1)
        yield Splice(at, at, ",".join(items) + ("," if trailing else ""))

    def _resize_records(self, nodes: list[Node], removed: set[Node], added: list[tuple[Any, Any]]) -> Iterator[Splice]:
        for node in removed:
            rest = re.compile(r"[ \t,]*+(?:\r\n?|\n)?").match(self.text, node.end)
            yield Splice(node.start, rest.end() if rest else node.end, "")
        at = self.parsed.span.end
        ended = self.text[at - 1] in "\r\n" or nodes[-1] in removed
        for _, value in added:
            line = self.dump(value, "" if self._is_spread(nodes[-1]) else None)
            yield Splice(at, at, line + self.eol if ended else self.eol + line)

    def dump(self, value: Any, indent: str | None = None) -> str:
        if indent is None:
            text = json.dumps(value, ensure_ascii=self._ascii, separators=(", " if self._spaced else ",", self._colon))
        else:
            text = json.dumps(value, ensure_ascii=self._ascii, indent=self._step).replace("\n", self.eol + indent)
        if not text.isascii():
            text = "".join(each if self.can_hold(each) else json.dumps(each)[1:-1] for each in text)
        for character, escape in (("/", "\\/"), ("<", "\\u003c"), (">", "\\u003e"), ("&", "\\u0026")):
            if escape in self._escapes and character not in self.text.replace(escape, ""):
                text = text.replace(character, escape)
        return text

    def can_hold(self, text: str) -> bool:
        return text.encode(self.encoding, "replace").decode(self.encoding) == text

    def _before_space(self, offset: int) -> int:
        while offset and self.text[offset - 1].isspace():
            offset -= 1
        return offset

    def _ends_line(self, offset: int) -> bool:
        return self.text[offset : offset + 200].lstrip(" \t").startswith(("\r", "\n"))

    def _is_spread(self, node: Node) -> bool:
        last = next(reversed(node.members.values()), None)
        return last is not None and line_start(self.text, last.first) > node.start

    @cached_property
    def _escapes(self) -> set[str]:
        return set(_ESCAPE.findall(self.text))

    @cached_property
    def _ascii(self) -> bool:
        return self.text.isascii() and any(len(each) == 6 and int(each[2:], 16) > 127 for each in self._escapes)

    @cached_property
    def _spaced(self) -> bool:
        return bool(_SPACED.search(self.text)) or self.parsed.syntax == "YAML"

    @property
    def _colon(self) -> str:
        return ": " if self._spaced else ":"

    @cached_property
    def _step(self) -> str:
        found = re.search(r'[\r\n]([ \t]++)["{]', self.text)
        return found[1] if found else "  "
