"""One file of code, parsed on first use, and a node of it in the context that it was reached in."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from time import perf_counter
from typing import NamedTuple

from tree_sitter import Node, Parser, Tree

from toolsift.code.languages.registry import BY_SUFFIX
from toolsift.code.place import Place
from toolsift.code.syntax import Import, Shape, String
from toolsift.errors import ReadError
from toolsift.io import files
from toolsift.io.files import Decoded
from toolsift.runtime.steps import Steps

log = logging.getLogger(__name__)

_WORD = re.compile(rb"[\w\x80-\xff][\w\x80-\xff-]*")
_LINE_REACH = 40
_BYTES_A_STEP = 16_384
_SECONDS_A_STEP = 0.002


def folded(name: str) -> str:
    """What `get_issue`, `get-issue` and `GetIssue` have in common."""
    return re.sub(r"[\W_]", "", name).lower()


def folded_word(word: bytes) -> bytes:
    return word.lower().translate(None, b"_-")


class CodeFile:
    """Offsets are into `data`, which is UTF-8 whatever the file's own encoding is."""

    def __init__(self, path: Path, name: str, decoded: Decoded | None = None) -> None:
        self.path = path
        self.name = name
        self.language = BY_SUFFIX[path.suffix]
        if decoded:
            self.decoded = decoded
        self._shapes: dict[Node, Shape] = {}

    @cached_property
    def decoded(self) -> Decoded:
        try:
            return files.decode(files.read_bytes(self.path))
        except (OSError, ReadError):
            # It has changed since the folder was read.
            return Decoded("", "utf-8")

    @cached_property
    def data(self) -> bytes:
        return self.decoded.text.encode()

    @cached_property
    def newline(self) -> str:
        return "\r\n" if self.data.partition(b"\n")[0].endswith(b"\r") else "\n"

    @cached_property
    def tree(self) -> Tree:
        return self.language.parser().parse(self.data)

    @cached_property
    def _offsets(self) -> Mapping[bytes, list[int]]:
        offsets: dict[bytes, list[int]] = defaultdict(list)
        self._add_offsets(offsets, 0, len(self.data))
        return offsets

    def _add_offsets(self, offsets: dict[bytes, list[int]], start: int, end: int) -> None:
        for word in _WORD.finditer(self.data, start, end):
            offsets[folded_word(word[0])].append(word.start())

    def parse_in_steps(self) -> Steps[None]:
        """So that the first use of a large file does not stall the window."""
        data = self.data
        if "tree" in vars(self) or len(data) < _BYTES_A_STEP:
            return
        parser = self.language.parser()
        while (tree := _parse_for_a_while(parser, data)) is None:
            yield
        # From the bytes this time, since a node's text is slow to get through the callback. Every node is reused.
        self.tree = parser.parse(data, tree)
        offsets: dict[bytes, list[int]] = defaultdict(list)
        start = 0
        while start < len(data):
            end = data.find(b" ", start + _BYTES_A_STEP) + 1 or len(data)
            self._add_offsets(offsets, start, end)
            start = end
            yield
        self._offsets = offsets

    def release(self) -> None:
        """Forget what can be worked out again."""
        self._shapes.clear()
        for name in ("tree", "_offsets"):
            vars(self).pop(name, None)

    @cached_property
    def imports(self) -> dict[str, Import]:
        return self.language.imports(self.tree.root_node)

    @cached_property
    def module_names(self) -> tuple[str, str]:
        """What other files may call it: its own name or its folder's."""
        return folded(self.path.stem), folded(self.path.parent.name)

    def around_each(self, word: str) -> Iterator[str]:
        """The word with a little of the text on each side, found without parsing."""
        text = self.decoded.text
        for found in re.finditer(re.escape(word), text):
            before = text[max(found.start() - _LINE_REACH, 0) : found.start()].rpartition("\n")[2]
            yield before + text[found.start() : found.end() + _LINE_REACH]

    def shape(self, node: Node) -> Shape:
        if node not in self._shapes:
            try:
                shape = self.language.shape(node)
            except (IndexError, ValueError):
                # Code that does not parse may lack a part that its grammar requires. With no shape, it is left alone.
                log.debug("A %s has no shape", node.type)
                shape = None
            self._shapes[node] = None if isinstance(shape, String) and not self._has_its_marks(shape) else shape
        return self._shapes[node]

    def _has_its_marks(self, string: String) -> bool:
        """A string of bytes has others, and one that is not closed lacks one."""
        source, quoting = self.data[string.start : string.end], string.quoting
        return source.startswith(quoting.opening.encode()) and source[len(quoting.opening) :].endswith(
            quoting.closing.encode()
        )

    def occurrences(self, word: str) -> Iterator["Code"]:
        """The smallest node at each place where the word stands, however it is cased and joined."""
        for offset in self._offsets.get(folded_word(word.encode(errors="replace")), ()):
            if node := self.tree.root_node.named_descendant_for_byte_range(offset, offset + 1):
                yield Code(self, node)

    def place(self, offset: int) -> Place:
        return Place(self.name, self.data.count(b"\n", 0, offset) + 1)

    def text(self, start: int, end: int) -> str:
        return self.data[start:end].decode()

    def before_on_line(self, offset: int) -> str:
        return self.text(self.data.rfind(b"\n", 0, offset) + 1, offset)

    def indent_at(self, offset: int) -> str:
        line = self.before_on_line(offset)
        return line.removesuffix(line.lstrip(" \t"))


def _parse_for_a_while(parser: Parser, data: bytes) -> Tree | None:
    """The parser goes on from where it stopped."""
    deadline = perf_counter() + _SECONDS_A_STEP
    try:
        return parser.parse(
            lambda at, _: data[at : at + _BYTES_A_STEP], progress_callback=lambda *_: perf_counter() > deadline
        )
    except ValueError:
        if perf_counter() <= deadline:
            raise
        return None


@dataclass(frozen=True)
class Code:
    """A node, with the arguments of the call that led to it, and the names that were followed on the way."""

    file: CodeFile
    node: Node
    # By the parameter's declaration.
    arguments: Mapping[Node, "Code"] = field(default_factory=dict, compare=False)
    via: tuple["Hop", ...] = field(default=(), compare=False)

    @property
    def shape(self) -> Shape:
        return self.file.shape(self.node)

    @property
    def place(self) -> Place:
        return self.file.place(self.node.start_byte)

    def at(self, node: Node) -> "Code":
        return Code(self.file, node, self.arguments, self.via)

    def holds(self, other: "Code") -> bool:
        node = other.node
        return (
            other.file is self.file and self.node.start_byte <= node.start_byte and node.end_byte <= self.node.end_byte
        )

    def reached_from(self, reference: "Code") -> "Code":
        return replace(self, via=(*reference.via, Hop(reference, self)))


class Hop(NamedTuple):
    """From a name to what it stands for."""

    reference: Code
    target: Code
