"""What a server writes out more than once: parts of its schemas, and sentences of its descriptions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from toolsift.catalogue.schema import label_of, subschemas_of
from toolsift.catalogue.tokens import estimate
from toolsift.catalogue.tool import Pointer, Schema, Tool
from toolsift.io.json_text import compact
from toolsift.runtime.steps import Steps
from toolsift.text.english import sentence_spans
from toolsift.text.wording import plural

_SHORTEST_PART = 120
# A sentence is boilerplate from this length, in this many of a source's tools and this share of them.
_SHORTEST_SENTENCE = 50
_FEWEST_TOOLS = 5
_LEAST_SHARE = 0.25
# An object is the same part wherever it is used, though each use describes it in its own words.
_OWN_WORDS = ("description", "title")


class Repeat(NamedTuple):
    """One part that repeats, and is not just inside a larger one that does."""

    # As people say the place of its first copy.
    label: str
    is_output: bool
    tokens: int
    # Each tool that has it, and how often.
    copies: Counter[Tool]

    @property
    def times(self) -> int:
        return self.copies.total()

    @property
    def spare_tokens(self) -> int:
        """What all copies but the first take."""
        return self.tokens * (self.times - 1)

    @property
    def where(self) -> str:
        first = next(iter(self.copies))
        tools = first.name if len(self.copies) == 1 else plural(len(self.copies), "tool")
        times = "once" if self.times == len(self.copies) else f"{self.times:,} times"
        each = "each of " if times == "once" else ""
        return f"{times} in {'the output of ' if self.is_output else ''}{each}{tools}"


def _parts(schema: Schema, *, with_top: bool) -> Iterator[tuple[Pointer, str]]:
    for place, part in subschemas_of(schema):
        if "properties" in part:
            part = {keyword: value for keyword, value in part.items() if keyword not in _OWN_WORDS}
        if (place or with_top) and len(text := compact(part)) >= _SHORTEST_PART:
            yield place, text


def repeat_steps(tools: Sequence[Tool]) -> Steps[list[Repeat]]:
    """Among the tools of one source, the costliest first. It yields for each schema."""
    schemas = [(tool, False, tool.input_schema) for tool in tools]
    schemas += [(tool, True, tool.output_schema) for tool in tools if isinstance(tool.output_schema, dict)]
    # By hash, since the texts of nested parts come to many times the size of the schemas.
    counts: Counter[tuple[bool, int]] = Counter()
    for _, is_output, schema in schemas:
        counts.update((is_output, hash(text)) for _, text in _parts(schema, with_top=is_output))
        yield
    repeats: dict[tuple[bool, str], Repeat] = {}
    for tool, is_output, schema in schemas:
        taken: set[Pointer] = set()
        for place, text in _parts(schema, with_top=is_output):
            if counts[is_output, hash(text)] < 2 or any(place[:end] in taken for end in range(len(place))):
                continue
            taken.add(place)
            if (is_output, text) not in repeats:
                repeats[is_output, text] = Repeat(label_of(place, "The schema"), is_output, estimate(text), Counter())
            repeats[is_output, text].copies[tool] += 1
        yield
    return sorted((each for each in repeats.values() if each.times > 1), key=lambda each: -each.spare_tokens)


def boilerplate_steps(tools: Sequence[Tool]) -> Steps[dict[str, list[Tool]]]:
    """The sentences that many of one source's descriptions share, each with its tools."""
    by_sentence: dict[str, list[Tool]] = {}
    for tool in tools:
        text = tool.description
        for sentence in {text[start:end] for start, end in sentence_spans(text) if end - start >= _SHORTEST_SENTENCE}:
            by_sentence.setdefault(" ".join(sentence.split()), []).append(tool)
        yield
    fewest = max(_FEWEST_TOOLS, len(tools) * _LEAST_SHARE)
    return dict(sorted(each for each in by_sentence.items() if len(each[1]) >= fewest))
