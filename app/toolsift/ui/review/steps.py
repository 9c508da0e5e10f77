"""What a presentation goes through: each edit, and then each pinned prompt."""

from typing import NamedTuple

from toolsift.catalogue.tool import ToolKey
from toolsift.ui.session import Session
from toolsift.ui.suite.runs import Run


class Step(NamedTuple):
    title: str
    # None leaves the prompt, or the tool, as it is.
    prompt: str | None
    tool: ToolKey | None


def steps_of(session: Session, run: Run | None) -> list[Step]:
    """An edit comes with a prompt that shows it at work. Of the cases, the broken come first, then the fixed."""
    cases = []
    if run:
        moves = dict.fromkeys(run.broken, " · broken") | dict.fromkeys(run.fixed, " · fixed")
        numbers = list(dict.fromkeys([*moves, *range(len(run.after.cases))]))
        for place, number in enumerate(numbers, 1):
            verdict = run.after.verdicts[number]
            tool = None if verdict.slot is None else run.ranker.catalogue.key(verdict.slot)
            cases.append(Step(f"Prompt {place:,} of {len(numbers):,}{moves.get(number, '')}", verdict.text, tool))
    prompts = {step.tool: step.prompt for step in reversed(cases)}
    drafts = list(session.catalogue.changes.values())
    edits = [
        Step(f"Edit {at:,} of {len(drafts):,}", prompts.get(each.key), each.key) for at, each in enumerate(drafts, 1)
    ]
    return edits + cases
