"""Drafts as a list of changed fields, to place in code or to copy by hand."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from toolsift.catalogue.drafts import Draft
from toolsift.catalogue.edits import edit_for
from toolsift.catalogue.snapshot import with_meta
from toolsift.catalogue.tool import SEARCH_HINT_KEY, ToolKey
from toolsift.code.fields import HINT, texts_of
from toolsift.code.place import Place
from toolsift.io.json_text import pretty

NAME, SCHEMA, NEW_TOOL, REMOVED_TOOL = "name", "input schema", "new tool", "removed tool"


class FieldEdit(NamedTuple):
    """One field of a draft."""

    key: ToolKey
    field: str
    original: str
    draft: str
    # Where it is in the code, or else the nearest place that is known.
    place: Place | None = None
    # Why it is not in a patch, as a clause.
    reason: str = ""

    @property
    def label(self) -> str:
        return f"{self.key.name}: {self.field}"


def field_edits(drafts: Iterable[Draft]) -> list[FieldEdit]:
    return [edit for draft in drafts if not draft.changes_nothing for edit in _edits_of(draft)]


def _edits_of(draft: Draft) -> Iterator[FieldEdit]:
    key, old, new = draft.key, draft.original, draft.tool
    if old is None:
        yield FieldEdit(key._replace(name=new.name), NEW_TOOL, "", pretty(with_meta(new.definition, new)))
    elif draft.removed:
        yield FieldEdit(key, REMOVED_TOOL, old.name, "")
    else:
        was, now = {NAME: old.name, **texts_of(old)}, {NAME: new.name, **texts_of(new)}
        if edit_for(draft).input_schema is not None:
            was[SCHEMA], now[SCHEMA] = pretty(old.input_schema), pretty(new.input_schema)
        yield from (
            FieldEdit(key, field, was[field], text) for field, text in now.items() if was.get(field, text) != text
        )


def edits_to_copy(edits: Iterable[FieldEdit]) -> str:
    paragraphs = []
    for edit in edits:
        hint = f', _meta["{SEARCH_HINT_KEY}"]' if edit.field == HINT else ""
        place = f", near {edit.place}" if edit.place else ""
        reason = f" ({edit.reason})" if edit.reason else ""
        texts = f"Original:\n{edit.original or '(none)'}\nDraft:\n{edit.draft or '(none)'}\n"
        paragraphs.append(f"{edit.label}{hint}{place}{reason}\n{texts}")
    return "\n".join(paragraphs)
