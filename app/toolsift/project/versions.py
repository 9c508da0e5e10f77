"""The newest loaded version of each source. Undo goes back through edits, but never past a reload."""

from collections.abc import Iterable
from dataclasses import replace

from toolsift.catalogue.address import Address
from toolsift.catalogue.rebase import rebased
from toolsift.catalogue.source import Source, unused_name
from toolsift.project.workspace import Workspace


class Versions:
    def __init__(self) -> None:
        self._newest: dict[tuple[Address | None, str], Source] = {}

    def has_seen(self, source: Source) -> bool:
        return (source.address, source.part) in self._newest

    def record(self, sources: Iterable[Source]) -> None:
        self._newest |= {(source.address, source.part): source for source in sources if source.address}

    def applied_to(self, workspace: Workspace) -> Workspace:
        sources, drafts = list(workspace.sources), workspace.drafts
        for at, source in enumerate(sources):
            newest = self._newest.get((source.address, source.part), source)
            if newest.version is not source.version:
                others = [other.name for other in sources if other is not source]
                name = unused_name(newest.name, others) if source.awaits_name else source.name
                sources[at] = newest = self._newest[source.address, source.part] = newest.renamed(name)
                drafts = rebased(drafts, source, newest)
        if tuple(sources) == workspace.sources:
            return workspace
        return replace(workspace, sources=tuple(sources), drafts=drafts)
