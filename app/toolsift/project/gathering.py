"""SOURCE arguments of which one may be a project."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from toolsift.catalogue.catalogue import with_unique_names
from toolsift.catalogue.loading import Loaded
from toolsift.catalogue.source import ConfiguredServer, Server, Source
from toolsift.errors import ToolsiftError
from toolsift.io import files
from toolsift.project.arguments import Reach, is_url, read_arguments
from toolsift.project.file import Opened, is_project, load_project
from toolsift.project.project import Project
from toolsift.project.versions import carried_over


@dataclass
class Gathered(Loaded):
    project: Project | None = None


def names_a_project(argument: str | Path) -> bool:
    text = str(argument)
    if not is_project(text) or is_url(text) or is_url(text.partition("=")[2]):
        return False
    if isinstance(argument, str) and "=" in text and not files.exists(text) and files.exists(text.partition("=")[2]):
        raise ToolsiftError(f"A project names its own sources. Leave out {text.partition('=')[0]}=.")
    return True


def open_project(path: Path, reach: Reach, timeout: float) -> Opened:
    """Servers stay as their snapshots have them, but for those that `reach` allows."""
    opened = load_project(path)
    workspace = opened.project.workspace
    stale = [
        source
        for source in workspace.checked_sources
        if isinstance(source.address, Server) and (reach.allow_all or source.name in reach.allowed)
    ]
    if not stale:
        return opened
    from toolsift.servers.blocking import list_servers

    fresh = list_servers([replace(source, format="", awaits_name=False) for source in stale], timeout)
    for old, new in zip(stale, fresh, strict=True):
        sources = tuple(new if source is old else source for source in workspace.sources)
        workspace = replace(carried_over(workspace, old, new), sources=sources)
    return replace(opened, project=replace(opened.project, workspace=workspace))


def gather(arguments: Sequence[str | Path], reach: Reach, timeout: float) -> Gathered:
    projects = [argument for argument in arguments if names_a_project(argument)]
    if len(projects) > 1:
        raise ToolsiftError(f"Name one project at a time, not both {projects[0]} and {projects[1]}.")
    if not projects:
        loaded = read_arguments(arguments, reach)
        return Gathered(loaded.sources, loaded.servers, loaded.skipped)
    opened = open_project(Path(projects[0]), reach, timeout)
    own = _checked(opened)
    loaded = read_arguments([own if argument == projects[0] else argument for argument in arguments], reach)
    # The project's sources keep their names, since its drafts and cases go by them.
    taken = [source.name for source in opened.project.workspace.sources]
    others = iter(with_unique_names((each for each in loaded.sources if each not in own.sources), taken=taken))
    sources = [source if source in own.sources else next(others) for source in loaded.sources]
    return Gathered(sources, loaded.servers, loaded.skipped, opened.project)


def _checked(opened: Opened) -> Loaded:
    sources = opened.project.workspace.checked_sources
    # With a source missing, a check could pass for lack of rivals.
    if causes := [opened.unreadable[source.name] for source in sources if source.name in opened.unreadable]:
        raise ToolsiftError("\n".join(dict.fromkeys(causes)) + f"\n{opened.path.name} names it as a source.")
    list_servers: list[Source] = [source for source in sources if not source.is_unlisted]
    waiting = [
        ConfiguredServer(source.name, source.address, opened.path.name)
        for source in sources
        if source.is_unlisted and isinstance(source.address, Server)
    ]
    return Loaded(list_servers, waiting)
