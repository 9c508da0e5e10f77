"""Changes values in YAML, each in the style that it had wherever that style can hold the new text."""

import re
import warnings
from collections.abc import Iterator
from typing import Any

from toolsift.catalogue.readers.syntax.yaml import parse_yaml
from toolsift.errors import ReadError
from toolsift.shipping.changes import Node, Obstacle, Splice, line_start
from toolsift.shipping.json_splices import JsonText

_REST_OF_LINE = re.compile(r"[^\r\n]*+")
_BLOCK = re.compile(r"[|>][-+\d]*+([^\r\n]*+)(?:\s*[\r\n]( *+)\S)?")
# Text to Toolsift, but not to a reader of YAML 1.1.
_TYPED_ELSEWHERE = re.compile(r"(?i)y|n|yes|no|on|off|=|<<|[-+.]?\d[\d:_.tz+ -]*")
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t", "\r": "\\r"}


class YamlText(JsonText):
    def tree(self) -> Node:
        from ruamel.yaml import YAML
        from ruamel.yaml.error import YAMLError

        offset = self.parsed.span.start
        try:
            with warnings.catch_warnings(action="ignore"):
                events = list(YAML(typ="safe", pure=True).parse(self.text[offset : self.parsed.span.end]))
        except YAMLError as error:  # The reader forgives more than this parser does.
            raise Obstacle("it is not valid YAML as it stands, perhaps because of no-break spaces") from error
        used = {event.anchor for event in events if type(event).__name__ == "AliasEvent"}
        top = Node(0, 0, style="records")
        stack = [top]
        key: tuple[Node, str] | None = None
        for event in events:
            kind, parent = type(event).__name__.removesuffix("Event"), stack[-1]
            start, end = event.start_mark.index + offset, event.end_mark.index + offset
            if kind in ("MappingEnd", "SequenceEnd"):
                stack.pop()
                parent.end = end if parent.style in ("{", "[") else max(node.end for node in parent.members.values())
            if kind not in ("Scalar", "Alias", "MappingStart", "SequenceStart"):
                continue
            node = Node(start, end, style=getattr(event, "style", None) or "", shared=event.anchor in used)
            if kind == "Scalar" and start == end:
                if parent is top:
                    continue
                colon = self.text.find(":", key[0].end, end + 1) if key else -1
                node.start = node.end = colon + 1 if colon >= 0 else start
            elif node.style in ("|", ">"):
                node.end = self._end_of_line(self._before_space(end))
            if parent.style not in ("map", "{"):
                parent.members[len(parent.members)] = node
            elif key is None:
                key = node, getattr(event, "value", "")
            else:
                parent.members[key[1]] = node
                node.key, key = key[0], None
            if kind.endswith("Start"):
                node.style = (("list", "map"), ("[", "{"))[bool(event.flow_style)][kind == "MappingStart"]
                stack.append(node)
        return top if self.parsed.records else top.members[0]

    def replace(self, node: Node, value: Any, parent: Node) -> Splice:
        if node.style in ("map", "list") and node.key:
            block = self._block(value, self._column(node.key.start) + 2)
            return Splice(self.text.index(":", node.key.end) + 1, node.end, block)
        if not isinstance(value, str):
            new = self._inline(value)
        elif node.style in ("|", ">"):
            new = self._block_scalar(node, value)
        else:
            new = self._scalar(value, node.style, in_flow=parent.style in ("{", "["))
        return Splice(node.start, node.end, new if node.end > node.start else f" {new}")

    def resize(self, parent: Node, removed: set[Node], added: list[tuple[str | int, Any]]) -> Iterator[Splice]:
        if parent.style == "records":
            raise Obstacle("whole YAML documents cannot be added or removed")
        if parent.style not in ("map", "list"):
            yield from super().resize(parent, removed, added)
            return
        members = list(parent.members.values())
        starts = [node.first if node.key else self._dash(node) for node in members]
        leading = True
        for at, node in enumerate(members):
            leading = leading and node in removed
            if node not in removed:
                continue
            end = self._end_of_line(node.end)
            if leading and at + 1 == len(members):
                yield Splice(starts[at], end, "" if added else "  {}" if node.key else "  []")
            elif leading:  # The next member takes its place, which may be beside a dash.
                following = re.compile(r"\s*+").match(self.text, end)
                yield Splice(starts[at], following.end() if following else end, "")
            else:
                yield Splice(line_start(self.text, starts[at]) - len(self.eol), end, "")
        end = self._end_of_line(parent.end)
        for key, value in added:
            yield Splice(
                end, end, self._block({key: value} if parent.style == "map" else [value], self._column(starts[0]))
            )

    def _block(self, value: Any, column: int) -> str:
        """What follows a colon or a dash."""
        if not value or not isinstance(value, dict | list):
            return " " + (self._scalar(value) if isinstance(value, str) else self._inline(value))
        margin = self.eol + " " * column
        if isinstance(value, dict):
            return "".join(f"{margin}{self._scalar(k)}:{self._block(v, column + 2)}" for k, v in value.items())
        return "".join(f"{margin}- {self._block(item, column + 2).lstrip()}" for item in value)

    def dump(self, value: Any, indent: str | None = None) -> str:
        return self._inline(value)

    def _inline(self, value: Any) -> str:
        if isinstance(value, dict):
            return "{" + ", ".join(f"{self._inline(key)}: {self._inline(item)}" for key, item in value.items()) + "}"
        if isinstance(value, list):
            return "[" + ", ".join(map(self._inline, value)) + "]"
        return self._scalar(value, '"') if isinstance(value, str) else super().dump(value)

    def _scalar(self, value: str, style: str = "", *, in_flow: bool = False) -> str:
        if value.isprintable() and self.can_hold(value):
            if style == "'":
                return "'" + value.replace("'", "''") + "'"
            is_plain = not style and not _TYPED_ELSEWHERE.fullmatch(value)
            if is_plain and _reads_as(f"k: {{k: {value}}}" if in_flow else f"k:\n k: {value}", {"k": value}):
                return value
        return '"' + "".join(map(self._escaped, value)) + '"'

    def _escaped(self, character: str) -> str:
        if character.isprintable() and self.can_hold(character):
            return _ESCAPES.get(character, character)
        code = ord(character)
        return _ESCAPES.get(character) or (f"\\u{code:04x}" if code < 0x10000 else f"\\U{code:08x}")

    def _block_scalar(self, node: Node, value: str) -> str:
        head = _BLOCK.search(self.text, node.start, node.end)
        comment, indent = (head[1], head[2]) if head else ("", "")
        body = value.removesuffix("\n")
        # Without a last line break in the file, the block could not end in one.
        fits = indent and (body == value or node.end < len(self.text)) and not body.endswith(("\n", " "))
        if fits and body.replace("\n", "").isprintable() and self.can_hold(body):
            header = node.style + ("-" if body == value else "") + comment
            folded = re.sub(r"\n+", "\\g<0>\n", body) if node.style == ">" else body
            lines = [header, *(line and indent + line for line in folded.split("\n"))]
            if body and _reads_as("k: " + "\n".join(lines) + "\n", value):
                return self.eol.join(lines)
        return self._scalar(value, '"') + comment

    def _dash(self, node: Node) -> int:
        return self.text.rfind("-", 0, node.start)

    def _column(self, offset: int) -> int:
        return offset - line_start(self.text, offset)

    def _end_of_line(self, offset: int) -> int:
        rest = _REST_OF_LINE.match(self.text, offset)
        return rest.end() if rest else offset


def _reads_as(text: str, value: object) -> bool:
    try:
        return bool(parse_yaml(text).document == {"k": value})
    except ReadError:
        return False
