"""Each draft as word diffs."""

from collections.abc import Iterator
from typing import NamedTuple

from toolsift.catalogue.drafts import Draft
from toolsift.catalogue.tool import Tool
from toolsift.io.json_text import pretty
from toolsift.text.diff import Span, word_diff
from toolsift.text.wording import plural

_LONGEST_TEXT = 4_000
_CONTEXT = 200
_MOST_FIELDS = 12


class DiffPiece(NamedTuple):
    text: str
    # "same", "changed", or "gap" where it tells of text that is left out.
    kind: str


class FieldDiff(NamedTuple):
    label: str
    old: list[DiffPiece]
    new: list[DiffPiece]


class DraftDiff(NamedTuple):
    draft: Draft
    kinds: list[str]
    tokens: int
    inputs: list[str]
    fields: list[FieldDiff]
    fields_left_out: int


def diff_of(draft: Draft) -> DraftDiff:
    change = draft.change
    old, new = change
    tokens = (new.estimated_tokens if new else 0) - (old.estimated_tokens if old else 0)
    texts = [each for each in _texts(old, new) if each[1] != each[2]]
    fields = [_field(*each) for each in texts[:_MOST_FIELDS]]
    return DraftDiff(draft, change.kinds, tokens, change.inputs, fields, len(texts) - len(fields))


def _texts(old: Tool | None, new: Tool | None) -> Iterator[tuple[str, str, str]]:
    if old and new:
        yield "Name", old.name, new.name
    yield "Description", old.description if old else "", new.description if new else ""
    before, after = (tool.parameters if tool else {} for tool in (old, new))
    if (
        old
        and new
        and old.with_parameter_descriptions(dict.fromkeys(before, "")).input_schema
        != (new.with_parameter_descriptions(dict.fromkeys(after, "")).input_schema)
    ):
        yield "Input schema", pretty(old.input_schema), pretty(new.input_schema)
        return
    for name in before | after:
        yield f"Input {name}", before.get(name, ""), after.get(name, "")


def _field(label: str, old: str, new: str) -> FieldDiff:
    diff = word_diff(old, new)
    return FieldDiff(label, _pieces(old, diff.removed), _pieces(new, diff.added))


def _pieces(text: str, spans: list[Span]) -> list[DiffPiece]:
    """In a long text the unchanged stretches give way first, so that a change at its end is still seen."""
    pieces: list[DiffPiece] = []
    done, room = 0, _LONGEST_TEXT
    for start, end in [*spans, (len(text), len(text))]:
        same = text[done:start]
        if len(text) > _LONGEST_TEXT / 3 and len(same) > 3 * _CONTEXT:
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
