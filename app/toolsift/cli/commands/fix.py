"""The command `toolsift fix`."""

from typing import Annotated, Any

from toolsift.advice.fitting import ToolEdit
from toolsift.advice.fixing import DEFAULT_BUDGET, FixPlan
from toolsift.catalogue.edits import edits_text
from toolsift.cli import options
from toolsift.cli.output import ProgressLine, print_json, say, warn, warn_of
from toolsift.project.auditing import audit_scope
from toolsift.project.fixing import hosts_to_fix_for, plan_steps
from toolsift.runtime.steps import run_to_end
from toolsift.text.wording import joined, plural, quoted

_MOST_LISTED = 10

Budget = Annotated[
    int, options.option("--budget", "TOKENS", f"The most that the edits may add: {DEFAULT_BUDGET}.", min=0)
]


def command(
    sources: options.SourceArguments,
    output: options.Output,
    suite: options.SuiteFile = None,
    mine: options.MySources = None,
    hosts: options.HostNames = None,
    top: options.Top = None,
    budget: Budget = DEFAULT_BUDGET,
    as_json: options.AsJson = False,
) -> None:
    """Find the fewest words that fix the most cases and break none, and write them as an edits file."""
    project = sources.open(suite, hosts=hosts, mine=mine)
    options.require_cases(project, suite)
    if not (hosts or project.path):
        project.set_my_hosts([*project.my_hosts, *audit_scope(project).searched_hosts])
        warn(f"The hosts are {joined(host.title for host in project.my_hosts)}. Name your own with --host.")
    options.require_ranked_host(project)
    warn_of(project.catalogue.base.problems)
    if left_out := [host.title for host in project.my_hosts if host not in hosts_to_fix_for(project)]:
        warn(f"No edit is made or tried for {joined(left_out, 'or')}: `fix` needs a ranking by words.")
    with ProgressLine(f"Finding edits for {plural(len(project.contents.cases), 'case')}") as progress:
        plan = run_to_end(plan_steps(project, budget, top, progress.show))
    project.guard.write(output, edits_text(plan.edited.shipping, project.contents.sources))
    if as_json:
        print_json(_plan_json(plan))
    else:
        _print_plan(plan)
        say(f"Wrote {output}. Read it before you apply it: only you know whether each sentence is true.")


def _plan_json(plan: FixPlan) -> dict[str, Any]:
    def tool(slot: int) -> dict[str, str]:
        each = plan.catalogue.tool(slot)
        return {"tool": each.name, "source": each.source}

    def ids(positions: Any) -> list[str]:
        return [plan.verdict.cases[at].id for at in positions]

    def edit_json(edit: ToolEdit) -> dict[str, Any]:
        words = edit.addition.words
        return tool(edit.slot) | {
            "words": [word.text for word in words],
            "fixed": len(edit.fixed_cases),
            "broken": len(plan.broken_by(edit)),
            "sentence": edit.addition.sentence,
            "search_hint": edit.addition.hint,
            "removed": edit.removal.sentence if edit.removal else "",
            "tokens": edit.tokens,
            "needs": list(map(tool, edit.needs)),
            "evidence": [{"word": word.text, "kind": word.evidence, "cases": ids(word.cases)} for word in words],
        }

    return {
        "tokens": plan.tokens,
        "held_out": plan.held_out and plan.held_out._asdict(),
        "edits": list(map(edit_json, plan.edits)),
        "hosts": [each.host.id for each in plan.verdict.by_host],
        "gaps": [tool(gap.slot) | {"cases": ids(gap.cases), "gap": gap.text} for gap in plan.gaps],
        "overclaims": [
            tool(claim.slot) | {"words": claim.words, "sentence": claim.sentence, "cases": ids(claim.cases)}
            for claim in plan.overclaims
        ],
    }


def _print_plan(plan: FixPlan) -> None:
    tool = plan.catalogue.tool
    for edit in plan.edits:
        say(f"{tool(edit.slot).name}: {edit.effect_text}, {edit.tokens:+,} tokens")
        for line in edit.changes:
            say(f"  {line}")
        if words := edit.addition.words:
            say(f"  Evidence: {'; '.join(f'{quoted(word.text)}, {word.reason}' for word in words)}")
        if edit.removal:
            say(f"  {edit.removal.fact(plan.catalogue)}")
        if edit.needs:
            say(f"  {plan.needs_text(edit)}")
        say()
    for claim in plan.overclaims[:_MOST_LISTED]:
        say(f"{tool(claim.slot).name} may claim too much. {claim.fact(plan.catalogue)}")
        say(f"  {claim.sentence}")
        say()
    for gap in plan.gaps[:_MOST_LISTED]:
        say(f"{tool(gap.slot).name} still misses {plural(len(gap.cases), 'case')}. {gap.text}")
        say()
    if len(plan.gaps) > _MOST_LISTED:
        say(f"{plural(len(plan.gaps) - _MOST_LISTED, 'more tool still misses', 'more tools still miss')}: see --json.")
    for line in filter(None, [plan.summary, plan.gain_text, *plan.notes]):
        say(line)
