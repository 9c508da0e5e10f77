"""What an author is told of drafts that do not ship, or that ship although they need a look."""

from toolsift.catalogue.drafts import Draft, DraftState
from toolsift.project.project import Project


def why_not_shipped(project: Project, draft: Draft) -> str:
    """A clause, or nothing for a draft that ships."""
    if draft.key.source in project.contents.excluded:
        return "its source is not ticked"
    if draft.key.source in project.contents.neighbours:
        return "its source is a neighbour, and not one of yours"
    if draft.state is DraftState.WAITING:
        return "its source does not have the tool now"
    if draft.state is DraftState.IN_SOURCE:
        return "its source already says this"
    if draft.decision == "rejected":
        return "it is rejected"
    return "" if draft.ships else "it changes nothing yet"


def shipping_warnings(project: Project) -> list[str]:
    """A sentence for each thing to know before shipping, the gravest first."""
    conflicts = [
        f"The draft of {draft.label} is in conflict, and ships as it is. {draft.conflict}"
        for draft in project.catalogue.shipping
        if draft.conflict
    ]
    clashes = [f"Several tools would be called {name}." for name in project.catalogue.new_clashes()]
    invalid, left_out = [], []
    for draft in project.contents.drafts:
        if draft.invalid_text:
            invalid.append(f"What is typed for {draft.label} is left out, since it is not valid: {draft.why_invalid()}")
        reason = why_not_shipped(project, draft)
        if reason and not (draft.invalid_text and draft.changes_nothing):
            left_out.append(f"The draft of {draft.label} is left out: {reason}.")
    return [*conflicts, *clashes, *invalid, *left_out]
