"""Carries drafts over to a newer version of their source, losing none that still says something."""

from dataclasses import replace
from typing import Any

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import Draft, DraftedCatalogue, Drafts
from toolsift.catalogue.edits import edit_for, edited
from toolsift.catalogue.source import Source
from toolsift.catalogue.tool import Tool
from toolsift.text.wording import quoted, shortened


def rebased(drafts: Drafts, old: Source, new: Source) -> Drafts:
    """Drafts that the source now matches are retired. Those whose original changed are marked as conflicts."""
    before, after = Catalogue([old]), Catalogue([new])
    kept: list[Draft] = []
    for draft in drafts:
        if draft.key.source != new.name:
            kept.append(draft)
        elif (slot := _slot_now(draft, before, after)) is not None:
            kept.append(_onto(replace(draft, key=after.key(slot)), after.tools[slot]))
        elif draft.original is None:
            kept.append(draft)
        elif not draft.removed:
            orphan = DraftedCatalogue(after, Drafts([*drafts, *kept])).new_draft(draft.tool)
            kept.append(replace(orphan, conflict="The source no longer has this tool. Its draft is kept as a new one."))
    return Drafts(draft for draft in kept if not draft.changes_nothing)


def _slot_now(draft: Draft, before: Catalogue, after: Catalogue) -> int | None:
    """Where the tool is under its old name, or else where one has newly appeared under its drafted name."""
    slot = after.slot(draft.key)
    if slot is None and draft.tool.name not in before.slots_by_name:
        return next(iter(after.slots_by_name.get(draft.tool.name, ())), None)
    return slot


def _onto(draft: Draft, current: Tool) -> Draft:
    if draft.original is None:
        tool = replace(current, description=draft.tool.description, input_schema=draft.tool.input_schema)
        return replace(draft, original=current, tool=tool, conflict="The source now has a tool of this name.")
    edit = edit_for(draft)
    lost = set(edit.parameters or ()) - set(current.parameters)
    if lost:
        edit = edit.model_copy(update={"parameters": None, "input_schema": draft.tool.input_schema})
    was, mine, now = (_fields(tool) for tool in (draft.original, draft.tool, current))
    changed = [field for field in now if now[field] not in (was[field], mine[field])]
    conflict = draft.conflict
    if changed:
        conflict = f"The source changed its {' and '.join(changed)} after this draft began."
        if "description" in changed:
            conflict += f" It used to say {quoted(shortened(draft.original.description, 400))}."
    return replace(draft, original=current, tool=edited(current, edit), conflict=conflict)


def _fields(tool: Tool) -> dict[str, Any]:
    return {"name": tool.name, "description": tool.description, "inputs": tool.input_schema}
