"""Where the code of each of my sources is."""

from collections import defaultdict
from functools import lru_cache
from pathlib import Path

from toolsift.catalogue.source import LocalServer, Source
from toolsift.code.server_folder import guess_code_folder
from toolsift.project.project import Project

# The window asks at every change of the sources, and a guess looks at the disk.
_guess = lru_cache(maxsize=64)(lambda server, _version: guess_code_folder(server))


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
