"""Works out the texts that an expression may come to, as far as that is known without running it."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, product

from toolsift.code.file import Code, folded
from toolsift.code.names import Names, declared_name, enclosing
from toolsift.code.quoting import HOLE, PERCENT_FORMAT, Quoting
from toolsift.code.strings import Run, StringLiteral
from toolsift.code.syntax import (
    Call,
    Choice,
    Collection,
    Concatenation,
    Declaration,
    Reference,
    String,
    children,
    name_of,
    text_of,
)
from toolsift.code.text import UNKNOWN, Segment, Text

_MOST_TEXTS = 16
# Code that calls itself, or builds a text from very many parts, is given up on.
_MOST_STEPS = 600
_FORMATS = frozenset({"format", "formatted", "sprintf", "formatdoc"})


class Evaluator:
    """A condition gives a text for each branch. A call that is not understood may pass on any text that it is given."""

    def __init__(self, names: Names) -> None:
        self._names = names
        self._steps_left = 0
        self._literals: dict[tuple[object, int], StringLiteral] = {}

    def texts(self, code: Code) -> list[Text]:
        self._steps_left = _MOST_STEPS
        try:
            return self._texts(code, None)
        except RecursionError:
            return [UNKNOWN]

    def constant(self, code: Code) -> str | None:
        """Its value, if that is one known text."""
        texts = self.texts(code)
        return texts[0].value if len(texts) == 1 and texts[0].is_known else None

    def literal(self, code: Code, string: String) -> StringLiteral:
        key = code.file, string.start
        if key not in self._literals:
            self._literals[key] = StringLiteral.read(code.file, string)
        return self._literals[key]

    def doc_texts(self, code: Code, doc: String, parameter: str = "") -> Iterator[Text]:
        """The parts of a doc that may describe what it documents, or one of its parameters."""
        literal = self.literal(code, doc)
        for part in code.file.language.doc_parts(literal.value):
            if folded(part.parameter) != folded(parameter):
                continue
            if part.quoting:
                yield inner_text(code, literal, part.start, part.end, part.quoting)
            else:
                segment = Segment(
                    literal.value[part.start : part.end], Run.of(code.file, [literal]), part.start, code.via
                )
                yield Text([segment], part.hang or literal.margin, is_docstring=doc.is_indented)

    def _texts(self, code: Code, format_: Quoting | None) -> list[Text]:
        self._steps_left -= 1
        found = list(islice(self._each_text(code, format_), _MOST_TEXTS)) if self._steps_left > 0 else []
        return [each for each in found if each is not UNKNOWN] + [UNKNOWN] * (UNKNOWN in found or not found)

    def _each_text(self, code: Code, format_: Quoting | None) -> Iterator[Text]:
        further: Sequence[Code] = ()
        match code.shape:
            case String():
                yield from self._joined([code], None, "", format_)
            case Concatenation(parts, operator):
                yield from self._joined([code.at(each) for each in parts], operator, "", format_)
            case Call() as call:
                yield from self._call(code, call, format_)
            case Choice(options):
                further = [code.at(each) for each in options]
            case Reference():
                further = self._names.targets(code)
            case Declaration(kind="function", value=body) if body:
                further = [code.at(each) for each in code.file.language.results(body)]
            case Declaration(kind="value", value=value) if value:
                texts = self._texts(code.at(value), format_)
                yield from texts
                if _is_added_to(code):
                    yield from (Text([*each.segments, Segment(HOLE)]) for each in texts)
        for each in further:
            yield from self._texts(each, format_)

    def _call(self, code: Code, call: Call, format_: Quoting | None) -> Iterator[Text]:
        name = call.name.lower()
        arguments = [code.at(entry.value) for entry in call.entries if entry.key is None]
        operands = [code.at(call.receiver), *arguments] if call.receiver else arguments
        if name == "nameof":
            yield Text([Segment(text_of(arguments[0].node).rpartition(".")[2] if arguments else HOLE)])
        elif name == "join":
            yield from self._join(operands, format_)
        elif name == "concat" and arguments:
            yield from self._joined(arguments, ",", "", format_)
        elif name in _FORMATS:
            quoting = PERCENT_FORMAT if name == "sprintf" else code.file.language.format_strings
            for operand in operands[:2]:
                yield from self._texts(operand, quoting)
        elif "descri" not in name or not call.receiver:
            for operand in (*operands, *_defaults(code, call)):
                # A function that is passed is a handler, and what it returns is no description.
                if not isinstance(operand.shape, Declaration):
                    yield from self._texts(operand, format_)
        if name not in ("nameof", "join", "concat"):
            for function in self._names.callees(code, call):
                yield from self._texts(function, format_)
            yield UNKNOWN

    def _join(self, operands: Sequence[Code], format_: Quoting | None) -> Iterator[Text]:
        """Languages put the separator and the list in either order, and some take the items as further arguments."""
        separators = [(at, self._texts(each, None)) for at, each in enumerate(operands[:3])]
        known = [(at, texts[0].value) for at, texts in separators if len(texts) == 1 and texts[0].is_known]
        if not known:
            return
        at, separator = known[0]
        lists = [each for operand in operands if operand != operands[at] for each in self._lists(operand)]
        for items in lists or [list(operands[at + 1 :])]:
            yield from self._joined(items, ",", separator, format_)

    def _lists(self, code: Code) -> Iterator[list[Code]]:
        for value in self._names.values(code):
            match value.shape:
                case Call(name="filter", receiver=receiver) if receiver:
                    yield from self._lists(value.at(receiver))
                case Collection(entries) | Call(entries=entries) if len(entries) > 1 or isinstance(
                    value.shape, Collection
                ):
                    yield [value.at(entry.value) for entry in entries]

    def _joined(
        self, parts: Sequence[Code], operator: str | None, separator: str, format_: Quoting | None
    ) -> Iterator[Text]:
        choices: list[list[Text]] = []
        between = [Text([Segment(separator)])]
        margin = ""
        for is_string, group in groupby(parts, lambda part: isinstance(part.shape, String)):
            codes = list(group)
            if is_string:
                run = Run.of(codes[0].file, self._literals_of(codes, format_), operator, separator)
                margin = margin or run.literals[0].margin
                choices += [*self._run_choices(codes[0], run), between]
            else:
                choices += (texts for each in codes for texts in (self._texts(each, format_), between))
        for texts in product(*_few_enough(choices[:-1])):
            yield Text([segment for text in texts for segment in text.segments], margin)

    def _literals_of(self, codes: Sequence[Code], format_: Quoting | None) -> list[StringLiteral]:
        literals = [self.literal(each, shape) for each in codes if isinstance(shape := each.shape, String)]
        return [each.read_as(format_) for each in literals] if format_ else literals

    def _run_choices(self, code: Code, run: Run) -> Iterator[list[Text]]:
        """A template's expression is followed only if it is a name, whose text is then somewhere else."""
        at = 0
        for start, literal in zip(run.starts, run.literals, strict=True):
            for position, inset in literal.insets.items():
                yield [Text([Segment(run.value[at : start + position], run, at, code.via)])]
                names = [each for each in map(code.at, children(inset)) if isinstance(each.shape, Reference)]
                yield self._texts(names[0], None) if names else [UNKNOWN]
                at = start + position + 1
        yield [Text([Segment(run.value[at:], run, at, code.via)])]


def inner_text(code: Code, literal: StringLiteral, start: int, end: int, quoting: Quoting) -> Text:
    run = Run.of(code.file, [literal.part(start, end, quoting)])
    return Text([Segment(run.value, run, 0, code.via)], literal.margin if quoting.is_multiline else "")


def _few_enough(choices: Sequence[list[Text]]) -> Iterator[list[Text]]:
    """Once there would be too many texts, each further part that has several is taken as unknown."""
    count = 1
    for texts in choices:
        if count * len(texts) > _MOST_TEXTS:
            yield [UNKNOWN]
        else:
            count *= len(texts)
            yield texts


def _defaults(code: Code, call: Call) -> Iterator[Code]:
    """A translation's default text, as a named argument or among options."""
    options = (shape.entries for each in call.entries if isinstance(shape := code.at(each.value).shape, Collection))
    for entries in (call.entries, *options):
        yield from (code.at(each.value) for each in entries if re.match("(?i)default|fallback", name_of(each.key)))


def _is_added_to(variable: Code) -> bool:
    function = enclosing(variable, "function")
    scope = function.node.text if function else variable.file.data
    return bool(re.search(rb"\b%s *\+=" % re.escape(declared_name(variable).encode()), scope or b""))
