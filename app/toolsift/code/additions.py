"""Finds where a description or a search hint can be added to a tool or a parameter that has none."""

import re
from collections.abc import Generator, Iterator, Sequence

from toolsift.catalogue.tool import SEARCH_HINT_KEY
from toolsift.code.codebase import Codebase
from toolsift.code.file import Code
from toolsift.code.quoting import PLAIN, Quoting
from toolsift.code.strings import Run, StringLiteral
from toolsift.code.syntax import (
    Call,
    Choice,
    Collection,
    Declaration,
    Entry,
    Insertion,
    Reference,
    String,
    name_of,
    text_of,
    usual_quoting,
)
from toolsift.code.text import Segment, Text

_PYTHON_SERVERS = ("FastMCP", "MCPServer")
_TAKES_DESCRIPTION = re.compile(r"(?i)(?:tool|schema|param|arg)$")


def room_for_description(codes: Sequence[Code], beside: str) -> Text | None:
    """An empty text, with the syntax that declares it in its marks. `beside` is a key that it may follow."""
    for code in codes:
        for addition in (*filter(None, [code.file.language.addition(code.node)]), *_after_key(code, beside)):
            return empty_text(code, addition)
    return None


def room_for_hint(roots: Sequence[Code], codebase: Codebase) -> Text | None:
    """Only where the MCP SDKs are known to take one. Another framework's decorator might refuse it, and crash."""
    for root in roots:
        shape = root.shape
        if root.file.name.endswith(".py"):
            decorators = map(root.at, shape.annotations) if isinstance(shape, Declaration) else [root]
            has_sdk = has_python_sdk(codebase)
            additions = (each for code in decorators if has_sdk for each in _meta_argument(code))
        elif isinstance(shape, Call) and shape.name == "registerTool" and len(shape.entries) > 1:
            additions = _meta_property(root.at(shape.entries[1].value), needs=set())
        else:
            additions = _meta_property(root, needs={"name", "inputSchema"})
        if addition := next(additions, None):
            return empty_text(root, addition)
    return None


def has_python_sdk(codebase: Codebase) -> bool:
    return any(codebase.files_with(name) for name in _PYTHON_SERVERS)


def _meta_argument(decorator: Code) -> Generator[Insertion, None, None]:
    """For `@server.tool`, with or without arguments."""
    while isinstance(shape := decorator.shape, Choice) and len(shape.options) == 1:
        decorator = decorator.at(shape.options[0])
    quoting, end = usual_quoting(decorator.node), decorator.node.end_byte
    start = f"meta={{{quoting.opening}{SEARCH_HINT_KEY}{quoting.closing}: "
    if isinstance(shape, Reference) and shape.owner and shape.name == "tool":
        yield Insertion(end, f"({start}", quoting, "})")
    elif isinstance(shape, Call) and shape.receiver and shape.name == "tool":
        if not shape.entries:
            yield Insertion(end - 1, start, quoting, "}")
        elif _lacks(shape.entries, "meta"):
            yield _last_entry(decorator, shape.entries, start, quoting, "}")


def _meta_property(code: Code, needs: set[str]) -> Generator[Insertion, None, None]:
    """For a JavaScript object that has these keys."""
    shape, quoting = code.shape, usual_quoting(code.node)
    if code.node.type == "object" and isinstance(shape, Collection) and shape.entries:
        is_definition = needs <= {name_of(entry.key) for entry in shape.entries}
        if is_definition and _lacks(shape.entries, "_meta"):
            start = f"_meta: {{ {quoting.opening}{SEARCH_HINT_KEY}{quoting.closing}: "
            yield _last_entry(code, shape.entries, start, quoting, " }")


def _lacks(entries: Sequence[Entry], key: str) -> bool:
    """What is spread into them may have it."""
    return not any(name_of(each.key) == key or text_of(each.value).startswith(("**", "...")) for each in entries)


def _last_entry(code: Code, entries: Sequence[Entry], start: str, quoting: Quoting, end: str) -> Insertion:
    last = entries[-1]
    gap = " " if code.file.before_on_line((last.key or last.value).start_byte).strip() else "\n"
    return Insertion(last.value.end_byte, f",{gap}{start}", quoting, end)


def empty_text(code: Code, addition: Insertion) -> Text:
    file, (at, before, quoting, after) = code.file, addition
    # A new line starts at the indentation of the code that it is added to.
    indent = file.indent_at(at)
    before, after = (each.replace("\n", file.newline + indent) for each in (before, after))
    margin = indent if quoting.is_multiline else ""
    literal = StringLiteral(at, at, quoting, before + quoting.opening, (), quoting.closing + after)
    return Text([Segment("", Run.of(file, [literal]), 0, code.via)], margin)


def _after_key(code: Code, key: str) -> Iterator[Insertion]:
    """A further entry, written as its neighbour is."""
    shape = code.shape
    if not (isinstance(shape, Call | Collection) and code.file.language.has_description_key):
        return
    if isinstance(shape, Call) and not _TAKES_DESCRIPTION.search(shape.name):
        return
    for entry in shape.entries:
        string = code.at(entry.value).shape
        if entry.key and name_of(entry.key).lower() == key and isinstance(string, String):
            old = name_of(entry.key)
            new_key = text_of(entry.key).replace(old, "Description" if old.istitle() else "description")
            sign = re.sub(r"\s+", " ", code.file.text(entry.key.end_byte, entry.value.start_byte))
            gap = " " if code.file.before_on_line(entry.key.start_byte).strip() else "\n"
            quoting = string.quoting if string.quoting.opening == "'" else PLAIN
            yield Insertion(entry.value.end_byte, f",{gap}{new_key}{sign}", quoting)
