"""What targets reject or cut in names, descriptions and the number of tools."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from toolsift.catalogue.tool import Tool
from toolsift.lint.rule import Fix, Rule, Violation
from toolsift.lint.rules.inputs_examples import TEXT, example
from toolsift.lint.schema_walk import path_of, properties_of
from toolsift.lint.targets import Limit, TargetRule, limits_of
from toolsift.text.wording import joined, printable, quoted, shortened

_SAFE_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_-]{0,63}")


@cache
def _outside(characters: str) -> re.Pattern[str]:
    return re.compile(f"[^{characters}]")


def _fault(name: str, limit: Limit) -> str:
    faults = []
    if wrong := _outside(limit.allowed).findall(name):
        shown = ("a space" if each == " " else quoted(printable(each)) for each in dict.fromkeys(wrong))
        faults.append(f"holds {joined(shown)}")
    elif limit.first and _outside(limit.first).match(name):
        faults.append(f"starts with {quoted(name[0])}")
    if not 0 < len(name) <= limit.most:
        faults.append(f"is {len(name):,} characters long" if name else "is empty")
    return " and ".join(faults)


def _renamed(tool: Tool) -> Fix | None:
    """Only for punctuation: what to cut from a long name, or how to spell another script, takes judgement."""
    name = re.sub(r"[^A-Za-z0-9_-]+", "_", tool.name).strip("_")
    name = name if name[:1].isalpha() else f"_{name}"
    if name != "_" and tool.name.isascii() and _SAFE_NAME.fullmatch(name):
        return Fix(f"Rename to {name}", replace(tool, name=name))
    return None


def _name(tool: Tool, targets: Sequence[str]) -> Iterator[Violation]:
    for limit in limits_of("name", targets):
        if fault := _fault(tool.name, limit):
            yield limit.hit(f"The name {fault}.", "name", fix=_renamed(tool))


def _prefixed_name(tool: Tool, targets: Sequence[str]) -> Iterator[Violation]:
    for limit in limits_of("prefixed-name", targets):
        server, name = len(tool.source), len(tool.name)
        if server + name > limit.most:
            total = f"{server} + {name} = {server + name} characters"
            yield limit.hit(f"The server's name, {quoted(tool.source)}, and the tool's come to {total}.", "name")


def _property_keys(tool: Tool, targets: Sequence[str]) -> Iterator[Violation]:
    # There is evidence only of the top-level keys being checked. No fix: the server reads these names.
    for limit in limits_of("property-key", targets):
        for key in properties_of(tool.input_schema):
            if fault := _fault(str(key), limit):
                yield limit.hit(f"The key {quoted(shortened(str(key), 80))} {fault}.", path_of(("properties", key)))


def _cut(tool: Tool, targets: Sequence[str]) -> Iterator[Violation]:
    length = len(tool.description)
    for limit in limits_of("description-cut", targets):
        if lost := tool.description[limit.most :].strip():
            fact = f"The last {length - limit.most:,} of {length:,} characters are lost: {quoted(shortened(lost))}."
            yield limit.hit(fact, "description", span=(limit.most, length))


def _length(tool: Tool, targets: Sequence[str]) -> Iterator[Violation]:
    length = len(tool.description)
    for limit in limits_of("description-length", targets):
        if length > limit.most:
            yield limit.hit(f"The description is {length:,} characters long.", "description")


def _empty(tool: Tool, targets: Sequence[str]) -> Iterator[Violation]:
    for limit in limits_of("empty-description", targets):
        # A Tool does not tell an empty description from none, but its definition does.
        body = tool.raw if isinstance(tool.raw, dict) else {}
        bodies = (body, body.get("function"), body.get("toolSpec"))
        if not tool.description and any(isinstance(each, dict) and each.get("description") == "" for each in bodies):
            yield limit.hit("The description is given, but empty.", "description")


NAME_REJECTED = TargetRule(
    "name-rejected",
    "error",
    "A target does not accept the name",
    "Providers check names before the model sees them, and one bad name can fail the whole request.",
    "Use at most 64 letters, digits, underscores and hyphens, starting with a letter. Leave room for a host's prefix.",
    example(),
    example(name="orders/get order"),
    _name,
)
PREFIXED_NAME = TargetRule(
    "name-too-long-with-server",
    "warning",
    "The name is too long together with the server's",
    "A client that puts the server's name before the tool's may leave out a tool whose whole name is too long.",
    "Shorten the tool's name or the server's.",
    example(),
    example(name="get_order_with_its_lines_and_its_status_and_its_shipping_address"),
    _prefixed_name,
)
PROPERTY_KEY = TargetRule(
    "property-key-rejected",
    "error",
    "A target does not accept an input's name",
    "Names taken from a web API, such as $skip or page[size], get the tool rejected, often with the whole request.",
    "Use at most 64 letters, digits and underscores, and translate the name inside the server.",
    example({"page_size": TEXT}),
    example({"page[size]": TEXT}),
    _property_keys,
)
DESCRIPTION_CUT = TargetRule(
    "description-cut",
    "warning",
    "The end of the description is cut off",
    "The model never sees what follows the cut, and nobody is told. Caveats tend to come last.",
    "Shorten it, or move what matters most to the start.",
    example(),
    example(description="Gets one order. " * 130 + "Never use it for refunds."),
    _cut,
)
DESCRIPTION_LENGTH = TargetRule(
    "description-too-long",
    "warning",
    "The description may be refused for its length",
    "Requests have been refused for a long description, though the limit may since have gone.",
    "Shorten it, moving details of the inputs to their own descriptions.",
    example(),
    example(description="Gets one order. " * 70),
    _length,
)
DESCRIPTION_EMPTY = TargetRule(
    "empty-description-rejected",
    "error",
    "A target does not accept an empty description",
    "The request fails validation before it is sent.",
    "Say what the tool does.",
    example(),
    example(description=""),
    _empty,
)
TOO_MANY_TOOLS = Rule(
    "too-many-tools",
    "error",
    "There are more tools than a target takes",
    "A host that sends them all has its request refused, or leaves some out.",
    "Split the server, merge or drop tools, or use a host that sends only a selection.",
    example(),
    example() * 129,
)
