"""The sources and drafts that are open. Every change gives a new value, which is what undo keeps."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from toolsift.catalogue.catalogue import with_unique_names
from toolsift.catalogue.drafts import Drafts
from toolsift.catalogue.source import Source
from toolsift.errors import ToolsiftError


@dataclass(frozen=True)
class Workspace:
    sources: tuple[Source, ...] = ()
    # The names of sources that are open but left out of the catalogue.
    unchecked: frozenset[str] = frozenset()
    drafts: Drafts = field(default_factory=Drafts)

    @property
    def checked_sources(self) -> tuple[Source, ...]:
        return tuple(source for source in self.sources if source.name not in self.unchecked)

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
        return replace(
            self,
            sources=tuple(source.renamed(new) if source.name == old else source for source in self.sources),
            unchecked=frozenset(new if name == old else name for name in self.unchecked),
            drafts=self.drafts.with_source_renamed(old, new),
        )
