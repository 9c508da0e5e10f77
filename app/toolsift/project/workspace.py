"""The sources, drafts and cases that are open. Every change gives a new value, which is what undo keeps."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from toolsift.catalogue.catalogue import with_unique_names
from toolsift.catalogue.drafts import Drafts
from toolsift.catalogue.source import Server, Source
from toolsift.errors import ToolsiftError
from toolsift.lint.settings import LintSettings
from toolsift.servers.secrecy import location_of
from toolsift.suite.case import Case


@dataclass(frozen=True)
class Workspace:
    sources: tuple[Source, ...] = ()
    # The names of sources that are open but left out of the catalogue.
    unchecked: frozenset[str] = frozenset()
    drafts: Drafts = field(default_factory=Drafts)
    cases: tuple[Case, ...] = ()
    notes: str = ""
    lint: LintSettings = field(default_factory=LintSettings)

    @property
    def checked_sources(self) -> tuple[Source, ...]:
        return tuple(source for source in self.sources if source.name not in self.unchecked)

    def holds(self, source: Source) -> bool:
        """Whether some version of it is open."""
        places = {(each.address, each.part) for each in self.sources}
        return source.address is not None and (source.address, source.part) in places

    def with_source_address(self, name: str, address: Server) -> "Workspace":
        moved = (
            replace(s, address=address, location=location_of(address)) if s.name == name else s for s in self.sources
        )
        return replace(self, sources=tuple(moved))

    def with_cases(self, cases: Iterable[Case]) -> "Workspace":
        return replace(self, cases=tuple(cases))

    def with_drafts(self, drafts: Drafts) -> "Workspace":
        return replace(self, drafts=drafts)

    def with_sources_added(self, sources: Iterable[Source]) -> "Workspace":
        added = with_unique_names(sources, taken=(source.name for source in self.sources))
        return replace(self, sources=self.sources + added)

    def without_source(self, name: str) -> "Workspace":
        return replace(
            self,
            sources=tuple(source for source in self.sources if source.name != name),
            unchecked=self.unchecked - {name},
            drafts=Drafts(draft for draft in self.drafts if draft.key.source != name),
        )

    def with_source_checked(self, name: str, checked: bool) -> "Workspace":
        return replace(self, unchecked=self.unchecked - {name} if checked else self.unchecked | {name})

    def with_source_moved(self, name: str, by: int) -> "Workspace":
        sources = list(self.sources)
        at = [source.name for source in sources].index(name)
        sources.insert(max(at + by, 0), sources.pop(at))
        return replace(self, sources=tuple(sources))

    def with_source_renamed(self, old: str, new: str) -> "Workspace":
        if not new:
            raise ToolsiftError("A source needs a name.")
        if new != old and any(source.name == new for source in self.sources):
            raise ToolsiftError(f"Another source is already called {new}.")

        waivers = tuple(w.model_copy(update={"source": new}) if w.source == old else w for w in self.lint.waivers)

        def requalified(reference: str) -> str:
            return new + reference.removeprefix(old) if reference.startswith(f"{old}/") else reference

        return replace(
            self,
            sources=tuple(replace(s.renamed(new), awaits_name=False) if s.name == old else s for s in self.sources),
            unchecked=frozenset(new if name == old else name for name in self.unchecked),
            drafts=self.drafts.with_source_renamed(old, new),
            lint=self.lint.model_copy(update={"waivers": waivers}),
            cases=tuple(case.with_tools_renamed(requalified) for case in self.cases),
        )
