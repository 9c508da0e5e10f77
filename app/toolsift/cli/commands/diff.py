"""The command `toolsift diff`."""

from dataclasses import replace
from typing import Any

import typer

from toolsift.catalogue.catalogue import Catalogue
from toolsift.catalogue.diff import ToolChange, changes_between, summary_of
from toolsift.catalogue.source import Server
from toolsift.catalogue.tool import Tool
from toolsift.cli import options
from toolsift.cli.output import print_json, say, warn_of
from toolsift.cli.verdicts import case_json, deciding, print_case, print_metrics, print_notes, totals_json, verdict_json
from toolsift.errors import ToolsiftError
from toolsift.project.format import is_project
from toolsift.project.project import Project
from toolsift.project.snapshots import snapshots_in
from toolsift.suite.verdict import EFFECTS, Verdict, verdict_between_versions
from toolsift.text.wording import quoted


def command(
    sources: options.SourceArguments,
    suite: options.SuiteFile = None,
    profile: options.ProfileName = None,
    hosts: options.HostNames = None,
    top: options.Top = None,
    as_json: options.AsJson = False,
) -> None:
    """Show what changed from OLD to NEW, each a SOURCE or a --stdio server. The exit status is 1 if a case breaks.

    A project alone, with --allow-server, compares its snapshot with what the server says now.
    """
    old, new = _versions(sources)
    later = new.open(suite, profile, hosts=hosts, drafts=False)
    # To hold a snapshot against the running server is the one use of it that --fresh allows.
    is_live = any(isinstance(each.address, Server) and not each.is_snapshot for each in later.contents.included_sources)
    earlier = replace(old, fresh=old.fresh and not is_live).open(
        None, profile, hosts=hosts, drafts=False, offers_to_start=False
    )
    if len(sources.sources or ()) == 1 and not sources.stdio and not is_live:
        raise ToolsiftError(
            "Name OLD and NEW, or a project and --allow-server to compare its snapshot with the server."
        )
    was = _among_neighbours(earlier, later)
    now = _among_neighbours(later, earlier)
    warn_of([*was.problems, *now.problems])
    changes = changes_between(was, now)
    with_cases = later if suite or later.contents.cases else earlier
    cases = with_cases.contents.cases
    if suite:
        options.require_ranked_host(with_cases)
    verdict = verdict_between_versions(was, now, cases, with_cases.my_profiles if cases else (), top)
    if suite and not verdict.tally.total:
        raise ToolsiftError(f"No case in {suite} names a tool, so there is nothing to check.")
    decided = deciding(verdict, with_cases)
    if as_json:
        snapshots = dict.fromkeys(source.name for each in (earlier, later) for source in snapshots_in(each))
        moved = _moved_json(decided) | _hosts_json(verdict)
        print_json({"changes": list(map(_change_json, changes)), "snapshots": list(snapshots), **moved})
    else:
        for change in changes:
            _print_change(change)
        say(f"Tools: {summary_of(changes)}.")
        if verdict.by_host:
            _print_verdict(verdict)
        print_notes(verdict)
    if decided.tally.broken:
        raise typer.Exit(1)


def _versions(given: options.SourceArguments) -> tuple[options.SourceArguments, options.SourceArguments]:
    versions = [replace(given, sources=[each], stdio=None) for each in given.sources or ()]
    versions += [replace(given, sources=None, stdio=[each]) for each in given.stdio or ()]
    first = (given.sources or [""])[0]
    if len(versions) != 2 and not (len(versions) == 1 and is_project(first)):
        raise ToolsiftError("Name two versions, OLD and NEW, or one project to compare its snapshot with the server.")
    old, new = replace(versions[0], edits=None, allow_server=None), versions[-1]
    # An older project would start today's code, and then nothing could ever differ.
    return replace(old, allow_servers=old.allow_servers and not is_project(first)), new


def _among_neighbours(version: Project, other: Project) -> Catalogue:
    """A plain version of a project's own tools takes their place, so that both sides have the same rivals."""
    catalogue = version.catalogue.applied if version.catalogue.shipping else version.catalogue.base
    neighbours = other.contents.neighbours
    others = other.catalogue.base.sources
    mine = [source for source in others if source.name not in neighbours]
    if version.path or len(mine) == len(others) or not neighbours.isdisjoint(each.name for each in catalogue.sources):
        return catalogue
    if len(mine) == len(catalogue.sources) == 1:
        # Some hosts index the source's name, and break ties by the order of the sources.
        renamed = catalogue.sources[0].renamed(mine[0].name)
        return Catalogue(renamed if source is mine[0] else source for source in others)
    return Catalogue([*catalogue.sources, *(source for source in others if source.name in neighbours)])


def _moved_json(verdict: Verdict) -> dict[str, Any]:
    moved: dict[str, list[dict[str, Any]]] = {effect: [] for effect in EFFECTS}
    for at, effect in verdict.effects.items():
        telling = verdict.telling_host(at)
        moved[effect].append(case_json(verdict.cases[at], telling.after.by_case[at]) | {"host": telling.host.id})
    return moved


def _hosts_json(verdict: Verdict) -> dict[str, Any]:
    if not verdict.by_host:
        return {}
    hosts = []
    for each in verdict.by_host:
        totals = {"before": totals_json(each.before), "after": totals_json(each.after)}
        hosts.append({"host": each.host.id, **totals, **_moved_json(Verdict(verdict.cases, [each]))})
    return {"before": hosts[0]["before"], "after": hosts[0]["after"], "hosts": hosts, **verdict_json(verdict)}


def _print_verdict(verdict: Verdict) -> None:
    names_hosts = len(verdict.by_host) > 1
    for effect in ("fixed", "broken"):
        for at in verdict.cases_that_are(effect):
            hosts = verdict.hosts_with_effect(at)
            results = [(each.host, each.after.by_case[at]) for each in hosts]
            print_case(effect, verdict.cases[at], results, names_hosts=names_hosts)
    say(f"Cases: {verdict.summary}.")
    for each in verdict.by_host:
        where = f" on {each.host.title}" if names_hosts else ""
        for label, side in (("Old", each.before), ("New", each.after)):
            say(f"{label}{where}: {side.passed:,} of {side.total:,} passed.")
            print_metrics(side)


def _change_json(change: ToolChange) -> dict[str, Any]:
    return {
        "tool": change.tool.name,
        "kinds": change.kinds,
        "old": _tool_json(change.old),
        "new": _tool_json(change.new),
        "inputs": change.inputs,
    }


def _tool_json(tool: Tool | None) -> dict[str, str] | None:
    if tool is None:
        return None
    return {"name": tool.name, "source": tool.source, "description": tool.description, "search_hint": tool.search_hint}


def _print_change(change: ToolChange) -> None:
    old, new = change
    name = f"{old.name} → {new.name}" if old and new and old.name != new.name else change.tool.name
    say(f"{name}: {', '.join(change.kinds)}")
    if old and new and old.description != new.description:
        say(f"    - {old.description}")
        say(f"    + {new.description}")
    if old and new and old.search_hint != new.search_hint:
        say(f"    search hint: {quoted(old.search_hint)} → {quoted(new.search_hint)}")
    for phrase in change.inputs:
        say(f"    {phrase}")
