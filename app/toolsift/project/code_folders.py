"""Where the code of each of my sources is."""

from collections import defaultdict
from functools import lru_cache
from pathlib import Path

from toolsift.catalogue.source import LocalServer, Source
from toolsift.code.server_folder import guess_code_folder
from toolsift.project.project import Project


def code_folder(project: Project, source: Source) -> Path | None:
    """The one that the author chose, or else a guess from the server's command."""
    if source.name in project.contents.neighbours:
        return None
    if chosen := project.contents.code_folders.get(source.name):
        return chosen
    return _guess(source.address, source.version) if isinstance(source.address, LocalServer) else None


def sources_by_folder(project: Project, folder: Path | None = None) -> dict[Path, list[Source]]:
    """My sources that have a code folder. A given folder is that of them all."""
    by_folder = defaultdict(list)
    for source in project.catalogue.base.sources:
        if source.name not in project.contents.neighbours and (own := folder or code_folder(project, source)):
            by_folder[own].append(source)
    return by_folder


@lru_cache(maxsize=64)
def _guess(server: LocalServer, _version: object) -> Path | None:
    """Once for each version of the source, since the window asks at every keystroke and a guess looks at the disk."""
    return guess_code_folder(server)
