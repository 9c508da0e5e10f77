"""The one thing that an author most needs to know while editing a tool."""

from toolsift.catalogue.drafts import Draft
from toolsift.ranking.selection import Stage
from toolsift.ui.session import Outcome
from toolsift.ui.widgets.moves import rank_in
from toolsift.wording import number, ordinal


def editing_note(outcome: Outcome, slot: int, draft: Draft) -> tuple[str, str]:
    """A sentence, and the role that colours it."""
    after = outcome.after
    if draft.conflict:
        return f"Conflict. {draft.conflict}", "warning"
    if draft.removed:
        return "This draft removes the tool. Restore it to edit it.", "warning"
    refusal = after.refusal(slot) if after.stage(slot) is Stage.GATED else None
    if refusal and not refusal.reads_description:
        return "Gated out by the verb in its name. No description can bring it back.", "warning"
    if len(after.catalogue.matching(f"{draft.key.source}/{draft.tool.name}")) > 1:
        return "Another tool in this source has the same name.", "warning"
    if draft.changes_nothing:
        return "Type in the draft and watch the ranking move. The source is not changed.", "muted"
    tokens = draft.tool.estimated_tokens - (draft.original.estimated_tokens if draft.original else 0)
    facts = [] if after.is_blank else [f"{_place(outcome, slot, before=True)} → {_place(outcome, slot, before=False)}"]
    facts.append(f"about {number(tokens, signed=True)} tokens")
    if draft.original and draft.tool.name != draft.original.name:
        facts.append("a rename breaks callers that use the old name")
    return " · ".join(facts), ""


def _place(outcome: Outcome, slot: int, *, before: bool) -> str:
    selection = outcome.before if before else outcome.after
    if slot >= selection.catalogue.slots:
        return "New"
    rank = rank_in(selection, slot)
    return ordinal(rank) if rank else selection.stage(slot).label
