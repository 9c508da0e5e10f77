"""The line under the editor: the one thing that the author most needs to know of a draft."""

from toolsift.catalogue.drafts import Draft, DraftState
from toolsift.catalogue.schema_check import schema_problems
from toolsift.project.project import Project
from toolsift.project.rankings import Rankings
from toolsift.project.shipping_status import why_not_shipped
from toolsift.ranking.registration import readable_start
from toolsift.ranking.selection import Selection, Stage
from toolsift.text.wording import ordinal, plural, token_change
from toolsift.ui.widgets.slope_chart import rank_in


def note_on(project: Project, draft: Draft, *, is_schema_shown: bool) -> tuple[str, str]:
    """With the style role that colours it."""
    slot = project.current_slot
    if not project.is_mine(draft.key):
        return "A neighbour’s tool cannot be edited.", "warning"
    if draft.invalid_text:
        is_out_of_sight = "name" not in draft.invalid_text and not is_schema_shown
        start = "The schema is not applied yet" if is_out_of_sight else "Not applied yet"
        return f"{start}: {draft.why_invalid()}", "error"
    if is_schema_shown and (problems := schema_problems(draft.tool.input_schema)):
        return problems[0], "error"
    if draft.state is DraftState.WAITING:
        return _waiting_note(draft), "warning"
    if draft.conflict and draft.decision != "rejected":
        return f"Conflict. {draft.conflict}", "warning"
    if slot is None or not (draft.ships or draft.is_empty):
        return f"This draft is not ranked or shipped: {why_not_shipped(project, draft)}.", "warning"
    if not project.is_indexed:
        return "Indexing the tools…", "muted"
    note, role = _effect_note(project.rankings, slot, draft)
    if role != "warning" and (unread := unread_characters(project, draft.tool.description)):
        cut = f"{project.hosts.viewed.title} cuts the last {plural(unread, 'character')}"
        return (f"{cut}: see the shading." if draft.changes_nothing else f"{note} · {cut}"), "warning"
    return note, role


def unread_characters(project: Project, description: str) -> int:
    """How many the viewed host cuts from its end."""
    host = project.hosts.viewed
    return len(description) - len(readable_start(description, host.profile.loading)) if host.has_ranker else 0


def _waiting_note(draft: Draft) -> str:
    if draft.removed:
        return "Waiting: the source lacks this tool. If you have removed it for good, choose Revert."
    return "Waiting: the source lacks this tool. The draft applies again when it returns."


def _effect_note(rankings: Rankings, slot: int, draft: Draft) -> tuple[str, str]:
    after = rankings.drafted
    if draft.removed:
        return "This draft removes the tool. Restore it to edit it.", "warning"
    gate = after.failed_gate(slot) if after.stage(slot) is Stage.GATED else None
    if gate and not gate.reads_description:
        return "Gated out by the verb in its name. No description can bring it back.", "warning"
    if len(after.catalogue.matching(f"{draft.key.source}/{draft.tool.name}")) > 1:
        return "Another tool in this source has the same name.", "warning"
    if draft.changes_nothing:
        return "Type here to make a draft. Your own file or server is not changed.", "muted"
    facts = []
    if not after.is_blank:
        was, now = _place(rankings.original, slot), _place(after, slot)
        facts.append(f"{was} → {now}" if was != now else f"Still {now.lower()}")
    tokens = draft.tool.estimated_tokens - (draft.original.estimated_tokens if draft.original else 0)
    facts.append(token_change(tokens))
    if draft.original and draft.tool.name != draft.original.name:
        facts.append("a rename breaks callers that use the old name")
    return " · ".join(facts), ""


def _place(selection: Selection, slot: int) -> str:
    if slot >= selection.catalogue.slot_count:
        return "New"
    rank = rank_in(selection, slot)
    return ordinal(rank) if rank else selection.stage(slot).label
