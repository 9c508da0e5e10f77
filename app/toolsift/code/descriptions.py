"""Finds what describes a tool or a parameter, starting from the code that names it."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from toolsift.code.evaluation import Evaluator
from toolsift.code.file import Code, folded
from toolsift.code.names import Names, declared_name
from toolsift.code.syntax import Call, Choice, Collection, Concatenation, Declaration, Entry, Reference, String, name_of
from toolsift.code.text import Text

NAME_KEY = re.compile(r"(?:get|set|with)?(?:mcp)?(?:tool|function|operation)?(?:name|id)")
_DESCRIPTION_KEY = re.compile(r"(?:get|set|with)?(?:tool)?(?:description(?:attribute)?|describe|desc|doc|summary|help)")
# Keys whose value may hold the description further in.
_HOLDER_KEY = re.compile(r"f(?:n|unc|unction)|handler|callback|config|options|definition|tool|meta(?:data)?|value")
_MOST_NODES = 300
# The steps from a function to its decorator, the call in that, and an argument.
_LONGEST_DECORATOR = 3


class Standing(IntEnum):
    """How plainly a text is marked as the description, the plainest first."""

    NAMED = 0
    DOC = 1
    BY_POSITION = 2


class CandidateText(NamedTuple):
    """A text that may be the description."""

    text: Text
    standing: Standing
    depth: int
    # The expression that gives it.
    code: Code


class DescriptionFinder:
    """Searches breadth first, and stays out of handlers, schemas, and anything that has another name."""

    def __init__(self, names: Names, evaluator: Evaluator) -> None:
        self._names = names
        self._evaluator = evaluator

    def candidates(self, roots: Iterable[Code], is_own_name: Callable[[Text], bool]) -> list[CandidateText]:
        found: list[CandidateText] = []
        queue = deque((root, False, 0) for root in roots)
        seen: set[tuple[Code, bool]] = set()
        while queue and len(seen) < _MOST_NODES:
            code, is_named, depth = queue.popleft()
            shape = code.shape
            if (code, is_named) in seen or self.has_other_name(code, is_own_name):
                continue
            seen.add((code, is_named))
            if is_named or _may_be_text(code):
                standing = Standing.NAMED if is_named else Standing.BY_POSITION
                found += (CandidateText(text, standing, depth, code) for text in self._evaluator.texts(code))
            if isinstance(shape, Declaration) and shape.doc:
                found += (
                    CandidateText(text, Standing.DOC, depth, code)
                    for text in self._evaluator.doc_texts(code, shape.doc)
                )
            if not is_named or (isinstance(shape, Declaration) and shape.kind == "function"):
                queue.extend((each, its_is_named, depth + 1) for each, its_is_named in self._further(code, is_named))
        return found

    def has_other_name(self, code: Code, is_own_name: Callable[[Text], bool]) -> bool:
        if not isinstance(shape := code.shape, Call | Collection):
            return False
        for entry in shape.entries:
            if folded(name_of(entry.key)) in ("name", "toolname"):
                texts = self._evaluator.texts(code.at(entry.value))
                return all(text.is_known and not is_own_name(text) for text in texts)
        return False

    def _further(self, code: Code, is_named: bool) -> Iterator[tuple[Code, bool]]:
        """Each with whether it is named as the description."""
        match code.shape:
            case Choice(options):
                yield from ((code.at(each), False) for each in options)
            case Reference():
                yield from ((each, False) for each in self._names.targets(code))
            case Collection(entries):
                yield from _entries(code, entries, is_describing=False)
            case Call(name, entries, receiver) as call:
                yield from _entries(code, entries, is_describing=is_description_key(name))
                if receiver:
                    yield code.at(receiver), False
                for function in self._names.callees(code, call):
                    yield from ((each, False) for each in _results(function))
            case Declaration(kind="function") if is_named:
                # A method may give the whole definition, and not only its text.
                yield from ((each, False) for each in _results(code))
            case Declaration(kind, annotations=annotations, members=members, types=types, value=value):
                yield from ((code.at(each), False) for each in annotations)
                if kind == "value":
                    yield from ((code.at(each), False) for each in (*types, value) if each)
                elif kind == "type":
                    named = (each for each in map(code.at, members) if is_description_key(declared_name(each)))
                    yield from ((each, True) for each in named)


def is_description_key(key: str) -> bool:
    return _DESCRIPTION_KEY.fullmatch(folded(key)) is not None


def _may_be_text(code: Code) -> bool:
    """A call that is given a handler or a named object makes something else."""
    shape = code.shape
    if not isinstance(shape, Call):
        return isinstance(shape, String | Concatenation)
    has_handler = any(isinstance(code.at(entry.value).shape, Declaration) for entry in shape.entries)
    return not (has_handler or any(NAME_KEY.fullmatch(folded(name_of(entry.key))) for entry in shape.entries))


def _entries(code: Code, entries: Sequence[Entry], *, is_describing: bool) -> Iterator[tuple[Code, bool]]:
    after_key = False
    for entry in entries:
        value, key = code.at(entry.value), name_of(entry.key)
        if entry.key is None:
            yield value, is_describing or after_key
        elif is_description_key(key) or _HOLDER_KEY.fullmatch(folded(key)):
            yield value, is_describing or is_description_key(key)
        # Java builds a map from keys and values in turn.
        after_key = entry.key is None and isinstance(value.shape, String) and name_of(entry.value) == "description"


def _results(function: Code) -> list[Code]:
    shape = function.shape
    if not (isinstance(shape, Declaration) and shape.kind == "function" and shape.value):
        return []
    return [function.at(each) for each in function.file.language.results(shape.value)]


def best_matches(candidates: Sequence[CandidateText], served: str) -> list[CandidateText]:
    """Those that say what is served, and that nothing outranks. More than one means that the code is ambiguous."""
    # A framework reads a doc only where it is given no description.
    named = [each for each in candidates if each.standing is Standing.NAMED]
    is_overridden = any(b"doc" not in (each.code.node.text or b"").lower() or each.text.is_known for each in named)
    matches = [
        each
        for each in candidates
        if each.text.says(served)
        and (served.strip() or each.standing is not Standing.BY_POSITION)
        and not (is_overridden and each.standing is not Standing.NAMED and _is_beside(each, named))
    ]
    best = min(map(_rank, matches), default=None)
    ties = list({each.text.runs: each for each in reversed(matches) if _rank(each) == best}.values())
    if len(ties) > 1:
        # Branches that differ only in a part: the rest is certain.
        common = ties[0].text.with_only(frozenset.intersection(*(each.text.runs for each in ties)))
        if common.says(served):
            return [ties[0]._replace(text=common)]
    return ties


def _is_beside(candidate: CandidateText, named: Sequence[CandidateText]) -> bool:
    """One that is named far inside another call does not override it."""
    return any(each.depth <= candidate.depth + _LONGEST_DECORATOR for each in named)


def _rank(candidate: CandidateText) -> tuple[int, int, int]:
    return candidate.standing, -candidate.text.fixed_length, candidate.depth
