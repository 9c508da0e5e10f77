"""Each draft as word diffs of its changed fields, cut to a length that a report can hold."""

from collections.abc import Iterator
from typing import NamedTuple

from toolsift.catalogue.drafts import Draft
from toolsift.catalogue.tool import Schema, Tool
from toolsift.io.json_text import pretty
from toolsift.text.diff import Span, word_diff
from toolsift.text.wording import plural

_LONGEST_TEXT = 4_000
_CONTEXT = 200
_MOST_FIELDS = 12


class DiffPiece(NamedTuple):
    """A stretch of one side of a diff."""

    text: str
    # "same", "changed", or "gap" where it tells of text that is left out.
    kind: str


class FieldTexts(NamedTuple):
    """One field of a tool: its original text and its draft's."""

    label: str
    old: str
    new: str


class FieldDiff(NamedTuple):
    """One changed field of a tool: its original text and its draft's, each in pieces."""

    label: str
    old: list[DiffPiece]
    new: list[DiffPiece]


class DraftDiff(NamedTuple):
    """One draft's changed texts. `diff_of` makes it."""

    draft: Draft
    kinds: list[str]
    inputs: list[str]
    fields: list[FieldDiff]
    fields_left_out: int


def diff_of(draft: Draft) -> DraftDiff:
    change = draft.change
    changed = changed_texts(draft)
    fields = [_field_diff(*each) for each in changed[:_MOST_FIELDS]]
    return DraftDiff(draft, change.kinds, change.inputs, fields, len(changed) - len(fields))


def changed_texts(draft: Draft) -> list[FieldTexts]:
    return [FieldTexts(label, old, new) for label, old, new in _field_texts(*draft.change) if old != new]


def _field_texts(old: Tool | None, new: Tool | None) -> Iterator[tuple[str, str, str]]:
    """Each field's label, its old text and its new text."""
    if old and new:
        yield "Name", old.name, new.name
    yield "Description", old.description if old else "", new.description if new else ""
    yield "Search hint", old.search_hint if old else "", new.search_hint if new else ""
    if old and new and _undescribed_schema(old) != _undescribed_schema(new):
        yield "Input schema", pretty(old.input_schema), pretty(new.input_schema)
        return
    before = old.parameters if old else {}
    after = new.parameters if new else {}
    for name in before | after:
        yield f"Input {name}", before.get(name, ""), after.get(name, "")


def _undescribed_schema(tool: Tool) -> Schema:
    """The input schema without the inputs' descriptions."""
    return tool.with_parameter_descriptions(dict.fromkeys(tool.parameters, "")).input_schema


def _field_diff(label: str, old: str, new: str) -> FieldDiff:
    diff = word_diff(old, new)
    return FieldDiff(label, _pieces(old, diff.removed), _pieces(new, diff.added))


def _pieces(text: str, spans: list[Span]) -> list[DiffPiece]:
    """In a long text the unchanged stretches give way first, so that a change at its end is still seen."""
    pieces: list[DiffPiece] = []
    is_long = len(text) > _LONGEST_TEXT / 3
    done = 0
    room = _LONGEST_TEXT
    # The empty span at the end brings in the text after the last change.
    for start, end in [*spans, (len(text), len(text))]:
        same = text[done:start]
        if is_long and len(same) > 3 * _CONTEXT:
            gap = _gap(len(same) - 2 * _CONTEXT, "unchanged")
            pieces += [DiffPiece(same[:_CONTEXT], "same"), gap, DiffPiece(same[-_CONTEXT:], "same")]
            room -= 2 * _CONTEXT
        else:
            pieces.append(DiffPiece(same, "same"))
            room -= len(same)
        done = min(end, start + max(room, 0))
        pieces.append(DiffPiece(text[start:done], "changed"))
        room -= done - start
        if room <= 0 and done < len(text):
            pieces.append(_gap(len(text) - done, "more"))
            break
    return [piece for piece in pieces if piece.text]


def _gap(length: int, which: str) -> DiffPiece:
    return DiffPiece(f"… {plural(length, f'{which} character')} …", "gap")
