"""What an author asked for in a draft, in a form that can be laid over any later version of the tool."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from toolsift.catalogue.tool import EMPTY_SCHEMA, Schema, Tool
from toolsift.io.json_text import compact
from toolsift.text.javascript import SPACES
from toolsift.text.wording import joined, quoted, shortened

_WORD_AND_SPACE = re.compile(r"(\S+)(\s*)")
_LONGEST_QUOTE = 400


class Likeness(NamedTuple):
    """Whether a tool of the source has a draft's description, and its inputs, either as they were or as drafted."""

    description: bool
    inputs: bool


@dataclass(frozen=True)
class ToolDelta:
    """The tool as the author last saw it, and the fields that they changed. A reload never alters it.

    A field that is None, or an input that is not in `parameters`, follows the source.
    """

    original: Tool = field(compare=False)
    name: str | None = None
    description: str | None = None
    parameters: Mapping[str, str] = field(default_factory=dict)
    input_schema: Schema | None = None
    # Empty to remove the hint.
    search_hint: str | None = None
    # For a tool that the source did not have. `original` is then the new tool itself.
    is_new: bool = False
    # A conflict that was showing when the author last edited the draft, and that they have not settled.
    conflict: str = ""

    @classmethod
    def between(cls, original: Tool | None, tool: Tool) -> "ToolDelta":
        """The fields that differ. Inputs that are only reworded are kept one by one, and not as a whole schema."""
        if original is None:
            return cls(tool, tool.name, tool.description, {}, tool.input_schema, tool.search_hint or None, is_new=True)
        name = None if tool.name == original.name else tool.name
        description = None if tool.description == original.description else tool.description
        hint = None if tool.search_hint == original.search_hint else tool.search_hint
        before = original.parameters
        reworded = {each: text for each, text in tool.parameters.items() if before.get(each, text) != text}
        if compact(original.with_parameter_descriptions(reworded).input_schema) == compact(tool.input_schema):
            return cls(original, name, description, reworded, search_hint=hint)
        return cls(original, name, description, {}, tool.input_schema, hint)

    @property
    def changes_nothing(self) -> bool:
        fields = (self.name, self.description, self.input_schema, self.search_hint)
        return all(each is None for each in fields) and not self.parameters

    def laid_over(self, current: Tool) -> Tool:
        """The source's tool with these changes. Where it already says what was asked, its own wrapping stays."""
        original, tool = self.original, current
        if self.name is not None:
            tool = replace(tool, name=self.name)
        if self.description is not None and not self._says(current.description, self.description, original.description):
            tool = replace(tool, description=self.description)
        if self.search_hint is not None and not self._has_hint(current, self.search_hint):
            tool = tool.with_search_hint(self.search_hint)
        if self.input_schema is not None:
            schemas = (current.input_schema, self.input_schema, original.input_schema)
            if not self._says(*(each or EMPTY_SCHEMA for each in schemas)):
                tool = replace(tool, input_schema=self.input_schema)
        now, before = tool.parameters, original.parameters
        reworded = {
            name: text
            for name, text in self.parameters.items()
            if name in now and not self._says(now[name], text, before.get(name))
        }
        return tool.with_parameter_descriptions(reworded)

    def _says(self, now: object, wanted: object, before: object) -> bool:
        # A draft that itself only wraps lines anew is not met by just any wrapping.
        if not self.is_new and same_but_for_wrapping(before, wanted):
            return compact(now) == compact(wanted)
        return same_but_for_wrapping(now, wanted)

    def _has_hint(self, current: Tool, wanted: str) -> bool:
        # As in `_says`, a draft that only changes white space is met by nothing but its own.
        if not self.is_new and same_hint(self.original.search_hint, wanted):
            return current.search_hint == wanted
        return same_hint(current.search_hint, wanted)

    def missing_inputs(self, current: Tool) -> list[str]:
        """The reworded inputs that the tool no longer has."""
        return [name for name in self.parameters if name not in current.parameters]

    def is_met_by(self, current: Tool) -> bool:
        if self.changes_nothing or self.missing_inputs(current):
            return False
        return self.laid_over(current).reads_as(current)

    def conflict_with(self, current: Tool) -> str:
        """Says how the source has changed in a way that nobody asked for, or is empty."""
        if self.is_new:
            return "The source now has a tool of this name."
        original = self.original
        wanted = self.laid_over(original)
        changed = []
        if not _is_among(current.description, original.description, wanted.description):
            changed.append("description")
        if not self._expects_inputs(current, wanted):
            changed.append("inputs")
        if not self._expects_hint(current):
            changed.append("search hint")

        sentences = []
        if changed:
            sentences.append(f"The source changed its {joined(changed)} after this draft began.")
        if "description" in changed:
            sentences.append(f"It used to say {_quote(original.description)}.")
        if "search hint" in changed and original.search_hint:
            sentences.append(f"Its search hint used to be {_quote(original.search_hint)}.")
        for name in self.missing_inputs(current):
            sentences.append(f"It has no input {name} now, so {_quote(self.parameters[name])} waits for that input.")
        return " ".join(sentences) or self.conflict

    def _expects_hint(self, current: Tool) -> bool:
        """Only a drafted hint can conflict, since a format 1 project does not say what the hint was."""
        if self.search_hint is None:
            return True
        return any(same_hint(current.search_hint, each) for each in (self.original.search_hint, self.search_hint))

    def _expects_inputs(self, current: Tool, wanted: Tool) -> bool:
        """Whether the source's schema is the old one, the drafted one, or the old one with some of the rewordings."""
        now = current.parameters
        arrived = {
            name: text
            for name, text in self.parameters.items()
            if name in self.original.parameters and same_but_for_wrapping(now.get(name), text)
        }
        partly_reworded = self.original.with_parameter_descriptions(arrived)
        return _is_among(current.input_schema, partly_reworded.input_schema, wanted.input_schema)

    def likeness(self, candidate: Tool) -> Likeness:
        drafted = self.laid_over(self.original)
        schemas = [tool.input_schema or EMPTY_SCHEMA for tool in (candidate, self.original, drafted)]
        description = _is_among(candidate.description, self.original.description, drafted.description)
        return Likeness(description, inputs=_is_among(*schemas))

    def revised(self, current: Tool, shown: Tool, typed: Tool) -> "ToolDelta":
        """After the author has changed `shown`, which is this laid over `current`, to `typed`.

        What this version of the source hides, because it has it already or lacks the input, is kept for another.
        """
        if self.is_new:
            # The author has gone on to edit the tool that the source has.
            return ToolDelta.between(current, typed)
        visible, touched = ToolDelta.between(current, typed), ToolDelta.between(shown, typed)
        delta = replace(visible, original=replace(current, name=self.original.name))
        if touched.name is None:
            delta = replace(delta, name=self.name)
        if touched.description is None and visible.description is None and self.description is not None:
            original = replace(delta.original, description=self.original.description)
            delta = replace(delta, original=original, description=self.description)
        if touched.search_hint is None and visible.search_hint is None and self.search_hint is not None:
            original = delta.original.with_search_hint(self.original.search_hint)
            delta = replace(delta, original=original, search_hint=self.search_hint)
        if touched.input_schema is None and visible.input_schema is None:
            untouched = {name: text for name, text in self.parameters.items() if name not in touched.parameters}
            schema = None if touched.parameters else self.input_schema
            delta = replace(delta, parameters={**untouched, **visible.parameters}, input_schema=schema)
        return delta

    def settled(self, current: Tool) -> "ToolDelta":
        """The same changes, once the author has seen the source's tool as it is now."""
        if self.is_new:
            return ToolDelta.between(current, self.laid_over(current))
        return replace(self, original=replace(current, name=self.original.name), conflict="")


def same_hint(first: str, second: str) -> bool:
    """Whether Claude Code reads two search hints alike: it trims them, and takes any run of white space as a space."""
    return SPACES.sub(" ", first).strip(" ") == SPACES.sub(" ", second).strip(" ")


def same_but_for_wrapping(first: Any, second: Any) -> bool:
    """Whether two texts, or two schemas, differ only in line breaks, indentation and the order of keys."""
    if isinstance(first, str) and isinstance(second, str):
        return first == second or _same_words(first, second)
    if isinstance(first, Mapping) and isinstance(second, Mapping):
        return first.keys() == second.keys() and all(_same_value(key, first[key], second[key]) for key in first)
    if isinstance(first, list) and isinstance(second, list):
        return len(first) == len(second) and all(_same_value("", *pair) for pair in zip(first, second, strict=True))
    # Python holds 1 and true equal.
    return type(first) is type(second) and bool(first == second)


def _same_value(key: str, first: Any, second: Any) -> bool:
    # Only prose is wrapped. In a pattern or a default, every space counts.
    if isinstance(first, str) and key != "description":
        return bool(first == second)
    return same_but_for_wrapping(first, second)


def _same_words(first: str, second: str) -> bool:
    """A line may also break where there was no space: after a hyphen, or in Chinese."""
    if "".join(first.split()) != "".join(second.split()):
        return False
    first_gaps, second_gaps = _gaps(first), _gaps(second)
    all_gaps = first_gaps | second_gaps
    return all("\n" in all_gaps[at] for at in first_gaps.keys() ^ second_gaps.keys())


def _gaps(text: str) -> dict[int, str]:
    """The white space inside a text, by the number of other characters before it."""
    gaps, count = {}, 0
    for word, space in _WORD_AND_SPACE.findall(text.strip()):
        count += len(word)
        gaps[count] = space
    return gaps


def _is_among(value: object, *choices: object) -> bool:
    return any(same_but_for_wrapping(value, choice) for choice in choices)


def _quote(text: str) -> str:
    return quoted(shortened(text, _LONGEST_QUOTE))
