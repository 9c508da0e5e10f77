"""The command `toolsift why`."""

import math
from collections.abc import Sequence
from typing import Annotated, Any

from toolsift.advice.case_words import suite_words_steps
from toolsift.advice.diagnosis import diagnose, second_opinion
from toolsift.advice.suggestions import Advice, Suggestion, advise
from toolsift.cli import options
from toolsift.cli.output import print_json, say, warn_of
from toolsift.io.json_text import compact
from toolsift.project.fixing import may_be_advised
from toolsift.project.project import Project
from toolsift.project.working_case import WorkingCase
from toolsift.ranking.fields import approximation
from toolsift.ranking.query import check_length
from toolsift.ranking.reasons import fallback_warning
from toolsift.ranking.rivals import place, rank_in_own_source
from toolsift.ranking.selection import Selection
from toolsift.runtime.steps import run_to_end
from toolsift.suite.evaluation import UNCONFIRMED, searches_for
from toolsift.text.wording import number, ordinal, plural

Prompt = Annotated[str, options.option("--prompt", "TEXT", "What the user says.")]
Search = Annotated[
    str | None, options.option("--search", "TEXT", "What the model would search for. A search host ranks this instead.")
]
ToolName = Annotated[str, options.option("--tool", "NAME", "The tool to explain, as name or source/name.")]


def command(
    sources: options.SourceArguments,
    prompt: Prompt,
    tool: ToolName,
    search: Search = None,
    suite: options.SuiteFile = None,
    profile: options.ProfileName = None,
    mine: options.MySources = None,
    top: options.Top = None,
    as_json: options.AsJson = False,
) -> None:
    """Say why a tool was or was not sent for a prompt, and which small edits would rank it higher."""
    check_length(prompt)
    check_length(search or "")
    project = sources.open(suite, profile=profile, mine=mine)
    options.require_ranker(project)
    catalogue = project.catalogue
    warn_of(catalogue.base.problems)
    slot = catalogue.find(tool)
    host = project.hosts.viewed
    if search is None and suite:
        search = _best_search(project, prompt, slot, top)
    asked = WorkingCase(prompt, (search or "",))
    selection = project.rankers.drafted.select(asked.text_for(host), top)
    unconfirmed = asked.is_unconfirmed_miss(selection, slot)
    if may_be_advised(project, slot):
        words = run_to_end(suite_words_steps(catalogue, enumerate(project.contents.cases)))
        suggestions, remainder = advise(selection, slot, prompt, words)
    else:
        why = "Its draft was rejected" if project.is_mine(catalogue.key(slot)) else "It is a neighbour’s"
        suggestions, remainder = Advice(shortfall=f"{why}, so no change is suggested.")
    # No host is to blame for a miss on a text that it is never given.
    opinion = "" if unconfirmed else second_opinion(selection, slot)
    if as_json:
        notes = {"unconfirmed": unconfirmed, "second_opinion": opinion, "shortfall": remainder}
        print_json(_diagnosis_json(selection, slot, suggestions) | notes)
        return
    if unconfirmed:
        say(f"{UNCONFIRMED} Give it with --search.")
    _print_diagnosis(selection, slot, suggestions, opinion)
    if remainder:
        say()
        say(remainder)
    drafts = len(catalogue.shipping_by_slot)
    say()
    say(f"This is on {host.title}, with {plural(drafts, 'draft')}." if drafts else f"This is on {host.title}.")


def _best_search(project: Project, prompt: str, slot: int, top: int | None) -> str:
    """Of those that the suite has for the prompt, the one that `check` would go by."""
    ranker = project.rankers.drafted
    searches = (search for case in project.contents.cases if case.prompt == prompt for search in case.queries)
    usable = searches_for(ranker.profile, searches)
    return min(usable, key=lambda search: ranker.select(search, top).rank(slot) or math.inf, default="")


def _diagnosis_json(selection: Selection, slot: int, suggestions: Sequence[Suggestion]) -> dict[str, Any]:
    tool = selection.catalogue.tool(slot)
    diagnosis = diagnose(selection, slot)
    score = float(selection.scores[slot])
    # An exact match scores infinity, which JSON cannot write.
    score_fields = {"score": score} if math.isfinite(score) else {"score": None, "exact": True}
    own_source, own_slot = rank_in_own_source(selection, slot)
    tools_ahead = map(selection.catalogue.tool, diagnosis.tools_ahead)
    return {
        "tool": tool.name,
        "source": tool.source,
        "profile": selection.profile.id,
        "stage": selection.stage(slot).id,
        "rank": selection.rank(slot),
        **score_fields,
        "reason": diagnosis.reason,
        "gap": diagnosis.gap,
        "holders": [{"name": each.name, "source": each.source} for each in tools_ahead],
        "notes": diagnosis.notes,
        "ungated_rank": selection.ungated_rank(slot),
        "rank_alone": own_source.rank(own_slot),
        "fallback": selection.fallback,
        "approximate": approximation(selection.profile, tool),
        "suggestions": [
            {
                "summary": each.summary,
                "edit": each.edit.to_json(),
                "rank": each.rank,
                "sent": True,
                "renames": each.renames,
            }
            for each in suggestions
        ],
    }


def _print_diagnosis(selection: Selection, slot: int, suggestions: Sequence[Suggestion], opinion: str) -> None:
    tool = selection.catalogue.tool(slot)
    diagnosis = diagnose(selection, slot)
    say(f"{tool.name}: {diagnosis.reason}")
    if diagnosis.gap:
        say(diagnosis.gap)
    for ahead in diagnosis.tools_ahead:
        name = selection.catalogue.tool(ahead).name
        say(f"  {place(selection, ahead)}  {name}  {number(selection.scores[ahead])}")
    own_source, own_slot = rank_in_own_source(selection, slot)
    if own_source is not selection:
        say(f"In {tool.source} alone: {place(own_source, own_slot)}. Among all sources: {place(selection, slot)}.")
    caveats = approximation(selection.profile, tool), fallback_warning(selection), opinion
    for note in filter(None, [*diagnosis.notes, *caveats]):
        say(note)
    for each in suggestions:
        say()
        say(f"{each.summary} Then it is {ordinal(each.rank)}, and sent.")
        say(f"  {compact(each.edit.to_json())}")
