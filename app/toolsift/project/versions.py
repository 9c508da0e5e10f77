"""The newest loaded version of each source. Undo goes back through edits, but never past a reload."""

from collections.abc import Iterable
from dataclasses import replace

from toolsift.catalogue.drafts import Drafts
from toolsift.catalogue.rebase import rebased
from toolsift.catalogue.source import Address, Source, unused_name
from toolsift.project.workspace import Workspace
from toolsift.suite.case import Case


class Versions:
    def __init__(self) -> None:
        self._newest: dict[tuple[Address | None, str], Source] = {}

    def has_seen(self, source: Source) -> bool:
        return (source.address, source.part) in self._newest

    def record(self, sources: Iterable[Source]) -> None:
        self._newest |= {(source.address, source.part): source for source in sources if source.address}

    def applied_to(self, workspace: Workspace) -> Workspace:
        sources, drafts, cases = list(workspace.sources), workspace.drafts, workspace.cases
        for at, source in enumerate(sources):
            newest = self._newest.get((source.address, source.part), source)
            if newest.version is not source.version:
                others = [other.name for other in sources if other is not source]
                name = unused_name(newest.name, others) if source.awaits_name else source.name
                sources[at] = newest = self._newest[source.address, source.part] = newest.renamed(name)
                if any(draft.key.source == name for draft in drafts):
                    cases = _following_renames(cases, drafts, newest)
                    drafts = rebased(drafts, source, newest)
        if tuple(sources) == workspace.sources:
            return workspace
        return replace(workspace, sources=tuple(sources), drafts=drafts, cases=cases)


def carried_over(workspace: Workspace, old: Source, new: Source) -> Workspace:
    """The drafts and cases as a reload of this source leaves them."""
    cases = _following_renames(workspace.cases, workspace.drafts, new)
    return replace(workspace, drafts=rebased(workspace.drafts, old, new), cases=cases)


def _following_renames(cases: tuple[Case, ...], drafts: Drafts, source: Source) -> tuple[Case, ...]:
    """Once the source has taken a drafted name, the cases take it too."""
    names = {tool.name for tool in source.tools}
    renames: dict[str, str] = {}
    for draft in drafts:
        old, new = draft.key.name, draft.tool.name
        if draft.key.source == source.name and old not in names and new in names:
            renames |= {old: new, f"{source.name}/{old}": f"{source.name}/{new}"}
    return tuple(case.with_tools_renamed(lambda name: renames.get(name, name)) for case in cases) if renames else cases
