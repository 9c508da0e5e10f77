"""The command `toolsift hosts`."""

from dataclasses import asdict
from typing import Annotated, Any

import typer

from toolsift.cli import options
from toolsift.cli.output import print_json, print_table, say
from toolsift.hosts.host import GROUPS, SEARCH_DEFAULTS, Host
from toolsift.project.project import Project

Names = Annotated[
    list[str] | None,
    typer.Argument(metavar="[HOST]...", help="Hosts to describe in full, by id or by file.", show_default=False),
]


def command(names: Names = None, as_json: options.AsJson = False) -> None:
    """List the hosts: what the model sees before it searches, and how far each ranking can be trusted."""
    project = Project()
    hosts = [project.find_host(name) for name in names] if names else list(project.hosts.by_id.values())
    if as_json:
        print_json({"hosts": [_host_json(host) for host in hosts]})
    elif names:
        for at, host in enumerate(hosts):
            if at:
                say()
            _print_facts(host)
    else:
        header = ("Id", "Host", "Group", "Ranking", "Search", "Before a search, the model sees")
        print_table(header, map(_row, hosts))
        say()
        say("`toolsift hosts ID` says more of one.")


def _row(host: Host) -> list[str]:
    return [host.id, host.title, GROUPS[host.group], host.fidelity, SEARCH_DEFAULTS[host.search], host.sees]


def _print_facts(host: Host) -> None:
    say(f"{host.title} ({host.id}): {host.summary}")
    for title, text in host.facts:
        say(f"  {title}: {text}")


def _host_json(host: Host) -> dict[str, Any]:
    profile = host.profile if host.has_ranker else None
    return {
        "id": host.id,
        "title": host.title,
        "group": host.group,
        "summary": host.summary,
        "fidelity": profile.fidelity if profile else "not-modelled",
        "follows": profile and profile.follows,
        "ranks": profile and ("search" if host.ranks_searches else "prompt"),
        "top": profile and profile.top,
        "sees": host.sees,
        "search": host.search,
        "not_modelled": host.not_modelled,
        "limits": [asdict(limit) for limit in host.limits],
    }
