"""Undo and redo. Not Qt's own stack: from Python, that keeps every command that it merges or drops alive."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import NamedTuple

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.drafts import Draft, DraftField, field_text
from toolsift.catalogue.tool import ToolKey
from toolsift.project.contents import Contents

_STEPS_KEPT = 200


class UndoStep(NamedTuple):
    """One change, as the contents before it and after it."""

    label: str
    old: Contents
    new: Contents
    # The tool to select when it is undone or redone.
    tool: ToolKey | None = None
    # For typing: where. It is what undo within that field looks for.
    field: DraftField | None = None
    # Steps that follow each other with the same tool, field and merge id undo as one. None never merges.
    merge_id: Hashable = None


class History:
    """The steps that can be undone, and those that can be redone, each with the next one last."""

    def __init__(self) -> None:
        self.done: list[UndoStep] = []
        self.undone: list[UndoStep] = []

    def push(self, step: UndoStep) -> None:
        if self._continues_last(step):
            self.done[-1] = self.done[-1]._replace(new=step.new)
        else:
            self.done = [*self.done, step][-_STEPS_KEPT:]
        self.undone = []

    def _continues_last(self, step: UndoStep) -> bool:
        if step.merge_id is None or self.undone or not self.done:
            return False
        last = self.done[-1]
        return (last.tool, last.field, last.merge_id) == (step.tool, step.field, step.merge_id)

    def undo(self) -> UndoStep:
        self.undone.append(self.done.pop())
        return self.undone[-1]

    def redo(self) -> UndoStep:
        self.done.append(self.undone.pop())
        return self.done[-1]

    def prepare_undo_in(self, key: ToolKey, field: DraftField, catalogue: Catalogue) -> bool:
        """Make the last typing in this field the next step to undo. False if nothing should be undone."""
        for at, step in reversed(list(enumerate(self.done))):
            if (step.tool, step.field) == (key, field):
                self._make_last(at, partial(_with_field_from, step.old, key, field, catalogue))
                return True
            if _drafted_text(step.old, key, field) != _drafted_text(step.new, key, field):
                # Something else, such as Revert, has replaced what was typed.
                break
        # With nothing typed here, the last step will do, unless it is typing or is about another tool.
        return bool(self.done) and self.done[-1].field is None and self.done[-1].tool in (None, key)

    def _make_last(self, at: int, without_it: Callable[[Contents], Contents]) -> None:
        """Reorder as if this step had come after all the later ones. `without_it` takes its effect out of a state."""
        step, *later = self.done[at:]
        if later:
            moved = [each._replace(old=without_it(each.old), new=without_it(each.new)) for each in later]
            self.done[at:] = [*moved, step._replace(old=moved[-1].new, new=later[-1].new)]

    def rewrite(self, newer: Callable[[UndoStep], UndoStep]) -> None:
        self.done = [newer(step) for step in self.done]
        self.undone = [newer(step) for step in self.undone]

    def clear(self) -> None:
        self.done, self.undone = [], []


def _drafted_text(contents: Contents, key: ToolKey, field: DraftField) -> tuple[str | None, str | None]:
    """The field's valid text if it is not the original's, and its invalid text if it has any."""
    draft = contents.drafts.get(key)
    if draft is None:
        return None, None
    text = field_text(draft.tool, field)
    is_original = draft.original is not None and text == field_text(draft.original, field)
    return None if is_original else text, draft.invalid_text.get(field.kind)


def _with_field_from(
    earlier: Contents, key: ToolKey, field: DraftField, catalogue: Catalogue, contents: Contents
) -> Contents:
    was, now = earlier.drafts.get(key), contents.drafts.get(key)
    either = now or was
    if either is None:
        return contents
    undrafted = Draft(key, either.original, either.original or either.tool, made_for=either.made_for)
    was, now = was or undrafted, now or undrafted
    # The last valid text first, and then any invalid text that lay over it.
    for text in (field_text(was.tool, field), was.text(field)):
        now = now.with_text(field, text, catalogue)
    return contents.with_draft(now)
