"""Says which servers are known only from the tools that a project saved."""

from collections.abc import Iterable

from toolsift.catalogue.source import Source
from toolsift.project.project import Project


def snapshots_in(project: Project) -> list[Source]:
    return [source for source in project.contents.included_sources if source.is_snapshot]


def snapshot_date(source: Source) -> str:
    """In the user's time zone. Format 1 did not keep the time."""
    return f"from {source.listed_at.astimezone():%Y-%m-%d %H:%M}" if source.listed_at else "of unknown date"


def snapshot_sentences(sources: Iterable[Source]) -> list[str]:
    return [
        f"{each.name} is a snapshot {snapshot_date(each)}, and the server may have changed since." for each in sources
    ]
