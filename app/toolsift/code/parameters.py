"""Finds where a tool's parameters, and its search hint, are described, starting from its registration."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tree_sitter import Node

from toolsift.catalogue.tool import SEARCH_HINT_KEY
from toolsift.code.descriptions import CandidateText, DescriptionFinder, Standing, best_matches, is_description_key
from toolsift.code.evaluation import Evaluator, inner_text
from toolsift.code.file import Code, folded
from toolsift.code.names import Names, declared_name, enclosing
from toolsift.code.quoting import PLAIN
from toolsift.code.registrations import ToolRegistration
from toolsift.code.syntax import (
    Call,
    Choice,
    Collection,
    Concatenation,
    Declaration,
    Entry,
    Reference,
    String,
    ancestors,
    children,
    name_of,
    text_of,
)
from toolsift.code.text import Text
from toolsift.runtime.steps import Steps

# A parameter may have one of these names too, and then the schema is still to be found inside.
_SCHEMA_WORD = re.compile(
    r"(?:input)?schema|properties|param(?:eter)?s|arg(?:ument)?s|inputs?|config|options|request|tool"
)
_KEYWORD = re.compile("name|title|description|type")
_SKIPPED_KEY = re.compile(r"out(?:put)?(?:schema)?|returns?|annotations|examples?|default")
_JSON_TOKEN = re.compile(r'"((?:[^"\\]|\\.)*)"(\s*:)?|[{}\[\]]', re.DOTALL)
_MOST_NODES = 4000


class Site(NamedTuple):
    """Code that names a parameter, with the texts that may describe it there."""

    code: Code
    candidates: Sequence[CandidateText]
    # How far from the registration it is: the names followed, and then the steps.
    distance: tuple[int, int]
    # Whether it is outside the registration, where other tools may use it too.
    is_outside: bool


class ParameterSearch:
    """One search, breadth first, through a registration and the schemas, types and helpers that it names."""

    def __init__(
        self, names: Names, evaluator: Evaluator, finder: DescriptionFinder, served: Mapping[str, str]
    ) -> None:
        """`served` has each parameter's description, and the hint under its key."""
        self._names = names
        self._evaluator = evaluator
        self._finder = finder
        self._served = served
        self._by_folded = {folded(name): name for name in served}
        self._seen: set[Code] = set()
        self._distance = 0, 0
        self._roots: Sequence[Code] = ()
        self.sites: dict[str, list[Site]] = defaultdict(list)

    def run(self, registration: ToolRegistration, of_all_tools: Sequence[ToolRegistration]) -> Steps[None]:
        """What is not found from the registration is sought in the code around it, less other tools' own."""
        self._roots = registration.roots
        yield from self._search(registration.roots)
        if any(text and not self.matches(name) for name, text in self._served.items()):
            others = [each for each in of_all_tools if each is not registration]
            outermost = registration.roots[-1]
            self._seen.update(each.roots[0] for each in others if each.roots[0].file is outermost.file)
            yield from self._search(_surroundings(outermost, others))

    def matches(self, name: str) -> list[tuple[Site, CandidateText]]:
        """The nearest texts that say what is served. More than one means that the code is ambiguous."""
        found = [
            (site, each) for site in self.sites[name] for each in best_matches(site.candidates, self._served[name])
        ]
        nearest = min((_rank(site) for site, _ in found), default=None)
        return list({each.text.runs: (site, each) for site, each in found if _rank(site) == nearest}.values())

    def _search(self, roots: Sequence[Code]) -> Steps[None]:
        queue = deque((root, 0) for root in roots)
        while queue and len(self._seen) < _MOST_NODES:
            code, steps = queue.popleft()
            if code not in self._seen:
                self._seen.add(code)
                self._distance = len(code.via), steps
                queue.extend((each, steps + 1) for each in self._visit(code))
                yield

    def _visit(self, code: Code) -> Iterator[Code]:
        match code.shape:
            case String() as string:
                self._visit_json(code, string)
            case Concatenation(parts) | Choice(parts):
                yield from map(code.at, parts)
            case Reference(owner=owner):
                yield from self._names.targets(code) or map(code.at, filter(None, [owner]))
            case Collection(entries):
                yield from self._visit_entries(code, entries)
            case Call(_, entries, receiver, callees) as call:
                yield from self._visit_entries(code, entries)
                yield from map(code.at, filter(None, [receiver, *callees[1:]]))
                # A function may also be called where it is written.
                at_once = [code.at(receiver)] if receiver and not call.name and is_function(code.at(receiver)) else []
                for callee in (*self._names.callees(code, call), *at_once):
                    yield from _inside(callee)
            case Declaration() as declaration:
                yield from self._visit_declaration(code, declaration)
            case None:
                yield from map(code.at, children(code.node))

    def _visit_entries(self, code: Code, entries: Sequence[Entry]) -> Iterator[Code]:
        values = [code.at(entry.value) for entry in entries]
        named = [self._name_given_by(value, entry) for value, entry in zip(values, entries, strict=True)]
        taken: set[int] = set()
        is_definition = self._is_definition(code, entries)
        for at, entry in enumerate(entries):
            if name := named[at]:
                # As in `{name: "limit", description: …}`, or `("limit", …, "offset", …)`.
                end = next((each for each in range(at + 1, len(entries)) if named[each]), len(entries))
                is_only = entry.key is not None or not any(named[:at] + named[at + 1 :])
                # A builder's earlier calls describe other things.
                is_chained = (
                    isinstance(shape := code.shape, Call) and entry.key is None and _is_call(code, shape.receiver)
                )
                roots = [code] if is_only and not is_chained else values[at + 1 : end]
                if self._add(name, code, roots):
                    taken.update(range(len(entries)) if is_only else range(at, end))
            elif is_definition and _KEYWORD.fullmatch(folded(name_of(entry.key))):
                taken.add(at)
            elif name := self._parameter(self._key(code, entry)):
                if self._add(name, values[at], [values[at]]) or not _SCHEMA_WORD.fullmatch(folded(name)):
                    taken.add(at)
            elif _SKIPPED_KEY.fullmatch(folded(name_of(entry.key))):
                taken.add(at)
        yield from (value for at, value in enumerate(values) if at not in taken)

    def _is_definition(self, code: Code, entries: Sequence[Entry]) -> bool:
        """Whether its keys are a tool's or a schema's own, and not the names of parameters."""
        keyed = {folded(name_of(entry.key)): code.at(entry.value) for entry in entries if entry.key}
        has_text = any(isinstance(keyed[key].shape, String) for key in ("type", "name") if key in keyed)
        return has_text or code in self._roots or ("inputschema" in keyed and not self._parameter("inputschema"))

    def _key(self, code: Code, entry: Entry) -> str:
        constant = self._evaluator.constant(code.at(entry.key)) if entry.key and entry.is_computed else None
        return constant or name_of(entry.key)

    def _name_given_by(self, value: Code, entry: Entry) -> str:
        if name_of(entry.key).lower() not in ("", "name") or not isinstance(value.shape, String | Reference):
            return ""
        name = self._evaluator.constant(value) or ""
        return name if name in self._served else ""

    def _parameter(self, name: str) -> str:
        return name if name in self._served else self._by_folded.get(folded(name) or " ", "")

    def _visit_declaration(self, code: Code, declaration: Declaration) -> Iterator[Code]:
        if declaration.kind == "value":
            name = self._parameter(declared_name(code).removeprefix("r#")) or self._alias(code, declaration)
            if declaration.is_attribute and is_description_key(declared_name(code)):
                self._visit_override(code, declaration)
            if name and self._add(name, code, [code]):
                return
            yield from map(code.at, filter(None, [*declaration.types, declaration.value]))
            return
        if declaration.doc:
            for name in self._served:
                texts = self._evaluator.doc_texts(code, declaration.doc, name)
                self._keep(name, code, [CandidateText(text, Standing.DOC, 0, code) for text in texts])
        yield from map(code.at, (*declaration.annotations, *declaration.types))
        for member in map(code.at, declaration.members):
            is_about_inputs = re.search("(?i)schema|param|input|descri|definition|options", declared_name(member))
            if not is_function(member):
                yield member
            elif is_about_inputs or re.fullmatch("_?a?run|execute|__call__", declared_name(member)):
                yield from _inside(member) if is_about_inputs else [member]

    def _visit_override(self, code: Code, assignment: Declaration) -> None:
        """As in `properties["limit"].description = …`."""
        owner = assignment.name and assignment.name.prev_named_sibling
        reference = owner and code.at(owner).shape
        if isinstance(reference, Reference) and reference.name in self._served and assignment.value:
            self._keep(reference.name, code, self._named(code.at(assignment.value)))

    def _named(self, value: Code) -> list[CandidateText]:
        return [CandidateText(text, Standing.NAMED, 0, value) for text in self._evaluator.texts(value)]

    def _alias(self, code: Code, declaration: Declaration) -> str:
        """The name that an annotation, a tag or an argument gives a field in place of its own."""
        source = " ".join(map(text_of, (*declaration.annotations, code.node)))
        for alias in re.finditer(
            r"""(?i)(?:json:|alias *=|name *=|(?:name|property)\() *["']([^"',]+)""", source[:2000]
        ):
            if alias[1] in self._served and _is_field(code, alias[1]):
                return alias[1]
        return ""

    def _visit_json(self, code: Code, string: String) -> None:
        """A schema that is written as JSON in a string."""
        literal = self._evaluator.literal(code, string)
        if not literal.value.lstrip().startswith("{"):
            return
        for name, start, end in _json_descriptions(literal.value):
            if name in self._served:
                self._keep(
                    name, code, [CandidateText(inner_text(code, literal, start, end, PLAIN), Standing.NAMED, 0, code)]
                )

    def _add(self, name: str, code: Code, roots: Sequence[Code]) -> bool:
        """Says whether the served text is there."""

        def is_own_name(text: Text) -> bool:
            return folded(text.value) == folded(name)

        if name == SEARCH_HINT_KEY:
            candidates = [each for root in roots[-1:] for each in self._named(root)]
        else:
            candidates = self._finder.candidates(roots, is_own_name)
        self.sites[name].append(self._site(code, candidates))
        return bool(self._served[name] and best_matches(candidates, self._served[name]))

    def _keep(self, name: str, code: Code, candidates: Sequence[CandidateText]) -> None:
        if candidates:
            self.sites[name].append(self._site(code, candidates))

    def _site(self, code: Code, candidates: Sequence[CandidateText]) -> Site:
        return Site(code, candidates, self._distance, not any(root.holds(code) for root in self._roots))


def _rank(site: Site) -> tuple[bool, tuple[int, int]]:
    """A function's doc describes a parameter only if nothing else does."""
    return is_function(site.code), site.distance


def is_function(code: Code) -> bool:
    return isinstance(shape := code.shape, Declaration) and shape.kind != "value"


def _is_call(code: Code, node: Node | None) -> bool:
    return node is not None and isinstance(code.at(node).shape, Call)


def _is_field(code: Code, name: str) -> bool:
    """Whether a declaration is the parameter itself, and not a variable that may hold the whole schema."""
    shape = code.shape
    is_typed_only = isinstance(shape, Declaration) and (bool(shape.types) or shape.value is None)
    return is_typed_only and not _SCHEMA_WORD.fullmatch(folded(name))


def _inside(callee: Code) -> list[Code]:
    """A function's body, or a type as a whole."""
    shape = callee.shape
    return [callee.at(shape.value)] if isinstance(shape, Declaration) and shape.value else [callee]


def _surroundings(code: Code, others: Sequence[ToolRegistration]) -> list[Code]:
    """The function that builds only this tool, or else any loop that the tool is listed in."""
    function = enclosing(code, "function")
    if function and not any(function.holds(each.name) for each in others):
        return _inside(function)
    return [code.at(node) for node in ancestors(code.node) if re.search("^for_|comprehension$", node.type)][-1:]


def _json_descriptions(source: str) -> Iterator[tuple[str, int, int]]:
    """Each top-level property's name, and where its description is."""
    path: list[str] = []
    for token in _JSON_TOKEN.finditer(source):
        if token[0] in "{[":
            path.append("")
        elif not path:
            return
        elif token[0] in "}]":
            path.pop()
        elif token[2]:
            path[-1] = token[1]
        elif len(path) == 3 and (path[0], path[2]) == ("properties", "description"):
            yield path[1], *token.span(1)
