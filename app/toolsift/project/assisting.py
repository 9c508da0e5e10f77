"""What a project asks of an assistant, and how imported cases and a model's descriptions enter it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from toolsift.assistant.requests import (
    PROMPTS_PER_TOOL,
    AssistantRequest,
    RequestKind,
    lacks_searches,
    prompts_request,
    rewording_request,
    searches_request,
)
from toolsift.catalogue.drafts import DraftedCatalogue, Drafts
from toolsift.errors import ToolsiftError
from toolsift.importing.proposals import Proposal, with_proposals
from toolsift.importing.rewordings import read_rewordings
from toolsift.importing.tool_names import ToolFinder
from toolsift.project.judging import Judge
from toolsift.project.project import Project
from toolsift.runtime.steps import Steps
from toolsift.suite.evaluation import slots_of_names
from toolsift.suite.verdict import Verdict
from toolsift.text.wording import joined

# What such a file is to the project, as the write guard names it.
IMPORTED_FILE = "a file to import"
MODEL_WROTE_IT = "A model wrote this description."


def my_slots(project: Project) -> list[int]:
    catalogue = project.catalogue
    mine = [source.name for source in catalogue.base.sources if source.name not in project.contents.neighbours]
    return [slot for name in mine for slot in catalogue.slots_of(name) if slot not in catalogue.removed]


def my_slots_without_cases(project: Project) -> list[int]:
    names = {name for case in project.contents.cases for name in case.expected + case.any_of}
    covered = set(slots_of_names(project.catalogue, names).values())
    return [slot for slot in my_slots(project) if slot not in covered]


def most_useful_kind(project: Project) -> RequestKind:
    """Searches while a case lacks them, since its misses are unconfirmed until then."""
    return RequestKind.SEARCHES if any(map(lacks_searches, project.contents.cases)) else RequestKind.PROMPTS


def request_for(
    project: Project, kind: RequestKind, slots: Sequence[int], count: int = PROMPTS_PER_TOOL
) -> AssistantRequest:
    cases = project.contents.cases
    if kind is RequestKind.SEARCHES:
        request = searches_request(cases)
        if not request.entries:
            raise ToolsiftError("No case lacks searches." if cases else "There are no cases to write searches for.")
        return request
    if not slots:
        raise ToolsiftError("There are no tools of yours to ask about.")
    if kind is RequestKind.PROMPTS:
        return prompts_request(project.catalogue, slots, count)
    return rewording_request(project.catalogue, slots, cases)


def take_cases(project: Project, proposals: Iterable[Proposal], label: str = "Import Cases") -> None:
    project.change(label, project.contents.with_cases(with_proposals(project.contents.cases, proposals)))


def rewordings_in(project: Project, answer: str, only_tool: str = "") -> tuple[dict[int, str], list[str]]:
    """The descriptions that could be drafted, by slot, and a sentence for each kind that could not."""
    catalogue = project.catalogue
    descriptions, unknown = read_rewordings(answer, ToolFinder(catalogue), only_tool)
    left_out = {"these names mean no one tool in the catalogue": unknown}
    usable = {}
    for slot, description in descriptions.items():
        tool, draft = catalogue.tool(slot), project.draft_of(catalogue.key(slot))
        if draft is None or not project.can_edit(draft):
            left_out.setdefault("these tools are not yours", []).append(tool.name)
        elif draft.is_rejected:
            left_out.setdefault("these tools have a rejected draft", []).append(tool.name)
        elif description == tool.description.strip():
            left_out.setdefault("these descriptions are unchanged", []).append(tool.name)
        else:
            usable[slot] = description
    return usable, [f"Left out, since {why}: {joined(names)}." for why, names in left_out.items() if names]


def _drafts_with(project: Project, descriptions: Mapping[int, str]) -> Drafts:
    catalogue = project.catalogue
    drafts = list(project.contents.drafts)
    for slot, description in descriptions.items():
        draft = catalogue.draft(slot)
        reworded = draft.with_tool(replace(draft.tool, description=description), catalogue.base)
        note = draft.note if MODEL_WROTE_IT in draft.note else f"{draft.note}\n{MODEL_WROTE_IT}".lstrip()
        drafts.append(reworded if reworded.is_empty else replace(reworded, note=note))
    return Drafts(draft for draft in Drafts(drafts) if not draft.is_empty)


def rewording_verdict_steps(project: Project, descriptions: Mapping[int, str]) -> Steps[Verdict]:
    """The verdict that the project would have if it took them."""
    contents = project.contents.with_drafts(_drafts_with(project, descriptions))
    trial = DraftedCatalogue(project.catalogue.base, contents.my_drafts)
    return Judge(may_download=False).verdict_steps(trial, project.hosts, project.my_hosts, contents.cases)


def take_rewordings(project: Project, descriptions: Mapping[int, str]) -> None:
    first = project.catalogue.key(next(iter(descriptions)))
    project.change("Take the Model’s Wording", project.contents.with_drafts(_drafts_with(project, descriptions)), first)
